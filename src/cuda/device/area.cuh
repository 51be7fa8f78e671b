// Kernels that add up weighted rectangles of samples of type T: a warp at a time, or small ones a thread.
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

// The sample that a rectangle's weighted sum comes to.
template <class T, class Out, int kChannels, bool kMean, bool kInRange = false>
DWELL_INLINE Out finished(const sampling::AreaJob& job, double total, int x, int y, int channel) {
  double value = job.divisor.divide(total);
  if constexpr (kMean && kSame<T, double>)
    value = sampling::keep_flat(value, job.source, kChannels, channel, job.spans[x], job.spans[job.result.width + y]);
  return sampling::stored<Out, kInRange>(value);
}

// Adds the weighted rows from `y` on to the sums of N columns, with kBatch loads in flight for as long as can be.
template <class T, bool kAligned, int kBatch, class Sum, int N>
DWELL_INLINE void add_down(const sampling::AreaJob& job, const sampling::Span& rows, int y, int first, Sum (&sums)[N]) {
#pragma unroll 1
  for (; y + kBatch - 1 <= rows.last; y += kBatch) {
    Pixels<T, 1, N> batch[kBatch];
#pragma unroll
    for (int k = 0; k < kBatch; ++k) {
      const auto* from = reinterpret_cast<const unsigned char*>(job.source.row<T>(y + k) + first);
      kAligned ? read_aligned<false>(batch[k], from) : read_unaligned(batch[k], from);
    }
#pragma unroll
    for (int k = 0; k < kBatch; ++k) {
      const Sum weight = rows.weight(y + k, job.row_weight);
#pragma unroll
      for (int i = 0; i < N; ++i) sums[i] += weight * sample_in(batch[k], i);
    }
  }
  if constexpr (kBatch > 1) add_down<T, kAligned, kBatch / 2>(job, rows, y, first, sums);
}

// Puts the sums of a warp's columns from `first` on into its line. Those from `end` on are not needed.
template <class T, class Sum>
DWELL_INLINE void sum_columns(const sampling::AreaJob& job, const sampling::Span& rows, int first, int end,
                              int row_samples, Sum* line) {
  constexpr int N = area_run(sizeof(Sum));
  const int place = static_cast<int>(threadIdx.x % kWarp) * N;
  const int own = first + place;
  if (own >= end) return;
  line += place + place / kWarp;
  if (own + N > row_samples) {
#pragma unroll 1
    for (int i = 0; i < end - own; ++i) {
      Sum sum = 0;
      for (int y = rows.first; y <= rows.last; ++y)
        sum += static_cast<Sum>(rows.weight(y, job.row_weight)) * job.source.row<T>(y)[own + i];
      line[i] = sum;
    }
    return;
  }
  Sum sums[N] = {};
  if (Chunk<N * sizeof(T)>::suits({job.source.data, job.source.stride, 0, 0})) {
    add_down<T, true, N * sizeof(T) <= 32 ? 4 : 2>(job, rows, rows.first, own, sums);
  } else {
    add_down<T, false, 2>(job, rows, rows.first, own, sums);
  }
#pragma unroll
  for (int i = 0; i < N; ++i) line[i] = sums[i];
}

// For a job with a shift. The first result's columns start at `first` in the line.
template <int kChannels, class Out>
DWELL_INLINE void shift_across(const sampling::AreaJob& job, const int* line, unsigned first, unsigned results,
                               Out* out) {
#pragma unroll 1
  for (unsigned i = threadIdx.x % kWarp; i < results * kChannels; i += kWarp) {
    unsigned place = first + i / kChannels * job.across * kChannels + i % kChannels;
    int sum = 0;
#pragma unroll 1
    for (int left = job.across; left > 0; --left, place += kChannels) sum += line[place + place / kWarp];
    out[i] = static_cast<Out>(job.shifted(sum));
  }
}

