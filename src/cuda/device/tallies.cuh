// Measuring at the end of a pass. A thread keeps a tally of its samples, its warp or block merges those, and the sum
// goes to the total by atomics. A second launch turns totals into results, and clears them for the next run. To have
// the last block do that was measured to take 1 to 3 microseconds longer.
#pragma once

#include "base/portable/totals.h"
#include "cuda/device/stack.cuh"
#include "cuda/device/strip.cuh"
#include "cuda/device/tally_kinds.cuh"

namespace dwell::device {

// One tally's totals for a slice; see plan::TotalsLayout. The image's width counts them, and its stride leads from
// digit to digit. The flags are the axes that are measured.
template <bool kX, bool kY, bool kZ, int kFirst, int kDigits, bool kInfinities>
struct Totals {
  Image image;

  DWELL_INLINE FixedPoint at(int x, int y) const {
    const Long place = !kX ? measure::column_place(x, image.stride) : (!kY ? y : 0);
    return {reinterpret_cast<measure::Unsigned*>(image.data) + place,
            kX && kY ? 1 : image.stride,
            {kFirst, kDigits, kInfinities}};
  }

  // Where a pixel comes in the reading order of the measured axes.
  DWELL_INLINE unsigned place(const Layout& layout, const Slice& slice, int x, int y) const {
    const unsigned row = (kZ ? slice.z * (kY ? layout.height : 1) : 0) + (kY ? y : 0);
    return kX ? row * layout.width + x : row;
  }

  template <int N>
  DWELL_INLINE Lanes<unsigned, N> places(const Layout& layout, const Slice& slice, int x, int y) const {
    Lanes<unsigned, N> r;
#pragma unroll
    for (int i = 0; i < N; ++i) r.v[i] = place(layout, slice, x + i, y);
    return r;
  }

  // In the second launch, a block takes 32 results, and its warps take turns with the channels and outputs.
  DWELL_INLINE static int result() { return static_cast<int>(blockIdx.x * kWarp + threadIdx.x % kWarp); }
  DWELL_INLINE static int x() { return kX ? 0 : result(); }
  DWELL_INLINE static int y() { return kY ? 0 : result(); }

  // Without the zero digits at either end, of which a format for any float has many.
  DWELL_INLINE FixedPoint own() const {
    const FixedPoint all = at(x(), y());
    if (kDigits <= 2 || all.not_finite() != 0) return all;
    int low = kDigits - 1;
    int high = 0;
#pragma unroll
    for (int k = 0; k < kDigits; ++k) {
      low = all.word(k) != 0 ? min(low, k) : low;
      high = all.word(k) != 0 ? k : high;
    }
    return {&all.word(low), all.step, {kFirst + low, max(high - low, 0) + 1, false}};
  }

  DWELL_INLINE bool finishes(const Slice& slice, int turn) const {
    return threadIdx.x / kWarp == turn % kBlockWarps && result() < image.width && (!kZ || slice.z == 0);
  }

  DWELL_INLINE static unsigned pixels(const Layout& layout) {
    return (kX ? layout.width : 1U) * (kY ? layout.height : 1U) * (kZ ? layout.stack.depth : 1U);
  }

