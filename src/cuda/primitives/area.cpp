// Weighted rectangles: in integers, or in f64 and in the order that the language defines.
#include <bit>

#include "cuda/primitives/resampling.h"

namespace dwell::cuda {
namespace {

using device::kBlockThreads;
using device::kBlockWarps;
using device::kWarp;

class WholeAveraging final : public Resampling {
 public:
  WholeAveraging(const ir::Area& kind, const plan::PrimitiveStep& step)
      : Resampling(step),
        kind_(kind),
        pixels_(device::whole_area_pixels(info(inputs().front().type).bytes, result().channels)) {}

  [[nodiscard]] std::string strategy() const override {
    return "warps sum down their columns, and results are differences of running sums across them";
  }

  [[nodiscard]] std::vector<std::string> sources() const override {
    const auto with = [&](std::string_view total) {
      return kernel_source("whole_area.cuh", "Tiled<dwell::device::WholeAreaJob>",
                           fmt::format("WholeArea<{}, {}, {}, {}, {}>::run", info(inputs().front().type).name,
                                       info(result().type).name, result().channels, total, kind_.mean));
    };
    return {with("unsigned"), with("unsigned long long")};
  }

  [[nodiscard]] int64_t totals_bytes(Size input, Size size) const override {
    const bool shares = input.width / size.width >= int64_t{kWarp} / 2 * pixels_ || input.height / size.height >= kTall;
    return shares ? size.width * size.height * result().channels * int64_t{sizeof(uint64_t)} : 0;
  }

  void run(const Launcher& launcher, const backend::Launch& launch) const override {
    device::WholeAreaJob job{backend::job_of(kind_, launch)};
    const auto down = static_cast<int>(launch.uniforms[ir::Area::kDown]);
    job.area = int64_t{job.across} * down;
    job.inverse_area = 1 / static_cast<float>(job.area);
    job.total_bits = 8 * info(inputs().front().type).bytes + static_cast<int>(std::bit_width<uint64_t>(job.area - 1));
    job.totals = reinterpret_cast<unsigned long long*>(launch.totals);
    job.x = across(job);
    const int64_t strips = divide_up(job.result.width, job.x.results) * int64_t{job.x.pieces.divisor};
    job.strips = device::Divider::by(static_cast<unsigned>(strips));
    const int pieces = row_pieces(job, down, launcher.share_of(kBusyWarps) / (strips * job.result.height));
    job.y = {device::Divider::by(job.row_weight), device::Divider::by(pieces), down,
             divide_up(divide_up(down, job.row_weight), pieces), 1};
    job.blocks = job.x.pieces.divisor * divide_up(pieces, kBlockWarps);
    const bool wide = job.total_bits > 32;
    launch_tiles(launcher, job,
                 {.whole = {strips, int64_t{job.result.height} * pieces},
                  .tile = {1, kBlockWarps},
                  .shared_bytes = kBlockWarps * result().channels * device::whole_area_plane(pixels_) * (wide ? 8 : 4),
                  .kernel = wide ? 1U : 0U});
  }

 private:
  static constexpr int kTall = 128;      // rows of a rectangle, from which blocks may share it
  static constexpr int kBusyWarps = 32;  // on a multiprocessor

  // A strip starts at a multiple of a lane's pixels, which wastes some of it unless its results do so too.
  [[nodiscard]] device::AreaAxis across(const sampling::AreaJob& job) const {
    constexpr int64_t kMostResults = 2048;  // or a narrow source would leave the GPU few blocks
    const int run = device::samples_in_word(sample_bytes());
    const auto whole_runs = [&](int64_t results) {
      return static_cast<int>(results < run ? results : std::min(results, kMostResults) / run * run);
    };
    const int columns = kWarp * pixels_;
    int results = whole_runs(int64_t{columns} * job.column_weight / job.across);
    const bool aligned = int64_t{std::max(results, 1)} * job.across % (pixels_ * job.column_weight) == 0;
    if (!aligned) results = whole_runs(job.results_within(columns - pixels_ + 1));
    const int piece = aligned ? columns : columns - pixels_;
    const int pieces = results > 0 ? 1 : divide_up(job.across, piece * job.column_weight);
    return {device::Divider::by(job.column_weight), device::Divider::by(pieces), job.across,
            results > 0 ? columns : piece, std::max(results, 1)};
  }

