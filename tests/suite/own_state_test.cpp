// state and next: images whose value in the next frame the text gives.
#include <gmock/gmock.h>

#include "suite/array_trial.h"
#include "suite/device.h"
#include "support/data.h"

namespace dwell::test {
namespace {

using enum Type;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kSelectiveBackground =
    "state b = convert(f32); m = map(abs(v - b)) | threshold(90) | open(2); next b = map(m ? b : b + (v - b) / 4); m";

class OwnState : public DeviceTest {
 protected:
  static std::vector<double> results_for(const Pipeline& pipeline, const std::vector<double>& levels) {
    std::vector<double> results;
    results.reserve(levels.size());
    for (const double level : levels) results.push_back(pipeline.process(Image({kU8, 3, 2, 1}, level)).at(1, 1, 0));
    return results;
  }

  static std::string refusal(const std::string& text, Type type = kU8) {
    try {
      std::ignore = Pipeline(shared_context("cpu"), text).output_shape({type, 8, 8, 1});
    } catch (const AbiError& error) {
      EXPECT_EQ(error.status(), DWELL_ERROR_PIPELINE);
      return error.what();
    }
    return "accepted";
  }
};

TEST_F(OwnState, IsItsFirstValueAndThenWhatNextGave) {
  const Pipeline pipeline(shared_context(), "state s = map(v + 100); next s = map(s + v); s");
  EXPECT_THAT(results_for(pipeline, {1, 2, 3, 4}), ElementsAre(101, 102, 104, 107));
  check(dwell_pipeline_reset_state(pipeline.id()));
  EXPECT_THAT(results_for(pipeline, {5, 6}), ElementsAre(105, 110));
  EXPECT_EQ(pipeline.info("stateful"), "state\n");
}

TEST_F(OwnState, BelongsToEachCallOfADefinition) {
  const Pipeline pipeline(shared_context(), "define total { state s = map(0); next s = map(s + v) }; total | total");
  EXPECT_THAT(results_for(pipeline, {1, 1, 1, 1}), ElementsAre(1, 3, 6, 10));
}

TEST_F(OwnState, LeavesItsWordsFreeAsNames) {
  const Pipeline pipeline(shared_context("cpu"), "state = map(v + 1); next = state | map(v * 2); next");
  EXPECT_THAT(results_for(pipeline, {3}), ElementsAre(8));
}

TEST_F(OwnState, ABatchGivesItsFramesOneByOne) {
  std::vector<std::string> texts{
      kSelectiveBackground, "state a = convert(f32); state b = map(v + 7); next a = b; next b = a; map(a - b + v)"};
  if (!shared_context().is_gpu()) {
    texts.insert(texts.end(),
                 {"state a = identity; state b = flip(both); next a = b; next b = a; a",
                  "state s = convert(f32); output o = s | previous; next s = map(max(v, s(1, 0, -1)))",
                  "state s = mean; next s = map(s / 2 + v) | mean; map(v - s)",
                  "state s = convert(f32); next s = s | repeat(5) { box_mean(3) } | map(v / 2 + @same)",
                  "state s = convert(f32); next s = s | flip(horizontal) | lut([1, 5, 2]) | map(v + input)",
                  "state s = crop(1, 1, 3, 2); next s = crop(0, 0, 3, 2); s | running_max"});
  }
  for (const std::string& text : texts) {
    for (const ArrayShape& input : {ArrayShape{"tzyx", {kU8, 37, 5, 1}, 2, 7},
                                    {"tzcyx", {kU16, 9, 4, 5}, 2, 6},
                                    {"ctzyx", {kF32, 9, 4, 3}, 1, 4}}) {
      const ArrayTrial trial(text, input, seed_from(text));
      EXPECT_TRUE(trial.on_device(shared_context()));
      EXPECT_TRUE(trial.in_batches(shared_context(), {1, 3, 2}));
      EXPECT_TRUE(trial.in_place(shared_context()));
      if (shared_context().is_gpu()) break;
      EXPECT_TRUE(trial.from_host(shared_context()));
      EXPECT_TRUE(trial.through_feed(shared_context()));
      EXPECT_TRUE(trial.on_device(shared_context(device(), {{"DWELL_FUSE", "0"}}))) << "unfused";
    }
  }
}

TEST_F(OwnState, ABatchWithoutWindowsIsOneLaunch) {
  const Context context = fresh_context();
  const ArrayTrial trial("state s = convert(f32); next s = map(abs(v - s) > 50 ? s : (s + v) / 2)",
                         {"tyx", {kU8, 64, 8, 1}, 1, 40});
  EXPECT_TRUE(trial.on_device(context));
  EXPECT_EQ(context.counter("launches"), 1);
}

TEST_F(OwnState, AFaultInOneFrameOfABatchSpoilsThoseThatRecallIt) {
  const Pipeline pipeline(shared_context(), "state s = map(0, type=i32); next s = box_sum(2, 1); s");
  const ArrayShape shape{"tyx", {kI32, 4, 2, 1}, 1, 3};
  ArrayMemory source(Array(3, {{Image(shape.slice, 2e9)}}), shape.axes);
  ArrayMemory target(filled(shape, noise, 1), shape.axes);
  EXPECT_THAT([&] { process(pipeline, source, target); }, testing::ThrowsMessage<AbiError>(HasSubstr("box_sum")));
}

TEST_F(OwnState, MistakesAreRefusedByName) {
  for (const auto& [text, said] : std::vector<std::pair<std::string, std::string>>{
           {"state s = identity; map(v - s)", "has no next value"},
           {"state s = identity", "has no next value"},
           {"state s = identity; next s = identity", "'s' is never used"},
           {"s = identity; next s = s", "no state that lacks a next value"},
           {"state s = identity; next s = s; next s = s", "no state that lacks a next value"},
           {"state s = identity; repeat(2) { next s = s }", "in its own block"},
           {"repeat(2) { state s = identity; next s = s }", "cannot stand inside repeat"},
           {"define f { state s = identity; next s = s }; repeat(2) { f }", "cannot stand inside repeat"},
           {"state s = map(s); next s = s", "unknown name 's'"},
           {"state s", "expected '=' after 's'"},
           {"state s = identity; next s = map(s + v)", "end its first value with convert(f32)"},
           {"state s = convert(f32); next s = s | threshold(1)", "end this with convert(f32)"},
           {"state s = identity; next s = s | bin(2)", "keeps its type and shape"},
           {"state s = map(v / 255); next s = map(s + 1); s | gamma(2)", "needs white="}}) {
    EXPECT_THAT(refusal(text), HasSubstr(said)) << text;
  }
  EXPECT_EQ(refusal("state s = identity; next s = map((s + v) / 2) | gamma(2)", kF32), "accepted");
  EXPECT_THAT(refusal("state s = identity; g = s | gamma(2); next s = g | convert(u8) | convert(f32)", kF32),
              HasSubstr("may pass 1 in later frames"));
  EXPECT_THAT(refusal("state s = identity; next s = convert(u8) | convert(f32); s | gamma(2)", kF32),
              HasSubstr("needs white="));
}

}  // namespace
}  // namespace dwell::test
