// A GPU fits a stack's kernels to its width: strips do their own borders with slices side by side, and runs take
// several short rows. These are the widths and heights at which that changes.
#include "suite/array_trial.h"
#include "suite/depth.h"
#include "suite/device.h"

namespace dwell::test {
namespace {

using enum Type;

struct WidthCase {
  const char* name;
  const char* text;
  Type type;
  int channels;
  bool in_sample;
};

class ArrayWidths : public DeviceTest, public testing::WithParamInterface<WidthCase> {};

TEST_P(ArrayWidths, SmallSlicesAgreeWithTheReference) {
  const WidthCase& one = GetParam();
  if (is_sample() && !one.in_sample) GTEST_SKIP() << "not in the sample";
  // Whole rows in a warp, rows across two warps, one lane to a row, and fewer rows than a window has.
  const std::vector<std::array<int64_t, 3>> sizes{{5, 41, 128}, {3, 90, 272}, {7, 3, 16}, {35, 1, 48}, {2, 2, 112}};
  for (const auto& [frames, height, width] : sizes) {
    const ArrayShape shape{"tyxc", {one.type, width, height, one.channels}, 1, frames};
    SCOPED_TRACE(describe(shape));
    const ArrayTrial trial(one.text, shape);
    EXPECT_TRUE(trial.on_device(shared_context()));
    EXPECT_TRUE(trial.on_device(shared_context(), Spacing::kPart));
  }
}

INSTANTIATE_TEST_SUITE_P(
    Pipelines, ArrayWidths,
    testing::Values(WidthCase{"Cells", "median(3) | gaussian(2) | threshold(32768) | open(3)", kU16, 1, true},
                    WidthCase{"Shifts", "erode(3) | map(v(2, 1) - v + v(-1, -2) + y) | box_mean(5, 3)", kU8, 1, true},
                    WidthCase{"OnlyUpwards", "erode(3) | map(v(0, -2))", kU8, 1, false},
                    WidthCase{"TwoShifts", "map(v(1, 1)) | map(v(-2, -1))", kU8, 1, false},
                    WidthCase{"FarLanes", "dilate(21, 3) | gamma(2.2) | map(v(0, 3), type=u8)", kU8, 1, false},
                    WidthCase{"Anchors", "box_sum(3, 4, anchor=[0, 3]) | dilate(2, 3, anchor=[1, 0])", kI16, 2, false},
                    WidthCase{"Rounds", "repeat(7) { box_mean(3) }", kU8, 3, false},
                    WidthCase{"OwnLevel", "level = mean; gaussian(1) | map(v - level) | sobel(x)", kF32, 1, false},
                    WidthCase{"RowSums", "box_sum(50, 1, border=mirror)", kU8, 1, true},
                    WidthCase{"RowTaps", "gaussian(12, border=constant, value=3)", kF32, 1, false}),
    [](const auto& about) { return about.param.name; });

}  // namespace
}  // namespace dwell::test
