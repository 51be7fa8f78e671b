// Text that makes no sense for an array's axes is refused, with its cause.
#include <gmock/gmock.h>

#include "suite/device.h"
#include "support/arrays.h"

namespace dwell::test {
namespace {

using enum Type;
using testing::HasSubstr;

const ArrayShape kFlatImage{"yx", {kU8, 8, 6, 1}};
const ArrayShape kFlatBatch{"tyx", {kU8, 8, 6, 1}, 1, 3};
const ArrayShape kSmallVolume{"zyx", {kU8, 8, 6, 1}, 4};
const ArrayShape kSmallSignal{"tx", {kU8, 8, 1, 1}, 1, 3};
const ArrayShape kFiveDyes{"cyx", {kU8, 8, 6, 5}};

class ArrayRefusals : public DeviceTest {
 protected:
  // The message, from creating or preparing. `bound` is the shape of @b.
  static std::string refusal(const std::string& text, const ArrayShape& input,
                             const std::optional<ArrayShape>& bound = std::nullopt) {
    try {
      const Pipeline pipeline(shared_context(), text);
      if (bound) {
        ArrayMemory memory(filled(*bound, noise, 1), bound->axes);
        check(dwell_pipeline_bind(pipeline.id(), "b", memory.move_to(shared_context())));
      }
      prepare(pipeline, input);
    } catch (const AbiError& error) {
      EXPECT_THAT(error.status(), testing::AnyOf(DWELL_ERROR_PIPELINE, DWELL_ERROR_SHAPE)) << text;
      return error.what();
    }
    return text + " is taken";
  }
};

TEST_F(ArrayRefusals, ZWithoutAZAxis) {
  for (const char* text : {"gaussian(1, z=1)", "unsharp(1, z=0)", "separable([1], z=[1])", "box_sum(3, z=1)",
                           "box_mean(3, z=3)", "median(3, z=3)", "erode(3, z=3)", "top_hat(3, shape=disc, z=3)",
                           "dilate(3, anchor=[0, 0, 0])", "map(v(0, 0, 0))", "map(z)", "threshold(depth)"}) {
    EXPECT_THAT(refusal(text, kFlatImage), HasSubstr("no z axis"));
    EXPECT_THAT(refusal(text, kFlatBatch), HasSubstr("tyx 3x6x8 u8"));
  }
  EXPECT_THAT(refusal("correlate(@b)", kFlatImage, kSmallVolume), HasSubstr("no z axis"));
}

TEST_F(ArrayRefusals, WrongArgumentsAlongZ) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"median(3, z=2)", "must be odd"},
      {"median(3, z=33)", "from 1 to 31"},
      {"median(255, z=3)", "at most 65025"},
      {"erode(3, z=0)", "from 1 to 16385"},
      {"erode(3, shape=disc, z=2)", "must be odd"},
      {"erode(3, z=3, anchor=[0, 0, 3])", "outside the 3x3x3 window"},
      {"sobel(x, anchor=[0, 0, 1])", "outside the 3x3x1 window"},
      {"erode(3, anchor=[0, 0, 0, 0])", "[ax, ay] or [ax, ay, az]"},
      {"gaussian(1, z=-1)", "gaussian's z is -1"},
      {"gaussian(0)", "greater than 0"},
      {"gaussian(1, z_radius=2)", "z_radius= needs z="},
      {"box_sum(16385, z=16385)", "holds at most"},
      {"map(v(0, 0, 0, 0))", "two or three offsets"},
      {"map(v(0, 0, 0.5))", "the offset dz"}};
  for (const auto& [text, cause] : cases) EXPECT_THAT(refusal(text, kSmallVolume), HasSubstr(cause));
}

TEST_F(ArrayRefusals, BuffersWithAxesThatTheirUseHasNot) {
  const ArrayShape deep_row{"zx", {kF32, 1, 1, 1}, 4};
  const ArrayShape batch_row{"tx", {kF32, 1, 1, 1}, 1, 3};
  for (const char* text : {"separable(@b)", "separable([1], z=@b)", "lut(@b)", "color_matrix(@b)"})
    EXPECT_THAT(refusal(text, kSmallVolume, deep_row), HasSubstr("zx 4x1 f32"));
  for (const char* text : {"correlate(@b)", "lut(@b)", "color_matrix([[1]], offset=@b)"})
    EXPECT_THAT(refusal(text, kFlatBatch, batch_row), HasSubstr("tx 3x1 f32"));
  EXPECT_THAT(refusal("convolve(@b)", kFiveDyes, kFiveDyes), HasSubstr("one channel"));
  EXPECT_THAT(refusal("lut(@b)", kFlatImage, ArrayShape{"cx", {kU8, 9, 1, 5}}), HasSubstr("1 channel"));
  EXPECT_THAT(refusal("map(v + @b)", kSmallVolume, ArrayShape{"zyx", {kU8, 8, 6, 1}, 3}), HasSubstr("4 and 3 slices"));
  EXPECT_THAT(refusal("convolve(@b)", kSmallVolume, ArrayShape{"zx", {kU8, 1, 1, 1}, 1025}), HasSubstr("1024"));
}

TEST_F(ArrayRefusals, YOnASignal) {
  for (const char* text :
       {"box_sum(3, 3)", "erode(3, 2)", "median(3, anchor=[0, 1])", "separable([1], [1, 1])", "correlate([[1], [1]])",
        "map(v(0, 1))", "sobel(y)", "bin(1, 2)", "resize(4, 2)", "transpose", "rotate90", "demosaic(rggb)",
        "bilateral(1, 1)", "nl_means(1)", "gaussian(1) | open(3, 3)", "repeat(9) { open(3, 3) }"})
    EXPECT_THAT(refusal(text, kSmallSignal), HasSubstr("no y axis"));
  EXPECT_THAT(refusal("@b | gaussian(1) | erode(3, 3)", kFlatImage, ArrayShape{"x", {kU8, 8, 1, 1}}),
              HasSubstr("no y axis"));
}

TEST_F(ArrayRefusals, ManyChannelsWhereTheyAreNotAlike) {
  for (const char* text :
       {"gray", "reorder(bgr)", "demosaic(rggb)", "unpack(Mono12p)", "yuv_to_rgb", "centroid", "label", "objects",
        "bilateral(1, 1)", "nl_means(1)", "map(v[0], type=u8) | objects(input)", "remap(input)", "remap(input, input)"})
    EXPECT_THAT(refusal(text, kFiveDyes), testing::AnyOf(HasSubstr("channel"), HasSubstr("cyx 5x6x8"))) << text;
  EXPECT_THAT(refusal("map(v[5])", kFiveDyes), HasSubstr("no channel 5: this image has 5"));
  EXPECT_THAT(refusal("reorder([5])", kFiveDyes), HasSubstr("no channel 5: this image has 5"));
  EXPECT_THAT(refusal("map(v * [1, 2, 3])", kFiveDyes), HasSubstr("5 and 3 channels"));
  EXPECT_THAT(refusal("color_matrix([[1, 2, 3]])", kFiveDyes), HasSubstr("input's 5 channels"));
  EXPECT_THAT(refusal("lut([[1, 2], [3, 4]])", kFiveDyes), HasSubstr("the input's 5"));
}

}  // namespace
}  // namespace dwell::test
