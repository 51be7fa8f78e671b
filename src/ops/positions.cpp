#include "ops/positions.h"

#include <algorithm>

namespace dwell::ops {

ir::Precision Positions::precision_for(std::initializer_list<Size> sizes) {
  const auto is_long = [](Size size) { return std::max(size.width, size.height) > kLongestExactSide / 8; };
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
    // Half a pixel outweighs the product's rounding.
    const NodeId middle = apply(Op::kAdd, {position, stage_.constant(0.5)});
    const NodeId turns = apply(Op::kFloor, {apply(Op::kMultiply, {middle, apply(Op::kDivide, {one, period})})});
    return apply(Op::kAdd, {apply(Op::kMultiply, {turns, apply(Op::kNegate, {period})}), position});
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

NodeId read_at(StageBuilder& stage, ImageId image, int channel, const Positions::Index& x, const Positions::Index& y,
               NodeId fill) {
  const NodeId sample = stage.gather(image, channel, x.place, y.place, x.inside && y.inside);
  const NodeId one = stage.constant(1);
  const NodeId present = stage.apply(Op::kMultiply, {x.present.value_or(one), y.present.value_or(one)});
  return picked(stage, present, sample, fill);
}

NodeId picked(StageBuilder& stage, NodeId condition, NodeId a, NodeId b) {
  return stage.apply_in(std::max(stage.precision_of(a), stage.precision_of(b)), Op::kSelect, {condition, a, b});
}

NodeId single_number(StageBuilder& stage, const Term& term, std::string_view what) {
  const Lowering& lowering = stage.lowering();
  if (term.kind == Term::Kind::kNumber) return stage.number(term.number);
  if (term.kind == Term::Kind::kApply && term.op != Op::kX && term.op != Op::kY) {
    std::vector<NodeId> operands;
    for (const Term& operand : term.operands) operands.push_back(single_number(stage, operand, what));
    return stage.apply(term.op, std::move(operands));
  }
  if (term.kind != Term::Kind::kSample || term.dx != 0 || term.dy != 0 || term.dz != 0)
    lang::fail_at(term.at, "{} must be one number for the whole image, such as a $value or a measurement", what);
  const ImageId image = lowering.resolve(term.image, stage.input());
  const int count = lowering.image(image).channels();
  const int channel = term.channel.value_or(0);
  if (lowering.size(image) != Size{1, 1} || channel >= count || (count > 1 && !term.channel)) {
    lang::fail_at(term.at, "{} needs one channel of a 1x1 image, as in found[0], but this image is {}", what,
                  to_string(lowering.shape(image)));
  }
  return count > kMaxChannels ? stage.element(image, 0, 0, 0, {.plane = channel}) : stage.element(image, 0, 0, channel);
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
