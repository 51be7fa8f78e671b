#include "runtime/user/grid.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/error.h"

namespace dwell::runtime {
namespace {

using backend::Extent;
using backend::Grid;
using backend::UserKernel;

constexpr int64_t kWarp = 32;
constexpr int64_t kUsualThreads = 256;
constexpr Error::Parts kLaunchYourself = advice(", or else use ", "dwell_kernel_launch_grid");
constexpr std::string_view kAxes = "xyz";

std::string to_string(const Extent& extent) { return fmt::format("{}x{}x{}", extent[0], extent[1], extent[2]); }

// In floating point, so that it cannot overflow.
double volume(const Extent& extent) {
  return static_cast<double>(extent[0]) * static_cast<double>(extent[1]) * static_cast<double>(extent[2]);
}

bool within(const Extent& extent, const Extent& largest) {
  return extent[0] <= largest[0] && extent[1] <= largest[1] && extent[2] <= largest[2];
}

bool takes_block(const UserKernel& kernel, const Extent& block) {
  return within(block, kernel.largest.threads) && volume(block) <= static_cast<double>(kernel.most_threads);
}

// A warp along x, and the rest along y, or along z where that has to be deep to keep the grid in bounds.
Extent usual_block(const UserKernel& kernel, const Extent& extent) {
  const int64_t threads = std::min(kUsualThreads, kernel.most_threads_in_forms);
  const int64_t z = divide_up(extent[2], kernel.largest.blocks[2]);
  const int64_t least_y = divide_up(extent[1], kernel.largest.blocks[1]);
  const int64_t room = std::max<int64_t>(threads / z, 1);
  const int64_t y = std::max(std::clamp<int64_t>(room / std::min(extent[0], kWarp), 1, extent[1]), least_y);
  return {std::clamp<int64_t>(room / y, 1, extent[0]), y, z};
}

// From 0 to 1: full warps, rows long enough to read whole cache lines, and enough threads to fill a multiprocessor.
double quality(const Extent& block, const Extent& extent) {
  const int64_t threads = block[0] * block[1] * block[2];
  const auto share = [](int64_t part, int64_t whole) {
    return std::min(static_cast<double>(part) / static_cast<double>(whole), 1.0);
  };
  const double nearness = 1 - 0.01 * std::abs(std::log2(static_cast<double>(threads) / kUsualThreads));
  return share(threads, round_up(threads, kWarp)) * share(block[0], std::min(extent[0], kWarp / 2)) *
         share(threads, 2 * kWarp) * nearness;
}

// A shuffle or a vote expects 32 neighbours along x. Code that cannot be read gets them wherever the extent allows.
bool keeps_warps(const UserKernel& kernel, const Extent& block, const Extent& extent) {
  const bool may_need_them = !kernel.use.known && extent[0] % kWarp == 0 && kernel.most_threads >= kWarp;
  return !(kernel.use.warps || may_need_them) || block[0] % kWarp == 0;
}

bool divides(const Extent& block, const Extent& extent) {
  return extent[0] % block[0] == 0 && extent[1] % block[1] == 0 && extent[2] % block[2] == 0;
}

Grid covering(const Extent& extent, const Extent& block) {
  return {{divide_up(extent[0], block[0]), divide_up(extent[1], block[1]), divide_up(extent[2], block[2])}, block};
}

// A packed kernel finds its position in blockIdx.x, so that has to be one that it could meet there.
std::optional<Grid> packed(const UserKernel& kernel, const Extent& extent, const Extent& block) {
  if (!kernel.can_pack || extent[0] > kernel.largest.blocks[0] ||
      volume(block) > static_cast<double>(kernel.most_threads_in_forms))
    return std::nullopt;
  Grid grid = covering(extent, block);
  grid.packed = extent;
  return grid;
}

std::optional<Extent> best_dividing_block(const UserKernel& kernel, const Extent& extent) {
  std::array<std::vector<int64_t>, 3> divisors;
  for (size_t axis = 0; axis < divisors.size(); ++axis) {
    for (int64_t side = 1; side <= std::min(extent[axis], kernel.largest.threads[axis]); ++side) {
      if (extent[axis] % side == 0 && extent[axis] / side <= kernel.largest.blocks[axis])
        divisors[axis].push_back(side);
    }
  }
  std::optional<Extent> best;
  for (const int64_t x : divisors[0]) {
    for (const int64_t y : divisors[1]) {
      for (const int64_t z : divisors[2]) {
        const Extent block{x, y, z};
        if (takes_block(kernel, block) && keeps_warps(kernel, block, extent) &&
            (!best || quality(block, extent) > quality(*best, extent)))
          best = block;
      }
    }
  }
  return best;
}

Grid choose_grid(const UserKernel& kernel, const Extent& extent) {
  constexpr double kGoodEnough = 0.8;
  if (takes_block(kernel, extent) && keeps_warps(kernel, {extent[0] * extent[1] * extent[2], 1, 1}, extent))
    return covering(extent, extent);
  const Extent usual = usual_block(kernel, extent);
  if (divides(usual, extent) && keeps_warps(kernel, usual, extent)) return covering(extent, usual);
  const std::optional<Extent> exact = best_dividing_block(kernel, extent);
  if (!exact || quality(*exact, extent) < kGoodEnough) {
    if (const std::optional<Grid> grid = packed(kernel, extent, usual)) return *grid;
  }
  if (exact) return covering(extent, *exact);
  if (kernel.use.warps && extent[0] % kWarp != 0) {
    fail(DWELL_ERROR_LAUNCH,
         "'{}' uses shuffles or votes, which need whole warps, but the width of the extent {} is no multiple of {}; if "
         "the kernel tests its position, round the width up, or in a stage give block= and surplus=run",
         kernel.name, to_string(extent), kWarp);
  }
  fail(DWELL_ERROR_LAUNCH, "the extent {} is too large for '{}' to cover exactly in one launch; run it in parts",
       to_string(extent), kernel.name);
}

// Threads that the kernel cannot tell apart would do the same work twice, and leave other work undone.
void check_indices(const UserKernel& kernel, const Extent& extent, const Grid& grid) {
  for (size_t axis = 0; axis < extent.size(); ++axis) {
    const backend::ThreadUse::Indices& reads = kernel.use.reads[axis];
    const bool threads = grid.threads[axis] > 1;
    const bool blocks = grid.blocks[axis] > 1;
    if ((!threads || reads.thread) && (!blocks || reads.block) && (!blocks || !reads.thread || reads.block_size))
      continue;
    const bool assumes_block = reads.thread || reads.block || axis == 0;
    fail(DWELL_ERROR_LAUNCH, assumes_block ? kLaunchYourself : Error::Parts{},
         "the extent is {0}, but '{1}' does not find its position as blockIdx.{2} * blockDim.{2} + threadIdx.{2}; {3}",
         to_string(extent), kernel.name, kAxes[axis],
         assumes_block ? "it assumes a block's shape, so in a stage give block="
                       : "for a kernel with one index, give the whole count as the width");
  }
}

}  // namespace

Grid grid_for(const UserKernel& kernel, const Extent& extent) {
  constexpr int64_t kLongest = int64_t{1} << 48;
  if (std::ranges::min(extent) < 1 || std::ranges::max(extent) > kLongest) {
    fail(DWELL_ERROR_LAUNCH, "the extent is {}, but each side must be from 1 to {}; an axis that is not used is 1",
         to_string(extent), kLongest);
  }
  if (kernel.use.shared_memory) {
    fail(DWELL_ERROR_LAUNCH, kLaunchYourself,
         "'{}' uses shared memory, so dwell cannot choose its block; in a stage give block=", kernel.name);
  }
  const Grid grid = choose_grid(kernel, extent);
  if (!takes_block(kernel, grid.threads) || !within(grid.blocks, kernel.largest.blocks)) {
    fail(DWELL_ERROR_LAUNCH, "the extent {} is too large for one launch; run it in parts", to_string(extent));
  }
  check_indices(kernel, extent, grid);
  return grid;
}

Grid grid_in_blocks(const UserKernel& kernel, const Extent& extent, const Extent& block, int64_t shared_bytes,
                    bool surplus_runs) {
  Grid grid = covering(extent, block);
  grid.shared_bytes = shared_bytes;
  check_grid(kernel, grid);
  if (surplus_runs || divides(block, extent)) return grid;
  if (const std::optional<Grid> same = packed(kernel, extent, block); same && kernel.use.only_position) return *same;
  fail(DWELL_ERROR_LAUNCH,
       "block=[{}, {}] does not divide the extent {}, and '{}' may need the threads of a block that lie outside the "
       "image; give surplus=run if it tests its position, so that they can run, or a block that divides the extent",
       block[0], block[1], to_string(extent), kernel.name);
}

void check_grid(const UserKernel& kernel, const Grid& grid) {
  if (std::min(std::ranges::min(grid.blocks), std::ranges::min(grid.threads)) < 1) {
    fail(DWELL_ERROR_LAUNCH,
         "the grid is {} and the block {}, but each side must be 1 or more; was a division rounded down to 0?",
         to_string(grid.blocks), to_string(grid.threads));
  }
  if (!takes_block(kernel, grid.threads)) {
    const bool suits_device = within(grid.threads, kernel.largest.threads) &&
                              volume(grid.threads) <= static_cast<double>(kernel.device_threads);
    const std::string limit = suits_device ? fmt::format("'{}' allows {}, for its registers or its __launch_bounds__",
                                                         kernel.name, kernel.most_threads)
                                           : fmt::format("the device allows {}, within {}", kernel.device_threads,
                                                         to_string(kernel.largest.threads));
    fail(DWELL_ERROR_LAUNCH, advice(", or let ", "dwell_kernel_launch", " choose them"),
         "the block is {}, which is {:.0f} threads, but {}; grid and block may be swapped (the grid is {})",
         to_string(grid.threads), volume(grid.threads), limit, to_string(grid.blocks));
  }
  if (!within(grid.blocks, kernel.largest.blocks)) {
    fail(DWELL_ERROR_LAUNCH, "the grid is {}, but the device allows {}; use a larger block, or the x axis",
         to_string(grid.blocks), to_string(kernel.largest.blocks));
  }
  if (grid.shared_bytes < 0 || grid.shared_bytes > kernel.largest.shared_bytes) {
    fail(DWELL_ERROR_LAUNCH, "shared_bytes is {}, but must be from 0 to {} for '{}' on this device", grid.shared_bytes,
         kernel.largest.shared_bytes, kernel.name);
  }
}

}  // namespace dwell::runtime
