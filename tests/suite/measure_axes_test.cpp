// Measurements along axes and under masks: right values, passes, broadcasting, and what is refused.
#include <gmock/gmock.h>

#include <cmath>

#include "suite/device.h"
#include "suite/trial.h"
#include "support/data.h"

namespace dwell::test {
namespace {

using enum Type;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;
using testing::ThrowsMessage;

class MeasureAlong : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (is_sample()) GTEST_SKIP() << "not in the sample";
  }

  static std::vector<double> numbers(const std::string& text, const Image& input) {
    return Pipeline(shared_context(), text).process(input).samples();
  }

  static int64_t launches(const std::string& text, Type type, int channels = 1) {
    const Context& context = shared_context();
    const Pipeline pipeline(context, text);
    const Shape shape{type, 640, 480, channels};
    const Buffer source(context, noise(shape, 1));
    const Buffer result(context, pipeline.output_shape(shape));
    pipeline.run(source, result);  // the first also clears the totals
    const int64_t before = context.counter("launches");
    pipeline.run(source, result);
    return context.counter("launches") - before;
  }
};

// A pass that measures takes a second launch for its results.
TEST_F(MeasureAlong, SharesAPass) {
  EXPECT_EQ(launches("gaussian(2) | threshold(100) | count", kU8), 2);
  EXPECT_EQ(launches("map([minimum, maximum, mean, std])", kU16), 3);
  EXPECT_EQ(launches("map(v - 9) | sum(axis=y, mask=v > 5)", kU16), 2);
  EXPECT_EQ(launches("normalize", kF32, 3), 3);
}

TEST_F(MeasureAlong, SharesOutALargeImage) {
  for (const char* text : {"sum(axis=y)", "argmax(axis=y)", "argmax(axis=x)", "std(axis=x)", "argmin"}) {
    for (const Shape& shape : {Shape{kU8, 4500, 130, 1}, Shape{kU8, 70, 9000, 1}, Shape{kF32, 1100, 300, 1}}) {
      const Trial trial(text, noise(shape, 1));
      EXPECT_TRUE(trial.packed(shared_context()));
      EXPECT_TRUE(trial.packed(shared_context("cpu", {{"DWELL_THREADS", "5"}})));
    }
  }
}

TEST_F(MeasureAlong, TheFirstOfEqualExtremesWins) {
  for (const Type type : {kU8, kF32, kF64}) {
    Image image({type, 700, 90, 1}, 5);
    for (const auto& [x, y] : {std::pair{650, 40}, {300, 40}, {2, 41}, {300, 89}}) image.at(x, y, 0) = 9;
    EXPECT_THAT(numbers("argmax", image), ElementsAre(300, 40));
    EXPECT_THAT(numbers("argmin", image), ElementsAre(0, 0));
    EXPECT_EQ(numbers("argmax(axis=y)", image).at(300), 40);
    EXPECT_EQ(numbers("argmax(axis=x)", image).at(40), 300);
  }
}

TEST_F(MeasureAlong, TellsApartWhatF32CannotAndTakesZerosAlike) {
  EXPECT_THAT(numbers("argmax(axis=x)", Image({kU32, 3, 1, 1}, {4e9, 4e9 + 1, 4e9})), ElementsAre(1));
  EXPECT_THAT(numbers("argmax(axis=x)", Image({kF32, 4, 1, 1}, {NAN, -1, -0.0, 0})), ElementsAre(2));
  EXPECT_THAT(numbers("convert(u8) | argmax(axis=x)", Image({kF64, 3, 1, 1}, {1, 2.6, 3.4})), ElementsAre(1));
}

