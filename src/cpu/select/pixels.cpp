// Arithmetic on single pixels that is no sum.
#include <algorithm>
#include <array>

#include "cpu/select/selector.h"
#include "ir/analysis.h"
#include "ir/integers.h"

namespace dwell::cpu {

PlaneId Selector::one_pixel(NodeId id) {
  const Node& node = nodes_[id];
  if (node.op == Op::kSelect || is_comparison(node.op)) return choose(id);
  if (node.op == Op::kNarrow) {
    const SampleType held = held_as(node.operands[0]).value_or(SampleType::kF64);
    return copy(operand(node.operands[0], info(held).wider), SampleType::kF32);
  }
  if (node.op != Op::kMin && node.op != Op::kMax && node.op != Op::kParity) return arithmetic(id);
  const std::vector<NodeId>& ids = node.op == Op::kParity ? node.operands : runs_.extremes[id];
  const SampleType lane = lane_for(id, ids, node.range);
  return emit({.key = {.family = node.op == Op::kParity ? Family::kParity : Family::kExtreme,
                       .lane = lane,
                       .op = node.op,
                       .nan = std::ranges::any_of(ids, [&](NodeId own) { return nodes_[own].range.nan; })},
               .operands = operands(ids, lane)});
}

PlaneId Selector::arithmetic(NodeId id) {
  const Node& node = nodes_[id];
  if (const PlaneId apart = distance(id); apart != kAbsent) return apart;
  RoutineKey key{.family = Family::kArithmetic, .lane = ir::float_type(node.precision), .op = node.op};
  key.by_uniform = node.operands.size() == 2 && !varies(node.operands[1]);
  // Vectors of integers cannot divide.
  if (node.arithmetic() && (node.op != Op::kMod || key.by_uniform) && ir::exact_integer(nodes_, node))
    key.lane = lane_for(id, node.operands, node.range);
  if (node.traits().has(ir::OpTraits::kOnBits) && is_float(key.lane)) key.lane = SampleType::kF64;
  const bool shifts = node.op == Op::kShiftLeft || node.op == Op::kShiftRight;
  if (shifts && !key.by_uniform && key.lane == SampleType::kU8) key.lane = SampleType::kU16;
  return emit({.key = key, .operands = operands(node.operands, key.lane)});
}

// For abs(a - b), whose difference would need a wider lane than either. Else kAbsent. find_halos drops that difference,
// unless it has other readers.
PlaneId Selector::distance(NodeId id) {
  const Node& node = nodes_[id];
  if (node.op != Op::kAbs) return kAbsent;
  const Node& difference = nodes_[node.operands[0]];
  if (difference.op != Op::kSubtract || difference.precision != node.precision ||
      std::ranges::any_of(difference.operands, [&](NodeId own) { return runs_.absorbed[own]; }))
    return kAbsent;
  const SampleType lane = ir::exact_integer(nodes_, difference) ? lane_for(id, difference.operands, node.range)
                                                                : ir::float_type(node.precision);
  return emit({.key = {.family = Family::kDistance, .lane = lane}, .operands = operands(difference.operands, lane)});
}

// A comparison chooses between 1 and 0, and a selection by a number compares that with 0.
PlaneId Selector::choose(NodeId id) {
  const Node& node = nodes_[id];
  const bool selects = node.op == Op::kSelect;
  Node test = selects ? nodes_[node.operands[0]] : node;
  if (selects && !runs_.absorbed[node.operands[0]]) {
    test.op = Op::kNotEqual;
    test.operands = {node.operands[0], kZero};
  }
  std::array picked = selects ? std::array{node.operands[1], node.operands[2]} : std::array{kOne, kZero};
  if (test.op == Op::kNotEqual) {
    test.op = Op::kEqual;
    std::swap(picked[0], picked[1]);
  }
  const SampleType lane = lane_for(id, picked, node.range);
  if (selects && !varies(node.operands[0])) {
    return emit({.key = {.family = Family::kEither, .lane = lane},
                 .operands = operands(std::span(node.operands).subspan(1), lane),
                 .limit = {.node = node.operands[0]}});
  }
  Instruction compared = comparison(test);
  return choose_by(std::move(compared), operands(picked, lane), lane);
}

// A kChoose or kWithin that lacks its lane, and the two operands that it chooses between.
Instruction Selector::comparison(const Node& node) {
  ir::Range values = ir::Range::exactly(0);
  int least_bytes = 1;
  bool floats = false;
  std::vector<NodeId> lines;
  for (const NodeId id : node.operands) {
    if (!varies(id)) continue;
    lines.push_back(id);
    values = hull(values, nodes_[id].range);
    const SampleType held = info(held_as(id).value_or(holding_lane(nodes_[id].range, nodes_[id].precision))).wider;
    floats = floats || is_float(held);
    least_bytes = std::max(least_bytes, info(held).bytes);
  }
  const SampleType real = ir::float_type(node.precision);
  const SampleType lane = floats ? real : whole_lane(values, least_bytes).value_or(real);
  const bool first = lines.front() == node.operands[0];
  const Node& line = nodes_[lines.front()];
  if (lines.size() == 1 && line.op == Op::kAbs && node.precision == ir::Precision::kF32 &&
      held_as(lines.front()) == SampleType::kF32 && held_as(line.operands[0]) == SampleType::kF32) {
    return {.key = {.family = Family::kWithin, .other = SampleType::kU32},
            .operands = operands(line.operands, SampleType::kF32),
            .limit = {node.op, node.operands[first ? 1 : 0], first, true}};
  }
  if (!is_float(lane) && lines.size() == 1) {
    return {.key = {.family = Family::kWithin, .other = lane},
            .operands = operands(lines, lane),
            .limit = {node.op, node.operands[first ? 1 : 0], first}};
  }
  return {.key = {.family = Family::kChoose, .other = lane, .op = node.op}, .operands = operands(node.operands, lane)};
}

// Lanes that no routine joins go by way of a mask of bytes.
PlaneId Selector::choose_by(Instruction test, std::vector<Operand> between, SampleType lane) {
  if (!chooses(test.key.family, info(test.key.other).bytes, info(lane).bytes)) {
    const PlaneId mask =
        choose_by(std::move(test), operands(std::array{kZero, kOne}, SampleType::kU8), SampleType::kU8);
    test = {.key = {.family = Family::kWithin, .other = SampleType::kU8},
            .operands = {{mask}},
            .limit = {Op::kEqual, kZero}};
  }
  test.key.lane = lane;
  test.operands.insert(test.operands.end(), between.begin(), between.end());
  return emit(std::move(test));
}

}  // namespace dwell::cpu
