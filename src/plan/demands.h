// What a graph needs along one axis beyond the place of each result, which decides whether its work can be shared out.
#pragma once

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

// Whether `node` needs more than a neighbourhood of the images. `image` is the one that it reads, if it reads one.
bool needs_whole_image(const ir::Graph& graph, const ir::Node& node, ir::ImageId image);

}  // namespace dwell::plan
