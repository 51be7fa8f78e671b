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

PlaneId Selector::slide(const Node& node) {
  const ir::Window& window = node.window;
  const ir::Range& range = nodes_[node.operands[0]].range;
  const bool sums = node.op == Op::kWindowSum;
  const bool along = window.width > 1;
  RoutineKey key{.family = !sums ? Family::kExtreme : (along ? Family::kRowSum : Family::kColumnSum),
                 .lane = holding_lane(hull(node.range, range), node.precision),
                 .op = node.op == Op::kWindowMin ? Op::kMin : Op::kMax,
                 .nan = range.nan};
  if (sums && key.lane == SampleType::kU8) key.lane = SampleType::kU16;
  key.other = key.lane;
  // A column's rows wait in their ring in the narrowest type that holds them.
  if (sums && !along) {
    const bool halves = key.lane == SampleType::kF64 && range.fits(ir::kSingle);
    key.other = narrow_lane(range).value_or(halves ? SampleType::kF32 : key.lane);
    if (info(key.other).bytes == info(key.lane).bytes) key.other = key.lane;
  }
  const Operand source = extended(node.operands[0], key.other, window.reach_x() > 0);
  return emit({.key = key,
               .operands = {{source.plane, window.x, window.y, source.edge, window.width, window.height}},
               .scratch = add_plane({.lane = key.lane, .depth = sums ? 1 : window.height})});
}

// A lane has to hold the count of the window's samples too.
PlaneId Selector::median(const Node& node) {
  const SampleType held = holding_lane(node.range, node.precision);
  const SampleType lane =
      held == SampleType::kU8 && node.window.area() * std::ssize(node.operands) > UINT8_MAX ? SampleType::kI16 : held;
  return emit({.key = {.family = Family::kMedian, .lane = lane, .other = held},
               .operands = samples(node, lane, node.window.width)});
}

}  // namespace dwell::cpu