  // One, or whole blocks of them. A piece has some rows, and each block beyond the first costs atomics.
  [[nodiscard]] int row_pieces(const device::WholeAreaJob& job, int down, int64_t wanted) const {
    constexpr int kFewestRows = 4;
    constexpr int64_t kMostAtomics = 1 << 17;
    const int rows = down / job.row_weight;
    if (wanted < 2 || rows < 2 * kFewestRows) return 1;
    if (rows < kTall) return kBlockWarps;
    const int64_t samples = int64_t{job.result.width} * job.result.height * result().channels;
    const int64_t countable = (int64_t{1} << std::min(64 - job.total_bits, 32)) - 1;
    const int64_t blocks = std::min({wanted / kBlockWarps, int64_t{rows} / (kBlockWarps * kFewestRows),
                                     std::min(kMostAtomics / samples, countable) / job.x.pieces.divisor});
    return kBlockWarps * static_cast<int>(std::max<int64_t>(blocks, 1));
  }

  ir::Area kind_;
  int pixels_;  // of a lane
};

class Averaging final : public Resampling {
 public:
  Averaging(const ir::Area& kind, const plan::PrimitiveStep& step) : Resampling(step), kind_(kind) {}

  [[nodiscard]] std::string strategy() const override {
    return fmt::format("a warp sums down its columns, then across them in shared memory; long rectangles take blocks{}",
                       kind_.bins ? "" : ", and small ones a thread each");
  }

  [[nodiscard]] std::vector<std::string> sources() const override {
    const std::string mean = fmt::format("{}", kind_.mean);
    const auto large = [&](const std::string& function, int threads) {
      return kernel_source("large_area.cuh", "Tiled<dwell::device::LargeAreaJob>", function, threads);
    };
    const std::string_view from = info(inputs().front().type).name;
    const int channels = result().channels;
    std::vector<std::string> all{
        source("area.cuh", "AreaJob", "area", mean),
        large(fmt::format("sum_down<{}, {}>", from, channels), device::kTallThreads),
        large(fmt::format("sum_across<{}, {}, {}, {}>", from, info(result().type).name, channels, mean),
              kBlockThreads)};
    for (int side = 2; !kind_.bins && side <= device::kLargestSquare; ++side)
      all.push_back(source("area.cuh", "AreaJob", "add_squares", fmt::format("{}, {}", mean, side)));
    return all;
  }

  [[nodiscard]] int64_t workspace_bytes(Size input, Size result) const override {
    return is_tall(input, result) ? result.height * input.width * inputs().front().channels * kSumBytes : 0;
  }

  void run(const Launcher& launcher, const backend::Launch& launch) const override {
    const sampling::AreaJob job = backend::job_of(kind_, launch);
    const device::LargeAreaJob large{job, reinterpret_cast<double*>(launch.workspace),
                                     is_tall(launch.inputs[0].shape.size, launch.size),
                                     longest_span(job.across, job.column_weight)};
    const int run = device::kAreaRun;
    const int channels = result().channels;
    // A line starts at a multiple of a lane's run, which wastes some of it unless the results fill it exactly.
    const bool fills = job.column_weight == 1 && kWarp * run % (job.across * channels) == 0;
    const int columns = (kWarp * run - (fills ? 0 : run - 1)) / channels;
    const int64_t results = std::min<int64_t>(job.results_within(columns), columns);
    if (large.tall) sum_down(launcher, large);
    if (large.tall || results == 0 || large.longest >= device::kLongSide) return sum_across(launcher, large);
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
                  .shared_bytes = kBlockWarps * device::kAreaLine * kSumBytes});
  }

 private:
  enum Kernel { kByWarps, kDown, kAcross, kFirstSquares };

  static constexpr int kSumBytes = sizeof(double);

  static bool is_tall(Size input, Size result) { return input.height / result.height >= device::kLongSide; }

  // Strips are as wide as leaves a block for each multiprocessor, or nearly.
  void sum_down(const Launcher& launcher, const device::LargeAreaJob& job) const {
    const int run = device::kTallRun;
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
                  .shared_bytes = run * device::tall_plane(static_cast<int>(lanes)) * kSumBytes,
                  .threads = device::kTallThreads,
                  .kernel = kDown});
  }

  void sum_across(const Launcher& launcher, const device::LargeAreaJob& job) const {
    const unsigned lanes =
        std::min<unsigned>(std::bit_ceil<unsigned>(divide_up(job.longest, device::kWideColumns)), kWarp);
    launch_tiles(launcher, job,
                 {.whole = {int64_t{job.result.width} * job.result.height * result().channels, 1},
                  .tile = {kBlockThreads / lanes, 1},
                  .detail = std::countr_zero(lanes),
                  .shared_bytes = kSumBytes * kBlockThreads * (device::kWideColumns + 1),
                  .kernel = kAcross});
  }

  static int longest_span(int weights, int whole) { return (weights + whole - 2) / whole + 1; }

  ir::Area kind_;
};

}  // namespace

std::unique_ptr<Procedure> make_averaging(const ir::Area& kind, const plan::PrimitiveStep& step) {
  if (kind.narrow) return std::make_unique<WholeAveraging>(kind, step);
  return std::make_unique<Averaging>(kind, step);
}

}  // namespace dwell::cuda
