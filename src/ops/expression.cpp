#include "ops/expression.h"

#include <algorithm>
#include <map>
#include <utility>

#include "ops/bits.h"

namespace dwell::ops {
namespace {

void check_lists(const Term& term, bool inside_list) {
  const bool list = term.kind == Term::Kind::kList;
  if (list && inside_list)
    lang::fail_at(term.at, "a list gives the result's channels, so it cannot stand inside another");
  if (list && term.operands.size() > kMaxPlanes) {
    lang::fail_at(term.at, "this list has {} elements, but an image has at most {} channels", term.operands.size(),
                  kMaxPlanes);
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
    return term.channel ? 1 : lowering.image(lowering.resolve(term.image, input)).channels();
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

// Whether one stage can serve all channels: no list in it has an expression of its own for each.
bool treats_channels_alike(const Term& term) {
  if (term.kind == Term::Kind::kList && term.operands.size() > 1) return term.constant();
  return std::ranges::all_of(term.operands, treats_channels_alike);
}

class Evaluator {
 public:
  static constexpr int kEach = ir::Place::kOwn;  // as a channel: the plane that the stage is run for

  Evaluator(StageBuilder& stage, ImageId input, BorderRule rule)
      : stage_(stage), input_(input), rule_(std::move(rule)) {}

  NodeId lower(const Term& term, int channel) {
    switch (term.kind) {
      case Term::Kind::kNumber: return number(term.number);
      case Term::Kind::kChannel: return channel == kEach ? stage_.apply(Op::kPlane, {}) : stage_.constant(channel);
      case Term::Kind::kList:
        if (term.operands.size() == 1) return lower(term.operands[0], 0);
        return channel == kEach ? entry_of(term) : lower(term.operands[channel], channel);
      case Term::Kind::kSample: return sample(term, channel);
      case Term::Kind::kBits: return bits(term, channel);
      case Term::Kind::kLateNeighbour:
      case Term::Kind::kLatePick: bug("a term was not settled");
      case Term::Kind::kApply: break;
    }
    if (term.operands.empty()) return coordinate(term);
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

  NodeId bits(const Term& term, int channel) {
    const auto item = [&](const Term& operand) {
      const bool picks = operand.kind == Term::Kind::kList && channel != kEach && operand.constant();
      return picks ? &operand.operands[operand.operands.size() == 1 ? 0 : channel] : &operand;
    };
    const ir::Precision outer = stage_.precision();
    const NodeId result = stage_.in_precision(ir::Precision::kF64, [&] {
      return lower_bits(stage_, term, {item(term.operands[0]), item(term.operands[1])}, precision_, outer,
                        [&](const Term& operand) { return lower(operand, channel); });
    });
    stage_.lowering().count_operation(result);
    return stage_.store(result, stage_.float_type());
  }

  // Under a bit operator, it gets the range that check_exact has proved.
  NodeId coordinate(const Term& term) {
    check_exact(term);
    const NodeId node = stage_.apply(term.op, {});
    if (stage_.precision() == precision_) return node;
    const bool is_position = term.op == Op::kX || term.op == Op::kY || term.op == Op::kZ;
    return stage_.apply(Op::kMin, {node, stage_.constant(kLongestExactSide - (is_position ? 1 : 0))});
  }

  NodeId entry_of(const Term& list) {
    std::vector<Number> numbers;
    for (const Term& item : list.operands) numbers.push_back(item.number);
    const Size size{std::ssize(numbers), 1};
    return stage_.look_up(stage_.table(Coefficients::of(std::move(numbers), size, list.at)), 0,
                          stage_.apply(Op::kPlane, {}));
  }

  void check_exact(const Term& coordinate) const {
    const Size size = stage_.lowering().size(input_);
    int64_t side = coordinate.op == Op::kX || coordinate.op == Op::kWidth ? size.width : size.height;
    if (coordinate.op == Op::kZ || coordinate.op == Op::kDepth) side = stage_.lowering().stack(input_).depth;
    if (side <= kLongestExactSide || precision_ == ir::Precision::kF64) return;
    lang::fail_at(coordinate.at, "f32 cannot hold every position along a side of {} exactly; add type=f64", side);
  }

  NodeId sample(const Term& term, int channel) {
    const Lowering& lowering = stage_.lowering();
    ImageId image = lowering.resolve(term.image, input_);
    const int count = lowering.image(image).channels();
    const int wanted = term.channel.value_or(count == 1 ? 0 : channel);
    if (wanted >= count)
      lang::fail_at(term.at, "there is no channel {}: this image has {} (counted from 0)", wanted, count);
    if (term.dy != 0) require_rows(lowering, input_, fmt::format("an offset dy of {}", term.dy));
    const Size own = lowering.size(image);
    const Size size = lowering.size(input_);
    if ((own.width != size.width && own.width != 1) || (own.height != size.height && own.height != 1)) {
      lang::throw_at(DWELL_ERROR_SHAPE, term.at,
                     fmt::format("this image is {}, but must be {} like the stage's input, or 1 along an axis",
                                 to_string(own), to_string(size)));
    }
    if (own != size && own != Size{1, 1} && (term.dx != 0 || term.dy != 0)) {
      StageBuilder copy(stage_.lowering(), image, std::nullopt);  // some borders can be read only in memory
      copy.resize_like(input_);
      image = copy.finish_each(copy.format().type, [&](int each) { return copy.spread(image, each); });
    }
    const bool same_size = lowering.size(image) == size;
    const bool is_moved = term.dx != 0 || term.dy != 0 || term.dz != 0;
    const NodeId fill = stage_.in_precision(
        precision_, [&] { return is_moved ? stage_.fill(rule_, lowering.format(image).type) : stage_.constant(0); });
    const NodeId value = stage_.in_slice(term.dz, rule_.border, fill, [&](ir::Place place) {
      const bool has_planes = count > kMaxChannels;
      if (has_planes) place.plane = wanted;
      const int in_pixel = has_planes ? 0 : wanted;
      return stage_.spread(image, in_pixel, place);
    });
    if (same_size) return stage_.shift(stage_.extend(value, rule_.border, fill), term.dx, term.dy);
    if (rule_.border != Border::kConstant) return value;
    return if_inside(Op::kX, Op::kWidth, term.dx, if_inside(Op::kY, Op::kHeight, term.dy, value, fill), fill);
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
  ir::Precision precision_ = stage_.precision();  // its own, which bit operators leave for a while
  ImageId input_;
  BorderRule rule_;
  std::map<const Number*, NodeId> numbers_;
};

}  // namespace

Lower bind_expression(Expression expression) {
  check_lists(expression.term, false);
  return [own = std::move(expression)](Lowering& lowering, ImageId input) {
    const PixelFormat format = lowering.format(input);
    StageBuilder stage(lowering, input,
                       std::max(stage_precision(format.type, own.type), precision_for(own.term, lowering, input)));
    const int width = width_of(own.term, lowering, input);
    const int count = width == 0 ? lowering.image(input).channels() : width;
    Evaluator evaluator(stage, input, own.rule);
    std::vector<NodeId> channels;
    stage.mix_channels();
    if (count > kMaxChannels && treats_channels_alike(own.term)) {
      stage.broadcast({.planes = count});
      channels.push_back(evaluator.lower(own.term, Evaluator::kEach));
    } else {
      for (int channel = 0; channel < count; ++channel) channels.push_back(evaluator.lower(own.term, channel));
    }
    return stage.finish(std::move(channels), own.type.value_or(own.fallback.value_or(stage.float_type())));
  };
}

}  // namespace dwell::ops
