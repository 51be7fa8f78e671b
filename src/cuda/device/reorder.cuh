#pragma once

#include "cuda/device/intrinsics.cuh"
#include "cuda/device/reorder_layout.h"

namespace dwell::device {

// Neighbouring threads write neighbouring samples. Their reads lie apart, but the tile comes back to each sector while
// it is in the L1 cache.
template <class Sample>
DWELL_INLINE void reorder(const ReorderArguments& a) {
  const unsigned char* from = a.from;
  unsigned char* to = a.to;
  unsigned long long rest = a.first_block + blockIdx.x;
  unsigned sides[2];
#pragma unroll
  for (int loop = 0; loop < kReorderLoops; ++loop) {
    const unsigned long long count = loop < 2 ? a.tiles[loop] : a.counts[loop];
    const unsigned long long later = rest < count ? 0 : rest / count;
    auto first = static_cast<long long>(rest - later * count);
    rest = later;
    if (loop < 2) {
      first *= a.tile[loop];
      sides[loop] =
          a.counts[loop] - first < a.tile[loop] ? static_cast<unsigned>(a.counts[loop] - first) : a.tile[loop];
    }
    from += first * a.from_strides[loop];
    to += first * a.to_strides[loop];
  }
  constexpr int kTurns = kReorderTile / kBlockThreads;
  Sample samples[kTurns] = {};
  const float inverse = 1.0F / static_cast<float>(sides[0]);
  const auto each = [&](auto move) {
#pragma unroll
    for (int turn = 0; turn < kTurns; ++turn) {
      const unsigned index = turn * kBlockThreads + threadIdx.x;
      const auto row = static_cast<unsigned>((static_cast<float>(index) + 0.5F) * inverse);  // exact for so few
      if (row < sides[1]) move(samples[turn], index - row * sides[0], row);
    }
  };
  each([&](Sample& sample, unsigned i, unsigned j) {
    sample = *reinterpret_cast<const Sample*>(from + i * a.from_strides[0] + j * a.from_strides[1]);
  });
  each([&](Sample sample, unsigned i, unsigned j) {
    *reinterpret_cast<Sample*>(to + i * a.to_strides[0] + j * a.to_strides[1]) = sample;
  });
}

}  // namespace dwell::device
