// The language's maths functions, built only from correctly rounded operations so that they give the
// same bits everywhere. NVRTC compiles this file too, so there it includes nothing. Contraction must be
// off. The functions select rather than branch, which lets a loop over them vectorise.
#pragma once

#ifdef __CUDACC_RTC__
#define DWELL_MATH __device__ __forceinline__
#define DWELL_MATH_COLD __device__ __noinline__
#else
#include <bit>
#include <cmath>
#define DWELL_MATH [[gnu::always_inline]] inline
#define DWELL_MATH_COLD [[gnu::noinline]] inline
#endif

namespace dwell::math {

template <class T>
struct Format;

template <>
struct Format<float> {
  using Bits = unsigned;
  static constexpr int kFraction = 23;
  static constexpr int kBias = 127;
};

template <>
struct Format<double> {
  using Bits = unsigned long long;
  static constexpr int kFraction = 52;
  static constexpr int kBias = 1023;
};

template <class T>
using Bits = typename Format<T>::Bits;

#ifdef __CUDACC_RTC__
DWELL_MATH Bits<float> to_bits(float v) { return __float_as_uint(v); }
DWELL_MATH Bits<double> to_bits(double v) { return static_cast<Bits<double>>(__double_as_longlong(v)); }
DWELL_MATH float from_bits(Bits<float> bits) { return __uint_as_float(bits); }
DWELL_MATH double from_bits(Bits<double> bits) { return __longlong_as_double(static_cast<long long>(bits)); }
DWELL_MATH float fma(float a, float b, float c) { return ::fmaf(a, b, c); }
DWELL_MATH double fma(double a, double b, double c) { return ::fma(a, b, c); }
DWELL_MATH float square_root(float v) { return ::sqrtf(v); }
DWELL_MATH double square_root(double v) { return ::sqrt(v); }
DWELL_MATH float remainder_toward_zero(float a, float b) { return ::fmodf(a, b); }
DWELL_MATH double remainder_toward_zero(double a, double b) { return ::fmod(a, b); }
#else
DWELL_MATH Bits<float> to_bits(float v) { return std::bit_cast<Bits<float>>(v); }
DWELL_MATH Bits<double> to_bits(double v) { return std::bit_cast<Bits<double>>(v); }
DWELL_MATH float from_bits(Bits<float> bits) { return std::bit_cast<float>(bits); }
DWELL_MATH double from_bits(Bits<double> bits) { return std::bit_cast<double>(bits); }
DWELL_MATH float fma(float a, float b, float c) { return std::fma(a, b, c); }
DWELL_MATH double fma(double a, double b, double c) { return std::fma(a, b, c); }
DWELL_MATH float square_root(float v) { return std::sqrt(v); }
DWELL_MATH double square_root(double v) { return std::sqrt(v); }
DWELL_MATH float remainder_toward_zero(float a, float b) { return std::fmod(a, b); }
DWELL_MATH double remainder_toward_zero(double a, double b) { return std::fmod(a, b); }
#endif

template <class T>
constexpr bool kSingle = sizeof(T) == 4;

// Adding this to a number of magnitude below 2^(fraction - 1) rounds it to an integer, half to even, and
// leaves that integer in the sum's low bits.
template <class T>
constexpr T kRounder = static_cast<T>(Bits<T>{3} << (Format<T>::kFraction - 1));

template <class T>
DWELL_MATH T infinity() {
  return from_bits(static_cast<Bits<T>>(2 * Format<T>::kBias + 1) << Format<T>::kFraction);
}

template <class T>
DWELL_MATH T not_a_number() {
  return from_bits(to_bits(infinity<T>()) | Bits<T>{1} << (Format<T>::kFraction - 1));
}

template <class T>
DWELL_MATH T magnitude(T v) {
  return from_bits(to_bits(v) & (~Bits<T>{0} >> 1));
}

// NumPy's mod: the result has the divisor's sign.
template <class T>
DWELL_MATH T mod(T a, T b) {
  const T r = remainder_toward_zero(a, b);
  return r != 0 && (r < 0) != (b < 0) ? r + b : r;
}

namespace detail {

// A number held as an unevaluated sum, for twice the precision.
template <class T>
struct Sum {
  T high;
  T low;
};

template <class T>
DWELL_MATH Sum<T> exact_sum(T a, T b) {
  const T high = a + b;
  const T b_part = high - a;
  return {high, (a - (high - b_part)) + (b - b_part)};
}

template <class T>
DWELL_MATH Sum<T> exact_product(T a, T b) {
  const T high = a * b;
  return {high, fma(a, b, -high)};
}

// A constant given as the sum of two doubles, as the sum of two T.
template <class T>
DWELL_MATH constexpr Sum<T> split(double high, double low) {
  const T first = static_cast<T>(high);
  return {first, static_cast<T>((high - static_cast<double>(first)) + low)};
}

template <class T>
DWELL_MATH constexpr Sum<T> ln2() {
  return split<T>(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56);
}

template <class T>
DWELL_MATH constexpr Sum<T> half_pi() {
  return split<T>(0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54);
}

template <int N>
constexpr double kFactorial = N* kFactorial<N - 1>;
template <>
inline constexpr double kFactorial<0> = 1;

// 1/First! + z/(First+Step)! + ... up to the term with Last!
template <int First, int Last, int Step, class T>
DWELL_MATH T factorial_series(T z) {
  constexpr T kTerm = static_cast<T>(1 / kFactorial<First>);
  if constexpr (First >= Last) {
    return kTerm;
  } else {
    return fma(factorial_series<First + Step, Last, Step>(z), z, kTerm);
  }
}

// 1/First + z/(First+2) + ... up to the term with Last
template <int First, int Last, class T>
DWELL_MATH T odd_series(T z) {
  constexpr T kTerm = static_cast<T>(1.0 / First);
  if constexpr (First >= Last) {
    return kTerm;
  } else {
    return fma(odd_series<First + 2, Last>(z), z, kTerm);
  }
}

template <class T>
DWELL_MATH T power_of_two(T exponent) {
  return from_bits((to_bits(exponent + kRounder<T>) + Format<T>::kBias) << Format<T>::kFraction);
}

// e^(high + low), where low is tiny beside high.
template <class T>
DWELL_MATH T exp_of_sum(T high, T low) {
  constexpr T kLimit = kSingle<T> ? 110 : 760;  // past both overflow and underflow
  const bool far = magnitude(high) > kLimit;
  const T x = far ? (high < 0 ? -kLimit : kLimit) : high;
  const T n = fma(x, static_cast<T>(0x1.71547652b82fep+0), kRounder<T>) - kRounder<T>;
  const T r = fma(-n, ln2<T>().high, x) + fma(-n, ln2<T>().low, far ? T{0} : low);
  const T near_one = fma(r * r, factorial_series<2, (kSingle<T> ? 7 : 13), 1>(r), r) + 1;
  // Two factors, because 2^n alone need not be a normal number.
  const T half = fma(n, T{0.5}, kRounder<T>) - kRounder<T>;
  return near_one * power_of_two(half) * power_of_two(n - half);
}

template <class T>
struct Decomposed {
  T exponent;
  T mantissa;  // between sqrt(1/2) and sqrt(2)
};

template <class T>
DWELL_MATH Decomposed<T> decompose(T positive) {
  constexpr int kFraction = Format<T>::kFraction;
  const bool subnormal = positive < from_bits(Bits<T>{1} << kFraction);
  const Bits<T> root = to_bits(static_cast<T>(0x1.6a09e667f3bcdp-1));
  const Bits<T> moved = to_bits(positive * (subnormal ? static_cast<T>(0x1p60) : T{1})) + (to_bits(T{1}) - root);
  const T biased = from_bits(to_bits(kRounder<T>) + (moved >> kFraction)) - kRounder<T>;
  return {biased - (subnormal ? T{Format<T>::kBias + 60} : T{Format<T>::kBias}),
          from_bits((moved & ((Bits<T>{1} << kFraction) - 1)) + root)};
}

// log(m) = 2 atanh(s) with s = (m - 1) / (m + 1). pow multiplies the error by up to 1,000, so the first
// two terms are kept in double length.
template <class T>
DWELL_MATH Sum<T> long_log(T positive) {
  const Decomposed<T> x = decompose(positive);
  const T above = x.mantissa - 1;
  const Sum<T> below = exact_sum(x.mantissa, T{1});
  const T inverse = 1 / below.high;
  const T s = above * inverse;
  const T s_low = fma(-s, below.low, fma(-s, below.high, above)) * inverse;
  const Sum<T> square = exact_product(s, s);
  const Sum<T> cube = exact_product(square.high, s);
  const T cube_low = fma(3 * square.high, s_low, fma(square.low, s, cube.low));
  constexpr Sum<T> kThird = split<T>(0x1.5555555555555p-2, 0x1.5555555555555p-56);
  const Sum<T> factor = exact_sum(kThird.high, square.high * odd_series<5, (kSingle<T> ? 13 : 25)>(square.high));
  const Sum<T> tail = exact_product(cube.high, factor.high);
  const T tail_low = fma(cube_low, factor.high, fma(cube.high, factor.low + kThird.low, tail.low));
  const Sum<T> half = exact_sum(s, tail.high);
  const Sum<T> whole = exact_product(x.exponent, ln2<T>().high);
  const Sum<T> total = exact_sum(whole.high, 2 * half.high);
  const T low = fma(T{2}, half.low + (s_low + tail_low), fma(x.exponent, ln2<T>().low, whole.low) + total.low);
  return exact_sum(total.high, low);
}

template <class T>
DWELL_MATH bool is_whole(T v) {
  constexpr T kCoarse = static_cast<T>(Bits<T>{1} << Format<T>::kFraction);  // from here up, all are whole
  const T size = magnitude(v);
  return size >= kCoarse || (size + kCoarse) - kCoarse == size;
}

template <class T>
struct Angle {
  T rest;            // within pi/4
  unsigned quarter;  // turns of pi/2; the low two bits count
};

// The binary digits of 2/pi, 32 at a time, after 96 zeros.
DWELL_MATH_COLD unsigned two_over_pi(int word) {
  static constexpr unsigned kDigits[] = {
      0x00000000, 0x00000000, 0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041,
      0xfe5163ab, 0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e, 0xe88235f5,
      0x2ebb4484, 0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff, 0xde05980f,
      0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7, 0xebe5f17b, 0x3d0739f7,
      0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab};
  return kDigits[word];
}

// Reduces a large angle exactly: multiplies its mantissa by the 192 digits of 2/pi that matter.
DWELL_MATH_COLD Angle<double> reduce_large(double x) {
  using Wide = unsigned long long;
  const Wide mantissa = (to_bits(x) & ((Wide{1} << 52) - 1)) | Wide{1} << 52;
  const int first = static_cast<int>(to_bits(magnitude(x)) >> 52) - 1075 + 94;
  unsigned digits[6];
  for (int i = 0; i < 6; ++i) {
    const int word = first / 32 + 5 - i;
    digits[i] = static_cast<unsigned>((Wide{two_over_pi(word)} << 32 | two_over_pi(word + 1)) >> (32 - first % 32));
  }
  unsigned product[6] = {};
  for (int j = 0; j < 2; ++j) {
    Wide carry = 0;
    for (int i = 0; i + j < 6; ++i) {
      carry += Wide{digits[i]} * static_cast<unsigned>(mantissa >> (32 * j)) + product[i + j];
      product[i + j] = static_cast<unsigned>(carry);
      carry >>= 32;
    }
  }
  // The top two bits count quarter turns; the others, read as signed, are the fraction of one.
  const unsigned quarter = (product[5] + (1U << 29)) >> 30;
  Sum<double> turn{static_cast<int>(product[5] - (quarter << 30)) * 0x1p-30, 0};
  double weight = 0x1p-62;
  for (int i = 4; i >= 1; --i) {
    const Sum<double> next = exact_sum(turn.high, product[i] * weight);
    turn = {next.high, turn.low + next.low};
    weight *= 0x1p-32;
  }
  constexpr Sum<double> kHalfPi = half_pi<double>();
  const double rest = fma(turn.high, kHalfPi.high, fma(turn.low, kHalfPi.high, turn.high * kHalfPi.low));
  return x < 0 ? Angle<double>{-rest, 0U - quarter} : Angle<double>{rest, quarter};
}

template <class T>
DWELL_MATH Angle<T> reduce(T x) {
  if (magnitude(x) > static_cast<T>(kSingle<T> ? 0x1p15 : 0x1p30) && magnitude(x) < infinity<T>()) {
    const Angle<double> angle = reduce_large(x);
    return {static_cast<T>(angle.rest), angle.quarter};
  }
  constexpr T kThirdPart = static_cast<T>(kSingle<T> ? -0x1.ee59dap-50 : -0x1.f1976b7ed8fbcp-110);
  const T rounded = fma(x, static_cast<T>(0x1.45f306dc9c883p-1), kRounder<T>);
  const T n = kRounder<T> - rounded;
  return {fma(n, kThirdPart, fma(n, half_pi<T>().low, fma(n, half_pi<T>().high, x))),
          static_cast<unsigned>(to_bits(rounded))};
}

template <class T>
DWELL_MATH T sine(T rest, unsigned quarter) {
  const T z = -(rest * rest);
  const T odd = fma(rest * z, factorial_series<3, (kSingle<T> ? 9 : 17), 2>(z), rest);
  const T even = factorial_series<0, (kSingle<T> ? 10 : 16), 2>(z);
  const T value = (quarter & 1) != 0 ? even : odd;
  return (quarter & 2) != 0 ? -value : value;
}

}  // namespace detail

template <class T>
DWELL_MATH T exp(T x) {
  return detail::exp_of_sum(x, T{0});
}

template <class T>
DWELL_MATH T log(T x) {
  const detail::Decomposed<T> parts = detail::decompose(x);
  const T f = parts.mantissa - 1;
  const T s = f / (parts.mantissa + 1);
  const T z = s * s;
  // 2s = f - sf, which keeps the exact f as the leading term.
  const T small =
      fma(s, fma(2 * z, detail::odd_series<3, (kSingle<T> ? 9 : 21)>(z), -f), parts.exponent * detail::ln2<T>().low);
  const T value = fma(parts.exponent, detail::ln2<T>().high, f + small);
  const T special = x == 0 ? -infinity<T>() : (x > 0 ? x : not_a_number<T>());
  return x > 0 && x < infinity<T>() ? value : special;
}

// C's special cases, but a zero has no sign.
template <class T>
DWELL_MATH T pow(T x, T y) {
  const T size = magnitude(x);
  const detail::Sum<T> logarithm = detail::long_log(size);
  const detail::Sum<T> product = detail::exact_product(logarithm.high, y);
  T value = detail::exp_of_sum(product.high, fma(logarithm.low, y, product.low));
  value = size == 0 || size == infinity<T>() ? ((size == 0) == (y < 0) ? infinity<T>() : T{0}) : value;
  value = size == 1 ? T{1} : value;
  const bool whole = detail::is_whole(y);
  value = x < 0 && whole && !detail::is_whole(y * T{0.5}) ? -value : value;
  value = (x < 0 && !whole && size < infinity<T>()) || x != x || y != y ? not_a_number<T>() : value;
  return y == 0 || x == 1 ? T{1} : value;
}

template <class T>
DWELL_MATH T sin(T x) {
  const detail::Angle<T> angle = detail::reduce(x);
  return detail::sine(angle.rest, angle.quarter);
}

template <class T>
DWELL_MATH T cos(T x) {
  const detail::Angle<T> angle = detail::reduce(x);
  return detail::sine(angle.rest, angle.quarter + 1);
}

// C's special cases, but a zero has no sign.
template <class T>
DWELL_MATH T atan2(T y, T x) {
  const bool steep = magnitude(y) > magnitude(x);
  const T small = steep ? magnitude(x) : magnitude(y);
  const T large = steep ? magnitude(y) : magnitude(x);
  const T ratio = small == large ? (large == 0 ? T{0} : T{1}) : small / large;
  // Above a half, atan(t) = pi/4 + atan((t - 1) / (t + 1)), and t - 1 is exact.
  const bool turned = ratio > T{0.5};
  const T t = turned ? (ratio - 1) / (ratio + 1) : ratio;
  const T z = -(t * t);
  const T series = fma(t * z, detail::odd_series<3, (kSingle<T> ? 23 : 51)>(z), t);
  // The angle is a number of eighths of a turn, plus or minus the series.
  T eighths = turned ? T{1} : T{0};
  eighths = steep ? 2 - eighths : eighths;
  eighths = x < 0 ? 4 - eighths : eighths;
  const T half = eighths * T{0.5};
  const T angle =
      fma(half, detail::half_pi<T>().high, fma(half, detail::half_pi<T>().low, steep != (x < 0) ? -series : series));
  return y < 0 ? -angle : angle;
}

template <class T>
DWELL_MATH T tan(T x) {
  const detail::Angle<T> angle = detail::reduce(x);
  return detail::sine(angle.rest, angle.quarter) / detail::sine(angle.rest, angle.quarter + 1);
}

// In double length, so that a power of ten gives its exponent.
template <class T>
DWELL_MATH T log10(T x) {
  constexpr detail::Sum<T> kScale = detail::split<T>(0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57);
  const detail::Sum<T> natural = detail::long_log(x);
  const T value = fma(natural.high, kScale.high, fma(natural.high, kScale.low, natural.low * kScale.high));
  const T special = x == 0 ? -infinity<T>() : (x > 0 ? x : not_a_number<T>());
  return x > 0 && x < infinity<T>() ? value : special;
}

// Scaling by a power of two keeps the squares in range, and rounds nothing that could show.
template <class T>
DWELL_MATH T hypot(T a, T b) {
  constexpr T kFar = static_cast<T>(kSingle<T> ? 0x1p50 : 0x1p480);
  constexpr T kStep = static_cast<T>(kSingle<T> ? 0x1p90 : 0x1p600);
  const bool swapped = magnitude(b) > magnitude(a);
  const T large = magnitude(swapped ? b : a);
  const T scale = large > kFar ? 1 / kStep : (large < 1 / kFar ? kStep : T{1});
  const T back = large > kFar ? kStep : (large < 1 / kFar ? 1 / kStep : T{1});
  const T x = large * scale;
  const T y = (swapped ? a : b) * scale;
  const T value = square_root(fma(x, x, y * y)) * back;
  return magnitude(a) == infinity<T>() || magnitude(b) == infinity<T>() ? infinity<T>() : value;
}

}  // namespace dwell::math
