// Finds connected regions, and measures them.
#pragma once

namespace dwell::ir {

// Every image has one channel, and the inputs have at most 2^31 - 1 pixels. kMeasure reports the highest label to its
// check if the table has no row for it. kList is launched with one uniform: whether the table's rows are hashed.
struct Regions {
  enum class Task {
    kLabel,    // numbers the regions of the input's samples that are not zero, as i32
    kSeeded,   // u8 to u8: 255 in each region that has a sample above 1
    kMeasure,  // labels, and perhaps intensities of their size, to an f64 table: see base/portable/objects.h
    kList,     // the same for tables that the runtime sizes and reads; its result is the number of objects
  };

  Task task = Task::kLabel;
  bool diagonals = true;  // for kLabel and kSeeded: pixels that meet at a corner are connected
};

}  // namespace dwell::ir
