// What can be asked of an object, and the totals that it is worked out from. NVRTC compiles this file too.
#pragma once

#include "base/portable/fixed_point.h"

namespace dwell::objects {

// Every table starts with the first ten.
enum class Property {
  kLabel,
  kArea,
  kLeft,
  kTop,
  kWidth,
  kHeight,
  kX,
  kY,
  kPlainMean,
  kTotal,
  kPerimeter,
  kRoundness,
  kMajorAxis,
  kMinorAxis,
  kOrientation,
  kEccentricity,
  kParent,
  kMinimum,  // these and the rest are of one channel of the intensity
  kMaximum,
  kSum,
  kMean,
  kStd,
  kWeightedX,
  kWeightedY,
};

constexpr int kColumns = 10;

// What each pixel gives to a total of its object. All but two are added up exactly.
enum class Term {
  kOutline,  // of the labels: its part of the perimeter
  kXX,
  kXY,
  kYY,
  kLeast,  // these and the rest are of a sample
  kGreatest,
  kSample,
  kSquare,
  kTimesX,
  kTimesY,
};

// Of a total among the further words that each object has.
struct Place {
  int first_word = 0;
  measure::FixedFormat format{};

  [[nodiscard]] DWELL_MATH measure::FixedPoint in(measure::Unsigned* words) const {
    return {words + first_word, 1, format};
  }
};

struct Column {
  Property property = Property::kLabel;
  Place totals[3]{};  // of the terms that it needs, in the order of Term
};

}  // namespace dwell::objects
