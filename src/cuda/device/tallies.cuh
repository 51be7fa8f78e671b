// Measuring at the end of a pass. A thread keeps a tally of its samples, its warp or block merges those, and the sum
// goes to the total by atomics. A second launch turns totals into results, and clears them for the next run.
#pragma once

#include "base/portable/numbers.h"
#include "base/portable/tallies.h"
#include "base/portable/totals.h"
#include "cuda/device/atomics.cuh"
#include "cuda/device/lanes.cuh"
#include "cuda/device/stack.cuh"

namespace dwell::device {

using measure::FixedPoint;
using measure::Long;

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
  DWELL_INLINE FixedPoint own() const { return at(x(), y()); }

  DWELL_INLINE bool finishes(const Slice& slice, int turn) const {
    return threadIdx.x / kWarp == turn % kBlockWarps && result() < image.width && (!kZ || slice.z == 0);
  }

  DWELL_INLINE static unsigned pixels(const Layout& layout) {
    return (kX ? layout.width : 1U) * (kY ? layout.height : 1U) * (kZ ? layout.stack.depth : 1U);
  }

  DWELL_INLINE void clear(const Slice& slice) const {
    const int warp = static_cast<int>(threadIdx.x / kWarp);
    for (int k = warp; finishes(slice, warp) && k < kDigits + kInfinities; k += kBlockWarps) own().word(k) = 0;
  }
};

// Each kind of tally has `take`, for a lane's pixels, and a type `Merged` that has room for a whole block's.

// A sum of whole numbers. Part holds that of a lane's pixels in one row. Samples of 16 bits or fewer convert quickly.
template <class Part, class T, bool kShort = false, bool kShortFactor = false>
struct WholeSum : measure::WholeSum<T> {
  using Merged = measure::WholeSum<Long>;

  template <class V, int N>
  DWELL_INLINE void take(const FixedPoint& /*total*/, const Lanes<V, N>& values) {
    Part part = static_cast<Part>(number<kShort>(values.v[0]));
#pragma unroll
    for (int i = 1; i < N; ++i) part += static_cast<Part>(number<kShort>(values.v[i]));
    this->sum += static_cast<T>(part);
  }

  template <class V, int N>
  DWELL_INLINE void take(const FixedPoint& /*total*/, const Lanes<V, N>& values, const Lanes<V, N>& factors) {
    Part part = kSame<Part, T> ? static_cast<Part>(this->sum) : 0;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      const auto a = static_cast<Part>(number<kShort>(values.v[i]));
      const auto b = static_cast<Part>(number<kShortFactor>(factors.v[i]));
      if constexpr (measure::kFloating<Part>) {
        part = fma(a, b, part);
      } else {
        part += a * b;
      }
    }
    this->sum = (kSame<Part, T> ? 0 : this->sum) + static_cast<T>(part);
  }

  DWELL_INLINE Merged merged() const { return {static_cast<Long>(this->sum)}; }

 private:
  template <bool kIsShort, class V>
  DWELL_INLINE static auto number(V value) {
    if constexpr (measure::kFloating<Part> || !kSame<V, float>) {
      return value;
    } else {
      return kIsShort ? static_cast<int>(__float_as_uint(biased(value)) - kRounderBits) : static_cast<int>(value);
    }
  }
};

template <class Tally>
struct Mergeable : Tally {
  using Merged = Tally;

  DWELL_INLINE Merged merged() const { return *this; }
};

struct FloatSum : Mergeable<measure::FloatSum> {
  template <class V, int N>
  DWELL_INLINE void take(const FixedPoint& total, const Lanes<V, N>& values) {
    add_all<kSame<V, double>, N>(total, [&](int i) -> double { return values.v[i]; });
  }

  // f64 holds a product of two f32. A product of two f64 is its rounded value, and what that leaves.
  template <class V, int N>
  DWELL_INLINE void take(const FixedPoint& total, const Lanes<V, N>& values, const Lanes<V, N>& factors) {
    const auto product = [&](int i) { return static_cast<double>(values.v[i]) * factors.v[i]; };
    add_all<true, N>(total, product);
    if constexpr (kSame<V, double>) {
      add_all<true, N>(total, [&](int i) { return measure::product_error(values.v[i], factors.v[i]); });
    }
  }

 private:
  template <bool kBoth, int N, class Terms>
  DWELL_INLINE void add_all(const FixedPoint& total, const Terms& term) {
    Merged& sum = *this;
    Merged next = sum;
    bool exact = true;
#pragma unroll
    for (int i = 0; i < N; ++i) exact &= next.try_add<kBoth>(term(i));
    if (!exact) {
      next = sum;
#pragma unroll
      for (int i = 0; i < N; ++i) next = added<Atomics>(next, term(i), total);
    }
    sum = next;
  }
};

// An extreme, or an alarm.
template <class Tally>
struct Picking : Mergeable<Tally> {
  template <class V, int N>
  DWELL_INLINE void take(const FixedPoint& /*total*/, const Lanes<V, N>& values) {
#pragma unroll
    for (int i = 0; i < N; ++i) this->add(values.v[i]);
  }
};

template <bool kLeast, bool kMayBeNan>
struct FirstExtreme : Mergeable<measure::FirstExtreme<kLeast>> {
  template <int N>
  DWELL_INLINE void take(const FixedPoint& /*total*/, const Lanes<float, N>& values, const Lanes<unsigned, N>& places) {
#pragma unroll
    for (int i = 0; i < N; ++i) this->template add<kMayBeNan>(values.v[i], places.v[i]);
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
  commit(tally, total);
}

template <class Tally, int N, class Total, class... Values>
DWELL_INLINE void take_columns(Tally (&columns)[N], const Total& totals, int x, const Lanes<Values, N>&... values) {
#pragma unroll
  for (int i = 0; i < N; ++i) columns[i].take(totals.at(x + i, 0), Lanes<Values, 1>(values.v[i])...);
}

template <class Tally, int N, class Total>
DWELL_INLINE void commit_columns(const Tally (&columns)[N], const Total& totals, int x) {
#pragma unroll
  for (int i = 0; i < N; ++i) commit(columns[i], totals.at(x + i, 0));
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

// These two merge a block's tallies in shared memory, with a barrier before each.
template <class Tally>
DWELL_INLINE void share(const Tally& own, const FixedPoint& total, int slot) {
  using Merged = typename Tally::Merged;
  static_assert(sizeof(Merged) <= kTallyBytes);
  Merged all = own.merged();
#pragma unroll
  for (int bit = 1; bit < kWarp; bit *= 2) all = traded(all, Merged{}, bit, total);
  if (threadIdx.x % kWarp == 0)
    reinterpret_cast<Merged*>(shared_memory() + slot * kBlockWarps * kTallyBytes)[threadIdx.x / kWarp] = all;
}

template <class Tally>
DWELL_INLINE void commit_shared(const FixedPoint& total, int slot) {
  if (threadIdx.x != slot % kBlockWarps * kWarp) return;
  const auto* warps = reinterpret_cast<typename Tally::Merged*>(shared_memory() + slot * kBlockWarps * kTallyBytes);
  auto all = warps[0];
#pragma unroll
  for (int warp = 1; warp < kBlockWarps; ++warp) all.template merge<Atomics>(warps[warp], total);
  commit(all, total);
}

}  // namespace dwell::device
