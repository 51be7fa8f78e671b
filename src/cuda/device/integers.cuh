// The language's arithmetic in i32, u32 and i64. Ranges prove that nothing overflows, but a halo's lanes hold rubbish,
// so no operand may trap.
#pragma once

#include "cuda/device/intrinsics.cuh"

namespace dwell::device {

template <class A, class B>
constexpr bool kSame = false;
template <class A>
constexpr bool kSame<A, A> = true;

template <class T>
concept Integer = kSame<T, int> || kSame<T, unsigned> || kSame<T, long long>;

#define DWELL_IN(T)                                       \
  DWELL_INLINE T min(T a, T b) { return a < b ? a : b; }  \
  DWELL_INLINE T max(T a, T b) { return a < b ? b : a; }  \
  DWELL_INLINE T abs(T a) { return a > 0 ? a : 0 - a; }   \
  DWELL_INLINE T round(T a) { return a; }                 \
  DWELL_INLINE T fma(T a, T b, T c) { return a * b + c; } \
  DWELL_INLINE T bit_and(T a, T b) { return a & b; }      \
  DWELL_INLINE T bit_or(T a, T b) { return a | b; }       \
  DWELL_INLINE T bit_xor(T a, T b) { return a ^ b; }      \
  DWELL_INLINE T mod(T a, T positive) {                   \
    const T rest = a % max(positive, static_cast<T>(1));  \
    return a > 0 || rest == 0 ? rest : rest + positive;   \
  }
DWELL_IN(int)
DWELL_IN(unsigned)
DWELL_IN(long long)
#undef DWELL_IN

// A count may pass the type's width. To the left, only zeros are shifted that far.
template <Integer T>
DWELL_INLINE T shift_left(T a, T count) {
  return a << (count & (8 * sizeof(T) - 1));
}

template <Integer T>
DWELL_INLINE T shift_right(T a, T count) {
  constexpr unsigned kWidth = 8 * sizeof(T);
  const auto bits = static_cast<unsigned>(count);
  return kSame<T, unsigned> && bits >= kWidth ? 0 : a >> min(bits, kWidth - 1);
}

}  // namespace dwell::device
