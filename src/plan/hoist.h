// Moves invariant work to where it is done least often: out of a loop if it is the same in each round, to the head
// of the graph if it is the same in each frame (see ir::Graph::invariant_entries), and into a table if it can be there.
#pragma once

#include "ir/graph.h"
#include "plan/pass.h"

namespace dwell::plan {

// A graph with the same results. Arithmetic on single pixels stays with its reader if by `cost` it takes little more
// than to read its result, and a stage that is invariant only in part is split if not.
ir::Graph hoist(ir::Graph graph, const CostModel& cost);

}  // namespace dwell::plan
