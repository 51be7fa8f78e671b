// Which indices a kernel reads, and whether it uses shared memory, as its machine code tells.
//
// NVIDIA does not publish the encoding. Only a few fields are read, which have stayed in place from sm_70 to sm_121,
// and tests/core holds them to what the PTX of the same kernels says.
#pragma once

#include <string_view>

#include "backend/interop.h"

namespace dwell::cuda {

// For any other architecture, nothing is known.
backend::ThreadUse machine_thread_use(std::string_view code, int architecture);

}  // namespace dwell::cuda
