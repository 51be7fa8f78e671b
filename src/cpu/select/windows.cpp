// Windows that are no ordered sum.
#include "cpu/select/selector.h"

namespace dwell::cpu {

PlaneId Selector::window(const Node& node) {
  if (node.op == Op::kMedian) return median(node);
  const Node& extension = nodes_[node.operands[0]];
  if (node.op == Op::kShift) {
    const Node& input = nodes_[extension.operands[0]];
    return load(input, {node.window.x, node.window.y, edge_of(extension, pass_.inputs[input.index].type)});
  }
  const SampleType lane = holding_lane(extension.range, node.precision);
  return emit({.key = {.family = Family::kExtreme,
                       .lane = lane,
                       .op = node.op == Op::kWindowMin ? Op::kMin : Op::kMax,
                       .nan = extension.range.nan},
               .operands = samples(node, lane)});
}

PlaneId Selector::slide(NodeId id) {
  const Node& node = nodes_[id];
  const ir::Window& window = node.window;
  const ir::Range& range = nodes_[node.operands[0]].range;
  const bool sums = node.op == Op::kWindowSum;
  const bool along = window.width > 1;
  RoutineKey key{.family = !sums ? Family::kExtreme : (along ? Family::kRowSum : Family::kColumnSum),
                 .lane = holding_lane(hull(node.range, range), node.precision),
                 .op = node.op == Op::kWindowMin ? Op::kMin : Op::kMax,
                 .nan = range.nan};
  if (sums && key.lane == SampleType::kU8) key.lane = SampleType::kU16;
  const bool widens = sums && along && range.fits(SampleType::kU16) && !(is_float(key.lane) && read_as_float_[id]);
  if (widens && is_float(key.lane)) key.lane = whole_lane(node.range, 4).value_or(key.lane);
  key.other = widens && !is_float(key.lane) ? *narrow_lane(range) : key.lane;
  // A column's rows wait in their ring in the narrowest type that holds them.
  if (sums && !along) {
    const bool halves = key.lane == SampleType::kF64 && range.fits(ir::kSingle);
    key.other = narrow_lane(range).value_or(halves ? SampleType::kF32 : key.lane);
    if (info(key.other).bytes == info(key.lane).bytes) key.other = key.lane;
  }
  const Operand source = extended(node.operands[0], key.other, window.reach_x() > 0);
  return emit({.key = key,
               .operands = {{source.plane, window.x, window.y, source.edge, window.width, window.height}},
               .scratch = sums && along ? kAbsent : add_plane({.lane = key.lane, .depth = sums ? 1 : window.height})});
}

PlaneId Selector::median(const Node& node) {
  constexpr int kShortestCountedSide = 11;
  const SampleType held = holding_lane(node.range, node.precision);
  const int side = node.window.width;
  if (node.operands.size() == 1 && node.window.height == side) {
    const Node& extension = nodes_[node.operands[0]];
    // Sorted columns get their margins from the border, which must be one that any plane can have.
    const bool pads = extension.border == Border::kConstant ? !nodes_[extension.operands[1]].range.nan
                                                            : extension.border != Border::kWrap;
    if (side > 1 && side <= kLongestSortedSide && pads) return median_by_sorting(node, held);
    if (side >= kShortestCountedSide && held == SampleType::kU8) return median_by_histograms(node);
  }
  constexpr int kShortestHuangSide = 19;
  if (info(held).bytes == 2 && side >= kShortestHuangSide)
    return emit({.key = {.family = Family::kHuang, .lane = held}, .operands = samples(node, held, side)});
  // A lane has to hold the count of the window's samples too.
  const SampleType lane =
      held == SampleType::kU8 && node.window.area() * std::ssize(node.operands) > UINT8_MAX ? SampleType::kI16 : held;
  return emit({.key = {.family = Family::kMedian, .lane = lane, .other = held}, .operands = samples(node, lane, side)});
}

PlaneId Selector::median_by_sorting(const Node& node, SampleType lane) {
  const ir::Window& window = node.window;
  const Operand source = extended(node.operands[0], lane, false);
  Instruction sort{.key = {.family = Family::kSort, .lane = lane, .channels = window.width}};
  Instruction middle{.key = {.family = Family::kMiddle, .lane = lane, .channels = window.width}};
  for (int dy = window.y; dy <= window.last_y(); ++dy) {
    sort.operands.push_back({source.plane, 0, dy, source.edge});
    sort.results.push_back(add_plane({.lane = lane, .pad = source.edge}));
    middle.operands.push_back({sort.results.back(), window.x, 0, source.edge, window.width});
  }
  program_.instructions.push_back(std::move(sort));
  return emit(std::move(middle));
}

PlaneId Selector::median_by_histograms(const Node& node) {
  const ir::Window& window = node.window;
  const Operand source = extended(node.operands[0], SampleType::kU8, true);
  return emit({.key = {.family = Family::kHistograms, .lane = SampleType::kU8},
               .operands = {{source.plane, window.x, window.y, source.edge, window.width, window.height}},
               .scratch = add_plane({.lane = SampleType::kU8, .depth = kColumnHistogramBytes})});
}

}  // namespace dwell::cpu
