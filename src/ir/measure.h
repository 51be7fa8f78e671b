// What a stage makes of all its pixels, or of those along one axis, in place of storing each.
#pragma once

#include "base/image.h"
#include "base/portable/totals.h"

namespace dwell::ir {

// Each channel has a value v, and for some kinds a second one: see measure::Kind. Fewer than 2^32 pixels go into a
// result, which is worked exactly or in f64, and stored once to a type that is not only for storing.
struct Measure {
  using Kind = measure::Kind;

  Kind kind = Kind::kSum;

  // The axes along which the result has a length of 1. In a stage, one of x and y is among them.
  bool x = true;
  bool y = true;
  bool z = false;

  [[nodiscard]] bool is_alarm() const { return kind == Kind::kAlarm; }
  [[nodiscard]] Size of(Size size) const { return {x ? 1 : size.width, y ? 1 : size.height}; }
  [[nodiscard]] Stack of(const Stack& stack) const { return {stack.frames, z ? 1 : stack.depth, stack.planes}; }

  // How many go into each result.
  [[nodiscard]] int64_t pixels(Size size, int64_t depth) const {
    return (x ? size.width : 1) * (y ? size.height : 1) * (z ? depth : 1);
  }

  bool operator==(const Measure&) const = default;
};

}  // namespace dwell::ir
