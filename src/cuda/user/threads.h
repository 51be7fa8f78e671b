// How the threads of a user's kernel find their work, and whether they work together, as its PTX tells.
#pragma once

#include "backend/interop.h"
#include "cuda/user/ptx.h"

namespace dwell::cuda {

backend::ThreadUse thread_use(const ptx::Module& module, const ptx::Function& entry);

// Whether `name` is one of %tid, %ntid, %ctaid and %nctaid, along any axis.
bool is_index_register(std::string_view name);

}  // namespace dwell::cuda
