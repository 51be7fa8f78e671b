// A GPU fits a stack's kernels to its width: strips do their own borders with slices side by side, and runs take
// several short rows. These are the widths and heights at which that changes, and other sizes at which the work is cut
// up.
#include <numeric>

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

class ArraySizes : public DeviceTest {};

TEST_F(ArraySizes, MoreSlicesOrPlanesThanAGridHolds) {
  // A mirrored border keeps the pass in a grid of slices.
  for (const ArrayShape& shape : {ArrayShape{"zyx", {kU8, 2, 2, 1}, 65'540}, {"tcyx", {kU8, 2, 1, 1000}, 1, 66}})
    EXPECT_TRUE(ArrayTrial("erode(2, border=mirror) | flip(both)", shape).on_device(shared_context()))
        << describe(shape);
}

TEST_F(ArraySizes, AnImageWithGapsBetweenPixelsCrossesInPieces) {
  const Context context(device(), {{"DWELL_PIECE_BYTES", "256"}, {"DWELL_THREADS", "4"}});
  for (const int channels : {3, 70}) {
    const int64_t room = channels + 1;
    const std::array<int64_t, 3> extents{40, 50, channels};
    const std::array<int64_t, 3> strides{50 * room, room, 1};
    std::vector<uint8_t> in(extents[0] * strides[0]);
    std::iota(in.begin(), in.end(), uint8_t{0});
    std::vector<uint8_t> out(in.size(), 7);
    const Pipeline invert(context, "map(255 - v, type=u8)");
    check(dwell_process_array(invert.id(), DWELL_U8, "yxc", extents.data(), strides.data(), 3, in.data(),
                              std::ssize(in), DWELL_U8, "yxc", extents.data(), strides.data(), 3, out.data(),
                              std::ssize(out)));
    for (int64_t i = 0; i < std::ssize(in); ++i) ASSERT_EQ(out[i], i % room == channels ? 7 : 255 - in[i]) << i;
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
