// Alpha that is opaque everywhere says nothing, so a pipeline does not get it.
#pragma once

#include "cli/frame.h"

namespace dwell::cli {

// Whether the last channel is its type's highest value throughout, or 1 for floats.
bool is_opaque(const Frame& frame);

inline Shape without_alpha(Shape shape) {
  --shape.channels;
  return shape;
}

inline Shape with_alpha(Shape shape) {
  ++shape.channels;
  return shape;
}

// The other channels, moved together within the memory of `frame`.
Frame drop_alpha(Frame& frame);

Frame add_opaque_alpha(const Frame& frame);

}  // namespace dwell::cli
