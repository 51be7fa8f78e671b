// State that lasts from frame to frame.
#include <gmock/gmock.h>

#include <cmath>

#include "suite/feed_fixture.h"
#include "support/host_frame.h"

namespace dwell::test {
namespace {

using enum Type;
using testing::HasSubstr;

constexpr const char* kMixed =
    "before = previous; output peak = running_max; soft = box_mean(3) | running_mean(weight=0.25); "
    "map(abs(v - before) + soft, type=u8)";

std::vector<Image> clip(const Shape& shape, int count) {
  std::vector<Image> frames;
  frames.reserve(count);
  for (int i = 0; i < count; ++i) frames.push_back(i % 2 == 0 ? harsh(shape, i) : noise(shape, i));
  return frames;
}

class Time : public FeedTest {};

TEST_F(Time, EveryOperatorFollowsTheReference) {
  if (is_sample()) GTEST_SKIP() << "not in the sample";
  int turn = 0;
  for (const char* text : {"previous", "running_sum", "running_mean", "running_mean(weight=$amount / 2)", "running_min",
                           "running_mean(weight=0.001)", "running_mean(weight=$amount / 100)", "running_max",
                           "previous | previous(type=u8) | erode(3) | running_sum(type=i16)"}) {
    for (const Type type : reference::kTypes) {
      const std::vector<Image> frames = clip({type, 150, 21, 1 + turn++ % 4}, 5);
      const Job job = make_job(text, frames[0].shape(), turn);
      const Pipeline pipeline(shared_context(), text);
      for (const auto& [name, value] : job.values) pipeline.set(name, value);
      const std::vector<reference::Result> expected = reference::evaluate_each(job, frames);
      for (size_t i = 0; i < frames.size(); ++i)
        ASSERT_TRUE(same_bits(pipeline.process(frames[i]), expected[i].image)) << text << ", frame " << i;
    }
  }
}

TEST_F(Time, ANanLeavesAMeanOrASumAsItWas) {
  const auto results = [](const char* text, Type type, const std::vector<double>& values) {
    const Pipeline pipeline(shared_context(), text);
    std::vector<double> all;
    all.reserve(values.size());
    for (const double value : values) all.push_back(pipeline.process(Image({type, 3, 2, 1}, value)).at(1, 1, 0));
    return all;
  };
  using testing::ElementsAre;
  using testing::IsNan;
  const std::vector<double> gaps{NAN, 64, NAN, 192, NAN};
  for (const Type type : {kF32, kF64}) {
    if (is_sample() && type == kF64) continue;
    EXPECT_THAT(results("running_mean", type, gaps), ElementsAre(IsNan(), 64, 64, 128, 128));
    EXPECT_THAT(results("running_sum", type, gaps), ElementsAre(0, 64, 64, 256, 256));
    EXPECT_THAT(results("running_mean(weight=1/4)", type, gaps), ElementsAre(IsNan(), 64, 64, 96, 96));
    EXPECT_THAT(results("running_mean(weight=1/128)", type, gaps), ElementsAre(IsNan(), 64, 64, 65, 65));
    EXPECT_THAT(results("running_mean(weight=1/4)", type, {INFINITY, 64, -INFINITY, 192}),
                ElementsAre(INFINITY, 64, 64, 96));
  }
}

// Each step is far less than the mean's last place.
TEST_F(Time, ASmallWeightStillMovesAMean) {
  const int frames = is_sample() ? 40 : 5000;
  for (const auto& [text, weight] :
       {std::pair{"running_mean(weight=0.0001)", 1e-4}, {"running_mean(weight=$w)", 1e-6}}) {
    const Pipeline pipeline(shared_context(), text);
    if (weight == 1e-6) pipeline.set("w", weight);
    const Buffer frame(shared_context(), Image({kU16, 5, 2, 1}, 40000));
    const Buffer mean(shared_context(), Shape{kF32, 5, 2, 1});
    pipeline.run(frame, mean);
    frame.upload(Image({kU16, 5, 2, 1}, 40015));
    for (int i = 0; i < frames; ++i) pipeline.run(frame, mean);
    EXPECT_NEAR(mean.download().at(4, 1, 0), 40015 - 15 * std::pow(1 - weight, frames), 0x1p-8) << text;
  }
}

TEST_F(Time, AMeanOfIntegersRefusesFloatsUntilAReset) {
  const Pipeline pipeline(shared_context(), "running_mean");
  EXPECT_EQ(pipeline.process(Image(kFeedFrame, 2)).at(0, 0, 0), 2);
  EXPECT_THAT([&] { return pipeline.process(Image(with_type(kFeedFrame, kF32))); },
              testing::ThrowsMessage<AbiError>(HasSubstr("dwell_pipeline_reset_state")));
  EXPECT_EQ(pipeline.process(Image(kFeedFrame, 4)).at(0, 0, 0), 3);
}

TEST_F(Time, RunsInPlaceFeedsAndBandedCallsShareOneState) {
  const Context context(device(), {{"DWELL_PIECE_BYTES", "1024"}});
  const Shape shape{kU8, 150, 60, 1};
  const std::vector<Image> frames = clip(shape, 9);
  const std::vector<reference::Result> expected = reference::evaluate_each({kMixed}, frames);
  const Pipeline pipeline(context, kMixed);
  const Feed feed(pipeline, shape, 2);
  for (int i = 0; i < 9; i += 3) {
    const Buffer buffer(context, frames[i]);
    pipeline.run(buffer, buffer);
    EXPECT_TRUE(same_bits(buffer.download(), expected[i].image));
    feed.push(frames[i + 1], i);
    EXPECT_TRUE(same_bits(pipeline.process(frames[i + 2]), expected[i + 2].image));
    EXPECT_TRUE(FeedScene::pops(feed, i, expected[i + 1]));
  }
}

TEST_F(Time, APipelineListsWhatRemembers) {
  EXPECT_EQ(Pipeline(shared_context(), "running_max | PREVIOUS | running_max").info("stateful"),
            "running_max\nprevious\n");
  EXPECT_EQ(Pipeline(shared_context(), "previous_one = erode(3); previous_one  # previous").info("stateful"), "");
}

TEST_F(Time, AResetStartsAgainAndACloneStartsAfresh) {
  const Pipeline pipeline(shared_context(), "running_sum");
  const auto total = [](const Pipeline& one) { return one.process(Image(kFeedFrame, 3)).at(5, 5, 0); };
  EXPECT_EQ(total(pipeline), 3);
  EXPECT_EQ(total(pipeline), 6);
  EXPECT_EQ(total(pipeline.clone()), 3);
  pipeline.prepare(kFeedFrame);
  EXPECT_EQ(total(pipeline), 9);
  check(dwell_pipeline_reset_state(pipeline.id()));
  EXPECT_EQ(total(pipeline), 3);
}

TEST_F(Time, AResetLeavesPushedFramesAloneAndDroppedFramesDoNotCount) {
  const Pipeline pipeline(shared_context(), "running_sum");
  const Feed feed(pipeline, kFeedFrame, 3, DWELL_FULL_DROP_OLDEST);
  const auto next = [&] {
    const int64_t tag = feed.pop();
    return std::pair{tag, feed.read(with_type(kFeedFrame, kF64)).at(0, 0, 0)};
  };
  for (const int value : {1, 2, 4, 8, 16}) feed.push(Image(kFeedFrame, value), value);
  check(dwell_pipeline_reset_state(pipeline.id()));
  double total = 0;
  for (int i = 0; i < 3; ++i) {
    const auto [tag, sum] = next();
    EXPECT_EQ(sum, total += static_cast<double>(tag));
  }
  EXPECT_EQ(feed.counter("frames_dropped"), 2);
  feed.push(Image(kFeedFrame, 32), 32);
  EXPECT_EQ(next().second, 32);
}

TEST_F(Time, AFrameOfAnotherShapeIsRefusedAndNothingIsLost) {
  const Pipeline pipeline(shared_context(), "running_max");
  const Image small({kU8, 4, 4, 1}, 1);
  EXPECT_EQ(pipeline.process(Image(kFeedFrame, 9)).at(0, 0, 0), 9);
  EXPECT_THAT([&] { return pipeline.process(small); },
              testing::ThrowsMessage<AbiError>(
                  testing::AllOf(HasSubstr("37x11"), HasSubstr("4x4"), HasSubstr("dwell_pipeline_reset_state"))));
  EXPECT_EQ(pipeline.process(Image(kFeedFrame, 2)).at(0, 0, 0), 9);
  check(dwell_pipeline_reset_state(pipeline.id()));
  EXPECT_TRUE(same_bits(pipeline.process(small), small));
}

TEST_F(Time, AWaitingFrameThatNoLongerSuitsTheStateDoesNotBlockItsFeed) {
  for (const Shape& other : {Shape{kU8, 4, 4, 1}, with_type(kFeedFrame, kU16)}) {
    const Pipeline pipeline(shared_context("cpu"), "running_max");  // there every frame waits for its pop
    const Feed feed(pipeline, kFeedFrame, 2, DWELL_FULL_DROP_OLDEST);
    feed.push(frame(0), 0);
    (void)pipeline.process(Image(other));
    EXPECT_THAT([&] { return feed.pop(); }, testing::ThrowsMessage<AbiError>(HasSubstr("dwell_pipeline_reset_state")));
    check(dwell_pipeline_reset_state(pipeline.id()));
    feed.push(frame(1), 1);
    EXPECT_EQ(feed.pop(), 1);
    EXPECT_TRUE(same_bits(feed.read(kFeedFrame), frame(1)));
    EXPECT_EQ(feed.counter("frames_dropped"), 1);
  }
}

// f32 stops counting at 2^24, and so many frames would take too long here.
TEST_F(Time, AKernelThatMixesPrecisionsGetsTheCountOfFramesInF64) {
  if (device() == "cpu") GTEST_SKIP() << "the CPU has no kernels";
  for (const char* text : {"running_mean | previous", "previous | running_mean"}) {
    const Pipeline pipeline(shared_context(), text);
    const std::string source =
        read_text([&](auto... out) { return dwell_pipeline_explain(pipeline.id(), DWELL_U8, 640, 480, 1, 1, out...); });
    EXPECT_THAT(source, HasSubstr("double uniform0;")) << text;
  }
}

TEST_F(Time, StateAndResetsKeepTheSteadyState) {
  const Context context = fresh_context();
  const Pipeline pipeline(context, kMixed);
  const Feed feed(pipeline, kFeedFrame, 2);
  const auto burst = [&] {
    for (int i = 0; i < 3; ++i) {
      feed.push(frame(i), i);
      EXPECT_EQ(feed.pop(), i);
    }
    check(dwell_pipeline_reset_state(pipeline.id()));
  };
  burst();
  const auto before = footprint(context);
  for (int i = 0; i < 5; ++i) burst();
  EXPECT_EQ(footprint(context), before);
}

}  // namespace
}  // namespace dwell::test
