// Where the CPU reads and writes an image's own rows, and where it sums floats without checks.
#include <cmath>
#include <string>
#include <utility>

#include "suite/device.h"
#include "suite/trial.h"
#include "support/data.h"

namespace dwell::test {
namespace {

using enum Type;

class CpuRows : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (!IsSkipped() && shared_context().is_gpu()) GTEST_SKIP() << "these sizes are chosen for the CPU's lines";
  }

  static const Context& target(const char* name) {
    return shared_context("cpu", {{"DWELL_CPU_TARGET", name}, {"DWELL_THREADS", "3"}});
  }

  static constexpr const char* kTargets[]{"avx3", "avx2", "sse4", "baseline"};
};

// Rows of whole blocks, and rows so long that a strip lies well inside them.
TEST_F(CpuRows, StandInForLinesWithoutTouchingWhatLiesBeside) {
  for (const std::string text :
       {"identity", "map(v * 3, type=u8)", "erode(1, 3, border=constant, value=$fill)", "box_sum(13) | erode(14, 2)",
        "median(3) | map(v - @same, type=u8)", "map($n > 1 ? v : @same, type=u8) | dilate(1, 2)",
        "map($zero ? v : @same, type=u8)",
        "a = map(v + 1, type=u8); output b = a; output d = a | identity; a | erode(1, 3)",
        "flip(vertical) | map(v + x)", "map(v(40, 0), type=u8)", "map(y, type=u8)", "output s = std; map(v > 9)"}) {
    for (const Shape& shape : {Shape{kU8, 128, 9, 1}, Shape{kF32, 64, 9, 1}, Shape{kU8, 8256, 4, 1}}) {
      const Trial trial(text, harsh(shape, 1), 1);
      for (const char* name : kTargets) {
        EXPECT_TRUE(trial.packed(target(name))) << text << " with " << name;
        EXPECT_TRUE(trial.on_views(target(name), 3)) << text << " with " << name;
        if (!trial.keeps_shape()) continue;
        EXPECT_TRUE(trial.overlapping(target(name), 0, 0)) << text << " with " << name;
      }
    }
  }
}

// Results of over 3 MiB, in rows that start anywhere in a cache line.
TEST_F(CpuRows, StreamLargeResultsPastTheCache) {
  for (const Shape& shape : {Shape{kU8, 4301, 93, 1}, Shape{kU8, 1031, 129, 3}}) {
    const Trial trial("map(v + v(1, 0), type=f64)", harsh(shape, 1), 1);
    for (const char* name : kTargets) EXPECT_TRUE(trial.on_views(target(name), 3)) << name;
  }
}

TEST_F(CpuRows, SumTheLargestSquaresOfBytes) {
  Image input({kU8, 8300, 2, 1}, 255);
  input.at(77, 1, 0) = 3;
  const Trial trial("std(type=f64)", input);
  for (const char* name : kTargets) EXPECT_TRUE(trial.packed(target(name))) << name;
}

// The products of 16-bit samples come nearest to what their lanes hold at the ends of the type's range.
TEST_F(CpuRows, SumTheLargestSquaresOfWords) {
  for (const auto& [type, value] :
       {std::pair{kU16, 65535}, {kU16, 255}, {kI16, -32768}, {kI16, -32513}, {kI16, 32767}}) {
    Image input({type, 8300, 2, 1}, value);
    input.at(77, 1, 0) = 3;
    for (const std::string text : {"std(type=f64)", "sum(axis=x)", "centroid(type=f64)"}) {
      const Trial trial(text, input);
      for (const char* name : kTargets)
        EXPECT_TRUE(trial.packed(target(name))) << text << ", " << value << ", " << name;
    }
  }
}

TEST_F(CpuRows, MeasureLinesOfAnyLength) {
  for (const std::string text : {"centroid(type=f64)", "centroid(axis=x)", "centroid(axis=y)", "std"}) {
    for (const Shape& shape :
         {Shape{kF32, 5, 9, 1}, Shape{kF32, 4300, 5, 1}, Shape{kU16, 97, 9, 1}, Shape{kU8, 200, 3, 1}}) {
      const Trial trial(text, harsh(shape, 1), 1);
      for (const char* name : kTargets) EXPECT_TRUE(trial.on_views(target(name), 3)) << text << " with " << name;
    }
  }
}

// Where a window reads the samples too, the plain sum runs some rows ahead of the sums of products.
TEST_F(CpuRows, ShareTheExponentsOfFloatsBetweenSums) {
  Image input({kF32, 4300, 11, 1}, 0);
  for (int y = 0; y < 11; ++y) {
    for (int x = 0; x < 4300; ++x)
      input.at(x, y, 0) = static_cast<float>(std::ldexp(1 + x % 97 / 97.0, y * 5 % 13 + x / 2048));
  }
  for (const std::string text :
       {"centroid(type=f64)", "output a = sum(axis=x); output b = centroid(type=f64); std(type=f64)",
        "output a = centroid(type=f64); output b = std(type=f64); erode(3)"}) {
    const Trial trial(text, input);
    for (const char* name : kTargets) EXPECT_TRUE(trial.packed(target(name))) << text << " with " << name;
  }
}

// Nearly all samples are as large as their exponent allows, and each row has one that sets the lowest bit. The next
// row takes the large ones off again, so that only the small are left of the sum.
TEST_F(CpuRows, SumFloatsExactlyAtEachSpreadOfExponents) {
  constexpr int kWidth = 2100;
  for (int spread = 0; spread < 80; ++spread) {
    Image input({kF32, kWidth, 2, 1}, 0);
    const int top = spread % 2 == 0 ? 20 : spread - 150;
    for (int x = 0; x < kWidth; ++x) {
      const bool small = x % 1000 == 999;
      input.at(x, 0, 0) = static_cast<float>(std::ldexp(0xFFFFFF, small ? top - spread : top));
      input.at(x, 1, 0) = small ? 0 : -input.at(x, 0, 0);
    }
    for (const std::string text : {"sum", "sum(axis=x)", "std(type=f64)", "centroid(type=f64)"}) {
      const Trial trial(text, input);
      for (const char* name : kTargets)
        EXPECT_TRUE(trial.packed(target(name))) << text << ", " << spread << ", " << name;
    }
  }
}

}  // namespace
}  // namespace dwell::test
