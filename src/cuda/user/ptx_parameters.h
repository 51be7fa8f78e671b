// What PTX alone tells of a kernel's parameters.
#pragma once

#include <vector>

#include "backend/interop.h"
#include "cuda/user/ptx.h"

namespace dwell::cuda {

// An integer's sign is not told, and a pointer's element is what the kernel loads and stores through it. Of just two
// integers, one that the y position is multiplied by is named "width", and the other "height".
std::vector<backend::Parameter> ptx_parameters(const ptx::Function& entry);

}  // namespace dwell::cuda
