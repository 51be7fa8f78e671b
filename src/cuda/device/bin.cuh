// The kernel for small bins of samples of type T. It knows their size, so a thread reads whole runs of pixels.
#pragma once

#include "cuda/device/pixel_run.cuh"
#include "cuda/device/samples.cuh"

namespace dwell::device {

template <class T, class Out, class Sum, int kWidth, int kHeight, bool kMean, class Sample>
DWELL_INLINE Out add_bin(const Sample& sample) {
  Sum total = 0;
#pragma unroll
  for (int across = 0; across < kWidth; ++across) {
    Sum column = sample(across, 0);
#pragma unroll
    for (int down = 1; down < kHeight; ++down) column += sample(across, down);
    total = sampling::kWhole<T> && across == 0 ? column : total + column;  // for floats, the 0 turns -0 into 0
  }
  constexpr int kDivisor = kMean ? kWidth * kHeight : 1;
  constexpr bool kInRange = kMean && kSame<T, Out>;
  if constexpr ((kDivisor & (kDivisor - 1)) == 0) {
    return sampling::stored<Out, kInRange>(total * (Sum{1} / kDivisor));
  } else {
    return sampling::stored<Out, kInRange>(static_cast<double>(total) / kDivisor);
  }
}

template <class T, class Out, int kChannels, class Sum, int kWidth, int kHeight, bool kMean>
DWELL_INLINE void bin(const Tiled<sampling::AreaJob>& job) {
  constexpr int N = bin_run(kWidth * kChannels * sizeof(T), kChannels * sizeof(Out));
  using Source = PixelRun<T, kChannels, N * kWidth>;
  using Result = PixelRun<Out, kChannels, N>;
  const int x = static_cast<int>(blockIdx.x % job.tiles_across * kBlockThreads + threadIdx.x) * N;
  const int y = static_cast<int>(blockIdx.x / job.tiles_across);
  const auto add = [](const auto& sample) { return add_bin<T, Out, Sum, kWidth, kHeight, kMean>(sample); };
  if (x + N > job.result.width) {
#pragma unroll 1
    for (int i = x * kChannels; i < job.result.width * kChannels; ++i) {
      job.result.row<Out>(y)[i] = add([&](int across, int down) {
        return job.source.row<T>(y * kHeight + down)[(i / kChannels * kWidth + across) * kChannels + i % kChannels];
      });
    }
    return;
  }
  typename Source::Row lines[kHeight];
  Source::read(lines, Source::aligned(job.source, 0),
               [&](int down) { return Source::address(job.source, x * kWidth, y * kHeight + down); });
  Out results[N * kChannels];
#pragma unroll
  for (int i = 0; i < N * kChannels; ++i) {
    results[i] = add(
        [&](int across, int down) { return lines[down].channel(i % kChannels).v[i / kChannels * kWidth + across]; });
  }
  Result::write(Result::of_samples(results), job.result, x, y);
}

}  // namespace dwell::device
