// Copies an array between Layout::kOther and one that passes can work on. Its launch is not a stack: it has one view of
// each whole array.
#pragma once

namespace dwell::ir {

struct Reorder {
  bool mirror_x = false;
  bool mirror_y = false;
};

}  // namespace dwell::ir
