// What a graph needs of its input for each result: how much of it a pixel covers, and how far beyond that it reads,
// which decides whether the work can be shared out.
#pragma once

#include <functional>
#include <set>
#include <string>

#include "ir/graph.h"

namespace dwell::plan {

// How far before and after a part of an image the inputs are needed. It is a bound, and not always tight.
struct Margin {
  int64_t before = 0;
  int64_t after = 0;
  std::string whole{};  // why no margin is enough, with the first operator that is the cause
};

struct Demands {
  Margin margin;                   // for all of the graph's results
  std::set<ir::ImageId> by_pixel;  // the images that are read round the reader's own place
  std::set<ir::ImageId> as_whole;  // and those that are read anywhere: tables, taps, single numbers
};

// `axis` is not c.
Demands demands_along(const ir::Graph& graph, Axis axis);

// What one pixel of an image covers of the pipeline's input. A measurement has that of the image that it measures.
struct Footprint {
  double width = 0;  // in pixels of the input; both are 0 if that is not known, as after a warp
  double height = 0;
  bool transposed = false;   // the width lies along the input's y
  std::set<Axis> counted{};  // if each value is a number of pixels, the axes that they were counted along
};

Footprint footprint_of(const ir::Graph& graph, ir::ImageId image, const std::function<Size(ir::ImageId)>& size_of);

// Whether `node` needs more than a neighbourhood of the images. `image` is the one that it reads, if it reads one.
bool needs_whole_image(const ir::Graph& graph, const ir::Node& node, ir::ImageId image);

}  // namespace dwell::plan
