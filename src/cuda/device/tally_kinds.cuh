// What a thread keeps of the samples that it measures. codegen/tally_writer.cpp picks the quickest that is exact.
#pragma once

#include "base/portable/numbers.h"
#include "base/portable/tallies.h"
#include "cuda/device/atomics.cuh"
#include "cuda/device/lanes.cuh"

namespace dwell::device {

using measure::FixedPoint;
using measure::Long;

// Each kind of tally has `take`, for a lane's pixels, and a type `Merged` that has room for a whole block's.

// A sum of whole numbers. Part holds that of a lane's pixels in one row.
template <class Part, class T>
struct WholeSum : measure::WholeSum<T> {
  using Merged = measure::WholeSum<Long>;

  template <class V, int N>
  DWELL_INLINE void take(const FixedPoint& /*total*/, const Lanes<V, N>& values) {
    Part part = static_cast<Part>(values.v[0]);
#pragma unroll
    for (int i = 1; i < N; ++i) part += static_cast<Part>(values.v[i]);
    this->sum += static_cast<T>(part);
  }

  template <class V, int N>
  DWELL_INLINE void take(const FixedPoint& /*total*/, const Lanes<V, N>& values, const Lanes<V, N>& factors) {
    Part part = kSame<Part, T> ? static_cast<Part>(this->sum) : 0;
#pragma unroll
    for (int i = 0; i < N; ++i) part = fma(static_cast<Part>(values.v[i]), static_cast<Part>(factors.v[i]), part);
    this->sum = (kSame<Part, T> ? 0 : this->sum) + static_cast<T>(part);
  }

  DWELL_INLINE Merged merged(const FixedPoint& /*total*/) const { return {static_cast<Long>(this->sum)}; }
};

// The same for short samples times their x, or else their y. A lane's pixels share one long multiplication.
template <bool kAlongX>
struct WholeMoment : WholeSum<Long, Long> {
  template <int N>
  DWELL_INLINE void take(const FixedPoint& /*total*/, const Lanes<float, N>& values, const Lanes<float, N>& positions) {
    float all = values.v[0];
    float about_first = 0;
#pragma unroll
    for (int i = 1; i < N; ++i) {
      all += values.v[i];
      if constexpr (kAlongX) about_first = fma(values.v[i], static_cast<float>(i), about_first);
    }
    sum += Long{static_cast<int>(all)} * static_cast<int>(positions.v[0]) + static_cast<int>(about_first);
  }
};

// A sum of products of 32-bit integers, each of which `Product` holds. Their halves are added apart.
template <class Product>
struct WideSum {
  using Merged = WideSum;

  Long low = 0;
  Long high = 0;

  template <class V, int N>
  DWELL_INLINE void take(const FixedPoint& /*total*/, const Lanes<V, N>& values, const Lanes<V, N>& factors) {
#pragma unroll
    for (int i = 0; i < N; ++i) {
      const Product product = Product{values.v[i]} * Product{factors.v[i]};
      low += product & 0xFFFFFFFF;
      high += product >> 32;
    }
  }

  DWELL_INLINE Merged merged(const FixedPoint& /*total*/) const { return *this; }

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

  DWELL_INLINE Merged merged(const FixedPoint& /*total*/) const { return *this; }
};

struct FloatSum : Mergeable<measure::FloatSum> {
  // Of values, or the products of two f32, which f64 holds. As try_add, but it compares bits: comparing two doubles
  // takes as long as four additions.
  template <int N, class... V>
  DWELL_INLINE void take(const FixedPoint& total, Lanes<V, N>... factors) {
    constexpr bool kBoth = (sizeof(V) + ...) == sizeof(double);
    Merged& sum = *this;
    Merged next = sum;
    measure::Unsigned lost = 0;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      double term = (static_cast<double>(factors.v[i]) * ...);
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
#pragma unroll 1
      for (int i = 0; i < N; ++i) next = added<Atomics>(next, (static_cast<double>(pop_first(factors)) * ...), total);
    }
    sum = next;
  }
};

// f64 adds f32 exactly while their magnitudes come to less than this many times the least that is not 0.
constexpr float kExactSpan = 0x1p28F;

// Of such terms.
struct UncheckedSum : measure::WholeSum<double> {
  template <class Shared>
  DWELL_INLINE void commit(const FixedPoint& total) const {
    measure::FloatSum{sum}.commit<Shared>(total);
  }
};

// A thread's many f32, or products of two. It adds them without checks for as long as their magnitudes prove that
// exact, and then hands the sum over. Products are added to an offset, so that one subtraction finds each error.
class SingleSum {
 public:
  using Merged = measure::FloatSum;

  template <int N>
  DWELL_INLINE void take(const FixedPoint& total, const Lanes<float, N>& values) {
    const float size = sum_of(abs(values));
    const unsigned least = least_rank(values);
    const auto fits = [&] { return (bound_ += size) < lowered(least_, least) * kExactSpan; };
    if (!fits()) {
      restart(total, 0);
      if (!fits()) return add_checked(total, values);
    }
    open_.high += sum_of(Lanes<double, N>(values));
  }

