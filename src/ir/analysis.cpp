#include "ir/analysis.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "ir/evaluate.h"

namespace dwell::ir {
namespace {

// Rounding keeps order, so an operation that is monotonic in each operand has its extremes, rounding
// included, at the corners of its operands' ranges. Rounding also keeps a value a multiple of its step,
// unless that is finer than the smallest number.
Range at_corners(Op op, Precision precision, std::initializer_list<Range> operands, double step) {
  if (!std::all_of(operands.begin(), operands.end(), [](const Range& r) { return r.finite(); })) return {};
  Range result{INFINITY, -INFINITY, step >= kSingle.smallest ? std::min(step, 0x1p100) : 0, false};
  for (unsigned corner = 0; corner < 1U << operands.size(); ++corner) {
    std::array<double, 3> ends{};
    size_t count = 0;
    for (const Range& operand : operands) {
      ends[count] = (corner >> count & 1) != 0 ? operand.high : operand.low;
      ++count;
    }
    const double value = evaluate(op, precision, std::span(ends).first(count));
    if (std::isnan(value)) return {};
    result.low = std::min(result.low, value);
    result.high = std::max(result.high, value);
  }
  return result;
}

Range fma_range(Precision precision, const Range& a, const Range& b, const Range& c) {
  return at_corners(Op::kFma, precision, {a, b, c}, std::min(a.step * b.step, c.step));
}

// A quotient that is not 0 is at least a step over the largest divisor, so it is a multiple of that number's last
// place.
Range quotient_range(Precision precision, const Range& a, const Range& b) {
  if (!b.finite() || (b.low <= 0 && b.high >= 0)) return {};
  return at_corners(Op::kDivide, precision, {a, b},
                    std::ldexp(a.step / format_of(precision).units, -std::ilogb(b.magnitude()) - 1));
}

// Beside a term that keeps away from 0, the other is at least half as large, or else their sum is. So the sum is a
// multiple of that size's last place. One place less is claimed, so that only an exact sum fits its format.
double sum_step(Precision precision, const Range& a, const Range& b) {
  const double step = std::min(a.step, b.step);
  const double least = std::max({a.low, -a.high, b.low, -b.high});
  if (!(least > 0 && least < kInfinity)) return step;
  return std::max(step, std::ldexp(1 / format_of(precision).units, std::ilogb(least) - 1));
}

Range taps_range(const Nodes& nodes, const Operation& taps) {
  Range sum = Range::exactly(0);
  for (size_t i = 1; i < taps.operands.size(); ++i) {
    const Node& weight = nodes[taps.operands[i]];
    if (!weight.is_constant(0)) sum = fma_range(taps.precision, weight.range, nodes[taps.operands[0]].range, sum);
  }
  return sum;
}

Range window_sum_range(const Operation& sum, const Range& sample) {
  const auto count = static_cast<double>(sum.window.area());
  const Range result{sample.low * count, sample.high * count, sample.step, sample.nan};
  return result.fits(format_of(sum.precision)) ? result : Range{};
}

// An operand that may be NaN lets the other through, wherever that lies.
Range min_range(const Range& a, const Range& b) {
  double high = std::min(a.high, b.high);
  if (a.nan) high = std::max(high, b.high);
  if (b.nan) high = std::max(high, a.high);
  return {std::min(a.low, b.low), high, std::min(a.step, b.step), a.nan && b.nan, hull(a, b).ends_only};
}

Range negated(const Range& a) { return {-a.high, -a.low, a.step, a.nan, a.ends_only}; }

Range store_range(const Range& a, SampleType type) {
  const Range result{stored(type, a.low), stored(type, a.high), 1, false};
  return a.nan ? hull(result, Range::exactly(0)) : result;
}

// For a function of one operand that never falls.
Range rising(const Operation& operation, const Range& a, double step) {
  return {evaluate(operation, {&a.low, 1}), evaluate(operation, {&a.high, 1}), step, a.nan};
}

// With a larger divisor, the sum that makes a remainder positive might be rounded.
Range mod_range(const Range& a, const Range& b) {
  return a.whole() && b.whole() && b.low > 0 && b.high <= kSingle.units ? Range{0, b.high - 1, 1, false} : Range{};
}

Range bits_range(Op op, const Range& a, const Range& b) {
  if (op == Op::kAnd && (a.low >= 0 || b.low >= 0))
    return {0, std::min(a.low >= 0 ? a.high : kInfinity, b.low >= 0 ? b.high : kInfinity), 1, false};
  const double end = std::ldexp(2, std::ilogb(std::max({a.high, b.high, -a.low - 1, -b.low - 1, 0.5})));
  return {a.low < 0 || b.low < 0 ? -end : 0, end - 1, 1, false};
}

Range hull_of(const Nodes& nodes, std::span<const NodeId> operands) {
  Range result = nodes[operands.front()].range;
  for (const NodeId operand : operands) result = hull(result, nodes[operand].range);
  return result;
}

}  // namespace

Range infer_range(const Nodes& nodes, const Operation& operation) {
  const auto operand = [&](size_t i) {
    return i < operation.operands.size() ? nodes[operation.operands[i]].range : Range{};
  };
  const Range a = operand(0);
  const Range b = operand(1);
  const Op op = operation.op;
  const Precision precision = operation.precision;
  switch (op) {
    case Op::kConstant: return Range::exactly(operation.constant());
    case Op::kPlane: return {0, kMaxPlanes - 1, 1, false};
    case Op::kFrame:
    case Op::kZ:
    case Op::kDepth:
    case Op::kWidth:
    case Op::kHeight:
    case Op::kX:
    case Op::kY: return {0, 0x1p31, 1, false};
    case Op::kShift:
    case Op::kWindowMin:
    case Op::kWindowMax: return a;
    case Op::kMedian: {
      const Range samples = hull_of(nodes, operation.operands);
      return samples.nan ? Range{} : samples;
    }
    case Op::kExtend:
    case Op::kParity: return hull_of(nodes, operation.operands);
    case Op::kSelect: return hull(b, operand(2));
    case Op::kTaps: return taps_range(nodes, operation);
    case Op::kWindowSum: return window_sum_range(operation, a);
    case Op::kStore: return store_range(a, operation.type);
    case Op::kToHalf:
    case Op::kNarrow: return rising(operation, a, a.step >= kSingle.smallest ? a.step : 0);
    case Op::kFloor:
    case Op::kCeil:
    case Op::kRound: return rising(operation, a, 1);
    case Op::kSqrt: return a.low >= 0 ? rising(operation, a, 0) : Range{};
    case Op::kNegate: return negated(a);
    case Op::kAbs: return {std::max({a.low, -a.high, 0.0}), a.magnitude(), a.step, a.nan};
    case Op::kAdd:
    case Op::kSubtract: return at_corners(op, precision, {a, b}, sum_step(precision, a, b));
    case Op::kMultiply: {
      Range product = at_corners(op, precision, {a, b}, a.step * b.step);
      if (operation.operands[0] == operation.operands[1]) product.low = std::max(product.low, 0.0);
      return product;
    }
    case Op::kDivide: return quotient_range(precision, a, b);
    case Op::kFma: return fma_range(precision, a, b, operand(2));
    case Op::kMin: return min_range(a, b);
    case Op::kMax: return negated(min_range(negated(a), negated(b)));
    case Op::kHasSlice:
    case Op::kLess:
    case Op::kLessEqual:
    case Op::kEqual:
    case Op::kNotEqual: return {0, 1, 1, false, true};
    case Op::kMod: return mod_range(a, b);
    case Op::kAnd:
    case Op::kOr:
    case Op::kXor: return bits_range(op, a, b);
    case Op::kShiftLeft:
    case Op::kShiftRight: return at_corners(op, precision, {a, b}, 1);
    case Op::kUniform:
    case Op::kElement:
    case Op::kLoad:
    case Op::kWideTaps:
    case Op::kGather:
    case Op::kTable:
    case Op::kExp:
    case Op::kLog:
    case Op::kSin:
    case Op::kCos:
    case Op::kTan:
    case Op::kLog10:
    case Op::kPow:
    case Op::kAtan2:
    case Op::kHypot: break;
  }
  return {};
}

bool exact_in(const NumberFormat& format, const Nodes& nodes, const Node& node) {
  const auto fits = [&](NodeId operand) { return nodes[operand].range.fits(format); };
  if (!node.range.fits(format) || !std::all_of(node.operands.begin(), node.operands.end(), fits)) return false;
  if (node.traits().has(OpTraits::kOnBits))
    return std::ranges::all_of(node.operands, [&](NodeId id) { return nodes[id].range.magnitude() <= format.units; });
  if (node.op != Op::kTaps) return true;
  double largest = 0;
  for (const Tap& tap : taps_of(nodes, node)) {
    largest += nodes[tap.weight].range.magnitude() * nodes[node.operands[0]].range.magnitude();
  }
  return Range{0, largest, node.range.step, false}.fits(format);
}

}  // namespace dwell::ir
