// Windows, and what lies beyond an image's edge.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "reference/image.h"

namespace dwell::reference {

struct Border {
  enum class Mode { kClamp, kMirror, kSymmetric, kWrap, kConstant };

  Mode mode = Mode::kClamp;
  double value = 0;
};

struct Window {
  int64_t width;
  int64_t height;
  int64_t anchor_x;
  int64_t anchor_y;
  int64_t depth = 1;
  int64_t anchor_z = 0;
};

// The window with its offsets negated.
inline Window turned(const Window& window) {
  return {window.width,
          window.height,
          window.width - 1 - window.anchor_x,
          window.height - 1 - window.anchor_y,
          window.depth,
          window.depth - 1 - window.anchor_z};
}

inline Window row_of(const Window& window) { return {window.width, 1, window.anchor_x, 0}; }
inline Window column_of(const Window& window) { return {1, window.height, 0, window.anchor_y}; }
inline Window pillar_of(const Window& window) { return {1, 1, 0, 0, window.depth, window.anchor_z}; }

// A rectangle of the endless plane that `border` makes of `image`.
Image region(const Image& image, int64_t left, int64_t top, int64_t width, int64_t height, const Border& border);

// `image` extended so that the window of its pixel (x, y) starts at (x, y).
inline Image extended(const Image& image, const Window& window, const Border& border) {
  return region(image, -window.anchor_x, -window.anchor_y, image.width() + window.width - 1,
                image.height() + window.height - 1, border);
}

// A volume whose slices are worked out when they are asked for.
struct Slices {
  int64_t depth;
  std::function<Image(int64_t z)> at;
};

// A slice of the endless stack that `border` makes of `slices`.
Image slice_at(const Slices& slices, int64_t z, const Border& border);

// Each slice that the window of slice z covers, extended.
std::vector<Image> extended(const Slices& slices, int64_t z, const Window& window, const Border& border);

}  // namespace dwell::reference
