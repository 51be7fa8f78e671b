// Exact sums in memory, to which threads may add in any order. NVRTC compiles this file too.
//
// `Atomics` has add, raise (to a maximum) and set_bits, for a place that other threads change too.
#pragma once

#include "base/portable_math.h"

namespace dwell::measure {

using Long = long long;
using Unsigned = unsigned long long;

// So a word has room for the carries of 2^33 terms, and their sign.
constexpr int kDigitWidth = 30;
constexpr Unsigned kDigitMask = (Unsigned{1} << kDigitWidth) - 1;

// Digit k counts units of 2^(kDigitWidth * (first + k)), and the last takes all that is higher.
struct FixedFormat {
  static constexpr int kMostDigits = 141;  // for the squares of any f64

  int first = 0;
  int digits = 1;
  bool infinities = false;  // a word after the digits notes them

  // For sums below 2^high in magnitude, of multiples of 2^low.
  static constexpr FixedFormat between(int low, int high, bool infinities) {
    const int first = (low - (low < 0 ? kDigitWidth - 1 : 0)) / kDigitWidth;
    const int above = high - first * kDigitWidth - 62;
    return {first, 1 + (above > 0 ? (above + kDigitWidth - 1) / kDigitWidth : 0), infinities};
  }

  [[nodiscard]] constexpr int words() const { return digits + (infinities ? 1 : 0); }
};

// A finite f64, as `whole` times 2^exponent.
struct Scaled {
  Long whole;
  int exponent;

  DWELL_MATH explicit Scaled(double value) {
    constexpr Long kLeadingBit = Long{1} << 52;
    const Unsigned bits = math::to_bits(value);
    const int biased = static_cast<int>(bits >> 52 & 0x7FF);
    const Long significand = static_cast<Long>(bits & (kLeadingBit - 1)) | (biased == 0 ? 0 : kLeadingBit);
    whole = value < 0 ? -significand : significand;
    exponent = (biased == 0 ? 1 : biased) - 1075;
  }
};

// Zero words make a zero.
struct FixedPoint {
  // NaN sets both, since it is also the sum of the two.
  static constexpr Unsigned kPlusInfinity = 1;
  static constexpr Unsigned kMinusInfinity = 2;

  Unsigned* words;
  Long step;  // from one to the next
  FixedFormat format;

  [[nodiscard]] DWELL_MATH Unsigned& word(int k) const { return words[k * step]; }

  // Adds `number` times 2^exponent.
  template <class Atomics>
  DWELL_MATH void add(Long number, int exponent = 0) const {
    const int last = format.digits - 1;
    int place = exponent - format.first * kDigitWidth;
    Unsigned rest = number < 0 ? 0 - static_cast<Unsigned>(number) : number;
    if (place < 0) rest >>= -place;
    place = place < 0 ? 0 : place;
    for (int k = place / kDigitWidth < last ? place / kDigitWidth : last; rest != 0; ++k) {
      const int shift = place > k * kDigitWidth ? place - k * kDigitWidth : 0;
      const Unsigned part = k == last ? rest << shift : rest << shift & kDigitMask;
      if (part != 0) Atomics::add(word(k), number < 0 ? 0 - part : part);
      rest = k == last ? 0 : rest >> (kDigitWidth - shift);
    }
  }

  // Adds `value` times 2^scale.
  template <class Atomics>
  DWELL_MATH_COLD static void add_real(FixedPoint total, double value, int scale = 0) {
    if (value * 0 != 0) {
      return Atomics::set_bits(total.word(total.format.digits),
                               (value < 0 ? 0 : kPlusInfinity) | (value > 0 ? 0 : kMinusInfinity));
    }
    const Scaled number(value);
    total.add<Atomics>(number.whole, number.exponent + scale);
  }

  // Also where f64 would overflow or underflow.
  template <class Atomics>
  DWELL_MATH_COLD static void add_product(FixedPoint total, double a, double b) {
    if (a * 0 + b * 0 != 0) return add_real<Atomics>(total, a * b);
    const Scaled left(a);
    const Scaled right(b);
    const auto x = static_cast<double>(left.whole);
    const auto y = static_cast<double>(right.whole);
    const double error = math::fma(x, y, -(x * y));
    add_real<Atomics>(total, x * y, left.exponent + right.exponent);
    if (error != 0) add_real<Atomics>(total, error, left.exponent + right.exponent);
  }

  // Zero, an infinity or NaN.
  [[nodiscard]] DWELL_MATH double not_finite() const {
    const Unsigned noted = format.infinities ? word(format.digits) : 0;
    const double infinity = math::infinity<double>();
    return ((noted & kPlusInfinity) != 0 ? infinity : 0) - ((noted & kMinusInfinity) != 0 ? infinity : 0);
  }
};

// Takes a number's digits from the lowest up, and rounds it to the nearest f64, ties to even.
class DigitRounder {
 public:
  DWELL_MATH void take(unsigned digit, int place) {
    recent_ = {Unsigned{digit} << kDigitWidth | recent_.upper >> kDigitWidth,
               static_cast<unsigned>(recent_.upper & kDigitMask), recent_.inexact || recent_.lower != 0, place - 1};
    if (digit != 0) top_ = recent_;
  }

