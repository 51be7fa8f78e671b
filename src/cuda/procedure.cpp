#include "cuda/procedure.h"

#include <fmt/core.h>

#include "cuda/codegen/kernel_source.h"
#include "cuda/geometry.h"

namespace dwell::cuda {

std::string Procedure::kernel_source(std::string_view header, std::string_view arguments, std::string_view function,
                                     int threads, int least_blocks) const {
  const std::string type = fmt::format("dwell::device::{}", arguments);
  return fmt::format(
      R"(#include "cuda/device/{0}"
#include "cuda/device/stack.cuh"

extern "C" __global__ void __launch_bounds__({1}) {2}(const {3}) {{
  using namespace dwell::device;{4}
  follow_earlier_kernel();
  {5}({6});
}}
)",
      header, least_blocks > 0 ? fmt::format("{}, {}", threads, least_blocks) : std::to_string(threads), kKernelName,
      stacked ? fmt::format("dwell::device::Stacked<{}> all", type) : type + " first",
      stacked ? "\n  [[maybe_unused]] const auto& first = all.first;\n  const auto own = in_slice(all);" : "", function,
      stacked ? "own" : "first");
}

// Counters and ledgers do not shrink with a slice, so many tiny ones would need far more than their images take.
int64_t Procedure::slices_at_once(Size input, Size result, int64_t slices) const {
  constexpr int64_t kAlwaysAllowed = int64_t{512} << 20;
  constexpr int64_t kAllowedPerPixel = 4;
  const int64_t bytes = workspace_step(input, result);
  if (bytes <= kAllowedPerPixel * (input.width * input.height + result.width * result.height)) return slices;
  return std::clamp<int64_t>(kAlwaysAllowed / bytes, 1, slices);
}

void Procedure::run_on_stack(Queue& queue, const backend::Launch& whole) const {
  const Stack& all = whole.stack;
  if (all.count() == 1) return run({*this, queue, whole}, whole);
  constexpr int64_t kMostBlocks = device::StackLayout::kMostBlocks;
  const int64_t room = slices_at_once(whole.inputs.front().shape.size, whole.size, all.count());
  const int64_t planes = std::min(all.planes, room);
  const int64_t depth = std::min({all.depth, room / planes, kMostBlocks});
  const int64_t frames = std::min({all.frames, room / planes / depth, kMostBlocks / planes});
  backend::SliceLaunch part(whole);
  for (int64_t t = 0; t < all.frames; t += frames) {
    for (int64_t z = 0; z < all.depth; z += depth) {
      for (int64_t c = 0; c < all.planes; c += planes) {
        part.move_to({t, z, c});
        part.stack = {std::min(frames, all.frames - t), std::min(depth, all.depth - z),
                      std::min(planes, all.planes - c)};
        run({*this, queue, part}, part);
      }
    }
  }
}

Procedure::Launcher::Launcher(const Procedure& procedure, Queue& queue, const backend::Launch& launch)
    : procedure_(procedure), queue_(queue), launch_(launch) {
  const Stack& stack = launch.stack;
  for_each_grid(stack, stack, [&](const device::StackLayout& layout, int64_t y, int64_t z) {
    slices_.stack = layout;
    blocks_ = {1, y, z};
  });
  if (stack.count() == 1) return;
  const auto follow = [&](device::Operand operand, const backend::Slice& step) {
    slices_.steps[operand] = {step.t, step.z, step.c};
  };
  follow(device::kFirstInput, launch.steps.front());
  if (launch.inputs.size() > 1) {
    follow(device::kSecondInput, launch.steps[1]);
    follow(device::kLastInput, launch.steps[launch.inputs.size() - 1]);
  }
  follow(device::kResult, launch.steps.back());
  const auto one_each = [&](int64_t bytes) {
    return backend::Slice{bytes * stack.planes * stack.depth, bytes * stack.planes, bytes};
  };
  const Size input = launch.inputs.front().shape.size;
  follow(device::kWorkspace, one_each(procedure.workspace_step(input, launch.size)));
  follow(device::kTotals, one_each(procedure.totals_bytes(input, launch.size)));
}

void Procedure::Launcher::clear_workspace() const {
  const int64_t last = procedure_.workspace_bytes(launch_.inputs.front().shape.size, launch_.size);
  queue_.clear(launch_.workspace, (launch_.stack.count() - 1) * slices_.steps[device::kWorkspace].c + last);
}

int64_t Procedure::Launcher::share_of(int64_t per_multiprocessor) const {
  constexpr int64_t kWaves = 4;  // so that the last, which may leave most of the device idle, is short
  const int64_t all = per_multiprocessor * procedure_.multiprocessors;
  return std::min(all, divide_up(kWaves * all, launch_.stack.count()));
}

}  // namespace dwell::cuda