  template <int N>
  DWELL_INLINE void take(const FixedPoint& total, const Lanes<float, N>& values, const Lanes<float, N>& factors) {
    static_assert(kMostTalliedRows * kMostLanePixels <= 1 << 12, "that many errors must fit a double");
    float size = 0;
#pragma unroll
    for (int i = 0; i < N; ++i) size = fma(abs(values.v[i]), abs(factors.v[i]), size);
    const unsigned least = least_rank(values);
    const unsigned least_factor = least_rank(factors);
    const auto fits = [&] {
      const float smallest = lowered(least_, least) * lowered(least_factor_, least_factor);
      return ((bound_ += size) * 4 <= offset_) & (offset_ + 0x1p-60F < smallest * 0x1p44F);
    };
    if (!fits()) {
      restart(total, size * (0x1p12F / N));
      if (!fits()) return add_checked(total, values, factors);
    }
    const Lanes<double, N> a(values);
    const Lanes<double, N> b(factors);
#pragma unroll
    for (int i = 0; i < N; ++i) {
      const double before = open_.high;
      open_.high = fma(a.v[i], b.v[i], before);
      open_.low += fma(a.v[i], b.v[i], before - open_.high);
    }
  }

  DWELL_INLINE Merged merged(const FixedPoint& total) const {
    const Merged rest{open_.high - offset_, open_.low};
    if (closed_.high == 0 && closed_.low == 0) return rest;
    return Merged::added<Atomics>(Merged::added<Atomics>(closed_, rest.high, total), rest.low, total);
  }

 private:
  static constexpr unsigned kNone = 0xFEFFFFFC;  // the largest f32, as nonzero_rank gives it

  DWELL_INLINE static float lowered(unsigned& least, unsigned other) {
    return __uint_as_float((least = lesser(least, other)) / 2);
  }

  DWELL_INLINE void restart(const FixedPoint& total, float offset) {
    static_cast<Merged&>(closed_) = merged(total);
    open_ = {offset, 0};
    offset_ = offset;
    bound_ = 0;
    least_ = least_factor_ = kNone;
  }

  template <class... Factors>
  DWELL_INLINE void add_checked(const FixedPoint& total, const Factors&... factors) {
    open_ = {};
    offset_ = 0;
    closed_.take(total, factors...);
  }

  FloatSum closed_;
  Merged open_;
  float offset_ = 0;
  float bound_ = 0;  // the sum of the magnitudes in open_
  unsigned least_ = kNone;
  unsigned least_factor_ = kNone;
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

  DWELL_INLINE Merged merged(const FixedPoint& /*total*/) const { return *this; }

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

// No value of T is left over to say that no sample has come.
template <bool kLeast, class T>
struct IntegerExtreme {
  using Merged = IntegerExtreme;

  T best = (kSame<T, int> ? 0x80000000U : 0) - (kLeast ? 1U : 0U);
  int has_sample = 0;

  template <int N>
  DWELL_INLINE void take(const FixedPoint& total, const Lanes<T, N>& values) {
#pragma unroll
    for (int i = 0; i < N; ++i) merge<Atomics>({values.v[i], 1}, total);
  }

  DWELL_INLINE Merged merged(const FixedPoint& /*total*/) const { return *this; }

  template <class Shared>
  DWELL_INLINE void merge(const IntegerExtreme& other, const FixedPoint& /*total*/) {
    best = kLeast ? min(best, other.best) : max(best, other.best);
    has_sample |= other.has_sample;
  }

  template <class Shared>
  DWELL_INLINE void commit(const FixedPoint& total) const {
    if (has_sample != 0) measure::Extreme<kLeast, double>{to_real(best)}.template commit<Shared>(total);
  }

  template <class Function>
  DWELL_INLINE void for_each_field(const Function& function) {
    function(best);
    function(has_sample);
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

// The same for a thread whose places follow each other, and whole numbers below 2^20. The best sample's age stands in
// the bits below its rank, so one maximum keeps both.
template <bool kLeast>
struct WholeFirstExtreme {
  using Merged = WholeFirstExtreme;
  static constexpr int kAges = 2 * kMostTalliedRows;
  static constexpr int kNone = -(1 << 20) * kAges;

  int key = kNone;
  unsigned latest = 0;  // place

  template <int N>
  DWELL_INLINE void take(const FixedPoint& /*total*/, const Lanes<int, N>& values, const Lanes<unsigned, N>& places) {
#pragma unroll
    for (int i = 0; i < N; ++i) key = max(key + 1, values.v[i] * (kLeast ? -kAges : kAges));
    latest = places.v[N - 1];
  }

  DWELL_INLINE Merged merged(const FixedPoint& /*total*/) const { return *this; }

  template <class Shared>
  DWELL_INLINE void merge(const WholeFirstExtreme& other, const FixedPoint& /*total*/) {
    if (other.rank() > rank() || (other.rank() == rank() && other.place() < place())) *this = other;
  }

  template <class Shared>
  DWELL_INLINE void commit(const FixedPoint& total) const {
    const auto best = static_cast<float>(kLeast ? -rank() : rank());
    if (key != kNone) measure::FirstExtreme<kLeast>{best, place()}.template commit<Shared>(total);
  }

  template <class Function>
  DWELL_INLINE void for_each_field(const Function& function) {
    function(key);
    function(latest);
  }

 private:
  DWELL_INLINE int rank() const { return (key & -kAges) / kAges; }
  DWELL_INLINE unsigned place() const { return latest - (key & (kAges - 1)); }
};

}  // namespace dwell::device
