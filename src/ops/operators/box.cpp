// box_sum and box_mean.

#include "ir/evaluate.h"
#include "ops/integer_sum.h"
#include "ops/linear.h"

namespace dwell::ops {
namespace {

struct Box {
  ir::Window window;
  BorderRule rule;
  std::optional<SampleType> type;
  bool mean;
  lang::Position at;
};

ImageId float_box(const Box& box, Lowering& lowering, ImageId input) {
  StageBuilder stage(lowering, input, box.type);
  const auto ones = [&](int count) { return Coefficients::row(std::vector(count, 1.0), box.at); };
  const Separable filter(lowering, input, stage.precision(), ones(box.window.width), ones(box.window.height),
                         box.window, box.rule);
  const std::vector<NodeId> sums = filter.columns(stage);
  const NodeId divisor = stage.constant(box.mean ? static_cast<double>(box.window.area()) : 1);
  return stage.finish_each(box.type.value_or(stage.format().type), [&](int channel) {
    return stage.apply(Op::kDivide, {sums[channel], divisor});
  });
}

// The quotient of whole numbers, close enough that storing it as `type` rounds the exact one. It lies on
// a tie or at least 1 / (2 * area) from one, so a small sum allows cheaper arithmetic than f64 division.
NodeId quotient(StageBuilder& stage, NodeId sum, int64_t area, SampleType type) {
  const double largest = stage.range(sum).magnitude();
  const auto divisor = static_cast<double>(area);
  if (!info(type).integer || largest >= 0x1p22) return stage.apply(Op::kDivide, {sum, stage.constant(divisor)});
  if (area % 2 == 0) return stage.apply_in(ir::Precision::kF32, Op::kDivide, {sum, stage.constant(divisor)});
  return stage.apply_in(ir::Precision::kF32, Op::kMultiply, {sum, stage.constant(static_cast<float>(1 / divisor))});
}

// Works in f64, which the builder lowers to f32 wherever the sums allow it.
ImageId integer_box(const Box& box, Lowering& lowering, ImageId input) {
  const TypeInfo& from = info(lowering.format(input).type);
  const int64_t area = box.window.area();
  const double largest = ir::Range::of(from.type).magnitude();
  require_exact_sum(lowering, from.type, area);
  const bool checked = !box.mean && !box.type && !sum_fits_i32(from.type, area);
  const SampleType type = checked ? SampleType::kF64 : box.type.value_or(box.mean ? from.type : SampleType::kI32);
  const ir::Precision precision = stage_precision(from.type, type);
  const BorderRule rule{box.rule.border,
                        Number::of([=](double value) { return ir::round_to(precision, value); }, box.rule.value)};

  StageBuilder rows(lowering, input, ir::Precision::kF64);
  const ImageId row_sums = rows.finish_each(
      largest * box.window.width < ir::kSingle.units ? SampleType::kF32 : SampleType::kF64,
      [&](int channel) { return rows.over(Op::kWindowSum, box.window.row(), rows.extended(channel, rule)); });

  StageBuilder stage(lowering, input, ir::Precision::kF64);
  const NodeId fill = stage.apply(Op::kMultiply, {stage.fill(rule, from.type), stage.constant(box.window.width)});
  const ImageId result = stage.finish_each(type, [&](int channel) {
    const NodeId extended = stage.extend(stage.load(row_sums, channel), rule.border, fill);
    const NodeId sum = stage.over(Op::kWindowSum, box.window.column(), extended);
    return box.mean ? quotient(stage, sum, area, type) : sum;
  });
  return checked ? checked_i32(lowering, result) : result;
}

Lower bind_box(const Arguments& arguments, bool mean) {
  const Box box{arguments.rectangle(), arguments.border(), arguments.type(), mean, arguments.position("w")};
  return [box](Lowering& lowering, ImageId input) {
    return info(lowering.format(input).type).integer ? integer_box(box, lowering, input)
                                                     : float_box(box, lowering, input);
  };
}

}  // namespace

std::vector<Operator> box_operators() {
  return {
      {"box_sum", "The sum of a rectangle. For integers it is exact, and i32.", rectangle_parameters(),
       [](const Arguments& arguments) { return bind_box(arguments, false); }, kWindow},
      {"box_mean", "The mean of a rectangle. For integers it is the exact quotient, rounded.", rectangle_parameters(),
       [](const Arguments& arguments) { return bind_box(arguments, true); }, kSmoothing},
  };
}

}  // namespace dwell::ops
