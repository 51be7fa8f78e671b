// repeat(n) { block } and repeat(stable, limit=) { block }
#pragma once

#include "lang/syntax.h"
#include "ops/number.h"
#include "ops/operator.h"
#include "ops/scope.h"

namespace dwell::ops {

// For repeat(stable), its limit. A $value is checked each time that it is evaluated.
struct RepeatCount {
  Number early;  // as far as the text tells: 1 if it follows a size
  std::function<Number(Lowering&, ir::ImageId input)> lower;
};

RepeatCount repeat_count(const lang::Item& call, Scope& scope);

// How often the block runs in all, inside repeats that make `outer` rounds. It is checked like the count.
Number total_rounds(const lang::Position& at, const Number& outer, const Number& count);

// A loop within an operator. It leaves the lowering with another name for the call.
ir::ImageId repeated(Lowering& lowering, const Lower& body, ir::ImageId input, const Number& count);

Lower bind_repeat(const lang::Item& call, RepeatCount count, Lower body);

}  // namespace dwell::ops
