#include "ops/positions.h"

#include <algorithm>

namespace dwell::ops {

ir::Precision Positions::precision_for(std::initializer_list<Size> sizes) {
  const auto is_long = [](Size size) { return std::max(size.width, size.height) > kLongestExactSide / 4; };
  return std::ranges::any_of(sizes, is_long) ? ir::Precision::kF64 : ir::Precision::kF32;
}

// The store changes nothing, but tells the range.
NodeId Positions::whole(int64_t value) const {
  return stage_.store(stage_.uniform(static_cast<double>(value)), SampleType::kI32);
}

Positions::Index Positions::folded(NodeId position, NodeId side, Border border) const {
  const Positions& apply = *this;
  const NodeId zero = stage_.constant(0);
  const NodeId one = stage_.constant(1);
  const NodeId last = apply(Op::kSubtract, {side, one});
  const auto modulo = [&](NodeId period) {
    const NodeId turns = apply(Op::kFloor, {apply(Op::kDivide, {position, period})});
    return apply(Op::kSubtract, {position, apply(Op::kMultiply, {turns, period})});
  };
  if (border == Border::kWrap) return {modulo(side)};
  if (border == Border::kMirror || border == Border::kSymmetric) {
    const NodeId far = apply(Op::kAdd, {last, border == Border::kMirror ? last : side});  // where 0 comes again
    const NodeId phase = modulo(border == Border::kMirror ? apply(Op::kMax, {far, one}) : apply(Op::kAdd, {far, one}));
    return {apply(Op::kMin, {phase, apply(Op::kSubtract, {far, phase})})};
  }
  const NodeId clamped = apply(Op::kMin, {apply(Op::kMax, {position, zero}), last});
  return {clamped, border == Border::kConstant ? std::optional(apply(Op::kEqual, {clamped, position})) : std::nullopt};
}

NodeId Positions::read(ImageId image, int channel, const Index& x, const Index& y, NodeId fill) const {
  const NodeId sample = stage_.gather(image, channel, x.place, y.place, x.inside && y.inside);
  if (!x.present && !y.present) return sample;
  const NodeId one = stage_.constant(1);
  const NodeId present = stage_.apply(Op::kMultiply, {x.present.value_or(one), y.present.value_or(one)});
  return stage_.apply_in(ir::precision_of(stage_.lowering().format(image).type), Op::kSelect, {present, sample, fill});
}

NodeId blend(StageBuilder& stage, NodeId a, NodeId b, NodeId weight) {
  const SampleType samples = stage.format().type;
  const auto apply = [&](Op op, std::vector<NodeId> operands) {
    return stage.apply_in(ir::precision_of(samples), op, std::move(operands));
  };
  const NodeId mixed = apply(Op::kAdd, {a, apply(Op::kMultiply, {apply(Op::kSubtract, {b, a}), weight})});
  return info(samples).integer ? mixed : apply(Op::kSelect, {weight, mixed, a});
}

}  // namespace dwell::ops
