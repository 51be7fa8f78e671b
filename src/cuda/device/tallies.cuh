// Measuring at the end of a pass. A thread keeps a tally of its samples, its warp or block merges those, and the sum
// goes to the total by atomics. A second launch turns totals into results, and clears them for the next run.
#pragma once

#include "base/portable/numbers.h"
#include "base/portable/tallies.h"
#include "base/portable/totals.h"
#include "cuda/device/atomics.cuh"
#include "cuda/device/stack.cuh"
#include "cuda/device/strip.cuh"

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

// A sum of products of 32-bit integers, each of which `Product` holds. Their halves are added apart.
template <class Product>
struct WideSum {
  using Merged = WideSum;

  Long low = 0;
  Long high = 0;

  template <int N>
  DWELL_INLINE void take(const FixedPoint& /*total*/, const Lanes<double, N>& values, const Lanes<double, N>& factors) {
    const auto whole = [](double value) {
      return static_cast<Product>(math::to_bits(biased(value)) - kWideRounderBits);
    };
#pragma unroll
    for (int i = 0; i < N; ++i) {
      const Product product = whole(values.v[i]) * whole(factors.v[i]);
      low += product & 0xFFFFFFFF;
      high += product >> 32;
    }
  }

  DWELL_INLINE Merged merged() const { return *this; }

  template <class Shared>
  DWELL_INLINE void merge(const WideSum& other, const FixedPoint& /*total*/) {
    low += other.low;
    high += other.high;
  }

  template <class Shared>
  DWELL_INLINE void commit(const FixedPoint& total) const {
    total.add<Shared>(low);
    total.add<Shared>(high, 32);
  }

  template <class Function>
  DWELL_INLINE void for_each_field(const Function& function) {
    function(low);
    function(high);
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
    add_all<kSame<V, double>>(total, Lanes<double, N>(values));
  }

  // f64 holds their products.
  template <int N>
  DWELL_INLINE void take(const FixedPoint& total, const Lanes<float, N>& values, const Lanes<float, N>& factors) {
    add_all<true>(total, Lanes<double, N>(values) * Lanes<double, N>(factors));
  }

 private:
  // As try_add, but it compares bits: comparing two doubles takes as long as four additions.
  template <bool kBoth, int N>
  DWELL_INLINE void add_all(const FixedPoint& total, const Lanes<double, N>& terms) {
    Merged& sum = *this;
    Merged next = sum;
    measure::Unsigned lost = 0;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      double term = terms.v[i];
      if constexpr (kBoth) {
        const double before = next.high;
        const double taken = (next.high += term) - before;
        term = (before - (next.high - taken)) + (term - taken);
      }
      double& last = kBoth ? next.low : next.high;
      const double before = last;
      last += term;
      lost |=
          (math::to_bits(last - before) ^ math::to_bits(term)) | (math::to_bits(last - term) ^ math::to_bits(before));
    }
    if (lost << 1 != 0) {  // a zero may have either sign
      next = sum;
#pragma unroll
      for (int i = 0; i < N; ++i) next = added<Atomics>(next, terms.v[i], total);
    }
    sum = next;
  }
};

// A product of two f64 is its rounded value, and what that leaves. Two doubles could not hold the sum of both.
struct ProductSum {
  using Merged = ProductSum;

  FloatSum products;
  FloatSum errors;

  template <int N>
  DWELL_INLINE void take(const FixedPoint& total, Lanes<double, N> values, const Lanes<double, N>& factors) {
    Lanes<double, N> rests;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      if (measure::leaves_range(values.v[i], factors.v[i])) {
        FixedPoint::add_product<Atomics>(total, values.v[i], factors.v[i]);
        values.v[i] = 0;
      }
      rests.v[i] = measure::product_error(values.v[i], factors.v[i]);
    }
    products.take(total, values * factors);
    errors.take(total, rests);
  }

  DWELL_INLINE Merged merged() const { return *this; }

  template <class Shared>
  DWELL_INLINE void merge(const ProductSum& other, const FixedPoint& total) {
    products.merge<Shared>(other.products, total);
    errors.merge<Shared>(other.errors, total);
  }

  template <class Shared>
  DWELL_INLINE void commit(const FixedPoint& total) const {
    products.commit<Shared>(total);
    errors.commit<Shared>(total);
  }

  template <class Function>
  DWELL_INLINE void for_each_field(const Function& function) {
    products.for_each_field(function);
    errors.for_each_field(function);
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

// These two merge a block's tallies through shared memory, with a barrier before each. A warp takes one `slot`, which
// has kBytes for each thread.
template <int kBytes, class Tally>
DWELL_INLINE void share(const Tally& own, int slot) {
  static_assert(sizeof(typename Tally::Merged) <= kBytes);
  reinterpret_cast<typename Tally::Merged*>(shared_memory() + slot * kBlockThreads * kBytes)[threadIdx.x] =
      own.merged();
}

template <int kBytes, class Tally>
DWELL_INLINE void commit_shared(const FixedPoint& total, int slot) {
  using Merged = typename Tally::Merged;
  if (warp_in_grid() % kBlockWarps != slot) return;
  const Merged* threads =
      reinterpret_cast<Merged*>(shared_memory() + slot * kBlockThreads * kBytes) + threadIdx.x % kWarp;
  Merged all = threads[0];
#pragma unroll(sizeof(Merged) > 8 ? 1 : 3)
  for (int warp = 1; warp < kBlockWarps; ++warp) all.template merge<Atomics>(threads[warp * kWarp], total);
#pragma unroll(sizeof(Merged) > 8 ? 1 : 5)
  for (int bit = 1; bit < kWarp; bit *= 2) all = traded(all, Merged{}, bit, total);
  commit(all, total);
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
