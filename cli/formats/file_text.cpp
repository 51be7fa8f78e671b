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

int64_t FileText::find(std::string_view word, int64_t from) const {
  constexpr int64_t kStep = 4096;  // short, since the word may be near
  for (int64_t at = from; at < size_; at += kStep) {
    const size_t found = bytes(at, kStep + std::ssize(word)).find(word);
    if (found != std::string::npos) return at + static_cast<int64_t>(found);
  }
  return size_;
}

}  // namespace dwell::cli
