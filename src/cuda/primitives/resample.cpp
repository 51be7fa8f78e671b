// Each kind is one launch, with a block for each tile of the result.
#include <fmt/core.h>

#include <bit>
#include <cmath>

#include "backend/raster.h"
#include "cuda/device/resample_layout.h"
#include "cuda/procedure.h"

namespace dwell::cuda {
namespace {

using device::kBlockThreads;
using device::kBlockWarps;
using device::kWarp;

class Resampling : public Procedure {
 public:
  explicit Resampling(const plan::PrimitiveStep& step) : inputs_(step.input_formats), result_(step.result_format) {}

 protected:
  [[nodiscard]] const std::vector<PixelFormat>& inputs() const { return inputs_; }
  [[nodiscard]] PixelFormat result() const { return result_; }

  // `function` of `header`, with the template arguments that all but Orient's begin with, and then `more`.
  [[nodiscard]] std::string source(std::string_view header, std::string_view job, std::string_view function,
                                   std::string_view more = "") const {
    return kernel_source(header, fmt::format("Tiled<dwell::sampling::{}>", job),
                         fmt::format("{}<{}, {}, {}{}{}>", function, info(inputs_.front().type).name,
                                     info(result_.type).name, result_.channels, more.empty() ? "" : ", ", more));
  }

  [[nodiscard]] int sample_bytes() const { return info(result_.type).bytes; }

  struct Tiling {
    Size whole;
    Size tile;
    int detail = 0;
    int shared_bytes = 0;
    int threads = kBlockThreads;
    size_t kernel = 0;
  };

  // For a kernel whose threads each have `words` of samples in each of `rows`, which is also its detail.
  [[nodiscard]] Tiling by_samples(Size size, int words, int64_t rows) const {
    return {{size.width * result_.channels, size.height},
            {int64_t{kBlockThreads} * words * device::samples_in_word(sample_bytes()), rows},
            static_cast<int>(rows)};
  }

  template <class Job>
  static void launch_tiles(const Launcher& launcher, const Job& job, const Tiling& tiling) {
    const int64_t across = divide_up(tiling.whole.width, tiling.tile.width);
    launcher.launch(tiling.kernel, across * divide_up(tiling.whole.height, tiling.tile.height),
                    device::Tiled<Job>{job, static_cast<unsigned>(across), tiling.detail}, tiling.shared_bytes,
                    tiling.threads);
  }

 private:
  std::vector<PixelFormat> inputs_;
  PixelFormat result_;
};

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

class Averaging final : public Resampling {
 public:
  Averaging(const ir::Area& kind, const plan::PrimitiveStep& step) : Resampling(step), kind_(kind) {}

  [[nodiscard]] std::string strategy() const override {
    return fmt::format("a warp sums down its columns, then across them in shared memory; long rectangles take blocks{}",
                       kind_.bins ? "" : ", and small ones a thread each");
  }

  [[nodiscard]] std::vector<std::string> sources() const override {
    const std::string sums = fmt::format("{}, {}", kind_.narrow ? "int, long long" : "double, double", kind_.mean);
    const auto large = [&](const std::string& function, int threads) {
      return kernel_source("large_area.cuh", "Tiled<dwell::device::LargeAreaJob>", function, threads);
    };
    const std::string_view from = info(inputs().front().type).name;
    const int channels = result().channels;
    std::vector<std::string> all{
        source("area.cuh", "AreaJob", "area", sums),
        large(fmt::format("sum_down<{}, {}, {}>", from, channels, kind_.narrow ? "int" : "double"),
              device::kTallThreads),
        large(fmt::format("sum_across<{}, {}, {}, {}>", from, info(result().type).name, channels, sums),
              kBlockThreads)};
    for (int side = 2; !kind_.bins && side <= device::kLargestSquare; ++side)
      all.push_back(source("area.cuh", "AreaJob", "add_squares", fmt::format("{}, {}", sums, side)));
    return all;
  }

  [[nodiscard]] int64_t workspace_bytes(Size input, Size result) const override {
    return is_tall(input, result) ? result.height * input.width * inputs().front().channels * sum_bytes() : 0;
  }

