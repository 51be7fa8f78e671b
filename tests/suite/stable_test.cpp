// repeat(stable): rounds until one changes nothing.
#include <gmock/gmock.h>

#include <cmath>

#include "suite/array_trial.h"
#include "suite/kernel_fixture.h"
#include "suite/trial.h"
#include "support/compare.h"
#include "support/feed.h"

namespace dwell::test {
namespace {

using enum Type;

constexpr const char* kSpreading = "repeat(stable, limit=$n) { dilate(3, 1) }";

// Spreading takes width - 1 rounds to fill it, and one more to see that.
Image one_lit_end(int64_t width) { return pasted(Image({kU8, width, 3, 1}), Image({kU8, 1, 3, 1}, 9), 0, 0); }

dwell_status status_of_run(const Pipeline& pipeline, const Image& input) {
  try {
    static_cast<void>(pipeline.process(input));
  } catch (const AbiError& error) {
    return error.status();
  }
  return DWELL_OK;
}

class UntilStable : public DeviceTest {};

TEST_F(UntilStable, AgreesWithTheReference) {
  std::vector<std::pair<const char*, Shape>> cases{
      {"erode(9) | repeat(stable) { dilate(3) | map(min(v, input), type=u8) }", {kU8, 151, 23, 1}},
      {"repeat(stable) { map(v > 10 ? v - 7 : v) }", {kF32, 37, 5, 3}}};
  if (!is_sample()) {
    cases.insert(cases.end(),
                 {{"repeat(STABLE, limit=500) { erode(3, border=wrap) }", {kI16, 40, 31, 2}},
                  {"repeat(stable) { m = mean; map(min(v, m + 4), type=u8) }", {kU8, 33, 9, 1}},
                  {"repeat(stable) { repeat(stable) { dilate(3, 1) } | erode(1, 3) }", {kU16, 19, 17, 1}},
                  {"repeat(5) { map(v + x % 3, type=i32) | repeat(n=stable) { erode(2, 1) } }", {kI32, 19, 4, 1}},
                  {"repeat(stable) { flip(horizontal) | dilate(3) }", {kF16, 19, 6, 1}},
                  {"repeat(stable) { @same }", {kF64, 19, 6, 4}},
                  {"repeat(stable, limit=1) { identity }", {kU8, 1, 1, 1}}});
  }
  for (const auto& [text, shape] : cases) {
    const Trial trial(text, noise(shape, 1));
    EXPECT_TRUE(trial.packed(shared_context()));
    EXPECT_TRUE(trial.packed(shared_context(device(), {{"DWELL_FUSE", "0"}})));
    EXPECT_TRUE(trial.overlapping(shared_context(), 0, 0));
    EXPECT_TRUE(trial.from_host(shared_context(device(), {{"DWELL_PIECE_BYTES", "1024"}})));
  }
}

TEST_F(UntilStable, NanEqualsNanAndNothingElse) {
  const Image input({kF32, 5, 1, 1}, {std::nan(""), 1, 2, 3, 4});
  const Pipeline pipeline(shared_context(), "repeat(stable, limit=9) { map(v + 0 * v(-1, 0)) }");
  EXPECT_TRUE(same_bits(pipeline.process(input), Image(input.shape(), std::nan(""))));
}

TEST_F(UntilStable, TheLimitIsExactHoweverRoundsAreFused) {
  for (const char* fuse : {"1", "0"}) {
    const Pipeline pipeline(shared_context(device(), {{"DWELL_FUSE", fuse}}), kSpreading);
    for (const int64_t width : {2, 3, 7, 8, 9, 16, 17, 101}) {
      SCOPED_TRACE(width);
      pipeline.set("n", static_cast<double>(width - 1));
      EXPECT_TRUE(refused(status_of_run(pipeline, one_lit_end(width)), DWELL_ERROR_RESULT,
                          {"repeat(stable)", "round " + std::to_string(width - 1) + ",", "limit="}));
      pipeline.set("n", static_cast<double>(width));
      EXPECT_TRUE(same_bits(pipeline.process(one_lit_end(width)), Image({kU8, width, 3, 1}, 9)));
    }
  }
}

TEST_F(UntilStable, ABlockThatNeverSettlesSpoilsOnlyWhatComesOfIt) {
  const Context& context = shared_context();
  const Pipeline pipeline(context, "output wild = repeat(stable, limit=24) { map(255 - v, type=u8) }; identity");
  const Image input = one_lit_end(9);
  const Buffer wild(context, input.shape());
  pipeline.bind("wild", wild);
  EXPECT_TRUE(same_bits(pipeline.process(input), input));
  EXPECT_THAT([&] { static_cast<void>(wild.download()); },
              testing::ThrowsMessage<AbiError>(testing::HasSubstr("round 24,")));
}

TEST_F(UntilStable, TheDefaultLimitIsTenThousand) {
  const Pipeline pipeline(shared_context("cpu"), "repeat(stable) { map(max(v - 1, 0)) }");
  EXPECT_EQ(status_of_run(pipeline, Image({kF32, 1, 1, 1}, 9999)), DWELL_OK);
  EXPECT_TRUE(refused(status_of_run(pipeline, Image({kF32, 1, 1, 1}, 10000)), DWELL_ERROR_RESULT, {"round 10000,"}));
}

TEST_F(UntilStable, AFeedFailsOnlyTheFrameThatDidNotSettle) {
  const Pipeline pipeline(shared_context(), kSpreading);
  pipeline.set("n", 5);
  const Image flat({kU8, 20, 3, 1}, 4);
  const Feed feed(pipeline, flat.shape(), 2);
  feed.push(one_lit_end(20), 0);
  feed.push(flat, 1);
  EXPECT_EQ(feed.try_pop(kForEver), DWELL_ERROR_RESULT);
  EXPECT_EQ(feed.pop(), 1);
  EXPECT_TRUE(same_bits(feed.read(flat.shape()), flat));
}

TEST_F(UntilStable, ABatchEqualsItsFramesAndAVolumeSettlesAsAWhole) {
  for (const auto& [text, shape] : {std::pair{"erode(5) | repeat(stable) { dilate(3) | map(min(v, input), type=u8) }",
                                              ArrayShape{"tcyx", {kU8, 24, 9, 5}, 1, 3}},
                                    {"repeat(stable) { dilate(1, 1, z=3) }", {"tzyx", {kF32, 8, 3, 1}, 9, 2}}}) {
    const ArrayTrial trial(text, shape);
    EXPECT_TRUE(trial.on_device(shared_context()));
    EXPECT_TRUE(trial.in_batches(shared_context(), {1, 2}));
  }
}

TEST_F(UntilStable, MistakesAreRefusedByName) {
  for (const auto& [text, cause] : {std::pair{"repeat(3, limit=5) { identity }", "only with repeat(stable)"},
                                    {"repeat(stable, limit=0) { identity }", "limit"},
                                    {"stable = erode(3); repeat(stable) { map(v + stable) }", "hides"}}) {
    Handle pipeline;
    EXPECT_TRUE(
        refused(dwell_pipeline_create(shared_context().id(), text, pipeline.out()), DWELL_ERROR_PIPELINE, {cause}));
  }
}

TEST_F(UntilStable, AParameterHidesTheWord) {
  const Pipeline pipeline(shared_context(), "define f(stable) { repeat(stable) { map(v + 1) } }; f(3)");
  EXPECT_TRUE(same_bits(pipeline.process(Image({kF32, 2, 1, 1})), Image({kF32, 2, 1, 1}, 3)));
}

}  // namespace
}  // namespace dwell::test
