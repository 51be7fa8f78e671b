// The language's arithmetic on single numbers. lanes.cuh gives the same names to a lane's pixels.
#pragma once

#include "base/portable/storage.h"
#include "cuda/device/integers.cuh"
#include "cuda/device/layout.h"

namespace dwell::device {

using u8 = unsigned char;
using u16 = unsigned short;
using i16 = short;
using i32 = int;
using u32 = unsigned;
using f32 = float;
using f64 = double;
using i8 = signed char;
enum f16 : unsigned short {};  // its bits
using i64 = long long;

using math::atan2;
using math::cos;
using math::exp;
using math::fma;
using math::hypot;
using math::log;
using math::log10;
using math::mod;
using math::pow;
using math::sin;
using math::tan;

DWELL_INLINE float min(float a, float b) { return ::fminf(a, b); }
DWELL_INLINE float max(float a, float b) { return ::fmaxf(a, b); }
DWELL_INLINE float abs(float a) { return ::fabsf(a); }
DWELL_INLINE float floor(float a) { return ::floorf(a); }
DWELL_INLINE float ceil(float a) { return ::ceilf(a); }
DWELL_INLINE float round(float a) { return ::rintf(a); }
DWELL_INLINE float sqrt(float a) { return ::sqrtf(a); }
DWELL_INLINE float to_half(float a) { return half2_low(half2_pack(a, 0)); }
DWELL_INLINE double min(double a, double b) { return ::fmin(a, b); }
DWELL_INLINE double max(double a, double b) { return ::fmax(a, b); }
DWELL_INLINE double abs(double a) { return ::fabs(a); }
DWELL_INLINE double floor(double a) { return ::floor(a); }
DWELL_INLINE double ceil(double a) { return ::ceil(a); }
DWELL_INLINE double round(double a) { return ::rint(a); }
DWELL_INLINE double sqrt(double a) { return ::sqrt(a); }
DWELL_INLINE double to_half(double a) { return math::round_to_half(a); }

// For doubles that are not NaN, whose min and max are long sequences.
template <class T>
DWELL_INLINE T lesser(T a, T b) {
  return a < b ? a : b;
}
template <class T>
DWELL_INLINE T greater(T a, T b) {
  return a > b ? a : b;
}
template <class T>
DWELL_INLINE T divide(T a, T b) {
  return a / (b + T{0});
}  // -0 counts as +0

// By the divisor's rounded reciprocal. One correction rounds the quotient correctly (Brisebarre, Muller and Raina,
// 2004).
template <class T>
DWELL_INLINE T divide(T a, T b, T reciprocal) {
  const T near = a * reciprocal;
  return fma(fma(-near, b, a), reciprocal, near);
}
DWELL_INLINE float divide_any(float a, float b, float /*reciprocal*/) { return a / b; }

// Twice the bits of a magnitude, less 2, so that a zero wraps round and is never the least.
DWELL_INLINE unsigned nonzero_rank(float a) { return 2 * __float_as_uint(a) - 2; }

template <class T>
DWELL_INLINE T less(T a, T b) {
  return a < b ? 1 : 0;
}
template <class T>
DWELL_INLINE T less_equal(T a, T b) {
  return a <= b ? 1 : 0;
}
template <class T>
DWELL_INLINE T equal(T a, T b) {
  return a == b ? 1 : 0;
}
template <class T>
DWELL_INLINE T not_equal(T a, T b) {
  return a != b ? 1 : 0;
}
template <class T>
DWELL_INLINE T select(T condition, T a, T b) {
  return condition != 0 ? a : b;
}
// A comparison's answer as a float, with no conversion: see `scalar` in codegen/writer.h.
DWELL_INLINE float truth(double answer) { return answer != 0 ? 1.0F : 0.0F; }
template <class T>
DWELL_INLINE T zero_nan(T a) {
  return a == a ? a : 0;
}

// Adding the rounder rounds at full rate, and leaves the integer in the low bits. The conversion
// instructions are several times slower.
template <class T>
DWELL_INLINE T biased(T a) {
  return a + math::kRounder<T>;
}
template <class T>
DWELL_INLINE T unbiased(T a) {
  return a - math::kRounder<T>;
}

// A value exceeds this just where its rounding exceeds `limit`. It must be below 2^22 in magnitude.
DWELL_INLINE float before_rounding(float limit) {
  const float whole = floor(min(max(limit, -0x1p22F), 0x1p22F));
  const float tie = whole + 0.5F;
  if (limit != limit) return limit;
  return round(tie) == whole ? tie : __uint_as_float(__float_as_uint(tie) + (tie > 0 ? -1 : 1));
}

constexpr unsigned kRounderBits = 0x4B400000;  // of math::kRounder<float>
constexpr unsigned long long kWideRounderBits = 0x4338ULL << 48;

// The float or double that a sample is computed with.
DWELL_INLINE float to_real(u8 sample) { return unbiased(__uint_as_float(kRounderBits | sample)); }
DWELL_INLINE float to_real(u16 sample) { return unbiased(__uint_as_float(kRounderBits | sample)); }
DWELL_INLINE float to_real(i16 sample) { return unbiased(__uint_as_float(kRounderBits + sample)); }
DWELL_INLINE double to_real(u32 sample) { return unbiased(math::from_bits(kWideRounderBits | sample)); }
DWELL_INLINE double to_real(i32 sample) {
  return math::from_bits(kWideRounderBits | (sample ^ 0x80000000U)) - (math::kRounder<double> + 0x1p31);
}
DWELL_INLINE float to_real(float sample) { return sample; }
DWELL_INLINE double to_real(double sample) { return sample; }
DWELL_INLINE float to_real(i8 sample) { return unbiased(__uint_as_float(kRounderBits + sample)); }
DWELL_INLINE float to_real(f16 sample) { return half2_low(sample); }
DWELL_INLINE double to_real(i64 sample) { return math::from_i64(sample); }

// A value in another type that holds it.
template <class To, class From>
DWELL_INLINE To as(From value) {
  if constexpr (kSame<To, double> && Integer<From> && sizeof(From) == 4) {
    return to_real(value);
  } else {
    return static_cast<To>(value);
  }
}

// The quicker way from a whole float below 2^22, or a whole double that 32 bits hold.
DWELL_INLINE int small_integer(float whole) { return static_cast<int>(__float_as_uint(biased(whole)) - kRounderBits); }
DWELL_INLINE int small_integer(double whole) { return static_cast<int>(math::to_bits(biased(whole))); }

// A sample as the integer type `As`, or with void as its float or double.
template <class As, class T>
DWELL_INLINE auto value_of(T sample) {
  if constexpr (kSame<As, void>) {
    return to_real(sample);
  } else if constexpr (kSame<T, f16>) {
    return static_cast<As>(to_real(sample));
  } else {
    return static_cast<As>(sample);
  }
}

// A whole number, clamped to a side. NaN gives 0.
template <class T>
DWELL_INLINE int place_in(int side, T position) {
  if constexpr (Integer<T>) {
    return static_cast<int>(min(max(position, T{0}), static_cast<T>(side - 1)));
  } else {
    return min(static_cast<int>(min(max(position, T{0}), T{2'000'000'000})), side - 1);
  }
}

// One channel of an image in global memory. A mirrored one has its count of channels negated.
template <class T, int kChannels, int kChannel, class As = void>
struct Channel {
  static constexpr int kStep = kChannels;

  const Image& image;

  DWELL_INLINE T& sample(int x, int y) const {
    return reinterpret_cast<T*>(image.data + y * image.stride)[static_cast<long long>(x) * kChannels + kChannel];
  }

  DWELL_INLINE static auto value(T sample) { return value_of<As>(sample); }
  DWELL_INLINE auto operator()(int x, int y) const { return value(sample(x, y)); }

  // `value` is one that T holds.
  template <class Real>
  DWELL_INLINE void write(int x, int y, Real value) const {
    if constexpr (kSame<T, f16>) {
      sample(x, y) = static_cast<f16>(half2_pack(static_cast<float>(value), 0));
    } else if constexpr (Integer<Real>) {
      sample(x, y) = as<T>(value);
    } else if constexpr (kSame<T, i64>) {
      sample(x, y) = math::to_i64(value);
    } else if constexpr (sizeof(T) <= 2) {
      sample(x, y) = static_cast<T>(__float_as_uint(biased(static_cast<float>(value))));
    } else if constexpr (kSame<T, i32> || kSame<T, u32>) {
      sample(x, y) = kSame<Real, double> ? static_cast<T>(math::to_bits(biased(value))) : static_cast<T>(value);
    } else {
      sample(x, y) = static_cast<T>(value);
    }
  }

  // As a table: the index is rounded, and clamped to the row.
  template <class Real>
  DWELL_INLINE auto look_up(Real index) const {
    return (*this)(place_in(image.width, round(index)), 0);
  }

  DWELL_INLINE auto entry(int index) const { return (*this)(min(max(index, 0), image.width - 1), 0); }

  template <class X, class Y>
  DWELL_INLINE auto gather(X x, Y y) const {
    return (*this)(place_in(image.width, x), place_in(image.height, y));
  }
};

// A read through a constant border's folded positions.
template <class Source, class T>
DWELL_INLINE T read_or(const Source& source, int x, int y, T fill) {
  return (x | y) < 0 ? fill : static_cast<T>(source(x, y));
}

// Tap `index` of a wide window, in reading order. A list of weights may be a row or a column.
template <int kWidth, int kHeight, bool kReversed, bool kSparse, class Weights>
DWELL_INLINE auto wide_weight(const Weights& weights, int index) {
  constexpr int kColumns = kHeight == 1 ? 1 : kWidth;
  const int place = kReversed ? kWidth * kHeight - 1 - index : index;
  return kSparse || weights.image.height == 1 ? weights(place, 0) : weights(place % kColumns, place / kColumns);
}

}  // namespace dwell::device
