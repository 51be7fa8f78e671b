// The lists that each run fills anew. A pipeline keeps them, since allocating them would be a fifth of a short run.
#pragma once

#include <optional>
#include <vector>

#include "runtime/launch_operands.h"

namespace dwell::runtime {

struct RunLists {
  std::vector<Shape> planned_shapes;  // of the inputs, as they were announced
  std::vector<Shape> shapes;          // and of their views
  std::vector<backend::View> inputs;
  std::vector<std::optional<backend::View>> outputs;  // one that is missing is dropped
  std::vector<backend::View> images;                  // each that is no part
  LaunchOperands operands;
  std::vector<double> launch_uniforms;
};

}  // namespace dwell::runtime
