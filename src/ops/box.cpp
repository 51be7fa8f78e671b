#include "ops/box.h"

#include "ir/evaluate.h"
#include "ops/integer_sum.h"
#include "ops/linear.h"

namespace dwell::ops {
namespace {

ImageId float_box(const Box& box, Lowering& lowering, ImageId input) {
  StageBuilder stage(lowering, input, box.type);
  const auto ones = [&](int count) { return Coefficients::row(std::vector(count, 1.0), box.at); };
  const Cuboid window = box.rectangle.on(lowering, input);
  TapLists lists{ones(window.slice.width), ones(window.slice.height)};
  if (window.depth > 1) lists.deep = ones(window.depth);
  const Separable filter(lowering, input, stage.precision(), lists, box.rectangle.anchor, box.rule);
  const std::vector<NodeId> sums = filter.columns(stage);
  const NodeId divisor = stage.constant(box.mean ? static_cast<double>(window.samples()) : 1);
  return stage.finish_each(box.type.value_or(stage.format().type), [&](int channel) {
    return stage.apply(Op::kDivide, {sums[channel], divisor});
  });
}

// Works in f64, which the builder lowers to f32 wherever the sums allow it.
ImageId integer_box(const Box& box, Lowering& lowering, ImageId input) {
  const TypeInfo& from = info(lowering.format(input).type);
  const Cuboid window = box.rectangle.on(lowering, input);
  const int64_t area = window.samples();
  const double largest = ir::Range::of(from.type).magnitude();
  require_exact_sum(lowering, from.type, area);
  const bool checked = !box.mean && !box.type && may_overflow_i32(from.type, area);
  const SampleType type = checked ? SampleType::kF64 : box.type.value_or(box.mean ? from.type : sum_type(from.type));
  const ir::Precision precision = stage_precision(from.type, type);
  const BorderRule rule{box.rule.border,
                        Number::of([=](double value) { return ir::round_to(precision, value); }, box.rule.value)};

  const auto sums_of = [&](int count) {
    return largest * count < ir::kSingle.units ? SampleType::kF32 : SampleType::kF64;
  };
  // A sum of `count` samples, and what it comes to outside a constant border.
  const auto extended = [&](StageBuilder& stage, ImageId sums, int channel, int count) {
    const NodeId fill = stage.apply(Op::kMultiply, {stage.fill(rule, from.type), stage.constant(count)});
    return stage.extend(stage.load(sums, channel), rule.border, fill);
  };

  ImageId depth_sums = input;
  if (window.depth > 1) {
    StageBuilder deep(lowering, input, ir::Precision::kF64);
    depth_sums = deep.finish_each(sums_of(window.depth),
                                  [&](int channel) { return deep.over_depth(Op::kWindowSum, channel, window, rule); });
  }

  StageBuilder rows(lowering, input, ir::Precision::kF64);
  const int in_a_row = window.depth * window.slice.width;
  const ImageId row_sums = rows.finish_each(sums_of(in_a_row), [&](int channel) {
    return rows.over(Op::kWindowSum, window.slice.row(), extended(rows, depth_sums, channel, window.depth));
  });

  StageBuilder stage(lowering, input, ir::Precision::kF64);
  const ImageId result = stage.finish_each(type, [&](int channel) {
    const NodeId sum = stage.over(Op::kWindowSum, window.slice.column(), extended(stage, row_sums, channel, in_a_row));
    return box.mean ? mean_of_integers(stage, sum, area, type) : sum;
  });
  check_exact_sum(lowering, input, area, box.mean, result);
  return checked ? checked_i32(lowering, result) : result;
}

}  // namespace

ImageId add_box(const Box& box, Lowering& lowering, ImageId input) {
  return info(lowering.format(input).type).integer ? integer_box(box, lowering, input)
                                                   : float_box(box, lowering, input);
}

}  // namespace dwell::ops