TEST_F(MeasureAlong, SaysWhenAMaskLeavesNoSample) {
  const Image image({kU8, 70, 9, 1}, 5);
  for (const std::string call : {"minimum(", "maximum(", "mean(", "std(", "percentile(50, ", "otsu("})
    EXPECT_THAT(numbers(call + "mask=v > 5)", image), ElementsAre(IsNan())) << call;
  EXPECT_THAT(numbers("argmin(mask=v > 5)", image), ElementsAre(-1, -1));
  EXPECT_THAT(numbers("sum(mask=v > 5)", image), ElementsAre(0));
  EXPECT_THAT(numbers("minimum(axis=c, mask=v > 5)", image), testing::Each(IsNan()));
}

TEST_F(MeasureAlong, FailsWhereASumOfIntegersMayBeInexact) {
  const auto fails = [](const char* text, const Image& image) {
    EXPECT_THAT([&] { numbers(text, image); }, ThrowsMessage<AbiError>(HasSubstr("convert(f64)"))) << text;
  };
  fails("sum(axis=c)", Image({kI64, 1, 1, 3}, {0x1p53, 1, -0x1p53}));
  fails("cumsum", Image({kI64, 3, 1, 1}, {0x1p53, 1, -0x1p53}));
  EXPECT_THAT(numbers("cumsum", Image({kI64, 3, 1, 1}, {0x1p51, 1, -0x1p51})), ElementsAre(0x1p51, 0x1p51 + 1, 1));
}

TEST_F(MeasureAlong, ABoundRowFitsOnlyImagesOfItsWidth) {
  const Pipeline pipeline(shared_context(), "map(v + @line)");
  pipeline.bind("line", Buffer(shared_context(), Image({kU8, 2, 1, 1}, {10, 20})));
  EXPECT_THAT(pipeline.process(Image({kU8, 2, 2, 1}, {1, 2, 3, 4})).samples(), ElementsAre(11, 22, 13, 24));
  EXPECT_THAT([&] { pipeline.prepare(Shape{kU8, 3, 2, 1}); }, ThrowsMessage<AbiError>(HasSubstr("1 along an axis")));
}

TEST_F(MeasureAlong, TellsWhatItsResultIs) {
  const auto kind = [](const char* text) {
    int32_t found = 0;
    check(dwell_pipeline_output_kind(Pipeline(shared_context(), text).id(), "", &found));
    return found;
  };
  EXPECT_EQ(kind("argmax(axis=zyx)"), DWELL_OUTPUT_NUMBER);
  EXPECT_EQ(kind("mean | std(axis=c)"), DWELL_OUTPUT_NUMBER);
  EXPECT_EQ(kind("sum(axis=y)"), DWELL_OUTPUT_ROW);
  EXPECT_EQ(kind("sum(axis=x)"), DWELL_OUTPUT_IMAGE);
  EXPECT_EQ(kind("maximum(axis=z)"), DWELL_OUTPUT_IMAGE);
  EXPECT_THAT(Pipeline(shared_context(), "argmax(axis=zyx)").info("columns"), HasSubstr("x\ty\tz"));
}

TEST_F(MeasureAlong, RefusesByName) {
  for (const auto& [text, message] : std::vector<std::pair<const char*, const char*>>{
           {"sum(axis=t)", "running_sum"},
           {"sum(axis=xx)", "different letters among z, y, x and c"},
           {"sum(axis=0)", "as in axis=y"},
           {"map(min(v, b=2))", "only a measurement takes arguments by name"},
           {"map(v - mean(axes=y))", "has no argument 'axes'"},
           {"sum(axis=z)", "no z axis"},
           {"argmax", "argmax needs 1 channel, but its input has 3"},
           {"centroid(axis=xc)", "along c together with x or y"},
           {"percentile(50, axis=y)", "percentile counts whole slices or volumes"},
           {"otsu(axis=x)", "its axis must be yx or zyx"},
           {"mean(mask=[v[0], v[1]])", "the image has 3 channels and its mask 2"}}) {
    EXPECT_THAT(([&, own = text] {
                  Pipeline(shared_context(), own).prepare(Shape{kF32, 9, 9, 3});
                }),
                ThrowsMessage<AbiError>(HasSubstr(message)));
  }
}

}  // namespace
}  // namespace dwell::test
