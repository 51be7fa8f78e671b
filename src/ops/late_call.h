// A call of an operator that is bound each time that it is lowered. See sliders.h.
#pragma once

#include "ops/arguments.h"

namespace dwell::ops {

// `slides` if the operator has thrown NotYetKnown for these `arguments`; otherwise it only goes by type.
Lower bind_late(const Operator& callee, const lang::Item& call, const Arguments& arguments, bool slides, Scope& scope);

// Gives the sizes that the arguments of a stage on `input` go by, and notes in the graph that they do.
SideOf sides_for(Lowering& lowering, ir::ImageId input);

}  // namespace dwell::ops
