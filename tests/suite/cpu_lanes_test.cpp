// The CPU's integer lanes, at the ends of their ranges and on each instruction set.
#include <limits>
#include <string>
#include <vector>

#include "suite/device.h"
#include "suite/trial.h"
#include "support/data.h"

namespace dwell::test {
namespace {

using enum Type;

class CpuLanes : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (!IsSkipped() && shared_context().is_gpu()) GTEST_SKIP() << "these cases are chosen for the CPU's lanes";
  }

  static void expect_on_each_target(const Trial& trial, const std::string& text) {
    for (const char* target : {"avx3", "avx2", "sse4", "baseline"})
      EXPECT_TRUE(trial.packed(shared_context("cpu", {{"DWELL_CPU_TARGET", target}}))) << text << " with " << target;
  }

  static void expect_each(const std::vector<Type>& types, const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      for (const Type type : types) {
        const uint64_t seed = seed_from(text);
        expect_on_each_target(Trial(text, harsh({type, 150, 40, 1}, seed), seed), text);
      }
    }
  }

  const std::vector<Type> integers_{kU8, kI8, kU16, kI16, kI32, kU32};
};

TEST_F(CpuLanes, MaskAndShift) {
  expect_each(integers_, {"map(v & v(1, 0) | v(0, 1) ^ 5, type=f64)", "map(~v ^ x, type=i64)", "map(v >> 3, type=f64)",
                          "map(v >> 8, type=f64)", "map(v >> 16, type=f64)", "map(v >> 40, type=f64)",
                          "map(v >> (v(1, 0) & 63), type=f64)", "map(v >> $n, type=f64)",
                          "map((v & 1) << (v(1, 0) & 7))", "map((v & 1) << (v(1, 0) & 15))",
                          "map((v & 1) << (v(1, 0) & 31), type=u32)", "map(((v & 3) - 2) << (x & 7))"});
}

TEST_F(CpuLanes, TakeRemainders) {
  for (const std::string divisor : {"1", "2", "7", "255", "256", "32767", "65535", "16777216", "-7", "0.3", "$n"})
    expect_each(integers_, {"map(v % " + divisor + ", type=f64)"});
  expect_each({kU8, kI32, kF32, kF64}, {"map(v % v(1, 0))", "map(v % 0.1)", "map(v * 3001 % -0.07)", "map(v % 1e-30)",
                                        "map((x + y) % 3 + x % 2)"});
}

TEST_F(CpuLanes, AddAndMultiply) {
  expect_each(integers_,
              {"map(abs(v - v(1, 0)), type=u32)", "map(abs(v - 100), type=u16)", "map(abs(v), type=u32)",
               "map(-v, type=i32)", "map(v * v(1, 0), type=i32)", "map((v & 15) * (v(1, 0) & 15), type=u8)",
               "map((v & 15) * 16 + (v(1, 0) & 15), type=u8)", "map(255 - v, type=u8)",
               "map(((v >> 2) * 3 - (v(1, 0) >> 2)) / 8, type=i32)", "map((v >> 1) * -2 + 1, type=u32)",
               "correlate([[1, 4, 6, 4, 1], [15, 60, 90, 60, 15]] / 256, type=u16)", "map(v / 65536, type=u8)"});
}

TEST_F(CpuLanes, Saturate) {
  for (const std::string type : {"u8", "u16", "i16"}) {
    for (const std::string sum : {"v + v(1, 0)", "v - v(1, 0)", "v + 100", "100 - v"})
      expect_each({kU8, kU16, kI16}, {"map(" + sum + ", type=" + type + ")"});
  }
}

TEST_F(CpuLanes, RoundMeans) {
  for (const std::string taps : {"[[1, 1]] / 2", "[[1], [2], [1]] / 4", "[[1, 1], [1, 1]] / 4", "[[1, 3]] / 4"}) {
    expect_each({kU8, kU16, kI16}, {"correlate(" + taps + ")", "correlate(" + taps + ", type=u8)",
                                    "correlate(" + taps + ", border=constant, value=255)"});
  }
  expect_each({kU8, kU16}, {"bin(2)", "demosaic(rggb)", "map((v + v(1, 1) + 2 * v(0, 1)) / 4, type=u16)"});
}

TEST_F(CpuLanes, CompareWithAnyNumber) {
  const std::string text =
      "map((v < $a) + 2 * (v <= $a) + 4 * (v > $a) + 8 * (v >= $a) + 16 * (v == $a) + 32 * (v != $a), type=u8)";
  const double infinity = std::numeric_limits<double>::infinity();
  for (const Type type : integers_) {
    const Image input = harsh({type, 150, 20, 1}, 1);
    for (const double end :
         {0.0, 1.0, 255.0, 32767.0, -32768.0, 65535.0, 0x1p31, -0x1p31, 0x1p32, 1e30, infinity, -infinity}) {
      for (const double number : {end - 1, end - 0.5, end, end + 0.5})
        expect_on_each_target(Trial(Job{.text = text, .values = {{"a", number}}}, input), std::to_string(number));
    }
  }
  expect_each(integers_, {"map(v < sqrt($zero - 1) ? 3 : 4)", "map(v != sqrt($zero - 1) ? 3 : 4)"});
}

TEST_F(CpuLanes, CompareTheMagnitudeOfAFloatByItsBits) {
  const std::string text =
      "map((abs(v) < $a) + 2 * (abs(v) <= $a) + 4 * (abs(v) > $a) + 8 * (abs(v) >= $a) + 16 * (abs(v) == $a), type=u8)";
  const Image input = harsh({kF32, 150, 60, 1}, 1);
  using Limits = std::numeric_limits<float>;
  for (const double number :
       {-Limits::infinity(), -1.0F, -0.0F, Limits::denorm_min(), 2.0F, 99.5F, Limits::max(), Limits::infinity()})
    expect_on_each_target(Trial(Job{.text = text, .values = {{"a", number}}}, input), std::to_string(number));
  expect_each({kF32, kU8, kF64}, {"map(abs(v - @flat) > $level ? v : 3)", "map(abs(v) != sqrt($zero - 1))",
                                  "map(abs(v) > 0.1, type=f64)"});
}

TEST_F(CpuLanes, ChooseBetweenOtherSizes) {
  for (const std::string test : {"v", "v > $level", "v < v(1, 0)", "v >= v(1, 0)", "v == v(0, 1)", "$n > 1"}) {
    for (const std::string choice : {"@mask : 7, type=u8", "@mask : -300, type=i16", "@counts : 7, type=i32",
                                     "@flat : 7, type=f32", "@flat / 3 : @counts, type=f64"})
      expect_each({kU8, kU16, kI16, kI32, kU32, kF32, kF64}, {"map(" + test + " ? " + choice + ")"});
  }
}

TEST_F(CpuLanes, HoldWindowsOfWords) {
  expect_each({kI32, kU32}, {"erode(3)", "dilate(13, border=constant, value=$fill)", "median(3)", "median(7)",
                             "map(v >> 8, type=i32) | box_sum(11, type=i32)"});
  expect_each({kU16, kI16}, {"box_mean(51)", "box_sum(255, type=u32)"});
}

}  // namespace
}  // namespace dwell::test
