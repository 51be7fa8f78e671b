// Text that stands for longer text: a call of a definition, and a measurement in an expression. That is written out by
// hand here, and by the reference.
#include <gmock/gmock.h>

#include "suite/array_trial.h"
#include "suite/device.h"
#include "suite/trial.h"
#include "support/compare.h"
#include "support/data.h"

namespace dwell::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Definitions : public DeviceTest {
 protected:
  static void expect_same(const std::string& text, const std::string& by_hand) {
    SCOPED_TRACE(text);
    const Image image = noise({Type::kU8, 23, 9, 1}, 1);
    const Trial trial(text, image);
    EXPECT_TRUE(same_bits(trial.expected(), Trial(by_hand, image).expected()));
    EXPECT_TRUE(trial.packed(shared_context("cpu")));
  }

  static std::string refusal(const std::string& text) {
    try {
      std::ignore = Pipeline(shared_context("cpu"), text).output_shape({Type::kU8, 8, 8, 3});
    } catch (const AbiError& error) {
      EXPECT_EQ(error.status(), DWELL_ERROR_PIPELINE);
      return error.what();
    }
    return "accepted";
  }
};

TEST_F(Definitions, TakeEveryKindOfArgument) {
  expect_same("define f(n, m=n + 2) { box_mean(n, m) }; f(3) | F(1, m=2)", "box_mean(3, 5) | box_mean(1, 2)");
  expect_same("define f(edge) { erode(3, border=edge) }; f(wrap)", "erode(3, border=wrap)");
  expect_same("define f(taps) { separable(taps / 4) }; f([1, 2, 1])", "separable([1, 2, 1] / 4)");
  expect_same("define f(a) { map(v * a) }; f(1 + 2)", "map(v * 3)");
  expect_same("define f(op) { op(3) | op(5) }; f(dilate)", "dilate(3) | dilate(5)");
  expect_same("define f(other) { a = other | erode(3); map(v - a + other(1, 0)) }; f(@same)",
              "a = @same | erode(3); map(v - a + @same(1, 0))");
  expect_same("define f(n) { repeat(n) { box_mean(3) } }; repeat(2) { f(5) }", "repeat(10) { box_mean(3) }");
}

TEST_F(Definitions, KeepTheirNamesApartFromTheCallers) {
  expect_same("define f(b) { a = erode(3); map(a + 2 * b) }; a = dilate(3); f(a)",
              "a = dilate(3); e = erode(3); map(e + 2 * a)");
  expect_same("define f { erode(3) | map(input - v) }; gaussian(1) | f", "g = gaussian(1); g | erode(3) | map(g - v)");
  expect_same("define f(e) { erode(3) | map(v + e) }; gaussian(1) | f(v(1, 0) * 2 - input)",
              "g = gaussian(1); g | erode(3) | map(v + (g(1, 0) * 2 - input))");
  expect_same("define f(e) { map(v + e) }; define g(e) { a = dilate(3); a | f(a * e) }; g(v) | g(2)",
              "a = dilate(3); b = a | map(v + a * input); d = b | dilate(3); d | map(v + d * 2)");
}

TEST_F(Definitions, HideOperatorsOnlyFromLaterText) {
  expect_same("define a { erode(3) }; define erode(n) { erode(n) | dilate(n) }; a | erode(5)",
              "erode(3) | erode(5) | dilate(5)");
  expect_same("define = erode(3); define | dilate(3)", "erode(3) | dilate(3)");
}

TEST_F(Definitions, MeasureWhatTheCallerMeans) {
  const Image image = noise({Type::kU16, 23, 9, 3}, 1);
  for (const auto& [text, by_hand] : std::vector<std::pair<std::string, std::string>>{
           {"threshold(otsu)", "a = otsu; threshold(a)"},
           {"erode(3) | map((v - mean) / std + mean[1])",
            "e = erode(3); m = e | mean; s = e | std; e | map((v - m) / s + m[1])"},
           {"map(min(v, percentile(90)) - percentile(10))",
            "a = percentile(90); b = percentile(10); map(min(v, a) - b)"},
           {"convert(f32) | repeat(5) { map(v - minimum / 2) }",
            "convert(f32) | repeat(5) { a = minimum; map(v - a / 2) }"},
           {"mean = erode(3); map(v - mean)", "e = erode(3); map(v - e)"},
           {"define f(level) { erode(3) | threshold(level + mean) }; f(std)",
            "s = std; e = erode(3); m = e | mean; e | threshold(s + m)"},
           {"define f(level=mean) { erode(3) | threshold(level) }; f", "m = mean; erode(3) | threshold(m)"},
           {"define f(a) { e = a | erode(3); map(v - e) }; dilate(3) | f(v)",
            "d = dilate(3); e = d | erode(3); d | map(v - e)"},
           {"map(v * pi + 0xfF + 0X10)", "map(v * 3.141592653589793 + 255 + 16)"},
           {"pi = erode(3); map(pi)", "erode(3) | map(v)"}}) {
    EXPECT_TRUE(same_bits(Pipeline(shared_context("cpu"), text).process(image), Trial(by_hand, image).expected()))
        << text;
  }
}

