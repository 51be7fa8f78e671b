// The operations of the IR, and one table of their traits.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace dwell::ir {

enum class Op {
  // The same at every position of a slice.
  kConstant,
  kUniform,   // number `index`, which the host computes from $values
  kElement,   // `channel` of the pixel (window.x, window.y) of image `index`
  kHasSlice,  // 1 if the volume has the slice `place.dz` away from this one, else 0
  kPlane,     // which channel this is, of more than a pixel has
  kFrame,     // which of a batch this is
  kZ,
  kDepth,
  kWidth,
  kHeight,

  kX,
  kY,
  kLoad,  // `channel` of image `index`

  // operands[0] continued past the image's edge by `border`; for a constant one, by operands[1].
  kExtend,

  // Readers of a `window` of operands[0], which is a kExtend.
  kShift,     // the window's one sample
  kTaps,      // ordered sum with the weights operands[1...]; a constant zero is skipped
  kWideTaps,  // the same with the weights in image `index`, in reading order (see `weights`); it continues any
              // operands[1]
  kWindowSum,
  kWindowMin,
  kWindowMax,
  kMedian,  // of the window of each operand, all of which are a kExtend

  // `channel` of image `index`, which may have any size, at column operands[0] and row operands[1]. Those are whole
  // numbers, and are clamped to the image; NaN counts as 0.
  kGather,

  kParity,  // operands[2 * (y & 1) + (x & 1)]
  kTable,   // `channel` of image `index` at column operands[0], rounded and clamped
  kStore,   // rounded half to even and saturated to the integer `type`, which is not i64; NaN gives 0
  kNarrow,  // rounded to f32
  kToHalf,  // rounded to f16

  // Arithmetic, as the language defines it. Comparisons give 0 or 1.
  kNegate,
  kAbs,
  kFloor,
  kCeil,
  kRound,
  kSqrt,
  kExp,
  kLog,
  kSin,
  kCos,
  kTan,
  kLog10,
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kMod,
  kMin,
  kMax,
  kPow,
  kAtan2,
  kHypot,
  kAnd,  // these five of whole numbers that the precision holds with all below them, in two's complement
  kOr,
  kXor,
  kShiftLeft,  // by 0 to 63
  kShiftRight,
  kLess,
  kLessEqual,
  kEqual,
  kNotEqual,
  kFma,
  kSelect,
};

enum class OpKind { kUniform, kPosition, kLoad, kBorder, kWindow, kLookUp, kArithmetic };

struct OpTraits {
  static constexpr unsigned kReadsAnywhere = 1;  // in image `index`
  static constexpr unsigned kPicks = 2;          // its result is one of its operands' values, a condition aside
  static constexpr unsigned kCompares = 4;
  static constexpr unsigned kInHalves = 8;     // a GPU can do it in binary16
  static constexpr unsigned kInIntegers = 16;  // where its operands and its result are whole
  static constexpr unsigned kOnBits = 32;      // always in integers
  static constexpr unsigned kInAny = kInHalves | kInIntegers;

  Op op;
  std::string_view name;  // also of the function that kernels call
  OpKind kind;
  int work;  // roughly, instructions for a pixel; of a window, for each sample
  unsigned flags = 0;

  [[nodiscard]] constexpr bool has(unsigned flag) const { return (flags & flag) != 0; }
};

