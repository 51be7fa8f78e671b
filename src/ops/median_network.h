// Small medians, as networks of minima and maxima.
#pragma once

#include "ops/stage_builder.h"

namespace dwell::ops {

// Larger windows are looped over.
bool suits_network(const Cuboid& window, PixelFormat format);

// Of the stage's input. Along x and y, the window's samples lie `step` apart.
NodeId median_by_network(StageBuilder& stage, int channel, const Cuboid& window, const BorderRule& rule, int step = 1);

}  // namespace dwell::ops
