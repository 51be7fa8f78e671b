#include <fmt/core.h>

#include <bit>

#include "cuda/device/regions_layout.h"
#include "cuda/procedure.h"

namespace dwell::cuda {
namespace {

using device::kBlockThreads;

int64_t blocks_for(int64_t threads) { return divide_up<int64_t>(threads, kBlockThreads); }

// Of the least power of two that is at least `count`.
int exponent_for(int64_t count) { return static_cast<int>(std::bit_width(static_cast<uint64_t>(count - 1))); }

// How an image is cut into words, tiles and groups, and how the workspace is.
struct MaskLayout {
  explicit MaskLayout(Size size)
      : words_across(divide_up<int64_t>(size.width, device::kWordPixels)),
        words(words_across * size.height),
        groups(divide_up<int64_t>(words, device::kGroupWords)),
        // A narrow image has fewer runs in a word. So there are never more places for runs than there are pixels.
        run_shift(exponent_for(std::min<int64_t>(divide_up<int64_t>(size.width, 2), device::kWordRuns))),
        // A tile is 128x32 pixels, unless the image is narrower or lower.
        tile_shift(
            std::min(exponent_for(words_across), std::max(2, exponent_for(kBlockThreads) - exponent_for(size.height)))),
        tiles_across(divide_up(words_across, int64_t{1} << tile_shift)),
        tiles(tiles_across * divide_up<int64_t>(size.height, kBlockThreads >> tile_shift)) {}

  [[nodiscard]] int64_t parents_offset() const { return words * sizeof(device::MaskWord); }
  [[nodiscard]] int64_t groups_offset() const { return parents_offset() + (words << run_shift) * sizeof(int); }
  [[nodiscard]] int64_t bytes() const { return groups_offset() + groups * sizeof(int); }

  int64_t words_across;
  int64_t words;
  int64_t groups;
  int run_shift;
  int tile_shift;
  int64_t tiles_across;
  int64_t tiles;
};

class Labeller final : public Procedure {
 public:
  Labeller(SampleType input, const ir::Regions& method)
      : input_(input), diagonals_(method.diagonals), seeded_(method.task == ir::Regions::Task::kSeeded) {}

  [[nodiscard]] int64_t workspace_bytes(Size input, Size /*result*/) const override {
    return MaskLayout(input).bytes();
  }
  [[nodiscard]] int launches(Size /*input*/, Size /*result*/) const override { return seeded_ ? 4 : 5; }
  [[nodiscard]] std::string strategy() const override {
    return fmt::format("union-find over runs, within tiles and then across them; {} the roots",
                       seeded_ ? "seeds mark" : "a scan numbers");
  }

  [[nodiscard]] std::vector<std::string> sources() const override {
    const auto source = [this](std::string_view function) {
      return kernel_source("regions_label.cuh", "LabelArguments", function);
    };
    std::vector all{source(fmt::format("join_in_tiles<{}>", info(input_).name)), source("join_tiles")};
    if (!seeded_) {
      all.insert(all.end(), {source("number_roots"), source("count_earlier_roots"), source("paint_labels")});
      return all;
    }
    for (const char* function : {"mark_seeded", "paint_seeded"})
      all.push_back(kernel_source("regions_seeded.cuh", "LabelArguments", function));
    return all;
  }

  void run(const Launcher& launcher, const backend::Launch& launch) const override {
    constexpr int kRunBytes = kBlockThreads * device::kSharedRuns * sizeof(int);
    constexpr int kScanBytes = device::kBlockWarps * sizeof(int);
    const MaskLayout layout(launch.size);
    const device::LabelArguments arguments{
        .input = as_argument(launch.inputs[0]),
        .result = as_argument(launch.outputs[0]),
        .words = reinterpret_cast<device::MaskWord*>(launch.workspace),
        .parents = reinterpret_cast<int*>(launch.workspace + layout.parents_offset()),
        .groups = reinterpret_cast<int*>(launch.workspace + layout.groups_offset()),
        .words_across = static_cast<int>(layout.words_across),
        .word_count = static_cast<unsigned>(layout.words),
        .group_count = static_cast<int>(layout.groups),
        .run_shift = layout.run_shift,
        .tile_shift = layout.tile_shift,
        .tiles_across = static_cast<int>(layout.tiles_across),
        .diagonals = diagonals_};
    launcher.launch(kJoinInTiles, layout.tiles, arguments, kRunBytes + kBlockThreads * sizeof(unsigned));
    launcher.launch(kJoinTiles, layout.tiles, arguments);
    if (seeded_) {
      launcher.launch(kMarkSeeded, blocks_for(layout.words), arguments);
      return launcher.launch(kPaintSeeded, blocks_for(layout.words), arguments);
    }
    launcher.launch(kNumberRoots, layout.groups, arguments, kScanBytes);
    launcher.launch(kCountEarlierRoots, 1, arguments, kScanBytes);
    launcher.launch(kPaint, blocks_for(layout.words), arguments,
                    kRunBytes + kBlockThreads * sizeof(device::WordTarget));
  }

 private:
  enum { kJoinInTiles, kJoinTiles, kNumberRoots, kCountEarlierRoots, kPaint };
  enum { kMarkSeeded = kJoinTiles + 1, kPaintSeeded };

  SampleType input_;
  bool diagonals_;
  bool seeded_;
};

}  // namespace

std::unique_ptr<Procedure> make_procedure(const ir::Regions& method, const plan::PrimitiveStep& step) {
  return std::make_unique<Labeller>(step.input_formats.front().type, method);
}

}  // namespace dwell::cuda
