// Finds what the steps that depend on no frame do depend on, so that a run can tell which it must do again.
#pragma once

#include "plan/plan.h"

namespace dwell::plan {

// Of those that come before Plan::first_of_frame.
std::vector<Invariant> group_invariants(const ir::Graph& graph, std::span<const Step> steps);

}  // namespace dwell::plan
