// The graph as text, for people.
#pragma once

#include <string>

#include "ir/graph.h"

namespace dwell::ir {

// Its inputs, tables, parts and states, then each step with its nodes, and last its checks and outputs.
std::string to_string(const Graph& graph);

}  // namespace dwell::ir
