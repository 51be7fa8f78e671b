// Finds connected regions.
#pragma once

namespace dwell::ir {

// The input has one channel, and at most 2^31 - 1 pixels.
struct Regions {
  enum class Task {
    kLabel,   // numbers the regions of the input's samples that are not zero, as i32
    kSeeded,  // u8 to u8: 255 in each region that has a sample above 1
  };

  Task task = Task::kLabel;
  bool diagonals = true;  // for kLabel and kSeeded: pixels that meet at a corner are connected
};

}  // namespace dwell::ir
