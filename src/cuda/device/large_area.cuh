// Kernels for rectangles that are too tall or too wide for one warp. Many threads load, and hand their terms over in
// shared memory. A sum in f64 has its order, so one thread adds all its terms. Integers are added up as they come.
#pragma once

#include "cuda/device/area.cuh"

namespace dwell::device {

// N samples from `first` on, in each of some rows. The row's last sample stands in for those past it.
template <class T, int N, int kRows, class Row>
DWELL_INLINE void read_runs(Pixels<T, 1, N> (&runs)[kRows], const sampling::Raster& image, int first, int row_samples,
                            const Row& row) {
  const auto each = [&](const auto& read) {
#pragma unroll
    for (int k = 0; k < kRows; ++k) read(runs[k], image.row<T>(row(k)));
  };
  const auto start = [&](const T* from) { return reinterpret_cast<const unsigned char*>(from + first); };
  if (first + N > row_samples) {
    each([&](auto& run, const T* from) {
      T samples[N];
#pragma unroll
      for (int i = 0; i < N; ++i) samples[i] = from[min(first + i, row_samples - 1)];
      run = Pixels<T, 1, N>::of_samples(samples);
    });
  } else if (Chunk<N * sizeof(T)>::suits({image.data, image.stride, 0, 0})) {
    each([&](auto& run, const T* from) { read_aligned<false>(run, start(from)); });
  } else {
    each([&](auto& run, const T* from) { read_unaligned(run, start(from)); });
  }
}

// Leaves the sums of the columns under each row of the result in `job.sums`. A block takes a strip of them, which is
// 2^detail threads wide, and its threads have the rows in turn.
template <class T, int kChannels, class Sum>
DWELL_INLINE void sum_down(const Tiled<LargeAreaJob>& job) {
  constexpr bool kOrdered = !sampling::kWhole<Sum>;
  constexpr int N = tall_run(sizeof(T), kOrdered);
  const int y = static_cast<int>(blockIdx.x / job.tiles_across);
  const sampling::Span rows = job.spans[job.result.width + y];
  const int thread = static_cast<int>(threadIdx.x);
  const int columns = N << job.detail;
  const int step = kTallThreads >> job.detail;
  const int row_samples = job.source.width * kChannels;
  const int left = static_cast<int>(blockIdx.x % job.tiles_across) * columns;
  Sum* terms = reinterpret_cast<Sum*>(shared_memory());
  Sum total = 0;
  const auto add_rows = [&](int count) {
    __syncthreads();
    if (thread >= columns) return;
#pragma unroll 16
    for (int row = 0; row < count; ++row) total += terms[row * columns + thread];
  };

  Pixels<T, 1, N> runs[kTallRows];
  const auto row_of = [&](int top, int k) { return top + k * step + (thread >> job.detail); };
  const auto read = [&](int top) {
    const int first = left + thread * N % columns;
    read_runs<T>(runs, job.source, first < row_samples ? first : 0, row_samples,
                 [&](int k) { return min(row_of(top, k), rows.last); });
  };
  Sum sums[N] = {};
  read(rows.first);
#pragma unroll 1
  for (int top = rows.first; top <= rows.last; top += kTallRows * step) {
#pragma unroll
    for (int k = 0; k < kTallRows; ++k) {
      if (row_of(top, k) > rows.last) break;
      const Sum weight = rows.weight(row_of(top, k), job.row_weight);
#pragma unroll
      for (int i = 0; i < N; ++i) {
        const Sum term = weight * sample_in(runs[k], i);
        kOrdered ? terms[(k * kTallThreads + thread) * N + i] = term : sums[i] += term;
      }
    }
    if (top + kTallRows * step <= rows.last) read(top + kTallRows * step);
    if constexpr (kOrdered) {
      add_rows(min(kTallRows * step, rows.last + 1 - top));
      __syncthreads();
    }
  }
  if constexpr (!kOrdered) {
#pragma unroll
    for (int i = 0; i < N; ++i) terms[thread * N + i] = sums[i];
    add_rows(step);
  }
  if (thread < columns && left + thread < row_samples)
    static_cast<Sum*>(job.sums)[static_cast<long long>(y) * row_samples + left + thread] = total;
}

// 2^detail threads have the columns of one sample of the result in turn. They take a tall column's sum from `job.sums`,
// and add up a short one themselves. The block's first threads each total one sample.
template <class T, class Out, int kChannels, class Sum, class Total, bool kMean>
DWELL_INLINE void sum_across(const Tiled<LargeAreaJob>& job) {
  constexpr bool kOrdered = !sampling::kWhole<Sum>;
  struct Place {
    int x, y, channel;
  };
  const int thread = static_cast<int>(threadIdx.x);
  const int lanes = 1 << job.detail;
  const int groups = kBlockThreads >> job.detail;
  const auto place_of = [&](int group) {
    const unsigned long long sample = static_cast<unsigned long long>(blockIdx.x) * groups + group;
    const unsigned long long y = sample / kChannels / job.result.width;
    return Place{static_cast<int>(sample / kChannels - y * job.result.width), static_cast<int>(y),
                 static_cast<int>(sample % kChannels)};
  };
  Total* terms = reinterpret_cast<Total*>(shared_memory());
  const int line = (kOrdered ? kWideColumns * lanes : lanes) + 1;  // odd, against bank conflicts
  Total* own_terms = terms + (thread >> job.detail) * line + thread % lanes;
  Total total = 0;
  const auto add_line = [&] {
    __syncthreads();
    if (thread >= groups) return;
#pragma unroll 16
    for (int i = 0; i < line - 1; ++i) total += terms[thread * line + i];
  };

  const Place own = place_of(thread >> job.detail);
  const int y = min(own.y, job.result.height - 1);
  const sampling::Span columns = job.spans[own.x];
  const sampling::Span rows = job.spans[job.result.width + y];
  Total part = 0;
#pragma unroll 1
  for (int done = 0; done < job.longest; done += kWideColumns * lanes) {
    const auto column = [&](int k) { return columns.first + done + k * lanes + thread % lanes; };
    Sum sums[kWideColumns] = {};
    const auto add = [&](const auto* samples, Sum weight) {
#pragma unroll
      for (int k = 0; k < kWideColumns; ++k)
        sums[k] += weight * samples[min(column(k), columns.last) * kChannels + own.channel];
    };
    if (job.tall) add(static_cast<const Sum*>(job.sums) + static_cast<long long>(y) * job.source.width * kChannels, 1);
#pragma unroll 2
    for (int row = rows.first; !job.tall && row <= rows.last; ++row)
      add(job.source.row<T>(row), rows.weight(row, job.row_weight));
#pragma unroll
    for (int k = 0; k < kWideColumns; ++k) {
      const Total term =
          column(k) <= columns.last ? static_cast<Total>(columns.weight(column(k), job.column_weight)) * sums[k] : 0;
      kOrdered ? own_terms[k * lanes] = term : part += term;
    }
    if constexpr (kOrdered) {
      add_line();
      __syncthreads();
    }
  }
  if constexpr (!kOrdered) {
    *own_terms = part;
    add_line();
  }
  if (thread >= groups) return;
  if (const Place at = place_of(thread); at.y < job.result.height) {
    job.result.row<Out>(at.y)[at.x * kChannels + at.channel] =
        finished<T, Out, kChannels, kMean>(job, static_cast<double>(total), at.x, at.y, at.channel);
  }
}

}  // namespace dwell::device
