// Which parameters of a user's kernel take a stage's images and size.
#pragma once

#include "backend/interop.h"
#include "ir/graph.h"

namespace dwell::runtime {

// Throws rather than guess, since a wrong choice would give zeros, or overwrite the source.
ir::External::Places places_in(const backend::UserKernel& kernel, const ir::External& stage);

[[noreturn]] void refuse_writing_input(const backend::UserKernel& kernel, int input);

}  // namespace dwell::runtime
