#include "ops/integer_sum.h"

#include "ops/stage_builder.h"

namespace dwell::ops {

void require_exact_sum(const Lowering& lowering, SampleType type, int64_t area) {
  // f64 holds a sum of this many samples exactly, and rounds its quotient to the right integer.
  const TypeInfo& from = info(type);
  const int64_t most = int64_t{1} << (from.bytes == 4 ? 20 : 36);
  if (area <= most) return;
  lowering.refuse("a window on {} holds at most {} samples, not {}; convert to f64 first", from.name, most, area);
}

bool sum_fits_i32(SampleType type, int64_t area) {
  const ir::Range range = ir::Range::of(type);
  return range.low * static_cast<double>(area) >= INT32_MIN && range.high * static_cast<double>(area) <= INT32_MAX;
}

ImageId checked_i32(Lowering& lowering, ImageId sums) {
  StageBuilder stage(lowering, sums, ir::Precision::kF64);
  NodeId lowest = stage.load(0);
  NodeId highest = lowest;
  for (int channel = 1; channel < stage.format().channels; ++channel) {
    lowest = stage.apply(Op::kMin, {lowest, stage.load(channel)});
    highest = stage.apply(Op::kMax, {highest, stage.load(channel)});
  }
  const NodeId outside = stage.apply(Op::kMax, {stage.apply(Op::kLess, {lowest, stage.constant(INT32_MIN)}),
                                                stage.apply(Op::kLess, {stage.constant(INT32_MAX), highest})});
  lowering.add_alarm(stage.finish({outside}, SampleType::kU8), sums,
                     "a sum does not fit in i32; give type=f64, which holds it exactly");
  return copy_stage(lowering, sums, SampleType::kI32);
}

}  // namespace dwell::ops
