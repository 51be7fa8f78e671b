// Decides where one pass ends and the next begins.
#pragma once

#include <set>

#include "plan/plan.h"

namespace dwell::plan {

// The cheapest steps by `cost` that compute the graph's outputs. Stages that nothing needs are dropped.
Steps cut_into_passes(const ir::Graph& graph, const CostModel& cost, bool fuse);

// `image`, and those that it is computed from.
std::set<ir::ImageId> sources_of(const ir::Graph& graph, ir::ImageId image);

}  // namespace dwell::plan