  DWELL_INLINE void clear(const Slice& slice) const {
    const int warp = static_cast<int>(threadIdx.x / kWarp);
    for (int k = warp; finishes(slice, warp) && k < kDigits + kInfinities; k += kBlockWarps) at(x(), y()).word(k) = 0;
  }
};

template <class Tally>
DWELL_INLINE void commit(const Tally& tally, const FixedPoint& total) {
  tally.template commit<Atomics>(total);
}

// For a pixel that no strip has.
template <class Tally, class... Values>
DWELL_INLINE void commit_one(const FixedPoint& total, const Values&... values) {
  Tally tally;
  tally.take(total, values...);
  commit(tally.merged(total), total);
}

template <class Tally, int N, class Total, class... Values>
DWELL_INLINE void take_columns(Tally (&columns)[N], const Total& totals, int x, const Lanes<Values, N>&... values) {
#pragma unroll
  for (int i = 0; i < N; ++i) columns[i].take(totals.at(x + i, 0), Lanes<Values, 1>(values.v[i])...);
}

// Of two lanes that differ in `bit`, the lower merges both their `low`, and the upper both their `high`.
template <class Tally>
DWELL_INLINE Tally traded(const Tally& low, const Tally& high, int bit, const FixedPoint& total) {
  const bool upper = (threadIdx.x & bit) != 0;
  Tally kept = upper ? high : low;
  Tally given = upper ? low : high;
  given.for_each_field([&](auto& field) { field = __shfl_xor_sync(kAllLanes, field, bit); });
  kept.template merge<Atomics>(given, total);
  return kept;
}

// A warp's tallies of rows y, y + 1, ... Each round halves both the lanes that have a row and the rows that a lane has.
template <int kBit = kWarp / 2, class Tally, int kRows, class Total>
DWELL_INLINE void commit_rows(const Tally (&rows)[kRows], const Total& totals, int y) {
  if constexpr (kBit == 0) {
    commit(rows[0], totals.at(0, y));
  } else {
    constexpr int kKept = (kRows + 1) / 2;
    y += (threadIdx.x & kBit) != 0 ? kKept : 0;
    Tally kept[kKept];
#pragma unroll
    for (int i = 0; i < kKept; ++i)
      kept[i] = traded(rows[i], i + kKept < kRows ? rows[(i + kKept) % kRows] : Tally{}, kBit, totals.at(0, y + i));
    commit_rows<kBit / 2>(kept, totals, y);
  }
}

// The samples of a batch of rows, for sums that check them all at once. Those of other lanes and bands are 0.
template <int N, int kRows>
struct Batch {
  Lanes<float, N> rows[kRows];

  DWELL_INLINE Lanes<float, N * kRows> all() const {
    Lanes<float, N * kRows> r;
#pragma unroll
    for (int i = 0; i < N * kRows; ++i) r.v[i] = rows[i / N].v[i % N];
    return r;
  }

