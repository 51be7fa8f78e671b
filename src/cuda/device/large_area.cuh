// Kernels for rectangles that are too tall or too wide for one warp. Many threads load, and hand their terms over in
// shared memory. A sum in f64 has its order, so one thread adds all its terms.
#pragma once

#include "cuda/device/area.cuh"

namespace dwell::device {

// A place among the block's threads, of which the first few add. Those of all the blocks on a multiprocessor would
// otherwise share one of its four schedulers.
DWELL_INLINE int adding_rank(int threads) {
  return static_cast<int>((threadIdx.x + kWarp * (blockIdx.x * 0x9E3779B1U >> 30)) % threads);
}

// Leaves the sums of the columns under each row of the result in `job.sums`. A block takes a strip of them, which is
// 2^detail threads wide, and its threads have the rows in turn.
template <class T, int kChannels>
DWELL_INLINE void sum_down(const Tiled<LargeAreaJob>& job) {
  constexpr int N = kTallRun;
  const int y = static_cast<int>(blockIdx.x / job.tiles_across);
  const sampling::Span rows = job.spans[job.result.width + y];
  const int thread = static_cast<int>(threadIdx.x);
  const int rank = adding_rank(kTallThreads);
  const int lanes = 1 << job.detail;
  const int columns = N * lanes;
  const int plane = tall_plane(lanes);
  const int step = kTallThreads >> job.detail;
  const int row_samples = job.source.width * kChannels;
  const int left = static_cast<int>(blockIdx.x % job.tiles_across) * columns;
  double* terms = reinterpret_cast<double*>(shared_memory());
  double total = 0;
  const auto add_rows = [&](int count) {
    __syncthreads();
    if (rank >= columns) return;
    const double* column = terms + (rank >> job.detail) * plane + rank % lanes;
#pragma unroll 32
    for (int row = 0; row < count; ++row) total += column[row * lanes];
  };

  Pixels<T, 1, N> runs[kTallRows];
  const auto row_of = [&](int top, int k) { return top + k * step + (thread >> job.detail); };
  const auto read = [&](int top) {
    const int first = left + thread * N % columns;
    read_runs<T>(runs, job.source, first < row_samples ? first : 0, row_samples,
                 [&](int k) { return min(row_of(top, k), rows.last); });
  };
  read(rows.first);
#pragma unroll 1
  for (int top = rows.first; top <= rows.last; top += kTallRows * step) {
#pragma unroll
    for (int k = 0; k < kTallRows; ++k) {
      if (row_of(top, k) > rows.last) break;
      const double weight = rows.weight(row_of(top, k), job.row_weight);
#pragma unroll
      for (int i = 0; i < N; ++i) terms[i * plane + k * kTallThreads + thread] = weight * sample_in(runs[k], i);
    }
    if (top + kTallRows * step <= rows.last) read(top + kTallRows * step);
    add_rows(min(kTallRows * step, rows.last + 1 - top));
    __syncthreads();
  }
  if (const int x = left + rank % lanes * N + (rank >> job.detail); rank < columns && x < row_samples)
    job.sums[static_cast<long long>(y) * row_samples + x] = total;
}

// 2^detail threads have the columns of one sample of the result in turn. They take a tall column's sum from `job.sums`,
// and add up a short one themselves. Then one thread totals each sample.
template <class T, class Out, int kChannels, bool kMean>
DWELL_INLINE void sum_across(const Tiled<LargeAreaJob>& job) {
  struct Place {
    int x, y, channel;
  };
  const int thread = static_cast<int>(threadIdx.x);
  const int lanes = 1 << job.detail;
  const int rank = adding_rank(kBlockThreads);
  const int groups = kBlockThreads >> job.detail;
  const auto place_of = [&](int group) {
    const unsigned long long sample = static_cast<unsigned long long>(blockIdx.x) * groups + group;
    const unsigned long long y = sample / kChannels / job.result.width;
    return Place{static_cast<int>(sample / kChannels - y * job.result.width), static_cast<int>(y),
                 static_cast<int>(sample % kChannels)};
  };
  double* terms = reinterpret_cast<double*>(shared_memory());
  const int line = kWideColumns * lanes + 1;  // odd, against bank conflicts
  double* own_terms = terms + (thread >> job.detail) * line + thread % lanes;
  double total = 0;
  const auto add_line = [&] {
    __syncthreads();
    if (rank >= groups) return;
#pragma unroll 32
    for (int i = 0; i < line - 1; ++i) total += terms[rank * line + i];
  };

  const Place own = place_of(thread >> job.detail);
  const int y = min(own.y, job.result.height - 1);
  const sampling::Span columns = job.spans[own.x];
  const sampling::Span rows = job.spans[job.result.width + y];
#pragma unroll 1
  for (int done = 0; done < job.longest; done += kWideColumns * lanes) {
    const auto column = [&](int k) { return columns.first + done + k * lanes + thread % lanes; };
    double sums[kWideColumns] = {};
    const auto add = [&](const auto* samples, double weight) {
#pragma unroll
      for (int k = 0; k < kWideColumns; ++k)
        sums[k] += weight * samples[min(column(k), columns.last) * kChannels + own.channel];
    };
    if (job.tall) add(job.sums + static_cast<long long>(y) * job.source.width * kChannels, 1);
#pragma unroll 2
    for (int row = rows.first; !job.tall && row <= rows.last; ++row)
      add(job.source.row<T>(row), rows.weight(row, job.row_weight));
    const auto hand_over = [&](const auto& term) {
#pragma unroll
      for (int k = 0; k < kWideColumns; ++k) own_terms[k * lanes] = term(k);
    };
    if (done > 0 && column(kWideColumns - 1) < columns.last) {
      hand_over([&, whole = static_cast<double>(job.column_weight)](int k) { return whole * sums[k]; });
    } else {
      hand_over([&](int k) {
        return column(k) > columns.last ? 0
                                        : static_cast<double>(columns.weight(column(k), job.column_weight)) * sums[k];
      });
    }
    add_line();
    __syncthreads();
  }
  if (rank >= groups) return;
  if (const Place at = place_of(rank); at.y < job.result.height) {
    job.result.row<Out>(at.y)[at.x * kChannels + at.channel] =
        finished<T, Out, kChannels, kMean>(job, total, at.x, at.y, at.channel);
  }
}

}  // namespace dwell::device
