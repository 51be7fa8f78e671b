// Windows and shapes that come from $values, or from the size of the image.
#include <gmock/gmock.h>

#include "suite/array_trial.h"
#include "suite/feed_fixture.h"
#include "suite/trial.h"
#include "support/compare.h"
#include "support/data.h"

namespace dwell::test {
namespace {

using enum Type;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Sliders : public FeedTest {
 protected:
  static Image by_hand(const std::string& text, const Image& image) { return Trial(text, image).expected(); }
};

TEST_F(Sliders, GiveWhatTheirNumbersWouldAsLiterals) {
  const Image image = noise({kU8, 41, 19, 3}, 1);
  std::vector<std::string> texts{"box_sum($n, 1)", "map(v($n, -$n) * 2)", "resize($n * 7, 20 - $n)"};
  if (!shared_context().is_gpu()) {
    texts.insert(texts.end(),
                 {"open($n)", "gaussian($n / 2)", "unsharp($n, amount=2)", "median(2 * $n - 1)", "crop($n, 1, 9, $n)",
                  "bin($n, method=sum)", "resize(scale=1 / $n)", "erode(4, anchor=[$n, 0], border=wrap)",
                  "map(v[$n - 1] + v($n, 0)[0] + input(1, $n)[$n - 1] / width)", "reorder([$n - 1, 0])",
                  "top_hat(4 * $n + 1, shape=disc)", "bilateral($n, 30)", "histogram(bins=$n)",
                  "affine([[1, 0, 1], [0, 1, 0]], size=[9 * $n, 5])", "a = erode($n); map(a($n, 0) - v - mean)",
                  "correlate([[1, 2, 3, 4]], anchor=[$n, 0])", "repeat(5) { dilate($n) }",
                  "define f(k) { erode(k) | dilate(k + 1) }; f($n)"});
  }
  for (const std::string& text : texts) {
    const Pipeline pipeline(shared_context(), text);
    for (const int n : {1, 3, 2, 3}) {
      pipeline.set("n", n);
      EXPECT_TRUE(same_bits(pipeline.process(image), by_hand(replaced(text, "$n", std::to_string(n)), image)))
          << text << " with " << n;
    }
  }
}

TEST_F(Sliders, SizesAreThoseOfTheStagesInputAndLoseTheirFraction) {
  const Image image = noise({kU8, 100, 23, 1}, 1);
  for (const auto& [text, same] : std::vector<std::pair<std::string, std::string>>{
           {"crop(0, 0, width, height * 2 / 3)", "crop(0, 0, 100, 15)"},
           {"crop(width / 3, height / 2, width * 0.29, 2)", "crop(33, 11, 29, 2)"},
           {"resize(width / 2, height / 2) | resize(width / 3, height)", "resize(50, 11) | resize(16, 11)"},
           {"resize(ceil(width / 3), round(height / 4))", "resize(34, 6)"},
           {"bin(1, height)", "bin(1, 23)"},
           {"map(v(-width / 8, height / 8) + width)", "map(v(-12, 2) + 100)"},
           {"convert(f32, scale=1 / width, offset=height / 2)", "convert(f32, scale=0.01, offset=11.5)"},
           {"affine([[1, 0, width / 8], [0, 1, 0]], size=[width, height] / 2)",
            "affine([[1, 0, 12.5], [0, 1, 0]], size=[50, 11])"},
           {"bin(2) | repeat(width / 16) { dilate(3, 1) }", "bin(2) | repeat(3) { dilate(3, 1) }"},
           {"repeat(width / 101) { dilate(3, 1) }", "identity"},
           {"define f(n) { bin(2) | repeat(n) { dilate(3, 1) } }; f(width / 16)",
            "bin(2) | repeat(6) { dilate(3, 1) }"},
           {"define f(n) { bin(2) | crop(0, 0, n, height / 2) }; f(width / 4)", "bin(2) | crop(0, 0, 25, 5)"}}) {
    EXPECT_TRUE(same_bits(Pipeline(shared_context(), text).process(image), by_hand(same, image))) << text;
  }
}

TEST_F(Sliders, FollowEachNewSize) {
  const std::string text = "box_mean(width / 10, 1) | map(v(0, height / 4))";
  const Pipeline pipeline(shared_context(), text);
  for (const Shape& shape : {Shape{kU8, 31, 9, 1}, {kU8, 52, 13, 1}, {kU8, 31, 9, 1}})
    EXPECT_TRUE(same_bits(pipeline.process(noise(shape, 1)), by_hand(text, noise(shape, 1))));
  EXPECT_TRUE(ArrayTrial("erode($n, z=depth / 2) | map(v(0, 0, $n))", {"tzyx", {kU8, 9, 5, 1}, 7, 2})
                  .on_device(shared_context()));
}

TEST_F(Sliders, ARepeatsCountFollowsEachNewSizeWithoutCompiling) {
  const Context context = fresh_context();
  const std::string text = "repeat(width / 8) { repeat(height / $n) { map(v(1, 0) + 1, type=u8) } }";
  const Pipeline pipeline(context, text);
  std::optional<int64_t> compilations;
  for (const auto& [width, n] : {std::pair{31, 2}, {52, 2}, {7, 2}, {31, 5}}) {
    const Image image = noise({kU8, width, 9, 1}, 1);
    pipeline.set("n", n);
    EXPECT_TRUE(same_bits(pipeline.process(image), by_hand(replaced(text, "$n", std::to_string(n)), image))) << width;
    EXPECT_EQ(context.counter("compilations"), compilations.value_or(context.counter("compilations")));
    compilations = context.counter("compilations");
  }
}

TEST_F(Sliders, ARepeatsLimitFollowsASize) {
  Image image({kU8, 20, 1, 1}, 0);
  image.at(0, 0, 0) = 9;
  const auto spread = [&](const std::string& limit) {
    return Pipeline(shared_context(), "repeat(stable, limit=" + limit + ") { dilate(3, 1) }").process(image);
  };
  EXPECT_TRUE(same_bits(spread("width"), Image(image.shape(), 9)));
  EXPECT_THAT([&] { spread("width - 1"); }, ThrowsMessage<AbiError>(HasSubstr("still changed in round 19")));
}

TEST_F(Sliders, ACountThatASizeMakesWrongIsRefusedWhenItIsPrepared) {
  for (const auto& [text, said] : std::vector<std::pair<std::string, std::string>>{
           {"repeat(height - width) { erode(3) }", "repeat's n is -4"},
           {"repeat(stable, limit=width / 9) { erode(3) }", "repeat's limit is 0"},
           {"repeat(width) { repeat(1e9) { erode(3) } }", "would run 8000000000 times"}}) {
    const Pipeline pipeline(shared_context("cpu"), text);
    const auto prepare = [&] { pipeline.prepare({kU8, 8, 4, 1}); };
    EXPECT_THAT(prepare, ThrowsMessage<AbiError>(HasSubstr(said))) << text;
  }
}

TEST_F(Sliders, OnlyANewWindowCompiles) {
  const Context context = fresh_context();
  const Pipeline pipeline(context, "box_mean($n, border=constant, value=$fill) | gaussian($s) | map(v($n, 0) * $gain)");
  const Buffer source(context, noise({kU8, 40, 20, 1}, 1));
  const Buffer target(context, Image({kF32, 40, 20, 1}, 0));
  const auto cost = [&](double n, double s, double other) {
    const int64_t before = context.counter("compilations") + context.counter("driver_allocations");
    for (const auto& [name, value] : {std::pair{"n", n}, {"s", s}, {"fill", other}, {"gain", other}})
      pipeline.set(name, value);
    pipeline.run(source, target);
    return context.counter("compilations") + context.counter("driver_allocations") - before;
  };
  cost(3, 0.9, 1);
  cost(5, 0.9, 1);
  EXPECT_EQ(cost(3, 0.7, 2), 0);
  EXPECT_EQ(cost(5, 1, 3), 0);
}

TEST_F(Sliders, LeaveWhatIsRememberedAlone) {
  const Pipeline pipeline(shared_context(), "box_sum($n, 1) | running_sum");
  const Image ones({kU8, 9, 2, 1}, 1);
  for (const auto& [n, total] : {std::pair{3, 3}, {5, 8}, {3, 11}}) {
    pipeline.set("n", n);
    EXPECT_EQ(pipeline.process(ones).at(4, 1, 0), total);
  }
}

TEST_F(Sliders, EachFrameOfAFeedKeepsTheWindowOfItsPush) {
  const Pipeline pipeline(shared_context(), "erode($n) | crop(0, 0, $w, 3)");
  pipeline.set("n", 1);
  pipeline.set("w", 20);
  const Feed feed(pipeline, kFeedFrame, 4, DWELL_FULL_DROP_OLDEST);
  for (const int n : {2, 3, 2}) {
    pipeline.set("n", n);
    feed.push(frame(n), n);
  }
  pipeline.set("w", 21);
  EXPECT_THAT([&] { feed.push(frame(1), 1); }, ThrowsMessage<AbiError>(HasSubstr("create a new feed")));
  for (const int n : {2, 3, 2})
    EXPECT_TRUE(
        FeedScene::pops(feed, n, {by_hand("erode(" + std::to_string(n) + ") | crop(0, 0, 20, 3)", frame(n)), {}}));
}

TEST_F(Sliders, MustBeSetBeforeAShapeIsAskedFor) {
  const Pipeline pipeline(shared_context(), "resize($w, 4) | map(v($w, 0) * $gain)");
  EXPECT_THAT([&] { return pipeline.output_shape({kU8, 8, 8, 1}); }, ThrowsMessage<AbiError>(HasSubstr("$w sets a")));
  pipeline.set("w", 6);
  EXPECT_EQ(pipeline.output_shape({kU8, 8, 8, 1}), (Shape{kF32, 6, 4, 1}));
}

TEST_F(Sliders, AWrongNumberIsRefusedWhenItIsSet) {
  for (const auto& [text, value] : std::vector<std::pair<std::string, double>>{{"median($n)", 4},
                                                                               {"erode($n)", 0},
                                                                               {"erode($n)", 2.5},
                                                                               {"erode($n)", NAN},
                                                                               {"erode($m, $n)", -1},
                                                                               {"erode($n, anchor=[2, 0])", 2},
                                                                               {"gaussian($n)", 5000},
                                                                               {"crop($n, 0, $m, $m)", 0.5},
                                                                               {"map(v($n, 0))", 1e9}}) {
    const Pipeline pipeline(shared_context("cpu"), text);
    EXPECT_EQ(dwell_pipeline_set(pipeline.id(), "n", value), DWELL_ERROR_ARGUMENT) << text;
    EXPECT_EQ(dwell_pipeline_set(pipeline.id(), "n", 3), DWELL_OK) << text;
  }
  Pipeline(shared_context("cpu"), "erode($m, $n, anchor=[2, 2])").set("n", 3);
}

TEST_F(Sliders, WrongTextIsStillRefusedWhenItIsRead) {
  for (const auto& [text, said] : std::vector<std::pair<std::string, std::string>>{
           {"erode($n, hh)", "unknown name 'hh'"},
           {"erode($n, border=reflect)", "means different things"},
           {"erode(width, shape=disk)", "did you mean 'disc'"},
           {"map(v($n, 0.5))", "the offset dy is 0.5"},
           {"map(v(x, 0))", "must be a whole number"},
           {"rotate90($n)", "needed when the pipeline is created"},
           {"label | objects(limit=width)", "needed when the pipeline is created"}}) {
    const std::string& own = text;
    EXPECT_THAT([&] { Pipeline(shared_context("cpu"), own); }, ThrowsMessage<AbiError>(HasSubstr(said))) << text;
  }
  EXPECT_THAT(
      [] {
        return Pipeline(shared_context("cpu"), "resize(width / 9, 2)").output_shape({kU8, 8, 8, 1});
      },
      ThrowsMessage<AbiError>(AllOf(HasSubstr("column 14"), HasSubstr("resize's w is 0"))));
}

TEST_F(Sliders, ThePlanTellsThePresentReachAndThatSizesCannotBeCut) {
  const auto reach = [](const Pipeline& pipeline, const char* axis) {
    const std::array<int64_t, 2> extents{50, 50};
    int64_t before = 0;
    check(dwell_pipeline_plan_reach(pipeline.id(), DWELL_U8, "yx", extents.data(), 2, axis, &before, nullptr, nullptr,
                                    0, nullptr));
    return before;
  };
  const Pipeline slid(shared_context(), "erode($n)");
  for (const int n : {3, 9}) {
    slid.set("n", n);
    EXPECT_EQ(reach(slid, "x"), n / 2);
  }
  const Pipeline sized(shared_context(), "erode(width / 10)");
  EXPECT_EQ(reach(sized, "x"), -1);
  EXPECT_EQ(reach(sized, "y"), 2);
  const Pipeline counted(shared_context(), "repeat(width / 10) { map(v + 1, type=u8) }");
  EXPECT_EQ(reach(counted, "x"), -1);
  EXPECT_EQ(reach(counted, "y"), 0);
}

}  // namespace
}  // namespace dwell::test