TEST_F(Definitions, ConvertScalesByAMeasurement) {
  const Image image = noise({Type::kU16, 19, 7, 3}, 1);
  for (const std::string text :
       {"convert(u8, scale=255 / maximum)", "m = mean; convert(f32, scale=1 / std, offset=-m / std)",
        "define f(k) { erode(3) | convert(i32, offset=k) }; f(-minimum)"})
    EXPECT_TRUE(same_bits(Pipeline(shared_context(), text).process(image), Trial(text, image).expected())) << text;
}

TEST_F(Definitions, BuiltInOnesAreNotTheUsersToChange) {
  expect_same("define erode { identity }; opened = dilate(3); opened | top_hat(4) | erode", "dilate(3) | top_hat(4)");
  expect_same("dilate(4, 2, offsets=negated) | erode(2, anchor=[0, 1], offsets=negated)",
              "dilate(4, 2, anchor=[1, 0]) | erode(2, anchor=[1, 0])");
  EXPECT_THAT(refusal("identity | top_hat(3, 0)"), HasSubstr(": line 1, column 23: top_hat's h is 0"));
  EXPECT_THAT(refusal("mean | unsharp(1)"),
              AllOf(HasSubstr(": line 1, column 8: unsharp needs an image"), Not(HasSubstr("definition"))));
  EXPECT_THAT(refusal("define f { open(3, type=same) }; f"), HasSubstr("in f, open's type is 'same'"));
  EXPECT_EQ(
      Pipeline(shared_context("cpu"), "unsharp($s, amount=$a) | open(3, border=constant, value=$b)").info("sliders"),
      "s\n");
}

TEST_F(Definitions, ATableOrTapsMayBeComputed) {
  std::vector<std::string> texts{"t = histogram(bins=200, range=[0, 256]); lut(t)",
                                 "k = crop(1, 0, 3, 2) | map(v / 500); correlate(k)"};
  if (!is_sample()) {
    texts.insert(texts.end(), {"k = crop(0, 0, 30, 5); convolve(k, border=constant, value=3)",
                               "k = crop(0, 1, 70, 1); separable(k, [1, 2], border=constant, value=3)",
                               "m = crop(2, 2, 1, 3); o = crop(0, 0, 3, 1); color_matrix(m, offset=o, type=f32)",
                               "t = @table | map(255 - v, type=u8); lut(t) | erode($n)"});
  }
  for (const std::string& text : texts) {
    EXPECT_TRUE(Trial(text, noise({Type::kU8, 80, 9, 1}, 1)).packed(shared_context())) << text;
    EXPECT_TRUE(ArrayTrial(text, {"tzyx", {Type::kU8, 80, 6, 1}, 2, 3}).on_device(shared_context())) << text;
  }
  EXPECT_THAT(refusal("lut(v)"), HasSubstr("or the name of an image"));
}

TEST_F(Definitions, RememberFramesForEachCall) {
  const Pipeline pipeline(shared_context("cpu"), "define late { previous }; late | late");
  std::vector<double> results;
  for (const int level : {1, 2, 3, 4})
    results.push_back(pipeline.process(Image({Type::kU8, 1, 1, 1}, level)).at(0, 0, 0));
  EXPECT_EQ(results, (std::vector<double>{1, 1, 1, 2}));
  EXPECT_THAT(refusal("define late { previous }; repeat(2) { late }"), HasSubstr("cannot stand inside repeat"));
}