  void run(const Launcher& launcher, const backend::Launch& launch) const override {
    const sampling::AreaJob job = backend::job_of(kind_, launch);
    const device::LargeAreaJob large{job, reinterpret_cast<void*>(launch.workspace),
                                     is_tall(launch.inputs[0].shape.size, launch.size),
                                     longest_span(job.across, job.column_weight)};
    const int run = device::area_run(sum_bytes());
    const int channels = result().channels;
    // A line starts at a multiple of a lane's run, which wastes some of it unless the results fill it exactly.
    const bool fills = job.column_weight == 1 && kWarp * run % (job.across * channels) == 0;
    const int columns = (kWarp * run - (fills ? 0 : run - 1)) / channels;
    const int64_t results = std::min<int64_t>(job.results_within(columns), columns);
    if (large.tall) sum_down(launcher, large);
    if (large.tall || results == 0 || (!kind_.narrow && large.longest >= device::kLongSide))
      return sum_across(launcher, large);
    const int side =
        std::max({2, large.longest, longest_span(static_cast<int>(launch.uniforms[ir::Area::kDown]), job.row_weight)});
    if (!kind_.bins && side <= device::kLargestSquare) {
      Tiling tiling = by_samples(launch.size, device::square_words(sample_bytes(), side), device::kSquareRows);
      tiling.kernel = kFirstSquares + side - 2;
      return launch_tiles(launcher, job, tiling);
    }
    launch_tiles(launcher, job,
                 {.whole = launch.size,
                  .tile = {results, kBlockWarps},
                  .detail = static_cast<int>(results),
                  .shared_bytes = kBlockWarps * device::area_line(sum_bytes()) * sum_bytes()});
  }

 private:
  enum Kernel { kByWarps, kDown, kAcross, kFirstSquares };

  [[nodiscard]] int sum_bytes() const { return kind_.narrow ? 4 : 8; }

  static bool is_tall(Size input, Size result) { return input.height / result.height >= device::kLongSide; }

  // Strips are as wide as leaves a block for each multiprocessor, or nearly.
  void sum_down(const Launcher& launcher, const device::LargeAreaJob& job) const {
    const int run = device::tall_run(info(inputs().front().type).bytes, !kind_.narrow);
    const Size whole{int64_t{job.source.width} * result().channels, job.result.height};
    unsigned lanes = std::min(kWarp, device::kTallThreads / run);
    const auto is_wasteful = [&](int64_t columns) {
      return columns / 2 >= whole.width ||
             8 * divide_up(whole.width, columns) * whole.height < 7 * launcher.share_of(1);
    };
    while (lanes > 2 && is_wasteful(int64_t{lanes} * run)) lanes /= 2;
    launch_tiles(launcher, job,
                 {.whole = whole,
                  .tile = {int64_t{lanes} * run, 1},
                  .detail = std::countr_zero(lanes),
                  .shared_bytes = run * device::tall_plane(!kind_.narrow, static_cast<int>(lanes)) * sum_bytes(),
                  .threads = device::kTallThreads,
                  .kernel = kDown});
  }

  void sum_across(const Launcher& launcher, const device::LargeAreaJob& job) const {
    const unsigned lanes = std::min<unsigned>(std::bit_ceil<unsigned>(divide_up(job.longest, device::kWideColumns)),
                                              kind_.narrow && job.tall ? kBlockThreads : kWarp);
    launch_tiles(launcher, job,
                 {.whole = {int64_t{job.result.width} * job.result.height * result().channels, 1},
                  .tile = {kBlockThreads / lanes, 1},
                  .detail = std::countr_zero(lanes),
                  .shared_bytes = 8 * kBlockThreads * (kind_.narrow ? 2 : device::kWideColumns + 1),
                  .kernel = kAcross});
  }

  static int longest_span(int weights, int whole) { return (weights + whole - 2) / whole + 1; }

  ir::Area kind_;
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
  if (const auto* kind = std::get_if<ir::Area>(&method.kind)) return std::make_unique<Averaging>(*kind, step);
  return std::make_unique<Warping>(std::get<ir::Warp>(method.kind), step);
}

}  // namespace dwell::cuda
