// What the primitives on regions and objects share.
#pragma once

#include <array>
#include <bit>

#include "cpu/procedure.h"

namespace dwell::cpu {

constexpr int kWordBits = 64;

// Bit i is test(i).
template <class Test>
uint64_t bits_where(const Test& test) {
  static_assert(std::endian::native == std::endian::little);
  std::array<uint8_t, kWordBits> flags;
  for (int i = 0; i < kWordBits; ++i) flags[i] = test(i);
  const auto words = std::bit_cast<std::array<uint64_t, kWordBits / 8>>(flags);
  uint64_t bits = 0;
  // The product has the low bit of each of the eight bytes in its top byte.
#pragma GCC unroll 8
  for (int i = 0; i < kWordBits / 8; ++i) bits |= (words[i] * 0x0102040810204080 >> 56) << (8 * i);
  return bits;
}

// An image's rows, shared out among tasks.
struct RowBands {
  RowBands(const Team& team, Size size) : height(size.height), work(4.0 * size.width * size.height) {
    constexpr int64_t kBandsPerThread = 4;    // evens out threads of unequal speed
    constexpr int64_t kMostPixels = 1 << 20;  // an interruption waits for a band
    const int threads = team.threads_for(work);
    rows = divide_up(height, threads == 1 ? 1 : kBandsPerThread * threads);
    rows = std::min(rows, divide_up(kMostPixels, size.width));
    count = divide_up(height, rows);
  }

  Rows operator[](int64_t band) const { return {band * rows, std::min((band + 1) * rows, height)}; }

  // The task holds only two references, so that making it allocates nothing.
  template <class Function>
  void run(const Team& team, const Function& function) const {
    team.run(count, work, [&](int64_t band, int /*worker*/) { function((*this)[band]); });
  }

  int64_t height;
  double work;
  int64_t rows;
  int64_t count;
};

}  // namespace dwell::cpu