TEST_F(Definitions, FuseAndPassOnWhatTheirOutputIs) {
  const Context& context = shared_context();
  const auto plan = [&](const std::string& text) {
    const Pipeline pipeline(context, text);
    return read_text(
        [&](auto... outs) { return dwell_pipeline_explain(pipeline.id(), DWELL_U8, 64, 64, 1, 1, outs...); });
  };
  EXPECT_EQ(plan("define f(n) { erode(n) }; f(3) | threshold(9) | f(5)"), plan("erode(3) | threshold(9) | erode(5)"));
  const Pipeline table(context, "define find(most) { label | objects(limit=most) }; threshold(9) | find(7)");
  EXPECT_EQ(table.info("limits"), "7\n");
  EXPECT_EQ(Pipeline(context, "define f { identity }; rotate90 | f | rotate90").info("orientations"),
            Pipeline(context, "rotate90 | rotate90").info("orientations"));
}

TEST_F(Definitions, MessagesPointAtTheCallAndThenAtTheDefinition) {
  EXPECT_THAT(refusal("define inner { demosaic(rggb) }\ndefine outer { inner }\nidentity | outer"),
              AllOf(HasSubstr("line 3, column 12: in outer, demosaic needs a mosaic"),
                    HasSubstr("line 1, column 16: that is here, in the definition of inner")));
  EXPECT_THAT(refusal("define f(n) { median(n) }\nf(4)"), HasSubstr("line 2, column 3: median's n is 4"));
}

TEST_F(Definitions, MistakesAreRefusedByName) {
  for (const auto& [text, said] : std::vector<std::pair<std::string, std::string>>{
           {"define f { f }; f", "only those above it"},
           {"define f { g }; define g { identity }; f", "only those above it"},
           {"define f(g) { g(g) }; f(f)", "nest deeper than 100"},
           {"define f { map(v + a) }; a = identity; a | f", "unknown name 'a'"},
           {"define f { a = identity; a }; f | map(a)", "unknown name 'a'"},
           {"define f(n) { identity }; f(1)", "'n' is never used"},
           {"define f(n) { erode(n) }; f", "f's n is missing"},
           {"define f(n=3) { erode(n) }; f(3)", "too many arguments"},
           {"define f(size=3) { erode(size) }; f(sise=3)", "size"},
           {"define f(n, N) { erode(n, N) }; identity", "two parameters"},
           {"define f(n=1, m) { erode(n, m) }; identity", "has no default"},
           {"define f(x) { erode(x) }; identity", "reserved"},
           {"define f(n) { n = erode(3); n }; f(1)", "is a parameter"},
           {"define f(a) { a | erode(3) }; f(2)", "must be a name"},
           {"define f { output a = erode(3) }; f", "cannot stand inside a definition"},
           {"define f { identity }; define F { identity }; f", "already defined"},
           {"a = identity; define f { identity }; a | f", "come first"},
           {"define f { identity }", "empty but for definitions"},
           {"define level { mean }; threshold(level)", "as in a = level;"},
           {"define twice(a) { map(2 * a) }; map(twice(v))", "'twice' is an operator"},
           {"gaussian(mean)", "must be a number"},
           {"map(v - median)", "is an operator"},
           {"map(percentile)", "p is missing"},
           {"map(0x)", "not a number"},
           {"map(0x1G)", "not a number"},
           {"map(0x1.8)", "not a number"},
           {"map(0x20000000000001)", "over 2^53"},
           {"define smooth { identity }; smoth", "smooth"}}) {
    EXPECT_THAT(refusal(text), HasSubstr(said)) << text;
  }
}

TEST_F(Definitions, CannotGrowWithoutBound) {
  std::string terms = "define f0(a) { map(a) }\n";
  std::string calls = "define f0 { identity }\n";
  std::string chain = terms;
  for (int i = 1; i <= 40; ++i) {
    const std::string head = "define f" + std::to_string(i);
    const std::string earlier = "f" + std::to_string(i - 1);
    terms += head + "(a) { " + earlier + "(a + a) }\n";
    calls += head + " { " + earlier + " | " + earlier + " }\n";
    chain += head + "(a) { " + earlier + "(a + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1) }\n";
  }
  EXPECT_THAT(refusal(terms + "f40(v)"), HasSubstr("written out"));
  EXPECT_THAT(refusal(calls + "f40"), HasSubstr("more than 1024 operators"));
  EXPECT_THAT(refusal(chain + "f40(v)"), HasSubstr("chains more than 500"));
}

}  // namespace
}  // namespace dwell::test
