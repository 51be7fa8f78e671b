// Thresholds, and the images of two values that they give, which a GPU keeps four to a register.
#include <gmock/gmock.h>

#include <cmath>
#include <iomanip>
#include <sstream>

#include "suite/array_trial.h"
#include "suite/device.h"
#include "suite/trial.h"
#include "support/data.h"

namespace dwell::test {
namespace {

using enum Type;

class Masks : public DeviceTest, public testing::WithParamInterface<const char*> {};

TEST_P(Masks, FollowTheReference) {
  EXPECT_TRUE(Trial(GetParam(), noise({kU8, is_sample() ? 150 : 1100, 47, 1}, 1), 1).packed(shared_context()));
  if (is_sample()) return;
  EXPECT_TRUE(Trial(GetParam(), harsh({kF32, 301, 40, 3}, 1), 1).on_views(shared_context(), 1));
  for (const Type type : {kI32, kF64})
    EXPECT_TRUE(Trial(GetParam(), harsh({type, 301, 40, 1}, 1), 1).packed(shared_context()));
  for (const int64_t width : {16, 272})
    EXPECT_TRUE(ArrayTrial(GetParam(), {"tyxc", {kU8, width, 21, 1}, 1, 5}).on_device(shared_context()));
}

INSTANTIATE_TEST_SUITE_P(
    , Masks,
    testing::Values(
        "threshold(40) | open(3)", "threshold(247) | dilate(11, 2) | erode(2, 3)",
        "gaussian(1) | threshold(128) | close(2) | map(v * 0.5 + v(1, 0))",
        "map(v > 240 ? 0 : 7, type=u8) | erode(3) | convert(u16)",
        "a = threshold(30) | erode(3); threshold(240) | dilate(2) | map([min(v, a(-5, 1)), max(v, a)], type=u8)"
        " | erode(2)",
        // These have a third value.
        "threshold(40) | erode(3, border=constant, value=100) | dilate(3)",
        "a = map(v > 99 ? 1 : 0, type=u8); threshold(40) | erode(3) | map(max(v, a), type=u8) | erode(2)",
        "map(v > 240 ? 5 : 2, type=u8) | dilate(3)",
        // A wrapped border starts a pass, which loads the mask.
        "threshold(20) | erode(5, border=wrap) | flip(horizontal) | dilate(2)",
        "threshold(240) | dilate(3) | map(v - count(axis=y))"));

class Thresholds : public DeviceTest {};

// Quarters on both sides of 0, so that every other one of the halves among them is rounded up.
TEST_F(Thresholds, SeeTheRoundedValue) {
  for (const char* level : {"-3", "-2", "-1", "0", "0.5", "1", "2", "1e30", "-1e30", "$level"}) {
    const std::string text = std::string("map(v * 0.25 - 8, type=i16) | map(v > ") + level + ", type=u8)";
    EXPECT_TRUE(Trial(text, noise({kU8, 300, 9, 1}, 1), 1).packed(shared_context())) << text;
    if (is_sample()) break;
  }
}

TEST_F(Thresholds, SeeTheRoundedRoot) {
  for (const float level : {40.0F, 0.0F, 0x1.8p-70F, 0x1.69p63F, 0x1p100F}) {
    Image image = harsh({kF32, 64, 2, 1}, 1);
    float square = level * level;
    for (int i = 0; i < 8; ++i) square = std::nextafter(square, -1.0F);
    for (int x = 0; x < 16; ++x, square = std::nextafter(square, INFINITY)) image.at(x, 0, 0) = square;
    std::ostringstream text;
    text << "map(sqrt(v) > " << std::setprecision(17) << double{level} << ")";
    EXPECT_TRUE(Trial(text.str(), image).packed(shared_context())) << text.str();
    if (is_sample()) break;
  }
}

}  // namespace
}  // namespace dwell::test
