// Measurements: large images, their use in pipelines, what they download, and what they refuse.
#include <gmock/gmock.h>

#include <array>
#include <bit>
#include <cfloat>
#include <cmath>

#include "suite/device.h"
#include "suite/trial.h"
#include "support/compare.h"
#include "support/data.h"
#include "support/feed.h"

namespace dwell::test {
namespace {

using enum Type;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Measure : public DeviceTest {
 protected:
  static std::vector<double> numbers(const std::string& text, const Image& input) {
    return Pipeline(shared_context(), text).process(input).samples();
  }
};

// The texts and formats are mostly those of the sample's cases, whose kernels they share.
TEST_F(Measure, SharesOutALargeImage) {
  const std::vector<std::pair<std::string, Shape>> jobs{
      {"sum", {kF32, 1031, 523, 1}},      {"std", {kF32, 517, 263, 3}},        {"mean", {kU8, 1031, 263, 3}},
      {"centroid", {kU16, 1031, 523, 1}}, {"histogram", {kI16, 2053, 523, 1}}, {"percentile(37)", {kF32, 1031, 263, 2}},
      {"otsu", {kU16, 150, 40, 1}},       {"otsu", {kF32, 1031, 263, 1}}};
  for (const auto& [text, shape] : jobs) {
    const Trial trial(text, noise(shape, 1));
    EXPECT_TRUE(trial.packed(shared_context()));
    EXPECT_TRUE(trial.packed(shared_context("cpu", {{"DWELL_THREADS", "5"}})));
    if (is_sample()) continue;
    EXPECT_TRUE(trial.on_views(shared_context(), 3));
  }
}

TEST_F(Measure, AddsFloatsOverManyBlocks) {
  if (is_sample()) GTEST_SKIP() << "not in the sample";
  EXPECT_TRUE(Trial("sum", noise({kF64, 2051, 2053, 2}, 1)).packed(shared_context()));
}

TEST_F(Measure, ReadsAViewWhoseRowsAreAligned) {
  const Image whole = noise({kF32, 256, 60, 1}, 1);
  const Buffer part = Buffer(shared_context(), whole).view(8, 3, 200, 50);
  const Buffer result(shared_context(), Shape{kF64, 1, 1, 1});
  Pipeline(shared_context(), "sum").run(part, result);
  EXPECT_TRUE(same_bits(result.download(), Trial("sum", part.download()).expected()));
}

TEST_F(Measure, KeepsSumsPast64BitsExact) {
  if (is_sample()) GTEST_SKIP() << "not in the sample";
  for (const Type type : {kU32, kI32}) {
    const double far = type == kU32 ? info(type).highest : info(type).lowest;
    const Image row =
        reference::generate({type, 200'001, 1, 1}, [&](int64_t x, int64_t, int) { return x % 3 == 0 ? 7 : far; });
    for (const char* text : {"std", "centroid"}) EXPECT_TRUE(Trial(text, row).packed(shared_context()));
  }
}

// Longer than a thread keeps its narrow sums for, and than it adds along a row at once.
TEST_F(Measure, KeepsLongSumsOfTheBrightestSamplesExact) {
  if (is_sample()) GTEST_SKIP() << "not in the sample";
  for (const Type type : {kU8, kU16, kI16, kU32}) {
    for (const Shape& shape : {Shape{type, 5, 9000, 1}, Shape{type, 9000, 5, 1}}) {
      Image image(shape, type == kI16 ? info(type).lowest : info(type).highest);
      image.at(1, 1, 0) = 3;
      for (const std::string call : {"std", "centroid"}) {
        for (const char* axis : {"yx", shape.width > shape.height ? "x" : "y"})
          EXPECT_TRUE(Trial(call + "(type=f64, axis=" + axis + ")", image).packed(shared_context()));
      }
    }
  }
}

TEST_F(Measure, FindsASmallSpreadInABrightImage) {
  if (is_sample()) GTEST_SKIP() << "not in the sample";
  for (const auto& [type, level] : {std::pair{kU16, 65000.0}, {kU32, 4e9}, {kF32, 1.6e7}, {kF64, 1e15}}) {
    const Shape shape{type, 300, 100, 1};
    const Image stripes = generate(shape, [at = level](int64_t x, int64_t, int) { return x % 2 == 0 ? at : at + 1; });
    EXPECT_EQ(numbers("std", stripes), std::vector{0.5}) << info(type).name;
    EXPECT_EQ(numbers("std", Image(shape, level)), std::vector{0.0}) << info(type).name;
  }
}

// `values` lie far apart among zeros, so that different threads have them.
Image scattered(Type type, const std::vector<double>& values) {
  Image image({type, 600, 70, 1});
  for (size_t i = 0; i < values.size(); ++i) image.samples()[i * 9973 + 11] = values[i];
  return image.stored(type);
}

TEST_F(Measure, RoundsAFloatSumOnce) {
  struct Sum {
    Type type;
    std::vector<double> terms;
    double right;
  };
  for (const auto& [type, terms, right] : std::vector<Sum>{{kF32, {1e30, 1, -1e30}, 1},
                                                           {kF32, {FLT_MAX, 0x1p-149, -FLT_MAX}, 0x1p-149},
                                                           {kF32, {FLT_MAX, FLT_MAX}, 2.0 * FLT_MAX},
                                                           {kF32, {1, 0x1p-53}, 1},
                                                           {kF32, {1, 0x1p-53, 0x1p-149}, 1 + 0x1p-52},
                                                           {kF32, {-1, -0x1p-52, -0x1p-53}, -1 - 0x1p-51},
                                                           {kF32, {INFINITY, 1, INFINITY}, INFINITY},
                                                           {kF64, {1e300, 1e-300, -1e300}, 1e-300},
                                                           {kF64, {DBL_MAX, DBL_MAX, -DBL_MAX}, DBL_MAX},
                                                           {kF64, {DBL_MAX, 0x1p970}, INFINITY},
                                                           {kF64, {DBL_MAX, 0x1p970, -0x1p-1074}, DBL_MAX},
                                                           {kF64, {0x1p-1074, 0x1p-1073}, 0x3p-1074},
                                                           {kF64, {DBL_MAX, DBL_MAX, -INFINITY}, -INFINITY}}) {
    if (is_sample() && type == kF64) continue;
    const Image row = Image({type, std::ssize(terms), 1, 1}, terms).stored(type);
    for (const Image& image : {row, scattered(type, terms)}) {
      EXPECT_EQ(numbers("sum", image), std::vector{right}) << testing::PrintToString(terms);
      EXPECT_EQ(Trial("sum", image).expected().samples(), std::vector{right}) << testing::PrintToString(terms);
    }
  }
  for (const double other : {-INFINITY, NAN})
    EXPECT_THAT(numbers("sum", scattered(kF32, {INFINITY, 1, other})), testing::Each(testing::IsNan()));
}

TEST_F(Measure, IsExactOnRandomBits) {
  if (is_sample()) GTEST_SKIP() << "not in the sample";
  Random random(1);
  // Clearing high bits of the exponent leaves ever smaller numbers, down to subnormal ones.
  for (const int cleared : {0, 1, 3, 7}) {
    for (const Type type : {kF32, kF64}) {
      const Image image = reference::generate({type, 301, 67, 1}, [&](int64_t, int64_t, int) {
        const uint64_t bits = random.next() & (~uint64_t{0} >> (cleared + 1) | uint64_t{1} << 63);
        const double value =
            type == kF64 ? std::bit_cast<double>(bits) : std::bit_cast<float>(static_cast<uint32_t>(bits >> 32));
        return std::isfinite(value) ? value : 0;
      });
      for (const char* text : {"sum", "mean(type=f64)", "std(type=f64)", "centroid(type=f64)"})
        EXPECT_TRUE(Trial(text, image).packed(shared_context()));
    }
  }
}

TEST_F(Measure, FindsTheSpreadOfF64WhoseSquaresLeaveItsRange) {
  if (is_sample()) GTEST_SKIP() << "not in the sample";
  const Shape shape{kF64, 256, 64, 1};
  for (const double level : {1e200, -DBL_MAX, 1e-200, 0x1p-1074}) {
    EXPECT_EQ(numbers("std", Image(shape, level)), std::vector{0.0}) << level;
    const Image stripes = generate(shape, [&](int64_t x, int64_t, int) { return x % 2 == 0 ? level : -level; });
    EXPECT_EQ(numbers("std", stripes), std::vector{std::fabs(level)}) << level;
  }
}

TEST_F(Measure, TakesAFlatImage) {
  for (const Type type : {kU16, kF32}) EXPECT_EQ(numbers("otsu", Image({type, 150, 40, 1}, 77)), std::vector{77.0});
  EXPECT_THAT(numbers("normalize(type=u8)", Image({kF32, 150, 40, 1}, 77)), testing::Each(0));
  EXPECT_THAT(numbers("centroid", Image({kU16, 150, 40, 1}, 0)), testing::Each(testing::IsNan()));
  EXPECT_EQ(numbers("histogram", Image({kI16, 150, 40, 1}, -1)).at(32767), 6000);
}

TEST_F(Measure, OtsusLevelKeepsTheDarkerClassOfWideIntegersTogether) {
  if (is_sample()) GTEST_SKIP() << "not in the sample";
  const auto level = [](Type type, std::array<double, 3> values) {
    return numbers("otsu", reference::generate({type, 3, 1, 1}, [&](int64_t x, int64_t, int) { return values[x]; }));
  };
  EXPECT_EQ(level(kI32, {0, 1, 10}), std::vector{1.0});
  EXPECT_EQ(level(kI32, {-10, -9, 0}), std::vector{-9.0});
  EXPECT_EQ(level(kU32, {0, 1999, 256'000}), std::vector{1999.0});
}

TEST_F(Measure, GivesNanWhereThereIsNoNumber) {
  EXPECT_THAT(numbers("maximum", Image({kF64, 70, 9, 2}, NAN)), testing::Each(testing::IsNan()));
  EXPECT_THAT(numbers("percentile(50)", Image({kF32, 70, 9, 2}, NAN)), testing::Each(testing::IsNan()));
  EXPECT_THAT(numbers("otsu", Image({kF32, 70, 9, 1}, INFINITY)), testing::Each(testing::IsNan()));
}

TEST_F(Measure, StandsInAPipeline) {
  if (is_sample()) GTEST_SKIP() << "not in the sample";
  for (const char* text :
       {"level = otsu; threshold(level)", "m = mean; s = std; threshold(m + 0.5 * s) | count",
        "output h = histogram(bins=9); output top = maximum; box_mean(3) | normalize", "histogram(bins=16) | maximum",
        "mean | mean", "repeat(2) { m = mean; map(v - m / 2, type=u16) }",
        "repeat(7) { low = percentile(20); map(abs(v - low), type=u16) }",
        "repeat($n) { normalize(type=u16) | box_mean(3) }"}) {
    const Trial trial(text, noise({kU16, 150, 40, 1}, 1));
    EXPECT_TRUE(trial.packed(shared_context()));
    EXPECT_TRUE(trial.from_host(shared_context()));
  }
}

TEST_F(Measure, DownloadsOnlyItsNumbersAndThenAllocatesNothing) {
  const Context context = fresh_context();
  const Shape shape{kF32, 300, 200, 2};
  const Pipeline pipeline(context, "percentile($p)");
  pipeline.set("p", 0);
  const Feed feed(pipeline, shape, 2);
  const auto measure = [&](int p) {
    const Image frame = noise(shape, p);
    const Image expected = Trial("percentile(" + std::to_string(p) + ")", frame).expected();
    pipeline.set("p", p);
    feed.push(frame, p);
    EXPECT_EQ(feed.pop(), p);
    EXPECT_TRUE(same_bits(feed.read(expected.shape()), expected));
  };
  const auto costs = [&] { return std::pair{context.counter("driver_allocations"), context.counter("compilations")}; };
  for (const int p : {1, 2}) measure(p);
  const auto warm = costs();
  const int64_t downloaded = context.counter("bytes_downloaded");
  for (const int p : {50, 75, 99}) measure(p);
  EXPECT_EQ(costs(), warm);
  EXPECT_LE(context.counter("bytes_downloaded") - downloaded, 3 * 8);
}

TEST_F(Measure, NamesTheCentroidsColumns) {
  EXPECT_THAT(Pipeline(shared_context(), "centroid").info("columns"), HasSubstr("x\ty"));
}

TEST_F(Measure, RefusesByName) {
  struct Mistake {
    const char* text;
    const char* message;
    Shape input{kF32, 9, 9, 3};
  };
  for (const Mistake& mistake : std::vector<Mistake>{
           {"centroid", "centroid needs 1 channel, but its input has 3; say what a pixel weighs"},
           {"percentile(101)", "percentile's p is 101, but must be from 0 to 100"},
           {"histogram", "histogram on f32 needs range="},
           {"histogram(bins=0)", "histogram's bins"},
           {"histogram(range=5)", "histogram's range must be [low, high]"},
           {"histogram(range=[3, 3])", "histogram's range is [3, 3], but must be finite, with low below high"},
           {"histogram(range=[1, 1 + 1e-14])", "wide enough for f64 to tell 256 bins apart"},
           {"normalize(high=1 / 0)", "normalize's high is inf, but must be finite"},
           {"count", "at most 4294967295 pixels", {kU8, 65536, 65536, 1}}}) {
    EXPECT_THAT([&] { Pipeline(shared_context(), mistake.text).prepare(mistake.input); },
                ThrowsMessage<AbiError>(HasSubstr(mistake.message)));
  }
  const Pipeline pipeline(shared_context(), "histogram(bins=100, range=[0, $top])");
  EXPECT_THAT([&] { pipeline.set("top", -1); }, ThrowsMessage<AbiError>(HasSubstr("histogram's range is [0, -1]")));
}

}  // namespace
}  // namespace dwell::test
