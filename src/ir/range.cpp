#include "ir/range.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace dwell::ir {

Range Range::of(SampleType type) {
  const TypeInfo& about = info(type);
  return about.integer ? Range{about.lowest, about.highest, 1, false} : Range{};
}

Range Range::exactly(double value) {
  if (std::isnan(value)) return {};
  if (std::isinf(value)) return {value, value, 0, false};
  if (value == 0) return {0, 0, 0x1p100, false};  // a multiple of anything
  int exponent = 0;
  const auto digits = static_cast<uint64_t>(std::ldexp(std::frexp(std::abs(value), &exponent), 53));
  return {value, value, std::ldexp(static_cast<double>(digits & (0 - digits)), exponent - 53), false};
}

bool Range::finite() const { return !nan && std::isfinite(low) && std::isfinite(high); }

double Range::magnitude() const { return std::max(std::abs(low), std::abs(high)); }

bool Range::fits(SampleType type) const { return whole() && low >= info(type).lowest && high <= info(type).highest; }

bool Range::fits(const NumberFormat& format) const {
  return finite() && step >= format.smallest && magnitude() <= format.largest && magnitude() < step * format.units;
}

Range hull(const Range& a, const Range& b) {
  Range both{std::min(a.low, b.low), std::max(a.high, b.high), std::min(a.step, b.step), a.nan || b.nan};
  const auto is_end = [&](double value) { return value == both.low || value == both.high; };
  const auto has_ends_only = [&](const Range& part) {
    return (part.ends_only || part.low == part.high) && is_end(part.low) && is_end(part.high);
  };
  both.ends_only = has_ends_only(a) && has_ends_only(b);
  return both;
}

}  // namespace dwell::ir
