#include "ir/evaluate.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/portable/storage.h"

namespace dwell::ir {
namespace {

template <class T>
T evaluate_as(Op op, std::span<const double> operands) {
  const auto operand = [&](size_t i) { return i < operands.size() ? static_cast<T>(operands[i]) : T{0}; };
  const T a = operand(0);
  const T b = operand(1);
  switch (op) {
    case Op::kNarrow: return static_cast<float>(a);
    case Op::kToHalf: return math::round_to_half(a);
    case Op::kNegate: return -a;
    case Op::kAbs: return std::abs(a);
    case Op::kFloor: return std::floor(a);
    case Op::kCeil: return std::ceil(a);
    case Op::kRound: return std::nearbyint(a);
    case Op::kSqrt: return std::sqrt(a);
    case Op::kExp: return math::exp(a);
    case Op::kLog: return math::log(a);
    case Op::kSin: return math::sin(a);
    case Op::kCos: return math::cos(a);
    case Op::kAdd: return a + b;
    case Op::kSubtract: return a - b;
    case Op::kMultiply: return a * b;
    case Op::kDivide: return a / (b + T{0});
    case Op::kMod: return math::mod(a, b);
    case Op::kMin: return b < a || std::isnan(a) ? b : a;
    case Op::kMax: return b > a || std::isnan(a) ? b : a;
    case Op::kPow: return math::pow(a, b);
    case Op::kAtan2: return math::atan2(a, b);
    case Op::kLess: return a < b ? 1 : 0;
    case Op::kLessEqual: return a <= b ? 1 : 0;
    case Op::kEqual: return a == b ? 1 : 0;
    case Op::kNotEqual: return a != b ? 1 : 0;
    case Op::kFma: return math::fma(a, b, operand(2));
    case Op::kSelect: return a != 0 ? b : operand(2);
    case Op::kTan: return math::tan(a);
    case Op::kLog10: return math::log10(a);
    case Op::kHypot: return math::hypot(a, b);
    case Op::kAnd: return math::bit_and(a, b);
    case Op::kOr: return math::bit_or(a, b);
    case Op::kXor: return math::bit_xor(a, b);
    case Op::kShiftLeft: return math::shift_left(a, b);
    case Op::kShiftRight: return math::shift_right(a, b);
    case Op::kConstant:
    case Op::kUniform:
    case Op::kElement:
    case Op::kHasSlice:
    case Op::kPlane:
    case Op::kFrame:
    case Op::kZ:
    case Op::kDepth:
    case Op::kWidth:
    case Op::kHeight:
    case Op::kX:
    case Op::kY:
    case Op::kLoad:
    case Op::kExtend:
    case Op::kShift:
    case Op::kTaps:
    case Op::kWideTaps:
    case Op::kWindowSum:
    case Op::kWindowMin:
    case Op::kWindowMax:
    case Op::kMedian:
    case Op::kGather:
    case Op::kParity:
    case Op::kTable:
    case Op::kStore: break;
  }
  bug("evaluating a node that is not arithmetic");
}

}  // namespace

double round_to(Precision precision, double value) {
  return precision == Precision::kF32 ? static_cast<float>(value) : value;
}

double stored(SampleType type, double value) {
  const TypeInfo& about = info(type);
  if (type == SampleType::kF16) return math::round_to_half(value);
  if (!about.integer) return type == SampleType::kF32 ? static_cast<float>(value) : value;
  return std::isnan(value) ? 0 : std::clamp(std::nearbyint(value), about.lowest, about.highest);
}

double evaluate(Op op, Precision precision, std::span<const double> operands) {
  return precision == Precision::kF32 ? evaluate_as<float>(op, operands) : evaluate_as<double>(op, operands);
}

double evaluate(const Operation& operation, std::span<const double> operands) {
  if (operation.op == Op::kStore) return stored(operation.type, operands[0]);
  return evaluate(operation.op, operation.precision, operands);
}

}  // namespace dwell::ir
