// A lane's pixels as binary16, two in a register. Kernels use it only where ranges prove every value exact.
#pragma once

#include "cuda/device/lanes.cuh"

namespace dwell::device {

// Both halves of a word set to a number that binary16 holds as a normal one, or 0. Constants fold.
DWELL_INLINE unsigned half2_of(float value) {
  const unsigned bits = __float_as_uint(value);
  const unsigned half = value == 0 ? 0 : (bits >> 16 & 0x8000) | (((bits & 0x7FFFFFFF) >> 13) - (112 << 10));
  return half * 0x10001;
}

// From here to twice this, binary16 holds the integers and no more.
constexpr float kHalfRounder = 1024;

#define DWELL_EACH(expression)                                            \
  PackedHalves r;                                                         \
  _Pragma("unroll") for (int i = 0; i < kWords; ++i) r.v[i] = expression; \
  return r

// Word i holds pixels i and i + N/2, so that a shift renames most words and reshuffles few.
template <int N>
struct PackedHalves {
  using Self = const PackedHalves&;
  static constexpr int kWords = N / 2;

  unsigned v[kWords];

  PackedHalves() = default;

  DWELL_INLINE PackedHalves(float value) {
#pragma unroll
    for (int i = 0; i < kWords; ++i) v[i] = half2_of(value);
  }

  template <class T>
  DWELL_INLINE explicit PackedHalves(const Lanes<T, N>& other) {
#pragma unroll
    for (int i = 0; i < kWords; ++i)
      v[i] = half2_pack(static_cast<float>(other.v[i]), static_cast<float>(other.v[i + kWords]));
  }

  DWELL_INLINE Lanes<float, N> floats() const {
    Lanes<float, N> r;
#pragma unroll
    for (int i = 0; i < N; ++i) r.v[i] = i < kWords ? half2_low(v[i % kWords]) : half2_high(v[i % kWords]);
    return r;
  }

  DWELL_INLINE static PackedHalves by_column(Self even, Self odd) {
    DWELL_EACH(N == 2 ? __byte_perm(even.v[i], odd.v[i], 0x7610) : (i % 2 == 0 ? even.v[i] : odd.v[i]));
  }

  friend DWELL_INLINE PackedHalves operator-(Self a) { DWELL_EACH(a.v[i] ^ 0x80008000); }
  friend DWELL_INLINE PackedHalves operator+(Self a, Self b) { DWELL_EACH(half2_add(a.v[i], b.v[i])); }
  friend DWELL_INLINE PackedHalves operator-(Self a, Self b) { DWELL_EACH(half2_sub(a.v[i], b.v[i])); }
  friend DWELL_INLINE PackedHalves operator*(Self a, Self b) { DWELL_EACH(half2_mul(a.v[i], b.v[i])); }
  friend DWELL_INLINE PackedHalves fma(Self a, Self b, Self c) { DWELL_EACH(half2_fma(a.v[i], b.v[i], c.v[i])); }
  friend DWELL_INLINE PackedHalves abs(Self a) { DWELL_EACH(a.v[i] & 0x7FFF7FFF); }
  friend DWELL_INLINE PackedHalves min(Self a, Self b) { DWELL_EACH(half2_min(a.v[i], b.v[i])); }
  friend DWELL_INLINE PackedHalves max(Self a, Self b) { DWELL_EACH(half2_max(a.v[i], b.v[i])); }
  friend DWELL_INLINE PackedHalves less(Self a, Self b) { DWELL_EACH(half2_greater(b.v[i], a.v[i])); }

  // For a condition of 0 or 1, and an exact difference.
  friend DWELL_INLINE PackedHalves select(Self condition, Self a, Self b) { return fma(condition, a - b, b); }

  // For values from 0 to below kHalfRounder.
  friend DWELL_INLINE PackedHalves biased(Self a) { return a + kHalfRounder; }
  friend DWELL_INLINE PackedHalves biased(Self a, float scale) { return fma(a, scale, kHalfRounder); }
  friend DWELL_INLINE PackedHalves unbiased(Self a) { return a - kHalfRounder; }
};

#undef DWELL_EACH

// Going outwards, the words alternate: N/2 that straddle two lanes, then N/2 that are the further lane's own.
template <int kLeft, int kRight, template <int> class Packed, int N, class From = Neighbours>
DWELL_INLINE Widened<Packed<N>, kLeft, kRight> widen(const Packed<N>& own, const From& from = {}) {
  constexpr int kWords = N / 2;
  constexpr unsigned kHighThenLow = 0x5432;
  Widened<Packed<N>, kLeft, kRight> r;
  Packed<N> far = own;
  const unsigned first = __byte_perm(own.v[0], 0, 0x1010);
  const unsigned last = __byte_perm(own.v[kWords - 1], 0, 0x3232);
#pragma unroll
  for (int i = 0; i < kWords; ++i) r.v[kLeft + i] = own.v[i];
#pragma unroll
  for (int i = 0; i < kLeft; ++i) {
    const int word = kWords - 1 - i % kWords;
    const bool straddles = i % N < kWords;
    if (straddles) far.v[word] = from.left(own.v[word], 1 + i / N, first);
    r.v[kLeft - 1 - i] = straddles ? __byte_perm(far.v[word], r.v[kLeft - 1 - i + kWords], kHighThenLow) : far.v[word];
  }
#pragma unroll
  for (int i = 0; i < kRight; ++i) {
    const int word = i % kWords;
    const bool straddles = i % N < kWords;
    if (straddles) far.v[word] = from.right(own.v[word], 1 + i / N, last);
    r.v[kLeft + kWords + i] = straddles ? __byte_perm(r.v[kLeft + i], far.v[word], kHighThenLow) : far.v[word];
  }
  return r;
}

}  // namespace dwell::device
