// A call of an operator that is bound each time that it is lowered. See sliders.h.
#pragma once

#include "ops/arguments.h"

namespace dwell::ops {

// For `arguments` with which the operator has thrown NotYetKnown.
Lower bind_late(const Operator& callee, const lang::Item& call, const Arguments& arguments, Scope& scope);

}  // namespace dwell::ops
