#include "ir/builder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ir/analysis.h"
#include "ir/evaluate.h"

namespace dwell::ir {
namespace {

bool is_source(Op op) { return op == Op::kLoad || op == Op::kElement || op == Op::kTable || op == Op::kGather; }

bool is_power_of_two(const Node& node) {
  return node.op == Op::kConstant && node.range.step == std::abs(node.constant()) && node.range.step >= 0x1p-100 &&
         node.range.step <= 0x1p100;
}

}  // namespace

NodeId Builder::add(Operation operation, const Range& known) {
  if (const NodeId simpler = simplify(operation); simpler != kNone) return simpler;
  Node node{std::move(operation), known, false};
  if (!is_source(node.op)) node.range = infer_range(nodes_, node);
  if (!node.reads_image() && exact_in(kSingle, nodes_, node)) node.precision = Precision::kF32;
  node.varying = (node.op >= Op::kX && node.op <= Op::kParity && node.op != Op::kGather) ||
                 std::any_of(node.operands.begin(), node.operands.end(), [&](NodeId id) { return nodes_[id].varying; });
  const auto [entry, added] = ids_.try_emplace(node, static_cast<NodeId>(nodes_.size()));
  if (added) nodes_.push_back(std::move(node));
  return entry->second;
}

NodeId Builder::constant(double value) {
  const bool single = std::isnan(value) || round_to(Precision::kF32, value) == value;
  return add({.op = Op::kConstant,
              .precision = single ? Precision::kF32 : Precision::kF64,
              .constant_bits = math::to_bits(value + 0.0)});
}

NodeId Builder::apply(Op op, Precision precision, std::vector<NodeId> operands) {
  return add({.op = op, .precision = precision, .operands = std::move(operands)});
}

NodeId Builder::store(NodeId value, SampleType type) {
  if (type == SampleType::kF64) return value;
  if (type == SampleType::kF32) return apply(Op::kNarrow, Precision::kF32, {value});
  const Precision precision = std::max(nodes_[value].precision, precision_of(type));
  if (type == SampleType::kF16) return store(apply(Op::kToHalf, precision, {value}), SampleType::kF32);
  if (type == SampleType::kI64) return store_i64(value);
  return add({.op = Op::kStore, .precision = precision, .operands = {value}, .type = type});
}

// Back ends round a kStore by adding a large number, which would lose the low bits of these.
NodeId Builder::store_i64(NodeId value) {
  const TypeInfo& type = info(SampleType::kI64);
  if (nodes_[value].range.fits(type.type)) return value;
  const auto wide = [&](Op op, std::vector<NodeId> operands) {
    return apply(op, Precision::kF64, std::move(operands));
  };
  if (nodes_[value].range.nan) value = wide(Op::kSelect, {wide(Op::kEqual, {value, value}), value, constant(0)});
  value = wide(Op::kMax, {wide(Op::kRound, {value}), constant(type.lowest)});
  return wide(Op::kMin, {value, constant(type.highest)});
}

NodeId Builder::simplify(const Operation& operation) {
  if (operation.reads_window()) return simplify_window(operation);
  const std::vector<NodeId>& operands = operation.operands;
  if (operation.op == Op::kParity)
    return std::count(operands.begin(), operands.end(), operands[0]) == 4 ? operands[0] : kNone;
  if (!operation.arithmetic()) return kNone;
  std::vector<double> constants;
  for (const NodeId operand : operands) {
    if (nodes_[operand].op != Op::kConstant) return simplify_arithmetic(operation);
    constants.push_back(nodes_[operand].constant());
  }
  return constant(evaluate(operation, constants));
}

NodeId Builder::simplify_arithmetic(const Operation& operation) {
  const NodeId first = operation.operands.front();
  const NodeId last = operation.operands.back();
  const Node& a = nodes_[first];
  const Node& b = nodes_[last];
  const auto without = [&](double neutral) {
    return b.is_constant(neutral) ? first : (a.is_constant(neutral) ? last : kNone);
  };
  // Whether `low` is a number that never exceeds `high`, which is one too.
  const auto below = [](const Node& low, const Node& high) {
    return !low.range.nan && !high.range.nan && low.range.high <= high.range.low;
  };
  switch (operation.op) {
    case Op::kStore: return a.range.fits(operation.type) ? first : kNone;
    case Op::kNarrow: return a.precision == Precision::kF32 || a.range.fits(kSingle) ? first : kNone;
    case Op::kToHalf: return a.op == Op::kToHalf || a.range.fits(kHalf) ? first : kNone;
    case Op::kFloor:
    case Op::kCeil:
    case Op::kRound: return a.range.whole() ? first : kNone;
    case Op::kAbs: return a.range.low >= 0 ? first : kNone;
    case Op::kAdd: return without(0);
    case Op::kSubtract: return b.is_constant(0) ? first : kNone;
    case Op::kMultiply: return without(1);
    case Op::kDivide:
      return is_power_of_two(b) ? apply(Op::kMultiply, operation.precision, {first, constant(1 / b.constant())})
                                : kNone;
    case Op::kMin: return first == last || below(a, b) ? first : (below(b, a) ? last : kNone);
    case Op::kMax: return first == last || below(b, a) ? first : (below(a, b) ? last : kNone);
    case Op::kSelect: return a.op == Op::kConstant ? operation.operands[a.is_constant(0) ? 2 : 1] : kNone;
    default: return kNone;
  }
}

NodeId Builder::simplify_window(const Operation& operation) {
  const Node& extended = nodes_[operation.operands[0]];
  const NodeId source = extended.operands[0];
  const bool own_sample = operation.window == Window{};
  switch (operation.op) {
    case Op::kShift:
      return own_sample || (!nodes_[source].varying && extended.border != Border::kConstant) ? source : kNone;
    case Op::kWindowSum:
    case Op::kWindowMin:
    case Op::kWindowMax: return own_sample ? source : kNone;
    case Op::kTaps: {
      const auto skipped = [&](NodeId weight) { return nodes_[weight].is_constant(0); };
      if (std::all_of(operation.operands.begin() + 1, operation.operands.end(), skipped)) return constant(0);
      return own_sample ? apply(Op::kMultiply, operation.precision, {source, operation.operands[1]})
                        : factor_taps(operation);
    }
    default: return kNone;
  }
}

// An exact sum may be scaled at its end. Its first product is then free, and so is the scaling where it
// shares an instruction with rounding.
NodeId Builder::factor_taps(Operation taps) {
  const auto weights = std::span(taps.operands).subspan(1);
  if (!std::all_of(weights.begin(), weights.end(), [&](NodeId id) { return nodes_[id].op == Op::kConstant; }))
    return kNone;
  const NodeId first =
      *std::find_if(weights.begin(), weights.end(), [&](NodeId id) { return !nodes_[id].is_constant(0); });
  const double factor = nodes_[first].constant();
  if (!is_power_of_two(nodes_[first]) || factor <= 0x1p-20 || factor >= 1) return kNone;
  const Node whole{taps, infer_range(nodes_, taps), true};
  if (whole.range.magnitude() > 0x1p40 || !exact_in(kSingle, nodes_, whole)) return kNone;
  for (NodeId& weight : weights) weight = constant(nodes_[weight].constant() / factor);
  return apply(Op::kMultiply, whole.precision, {add(std::move(taps)), first});
}

Nodes Builder::extract(std::vector<NodeId>& roots) const {
  std::vector<bool> needed(nodes_.size());
  for (const NodeId root : roots) needed[root] = true;
  for (size_t id = nodes_.size(); id-- > 0;) {
    if (!needed[id]) continue;
    for (const NodeId operand : nodes_[id].operands) needed[operand] = true;
  }
  Nodes kept;
  std::vector<NodeId> renumbered(nodes_.size(), kNone);
  for (size_t id = 0; id < nodes_.size(); ++id) {
    if (!needed[id]) continue;
    renumbered[id] = static_cast<NodeId>(kept.size());
    kept.push_back(nodes_[id]);
    for (NodeId& operand : kept.back().operands) operand = renumbered[operand];
  }
  for (NodeId& root : roots) root = renumbered[root];
  return kept;
}

}  // namespace dwell::ir
