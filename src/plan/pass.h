// A pass: what a back end compiles, and runs in one launch.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "ir/measure.h"
#include "ir/node.h"
#include "ir/primitives/resample.h"

namespace dwell::plan {

struct Output {
  PixelFormat format;
  std::vector<ir::NodeId> channels;  // already stored to the format's type, unless they are measured
  bool mirrored = false;             // along x. Its view then steps backwards, as that of a mirrored input does.
  std::optional<ir::Measure> measure{};
  std::vector<ir::NodeId> seconds{};

  [[nodiscard]] bool is_alarm() const { return measure && measure->is_alarm(); }

  bool operator==(const Output&) const = default;
};

// A node's image is a place in `inputs`, and uniforms count from 0. Only an input is extended by a wrapped
// border, or read by a looped window; the input's type then holds a constant border's value.
//
// The launch's views do most of an index map. Each row of a block is an input of its own, whose pixels hold all the
// block's columns as channels. A mirrored one has negative strides, and back ends need to know only of those along x.
struct Pass {
  ir::Nodes nodes;
  std::vector<PixelFormat> inputs;
  std::vector<Output> outputs;
  int uniform_count = 0;

  // The outputs have a pixel for each block of this many, which is the block's first. None of them is then measured.
  Size step{1, 1};

  // Only in a question to the cost model: what would the primitive cost that does the same? See ir::Stage::alone.
  // A back end that gives no cost need not have that primitive.
  const ir::Resample* as_primitive = nullptr;

  // What a back end may fit its kernel to. Neither must change the cost.
  bool one_slice = false;

  // Of each slice, for a pass over a stack of fewer than 2^30 columns in all that share their tables.
  std::optional<int64_t> stack_width{};

  // Read and written for each pixel. Tables do not count, and an image that is gathered from counts once.
  [[nodiscard]] int bytes_read() const;
  [[nodiscard]] double bytes_written() const;

  // The nodes that the outputs take.
  [[nodiscard]] std::vector<ir::NodeId> roots() const;

  // Whether it has more to do than to store each pixel in its own place.
  [[nodiscard]] bool measures() const;
  [[nodiscard]] bool moves_results() const;

  // A lone launch, or one more that finishes what was measured.
  [[nodiscard]] int launches() const;

  // The slice of an input that its readers want.
  [[nodiscard]] ir::Place place_of(int input) const;

  // The different ways to other slices that its nodes take. Only `dz` and `border` are set.
  [[nodiscard]] std::vector<ir::Place> shifts() const;

  // Whether a frame reads what the one before it wrote at the same position, so that frames must come in order. Such a
  // pass has no windows and no tables.
  [[nodiscard]] bool is_scan() const;

  // How many readers each node has; an output is one.
  [[nodiscard]] std::vector<int> use_counts() const;
};

// Roughly, the arithmetic instructions that a node takes for one pixel.
double work_of(const ir::Nodes& nodes, const ir::Node& node);

// What a device would spend on each pixel of a pass, in any one unit; nothing if the pass is too large
// for it. A pass of one stage is compiled whatever the answer.
using CostModel = std::function<std::optional<double>(const Pass&)>;

}  // namespace dwell::plan