// A warp takes `detail` results of one row. Its lanes add up the columns under them with wide loads, and then each adds
// a result's columns.
template <class T, class Out, int kChannels, class Sum, class Total, bool kMean>
DWELL_INLINE void area(const Tiled<sampling::AreaJob>& job) {
  constexpr int N = area_run(sizeof(Sum));
  const int warp = static_cast<int>(threadIdx.x / kWarp);
  const int y = static_cast<int>(blockIdx.x / job.tiles_across) * kBlockWarps + warp;
  if (y >= job.result.height) return;
  const int x0 = static_cast<int>(blockIdx.x % job.tiles_across) * job.detail;
  const int results = min(job.detail, job.result.width - x0);
  const sampling::Span rows = job.spans[job.result.width + y];
  const int start = job.spans[x0].first * kChannels / N * N;
  const int end = (job.spans[x0 + results - 1].last + 1) * kChannels;
  Sum* line = reinterpret_cast<Sum*>(shared_memory()) + warp * area_line(sizeof(Sum));
  sum_columns<T>(job, rows, start, end, job.source.width * kChannels, line);
  __syncwarp();
  Out* out = job.result.row<Out>(y) + x0 * kChannels;
  const int count = results * kChannels;
  int sharing = 0;  // 2 to this many lanes add one result
  if constexpr (sampling::kWhole<Sum>) {
    if (job.shift != 0 && count >= kWarp / 2)
      return shift_across<kChannels>(job, line, x0 * job.across * kChannels - start, results, out);
    while (count << sharing <= kWarp / 2) ++sharing;
  }
  const int lane = static_cast<int>(threadIdx.x % kWarp);
  const int own = lane % (1 << sharing);
#pragma unroll 1
  for (int i = lane >> sharing; i < max(count, kWarp >> sharing); i += kWarp) {
    const sampling::Span columns = job.spans[x0 + min(i, count - 1) / kChannels];
    Total total = 0;
#pragma unroll 4
    for (int x = columns.first + own; i < count && x <= columns.last; x += 1 << sharing) {
      const unsigned place = x * kChannels + i % kChannels - start;
      total += static_cast<Total>(columns.weight(x, job.column_weight)) * line[place + place / kWarp];
    }
    for (int other = 1; other < 1 << sharing; other *= 2) total += __shfl_xor_sync(kAllLanes, total, other);
    if (i < count && own == 0)
      out[i] =
          finished<T, Out, kChannels, kMean>(job, static_cast<double>(total), x0 + i / kChannels, y, i % kChannels);
  }
}

// The products of one row of a rectangle, added to the sums of its columns.
template <class T, class Sum, int N, int kSide>
DWELL_INLINE void add_row(const T (&samples)[N][kSide], Sum weight, bool first, Sum (&sums)[N][kSide]) {
#pragma unroll
  for (int i = 0; i < N * kSide; ++i) {
    const Sum sample = samples[i / kSide][i % kSide];
    Sum& sum = sums[i / kSide][i % kSide];
    if constexpr (kSame<T, float>) {
      sum = first ? weight * sample : fma(weight, sample, sum);  // the product is exact
    } else {
      sum = first ? weight * sample : sum + weight * sample;
    }
  }
}

// A thread reads a square of kSide for each of its samples. What lies outside the rectangle counts as 0.
template <class T, class Out, int kChannels, class Sum, class Total, bool kMean, int kSide>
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
    Sum sums[N][kSide];
#pragma unroll
    for (int k = 0; k < kSide; ++k) {
      if (k > 1 && rows.first + k > rows.last) break;
      add_row(samples[k], static_cast<Sum>(rows.weight(rows.first + k, job.row_weight)), k == 0, sums);
    }
    Out results[N];
#pragma unroll
    for (int i = 0; i < N; ++i) {
      Total total = 0;
#pragma unroll
      for (int x = 0; x < kSide; ++x) total += static_cast<Total>(across[i][x]) * sums[i][x];
      constexpr bool kInRange = kMean && kSame<T, Out>;
      results[i] = finished<T, Out, kChannels, kMean, kInRange>(job, static_cast<double>(total), own.column(i), y,
                                                                own.channel(i));
    }
    own.write(y, results);
  }
}

}  // namespace dwell::device
