#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "cli/formats/file.h"

namespace dwell::cli {

// Text that stays in its file, since it may have a line for each page of a stack. The file outlives it.
class FileText {
 public:
  static constexpr int64_t kPieceBytes = 1 << 16;

  FileText() = default;
  FileText(const File& file, int64_t start, int64_t size) : file_(&file), start_(start), size_(size) {}

  int64_t size() const { return size_; }

  // As they are stored, from byte `at` of the text.
  std::string bytes(int64_t at, int64_t most) const;

  // From its start to the first NUL.
  std::string read(int64_t most = INT64_MAX) const;

  // Where the word next starts, or size().
  int64_t find(std::string_view word, int64_t from = 0) const;
  bool contains(std::string_view word) const { return find(word) < size_; }

 private:
  const File* file_ = nullptr;
  int64_t start_ = 0;
  int64_t size_ = 0;
};

}  // namespace dwell::cli
