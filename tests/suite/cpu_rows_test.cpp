// Where the CPU reads and writes an image's own rows, and where it sums floats without checks.
#include <cmath>
#include <string>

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

TEST_F(CpuRows, SumTheLargestSquaresOfBytes) {
  Image input({kU8, 8300, 2, 1}, 255);
  input.at(77, 1, 0) = 3;
  const Trial trial("std(type=f64)", input);
  for (const char* name : kTargets) EXPECT_TRUE(trial.packed(target(name))) << name;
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
