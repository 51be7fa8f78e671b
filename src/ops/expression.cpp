#include "ops/expression.h"

#include <algorithm>
#include <map>
#include <utility>

namespace dwell::ops {
namespace {

void check_lists(const Term& term, bool inside_list) {
  const bool list = term.kind == Term::Kind::kList;
  if (list && inside_list)
    lang::fail_at(term.at, "a list gives the result's channels, so it cannot stand inside another");
  if (list && term.operands.size() > kMaxChannels) {
    lang::fail_at(term.at, "this list has {} elements, but an image has at most {} channels", term.operands.size(),
                  kMaxChannels);
  }
  for (const Term& operand : term.operands) check_lists(operand, inside_list || list);
}

ir::Precision precision_for(const Term& term, const Lowering& lowering, ImageId input) {
  const ImageId image = term.kind == Term::Kind::kSample ? lowering.resolve(term.image, input) : input;
  ir::Precision precision = ir::precision_of(lowering.format(image).type);
  for (const Term& operand : term.operands) precision = std::max(precision, precision_for(operand, lowering, input));
  return precision;
}

// How many channels wide a term is; 0 if it holds no image and no list.
int width_of(const Term& term, const Lowering& lowering, ImageId input) {
  if (term.kind == Term::Kind::kList) return static_cast<int>(term.operands.size());
  if (term.kind == Term::Kind::kSample)
    return term.channel ? 1 : lowering.format(lowering.resolve(term.image, input)).channels;
  int widest = 0;
  for (const Term& operand : term.operands) {
    const int width = width_of(operand, lowering, input);
    if (width > 1 && widest > 1 && width != widest) {
      lang::fail_at(term.at, "these operands have {} and {} channels; they must agree, or one must have 1", widest,
                    width);
    }
    widest = std::max(widest, width);
  }
  return widest;
}

class Evaluator {
 public:
  Evaluator(StageBuilder& stage, ImageId input, BorderRule rule)
      : stage_(stage), input_(input), rule_(std::move(rule)) {}

  NodeId lower(const Term& term, int channel) {
    switch (term.kind) {
      case Term::Kind::kNumber: return number(term.number);
      case Term::Kind::kChannel: return stage_.constant(channel);
      case Term::Kind::kList:
        return term.operands.size() == 1 ? lower(term.operands[0], 0) : lower(term.operands[channel], channel);
      case Term::Kind::kSample: return sample(term, channel);
      case Term::Kind::kApply: break;
    }
    if (term.operands.empty()) check_exact(term);
    std::vector<NodeId> operands;
    operands.reserve(term.operands.size());
    for (const Term& operand : term.operands) operands.push_back(lower(operand, channel));
    const NodeId result = stage_.apply(term.op, std::move(operands));
    stage_.lowering().count_operation(result);  // nodes are numbered as they are made
    return result;
  }

 private:
  // One uniform for a number, however many channels use it.
  NodeId number(const Number& value) {
    const auto [entry, added] = numbers_.try_emplace(&value, 0);
    if (added) entry->second = stage_.number(value);
    return entry->second;
  }

  NodeId fill_of(SampleType type) {
    const auto [entry, added] = fills_.try_emplace(type, 0);
    if (added) entry->second = stage_.fill(rule_, type);
    return entry->second;
  }

  void check_exact(const Term& coordinate) const {
    const Size size = stage_.lowering().size(input_);
    const int64_t side = coordinate.op == Op::kX || coordinate.op == Op::kWidth ? size.width : size.height;
    if (side <= kLongestExactSide || stage_.precision() == ir::Precision::kF64) return;
    lang::fail_at(coordinate.at, "f32 cannot hold every position along a side of {} exactly; add type=f64", side);
  }

  NodeId sample(const Term& term, int channel) {
    const Lowering& lowering = stage_.lowering();
    const ImageId image = lowering.resolve(term.image, input_);
    const PixelFormat format = lowering.format(image);
    const int wanted = term.channel.value_or(format.channels == 1 ? 0 : channel);
    if (wanted >= format.channels) {
      lang::fail_at(term.at, "there is no channel {}: this image has {} (counted from 0)", wanted, format.channels);
    }
    const bool same_size = lowering.size(image) == lowering.size(input_);
    if (!same_size && lowering.size(image) != Size{1, 1}) {
      lang::throw_at(DWELL_ERROR_SHAPE, term.at,
                     fmt::format("this image is {}, but must be {} like the stage's input, or 1x1",
                                 to_string(lowering.size(image)), to_string(lowering.size(input_))));
    }
    const NodeId fill = term.dx == 0 && term.dy == 0 ? stage_.constant(0) : fill_of(format.type);
    if (same_size) return stage_.shift(stage_.extend(stage_.load(image, wanted), rule_.border, fill), term.dx, term.dy);
    const NodeId everywhere = stage_.element(image, 0, 0, wanted);
    if (rule_.border != Border::kConstant) return everywhere;
    return if_inside(Op::kX, Op::kWidth, term.dx, if_inside(Op::kY, Op::kHeight, term.dy, everywhere, fill), fill);
  }

  // `value` where the position plus `offset` lies inside the image, else `fill`.
  NodeId if_inside(Op position, Op side, int offset, NodeId value, NodeId fill) {
    if (offset == 0) return value;
    const auto exact = [&](Op op, std::vector<NodeId> operands) {
      return stage_.apply_in(ir::Precision::kF64, op, std::move(operands));
    };
    const NodeId moved = exact(Op::kAdd, {exact(position, {}), stage_.constant(offset)});
    const NodeId inside =
        offset > 0 ? exact(Op::kLess, {moved, exact(side, {})}) : exact(Op::kLessEqual, {stage_.constant(0), moved});
    return stage_.apply(Op::kSelect, {inside, value, fill});
  }

  StageBuilder& stage_;
  ImageId input_;
  BorderRule rule_;
  std::map<const Number*, NodeId> numbers_;
  std::map<SampleType, NodeId> fills_;
};

}  // namespace

Lower bind_expression(Expression expression) {
  check_lists(expression.term, false);
  return [own = std::move(expression)](Lowering& lowering, ImageId input) {
    const PixelFormat format = lowering.format(input);
    StageBuilder stage(lowering, input,
                       std::max(stage_precision(format.type, own.type), precision_for(own.term, lowering, input)));
    const int width = width_of(own.term, lowering, input);
    std::vector<NodeId> channels(width == 0 ? format.channels : width);
    Evaluator evaluator(stage, input, own.rule);
    for (size_t c = 0; c < channels.size(); ++c) channels[c] = evaluator.lower(own.term, static_cast<int>(c));
    return stage.finish(std::move(channels), own.type.value_or(own.fallback.value_or(stage.float_type())));
  };
}

}  // namespace dwell::ops
