#include "ops/bits.h"

#include <algorithm>
#include <cmath>

#include "ir/evaluate.h"

namespace dwell::ops {
namespace {

constexpr int kLongestShift = 63;

bool is_shift(const Term& bits) { return bits.op == Op::kShiftLeft || bits.op == Op::kShiftRight; }

std::string_view symbol_of(const Term& bits) {
  if (is_shift(bits)) return bits.op == Op::kShiftLeft ? "<<" : ">>";
  return bits.op == Op::kAnd ? "&" : (bits.op == Op::kOr ? "|" : "^ or ~");
}

std::string_view power_hint(const Term& bits) { return bits.op == Op::kXor ? ". A power is pow(a, b)" : ""; }

// The texts must outlive the number.
Number whole_between(const Term& bits, const char* what, const Number& number, double low, double high,
                     std::string_view advice) {
  const dwell_status status = number.reads_values() ? DWELL_ERROR_ARGUMENT : DWELL_ERROR_PIPELINE;
  const auto check = [=, at = bits.at, symbol = symbol_of(bits)](double value) {
    if (value == std::floor(value) && value >= low && value <= high) return value;
    lang::throw_at(status, at,
                   fmt::format("{} of {} is {}, but must be a whole number from {} to {}{}", what, symbol, value, low,
                               high, advice));
  };
  return Number::of(check, number);
}

class BitsLowering {
 public:
  BitsLowering(StageBuilder& stage, const Term& bits, ir::Precision own, ir::Precision outer,
               const std::function<NodeId(const Term&)>& lower)
      : stage_(stage),
        bits_(bits),
        lower_(lower),
        single_(own == ir::Precision::kF32),
        outer_single_(outer == ir::Precision::kF32) {}

  NodeId lower(const Term& first, const Term& second) {
    const NodeId a = operand(first);
    const NodeId b = is_shift(bits_) ? count(second, stage_.range(a).magnitude()) : operand(second);
    const NodeId result = stage_.apply(bits_.op, {a, b});
    if (const double largest = stage_.range(result).magnitude(); largest > units(outer_single_)) {
      lang::fail_at(bits_.at, "this {} may give {}, but {}", symbol_of(bits_), largest,
                    outer_single_
                        ? "f32 holds whole numbers only up to 2^24; add type=u32, i32, i64 or f64, or mask it with &"
                        : "f64 holds whole numbers only up to 2^53; mask its operand with &");
    }
    return result;
  }

 private:
  static constexpr std::string_view kWiden = "; type=f64 allows more";

  static double units(bool single) { return (single ? ir::kSingle : ir::kDouble).units; }

  // The host has checked it. This gives it that range.
  NodeId bounded(const Number& number, double low, double high) {
    const NodeId raised = stage_.apply(Op::kMax, {stage_.number(number), stage_.constant(low)});
    return stage_.apply(Op::kRound, {stage_.apply(Op::kMin, {raised, stage_.constant(high)})});
  }

  NodeId operand(const Term& term) {
    if (term.kind == Term::Kind::kNumber && !term.number.literal()) {
      const double most = (single_ ? ir::kSingle.units : 0x1p32) - 1;  // which leaves room to shift the result
      const Number checked = whole_between(bits_, "an operand", term.number, -most, most, single_ ? kWiden : "");
      return bounded(checked, -most, most);
    }
    const NodeId node = lower_(term);
    if (const ir::Range& range = stage_.range(node); range.whole() && range.magnitude() < ir::kDouble.units)
      return node;
    lang::fail_at(
        term.at,
        "{} needs whole numbers below 2^53, but this need not be one; convert the image to an integer type of "
        "up to 32 bits first, or write floor(clamp(a, low, high)){}",
        symbol_of(bits_), power_hint(bits_));
  }

  // Of a shift of numbers of up to `largest`.
  NodeId count(const Term& term, double largest) {
    if (term.kind == Term::Kind::kNumber && !term.number.literal()) {
      const int room = std::max(std::ilogb((units(single_) - 1) / std::max(largest, 1.0)), 0);
      const int most = bits_.op == Op::kShiftLeft ? room : kLongestShift;
      return bounded(whole_between(bits_, "the count", term.number, 0, most, single_ ? kWiden : ""), 0, most);
    }
    const NodeId node = operand(term);
    if (const ir::Range& range = stage_.range(node); range.low < 0 || range.high > kLongestShift) {
      lang::fail_at(term.at,
                    "the count of {} may be from {} to {}, but must be from 0 to {}; clamp it, or mask it with &",
                    symbol_of(bits_), range.low, range.high, kLongestShift);
    }
    return node;
  }

  StageBuilder& stage_;
  const Term& bits_;
  const std::function<NodeId(const Term&)>& lower_;
  bool single_;
  bool outer_single_;
};

}  // namespace

Number checked_operand(const Term& bits, size_t index, const Number& operand) {
  const Number whole = without_fraction(operand);
  if (is_shift(bits) && index == 1) return whole_between(bits, "the count", whole, 0, kLongestShift, "");
  return whole_between(bits, "an operand", whole, 1 - ir::kDouble.units, ir::kDouble.units - 1, power_hint(bits));
}

Number fold_bits(const Term& bits, const Number& a, const Number& b) {
  const auto evaluate = [op = bits.op](double x, double y) {
    return ir::evaluate(op, ir::Precision::kF64, std::array{x, y});
  };
  return Number::of(evaluate, a, b);
}

NodeId lower_bits(StageBuilder& stage, const Term& bits, const std::array<const Term*, 2>& operands, ir::Precision own,
                  ir::Precision outer, const std::function<NodeId(const Term&)>& lower) {
  return BitsLowering(stage, bits, own, outer, lower).lower(*operands[0], *operands[1]);
}

}  // namespace dwell::ops
