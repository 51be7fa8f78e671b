// Windows as the text asks for them, and what they come to on an input with its own axes.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "ir/graph.h"
#include "lang/source.h"

namespace dwell::ops {

class Lowering;

// `slice`, in each of the slices at offsets z to z + depth - 1.
struct Cuboid {
  ir::Window slice;
  int z = 0;
  int depth = 1;

  [[nodiscard]] int last_z() const { return z + depth - 1; }
  [[nodiscard]] int64_t samples() const { return slice.area() * depth; }
  [[nodiscard]] Cuboid negated() const { return {slice.negated(), -last_z(), depth}; }

  // Its line along z, for a stage whose rows are slices.
  [[nodiscard]] ir::Window pillar() const { return {0, z, 1, depth}; }

  // Whether a stage should load each of its slices, which lets it fuse with the windows that follow. The alternative is
  // a pass of its own along z, which reads each sample once.
  [[nodiscard]] bool is_shallow() const { return depth <= 5; }
};

struct Sides {
  int64_t width = 1;
  std::optional<int64_t> height{};  // if the text gives none: the width, or 1 on a signal
  int64_t depth = 1;
};

// What anchor= asks for; it can be checked only once the window's sides are known.
struct Anchor {
  std::vector<int> place{};  // x, y and z, as far as they are given
  lang::Position at{};

  // On an image.
  [[nodiscard]] Cuboid window(const Sides& sides) const;

  // Refuses one with several rows on a signal.
  [[nodiscard]] Cuboid window(const Sides& sides, const Lowering& lowering, ir::ImageId input) const;
};

// A window of given sides.
struct Rectangle {
  Sides sides;
  Anchor anchor;

  [[nodiscard]] Cuboid on(const Lowering& lowering, ir::ImageId input) const {
    return anchor.window(sides, lowering, input);
  }
};

// Refuses a signal. `what` is the subject of the message.
void require_rows(const Lowering& lowering, ir::ImageId input, std::string_view what);

// The input of an operator that works along z, spread over the slices if it has only one. Refuses one with no z axis.
ir::ImageId with_depth(Lowering& lowering, ir::ImageId input);

}  // namespace dwell::ops
