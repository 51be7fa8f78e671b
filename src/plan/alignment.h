// Whether the input's coordinates still apply to an image that is computed from it.
#pragma once

#include "ir/graph.h"

namespace dwell::plan {

// False if some step on the way to `image` moves samples along `axis`, or for c mixes them. Lengths are not compared.
bool stays_aligned(const ir::Graph& graph, ir::ImageId image, Axis axis);

}  // namespace dwell::plan
