// A run that cannot be right fails: at the call that would hand its result over, and at no other.
#include <gmock/gmock.h>

#include "suite/kernel_fixture.h"
#include "suite/trial.h"
#include "support/feed.h"

namespace dwell::test {
namespace {

using enum Type;

constexpr Shape kSummed{kI32, 70, 9, 1};
constexpr const char* kPairSum = "box_sum(2, 1)";

Image overflowing() { return pasted(Image(kSummed, 5), Image({kI32, 2, 1, 1}, 0x1p30), 60, 7); }

dwell_status download_status(const Buffer& buffer) {
  Bytes bytes(byte_count(buffer.shape()));
  return dwell_download(buffer.id(), code(buffer.shape().type), bytes.data(), std::ssize(bytes), 0);
}

dwell_status process_status(const Pipeline& pipeline, const Image& input) {
  try {
    static_cast<void>(pipeline.process(input));
  } catch (const AbiError& error) {
    return error.status();
  }
  return DWELL_OK;
}

testing::AssertionResult overflowed(dwell_status status) {
  return refused(status, DWELL_ERROR_RESULT, {"box_sum", "does not fit in i32", "type=f64"});
}

class FailedRuns : public DeviceTest {};

TEST_F(FailedRuns, SumsThatFitAreExact) {
  const Shape shape{kI32, is_sample() ? 150 : 701, 90, 1};
  for (const char* text : {"box_sum(50, 1)", "box_sum(3, 5) | map(v / 2)", "bin(3, 5, method=sum)",
                           "repeat(5) { map(v / 9, type=i32) | box_sum(3) }"}) {
    const Trial trial(text, noise_between(shape, -4e7, 4e7, 1));
    ASSERT_FALSE(reference::evaluate({text}, noise_between(shape, -4e7, 4e7, 1)).fails);
    EXPECT_TRUE(trial.packed(shared_context()));
    EXPECT_TRUE(trial.on_views(shared_context(), 3));
    EXPECT_TRUE(trial.from_host(shared_context(device(), {{"DWELL_PIECE_BYTES", "16384"}, {"DWELL_THREADS", "4"}})));
  }
}

TEST_F(FailedRuns, TheEndsOfI32AreRightAndOneMoreFails) {
  for (const char* text : {"box_sum(2, 1, border=constant)", "bin(2, 1, method=sum)"}) {
    const Pipeline pipeline(shared_context(), text);
    for (const auto& [end, step] : {std::pair{0x1p31 - 1, 1.0}, std::pair{-0x1p31, -1.0}}) {
      const auto pair = [](double a, double b) { return Image({kI32, 2, 1, 3}, {0, 0, a, 0, 0, b}); };
      EXPECT_EQ(pipeline.process(pair(end - step, step)).samples().back(), end) << text;
      EXPECT_EQ(process_status(pipeline, pair(end, step)), DWELL_ERROR_RESULT) << text;
    }
  }
}

TEST_F(FailedRuns, OneSampleIsFoundAnywhereInAnyBand) {
  const Context& context = shared_context(device(), {{"DWELL_PIECE_BYTES", "16384"}, {"DWELL_THREADS", "4"}});
  const Pipeline pipeline(context, "box_sum(1)");
  const Image zeros({kU32, 53, 300, 1});
  for (const auto& [x, y] : {std::pair{0, 0}, {15, 1}, {16, 149}, {47, 150}, {48, 298}, {52, 299}}) {
    EXPECT_TRUE(overflowed(process_status(pipeline, pasted(zeros, Image({kU32, 1, 1, 1}, 0x1p31), x, y)))) << x;
    EXPECT_EQ(process_status(pipeline, zeros), DWELL_OK);
  }
}

TEST_F(FailedRuns, WideSumsOfShortSamplesAreCheckedToo) {
  const Pipeline pipeline(shared_context(), "bin(200, method=sum)");
  EXPECT_EQ(pipeline.process(Image({kU16, 200, 200, 1}, 4095)).at(0, 0, 0), 4095 * 200 * 200);
  EXPECT_EQ(process_status(pipeline, Image({kU16, 200, 200, 1}, 65535)), DWELL_ERROR_RESULT);
}

TEST_F(FailedRuns, ATypeThatIsAskedForSaturates) {
  EXPECT_EQ(Pipeline(shared_context(), "box_sum(2, 1, type=i32)").process(overflowing()).at(61, 7, 0), INT32_MAX);
}

TEST_F(FailedRuns, AFaultInAnyRoundOfARepeatCounts) {
  const Pipeline pipeline(shared_context(), "repeat($n) { box_sum(2, 1) | map(v > 1e9 ? 1 : v, type=i32) }");
  pipeline.set("n", 6);
  EXPECT_TRUE(overflowed(process_status(pipeline, overflowing())));
  pipeline.set("n", 0);
  EXPECT_EQ(process_status(pipeline, overflowing()), DWELL_OK);
}

TEST_F(FailedRuns, OnlyItsOwnBufferFailsAndOnlyUntilItIsOverwritten) {
  const Context context = fresh_context();
  const Pipeline pipeline(context, kPairSum);
  const Buffer bad(context, kSummed);
  const Buffer good(context, kSummed);
  pipeline.run(Buffer(context, overflowing()), bad);
  pipeline.run(Buffer(context, Image(kSummed, 5)), good);
  EXPECT_TRUE(same_bits(good.download(), Image(kSummed, 10)));
  EXPECT_TRUE(overflowed(download_status(bad)));
  EXPECT_TRUE(overflowed(download_status(bad.view(1, 1, 2, 2))));
  EXPECT_TRUE(overflowed(dwell_copy(bad.id(), good.id())));
  bad.view(0, 0, 70, 8).upload(Image({kI32, 70, 8, 1}));
  EXPECT_TRUE(overflowed(download_status(bad)));
  bad.upload(Image(kSummed, 3));
  EXPECT_TRUE(same_bits(bad.download(), Image(kSummed, 3)));
  EXPECT_EQ(dwell_sync(context.id()), DWELL_OK);
}

TEST_F(FailedRuns, AViewSpoilsNoOtherPartOfItsBuffer) {
  const Context context = fresh_context();
  const Pipeline pipeline(context, kPairSum);
  const Buffer both(context, {kI32, 140, 9, 1});
  const Buffer right = both.view(70, 0, 70, 9);
  pipeline.run(Buffer(context, overflowing()), right);
  pipeline.run(Buffer(context, kSummed), both.view(0, 0, 70, 9));
  EXPECT_EQ(download_status(both.view(0, 0, 70, 9)), DWELL_OK);
  EXPECT_TRUE(overflowed(download_status(both)));
  pipeline.run(Buffer(context, kSummed), right);
  EXPECT_EQ(download_status(both), DWELL_OK);
}

TEST_F(FailedRuns, ABufferMayBeOverwrittenPartByPart) {
  const Context context = fresh_context();
  const Buffer bad(context, kSummed);
  Pipeline(context, kPairSum).run(Buffer(context, overflowing()), bad);
  const Buffer middle = bad.view(10, 2, 60, 7).view(10, 1, 30, 3);
  middle.upload(Image(middle.shape(), 3));
  EXPECT_EQ(download_status(bad.view(20, 3, 30, 3)), DWELL_OK);
  for (const Buffer& side :
       {bad.view(0, 0, 70, 3), bad.view(0, 6, 70, 3), bad.view(0, 3, 20, 3), bad.view(50, 3, 20, 3)}) {
    EXPECT_TRUE(overflowed(download_status(side)));
    side.upload(Image(side.shape(), 3));
  }
  EXPECT_TRUE(same_bits(bad.download(), Image(kSummed, 3)));
}

TEST_F(FailedRuns, WhatIsComputedFromItFailsToo) {
  const Context context = fresh_context();
  const Pipeline pipeline(context, kPairSum);
  const Buffer chain(context, overflowing());
  pipeline.run(chain, chain);
  const Pipeline halve(context, "map(v / 4, type=i32) | box_sum(2, 1)");
  for (int i = 0; i < (is_sample() ? 3 : 600); ++i) halve.run(chain, chain);
  EXPECT_TRUE(overflowed(download_status(chain)));

  const Pipeline bound(context, "map(v + @other)");
  bound.bind("other", chain);
  EXPECT_TRUE(overflowed(process_status(bound, Image(kSummed))));
  const Pipeline apart(context, "output part = @other | crop(1, 1, 2, 2); identity");
  const Buffer part(context, {kI32, 2, 2, 1});
  apart.bind("other", chain);
  apart.bind("part", part);
  EXPECT_EQ(process_status(apart, Image(kSummed)), DWELL_OK);
  EXPECT_TRUE(overflowed(download_status(part)));
}

TEST_F(FailedRuns, SyncTellsOnceWhatNoOtherCallHasTold) {
  const Context context = fresh_context();
  const Pipeline pipeline(context, kPairSum);
  const Buffer result(context, kSummed);
  pipeline.run(Buffer(context, overflowing()), result);
  EXPECT_TRUE(overflowed(dwell_sync(context.id())));
  EXPECT_EQ(dwell_sync(context.id()), DWELL_OK);
  EXPECT_TRUE(overflowed(download_status(result)));
}

TEST_F(FailedRuns, OutputsThatDoNotDependOnItAreGiven) {
  const Context context = fresh_context();
  const Pipeline pipeline(context, "output sums = box_sum(2, 1); identity");
  EXPECT_TRUE(same_bits(pipeline.process(overflowing()), overflowing()));
  EXPECT_EQ(dwell_sync(context.id()), DWELL_OK);
  const Buffer sums(context, kSummed);
  pipeline.bind("sums", sums);
  EXPECT_TRUE(same_bits(pipeline.process(overflowing()), overflowing()));
  EXPECT_TRUE(overflowed(download_status(sums)));
}

TEST_F(FailedRuns, AStateThatItHasSpoiltFailsUntilItIsReset) {
  const Pipeline spoilt(shared_context(), "box_sum(2, 1) | running_max");
  EXPECT_TRUE(overflowed(process_status(spoilt, overflowing())));
  EXPECT_TRUE(refused(process_status(spoilt, Image(kSummed)), DWELL_ERROR_RESULT, {"until its state is reset"}));
  check(dwell_pipeline_reset_state(spoilt.id()));
  EXPECT_EQ(process_status(spoilt, Image(kSummed)), DWELL_OK);

  const Pipeline sound(shared_context(), "previous | box_sum(2, 1)");
  EXPECT_TRUE(overflowed(process_status(sound, overflowing())));
  EXPECT_TRUE(overflowed(process_status(sound, Image(kSummed, 1))));
  EXPECT_TRUE(same_bits(sound.process(Image(kSummed)), Image(kSummed, 2)));
}

TEST_F(FailedRuns, AStateSpoilsOnlyWhatIsComputedFromIt) {
  const Pipeline recent(shared_context(), "output peak = box_sum(2, 1) | running_max; box_sum(2, 1) | previous");
  EXPECT_TRUE(overflowed(process_status(recent, overflowing())));
  EXPECT_TRUE(overflowed(process_status(recent, Image(kSummed, 1))));
  EXPECT_TRUE(same_bits(recent.process(Image(kSummed)), Image(kSummed, 2)));
}

TEST_F(FailedRuns, AFeedFailsThatFrameAloneAndAllocatesNothing) {
  const Context context = fresh_context();
  const Feed feed(Pipeline(context, kPairSum), kSummed, 3);
  const int64_t allocations = context.counter("driver_allocations");
  const int frames = is_sample() ? 9 : 700;
  for (int turn = 0; turn < frames + 2; ++turn) {
    if (turn < frames) feed.push(turn % 4 == 1 ? overflowing() : Image(kSummed, turn), turn);
    const int due = turn - 2;
    if (due < 0) continue;
    if (due % 4 != 1) {
      ASSERT_EQ(feed.pop(), due);
      ASSERT_TRUE(same_bits(feed.read(kSummed), Image(kSummed, 2 * due)));
      continue;
    }
    ASSERT_TRUE(refused(feed.try_pop(kForEver), DWELL_ERROR_RESULT, {"tag " + std::to_string(due) + ","}));
    uint64_t address = 0;
    ASSERT_TRUE(overflowed(dwell_feed_borrow(feed.id(), nullptr, &address, nullptr)));
  }
  EXPECT_EQ(context.counter("driver_allocations"), allocations);
  EXPECT_EQ(dwell_sync(context.id()), DWELL_OK);
}

TEST_F(FailedRuns, ATableThatIsTooShortFails) {
  const Image spots = generate({kU8, 100, 100, 1}, [](int64_t x, int64_t y, int) { return x % 2 + y % 2 == 0; });
  for (const char* text : {"label | objects", "label | objects(limit=2499) | maximum"}) {
    EXPECT_TRUE(refused(process_status(Pipeline(shared_context(), text), spots), DWELL_ERROR_RESULT, {"limit=2500"}));
  }
  EXPECT_EQ(Pipeline(shared_context(), "label | objects(limit=2500)").process(spots).at(0, 2499, 0), 2500);
}

using FailedRunsOnAGpu = GpuTest;

TEST_F(FailedRunsOnAGpu, NoOtherCodeIsGivenTheResult) {
  const Pipeline pipeline(context(), "box_sum(2, 1) | convert(f32)");
  const Buffer source(context(), overflowing());
  const Buffer result(context(), with_type(kSummed, kF32));
  pipeline.run(source, result);
  uint64_t address = 0;
  EXPECT_TRUE(overflowed(dwell_buffer_address(result.id(), &address, nullptr)));
  const Kernel add(context(), kAdd);
  check(dwell_kernel_set_buffer(add.id(), 0, result.id()));
  check(dwell_kernel_set_real(add.id(), 1, 1));
  check(dwell_kernel_set_integer(add.id(), 2, 1));
  EXPECT_TRUE(overflowed(dwell_kernel_launch(add.id(), 1, 1, 1)));

  // Once the address is out, the run is the last call before other code reads it.
  result.upload(Image(result.shape()));
  check(dwell_buffer_address(result.id(), &address, nullptr));
  EXPECT_TRUE(overflowed(dwell_run(pipeline.id(), source.id(), result.id())));
  EXPECT_TRUE(overflowed(dwell_run(pipeline.id(), source.id(), Buffer::wrap(context(), address, result.shape()).id())));
}

}  // namespace
}  // namespace dwell::test
