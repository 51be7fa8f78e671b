// A lane's pixels with several in a register. Kernels use these only where ranges prove every value exact.
#pragma once

#include "cuda/device/lanes.cuh"

namespace dwell::device {

#define DWELL_EACH(expression)                                            \
  Row r;                                                                  \
  _Pragma("unroll") for (int i = 0; i < kWords; ++i) r.v[i] = expression; \
  return r

// Both halves of a word set to a number that binary16 holds as a normal one, or 0. Constants fold.
DWELL_INLINE unsigned half2_of(float value) {
  const unsigned bits = __float_as_uint(value);
  const unsigned half = value == 0 ? 0 : (bits >> 16 & 0x8000) | (((bits & 0x7FFFFFFF) >> 13) - (112 << 10));
  return half * 0x10001;
}

// From here to twice this, binary16 holds the integers and no more.
constexpr float kHalfRounder = 1024;

// An integer in the low bits of a word.
template <class T>
DWELL_INLINE unsigned low_bits(T whole) {
  return Integer<T> ? static_cast<unsigned>(whole) : __float_as_uint(biased(static_cast<float>(whole)));
}

// Word i holds pixels i and i + N/2, so that a shift renames most words and reshuffles few.
template <class Row, int N>
struct Pairs {
  static constexpr int kWords = N / 2;

  unsigned v[kWords];

  DWELL_INLINE static Row by_column(const Row& even, const Row& odd) {
    DWELL_EACH(N == 2 ? __byte_perm(even.v[i], odd.v[i], 0x7610) : (i % 2 == 0 ? even.v[i] : odd.v[i]));
  }
};

// As binary16.
template <int N>
struct PackedHalves : Pairs<PackedHalves<N>, N> {
  using Row = PackedHalves;
  using Self = const Row&;
  static constexpr int kWords = N / 2;

  PackedHalves() = default;

  DWELL_INLINE PackedHalves(float value) {
#pragma unroll
    for (unsigned& word : this->v) word = half2_of(value);
  }

  template <class T>
  DWELL_INLINE explicit PackedHalves(const Lanes<T, N>& other) {
#pragma unroll
    for (int i = 0; i < kWords; ++i)
      this->v[i] = half2_pack(static_cast<float>(other.v[i]), static_cast<float>(other.v[i + kWords]));
  }

  DWELL_INLINE Lanes<float, N> floats() const {
    Lanes<float, N> r;
#pragma unroll
    for (int i = 0; i < N; ++i) r.v[i] = i < kWords ? half2_low(this->v[i % kWords]) : half2_high(this->v[i % kWords]);
    return r;
  }

  friend DWELL_INLINE Row operator-(Self a) { DWELL_EACH(a.v[i] ^ 0x80008000); }
  friend DWELL_INLINE Row operator+(Self a, Self b) { DWELL_EACH(half2_add(a.v[i], b.v[i])); }
  friend DWELL_INLINE Row operator-(Self a, Self b) { DWELL_EACH(half2_sub(a.v[i], b.v[i])); }
  friend DWELL_INLINE Row operator*(Self a, Self b) { DWELL_EACH(half2_mul(a.v[i], b.v[i])); }
  friend DWELL_INLINE Row fma(Self a, Self b, Self c) { DWELL_EACH(half2_fma(a.v[i], b.v[i], c.v[i])); }
  friend DWELL_INLINE Row abs(Self a) { DWELL_EACH(a.v[i] & 0x7FFF7FFF); }
  friend DWELL_INLINE Row min(Self a, Self b) { DWELL_EACH(half2_min(a.v[i], b.v[i])); }
  friend DWELL_INLINE Row max(Self a, Self b) { DWELL_EACH(half2_max(a.v[i], b.v[i])); }
  friend DWELL_INLINE Row less(Self a, Self b) { DWELL_EACH(half2_greater(b.v[i], a.v[i])); }

  // For a condition of 0 or 1, and an exact difference.
  friend DWELL_INLINE Row select(Self condition, Self a, Self b) { return fma(condition, a - b, b); }

  // For values from 0 to below kHalfRounder.
  friend DWELL_INLINE Row biased(Self a) { return a + kHalfRounder; }
  friend DWELL_INLINE Row biased(Self a, float scale) { return fma(a, scale, kHalfRounder); }
  friend DWELL_INLINE Row unbiased(Self a) { return a - kHalfRounder; }
};

// As u16. No sum or product carries from one into the other.
template <int N>
struct PackedShorts : Pairs<PackedShorts<N>, N> {
  using Row = PackedShorts;
  using Self = const Row&;
  static constexpr int kWords = N / 2;

  PackedShorts() = default;

  DWELL_INLINE PackedShorts(float value) {
#pragma unroll
    for (unsigned& word : this->v) word = static_cast<unsigned>(value) * 0x10001;
  }

  template <class T>
  DWELL_INLINE explicit PackedShorts(const Lanes<T, N>& other) {
#pragma unroll
    for (int i = 0; i < kWords; ++i)
      this->v[i] = __byte_perm(low_bits(other.v[i]), low_bits(other.v[i + kWords]), 0x5410);
  }

  DWELL_INLINE Lanes<float, N> floats() const {
    Lanes<float, N> r;
#pragma unroll
    for (int i = 0; i < N; ++i)
      r.v[i] = __uint_as_float(__byte_perm(this->v[i % kWords], kRounderBits, i < kWords ? 0x7610 : 0x7632));
    return unbiased(r);
  }

