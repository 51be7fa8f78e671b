// Finds the nodes that integers can compute. That changes no value, but most GPUs are slow at f64, and no float has
// bits to mask or shift.
#pragma once

#include <optional>
#include <span>

#include "ir/node.h"

namespace dwell::ir {

// The first of i32, u32 and i64 that holds a node's operands, its partial results and its result, if integer arithmetic
// gives the node's value.
std::optional<SampleType> exact_integer(const Nodes& nodes, const Node& node);

// Sets Node::integer for operations on bits, remainders and whole f64, and for the f32 next to them where that spares a
// conversion. `inputs` are the images that the nodes read, and `roots` the nodes that something else reads.
void choose_integers(Nodes& nodes, std::span<const PixelFormat> inputs, std::span<const NodeId> roots);

}  // namespace dwell::ir
