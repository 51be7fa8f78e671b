// What the driver tells of code that dwell cannot read. All of it needs CUDA 12.4.
#pragma once

#include <string>
#include <vector>

#include "backend/interop.h"
#include "cuda/primary_context.h"

namespace dwell::cuda {

// Throws unless the driver has the calls. `otherwise` is the user's other way out.
void require_function_queries(const Driver& driver, std::string_view what, std::string_view otherwise);

std::string symbol_of(const PrimaryContext& context, FunctionHandle function);
std::vector<std::string> symbols_of(const PrimaryContext& context, ModuleHandle module);

// Only their sizes are known.
std::vector<backend::Parameter> sized_parameters(const PrimaryContext& context, FunctionHandle function);

}  // namespace dwell::cuda
