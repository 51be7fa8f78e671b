// Spreads the least cost from pixel to pixel until none falls: see base/portable/flood.h. Its launch is not a stack: it
// has one view of each whole array.
#pragma once

#include "base/axes.h"
#include "base/portable/flood_task.h"

namespace dwell::ir {

// Every image has one channel, and the result at most 2^31 - 1 samples. An input may have one frame or slice for all.
struct Flood {
  flood::Task task = flood::Task::kWatershed;
  PerAxis extents;    // of the result
  bool deep = false;  // it works on volumes, and otherwise on each slice alone
  int rank = 1;       // along how many axes a neighbour may lie apart
};

}  // namespace dwell::ir
