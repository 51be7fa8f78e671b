// Arithmetic on literals, $values and sizes.
#pragma once

#include <vector>

#include "reference/scope.h"

namespace dwell::reference {

// A number, or a list when it has items.
struct Constant {
  double value = 0;
  bool literal = true;  // no $value or @buffer went into it
  std::vector<Constant> items;
};

// Evaluates in f64. Arithmetic on a list applies to each of its items.
Constant constant(const Expression& expression, const Scope& scope);

// The numbers of a list of any depth, in reading order.
std::vector<Constant> flatten(const Constant& list);

bool reads_an_image(const Expression& expression, const Scope& scope);

}  // namespace dwell::reference
