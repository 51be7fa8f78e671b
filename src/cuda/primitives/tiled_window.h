// The launch of a primitive that reads a window of its one input.
#pragma once

#include "backend/device.h"
#include "cuda/device/window_layout.h"

namespace dwell::cuda {

// What a block can have on every GPU without asking.
constexpr int kPlainSharedBytes = 48 << 10;

inline device::TiledWindow tiled_window(const backend::Launch& launch, Size tile, Border border, double fill) {
  const auto narrow = [](int64_t number) { return static_cast<int>(number); };
  const auto image = [&](const backend::View& view) {
    return device::Image{reinterpret_cast<unsigned char*>(view.address), view.strides.y, narrow(view.shape.size.width),
                         narrow(view.shape.size.height)};
  };
  const Rect& region = launch.region;
  return {.input = image(launch.inputs[0]),
          .result = image(launch.outputs[0]),
          .x0 = narrow(region.x0),
          .y0 = narrow(region.y0),
          .x1 = narrow(region.x1),
          .y1 = narrow(region.y1),
          .across = narrow(divide_up(region.width(), tile.width)),
          .border = border,
          .fill = fill};
}

inline int64_t tile_count(const Rect& region, Size tile) {
  return divide_up(region.width(), tile.width) * divide_up(region.height(), tile.height);
}

}  // namespace dwell::cuda
