// Finds each pixel's nearest site, exactly. Its launch is not a stack: it has one view of each whole array.
#pragma once

#include "base/axes.h"

namespace dwell::ir {

// The input has one channel and at most 2^31 - 1 samples. A sample counts as zero if all its bits are.
struct Distance {
  enum class Task {
    kMeasure,  // the sites are the zeros; the result is the distance, as f32 or f64
    kExpand,   // the sites are the other samples; the result is the nearest of them within kReach, or 0
  };

  // A distance is kScale * sqrt(kX * dx^2 + kY * dy^2 + kZ * dz^2). The weights are whole, and keep that sum below
  // 2^62.
  enum Uniform { kX, kY, kZ, kScale, kReach, kUniforms };

  Task task = Task::kMeasure;
  PerAxis extents;
  bool deep = false;  // it works on volumes, and otherwise on each slice alone
};

}  // namespace dwell::ir
