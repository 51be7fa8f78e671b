// And, or, xor and shifts. They are exact or refused: their operands are worked out in f64, and must be whole.
#pragma once

#include <array>
#include <functional>

#include "ops/stage_builder.h"

namespace dwell::ops {

// Operand `index` of the kBits term `bits`, as a number that throws unless it is whole and in range.
Number checked_operand(const Term& bits, size_t index, const Number& operand);

// Of operands that are checked.
Number fold_bits(const Term& bits, const Number& a, const Number& b);

// The stage must be computing in f64. `own` is its usual precision, `outer` the one that will hold the result, and
// `lower` gives an operand.
NodeId lower_bits(StageBuilder& stage, const Term& bits, const std::array<const Term*, 2>& operands, ir::Precision own,
                  ir::Precision outer, const std::function<NodeId(const Term&)>& lower);

}  // namespace dwell::ops
