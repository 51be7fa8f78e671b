// Whole pixels of an image, moved as words.
#pragma once

#include "cuda/device/resample_layout.h"
#include "cuda/device/strip.cuh"

namespace dwell::device {

// N pixels of one row.
template <class T, int kChannels, int N>
struct PixelRun : Pixels<T, kChannels, N> {
  using Row = Pixels<T, kChannels, N>;
  static constexpr int kPixel = Row::kBytes / N;

  DWELL_INLINE static unsigned char* address(const sampling::Raster& image, int x, int y) {
    return image.row<unsigned char>(y) + static_cast<long long>(x) * kPixel;
  }

  // For runs that start a multiple of N from column `x`.
  DWELL_INLINE static bool aligned(const sampling::Raster& image, int x) {
    return Chunk<Row::kBytes>::suits({address(image, x, 0), image.stride, 0, 0});
  }

  // Pixel i is the one at place(i) among runs that lie end to end in `words`.
  template <class Place>
  DWELL_INLINE static Row collect(const unsigned* words, const Place& place) {
    Row r;
#pragma unroll
    for (int w = 0; w < Row::kWords; ++w) {
      const auto from = [&](int byte) { return place((4 * w + byte) / kPixel) * kPixel + (4 * w + byte) % kPixel; };
      const auto pair = [&](int a, int b) { return __byte_perm(words[a / 4], words[b / 4], a % 4 | (4 + b % 4) << 4); };
      if constexpr (kPixel % 4 == 0) {
        r.words[w] = words[from(0) / 4];
      } else if constexpr (kPixel % 2 == 0) {
        r.words[w] =
            __byte_perm(words[from(0) / 4], words[from(2) / 4], 0x5410 + from(0) % 4 * 0x11 + from(2) % 4 * 0x1100);
      } else {
        r.words[w] = __byte_perm(pair(from(0), from(1)), pair(from(2), from(3)), 0x5410);
      }
    }
    return r;
  }

  // The test of alignment stays outside the loop, so that the loads are in flight together.
  template <int kCount, class Address>
  DWELL_INLINE static void read(Row (&rows)[kCount], bool is_aligned, const Address& at) {
    if (is_aligned) {
#pragma unroll
      for (int i = 0; i < kCount; ++i) read_aligned<true>(rows[i], at(i));
    } else {
#pragma unroll
      for (int i = 0; i < kCount; ++i) read_unaligned(rows[i], at(i));
    }
  }

  DWELL_INLINE static void write(const Row& row, const sampling::Raster& image, int x, int y) {
    aligned(image, 0) ? write_aligned<true>(row, address(image, x, y)) : write_unaligned(row, address(image, x, y));
  }
};

}  // namespace dwell::device
