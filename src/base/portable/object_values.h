// Works out an object's columns from what was gathered of it. NVRTC compiles this file too.
#pragma once

#include "base/portable/objects.h"
#include "base/portable/totals.h"

namespace dwell::objects {

// Adds `sign` times `a` times `b` times 2^exponent.
DWELL_MATH void add_whole_product(const measure::FixedPoint& total, int sign, measure::Unsigned a, measure::Unsigned b,
                                  int exponent) {
  for (; a != 0; a >>= measure::kDigitWidth, exponent += measure::kDigitWidth) {
    int place = exponent;
    for (measure::Unsigned rest = b; rest != 0; rest >>= measure::kDigitWidth, place += measure::kDigitWidth) {
      const auto part = static_cast<measure::Long>((a & measure::kDigitMask) * (rest & measure::kDigitMask));
      total.add<Unshared>(sign * part, place);
    }
  }
}

// Of two coordinates of `count` pixels. The difference that it comes from is exact, and is rounded once.
DWELL_MATH_COLD double covariance(measure::FixedPoint products, measure::Unsigned first, measure::Unsigned second,
                                  unsigned count) {
  constexpr int kDigits = measure::FixedFormat::between(0, 125, false).digits;
  measure::Unsigned words[kDigits] = {};
  const measure::FixedPoint difference{words, 1, {0, kDigits, false}};
  for (int k = 0; k < products.format.digits; ++k)
    add_whole_product(difference, 1, products.word(k), count, k * measure::kDigitWidth);
  add_whole_product(difference, -1, first, second, 0);
  return measure::rounded<kDigits>(difference) / count / count;
}

class Object {
 public:
  // A row of the ledger. Its kPlainMean is left out.
  template <class Sum>
  DWELL_MATH Object(const Ledger<Sum>& ledger, unsigned number)
      : extent_(ledger[number].extent), words_(ledger.further(number)) {
    ledger.write_row(number, false, first_);
  }

  [[nodiscard]] DWELL_MATH bool has_pixels() const { return extent_.area != 0; }

  // The column's totals have at most kRoom digits.
  template <int kRoom = measure::FixedFormat::kMostDigits>
  [[nodiscard]] DWELL_MATH double value(const Column& column) const {
    if (static_cast<int>(column.property) < kColumns) return first_[static_cast<int>(column.property)];
    if (!has_pixels()) return first_[kLabelColumn] == 0 ? 0 : math::not_a_number<double>();
    const measure::FixedPoint total = column.totals[0].in(words_);
    const auto result = [&](measure::Kind kind) {
      return measure::result_of<kRoom>(kind, total, column.totals[1].in(words_), extent_.area);
    };
    switch (column.property) {
      case Property::kPerimeter: return perimeter(total);
      case Property::kRoundness: return 4 * kPi * extent_.area / (perimeter(total) * perimeter(total));
      case Property::kParent: return result(measure::Kind::kGreatest) > 0 ? result(measure::Kind::kGreatest) : 0;
      case Property::kMinimum: return result(measure::Kind::kLeast);
      case Property::kMaximum: return result(measure::Kind::kGreatest);
      case Property::kSum: return result(measure::Kind::kSum);
      case Property::kMean: return result(measure::Kind::kMean);
      case Property::kStd: return result(measure::Kind::kDeviation);
      case Property::kWeightedX:
      case Property::kWeightedY: return result(measure::Kind::kMoment);
      default: return of_ellipse(column);
    }
  }

 private:
  static constexpr double kPi = 3.141592653589793;

  DWELL_MATH static double perimeter(const measure::FixedPoint& halves) {
    constexpr double kRootOfTwo = 1.4142135623730951;
    return (static_cast<unsigned>(halves.word(0)) + static_cast<unsigned>(halves.word(0) >> 32) * kRootOfTwo) / 2;
  }

  // The one with the object's second moments.
  [[nodiscard]] DWELL_MATH double of_ellipse(const Column& column) const {
    const double xx = covariance(column.totals[0].in(words_), extent_.sum_x, extent_.sum_x, extent_.area);
    const double xy = covariance(column.totals[1].in(words_), extent_.sum_x, extent_.sum_y, extent_.area);
    const double yy = covariance(column.totals[2].in(words_), extent_.sum_y, extent_.sum_y, extent_.area);
    if (column.property == Property::kOrientation) {
      if (xx == yy) return xy > 0 ? kPi / 4 : -kPi / 4;
      return math::atan2(2 * xy, yy - xx) / 2;
    }
    const double gap = math::square_root((xx - yy) * (xx - yy) + 4 * xy * xy);
    const double major = (xx + yy + gap) / 2;
    const double minor = xx + yy > gap ? (xx + yy - gap) / 2 : 0;
    if (column.property == Property::kEccentricity) return major == 0 ? 0 : math::square_root(1 - minor / major);
    return 4 * math::square_root(column.property == Property::kMajorAxis ? major : minor);
  }

  Extent extent_;
  measure::Unsigned* words_;
  double first_[kColumns] = {};
};

}  // namespace dwell::objects
