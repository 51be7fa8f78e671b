#include "ops/integer_sum.h"

#include <cmath>

#include "ops/stage_builder.h"
#include "ops/storage_types.h"

namespace dwell::ops {

void require_exact_sum(const Lowering& lowering, SampleType type, int64_t area) {
  // f64 holds a sum of this many samples exactly, and rounds its quotient to the right integer.
  const TypeInfo& from = info(type);
  const int64_t most = int64_t{1} << (from.bytes == 4 ? 20 : 36);
  if (area <= most) return;
  lowering.refuse("a window on {} holds at most {} samples, not {}; convert to f64 first", from.name, most, area);
}

void check_exact_sum(Lowering& lowering, ImageId input, int64_t area, bool mean, ImageId result) {
  if (lowering.format(input).type != SampleType::kI64) return;
  const double largest = std::floor(kLargestExact / static_cast<double>(mean ? 2 * area : area));
  require_within(lowering, input, {-largest, largest}, result,
                 fmt::format("an i64 sample is beyond {:.0f}, so f64 arithmetic may not add {} of them exactly; "
                             "convert(f64) first to have the sum rounded",
                             largest, area));
}

SampleType sum_type(SampleType samples) { return samples == SampleType::kI64 ? samples : SampleType::kI32; }

bool may_overflow_i32(SampleType type, int64_t area) {
  const ir::Range range = ir::Range::of(type);
  return sum_type(type) == SampleType::kI32 &&
         (range.low * static_cast<double>(area) < INT32_MIN || range.high * static_cast<double>(area) > INT32_MAX);
}

ImageId checked_i32(Lowering& lowering, ImageId sums) {
  require_within(lowering, sums, ir::Range::of(SampleType::kI32), sums,
                 "a sum does not fit in i32; give type=f64, which holds it exactly");
  return copy_stage(lowering, sums, SampleType::kI32);
}

namespace {

// An estimate in f32 is the rounded quotient or one less, and the remainder tells which.
NodeId corrected_quotient(StageBuilder& stage, NodeId sum, int64_t area) {
  const auto single = [&](Op op, std::vector<NodeId> operands) {
    return stage.apply_in(ir::Precision::kF32, op, std::move(operands));
  };
  const NodeId inverse = stage.constant(1 / static_cast<float>(area));
  const NodeId near = single(Op::kMultiply, {stage.store(sum, SampleType::kF32), inverse});
  const NodeId low = single(Op::kFloor, {near});
  const NodeId rest =
      stage.apply(Op::kSubtract, {sum, stage.apply(Op::kMultiply, {low, stage.constant(static_cast<double>(area))})});
  const NodeId odd = area % 2 == 0 ? stage.apply(Op::kAnd, {low, stage.constant(1)}) : stage.constant(0);
  const int64_t half = area / 2;
  const NodeId up =
      stage.apply(Op::kLess, {stage.constant(static_cast<double>(half)), stage.apply(Op::kAdd, {rest, odd})});
  return single(Op::kAdd, {low, up});
}

}  // namespace

// It lies on a tie or at least 1 / (2 * area) from one, so a small sum allows cheaper arithmetic than f64 division.
NodeId mean_of_integers(StageBuilder& stage, NodeId sum, int64_t area, SampleType type) {
  const auto divisor = static_cast<double>(area);
  const double largest = stage.range(sum).magnitude();
  if (!info(type).integer || largest >= 0x1p30 || largest / divisor >= 0x1p20)
    return stage.apply(Op::kDivide, {sum, stage.constant(divisor)});
  if (largest >= 0x1p22) return corrected_quotient(stage, sum, area);
  if (area % 2 == 0) return stage.apply_in(ir::Precision::kF32, Op::kDivide, {sum, stage.constant(divisor)});
  return stage.apply_in(ir::Precision::kF32, Op::kMultiply, {sum, stage.constant(static_cast<float>(1 / divisor))});
}

}  // namespace dwell::ops
