// The N neighbouring pixels that one lane holds of a value, in registers.
#pragma once

#include "cuda/device/scalar.cuh"

namespace dwell::device {

constexpr unsigned kAllLanes = 0xFFFFFFFF;

inline DWELL_OUTLINE float divide_slowly(float a, float b) { return a / b; }

// A friend for each arity. Friends are no templates, so a scalar operand converts by itself.
#define DWELL_EACH(expression)                                       \
  Lanes r;                                                           \
  _Pragma("unroll") for (int i = 0; i < N; ++i) r.v[i] = expression; \
  return r
#define DWELL_UNARY(name) \
  friend DWELL_INLINE Lanes name(const Lanes& a) { DWELL_EACH(name(a.v[i])); }
#define DWELL_BINARY(name) \
  friend DWELL_INLINE Lanes name(const Lanes& a, const Lanes& b) { DWELL_EACH(name(a.v[i], b.v[i])); }
#define DWELL_TERNARY(name)                                                        \
  friend DWELL_INLINE Lanes name(const Lanes& a, const Lanes& b, const Lanes& c) { \
    DWELL_EACH(name(a.v[i], b.v[i], c.v[i]));                                      \
  }

template <class T, int N>
struct Lanes {
  T v[N];

  Lanes() = default;

  DWELL_INLINE Lanes(T value) {
#pragma unroll
    for (int i = 0; i < N; ++i) v[i] = value;
  }

  template <class Other>
  DWELL_INLINE explicit Lanes(const Lanes<Other, N>& other) {
#pragma unroll
    for (int i = 0; i < N; ++i) v[i] = as<T>(other.v[i]);
  }

  // The numbers from `first` up.
  DWELL_INLINE static Lanes counting(int first) { DWELL_EACH(static_cast<T>(first + i)); }

  // A lane's first pixel is in an even column.
  DWELL_INLINE static Lanes by_column(const Lanes& even, const Lanes& odd) {
    DWELL_EACH(i % 2 == 0 ? even.v[i] : odd.v[i]);
  }

  template <class Table, class Index>
  DWELL_INLINE static Lanes look_up(const Table& table, const Lanes<Index, N>& index) {
    DWELL_EACH(static_cast<T>(table.look_up(index.v[i])));
  }

  template <class Source, class X, class Y>
  DWELL_INLINE static Lanes gather(const Source& source, const Lanes<X, N>& x, const Lanes<Y, N>& y) {
    DWELL_EACH(source.gather(x.v[i], y.v[i]));
  }

  friend DWELL_INLINE Lanes operator-(const Lanes& a) { DWELL_EACH(-a.v[i]); }
  friend DWELL_INLINE Lanes operator+(const Lanes& a, const Lanes& b) { DWELL_EACH(a.v[i] + b.v[i]); }
  friend DWELL_INLINE Lanes operator-(const Lanes& a, const Lanes& b) { DWELL_EACH(a.v[i] - b.v[i]); }
  friend DWELL_INLINE Lanes operator*(const Lanes& a, const Lanes& b) { DWELL_EACH(a.v[i] * b.v[i]); }
  friend DWELL_INLINE Lanes operator/(const Lanes& a, const Lanes& b) { DWELL_EACH(a.v[i] / b.v[i]); }

  // biased(a * scale), for a product that is exact.
  friend DWELL_INLINE Lanes biased(const Lanes& a, T scale) { DWELL_EACH(fma(a.v[i], scale, math::kRounder<T>)); }

  // A lane's dividends share one branch. NaN may take either way.
  friend DWELL_INLINE Lanes divide_any(const Lanes& a, T b, T reciprocal) {
    T largest = 0;
#pragma unroll
    for (int i = 0; i < N; ++i) largest = max(largest, abs(a.v[i]));
    if ((largest <= kLargestDividend) & (least_rank(a) >= nonzero_rank(1 / kLargestDividend)))
      return divide(a, b, reciprocal);
    DWELL_EACH(divide_slowly(a.v[i], b));
  }

  friend DWELL_INLINE unsigned least_rank(const Lanes& a) {
    unsigned least = nonzero_rank(a.v[0]);
#pragma unroll
    for (int i = 1; i < N; ++i) least = min(least, nonzero_rank(a.v[i]));
    return least;
  }

