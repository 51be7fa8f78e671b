#include "cli/formats/strided.h"

#include <cstring>

namespace dwell::cli {
namespace {

template <int kSize>
void copy_rows(Strided<const uint8_t> from, Strided<uint8_t> to, int64_t columns, int64_t rows) {
  for (int64_t y = 0; y < rows; ++y) {
    const uint8_t* in = from.start + y * from.down * kSize;
    uint8_t* out = to.start + y * to.down * kSize;
    if (from.across == 1 && to.across == 1) {
      std::memcpy(out, in, columns * kSize);
      continue;
    }
    for (int64_t x = 0; x < columns; ++x) std::memcpy(out + x * to.across * kSize, in + x * from.across * kSize, kSize);
  }
}

}  // namespace

void copy_strided(Strided<const uint8_t> from, Strided<uint8_t> to, int64_t columns, int64_t rows, int size) {
  switch (size) {
    case 1: return copy_rows<1>(from, to, columns, rows);
    case 2: return copy_rows<2>(from, to, columns, rows);
    case 4: return copy_rows<4>(from, to, columns, rows);
    default: return copy_rows<8>(from, to, columns, rows);
  }
}

}  // namespace dwell::cli
