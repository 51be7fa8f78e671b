// Text means what it says, or is refused with the cause. The values here are worked out by hand.
#include <gmock/gmock.h>

#include <cmath>

#include "suite/depth.h"
#include "suite/device.h"
#include "suite/jobs.h"
#include "support/data.h"

namespace dwell::test {
namespace {

using enum Type;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Meaning : public DeviceTest {
 protected:
  static Image row(Type type, const std::vector<double>& samples) {
    return {{type, std::ssize(samples), 1, 1}, samples};
  }

  static Pipeline bound(const std::string& text, const Shape& shape) {
    Pipeline pipeline(shared_context(), text);
    const Job job = make_job(text, shape, 0);
    for (const auto& [name, value] : job.values) pipeline.set(name, name == "gain" ? 1 : value);
    for (const auto& [name, image] : job.inputs) pipeline.bind(name, Buffer(shared_context(), image));
    return pipeline;
  }

  static std::vector<double> result(const std::string& text, const Image& input) {
    return bound(text, input.shape()).process(input).samples();
  }

  // Empty if the text is taken. Refusals do not depend on the device, and the CPU compiles nothing.
  static std::string refusal(const std::string& text, const Shape& shape = {kU8, 8, 8, 1}) try {
    const Context& cpu = shared_context("cpu");
    const Pipeline pipeline(cpu, text);
    for (const auto& [name, image] : make_job(text, shape, 0).inputs) pipeline.bind(name, Buffer(cpu, image));
    pipeline.prepare(shape);
    return "";
  } catch (const AbiError& error) {
    EXPECT_EQ(error.status(), DWELL_ERROR_PIPELINE) << text;
    const std::string message = error.what();
    return message.substr(0, message.find('\n'));
  }
};

TEST_F(Meaning, ComparisonsChain) {
  if (is_sample()) GTEST_SKIP() << "not in the sample";
  const Image image = row(kU8, {0, 60, 80, 100, 200});
  EXPECT_THAT(result("map(60 < v < 100)", image), ElementsAre(0, 0, 1, 0, 0));
  EXPECT_THAT(result("map(100 >= v >= 60 ? v : 7)", image), ElementsAre(7, 60, 80, 100, 7));
  EXPECT_THAT(result("map(0 < $gain <= x < v - 59 < 100 || x == 0)", image), ElementsAre(1, 0, 1, 1, 0));
  EXPECT_THAT(result("map(v == 40 * x == 80)", image), ElementsAre(0, 0, 1, 0, 0));
  EXPECT_THAT(result("map(v + (3 > 2 > 1) + 2 * (1 < 5 < 3))", image), ElementsAre(1, 61, 81, 101, 201));
  EXPECT_THAT(result("map((60 < v) < 100)", image), ElementsAre(1, 1, 1, 1, 1));
  EXPECT_THAT(result("map((v < 90) == (x < 1))", image), ElementsAre(1, 0, 0, 1, 1));
  EXPECT_THAT(result("map(0 < v < 2)", row(kF32, {NAN, 1})), ElementsAre(0, 1));
}

TEST_F(Meaning, ComparisonsWithTwoReadingsAreRefused) {
  for (const char* text : {"map(v < 1 == x < 2)", "map(v == 1 < 2)", "map(v != 1 != 2)", "map(0 < v < 9 != 1)"})
    EXPECT_THAT(refusal(text), HasSubstr("two ways")) << text;
  std::string doubling = "v";
  for (int i = 0; i < 60; ++i) doubling = "(0 < " + doubling.append(" < 2)");
  EXPECT_THAT(refusal("map" + doubling), HasSubstr("too deeply"));
}

TEST_F(Meaning, ACommaInANumberIsRefused) {
  for (const char* text :
       {"map(min(v, 1,000))", "map(min(v,1,000,000))", "map(min(10,000, v))", "map(MIN(v, 65,535))", "map(max(v,0,5))",
        "map(max(v * 0,5, x))", "map(max(v, -1,5e3))", "map(min(v, 1,234.5))", "map(clamp(v, 1,024))", "box_sum(1,024)",
        "resize(1,024)", "lut([0, 1,500, 65,535])", "lut([0,1,000])", "separable([0,25, 0,5, 0,25])",
        "map(v * [1,5, 2])", "correlate([[0,5, 0,5]])", "correlate([[0,5, 0,5],[0, 0]])", "lut([128,064])"}) {
    EXPECT_THAT(refusal(text), HasSubstr("could be one number")) << text;
  }
  for (const char* text : {"map(pow(v, 0,5))", "threshold(65,535)", "convert(f32, scale=0,5)"})
    EXPECT_THAT(refusal(text), HasSubstr(".5")) << text;
}

TEST_F(Meaning, CommasThatSeparateNeedNoSpace) {
  for (const char* text :
       {"separable([1,2,1])",        "map(clamp(v,0,255))",       "map(clamp(v, 0,255))",
        "crop(0,0,100,100)",         "crop(0,0, 100,100)",        "resize(640,480)",
        "lut([10,200,30])",          "lut([0,100,200,])",         "lut([0,0,0, 255,255,255])",
        "map(min(v*2,255))",         "map(max(v(1,0),v(0,1),v))", "map(v+max(1,2,3))",
        "correlate([[1,0], [0,1]])", "histogram(range=[0,256])",  "lut([0.5,0.5, 1])",
        "erode(3,5, anchor=[1,0])",  "map(min(v, 1, 0))",         "separable([1,0,-1, 2,0,-2])",
        "lut([000,064,128,255])",    "crop(00,00,08,08)",         "correlate([[1, 4, 6, 4,1], [4,16,24,16,4]])"}) {
    EXPECT_EQ(refusal(text, {kU8, 100, 100, 1}), "") << text;
  }
}

TEST_F(Meaning, EveryKindOfLineEndEndsACommentAndAStatement) {
  for (const std::string end : {"\n", "\r\n", "\r", "\v", "\f", "\xC2\x85", "\xE2\x80\xA8", "\xE2\x80\xA9"}) {
    const auto lines = [&](const char* text) { return replaced(text, "~", end); };
    EXPECT_THAT(result(lines("one = identity # \xE2\x80\xA6 \xC3\x85~| map(v + 1)~one"), row(kU8, {1})),
                ElementsAre(2));
    EXPECT_THAT(refusal(lines("# a~~ erod(3)~")), HasSubstr("line 3, column 2"));
  }
}

TEST_F(Meaning, GammaRefusesToGuessTheWhiteOfLevelsHeldAsFloats) {
  for (const std::string before :
       {"map(v * $gain)", "convert(f32)", "map(v / @flat)", "gaussian(1, type=f32)", "running_mean", "running_sum",
        "map(v / 255) | map(v * 255)", "normalize(high=255)", "normalize | map(v * 255) | resize(9, 9)", "map(x)",
        "convert(f32) | flip(both) | previous", "lut([0, 300])", "@mask | convert(f64)", "flat_field(0, @flat)",
        "map(v / 255) | repeat($n) { map(v * 2) }", "map(v / 255) | bin(2, method=sum)", "map(v / 255) | sum"}) {
    EXPECT_THAT(refusal(before + " | gamma(2.2)"), HasSubstr("white=")) << before;
  }
  EXPECT_THAT(refusal("normalize | repeat(9) { gamma(2) | map(v * 255) }"), HasSubstr("white="));
  for (const std::string before :
       {"normalize(high=255)", "convert(u8) | convert(f32)", "map(v - @mask)", "threshold(0.5, type=f32)",
        "map((v > 0.5) * 255)", "map(v * @mask)", "lut([0, 255])"}) {
    EXPECT_THAT(refusal(before + " | gamma(2.2)", {kF32, 8, 8, 1}), HasSubstr("white=")) << before;
  }
  EXPECT_THAT(result("map(v * $gain) | gamma(2.2, white=255) | convert(u8)", row(kU8, {40})), ElementsAre(110));
}

TEST_F(Meaning, GammaKnowsAWhiteOfOne) {
  for (const std::string scaled : {"map(v / 255)", "convert(f32, scale=1/255)", "normalize", "@flat",
                                   "map(clamp(v / @flat, 0, 1))", "map(pow(v / 255, 2))"}) {
    for (const char* then :
         {"identity", "gaussian(30)", "gaussian($sigma, radius=3)", "box_mean(50)", "separable([1, 1, 1] / 3)",
          "resize(5, 9) | map(1 - v)", "crop(1, 1, 4, 4) | bin(2) | flip(both)", "bilateral(1, 0.1) | median(7)",
          "dilate(21, shape=disc)", "top_hat(21, shape=disc)", "map(exp(-v))", "running_mean(weight=0.01) | previous",
          "demosaic(rggb) | gray", "gamma(2)", "repeat($n) { gaussian(1) | gamma(1.1) }", "mean"}) {
      EXPECT_EQ(refusal(scaled + " | " + then + " | gamma(2.2)"), "") << scaled << " | " << then;
    }
  }
  for (const std::string before : {"map(v * $gain)", "map(@mask ? v : 0)", "map(v * @mask / 255)",
                                   "map(v * (@mask / 255) * x / width)", "flat_field(0, @flat)", "correlate(@sparse)",
                                   "repeat($n) { map(v * 2) | gamma(2) }", "running_sum", "top_hat(21, shape=disc)"}) {
    EXPECT_EQ(refusal(before + " | gamma(2.2)", {kF32, 8, 8, 1}), "") << before;
  }
  EXPECT_THAT(result("map(v / 255) | gamma(2.2) | convert(u8, scale=255)", row(kU8, {40})), ElementsAre(110));
}

TEST_F(Meaning, AddedAlphaIsOpaque) {
  EXPECT_THAT(refusal("convert(f32) | reorder(rgba)"), HasSubstr("opaque"));
  EXPECT_EQ(refusal("convert(f32) | reorder(bgra)", {kU8, 8, 8, 4}), "");
  EXPECT_THAT(result("map(v / 4 / 255) | reorder(ga)", row(kU8, {0})), ElementsAre(0, 1));
  EXPECT_THAT(result("map(v * 2) | reorder(ga, type=u8)", row(kU8, {9})), ElementsAre(18, 255));
  EXPECT_THAT(result("reorder(ga, type=u16)", row(kU8, {9})), ElementsAre(9, 65535));
}

TEST_F(Meaning, AMeasurementIsNoImage) {
  for (const char* text :
       {"otsu | label", "otsu | objects", "mean | gaussian(2)", "maximum | median(3)", "otsu | count", "otsu | open(3)",
        "level = otsu; level | convert(u16) | map(v > 0) | label", "percentile(50) | running_mean | box_sum(3)",
        "mean | repeat($n) { sobel(x) }", "centroid | bilateral(1, 1)", "std | normalize", "maximum | centroid"}) {
    EXPECT_THAT(refusal(text), HasSubstr("1x1 measurement")) << text;
  }
  EXPECT_THAT(refusal("otsu | label"), HasSubstr("level = otsu; threshold(level)"));
  for (const char* text : {"histogram | gaussian(2) | maximum", "level = otsu; threshold(level) | label",
                           "mean | resize(8, 8) | gaussian(1)", "crop(0, 0, 1, 1) | median(3)", "mean | running_max",
                           "mean | threshold(9) | count"}) {
    EXPECT_EQ(refusal(text), "") << text;
  }
  EXPECT_THAT(result("gaussian(1) | label", row(kU8, {5})), ElementsAre(1));
}

TEST_F(Meaning, ABorderValueDoesNotSaturateUnseen) {
  for (const std::string call : {"box_sum(3", "gaussian(1", "gaussian(20", "map(v(1, 0)", "bilateral(1, 9",
                                 "affine([[1, 0, 0.5], [0, 1, 0]]", "dilate(3, type=f32", "median(3, type=i16"}) {
    for (const char* value : {"300", "-1", "0 / 0"})
      EXPECT_THAT(refusal(call + ", border=constant, value=" + value + ")"), HasSubstr("0 to 255")) << call;
  }
  EXPECT_EQ(refusal("map(v(1, 0) * @mask, border=constant, value=-1)", {kF32, 8, 8, 1}), "");
  EXPECT_THAT(result("erode(3, border=constant, value=1e9)", row(kU8, {5, 9, 7})), ElementsAre(5, 5, 7));
  const Pipeline pipeline(shared_context(), "box_sum(3, 1, border=constant, value=$fill)");
  pipeline.set("fill", 256);
  EXPECT_THAT([&] { return pipeline.process(row(kU8, {1})); }, testing::ThrowsMessage<AbiError>(HasSubstr("256")));
}

TEST_F(Meaning, AdviceLosesNoData) {
  const std::vector<std::pair<const char*, const char*>> advice{{"convert(bf16)", "f32 holds"},
                                                                {"convert(i4)", "i8 holds"},
                                                                {"convert(u12)", "u16 holds"},
                                                                {"convert(int48)", "i64 holds"},
                                                                {"convert(u64)", "no type"},
                                                                {"convert(i24)", "i32 holds"},
                                                                {"map(log2(v))", "/ log(2)"},
                                                                {"map(asin(v))", "atan2"},
                                                                {"max(3)", "dilate"},
                                                                {"binarize", "threshold"},
                                                                {"unpack(Mono12)", "no unpack"},
                                                                {"yuv_to_rgb(yvyu)", "order"},
                                                                {"demosaic(rgbg)", "top-left"},
                                                                {"map(v) | objects", "whole numbers"},
                                                                {"repeat(2) { map(v / 2) }", "convert(f32) before"}};
  for (const auto& [text, words] : advice)
    EXPECT_THAT(refusal(text), AllOf(HasSubstr(words), Not(HasSubstr("did you mean")))) << text;
  EXPECT_THAT(refusal("label", {kU8, 8, 8, 3}), HasSubstr("map(v[0] || v[1] || v[2])"));
  EXPECT_THAT(refusal("objects", {kU8, 8, 8, 3}), Not(HasSubstr("v[0]")));
}

}  // namespace
}  // namespace dwell::test
