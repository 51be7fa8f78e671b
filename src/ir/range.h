// What is known of a value before any pixel is seen. It proves when narrower arithmetic is exact.
#pragma once

#include <limits>

#include "base/image.h"

namespace dwell::ir {

// A binary floating-point format.
struct NumberFormat {
  double units;     // 2 to the power of its significant bits
  double smallest;  // positive normal number
  double largest;
};

constexpr NumberFormat kHalf{0x1p11, 0x1p-14, 65504};
constexpr NumberFormat kSingle{0x1p24, 0x1p-126, std::numeric_limits<float>::max()};
constexpr NumberFormat kDouble{0x1p53, 0x1p-1022, std::numeric_limits<double>::max()};

// The default is "anything".
struct Range {
  double low = -kInfinity;
  double high = kInfinity;
  double step = 0;  // every value is a multiple of this power of two; 0 when none is known
  bool nan = true;
  bool ends_only = false;  // no value lies between low and high, as in a mask

  static Range of(SampleType type);
  static Range exactly(double value);

  [[nodiscard]] bool finite() const;
  [[nodiscard]] double magnitude() const;
  [[nodiscard]] bool whole() const { return step >= 1 && finite(); }

  // Whether storing to the integer `type` would change no value.
  [[nodiscard]] bool fits(SampleType type) const;

  // Whether `format` holds every value exactly. If so, whatever was rounded into this range was exact.
  [[nodiscard]] bool fits(const NumberFormat& format) const;
};

Range hull(const Range& a, const Range& b);

}  // namespace dwell::ir
