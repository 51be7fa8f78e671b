#include "cuda/user/functions.h"

#include <algorithm>

#include "base/cuda_version.h"

namespace dwell::cuda {

void require_function_queries(const Driver& driver, std::string_view what, std::string_view otherwise) {
  if (driver.version >= 12040 && driver.function_name && driver.function_parameter && driver.function_module &&
      driver.kernel_function && driver.module_function_count && driver.module_functions)
    return;
  fail(DWELL_ERROR_DRIVER,
       "the driver has CUDA {}, and cannot tell the name and parameters of {}; install version 550 (CUDA 12.4) or "
       "newer, or {}",
       cuda_version_text(driver.version), what, otherwise);
}

std::string symbol_of(const PrimaryContext& context, FunctionHandle function) {
  const char* symbol = nullptr;
  context.call(&Driver::function_name, &symbol, function);
  return symbol;
}

std::vector<std::string> symbols_of(const PrimaryContext& context, ModuleHandle module) {
  unsigned count = 0;
  context.call(&Driver::module_function_count, &count, module);
  std::vector<FunctionHandle> functions(count);
  if (count > 0) context.call(&Driver::module_functions, functions.data(), count, module);
  std::vector<std::string> symbols(count);
  std::ranges::transform(functions, symbols.begin(), [&](FunctionHandle one) { return symbol_of(context, one); });
  return symbols;
}

std::vector<backend::Parameter> sized_parameters(const PrimaryContext& context, FunctionHandle function) {
  for (std::vector<backend::Parameter> parameters;;) {
    size_t offset = 0;
    size_t bytes = 0;
    const Result result = context.attempt(&Driver::function_parameter, function, parameters.size(), &offset, &bytes);
    if (result == kInvalidValue) return parameters;
    context.check(result, context.driver().function_parameter.name);
    parameters.push_back(backend::Parameter::of_size(static_cast<int64_t>(bytes)));
  }
}

}  // namespace dwell::cuda
