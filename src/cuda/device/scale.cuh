// Kernels that scale samples of type T. A thread keeps to its columns, so it looks them up once for all its rows.
#pragma once

#include "cuda/device/samples.cuh"

namespace dwell::device {

template <class T, class Out, int kChannels>
DWELL_INLINE void scale_nearest(const Tiled<sampling::ScaleJob>& job) {
  using Own = Samples<Out, kChannels, scale_words(sizeof(Out))>;
  constexpr int N = Own::kCount;
  constexpr int kRows = nearest_rows(sizeof(Out));
  const Own own(job.result, job.tiles_across);
  if (own.idle()) return;
  const int y0 = static_cast<int>(blockIdx.x / job.tiles_across) * kRows;
  unsigned places[N];
#pragma unroll
  for (int i = 0; i < N; ++i) places[i] = job.places[own.column(i)] * kChannels + own.channel(i);

  Out results[kRows][N];
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    const T* from = job.source.row<T>(job.places[job.result.width + min(y0 + row, job.result.height - 1)]);
#pragma unroll
    for (int i = 0; i < N; ++i) results[row][i] = from[places[i]];
  }
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    if (y0 + row < job.result.height) own.write(y0 + row, results[row]);
  }
}

// A thread blends kLines rows of the source along x, all at once, and then its `detail` rows of the result from those.
// The lines follow each other, so that each serves all the rows next to it, unless no two rows would share one.
template <class T, class Out, int kChannels>
DWELL_INLINE void scale_linear(const Tiled<sampling::ScaleJob>& job) {
  using Real = sampling::Real<T>;
  using Own = Samples<Out, kChannels, scale_words(sizeof(Out))>;
  constexpr int N = Own::kCount;
  constexpr int kLines = linear_lines(sizeof(Out));
  const Own own(job.result, job.tiles_across);
  if (own.idle()) return;
  const auto* weights = static_cast<const Real*>(job.weights);
  const int* tops = job.places + job.result.width;
  int y = static_cast<int>(blockIdx.x / job.tiles_across) * job.detail;
  const int last_y = min(y + job.detail, job.result.height) - 1;

  int lines[kLines];
  const bool paired = shares_no_lines(job.source.height, job.result.height);
#pragma unroll
  for (int k = 0; k < kLines; ++k) lines[k] = paired ? tops[min(y + k / 2, last_y)] + k % 2 : tops[y] + k;
  const int last_line = min(tops[last_y] + 1, job.source.height - 1);

  Real blends[kLines][N];
#pragma unroll
  for (int i = 0; i < N; ++i) {
    const int column = job.places[own.column(i)];
    const Real across = weights[own.column(i)];
    const bool has_right = column + 1 < job.source.width;
    const unsigned place = column * kChannels + own.channel(i);
#pragma unroll
    for (int k = 0; k < kLines; ++k) {
      const T* left = job.source.row<T>(min(lines[k], last_line)) + place;
      blends[k][i] =
          sampling::blend<T>(sampling::real(*left), sampling::real(has_right ? left[kChannels] : T{}), across);
    }
  }

  int top = lines[0];
#pragma unroll
  for (int k = 0; k + 1 < kLines; ++k) {
#pragma unroll 1
    while (top == lines[k]) {
      const Real down = weights[job.result.width + y];
      Out results[N];
#pragma unroll
      for (int i = 0; i < N; ++i)
        results[i] = sampling::stored<Out, kSame<T, Out>>(sampling::blend<T>(blends[k][i], blends[k + 1][i], down));
      own.write(y, results);
      if (++y > last_y) return;
      top = tops[y];
    }
  }
}

}  // namespace dwell::device
