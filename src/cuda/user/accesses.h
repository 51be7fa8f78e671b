// Which memory a user's kernel reads and writes, as its PTX tells.
#pragma once

#include "backend/interop.h"
#include "cuda/user/ptx.h"

namespace dwell::cuda {

// Fills in each pointer's access, `written_variables` and `repeatable`. The kernel has its parameters.
void learn_accesses(const ptx::Module& module, const ptx::Function& entry, backend::UserKernel& kernel);

}  // namespace dwell::cuda
