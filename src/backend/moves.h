// A launch of an ir::Reorder, as copies from one view to another.
#pragma once

#include <utility>
#include <vector>

#include "backend/launch.h"
#include "ir/primitives/reorder.h"

namespace dwell::backend {

inline std::vector<std::pair<View, View>> copies_of(const ir::Reorder& method, const Launch& launch) {
  std::vector<std::pair<View, View>> copies;
  View to = launch.outputs.front();
  for (View from : launch.inputs) {
    for (const Axis axis : {Axis::kX, Axis::kY}) {
      if (!(axis == Axis::kX ? method.mirror_x : method.mirror_y)) continue;
      from.address += (from.shape.extents()[axis] - 1) * from.strides[axis];
      from.strides[axis] = -from.strides[axis];
    }
    to.shape.depth = from.shape.depth;
    copies.emplace_back(from, to);
    to.address += from.shape.depth * to.strides.z;
  }
  return copies;
}

}  // namespace dwell::backend
