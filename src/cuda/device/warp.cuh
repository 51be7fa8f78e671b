// The kernel that reads samples of type T at computed positions.
#pragma once

#include "cuda/device/samples.cuh"

namespace dwell::device {

struct ByMatrix {
  DWELL_INLINE static double position(const sampling::WarpJob& job, int axis, int x, int y) {
    // The rounder's bits make a double of a whole number without the slow conversion.
    const auto real = [](int whole) {
      return unbiased(math::from_bits(math::to_bits(math::kRounder<double>) | static_cast<unsigned>(whole)));
    };
    return job.matrix.apply(axis, real(x), real(y));
  }
};

template <class T, int kChannels>
struct ByMaps {
  DWELL_INLINE static double position(const sampling::WarpJob& job, int axis, int x, int y) {
    return (axis == 0 ? job.xs : job.ys).row<T>(y)[static_cast<long long>(x) * kChannels + axis * (kChannels - 1)];
  }
};

// Writes the pixels of all a warp's turns as whole words. (x, y) is the lane's first.
template <int kChannels, class Out, int kCount>
DWELL_INLINE void write_together(const Out (&results)[kCount], const Tiled<sampling::WarpJob>& job, int x, int y) {
  constexpr int kPixel = kChannels * sizeof(Out);
  constexpr int kWords = kCount * sizeof(Out) / 4;
  const int lane = static_cast<int>(threadIdx.x % kWarp);
  unsigned char* staged = shared_memory() + threadIdx.x / kWarp * kWarp * kWords * 4;
#pragma unroll
  for (int i = 0; i < kCount; ++i)
    reinterpret_cast<Out*>(staged)[(i / kChannels * kWarp + lane) * kChannels + i % kChannels] = results[i];
  __syncwarp();
  const unsigned row_words = kPixel << (job.detail - 2);
  unsigned char* corner = job.result.row<unsigned char>(y - (lane >> job.detail)) +
                          static_cast<long long>(x >> job.detail << job.detail) * kPixel;
#pragma unroll
  for (int i = 0; i < kWords; ++i) {
    const unsigned word = i * kWarp + lane;
    const unsigned row = word / kPixel >> (job.detail - 2);
    reinterpret_cast<unsigned*>(corner + row * job.result.stride)[word - row * row_words] =
        reinterpret_cast<const unsigned*>(staged)[word];
  }
}

// A warp's lanes form a rectangle 2^detail wide, which moves down turn by turn. The host picks the one that reads the
// fewest rows. A thread whose positions all lie inside has its loads in flight together; others go one by one.
template <class T, class Out, int kChannels, bool kLinear, class Positions>
DWELL_INLINE void warp(const Tiled<sampling::WarpJob>& job) {
  using Real = sampling::Real<T>;
  using Inside = sampling::Neighbours<T, kLinear, false>;
  constexpr int kTurns = warp_turns(kChannels, sizeof(T));
  const int lane = static_cast<int>(threadIdx.x % kWarp);
  const int step = kWarp >> job.detail;
  const int x = (static_cast<int>(blockIdx.x % job.tiles_across * kBlockWarps + threadIdx.x / kWarp) << job.detail) +
                (lane & ((1 << job.detail) - 1));
  const int y0 = static_cast<int>(blockIdx.x / job.tiles_across) * kTurns * step + (lane >> job.detail);
  const auto out = [&](int y) { return job.result.row<Out>(y) + static_cast<long long>(x) * kChannels; };
  const auto stored = [](Real value) { return sampling::stored<Out, kSame<T, Out>>(value); };

  sampling::Place<Real> columns[kTurns];
  sampling::Place<Real> rows[kTurns];
  bool inside = x < job.result.width && y0 + (kTurns - 1) * step < job.result.height;
  if (inside) {
#pragma unroll
    for (int turn = 0; turn < kTurns; ++turn) {
      const auto place = [&](int axis) {
        const double position = Positions::position(job, axis, x, y0 + turn * step);
        inside &= abs(position) <= sampling::kFarthest;
        return sampling::locate<Real, kLinear>(position);
      };
      columns[turn] = place(0);
      rows[turn] = place(1);
      inside &= job.source.holds(columns[turn].index, rows[turn].index, kLinear);
    }
  }
  const bool together = warp_is_staged(kChannels) && __all_sync(kAllLanes, inside) &&
                        Chunk<4>::suits({job.result.data, job.result.stride, 0, 0});
  if (inside) {
    Out results[kTurns * kChannels];
#pragma unroll
    for (int i = 0; i < kTurns * kChannels; ++i)
      results[i] = stored(
          Inside::at(columns[i / kChannels], rows[i / kChannels]).sample(job.source, kChannels, i % kChannels, 0));
    if (together) return write_together<kChannels>(results, job, x, y0);
#pragma unroll
    for (int i = 0; i < kTurns * kChannels; ++i) out(y0 + i / kChannels * step)[i % kChannels] = results[i];
    return;
  }
  if (x >= job.result.width) return;

#pragma unroll 1
  for (int y = y0; y < min(y0 + kTurns * step, job.result.height); y += step) {
    const auto place = [&](int axis) {
      return sampling::locate<Real, kLinear>(sampling::confined(Positions::position(job, axis, x, y)));
    };
    const auto neighbours =
        sampling::Neighbours<T, kLinear, true>::at(place(0), place(1)).folded(job.source, job.border);
    Out results[kChannels];
#pragma unroll
    for (int c = 0; c < kChannels; ++c)
      results[c] = stored(neighbours.sample(job.source, kChannels, c, static_cast<T>(job.fill)));
#pragma unroll
    for (int c = 0; c < kChannels; ++c) out(y)[c] = results[c];
  }
}

}  // namespace dwell::device
