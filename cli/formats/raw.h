#pragma once

#include "cli/formats/format.h"

namespace dwell::cli {

// Frames that lie one after another from `offset` on.
struct PackedFrames {
  Shape shape;
  int64_t frames = 0;
  int64_t offset = 0;
  bool big_endian = false;
  bool boolean = false;  // any byte but 0 is 1

  // A header of `gap_bytes` lies after every `group` frames.
  int64_t group = 1;
  int64_t gap_bytes = 0;

  // Makes stored samples a frame's.
  void decode(Frame& frame) const;
};

std::unique_ptr<Reader> read_packed(File file, const PackedFrames& layout);

// The same samples in Fortran order, as an array of frames, rows, columns and channels.
std::unique_ptr<Reader> read_fortran(File file, const PackedFrames& layout);

// The file's size must be the header and a whole number of frames.
std::unique_ptr<Reader> read_raw(File file, const RawLayout& layout);
std::unique_ptr<Reader> read_raw_stream(File stream, const RawLayout& layout);

// The bytes that wait in a pipe, which an interrupted job still reads.
size_t backlog_of(const File& stream);

}  // namespace dwell::cli
