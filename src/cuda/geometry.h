// Shares out one launch's region among strips and tiles, from its size and the device's.
#pragma once

#include "backend/launch.h"
#include "cuda/codegen/schedule.h"
#include "cuda/device/layout.h"

namespace dwell::cuda {

struct Geometry {
  device::Layout layout;
  unsigned blocks;
  std::optional<device::LaneLayout> lanes{};  // with this, the blocks are for the whole stack, and not for each slice
};

// The shared memory that each block of a kernel gets, whatever the image.
int shared_bytes(const Schedule& schedule);

// `resident_blocks` is how many of the kernel's blocks the device runs at once.
// `slices` of them run side by side.
Geometry share_out(const Schedule& schedule, const backend::Launch& launch, int64_t slices, int resident_blocks);

// Calls `function` with the layout and the grid's y and z of each launch that the slices `side_by_side` of `stack`
// take. That is one, unless there are more than a grid holds.
template <class Function>
void for_each_grid(const Stack& stack, const Stack& side_by_side, const Function& function) {
  using device::StackLayout;
  const auto planes = static_cast<unsigned>(side_by_side.planes);
  const int64_t most_frames = StackLayout::kMostBlocks / planes;
  for (int64_t t = 0; t < side_by_side.frames; t += most_frames) {
    for (int64_t z = 0; z < side_by_side.depth; z += StackLayout::kMostBlocks) {
      function(StackLayout{static_cast<int>(t), static_cast<int>(stack.frames), static_cast<int>(z),
                           static_cast<int>(stack.depth), planes, divide_up(1U << StackLayout::kInverseBits, planes)},
               std::min<int64_t>(side_by_side.depth - z, StackLayout::kMostBlocks),
               std::min(side_by_side.frames - t, most_frames) * planes);
    }
  }
}

}  // namespace dwell::cuda
