// Decides where one pass ends and the next begins.
#pragma once

#include <set>

#include "plan/plan.h"

namespace dwell::plan {

// The cheapest steps by `cost` that compute the graph's outputs. Stages that nothing needs are dropped. Of the
// plan it sets only `steps`, `first_of_frame` and `kept`.
Plan cut_into_passes(const ir::Graph& graph, const CostModel& cost, bool fuse);

// Whether one pass can do all that reads or gives each state, as a batch needs. Only then may the graph be cut.
bool states_scan(const ir::Graph& graph);

// `image`, and those that it is computed from: in a batch, also by way of an earlier frame.
std::set<ir::ImageId> sources_of(const ir::Graph& graph, ir::ImageId image);

}  // namespace dwell::plan