  [[nodiscard]] DWELL_MATH double rounded() const { return scaled(leading(), top_.place * kDigitWidth); }

  // The rounded number's root over `divisor`. Only that has to lie in f64's range.
  [[nodiscard]] DWELL_MATH double root_over(double divisor) const {
    return scaled(::sqrt(leading()) / divisor, top_.place * (kDigitWidth / 2));
  }

 private:
  // The rounded number, in units of the second digit.
  [[nodiscard]] DWELL_MATH double leading() const {
    if (top_.upper == 0) return 0;
    // The three digits have 61 to 90 bits. Those that do not fit stay noted in the lowest.
    const int length = static_cast<int>(math::to_bits(static_cast<double>(top_.upper >> kDigitWidth)) >> 52) - 1022;
    const bool inexact = top_.inexact || (top_.lower & ((1U << length) - 1)) != 0;
    const Unsigned bits = top_.upper << (kDigitWidth - length) | top_.lower >> length | (inexact ? 1 : 0);
    return static_cast<double>(bits) * two_to(length - kDigitWidth);
  }

  // Three digits, and whether any below them is not zero.
  struct Window {
    Unsigned upper;
    unsigned lower;
    bool inexact;
    int place;  // of the second
  };

  DWELL_MATH static double two_to(int exponent) {
    exponent = exponent < -1022 ? -1022 : (exponent > 1023 ? 1023 : exponent);
    return math::from_bits(static_cast<Unsigned>(exponent + 1023) << 52);
  }

  DWELL_MATH static double scaled(double value, int exponent) {
    return value * two_to(exponent / 2) * two_to(exponent - exponent / 2);
  }

  Window recent_{};
  Window top_{};
};

// A sum of at most kRoom digits, with its carries done.
template <int kRoom>
struct Magnitude {
  unsigned digits[kRoom + 2];
  int first;
  int count;
  bool negative;

  DWELL_MATH explicit Magnitude(const FixedPoint& total)  // NOLINT(*-member-init): only `count` digits are read
      : first(total.format.first), count(total.format.digits + 2) {
    const auto word = [&](int k) { return k < total.format.digits ? static_cast<Long>(total.word(k)) : 0; };
    Long carry = 0;
    for (int k = 0; k < count; ++k, carry >>= kDigitWidth) digits[k] = (carry += word(k)) & kDigitMask;
    negative = carry < 0;
    carry = 0;
    for (int k = 0; negative && k < count; ++k, carry >>= kDigitWidth) digits[k] = (carry -= digits[k]) & kDigitMask;
  }

  [[nodiscard]] DWELL_MATH Unsigned at(int place) const {
    return place >= first && place < first + count ? digits[place - first] : 0;
  }
};

template <int kRoom>
DWELL_MATH double rounded(const FixedPoint& total) {
  if (const double beyond = total.not_finite(); beyond != 0) return beyond;
  if (total.format.digits == 1 && total.format.first == 0) return static_cast<double>(static_cast<Long>(total.word(0)));
  const Magnitude<kRoom> number(total);
  DigitRounder rounder;
  for (int k = 0; k < number.count; ++k) rounder.take(number.digits[k], number.first + k);
  return number.negative ? -rounder.rounded() : rounder.rounded();
}

// sqrt(count * squares - sum * sum) / count. The root's argument is rounded once.
template <int kRoom>
DWELL_MATH double deviation(const FixedPoint& sum, const FixedPoint& squares, unsigned count) {
  if (sum.not_finite() != 0 || squares.not_finite() != 0) return math::not_a_number<double>();
  const Magnitude<kRoom> a(sum);
  const Magnitude<kRoom> b(squares);
  // Only these of the sum's digits count. A format for any float has many more.
  int low = 0;
  int high = a.count - 1;
  while (kRoom > 2 && high > 0 && a.digits[high] == 0) --high;
  while (kRoom > 2 && low < high && a.digits[low] == 0) ++low;
  const int square_first = 2 * a.first;
  const int first = square_first + 2 * low < b.first ? square_first + 2 * low : b.first;
  DigitRounder rounder;
  Long carry = 0;
  for (int place = first; place < b.first + b.count + 2 || place < square_first + 2 * high + 2; ++place) {
    Long digit = carry + static_cast<Long>(b.at(place) * count);
    carry = 0;
    const int k = place - square_first;
    for (int i = k - high > low ? k - high : low; i <= high && k - i >= low; ++i) {
      const Unsigned product = Unsigned{a.digits[i]} * a.digits[k - i];
      digit -= static_cast<Long>(product & kDigitMask);
      carry -= static_cast<Long>(product >> kDigitWidth);
    }
    rounder.take(digit & kDigitMask, place);
    carry += digit >> kDigitWidth;
  }
  return rounder.root_over(count);
}

}  // namespace dwell::measure
