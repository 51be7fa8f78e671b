// A long table is read at the pace of the cache that holds it, so a narrow one is quicker.
#pragma once

#include "ir/graph.h"

namespace dwell::plan {

// Where a stage only turns the entries of one of the host's tables into a narrower type, the host does that instead.
void narrow_tables(ir::Graph& graph);

}  // namespace dwell::plan
