#include "ops/origins.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "ir/analysis.h"
#include "ops/lowering.h"

namespace dwell::ops {
namespace {

using Source = Origin::Source;

// Allows for rounding, and for taps whose sum is only near 1.
constexpr double kRoughlyOne = 1.01;

// A fraction, such as a mask, leaves the scale of floats as it is.
Source mixed(std::span<const Origin> parts) {
  const auto has = [&](Source source) { return std::ranges::count(parts, source, &Origin::source) > 0; };
  const auto sets_scale = [](const Origin& part) {
    return part.source == Source::kLevels && part.range.magnitude() > kRoughlyOne;
  };
  if (has(Source::kFloats) && std::ranges::none_of(parts, sets_scale)) return Source::kFloats;
  return has(Source::kLevels) ? Source::kLevels : Source::kNone;
}

// Those that the value is made of: no condition, and no weights.
std::span<const ir::NodeId> ingredients(const ir::Node& node) {
  const std::span<const ir::NodeId> all = node.operands;
  if (node.op == ir::Op::kSelect) return all.subspan(1);
  return node.op == ir::Op::kTaps ? all.first(1) : all;
}

ir::Range nominal_range(const ir::Nodes& nodes, const ir::Node& node) {
  if (node.op == ir::Op::kSin || node.op == ir::Op::kCos) return {-1, 1, 0, false};
  if (node.op == ir::Op::kExp) return {0, std::exp(nodes[node.operands[0]].range.high), 0, false};
  if (node.op == ir::Op::kPow) {
    const ir::Range& base = nodes[node.operands[0]].range;
    if (base.low >= 0 && base.high <= kRoughlyOne && nodes[node.operands[1]].range.low >= 0) return {0, 1, 0, false};
  }
  return ir::infer_range(nodes, node);
}

// Floats times levels, such as a mask of 0 and 255, take the scale of the levels. So dividing by that undoes it.
Origin multiplied(const Origin& product, const Origin& a, const Origin& b) {
  if (product.source != Source::kLevels || (a.source != Source::kFloats && b.source != Source::kFloats)) return product;
  return {Source::kLevels, hull((a.source == Source::kFloats ? b : a).range, {0, 0, 0, false})};
}

bool stays_within(const ir::Range& inner, const ir::Range& outer) {
  const double rounding = 1e-5 * outer.magnitude();
  return inner.low >= outer.low - rounding && inner.high <= outer.high + rounding;
}

}  // namespace

bool Origin::has_white_of_one() const { return source == Source::kFloats || range.high <= kRoughlyOne; }

Origin Origins::of(ir::ImageId image) const {
  const auto found = known_.find(image);
  const ir::Image& about = lowering_.image(image);
  Origin origin = found != known_.end() ? found->second : Origin{Source::kNone, about.range};
  if (info(about.format.type).integer) return {Source::kLevels, about.range, origin.measurement, origin.signal};
  return origin;
}

bool Origins::assume_white_of_one(ir::ImageId image) {
  ++assumptions_;
  return state_leaves_floats_ ? of(image).range.high <= kRoughlyOne : of(image).has_white_of_one();
}

void Origins::follow_depth(ir::ImageId source, ir::ImageId result) {
  if (lowering_.stack(result).depth == 1 && (lowering_.stack(source).depth > 1 || is_projection(source)))
    projections_.insert(result);
}

void Origins::follow(const ir::Stage& stage) {
  ir::Nodes nodes = stage.nodes;
  std::vector<Origin> origins;
  origins.reserve(nodes.size());
  const auto source_of = [&](std::span<const ir::NodeId> ids) {
    std::vector<Origin> parts;
    for (const ir::NodeId id : ids) parts.push_back(origins[id]);
    return mixed(parts);
  };
  for (ir::Node& node : nodes) {
    if (node.reads_image()) follow_depth(node.index, stage.result);
    const bool is_sample = node.reads_image() && !node.reads_window();
    const bool compares = node.traits().has(ir::OpTraits::kCompares);
    origins.push_back(
        is_sample ? of(node.index)
                  : Origin{compares ? Source::kLevels : source_of(ingredients(node)), nominal_range(nodes, node)});
    if (node.op == ir::Op::kMultiply)
      origins.back() = multiplied(origins.back(), origins[node.operands[0]], origins[node.operands[1]]);
    node.range = origins.back().range;
  }
  Origin result{source_of(stage.channels), nodes[stage.channels.front()].range};
  for (const ir::NodeId channel : stage.channels) result.range = hull(result.range, nodes[channel].range);
  if (stage.measure) result.range = lowering_.image(stage.result).range;
  set(stage.result, result);
}

void Origins::enter(std::string_view name, const Traits& traits, ir::ImageId input) const {
  const std::string_view measurement = of(input).measurement;
  const bool is_level =
      measurement == "otsu" || measurement == "yen" || measurement == "triangle" || measurement == "li";
  const bool taken_for_mask = is_level && traits.measures;  // elsewhere, these names often give the mask
  if (measurement.empty() || !(traits.needs_image || taken_for_mask)) return;
  std::string advice = "Give it the image, and measure last";
  if (measurement != "centroid" && !measurement.starts_with("arg"))
    advice += fmt::format(". A mask is level = {}{}; threshold(level)", measurement,
                          measurement == "percentile" ? "(p)" : "");
  if (!is_level)
    advice += ". Over a window use box_mean, box_sum, median, erode or dilate, and over frames running_mean";
  lowering_.refuse("{} needs an image, but gets the 1x1 measurement that {} gives. {}", name, measurement, advice);
}

void Origins::leave(std::string_view name, const Traits& traits, ir::ImageId input, ir::ImageId result) {
  follow_depth(input, result);
  const Origin before = of(input);
  Origin after = traits.keeps_scale ? before : of(result);
  if (!known_.contains(result)) after.source = before.source;
  after.measurement = traits.measures ? name : (lowering_.size(result) == Size{1, 1} ? before.measurement : "");
  after.signal = before.signal && lowering_.size(result).height == 1;
  set(result, after);
}

int Origins::enter(const ir::RepeatHead& loop) {
  follow_depth(loop.initial, loop.carried);
  Origin carried = of(loop.initial);
  carried.range = hull(carried.range, {0, 1, 0, false});
  set(loop.carried, carried);
  return assumptions_;
}

void Origins::leave(const ir::RepeatHead& loop, int mark) {
  follow_depth(loop.initial, loop.result);
  const Origin first = of(loop.carried);
  const Origin next = of(loop.next);
  const bool bounded = stays_within(next.range, first.range);
  const bool floats = first.source == Source::kFloats;
  if (mark != assumptions_ && !(floats ? next.has_white_of_one() : bounded)) {
    lowering_.refuse(
        "this block takes 1 for full brightness, but its samples may pass 1 in later rounds; give gamma white=, and "
        "add alpha with map");
  }
  set(loop.result,
      {floats && next.has_white_of_one() ? Source::kFloats : Source::kLevels, bounded ? first.range : ir::Range{},
       first.measurement.empty() ? next.measurement : first.measurement, first.signal});
}

void Origins::enter_state(ir::ImageId first, ir::ImageId recalled, ir::ImageId value) {
  Origin origin = of(first);
  origin.range = {};
  if (origin.source == Source::kNone) origin.source = Source::kLevels;
  set(recalled, origin);
  set(value, origin);
}

void Origins::leave_state(ir::ImageId recalled, ir::ImageId next) {
  if (of(recalled).source != Source::kFloats || of(next).has_white_of_one()) return;
  state_leaves_floats_ = true;
  if (assumptions_ == 0) return;
  lowering_.refuse(
      "the pipeline takes 1 for full brightness, but this state may pass 1 in later frames; give gamma white=, and add "
      "alpha with map");
}

}  // namespace dwell::ops
