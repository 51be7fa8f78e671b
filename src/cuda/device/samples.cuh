// What the resampling kernels share: a thread's samples of each row of the result, whatever their pixels and channels.
#pragma once

#include "cuda/device/resample_layout.h"
#include "cuda/device/strip.cuh"

namespace dwell::device {

// There are kWords words of them, a block's width apart.
template <class Out, int kChannels, int kWords>
class Samples {
 public:
  static constexpr int kRun = samples_in_word(sizeof(Out));
  static constexpr int kCount = kRun * kWords;

  DWELL_INLINE Samples(const sampling::Raster& result, unsigned tiles_across)
      : result_(result),
        first_(static_cast<int>(blockIdx.x % tiles_across * kWords * kBlockThreads + threadIdx.x) * kRun),
        end_(result.width * kChannels),
        whole_(place(kCount - 1) < end_ && Chunk<4>::suits({result.data, result.stride, 0, 0})) {}

  DWELL_INLINE bool idle() const { return first_ >= end_; }

  // The row's last sample stands in for those past it.
  DWELL_INLINE unsigned column(int i) const { return static_cast<unsigned>(min(place(i), end_ - 1)) / kChannels; }
  DWELL_INLINE unsigned channel(int i) const { return static_cast<unsigned>(min(place(i), end_ - 1)) % kChannels; }

  DWELL_INLINE void write(int y, const Out (&values)[kCount]) const {
    Out* row = result_.row<Out>(y) + first_;
    if (!whole_) {
#pragma unroll
      for (int i = 0; i < kCount; ++i) {
        if (place(i) < end_) row[offset(i)] = values[i];
      }
      return;
    }
#pragma unroll
    for (int i = 0; i < kCount; i += kRun) {
      if constexpr (kRun == 1) {
        row[offset(i)] = values[i];
      } else {
        const auto pair = [&](int at) { return __byte_perm(values[at], values[at + 1], kRun == 2 ? 0x5410 : 0x40); };
        const unsigned word = kRun == 2 ? pair(i) : __byte_perm(pair(i), pair(i + kRun - 2), 0x5410);
        *reinterpret_cast<unsigned*>(row + offset(i)) = word;
      }
    }
  }

 private:
  DWELL_INLINE static int offset(int i) { return i / kRun * kRun * kBlockThreads + i % kRun; }
  DWELL_INLINE int place(int i) const { return first_ + offset(i); }

  const sampling::Raster& result_;
  int first_;
  int end_;
  bool whole_;
};

}  // namespace dwell::device
