// What one thread keeps of the samples that it has seen. It may `merge` another's, and in the end it commits them to
// the total that all share. No order shows in that total. NVRTC compiles this file too.
#pragma once

#include "base/portable/fixed_point.h"

namespace dwell::measure {

// Of whole numbers, all of whose partial sums T holds.
template <class T>
struct WholeSum {
  T sum = 0;

  template <class Atomics, class Term>
  DWELL_MATH void add(Term term, const FixedPoint& /*total*/) {
    sum += term;
  }

  template <class Atomics>
  DWELL_MATH void merge(const WholeSum& other, const FixedPoint& /*total*/) {
    sum += other.sum;
  }

  template <class Atomics>
  DWELL_MATH void commit(const FixedPoint& total) const {
    total.add<Atomics>(static_cast<Long>(sum));
  }

  template <class Function>
  DWELL_MATH void for_each_field(const Function& function) {
    function(sum);
  }
};

// Two doubles hold nearly every sum exactly. What they cannot hold goes straight to the total.
struct FloatSum {
  double high = 0;
  double low = 0;  // or the sum of the terms that are not finite

  // Without a branch, and false if that spoilt the sum. Terms of f32 seldom need `kBoth` doubles.
  template <bool kBoth>
  DWELL_MATH bool try_add(double term) {
    if constexpr (!kBoth) return add_exactly(high, term);
    const double next = high + term;
    const bool ordered = math::magnitude(term) <= math::magnitude(high) || high == 0;
    const double error = term - (next - high);
    high = next;
    return add_exactly(low, error) & ordered;
  }

  template <class Atomics>
  DWELL_MATH void add(double term, const FixedPoint& total) {
    FloatSum next = *this;
    *this = next.try_add<false>(term) ? next : added<Atomics>(*this, term, total);
  }

  template <class Atomics>
  DWELL_MATH void merge(const FloatSum& other, const FixedPoint& total) {
    const double rest = absorb(low, absorb(high, other.high));
    const double more = absorb(low, other.low);
    if (rest != 0) *this = added<Atomics>(*this, rest, total);
    if (more != 0) *this = added<Atomics>(*this, more, total);
  }

  template <class Atomics>
  DWELL_MATH void commit(const FixedPoint& total) const {
    if (high != 0) FixedPoint::add_real<Atomics>(total, high);
    if (low != 0) FixedPoint::add_real<Atomics>(total, low);
  }

  template <class Function>
  DWELL_MATH void for_each_field(const Function& function) {
    function(high);
    function(low);
  }

  // By value, so that a caller's sum stays in registers.
  template <class Atomics>
  DWELL_MATH_COLD static FloatSum added(FloatSum sum, double term, FixedPoint total) {
    if (term * 0 != 0 || sum.low * 0 != 0) return {0, sum.low + term};
    const double rest = absorb(sum.low, absorb(sum.high, term));
    if (rest != 0) FixedPoint::add_real<Atomics>(total, rest);
    return sum;
  }

 private:
  // Taking away the larger term is exact, so this tells whether the sum was.
  DWELL_MATH static bool add_exactly(double& sum, double term) {
    const double before = sum;
    sum += term;
    return (sum - before == term) & (sum - term == before);
  }

  // Knuth's two-sum: gives what `sum` could not take of `value`. That is all of it, if the result is not finite.
  DWELL_MATH static double absorb(double& sum, double value) {
    const double next = sum + value;
    const double taken = next - sum;
    const double error = (sum - (next - taken)) + (value - taken);
    sum = error == error ? next : sum;
    return error == error ? error : value;
  }
};

// Whether a product of two f64 is too large or too small to be the sum of two. It then needs FixedPoint::add_product.
DWELL_MATH bool leaves_range(double a, double b) {
  const double size = math::magnitude(a * b);
  return (size == math::infinity<double>()) | ((size < 0x1p-960) & (a != 0) & (b != 0));
}

// What rounding takes from a product, unless that is not finite.
DWELL_MATH double product_error(double a, double b) {
  const double error = math::fma(a, b, -(a * b));
  return error * 0 == 0 ? error : 0;
}

// Its total is a report to the host: see Kind::kAlarm.
struct Alarm {
  unsigned char raised = 0;

  template <class T>
  DWELL_MATH void add(T flag) {
    raised |= flag != 0;
  }

  template <class Atomics>
  DWELL_MATH void merge(const Alarm& other, const FixedPoint& /*total*/) {
    raised |= other.raised;
  }

  template <class Atomics>
  DWELL_MATH void commit(const FixedPoint& total) const {
    if (raised != 0) Atomics::report(*reinterpret_cast<unsigned*>(total.words));
  }
};

// Rises with the number, or with `kLeast` falls. It is never 0, which stands for no sample.
template <bool kLeast, class T>
DWELL_MATH math::Bits<T> rank_of(T number) {
  constexpr math::Bits<T> kSign = math::Bits<T>{1} << (8 * sizeof(T) - 1);
  const math::Bits<T> bits = math::to_bits((kLeast ? -number : number) + T{0});
  return (bits & kSign) != 0 ? ~bits : bits | kSign;
}

// NaN is ignored. With integers for T, at least one sample must have come before `commit`.
template <bool kLeast, class T>
struct Extreme {
  T best = none();

  DWELL_MATH void add(T sample) {
#ifdef __CUDACC_RTC__
    best = kLeast ? ::fmin(best, sample) : ::fmax(best, sample);
#else
    best = (kLeast ? sample < best : sample > best) || best != best ? sample : best;
#endif
  }

  template <class Atomics>
  DWELL_MATH void merge(const Extreme& other, const FixedPoint& /*total*/) {
    add(other.best);
  }

  template <class Atomics>
  DWELL_MATH void commit(const FixedPoint& total) const {
    if (best == best) Atomics::raise(total.word(0), rank_of<kLeast>(static_cast<double>(best)));
  }

  template <class Function>
  DWELL_MATH void for_each_field(const Function& function) {
    function(best);
  }

 private:
  DWELL_MATH static T none() {
    if constexpr (sizeof(T) >= 4) {
      return math::not_a_number<T>();
    } else {
      constexpr int kLowest = static_cast<T>(-1) < 0 ? -(1 << (8 * sizeof(T) - 1)) : 0;
      return static_cast<T>(kLeast ? kLowest + (1 << 8 * sizeof(T)) - 1 : kLowest);
    }
  }
};

// The same, with the first place that has it. Each thread's places must rise.
template <bool kLeast>
struct FirstExtreme {
  float best = math::not_a_number<float>();
  unsigned place = 0;

  template <bool kMayBeNan>
  DWELL_MATH void add(float sample, unsigned at) {
    const bool better = !(kLeast ? sample >= best : sample <= best) & (!kMayBeNan || sample == sample);
    best = better ? sample : best;
    place = better ? at : place;
  }

  template <class Atomics>
  DWELL_MATH void merge(const FirstExtreme& other, const FixedPoint& /*total*/) {
    if (other.best == best && other.place < place) place = other.place;
    add<true>(other.best, other.place);
  }

  template <class Atomics>
  DWELL_MATH void commit(const FixedPoint& total) const {
    if (best == best) Atomics::raise(total.word(0), Unsigned{rank_of<kLeast>(best)} << 32 | ~place);
  }

  template <class Function>
  DWELL_MATH void for_each_field(const Function& function) {
    function(best);
    function(place);
  }
};

}  // namespace dwell::measure
