#include "ops/samples.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "ops/expression.h"
#include "ops/storage_types.h"

namespace dwell::ops {
namespace {

// A row or a column of positions has none.
std::string_view columns_for(const Axes& along) {
  if (!along.has(Axis::kX) || !along.has(Axis::kY)) return "";
  if (along.has(Axis::kZ)) return along.has(Axis::kC) ? "x\ty\tz\tc" : "x\ty\tz";
  return along.has(Axis::kC) ? "x\ty\tc" : "x\ty";
}

// An image of small integers, which is not 0 where `mask` holds.
Lower bind_mask(const Term& mask) {
  const bool compares = mask.kind == Term::Kind::kApply && ir::traits_of(mask.op).has(ir::OpTraits::kCompares);
  const Term test = compares ? mask : applied(Op::kNotEqual, mask.at, {mask, literal(0, mask.at)});
  Lower flags = bind_expression({.term = test, .fallback = SampleType::kU8});
  if (!mask.is_image()) return flags;
  return [name = mask.image, flags = std::move(flags)](Lowering& lowering, ImageId input) {
    const ImageId image = lowering.resolve(name, input);
    const TypeInfo& type = info(lowering.format(image).type);
    const bool serves = type.integer && type.bytes <= 2 && lowering.size(image) == lowering.size(input);
    return serves ? image : flags(lowering, input);
  };
}

}  // namespace

Parameter axis_parameter() {
  return {"axis", Parameter::Use::kNamed, "letters of zyxc", "yx", "The axes to go along, in any order."};
}

std::vector<Parameter> with_samples(std::vector<Parameter> own) {
  own.push_back(axis_parameter());
  own.push_back({"mask", Parameter::Use::kNamed, "expression", "all samples",
                 "Only samples count where this image or expression is not 0."});
  return with_type(std::move(own));
}

Axes measured_axes(const Arguments& arguments) {
  const std::string word = arguments.given("axis") ? arguments.word("axis").value_or("") : "yx";
  std::string letters = "xyzc";
  std::erase_if(letters, [&](char one) { return word.find(one) == std::string::npos; });
  if (!word.empty() && letters.size() == word.size()) return Axes(letters);
  if (word.find('t') != std::string::npos && word.size() == letters.size() + 1) {
    lang::fail_at(arguments.position("axis"),
                  "axis cannot have t, as a batch gives what its frames give one by one; over frames, use running_sum, "
                  "running_mean, running_min or running_max");
  }
  lang::fail_at(arguments.position("axis"),
                "axis must be a word of different letters among z, y, x and c, as in axis=y");
}

ImageId with_axes(Lowering& lowering, ImageId input, const Axes& along) {
  if (along.has(Axis::kY) && !along.has(Axis::kX)) require_rows(lowering, input, "axis=y");
  return along.has(Axis::kZ) ? with_depth(lowering, input) : input;
}

Traits traits_along(const Arguments& arguments, Traits traits) {
  const Axes along = measured_axes(arguments);
  const bool x = along.has(Axis::kX);
  const bool y = along.has(Axis::kY);
  traits.sees_size = traits.sees_size && (x || y);
  traits.needs_image = traits.needs_image && (x || y) && !along.has(Axis::kZ) && !along.has(Axis::kC);
  traits.gives_row = traits.gives_row || (traits.measures && y && !x);
  traits.measures = traits.measures && x && y;
  if (!traits.columns.empty()) traits.columns = columns_for(along);
  return traits;
}

Samples::Samples(Lowering& graph, ImageId input, Axes axes, std::optional<ImageId> flags)
    : lowering(graph), image(input), along(axes), mask(flags), type(graph.format(input).type) {
  // Each stage that reads an i64 image checks all of it.
  if (type == SampleType::kI64 && !is_one_measure()) image = widened(lowering, image);
  if (!mask) return;
  const int own = lowering.image(image).channels();
  const int other = lowering.image(*mask).channels();
  if (own != other && own != 1 && other != 1)
    lowering.refuse("the image has {} channels and its mask {}; they must agree, or one must have 1", own, other);
  std::ignore = lowering.broadcast(lowering.stack(image), lowering.stack(*mask));
}

int64_t Samples::length(Axis axis) const {
  return std::max(lowering.shape(image).extents()[axis], lowering.shape(mask.value_or(image)).extents()[axis]);
}

std::vector<Spot> Samples::spots() const {
  if (channels() > kMaxChannels) return {Spot{}};
  std::vector<Spot> all(channels());
  for (int channel = 0; channel < channels(); ++channel) all[channel].channel = channel;
  return all;
}

NodeId Samples::read(StageBuilder& stage, ImageId other, const Spot& spot) {
  const Stack& stack = stage.lowering().stack(other);
  const ir::Place place{.z = stack.depth > 1 ? spot.z : ir::Place::kOwn,
                        .plane = stack.planes > 1 ? spot.channel : ir::Place::kOwn};
  return stage.spread(other, stage.lowering().format(other).channels > 1 ? spot.channel : 0, place);
}

NodeId Samples::masked(StageBuilder& stage, const Spot& spot, NodeId value, double otherwise) const {
  if (!mask) return value;
  return stage.apply_in(stage.precision_of(value), Op::kSelect,
                        {read(stage, *mask, spot), value, stage.constant(otherwise)});
}

TermAt Samples::values(double otherwise) const {
  return [this, otherwise](StageBuilder& stage, const Spot& spot) {
    return masked(stage, spot, read(stage, image, spot), otherwise);
  };
}

TermAt Samples::ones() const {
  return [this](StageBuilder& stage, const Spot& spot) { return masked(stage, spot, stage.constant(1), 0); };
}

Lower bind_samples(const Arguments& arguments, Measurement measurement) {
  return
      [along = measured_axes(arguments), mask = arguments.given("mask") ? bind_mask(arguments.term("mask")) : Lower(),
       type = arguments.type(), measurement = std::move(measurement)](Lowering& lowering, ImageId input) {
        input = with_axes(lowering, input, along);
        return measurement({lowering, input, along, mask ? std::optional(mask(lowering, input)) : std::nullopt}, type);
      };
}

NodeId position_along(StageBuilder& stage, Axis axis, int64_t length) {
  const Op op = axis == Axis::kX ? Op::kX : (axis == Axis::kY ? Op::kY : Op::kZ);
  // The bound changes no position, but proves that narrower sums are exact, and quicker ways to integers.
  constexpr int64_t kShortSide = 1 << 22;
  if (length > kShortSide) return stage.apply_in(ir::Precision::kF64, op, {});
  return stage.apply_in(ir::Precision::kF32, Op::kMin,
                        {stage.apply_in(ir::Precision::kF32, op, {}), stage.constant(kShortSide - 1)});
}

}  // namespace dwell::ops
