// A lane's pixels as u16, two in a register, in the order of PackedHalves. Ranges prove that no sum or product carries
// from one into the other.
#pragma once

#include "cuda/device/halves.cuh"

namespace dwell::device {

#define DWELL_EACH(expression)                                            \
  PackedShorts r;                                                         \
  _Pragma("unroll") for (int i = 0; i < kWords; ++i) r.v[i] = expression; \
  return r

template <int N>
struct PackedShorts {
  using Self = const PackedShorts&;
  static constexpr int kWords = N / 2;

  unsigned v[kWords];

  PackedShorts() = default;

  DWELL_INLINE PackedShorts(float value) {
#pragma unroll
    for (int i = 0; i < kWords; ++i) v[i] = static_cast<unsigned>(value) * 0x10001;
  }

  template <class T>
  DWELL_INLINE explicit PackedShorts(const Lanes<T, N>& other) {
    const auto bits = [&](int i) {
      return Integer<T> ? static_cast<unsigned>(other.v[i]) : __float_as_uint(biased(static_cast<float>(other.v[i])));
    };
#pragma unroll
    for (int i = 0; i < kWords; ++i) v[i] = __byte_perm(bits(i), bits(i + kWords), 0x5410);
  }

  DWELL_INLINE Lanes<float, N> floats() const {
    Lanes<float, N> r;
#pragma unroll
    for (int i = 0; i < N; ++i)
      r.v[i] = __uint_as_float(__byte_perm(v[i % kWords], kRounderBits, i < kWords ? 0x7610 : 0x7632));
    return unbiased(r);
  }

  DWELL_INLINE static PackedShorts by_column(Self even, Self odd) {
    DWELL_EACH(N == 2 ? __byte_perm(even.v[i], odd.v[i], 0x7610) : (i % 2 == 0 ? even.v[i] : odd.v[i]));
  }

  friend DWELL_INLINE PackedShorts operator+(Self a, Self b) { DWELL_EACH(a.v[i] + b.v[i]); }
  friend DWELL_INLINE PackedShorts operator*(Self a, float whole) { DWELL_EACH(a.v[i] * static_cast<unsigned>(whole)); }
  friend DWELL_INLINE PackedShorts fma(Self a, float whole, Self c) { return a * whole + c; }
  friend DWELL_INLINE PackedShorts min(Self a, Self b) { DWELL_EACH(short2_min(a.v[i], b.v[i])); }
  friend DWELL_INLINE PackedShorts max(Self a, Self b) { DWELL_EACH(short2_max(a.v[i], b.v[i])); }

  // Below 2048, a number's bits are those of as many of the smallest binary16. Their product is rounded to a whole
  // number of those.
  friend DWELL_INLINE PackedShorts rounded_product(Self a, float fraction) {
    DWELL_EACH(half2_mul(a.v[i], half2_of(fraction)));
  }
};

#undef DWELL_EACH

}  // namespace dwell::device
