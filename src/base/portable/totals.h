// The totals of a pass that measures, and the results that they give. NVRTC compiles this file too.
#pragma once

#include "base/portable/fixed_point.h"

namespace dwell::measure {

// Of a value v. Sums are exact, and are rounded once.
enum class Kind {
  kSum,
  kMean,       // a second value is 1 for the pixels that count, and 0, like v, for the rest
  kDeviation,  // likewise
  kMoment,     // the sum of v times a second value, over the sum of v; NaN if that is 0
  kLeast,      // NaN is ignored; with no other sample, NaN
  kGreatest,
  kFirstLeast,  // of an f32 v: its first place in the reading order of the measured axes; with no sample, -1
  kFirstGreatest,
  kAlarm,  // the result is a u32 in pinned memory, which becomes 1 if a v is not 0, and is otherwise left alone
};

// A thread has neighbouring columns, so their totals lie apart, and those of neighbouring threads together.
constexpr int kColumnGroup = 16;

constexpr Long column_totals(Long width) { return (width + kColumnGroup - 1) / kColumnGroup * kColumnGroup; }

DWELL_MATH Long column_place(unsigned x, Long totals) {
  return x % kColumnGroup * (totals / kColumnGroup) + x / kColumnGroup;
}

// `count` is that of the pixels. `second` is the total of v's squares or products, if the kind has those.
template <int kRoom>
DWELL_MATH double result_of(Kind kind, const FixedPoint& first, const FixedPoint& second, unsigned count) {
  constexpr Unsigned kSign = Unsigned{1} << 63;
  const Unsigned key = first.word(0);
  const double extreme = math::from_bits((key & kSign) != 0 ? key ^ kSign : ~key);  // 0 gives NaN
  switch (kind) {
    case Kind::kSum: return rounded<kRoom>(first);
    case Kind::kMean: return rounded<kRoom>(first) / count;
    case Kind::kDeviation: return deviation<kRoom>(first, second, count);
    case Kind::kMoment: {
      const double weight = rounded<kRoom>(first);
      return weight == 0 ? math::not_a_number<double>() : rounded<kRoom>(second) / weight;
    }
    case Kind::kLeast: return 0 - extreme;
    case Kind::kGreatest: return extreme;
    case Kind::kFirstLeast:
    case Kind::kFirstGreatest: return key == 0 ? -1.0 : static_cast<unsigned>(~key);
    case Kind::kAlarm: break;
  }
  return 0;
}

}  // namespace dwell::measure
