// median and hot_pixels.
#include <tuple>

#include "ops/median_network.h"

namespace dwell::ops {
namespace {

constexpr int kMaxMedianSide = 255;  // back ends count a window's samples in 16 bits
constexpr int kMaxMedianDepth = 31;  // each slice is an operand of the pass

ImageId looped_median(Lowering& lowering, ImageId input, const Cuboid& window, const BorderRule& rule,
                      std::optional<SampleType> type) {
  StageBuilder stage(lowering, input, type);
  std::vector<std::pair<ImageId, ir::Place>> slices;
  for (int dz = window.z; dz <= window.last_z(); ++dz) {
    if (dz == 0) {
      slices.push_back({input, {}});
    } else if (rule.border == Border::kConstant) {
      slices.push_back({shifted_along_z(lowering, input, stage.precision(), dz, rule), {}});
    } else {
      slices.push_back({input, {.dz = dz, .border = rule.border}});
    }
  }
  const NodeId fill = stage.fill(rule, stage.format().type);
  return stage.finish_each(type.value_or(stage.format().type), [&](int channel) {
    std::vector<NodeId> extended;
    extended.reserve(slices.size());
    for (const auto& [image, place] : slices)
      extended.push_back(stage.extend(stage.load(image, channel, place), rule.border, fill));
    return stage.over(Op::kMedian, window.slice, std::move(extended));
  });
}

Lower bind_median(const Arguments& arguments) {
  const auto odd = [&](std::string_view name, int most) {
    const int side = arguments.whole(name, 1, most);
    if (side % 2 == 0) lang::fail_at(arguments.position(name), "median's {} is {}, but must be odd", name, side);
    return side;
  };
  const Rectangle rectangle{{.width = odd("n", kMaxMedianSide), .depth = odd("z", kMaxMedianDepth)},
                            arguments.anchor()};
  std::ignore = rectangle.anchor.window(rectangle.sides);
  return [rectangle, rule = arguments.border(), type = arguments.type()](Lowering& lowering, ImageId input) {
    const Cuboid window = rectangle.on(lowering, input);
    if (constexpr int kMost = kMaxMedianSide * kMaxMedianSide; window.samples() > kMost)
      lowering.refuse("a median's window holds at most {} samples, not {}", kMost, window.samples());
    if (!window.is_shallow()) input = in_usual_layout(lowering, input);  // or each plane would be an operand too
    const PixelFormat format = lowering.format(input);
    const BorderRule border = for_picking(rule, format.type, type);
    if (!suits_network(window, format)) return looped_median(lowering, input, window, border, type);
    StageBuilder stage(lowering, input, type);
    return stage.finish_each(type.value_or(format.type),
                             [&](int channel) { return median_by_network(stage, channel, window, border); });
  };
}

Lower bind_hot_pixels(const Arguments& arguments) {
  enum Fault { kHot, kCold, kBoth };
  return [limit = arguments.within("t", 0, kInfinity), step = arguments.whole("step", 1, 4),
          kind = arguments.choice("kind"), type = arguments.type()](Lowering& lowering, ImageId input) {
    StageBuilder stage(lowering, input, type);
    const NodeId most = stage.number(limit);
    return stage.finish_each(type.value_or(stage.format().type), [&](int channel) {
      const NodeId median = median_by_network(stage, channel, {{-1, -1, 3, 3}}, {Border::kMirror}, step);
      NodeId excess = stage.apply(Op::kSubtract, {stage.load(channel), median});
      if (kind != kHot) excess = stage.apply(kind == kCold ? Op::kNegate : Op::kAbs, {excess});
      return stage.apply(Op::kSelect, {stage.apply(Op::kLess, {most, excess}), median, stage.load(channel)});
    });
  };
}

}  // namespace

std::vector<Operator> median_operators() {
  using Use = Parameter::Use;
  return {
      {"median", "The median of an n x n window. NaN counts as +infinity.",
       with_window({{"n", Use::kRequired, "odd whole number", "", "The window's side."},
                    {"z", Use::kNamed, "odd whole number", "1", "The window's depth, in slices."}}),
       bind_median, kSmoothing},
      {"hot_pixels", "Replaces each sample that is more than t above the median of its 3 x 3 window by that median.",
       with_type({{"t", Use::kRequired, "number", "", "The largest difference that is left alone."},
                  {"step", Use::kNamed, "whole number", "1", "From one neighbour to the next: 2 for a Bayer mosaic."},
                  {"kind", Use::kNamed, "hot|cold|both", "hot", "Whether to repair samples above, below or both."}}),
       bind_hot_pixels, kSmoothing}};
}

}  // namespace dwell::ops