  DWELL_UNARY(to_half)
  DWELL_UNARY(abs)
  DWELL_UNARY(floor)
  DWELL_UNARY(ceil)
  DWELL_UNARY(round)
  DWELL_UNARY(sqrt)
  DWELL_UNARY(exp)
  DWELL_UNARY(log)
  DWELL_UNARY(sin)
  DWELL_UNARY(cos)
  DWELL_UNARY(tan)
  DWELL_UNARY(log10)
  DWELL_UNARY(zero_nan)
  DWELL_UNARY(biased)
  DWELL_UNARY(unbiased)
  DWELL_BINARY(divide)
  DWELL_BINARY(mod)
  DWELL_BINARY(min)
  DWELL_BINARY(max)
  DWELL_BINARY(lesser)
  DWELL_BINARY(greater)
  DWELL_BINARY(pow)
  DWELL_BINARY(atan2)
  DWELL_BINARY(hypot)
  DWELL_BINARY(bit_and)
  DWELL_BINARY(bit_or)
  DWELL_BINARY(bit_xor)
  DWELL_BINARY(shift_left)
  DWELL_BINARY(shift_right)
  DWELL_BINARY(less)
  DWELL_BINARY(less_equal)
  DWELL_BINARY(equal)
  DWELL_BINARY(not_equal)
  DWELL_TERNARY(divide)
  DWELL_TERNARY(fma)
  DWELL_TERNARY(select)
};

#undef DWELL_EACH
#undef DWELL_UNARY
#undef DWELL_BINARY
#undef DWELL_TERNARY

template <int N>
DWELL_INLINE Lanes<float, N> truth(const Lanes<double, N>& answers) {
  Lanes<float, N> r;
#pragma unroll
  for (int i = 0; i < N; ++i) r.v[i] = truth(answers.v[i]);
  return r;
}

template <class T, int N>
DWELL_INLINE Lanes<int, N> small_integer(const Lanes<T, N>& wholes) {
  Lanes<int, N> r;
#pragma unroll
  for (int i = 0; i < N; ++i) r.v[i] = small_integer(wholes.v[i]);
  return r;
}

// Moves the rest up. A loop that is not written out would otherwise index its registers, and so put them in memory.
template <class T, int N>
DWELL_INLINE T pop_first(Lanes<T, N>& lanes) {
  const T first = lanes.v[0];
#pragma unroll
  for (int i = 1; i < N; ++i) lanes.v[i - 1] = lanes.v[i];
  return first;
}

// In any order.
template <class T, int N>
DWELL_INLINE T sum_of(const Lanes<T, N>& terms) {
  constexpr int kChains = N < 8 ? 1 : 2;
  T sums[kChains];
#pragma unroll
  for (int i = 0; i < N; ++i) sums[i % kChains] = i < kChains ? terms.v[i] : sums[i % kChains] + terms.v[i];
  return kChains == 1 ? sums[0] : sums[0] + sums[kChains - 1];
}

// Every kStep-th pixel, from the first. With a negative step they then come in reverse.
template <int kStep, class T, int N, int kCount = N / (kStep < 0 ? -kStep : kStep)>
DWELL_INLINE Lanes<T, kCount> every(const Lanes<T, N>& all) {
  Lanes<T, kCount> r;
#pragma unroll
  for (int i = 0; i < kCount; ++i) r.v[kStep < 0 ? kCount - 1 - i : i] = all.v[i * (N / kCount)];
  return r;
}

// A lane's registers with kLeft more before them, from the lanes to its left, and some after.
template <class Row, int kLeft, int kRight>
struct Widened {
  static constexpr int kOwn = sizeof(Row::v) / sizeof(Row::v[0]);

  decltype(+Row::v[0]) v[kLeft + kOwn + kRight];

  // The pixels kDx columns to the right.
  template <int kDx>
  DWELL_INLINE Row at() const {
    Row r;
#pragma unroll
    for (int i = 0; i < kOwn; ++i) r.v[i] = v[kLeft + kDx + i];
    return r;
  }
};

// A word of the lane that is `lanes` away. The outermost lanes get wrong values. They are halo, and write nothing.
struct Neighbours {
  template <class T>
  DWELL_INLINE T left(T word, int lanes, T /*edge*/) const {
    return __shfl_up_sync(kAllLanes, word, lanes);
  }

  template <class T>
  DWELL_INLINE T right(T word, int lanes, T /*edge*/) const {
    return __shfl_down_sync(kAllLanes, word, lanes);
  }
};

template <int kLeft, int kRight, class T, int N, class From = Neighbours>
DWELL_INLINE Widened<Lanes<T, N>, kLeft, kRight> widen(const Lanes<T, N>& own, const From& from = {}) {
  Widened<Lanes<T, N>, kLeft, kRight> r;
#pragma unroll
  for (int i = 0; i < N; ++i) r.v[kLeft + i] = own.v[i];
#pragma unroll
  for (int i = 0; i < kLeft; ++i) r.v[kLeft - 1 - i] = from.left(own.v[N - 1 - i % N], 1 + i / N, own.v[0]);
#pragma unroll
  for (int i = 0; i < kRight; ++i) r.v[kLeft + N + i] = from.right(own.v[i % N], 1 + i / N, own.v[N - 1]);
  return r;
}

}  // namespace dwell::device
