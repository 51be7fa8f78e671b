// Takes the invariant parts of a stage's expressions into a stage of their own.
#pragma once

#include <functional>
#include <optional>

#include "ir/graph.h"

namespace dwell::plan {

struct Split {
  ir::Image image;  // the result of `invariant`, which is to be the graph's next image
  ir::Stage invariant;
  ir::Stage rest;
};

// `varies` is asked of each node by itself, whatever its operands do. Nothing if no part is more than a few operations.
std::optional<Split> split_stage(const ir::Graph& graph, const ir::Stage& stage,
                                 const std::function<bool(const ir::Node&)>& varies);

}  // namespace dwell::plan
