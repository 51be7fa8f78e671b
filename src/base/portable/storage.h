// The arithmetic of f16 and i64, which are only for storing, and that of bits. NVRTC compiles this file too.
#pragma once

#include "base/portable_math.h"

namespace dwell::math {

// To the nearest binary16 number, and to the even one at a tie.
template <class T>
DWELL_MATH T round_to_half(T value) {
  constexpr int kFraction = Format<T>::kFraction;
  constexpr Bits<T> kBias = Format<T>::kBias;
  constexpr Bits<T> kSign = Bits<T>{1} << (8 * sizeof(T) - 1);
  const Bits<T> magnitude = to_bits(value) & ~kSign;
  Bits<T> exponent = magnitude >> kFraction;
  exponent = exponent < kBias - 14 ? kBias - 14 : (exponent > kBias + 16 ? kBias + 16 : exponent);
  const T rounder = from_bits((exponent + kFraction - 10) << kFraction);  // its last place is that of the half
  const T rounded = (from_bits(magnitude) + rounder) - rounder;
  return from_bits(to_bits(rounded > 65504 ? infinity<T>() : rounded) | (to_bits(value) & kSign));
}

// What an i64 is read as if f64 cannot hold it. No sample has this value, so a check can find it.
constexpr double kInexactI64 = 0x1p63;

// `whole` is a value that i64 holds. The rubbish in a margin or a halo gives 0.
DWELL_MATH long long to_i64(double whole) {
  return whole >= -0x1p63 && whole < 0x1p63 ? static_cast<long long>(whole) : 0;
}

DWELL_MATH double from_i64(long long sample) {
  const auto nearest = static_cast<double>(sample);
  return to_i64(nearest) == sample ? nearest : kInexactI64;
}

// The same for any whole number that T holds with all below it.
DWELL_MATH int to_integer(float whole) { return magnitude(whole) <= 0x1p24F ? static_cast<int>(whole) : 0; }
DWELL_MATH long long to_integer(double whole) { return to_i64(whole); }

template <class T>
DWELL_MATH T bit_and(T a, T b) {
  return static_cast<T>(to_integer(a) & to_integer(b));
}

template <class T>
DWELL_MATH T bit_or(T a, T b) {
  return static_cast<T>(to_integer(a) | to_integer(b));
}

template <class T>
DWELL_MATH T bit_xor(T a, T b) {
  return static_cast<T>(to_integer(a) ^ to_integer(b));
}

template <class T>
DWELL_MATH T shift_left(T a, T count) {
  return a * from_bits(static_cast<Bits<T>>(Format<T>::kBias + (to_integer(count) & 63)) << Format<T>::kFraction);
}

template <class T>
DWELL_MATH T shift_right(T a, T count) {
  return static_cast<T>(static_cast<long long>(to_integer(a)) >> (to_integer(count) & 63));
}

}  // namespace dwell::math
