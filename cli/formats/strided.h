#pragma once

#include <cstdint>

namespace dwell::cli {

// Rows of samples in memory. Both steps count samples.
template <class Byte>
struct Strided {
  Byte* start;
  int64_t across;
  int64_t down;
};

// Copies `rows` of `columns` samples, each of `size` bytes.
void copy_strided(Strided<const uint8_t> from, Strided<uint8_t> to, int64_t columns, int64_t rows, int size);

}  // namespace dwell::cli
