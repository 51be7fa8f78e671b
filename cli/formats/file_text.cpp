#include "cli/formats/file_text.h"

#include <algorithm>

namespace dwell::cli {

std::string FileText::bytes(int64_t at, int64_t most) const {
  if (at >= size_) return "";
  std::string text(std::min(most, size_ - at), '\0');
  file_->read_exactly_at(start_ + at, {reinterpret_cast<uint8_t*>(text.data()), text.size()});
  return text;
}

std::string FileText::read(int64_t most) const {
  std::string text = bytes(0, most);
  text.resize(std::min(text.find('\0'), text.size()));
  return text;
}

bool FileText::contains(std::string_view word) const {
  for (int64_t at = 0; at < size_; at += kPieceBytes) {
    if (bytes(at, kPieceBytes + std::ssize(word)).find(word) != std::string::npos) return true;
  }
  return false;
}

}  // namespace dwell::cli
