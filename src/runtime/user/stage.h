// The calling convention of a user's kernel that is a stage of a pipeline.
#pragma once

#include <functional>
#include <span>

#include "ir/graph.h"
#include "runtime/user/code.h"

namespace dwell::runtime {

struct StageCall {
  // Throws if the kernel does not suit. `view_of` gives packed images. Without `uniforms`, numbers are 0.
  StageCall(const KernelCode& code, const ir::External& stage, const std::function<backend::View(ir::ImageId)>& view_of,
            std::span<const double> uniforms);

  backend::Grid grid;
  std::vector<KernelArgument> arguments;
};

}  // namespace dwell::runtime
