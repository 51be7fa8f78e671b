// Transposing, scaling and warping. Each is one launch.
#include <bit>
#include <cmath>

#include "cuda/primitives/resampling.h"

namespace dwell::cuda {
namespace {

using device::kBlockThreads;
using device::kBlockWarps;
using device::kWarp;

class Orienting final : public Resampling {
 public:
  Orienting(const ir::Orient& kind, const plan::PrimitiveStep& step) : Resampling(step), kind_(kind) {}

  [[nodiscard]] std::string strategy() const override {
    return fmt::format("tiles of {0}x{0} pixels, through shared memory", tile_side());
  }

  [[nodiscard]] std::vector<std::string> sources() const override {
    const std::string function = fmt::format("transpose<{}, {}, {}, {}>", info(result().type).name, result().channels,
                                             kind_.mirror_x, kind_.mirror_y);
    return {kernel_source("orient.cuh", "Tiled<dwell::device::OrientJob>", function, device::kOrientThreads)};
  }

  void run(const Launcher& launcher, const backend::Launch& launch) const override {
    const int bytes = result().bytes();
    const device::OrientJob job{backend::raster_of(launch.inputs[0]), backend::raster_of(launch.outputs[0])};
    launch_tiles(launcher, job,
                 {.whole = launch.size,
                  .tile = {tile_side(), tile_side()},
                  .shared_bytes = 4 * device::cell_words(bytes) * device::transpose_plane_words(bytes),
                  .threads = device::kOrientThreads});
  }

 private:
  [[nodiscard]] int tile_side() const {
    return device::tile_cells(result().bytes()) * device::cell_side(result().bytes());
  }

  ir::Orient kind_;
};

class Scaling final : public Resampling {
 public:
  Scaling(const ir::Scale& kind, const plan::PrimitiveStep& step) : Resampling(step), kind_(kind) {}

  [[nodiscard]] std::string strategy() const override {
    return fmt::format("{} samples a thread in each of some rows, through tables of columns and rows",
                       words() * device::samples_in_word(sample_bytes()));
  }

  [[nodiscard]] std::vector<std::string> sources() const override {
    return {source("scale.cuh", "ScaleJob", kind_.linear ? "scale_linear" : "scale_nearest")};
  }

  void run(const Launcher& launcher, const backend::Launch& launch) const override {
    const sampling::ScaleJob job = backend::job_of(kind_, launch);
    launch_tiles(launcher, job,
                 by_samples(launch.size, words(),
                            kind_.linear ? blended_rows(job.source.height, job.result.height)
                                         : device::nearest_rows(sample_bytes())));
  }

 private:
  [[nodiscard]] int words() const { return device::scale_words(sample_bytes()); }

  // The most rows of the result that a thread's lines are sure to cover.
  [[nodiscard]] int64_t blended_rows(int from, int to) const {
    constexpr int64_t kMost = 32;  // or a tiny source would leave the GPU few threads
    const int64_t lines = device::linear_lines(sample_bytes());
    if (device::shares_no_lines(from, to)) return lines / 2;
    return std::min(kMost, (lines - 2) * to / from + 1);
  }

  ir::Scale kind_;
};

class Warping final : public Resampling {
 public:
  Warping(const ir::Warp& kind, const plan::PrimitiveStep& step) : Resampling(step), kind_(kind) {}

  [[nodiscard]] std::string strategy() const override { return fmt::format("{} pixels a thread", turns()); }

  [[nodiscard]] std::vector<std::string> sources() const override {
    const PixelFormat maps = inputs().back();
    const std::string positions =
        inputs().size() == 1 ? "ByMatrix" : fmt::format("ByMaps<{}, {}>", info(maps.type).name, maps.channels);
    return {source("warp.cuh", "WarpJob", "warp", fmt::format("{}, {}", kind_.linear, positions))};
  }

  void run(const Launcher& launcher, const backend::Launch& launch) const override {
    const sampling::WarpJob job = backend::job_of(kind_, launch);
    const unsigned across = lanes_across(job.matrix);
    launch_tiles(
        launcher, job,
        {.whole = launch.size,
         .tile = {int64_t{kBlockWarps} * across, int64_t{kWarp} / across * turns()},
         .detail = std::countr_zero(across),
         .shared_bytes = device::warp_is_staged(result().channels) ? kBlockThreads * turns() * result().bytes() : 0});
  }

 private:
  [[nodiscard]] int turns() const { return device::warp_turns(result().channels, info(inputs().front().type).bytes); }

  // Each row that a load touches is a look-up in the cache. Maps have a matrix of zeros, and so get whole rows.
  static unsigned lanes_across(const sampling::Matrix& matrix) {
    const auto rows = [&](unsigned across) {
      const unsigned down = kWarp / across;
      return std::abs(matrix.entries[3]) * across + std::abs(matrix.entries[4]) * down;
    };
    constexpr unsigned kFewest = 8;  // a block then still writes whole sectors
    unsigned across = kWarp;
    while (across > kFewest && rows(across / 2) < rows(across)) across /= 2;
    return across;
  }

  ir::Warp kind_;
};

}  // namespace

std::unique_ptr<Procedure> make_procedure(const ir::Resample& method, const plan::PrimitiveStep& step) {
  if (const auto* kind = std::get_if<ir::Orient>(&method.kind)) return std::make_unique<Orienting>(*kind, step);
  if (const auto* kind = std::get_if<ir::Scale>(&method.kind)) return std::make_unique<Scaling>(*kind, step);
  if (const auto* kind = std::get_if<ir::Area>(&method.kind)) return make_averaging(*kind, step);
  return std::make_unique<Warping>(std::get<ir::Warp>(method.kind), step);
}

}  // namespace dwell::cuda