  DWELL_INLINE Lanes<float, kRows> column(int i) const {
    Lanes<float, kRows> r;
#pragma unroll
    for (int row = 0; row < kRows; ++row) r.v[row] = rows[row].v[i];
    return r;
  }
};

template <int N, class Total, class... Batches>
DWELL_INLINE void add_columns(SingleSum (&columns)[N], const Total& totals, int x, const Batches&... batches) {
#pragma unroll
  for (int i = 0; i < N; ++i) columns[i].take(totals.at(x + i, 0), batches.column(i)...);
}

// A warp's rows y, y + 1, ...
template <int N, int kRows, class Total>
DWELL_INLINE void add_rows(const Total& totals, int y, const Batch<N, kRows>& batch) {
  const float least = __uint_as_float(lesser(least_rank(batch.all()), nonzero_rank(0x1p90F)) / 2);
  float span = least * (kExactSpan / kWarp);
#pragma unroll
  for (int bit = 1; bit < kWarp; bit *= 2) span = min(span, __shfl_xor_sync(kAllLanes, span, bit));
  bool fits = true;
#pragma unroll
  for (const Lanes<float, N>& row : batch.rows) fits &= sum_of(abs(row)) < span;
  if (__all_sync(kAllLanes, fits)) {
    UncheckedSum sums[kRows];
#pragma unroll
    for (int row = 0; row < kRows; ++row) sums[row].sum = sum_of(Lanes<double, N>(batch.rows[row]));
    return commit_rows(sums, totals, y);
  }
  FloatSum sums[kRows];
#pragma unroll
  for (int row = 0; row < kRows; ++row) sums[row].take(totals.at(0, y + row), batch.rows[row]);
  commit_rows(sums, totals, y);
}

// A block merges its tallies through shared memory, with a barrier before each of these two. A warp takes one `slot`,
// which has kBytes for each thread.
template <int kBytes, class Tally>
DWELL_INLINE void share(const Tally& own, const FixedPoint& total, int slot) {
  static_assert(sizeof(typename Tally::Merged) <= kBytes);
  reinterpret_cast<typename Tally::Merged*>(shared_memory() + slot * kBlockThreads * kBytes)[threadIdx.x] =
      own.merged(total);
}

// The tallies that this lane has in each warp.
template <int kBytes, class Merged>
DWELL_INLINE Merged merged_warps(const FixedPoint& total, int slot) {
  const Merged* threads =
      reinterpret_cast<Merged*>(shared_memory() + slot * kBlockThreads * kBytes) + threadIdx.x % kWarp;
  Merged all = threads[0];
#pragma unroll(sizeof(Merged) > 8 ? 1 : 3)
  for (int warp = 1; warp < kBlockWarps; ++warp) all.template merge<Atomics>(threads[warp * kWarp], total);
  return all;
}

template <int kBytes, class Tally>
DWELL_INLINE void commit_shared(const FixedPoint& total, int slot) {
  using Merged = typename Tally::Merged;
  if (warp_in_grid() % kBlockWarps != slot) return;
  Merged all = merged_warps<kBytes, Merged>(total, slot);
#pragma unroll(sizeof(Merged) > 8 ? 1 : 5)
  for (int bit = 1; bit < kWarp; bit *= 2) all = traded(all, Merged{}, bit, total);
  commit(all, total);
}

// For a block whose warps have the same columns. In each round a warp takes one of a lane's.
template <int kBytes, class Tally, int N, class Total>
DWELL_INLINE void commit_columns(const Tally (&columns)[N], const Total& totals, int x) {
  const int warp = static_cast<int>(threadIdx.x / kWarp);
#pragma unroll
  for (int first = 0; first < N; first += kBlockWarps) {
    __syncthreads();
#pragma unroll
    for (int i = first; i < min(first + kBlockWarps, N); ++i) share<kBytes>(columns[i], totals.at(x + i, 0), i - first);
    __syncthreads();
    const FixedPoint total = totals.at(x + first + warp, 0);
    if (first + warp < N) commit(merged_warps<kBytes, typename Tally::Merged>(total, warp), total);
  }
}

// As measure::result_of. A second launch waits for one thread's arithmetic, so whole numbers, which two doubles nearly
// always hold, are spared the long multiplication.
template <int kRoom>
DWELL_INLINE double finished(measure::Kind kind, const FixedPoint& first, const FixedPoint& second, unsigned count) {
  if (kRoom <= 2 && kind == measure::Kind::kDeviation && first.format.digits == 1 && first.format.first == 0 &&
      second.format.first == 0) {
    measure::FloatSum spread;
    bool exact = true;
    const auto real = [&](measure::Unsigned word) {
      exact &= (word + (1ULL << 53)) >> 54 == 0;
      return static_cast<double>(static_cast<Long>(word));
    };
    const auto add_product = [&](double a, double b) {
      measure::FloatSum product{a * b, fma(a, b, -(a * b))};
      if (abs(product.high) > abs(spread.high)) {
        const measure::FloatSum smaller = spread;
        spread = product;
        product = smaller;
      }
      exact &= spread.try_add<true>(product.high);
      exact &= measure::FloatSum{spread.low}.try_add<false>(product.low);
      spread.low += product.low;
    };
#pragma unroll
    for (int k = 0; k < second.format.digits; ++k)
      add_product(real(second.word(k)), static_cast<double>(measure::Unsigned{count} << k * measure::kDigitWidth));
    add_product(real(first.word(0)), -real(first.word(0)));
    if (exact) return sqrt(spread.high + spread.low) / count;
  }
  return measure::result_of<kRoom>(kind, first, second, count);
}

}  // namespace dwell::device
