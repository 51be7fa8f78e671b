// Compiling for GPUs that are not there. It needs NVRTC, and no driver.
#pragma once

#include <span>
#include <string_view>

#include "backend/bundle.h"
#include "ir/graph.h"

namespace dwell::cuda {

// A bundle with only its compiler and targets set, which have every kernel of `graphs`. `architectures` is a list such
// as "75, sm_86, 9.0"; an empty one stands for every generation that NVRTC knows.
backend::Bundle compile_ahead(std::span<const ir::Graph> graphs, std::string_view architectures);

}  // namespace dwell::cuda
