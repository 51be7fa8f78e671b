// Kernels that add up weighted rectangles of samples of type T in f64: a warp at a time, or small ones a thread.
#pragma once

#include "cuda/device/samples.cuh"

namespace dwell::device {

template <class T, int N>
DWELL_INLINE auto sample_in(const Pixels<T, 1, N>& run, int i) {
  if constexpr (sizeof(T) == 1) {
    return static_cast<int>(__byte_perm(run.words[i / 4], 0, 0x4440 + i % 4));
  } else if constexpr (sizeof(T) == 2) {
    return static_cast<T>(run.words[i / 2] >> 16 * (i % 2));
  } else {
    return run.channel(0).v[i];
  }
}

// N samples from `first` on, in each of some rows. Those past the row's end are anything.
template <class T, int N, int kRows, class Row>
DWELL_INLINE void read_runs(Pixels<T, 1, N> (&runs)[kRows], const sampling::Raster& image, int first, int row_samples,
                            const Row& row) {
  const auto start = [&](int k) { return reinterpret_cast<const unsigned char*>(image.row<T>(row(k)) + first); };
  if (first + N <= row_samples && Chunk<N * sizeof(T)>::suits({image.data, image.stride, 0, 0})) {
#pragma unroll
    for (int k = 0; k < kRows; ++k) read_aligned<false>(runs[k], start(k));
  } else {
#pragma unroll
    for (int k = 0; k < kRows; ++k) read_unaligned(runs[k], start(k), (row_samples - first) * sizeof(T));
  }
}

// The sample that a rectangle's weighted sum comes to.
template <class T, class Out, int kChannels, bool kMean, bool kInRange = false>
DWELL_INLINE Out finished(const sampling::AreaJob& job, double total, int x, int y, int channel) {
  double value = job.divisor.divide(total);
  if constexpr (kMean && kSame<T, double>)
    value = sampling::keep_flat(value, job.source, kChannels, channel, job.spans[x], job.spans[job.result.width + y]);
  return sampling::stored<Out, kInRange>(value);
}

// Adds the weighted rows from `y` on to the sums of N columns, with kBatch loads in flight for as long as can be.
template <class T, int kBatch, int N>
DWELL_INLINE void add_down(const sampling::AreaJob& job, const sampling::Span& rows, int y, int first, int row_samples,
                           double (&sums)[N]) {
#pragma unroll 1
  for (; y + kBatch - 1 <= rows.last; y += kBatch) {
    Pixels<T, 1, N> batch[kBatch];
    read_runs<T>(batch, job.source, first, row_samples, [&](int k) { return y + k; });
#pragma unroll
    for (int k = 0; k < kBatch; ++k) {
      const double weight = rows.weight(y + k, job.row_weight);
#pragma unroll
      for (int i = 0; i < N; ++i) sums[i] += weight * sample_in(batch[k], i);
    }
  }
  if constexpr (kBatch > 1) add_down<T, kBatch / 2>(job, rows, y, first, row_samples, sums);
}

// A warp takes `detail` results of one row. Its lanes add up the columns under them with wide loads, and then each adds
// a result's columns.
template <class T, class Out, int kChannels, bool kMean>
DWELL_INLINE void area(const Tiled<sampling::AreaJob>& job) {
  constexpr int N = kAreaRun;
  const int warp = static_cast<int>(threadIdx.x / kWarp);
  const int y = static_cast<int>(blockIdx.x / job.tiles_across) * kBlockWarps + warp;
  if (y >= job.result.height) return;
  const int x0 = static_cast<int>(blockIdx.x % job.tiles_across) * job.detail;
  const int results = min(job.detail, job.result.width - x0);
  const sampling::Span rows = job.spans[job.result.width + y];
  const int start = job.spans[x0].first * kChannels / N * N;
  const int end = (job.spans[x0 + results - 1].last + 1) * kChannels;
  double* line = reinterpret_cast<double*>(shared_memory()) + warp * kAreaLine;
  if (const int place = static_cast<int>(threadIdx.x % kWarp) * N; start + place < end) {
    double sums[N] = {};
    add_down<T, sizeof(T) <= 4 ? 4 : 2>(job, rows, rows.first, start + place, job.source.width * kChannels, sums);
#pragma unroll
    for (int i = 0; i < N; ++i) line[place + place / kWarp + i] = sums[i];
  }
  __syncwarp();
  Out* out = job.result.row<Out>(y) + x0 * kChannels;
#pragma unroll 1
  for (int i = static_cast<int>(threadIdx.x % kWarp); i < results * kChannels; i += kWarp) {
    const sampling::Span columns = job.spans[x0 + i / kChannels];
    double total = 0;
#pragma unroll 4
    for (int x = columns.first; x <= columns.last; ++x) {
      const unsigned place = x * kChannels + i % kChannels - start;
      total += static_cast<double>(columns.weight(x, job.column_weight)) * line[place + place / kWarp];
    }
    out[i] = finished<T, Out, kChannels, kMean>(job, total, x0 + i / kChannels, y, i % kChannels);
  }
}

// The products of one row of a rectangle, added to the sums of its columns.
template <class T, int N, int kSide>
DWELL_INLINE void add_row(const T (&samples)[N][kSide], double weight, bool first, double (&sums)[N][kSide]) {
#pragma unroll
  for (int i = 0; i < N * kSide; ++i) {
    const double sample = samples[i / kSide][i % kSide];
    double& sum = sums[i / kSide][i % kSide];
    if constexpr (kSame<T, float>) {
      sum = first ? weight * sample : fma(weight, sample, sum);  // the product is exact
    } else {
      sum = first ? weight * sample : sum + weight * sample;
    }
  }
}

// A thread reads a square of kSide for each of its samples. What lies outside the rectangle counts as 0.
template <class T, class Out, int kChannels, bool kMean, int kSide>
DWELL_INLINE void add_squares(const Tiled<sampling::AreaJob>& job) {
  using Own = Samples<Out, kChannels, square_words(sizeof(Out), kSide)>;
  constexpr int N = Own::kCount;
  const Own own(job.result, job.tiles_across);
  if (own.idle()) return;
  unsigned places[N];
  int across[N][kSide];
#pragma unroll
  for (int i = 0; i < N; ++i) {
    const sampling::Span columns = job.spans[own.column(i)];
    places[i] = columns.first * kChannels + own.channel(i);
#pragma unroll
    for (int x = 0; x < kSide; ++x)
      across[i][x] = columns.first + x <= columns.last ? columns.weight(columns.first + x, job.column_weight) : 0;
  }

  const int y0 = static_cast<int>(blockIdx.x / job.tiles_across) * kSquareRows;
  sampling::Span next = job.spans[job.result.width + y0];
#pragma unroll 1
  for (int y = y0; y < min(y0 + kSquareRows, job.result.height); ++y) {
    const sampling::Span rows = next;
    next = job.spans[job.result.width + min(y + 1, job.result.height - 1)];
    T samples[kSide][N][kSide];
#pragma unroll
    for (int k = 0; k < kSide; ++k) {
      const bool inside = k == 0 || rows.first + k <= rows.last;
      const T* line = job.source.row<T>(min(rows.first + k, rows.last));
#pragma unroll
      for (int i = 0; i < N; ++i) {
#pragma unroll
        for (int x = 0; x < kSide; ++x)
          samples[k][i][x] = inside && (x == 0 || across[i][x] != 0) ? (line + places[i])[x * kChannels] : T{};
      }
    }
    double sums[N][kSide];
#pragma unroll
    for (int k = 0; k < kSide; ++k) {
      if (k > 1 && rows.first + k > rows.last) break;
      add_row(samples[k], static_cast<double>(rows.weight(rows.first + k, job.row_weight)), k == 0, sums);
    }
    Out results[N];
#pragma unroll
    for (int i = 0; i < N; ++i) {
      double total = 0;
#pragma unroll
      for (int x = 0; x < kSide; ++x) total += static_cast<double>(across[i][x]) * sums[i][x];
      constexpr bool kInRange = kMean && kSame<T, Out>;
      results[i] = finished<T, Out, kChannels, kMean, kInRange>(job, total, own.column(i), y, own.channel(i));
    }
    own.write(y, results);
  }
}

}  // namespace dwell::device
