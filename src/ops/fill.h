// The value of a constant border.
#pragma once

#include <algorithm>

#include "ir/builder.h"
#include "ir/evaluate.h"
#include "ops/arguments.h"
#include "ops/lowering.h"

namespace dwell::ops {

// Refuses a value that an image of `type` cannot hold. A $value is checked each time that it is evaluated.
inline Number checked_fill(const Lowering& lowering, const BorderRule& rule, SampleType type) {
  if (!info(type).integer) return rule.value;
  const dwell_status status = rule.value.literal() ? DWELL_ERROR_PIPELINE : DWELL_ERROR_ARGUMENT;
  const auto check = [status, type, at = lowering.position()](double value) {
    const TypeInfo& image = info(type);
    if (value >= image.lowest && value <= image.highest) return value;
    lang::throw_at(
        status, at,
        fmt::format("value= is {}, but the {} image that it extends holds {} to {}; convert({}) it first", value,
                    image.name, image.lowest, image.highest, info(ir::float_type(ir::precision_of(type))).name));
  };
  return Number::of(check, rule.value);
}

// StageBuilder::fill, for a primitive: the value as an image of `type` would hold it.
inline Number stored_fill(const Lowering& lowering, const BorderRule& rule, ir::Precision precision, SampleType type) {
  return Number::of([=](double value) { return ir::stored(type, ir::round_to(precision, value)); },
                    checked_fill(lowering, rule, type));
}

// For an operator that picks one sample. If the result has the input's type, it is the same whether the value saturates
// before or after the picking, so any value will do.
inline BorderRule for_picking(const BorderRule& rule, SampleType input, std::optional<SampleType> result) {
  if (!info(input).integer || result.value_or(input) != input) return rule;
  const auto saturated = [input](double value) { return std::clamp(value, info(input).lowest, info(input).highest); };
  return {rule.border, Number::of(saturated, rule.value)};
}

}  // namespace dwell::ops
