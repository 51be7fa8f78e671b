#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include "base/platform.h"
#include "cpu/device.h"
#include "cuda/device.h"
#include "cuda/geometry.h"
#include "runtime/variant.h"

namespace dwell {
namespace {

using backend::View;

constexpr std::array<Shape, 1> kInput{{{{SampleType::kU8, 1}, {1301, 77}}}};

runtime::Context open_context() {
  return {platform::setting("DWELL_DEVICE") == "cuda" ? cuda::open(std::nullopt) : cpu::open(), "a test"};
}

// Each text is one pass from u8 to u8. On a GPU they are strips, and runs of each kind.
class Launch : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Bodies, Launch,
                         testing::Values("demosaic(grbg) | gray | box_mean(4, 3, border=mirror)", "erode(70, 1)",
                                         "erode(1, 70, border=mirror)", "median(7)"));

TEST_P(Launch, ComputesItsRegionAndNothingElse) {
  runtime::Context context = open_context();
  const ops::Program program(GetParam());
  runtime::Variant variant(program, kInput, context);
  variant.compile();
  ASSERT_EQ(variant.plan().steps.size(), 1U);
  const backend::Kernel& kernel = variant.kernel(std::get<plan::PassStep>(variant.plan().steps.front()));

  const Shape shape = kInput.front();
  const runtime::Scratch source(context.pool(), shape);
  const runtime::Scratch target(context.pool(), shape);
  std::vector<uint8_t> noise(shape.bytes());
  std::generate(noise.begin(), noise.end(), std::minstd_rand(1));
  context.queue().upload(View::of_host(noise.data(), shape.row_bytes(), shape), source.view,
                         context.device().counters.bytes_uploaded);
  const auto after_launch = [&](const Rect& region) {
    context.queue().copy(source.view, target.view);
    const std::array<backend::Slice, 2> steps{};
    context.queue().launch(kernel, {.size = shape.size,
                                    .region = region,
                                    .inputs = {&source.view, 1},
                                    .outputs = {&target.view, 1},
                                    .uniforms = {},
                                    .steps = steps});
    std::vector<uint8_t> result(shape.bytes());
    context.queue().download(target.view, View::of_host(result.data(), shape.row_bytes(), shape),
                             context.device().counters.bytes_downloaded);
    context.queue().synchronize();
    return result;
  };

  const std::vector<uint8_t> whole = after_launch(Rect::of(shape.size));
  ASSERT_NE(whole, noise);
  for (const Rect region : {Rect{0, 0, 1301, 20}, Rect{0, 21, 1301, 77}, Rect{37, 5, 1234, 60}, Rect{1290, 0, 1301, 77},
                            Rect{3, 3, 4, 4}}) {
    std::vector<uint8_t> expected = noise;
    for (int64_t y = region.y0; y < region.y1; ++y) {
      const int64_t start = y * shape.size.width + region.x0;
      std::copy_n(whole.begin() + start, region.width(), expected.begin() + start);
    }
    EXPECT_TRUE(after_launch(region) == expected) << "from (" << region.x0 << ", " << region.y0 << ")";
  }
}

// The pixels that a launch's blocks compute. It fails the test if a block has none, or too little room.
int64_t pixels_covered(const cuda::Schedule& schedule, const cuda::Geometry& geometry) {
  const device::Layout& layout = geometry.layout;
  int64_t pixels = 0;
  if (const int strip_blocks = layout.tiles[0].first_block; strip_blocks > 0) {
    const int lanes = device::kWarp - schedule.strips()->left_lanes - schedule.strips()->right_lanes;
    const auto strips = static_cast<int>(layout.strips.divisor);
    const int groups = std::min(layout.end_group - layout.first_group, strips * lanes);
    const int rows = std::min(layout.y1 - layout.y0, strip_blocks * device::kBlockWarps / strips * layout.band_rows);
    pixels = int64_t{groups} * schedule.strips()->pixels * rows;
  }
  for (int part = 0; part < device::kTileGrids; ++part) {
    const device::TileGrid& grid = layout.tiles[part];
    const int64_t end = part + 1 < device::kTileGrids ? layout.tiles[part + 1].first_block : int64_t{geometry.blocks};
    if (end == grid.first_block) continue;
    EXPECT_EQ(end - grid.first_block, int64_t{grid.across} * divide_up(grid.y1 - grid.y0, grid.tile_height));
    EXPECT_LE(grid.tile_width + 2 * schedule.tiles.halo_x, layout.map_columns);
    EXPECT_LE(grid.tile_height + 2 * schedule.tiles.halo_y, layout.map_rows);
    pixels += std::min<int64_t>(grid.x1 - grid.x0, int64_t{grid.across} * grid.tile_width) * (grid.y1 - grid.y0);
  }
  return pixels;
}

TEST(Geometry, CoversEveryPixelWhateverTheReachAndSize) {
  const auto cost = [](const plan::Pass& pass) { return cuda::cheapest_schedule(pass, {}).affordable_cost(); };
  constexpr std::array kOffsets{0, 1, -7, 25, 32};
  constexpr std::array<int64_t, 7> kSides{1, 2, 67, 255, 600, 4097, 600000};
  for (const int dx : kOffsets) {
    for (const int dy : kOffsets) {
      const ops::Program program("repeat(4) { map(v(" + std::to_string(dx) + ", " + std::to_string(dy) +
                                 ") + 1, type=u8) }");
      const plan::Plan planned = plan::make_plan(program.lower(kInput), cost, true);
      plan::for_each_step<plan::PassStep>(planned.steps, [&](const plan::PassStep& step) {
        const cuda::Schedule schedule = cuda::cheapest_schedule(step.pass, {});
        EXPECT_LE(cuda::shared_bytes(schedule), cuda::kMostSharedBytes);
        for (size_t i = 0; i + 1 < kSides.size() * kSides.size(); ++i) {
          const Size size{kSides[i % kSides.size()], kSides[i / kSides.size()]};
          EXPECT_EQ(pixels_covered(schedule, cuda::share_out(schedule, {size, Rect::of(size), {}, {}, {}}, 1, 528)),
                    size.width * size.height)
              << "v(" << dx << ", " << dy << ") on " << to_string(size);
        }
      });
    }
  }
}

TEST(Plan, ReportsItsReachOrThatItCannotBeSplit) {
  const runtime::Context context = open_context();
  const auto reach = [&](const char* text) {
    const ops::Program program(text);
    const std::optional<ir::Reach> found = runtime::Variant(program, kInput, context).plan().reach;
    return found ? std::vector{found->left, found->right, found->up, found->down} : std::vector<int64_t>{};
  };
  using Sides = std::vector<int64_t>;
  EXPECT_EQ(reach("gamma(2)"), (Sides{0, 0, 0, 0}));
  EXPECT_EQ(reach("erode(4, 3) | map(v(5, 0))"), (Sides{2, 6, 1, 1}));
  EXPECT_EQ(reach("repeat(37) { dilate(1, 3) }"), (Sides{0, 0, 37, 37}));
  for (const char* text : {"map(v + x)", "erode(3, border=wrap)", "repeat($n) { erode(3) }"})
    EXPECT_TRUE(reach(text).empty()) << text;
}

}  // namespace
}  // namespace dwell
