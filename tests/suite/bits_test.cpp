// And, or, xor, not and shifts.
#include <gmock/gmock.h>

#include "suite/array_trial.h"
#include "suite/device.h"
#include "suite/trial.h"
#include "support/data.h"

namespace dwell::test {
namespace {

using enum Type;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Bits : public DeviceTest {
 protected:
  static double result(const std::string& text, Type type, double sample) {
    return Pipeline(shared_context("cpu"), text).process(Image({type, 5, 2, 1}, sample)).at(0, 0, 0);
  }
};

TEST_F(Bits, MeanWhatTheyDoInPython) {
  EXPECT_EQ(result("map(v & 1 == 0)", kU8, 6), 1);
  EXPECT_EQ(result("map(v | 1 ^ 6 & 12 << 1 + 1)", kU8, 64), 65);
  EXPECT_EQ(result("map(~v)", kU8, 5), -6);
  EXPECT_EQ(result("map(v >> 2) | map(v * 2)", kI16, -7), -4);
  EXPECT_EQ(result("map(v & 0xFF)", kI32, -2), 254);
  EXPECT_EQ(result("map(v ^ 0x80000001, type=u32)", kU32, 0xFFFFFFFF), 0x7FFFFFFE);
  EXPECT_EQ(result("map(v << 24 | v, type=u32)", kU8, 255), 0xFF0000FF);
  EXPECT_EQ(result("map(v * v & 0xFF)", kU16, 65535), 1);  // f32 would round the square
  EXPECT_EQ(result("map((v << 30) & 1 | (v << 30) >> 29)", kU8, 255), 510);
  EXPECT_EQ(result("map(v & 0x1000001)", kU8, 3), 1);
  EXPECT_EQ(result("map(floor(clamp(v, 0, 255)) & 6)", kF32, 7.9), 6);
  EXPECT_EQ(result("map(1 << (v & 7))", kU8, 13), 32);
  EXPECT_EQ(result("map(v + (1 << 40 >> 38))", kU8, 1), 5);
  EXPECT_EQ(result("crop(0, 0, width & ~1, height >> 1) | map(width * 10 + height)", kU8, 0), 41);
}

TEST_F(Bits, FollowTheReference) {
  std::vector<std::string> texts{"map((v ^ v(1, 0)) & 0x3C | (v >> $n & 1) << 7 | (x ^ y) & 1)"};
  if (!is_sample()) {
    texts.insert(texts.end(), {"map(v >> (x % 8) & ~$n & 0xFFF)", "map(v << $n | $n, type=f64)",
                               "map(v & [1, 0xF0, $n])", "map((v & 0xFF) << (y & 15) ^ @counts, type=i64)",
                               "map(v(0, 1) & floor(x / 3) & 63, border=constant, value=$fill)"});
  }
  for (const std::string& text : texts) {
    for (const Type type : {kU8, kI32, kI16, kU32}) {
      EXPECT_TRUE(Trial(text, harsh({type, 150, 21, 3}, 1), 1).packed(shared_context())) << text;
      if (is_sample() && type == kI32) break;
    }
  }
  EXPECT_TRUE(
      ArrayTrial("map(v & [1, 2, 4, 8, 16] | 1 << (c & 3))", {"cyx", {kU8, 9, 4, 5}}).on_device(shared_context()));
}

TEST_F(Bits, WhatMayBeInexactOrMeantOtherwiseIsRefused) {
  for (const auto& [text, type, said] : std::vector<std::tuple<std::string, Type, std::string>>{
           {"map(v & 1)", kF32, "floor(clamp(a, low, high))"},
           {"map(v & 1)", kI64, "below 2^53"},
           {"map(v / 2 & 1)", kU8, "need not be one"},
           {"map(v * v & 1)", kU32, "below 2^53"},
           {"map(v & 1.5)", kU8, "is 1.5, but must be a whole number"},
           {"map(v << 17)", kU8, "add type=u32"},
           {"map(v << 22)", kU32, "only up to 2^53"},
           {"map(v >> -1)", kU8, "from 0 to 63"},
           {"map(1 << v)", kU8, "may be from 0 to 255"},
           {"map(v ^ 2)", kU8, "pow(a, b)"},
           {"map(10^v)", kU8, "pow(a, b)"},
           {"map(v ^ 2.2)", kU8, "pow(a, b)"},
           {"map(v > 10 & v < 20)", kU8, "&& or ||"},
           {"map(v == 1 | v == 2)", kU8, "&& or ||"},
           {"map(v * 2 | erode(3)", kU8, "column 11: expected ',' or ')'"}}) {
    EXPECT_THAT(([&text = text, type = type] { return result(text, type, 1); }),
                ThrowsMessage<AbiError>(HasSubstr(said)))
        << text;
  }
}

TEST_F(Bits, AValueIsCheckedToo) {
  const Pipeline pipeline(shared_context("cpu"), "map(v << $n | $m)");
  EXPECT_EQ(dwell_pipeline_set(pipeline.id(), "m", 0.5), DWELL_ERROR_ARGUMENT);
  EXPECT_EQ(dwell_pipeline_set(pipeline.id(), "n", 64), DWELL_ERROR_ARGUMENT);
  const Image image({kU8, 3, 2, 1}, 255);
  pipeline.set("n", 16);
  pipeline.set("m", 1);
  EXPECT_EQ(pipeline.process(image).at(0, 0, 0), 0xFF0001);
  pipeline.set("m", 0x1000001);
  EXPECT_THAT([&] { return pipeline.process(image); }, ThrowsMessage<AbiError>(HasSubstr("type=f64 allows more")));
}

}  // namespace
}  // namespace dwell::test
