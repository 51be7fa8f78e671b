// The calling convention of a user's kernel that is a stage of a pipeline.
#pragma once

#include <functional>
#include <span>

#include "ir/graph.h"
#include "runtime/user/code.h"

namespace dwell::runtime {

class StageCall {
 public:
  // Throws if the kernel does not suit. `view_of` gives packed images. Without `uniforms`, numbers are 0.
  StageCall(const KernelCode& code, const ir::External& stage, const std::function<backend::View(ir::ImageId)>& view_of,
            std::span<const double> uniforms);

  // Once. It needs the context's order().
  void launch();

 private:
  const KernelCode& code_;
  backend::Grid grid_;
  std::vector<KernelArgument> arguments_;
  int input_ = 0;  // among them
};

}  // namespace dwell::runtime
