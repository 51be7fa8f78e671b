// A correctly rounded a * b + c, for a processor without the instruction. Rounding must be to nearest.
#pragma once

#include <bit>
#include <cstdint>

namespace dwell::platform {

// The product is exact in `Wide`. The sum is rounded to odd there, so that rounding it again is as good as once.
template <class Wide, class Bits, class T>
T fma_in(T a, T b, T c) {
  const Wide product = Wide{a} * b;
  const Wide sum = product + c;
  const Wide added = sum - product;
  const Wide error = (product - (sum - added)) + (c - added);  // NaN unless the sum is finite
  auto bits = std::bit_cast<Bits>(sum);
  if (bits % 2 == 0 && (error < 0 || error > 0)) bits = (error < 0) == (sum < 0) ? bits + 1 : bits - 1;
  return static_cast<T>(std::bit_cast<Wide>(bits));
}

inline float soft_fma(float a, float b, float c) { return fma_in<double, uint64_t>(a, b, c); }
inline double soft_fma(double a, double b, double c) { return fma_in<__float128, __uint128_t>(a, b, c); }

}  // namespace dwell::platform