inline constexpr std::array<OpTraits, static_cast<size_t>(Op::kSelect) + 1> kOps{{
    {Op::kConstant, "constant", OpKind::kUniform, 0},
    {Op::kUniform, "uniform", OpKind::kUniform, 0},
    {Op::kElement, "element", OpKind::kUniform, 0, OpTraits::kReadsAnywhere},
    {Op::kHasSlice, "has_slice", OpKind::kUniform, 0},
    {Op::kPlane, "plane", OpKind::kUniform, 0},
    {Op::kFrame, "frame", OpKind::kUniform, 0},
    {Op::kZ, "z", OpKind::kUniform, 0},
    {Op::kDepth, "depth", OpKind::kUniform, 0},
    {Op::kWidth, "width", OpKind::kUniform, 0},
    {Op::kHeight, "height", OpKind::kUniform, 0},
    {Op::kX, "x", OpKind::kPosition, 1, OpTraits::kInIntegers},
    {Op::kY, "y", OpKind::kPosition, 1, OpTraits::kInIntegers},
    {Op::kLoad, "load", OpKind::kLoad, 2, OpTraits::kInIntegers},
    {Op::kExtend, "extend", OpKind::kBorder, 0, OpTraits::kPicks | OpTraits::kInIntegers},
    {Op::kShift, "shift", OpKind::kWindow, 0, OpTraits::kPicks | OpTraits::kInIntegers},
    {Op::kTaps, "taps", OpKind::kWindow, 1, OpTraits::kInAny},
    {Op::kWideTaps, "wide_taps", OpKind::kWindow, 1, OpTraits::kReadsAnywhere},
    {Op::kWindowSum, "window_sum", OpKind::kWindow, 1, OpTraits::kInAny},
    {Op::kWindowMin, "window_min", OpKind::kWindow, 1, OpTraits::kPicks | OpTraits::kInAny},
    {Op::kWindowMax, "window_max", OpKind::kWindow, 1, OpTraits::kPicks | OpTraits::kInAny},
    {Op::kMedian, "median", OpKind::kWindow, 16, OpTraits::kPicks},
    {Op::kGather, "gather", OpKind::kLookUp, 8, OpTraits::kReadsAnywhere | OpTraits::kInIntegers},
    {Op::kParity, "parity", OpKind::kPosition, 0, OpTraits::kPicks | OpTraits::kInAny},
    {Op::kTable, "table", OpKind::kLookUp, 4, OpTraits::kReadsAnywhere},
    {Op::kStore, "store", OpKind::kArithmetic, 2, OpTraits::kInAny},
    {Op::kNarrow, "narrow", OpKind::kArithmetic, 1},
    {Op::kToHalf, "to_half", OpKind::kArithmetic, 2},
    {Op::kNegate, "negate", OpKind::kArithmetic, 1, OpTraits::kInAny},
    {Op::kAbs, "abs", OpKind::kArithmetic, 1, OpTraits::kInAny},
    {Op::kFloor, "floor", OpKind::kArithmetic, 1},
    {Op::kCeil, "ceil", OpKind::kArithmetic, 1},
    {Op::kRound, "round", OpKind::kArithmetic, 1},
    {Op::kSqrt, "sqrt", OpKind::kArithmetic, 8},
    {Op::kExp, "exp", OpKind::kArithmetic, 30},
    {Op::kLog, "log", OpKind::kArithmetic, 30},
    {Op::kSin, "sin", OpKind::kArithmetic, 50},
    {Op::kCos, "cos", OpKind::kArithmetic, 50},
    {Op::kTan, "tan", OpKind::kArithmetic, 80},
    {Op::kLog10, "log10", OpKind::kArithmetic, 70},
    {Op::kAdd, "add", OpKind::kArithmetic, 1, OpTraits::kInAny},
    {Op::kSubtract, "subtract", OpKind::kArithmetic, 1, OpTraits::kInAny},
    {Op::kMultiply, "multiply", OpKind::kArithmetic, 1, OpTraits::kInAny},
    {Op::kDivide, "divide", OpKind::kArithmetic, 8},
    {Op::kMod, "mod", OpKind::kArithmetic, 50, OpTraits::kInIntegers},
    {Op::kMin, "min", OpKind::kArithmetic, 1, OpTraits::kPicks | OpTraits::kInAny},
    {Op::kMax, "max", OpKind::kArithmetic, 1, OpTraits::kPicks | OpTraits::kInAny},
    {Op::kPow, "pow", OpKind::kArithmetic, 120},
    {Op::kAtan2, "atan2", OpKind::kArithmetic, 50},
    {Op::kHypot, "hypot", OpKind::kArithmetic, 30},
    {Op::kAnd, "bit_and", OpKind::kArithmetic, 2, OpTraits::kOnBits},
    {Op::kOr, "bit_or", OpKind::kArithmetic, 2, OpTraits::kOnBits},
    {Op::kXor, "bit_xor", OpKind::kArithmetic, 2, OpTraits::kOnBits},
    {Op::kShiftLeft, "shift_left", OpKind::kArithmetic, 2, OpTraits::kOnBits},
    {Op::kShiftRight, "shift_right", OpKind::kArithmetic, 2, OpTraits::kOnBits},
    {Op::kLess, "less", OpKind::kArithmetic, 1, OpTraits::kCompares | OpTraits::kInAny},
    {Op::kLessEqual, "less_equal", OpKind::kArithmetic, 1, OpTraits::kCompares | OpTraits::kInIntegers},
    {Op::kEqual, "equal", OpKind::kArithmetic, 1, OpTraits::kCompares | OpTraits::kInIntegers},
    {Op::kNotEqual, "not_equal", OpKind::kArithmetic, 1, OpTraits::kCompares | OpTraits::kInIntegers},
    {Op::kFma, "fma", OpKind::kArithmetic, 1, OpTraits::kInAny},
    {Op::kSelect, "select", OpKind::kArithmetic, 1, OpTraits::kPicks | OpTraits::kInAny},
}};

constexpr const OpTraits& traits_of(Op op) { return kOps[static_cast<size_t>(op)]; }

static_assert([] {
  size_t place = 0;
  for (const OpTraits& row : kOps) {
    if (static_cast<size_t>(row.op) != place++) return false;
  }
  return true;
}());

}  // namespace dwell::ir
