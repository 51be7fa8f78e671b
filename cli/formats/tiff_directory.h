#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "cli/formats/file_text.h"

namespace dwell::cli {

// The tags of one directory, as stored. libtiff does not tell where a value lies, drops one that is cut off, and
// takes a directory whose link is cut off for the last.
class TiffDirectory {
 public:
  // The one that the header names.
  explicit TiffDirectory(const File& file);

  // Another of the same file.
  TiffDirectory at(uint64_t offset) const;

  const File& file() const { return *file_; }
  uint64_t file_bytes() const { return file_bytes_; }
  bool is_big() const { return word_ == 8; }
  uint64_t offset() const { return offset_; }
  uint64_t next() const { return next_; }  // 0 after the last

  // Of the directory or the last of its values, whichever is further into the file.
  uint64_t end() const;

  // How many values the tag has. 0 if it is absent.
  uint64_t count(int tag) const;

  // Empty, or 0, if the tag is absent or of another type.
  std::vector<uint64_t> numbers(int tag, uint64_t most = kAll, uint64_t first = 0) const;
  uint64_t number(int tag) const;
  FileText text(int tag) const;

  // 1 over a fraction, with a single rounding. 0 if the tag is absent or of another type.
  double reciprocal(int tag) const;

  // Where a tag's values lie, and what lies anywhere in the file. Numbers are of `size` bytes, in the file's order.
  uint64_t start(int tag) const;
  std::vector<uint64_t> numbers_at(uint64_t start, uint64_t count, uint64_t size) const;
  std::string text_at(uint64_t start, uint64_t most) const;

  // Of the first two entries with the tag, since tifffile and Micro-Manager may write two descriptions.
  std::vector<FileText> texts(int tag) const;

  // The bytes at offset(), but a long description or private tag has a count of 1. Those may have an entry for each
  // page of a stack, and libtiff would load them all.
  std::vector<uint8_t> table_without_metadata() const;

 private:
  static constexpr uint64_t kAll = std::numeric_limits<uint64_t>::max();

  struct Entry {
    int tag;
    int type;
    uint64_t count;
    uint64_t start;  // of the values, in the file
    size_t at;       // of the entry, in the table
  };

  void load(uint64_t offset);
  const Entry* find(int tag) const;
  void require_within_file(uint64_t start, uint64_t count, uint64_t size) const;
  std::vector<uint8_t> bytes_at(uint64_t start, uint64_t count, uint64_t size) const;
  uint64_t decode(std::span<const uint8_t> bytes) const;

  const File* file_;
  uint64_t file_bytes_;
  bool big_endian_ = false;
  size_t word_ = 4;  // the size of an offset
  uint64_t offset_ = 0;
  uint64_t next_ = 0;
  std::vector<uint8_t> table_;  // the count, the entries and the link
  std::vector<Entry> entries_;
};

}  // namespace dwell::cli
