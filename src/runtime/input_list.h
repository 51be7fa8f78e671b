// The list that names the inputs of a bundle. docs/bundles.md gives its form.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ops/program.h"

namespace dwell::runtime {

struct NamedInput {
  std::string text;
  Shape shape;  // unless it is sized, only its format and axes count
  bool sized = false;
  std::optional<Axes> result;
};

// The choices for the pipeline's input, and then those for each @input.
std::vector<std::vector<NamedInput>> parse_inputs(std::string_view list, const ops::Interface& names);

// A list whose bundle has the kernels of `graph`, which was lowered for `inputs`.
std::string describe_inputs(std::span<const Shape> inputs, const ir::Graph& graph, const ops::Interface& names);

// Whether each channel has samples of its own in a row.
inline bool is_planar(const Axes& axes) { return axes.has(Axis::kC) && axes[axes.rank() - 1] != Axis::kC; }

// Whether an output may be written as planes, in place of pixels.
inline bool has_two_layouts(const ir::Image& image) { return image.channels() > 1 && image.channels() <= kMaxChannels; }

// For each $value, the numbers that items such as $n=3 give it, or else one that is not set.
std::vector<std::vector<std::optional<double>>> parse_sliders(std::string_view list, const ops::Program& program);

// Such items, each after a space.
std::string describe_sliders(ops::GivenValues values, const ops::Interface& names);

}  // namespace dwell::runtime
