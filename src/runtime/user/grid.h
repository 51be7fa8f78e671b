// Launch shapes for a user's kernel.
#pragma once

#include "backend/interop.h"

namespace dwell::runtime {

// A thread runs for each position, and no other. Throws if the kernel could not work in blocks of any shape.
backend::Grid grid_for(const backend::UserKernel& kernel, const backend::Extent& extent);

// The same for a stage that names its block. Threads past the extent run only if `surplus_runs`.
backend::Grid grid_in_blocks(const backend::UserKernel& kernel, const backend::Extent& extent,
                             const backend::Extent& block, int64_t shared_bytes, bool surplus_runs);

// Throws if the device or the kernel cannot take it.
void check_grid(const backend::UserKernel& kernel, const backend::Grid& grid);

}  // namespace dwell::runtime
