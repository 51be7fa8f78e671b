// How much of the input a result's pixel covers, so that a file's pixel size can follow a pipeline.
#pragma once

#include <functional>
#include <set>

#include "ir/graph.h"

namespace dwell::plan {

// What one pixel of an image covers of the pipeline's input. A measurement has that of the image that it measures.
struct Footprint {
  double width = 0;  // in pixels of the input; both are 0 if that is not known, as after a warp
  double height = 0;
  bool transposed = false;   // the width lies along the input's y
  std::set<Axis> counted{};  // if each value is a number of pixels, the axes that they were counted along
};

Footprint footprint_of(const ir::Graph& graph, ir::ImageId image, const std::function<Size(ir::ImageId)>& size_of);

}  // namespace dwell::plan
