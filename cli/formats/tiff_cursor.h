#pragma once

#include <tiffio.h>

#include <memory>

#include "cli/formats/tiff_directory.h"

namespace dwell::cli {

// libtiff's state for reading one directory, with a position of its own, so that each thread can have one. The file
// is not mapped, since that would count towards the process's memory as it is read.
class TiffCursor {
 public:
  explicit TiffCursor(const TiffDirectory& directory);
  TiffCursor(const TiffCursor&) = delete;
  TiffCursor& operator=(const TiffCursor&) = delete;

  TIFF* get() const { return tiff_.get(); }
  int64_t file_bytes() const { return static_cast<int64_t>(size_); }

  // From now on, every read is this much further into the file.
  void shift(int64_t bytes) { shift_ = bytes; }

 private:
  static tmsize_t on_read(thandle_t handle, void* bytes, tmsize_t most);
  static toff_t on_seek(thandle_t handle, toff_t offset, int whence);

  const File& file_;
  toff_t size_;
  toff_t position_ = 0;
  toff_t shift_ = 0;
  toff_t table_offset_;
  std::vector<uint8_t> table_;  // what libtiff is shown there, while it reads the directory
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

// The value of a one-value tag, or the standard's default, or zero. T is the tag's own type.
template <class T>
T tiff_field(TIFF* tiff, uint32_t tag) {
  T value{};
  TIFFGetFieldDefaulted(tiff, tag, &value);
  return value;
}

// Throws with the reason that libtiff gave for the call that has just failed on this thread.
[[noreturn]] void throw_damaged_tiff();

// Whether a codec has warned on this thread, since the last call, that it made up pixels for data that is not there.
bool tiff_data_was_missing();

}  // namespace dwell::cli
