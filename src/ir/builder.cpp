#include "ir/builder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ir/analysis.h"
#include "ir/evaluate.h"

namespace dwell::ir {
namespace {

bool is_power_of_two(const Node& node) {
  return node.op == Op::kConstant && node.range.step == std::abs(node.constant()) && node.range.step >= 0x1p-100 &&
         node.range.step <= 0x1p100;
}

// The greatest f32 whose rounded root is at most `limit`, which is not negative.
float last_with_root_within(float limit) {
  float square = limit * limit;
  while (std::sqrt(square) > limit) square = std::nextafter(square, 0.0F);
  while (std::sqrt(std::nextafter(square, INFINITY)) <= limit) square = std::nextafter(square, INFINITY);
  return square;
}

}  // namespace

NodeId Builder::add(Operation operation, const Range& known) {
  if (const NodeId simpler = simplify(operation); simpler != kNone) return simpler;
  Node node{std::move(operation), known, false};
  if (!node.reads_image() || node.reads_window()) node.range = infer_range(nodes_, node);
  if (!node.reads_image() && exact_in(kSingle, nodes_, node)) node.precision = Precision::kF32;
  const OpKind kind = node.traits().kind;
  node.varying = (kind != OpKind::kUniform && kind != OpKind::kLookUp && kind != OpKind::kArithmetic) ||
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
  const Op op = operation.op;
  if (op == Op::kAdd || op == Op::kOr || op == Op::kXor) return without(0);
  if (op == Op::kMultiply) return without(1);
  if (op == Op::kDivide && is_power_of_two(b))
    return apply(Op::kMultiply, operation.precision, {first, constant(1 / b.constant())});
  if (op == Op::kShiftLeft && b.op == Op::kConstant)
    return apply(Op::kMultiply, operation.precision, {first, constant(std::exp2(b.constant()))});
  if (op == Op::kMin && (first == last || below(a, b) || below(b, a))) return below(b, a) ? last : first;
  if (op == Op::kMax && (first == last || below(a, b) || below(b, a))) return below(a, b) ? last : first;
  if (op == Op::kLess && a.op == Op::kConstant && a.range.low >= 0 && a.range.finite() && b.op == Op::kSqrt &&
      std::max(a.precision, b.precision) == Precision::kF32) {
    const NodeId square = b.operands[0];
    return apply(op, operation.precision, {constant(last_with_root_within(static_cast<float>(a.constant()))), square});
  }
  if (op == Op::kSelect && a.op == Op::kConstant) return operation.operands[a.is_constant(0) ? 2 : 1];
  const bool idle = (op == Op::kStore && a.range.fits(operation.type)) ||
                    (op == Op::kNarrow && (a.precision == Precision::kF32 || a.range.fits(kSingle))) ||
                    (op == Op::kToHalf && (a.op == Op::kToHalf || a.range.fits(kHalf))) ||
                    ((op == Op::kFloor || op == Op::kCeil || op == Op::kRound) && a.range.whole()) ||
                    (op == Op::kAbs && a.range.low >= 0) ||
                    ((op == Op::kSubtract || op == Op::kShiftRight) && b.is_constant(0));
  return idle ? first : kNone;
}

NodeId Builder::simplify_window(const Operation& operation) {
  const Node& extended = nodes_[operation.operands[0]];
  const NodeId source = extended.operands[0];
  const bool own_sample = operation.window == Window{};
  if (operation.op == Op::kTaps) {
    const auto skipped = [&](NodeId weight) { return nodes_[weight].is_constant(0); };
    if (std::all_of(operation.operands.begin() + 1, operation.operands.end(), skipped)) return constant(0);
    return own_sample ? apply(Op::kMultiply, operation.precision, {source, operation.operands[1]})
                      : factor_taps(operation);
  }
  if (operation.op == Op::kShift && !nodes_[source].varying && extended.border != Border::kConstant) return source;
  return own_sample && !operation.looped() ? source : kNone;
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