  friend DWELL_INLINE Row operator+(Self a, Self b) { DWELL_EACH(a.v[i] + b.v[i]); }
  friend DWELL_INLINE Row operator*(Self a, float whole) { DWELL_EACH(a.v[i] * static_cast<unsigned>(whole)); }
  friend DWELL_INLINE Row fma(Self a, float whole, Self c) { return a * whole + c; }
  friend DWELL_INLINE Row min(Self a, Self b) { DWELL_EACH(short2_min(a.v[i], b.v[i])); }
  friend DWELL_INLINE Row max(Self a, Self b) { DWELL_EACH(short2_max(a.v[i], b.v[i])); }

  // The greater, given the lesser.
  friend DWELL_INLINE Row other_of(Self a, Self b, Self lesser) {
    DWELL_EACH(short2_rest(a.v[i], b.v[i], lesser.v[i]));
  }

  // Below 2048, a number's bits are those of as many of the smallest binary16. Their product is rounded to a whole
  // number of those.
  friend DWELL_INLINE Row rounded_product(Self a, float fraction) { DWELL_EACH(half2_mul(a.v[i], half2_of(fraction))); }
};

// As bytes, in their order in memory. Each is 0 or one other number, so bit operations pick among them.
template <int N>
struct PackedMasks {
  using Row = PackedMasks;
  using Self = const Row&;
  static constexpr int kWords = N / 4;
  static constexpr unsigned kOnes = 0x01010101;

  unsigned v[kWords];

  PackedMasks() = default;

  DWELL_INLINE PackedMasks(float value) {
#pragma unroll
    for (unsigned& word : v) word = static_cast<unsigned>(value) * kOnes;
  }

  template <class T>
  DWELL_INLINE explicit PackedMasks(const Lanes<T, N>& other)
      : PackedMasks(of_bytes(0, [&](int i) { return low_bits(other.v[i]); })) {}

  DWELL_INLINE Lanes<float, N> floats() const {
    Lanes<float, N> r;
#pragma unroll
    for (int i = 0; i < N; ++i) r.v[i] = __uint_as_float(__byte_perm(v[i / 4], kRounderBits, 0x7650 + i % 4));
    return unbiased(r);
  }

  // For a condition of 0 or 1. The top byte of a float 1 is odd.
  DWELL_INLINE static Row where(const Lanes<float, N>& condition, float a, float b) {
    const Row tops = of_bytes(3, [&](int i) { return __float_as_uint(condition.v[i]); });
    DWELL_EACH((tops.v[i] & kOnes) * (static_cast<unsigned>(a) - static_cast<unsigned>(b)) + Row(b).v[i]);
  }

  friend DWELL_INLINE Row min(Self a, Self b) { DWELL_EACH(a.v[i] & b.v[i]); }
  friend DWELL_INLINE Row max(Self a, Self b) { DWELL_EACH(a.v[i] | b.v[i]); }

 private:
  template <class Word>
  DWELL_INLINE static Row of_bytes(int byte, const Word& word) {
    const auto pair = [&](int first) { return __byte_perm(word(first), word(first + 1), 0x40 + 0x11 * byte); };
    DWELL_EACH(__byte_perm(pair(4 * i), pair(4 * i + 2), 0x5410));
  }
};

// A lane's masks with kLeft words before them, and kRight after.
template <int N, int kLeft, int kRight>
struct WidenedMasks {
  using Row = PackedMasks<N>;
  static constexpr int kWords = Row::kWords;

  unsigned v[kLeft + kWords + kRight];

  // The pixels kDx columns to the right.
  template <int kDx>
  DWELL_INLINE Row at() const {
    constexpr int kWord = (4 * kLeft + kDx) / 4;
    constexpr int kByte = (4 * kLeft + kDx) % 4;
    DWELL_EACH(__byte_perm(v[kWord + i], v[kWord + i + (kByte != 0)], 0x3210 + 0x1111 * kByte));
  }
};

#undef DWELL_EACH

template <int kLeft, int kRight, int N, class From = Neighbours>
DWELL_INLINE auto widen(const PackedMasks<N>& own, const From& from = {}) {
  constexpr int kWords = N / 4;
  constexpr int kBefore = (kLeft + 3) / 4;
  constexpr int kAfter = (kRight + 3) / 4;
  WidenedMasks<N, kBefore, kAfter> r;
  const unsigned first = __byte_perm(own.v[0], 0, 0x0000);
  const unsigned last = __byte_perm(own.v[kWords - 1], 0, 0x3333);
#pragma unroll
  for (int i = 0; i < kWords; ++i) r.v[kBefore + i] = own.v[i];
#pragma unroll
  for (int i = 0; i < kBefore; ++i)
    r.v[kBefore - 1 - i] = from.left(own.v[kWords - 1 - i % kWords], 1 + i / kWords, first);
#pragma unroll
  for (int i = 0; i < kAfter; ++i) r.v[kBefore + kWords + i] = from.right(own.v[i % kWords], 1 + i / kWords, last);
  return r;
}

// Going outwards, the words alternate: N/2 that straddle two lanes, then N/2 that are the further lane's own.
template <int kLeft, int kRight, class Row, int N, class From = Neighbours>
DWELL_INLINE Widened<Row, kLeft, kRight> widen(const Pairs<Row, N>& own, const From& from = {}) {
  constexpr int kWords = N / 2;
  constexpr unsigned kHighThenLow = 0x5432;
  Widened<Row, kLeft, kRight> r;
  Pairs<Row, N> far = own;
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
