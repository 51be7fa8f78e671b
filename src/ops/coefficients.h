#pragma once

#include <optional>
#include <vector>

#include "ir/graph.h"
#include "lang/source.h"
#include "ops/number.h"
#include "ops/scope.h"

namespace dwell::ops {

// Taps, a table or a matrix: a grid of numbers that the host knows, or an image.
struct Coefficients {
  lang::Position at;
  std::optional<ImageRef> bound;  // if so, the rest is empty

  Size size;
  std::vector<std::optional<double>> literals;  // in reading order; nothing where a $value is involved
  ir::HostFunction compute;                     // all of them

  bool named = false;  // `bound` is an image of the pipeline, so each frame and slice may have its own

  static Coefficients of(std::vector<Number> numbers, Size size, const lang::Position& at);
  static Coefficients row(const std::vector<double>& literals, const lang::Position& at);

  [[nodiscard]] bool literal() const;

  // Their sum, if all are literal and none is negative.
  [[nodiscard]] std::optional<double> positive_sum() const;
};

}  // namespace dwell::ops
