// A pipeline's state is its own, whatever the caller does to a result that has the same samples, unless it is bound.
#include <array>
#include <functional>

#include "suite/feed_fixture.h"
#include "suite/kernel_fixture.h"

namespace dwell::test {
namespace {

using enum Type;

constexpr Shape kStateFrame{kU8, 151, 23, 1};
constexpr const char* kFading = "running_mean(weight=0.25)";

// Runs one frame after another, and checks each result against the reference.
class Clip {
 public:
  Clip(const Context& context, const std::string& text, const Shape& shape = kStateFrame)
      : context_(context), pipeline_(context, text), source_(context, shape) {
    for (int i = 0; i < 8; ++i) frames_.push_back(noise(shape, i));
    expected_ = reference::evaluate_each({text}, frames_);
  }

  [[nodiscard]] const Pipeline& pipeline() const { return pipeline_; }
  [[nodiscard]] const Image& last_result() const { return expected_[next_ - 1].image; }
  [[nodiscard]] Shape result_shape() const { return expected_[0].image.shape(); }
  [[nodiscard]] Buffer new_target() const { return {context_, result_shape()}; }

  testing::AssertionResult runs_into(const Buffer& target) {
    source_.upload(frames_.at(next_++));
    pipeline_.run(source_, target);
    return same_bits(target.download(), last_result());
  }

  testing::AssertionResult processes() {
    const Image result = pipeline_.process(frames_.at(next_++));
    return same_bits(result, last_result());
  }

 private:
  const Context& context_;
  Pipeline pipeline_;
  Buffer source_;
  std::vector<Image> frames_;
  std::vector<reference::Result> expected_;
  size_t next_ = 0;
};

using Change = std::function<void(const Buffer&)>;

// The state must outlast `change`, wherever the next frame goes.
void expect_state_outlasts(const Context& context, const Change& change) {
  for (const bool same_target : {true, false}) {
    Clip clip(context, kFading);
    const Buffer target = clip.new_target();
    const Buffer other = clip.new_target();
    for (int frame = 0; frame < 2; ++frame) ASSERT_TRUE(clip.runs_into(target));
    for (int frame = 0; frame < 2; ++frame) {
      change(target);
      EXPECT_TRUE(clip.runs_into(same_target ? target : other));
    }
  }
}

class StateAndResult : public DeviceTest {};

TEST_F(StateAndResult, ResultsAreRightInOneBufferInSeveralAndOnTheHost) {
  std::vector<std::string> texts{kFading, "erode(3) | running_max"};
  if (!is_sample())
    texts.insert(texts.end(), {"running_min", "running_sum", "running_mean(weight=0.01)", "previous | running_max"});
  for (const std::string& text : texts) {
    SCOPED_TRACE(text);
    Clip clip(shared_context(), text, {kU8, 151, 23, is_sample() ? 1 : 3});
    const Buffer first = clip.new_target();
    const Buffer second = clip.new_target();
    for (const Buffer* target : {&first, &second, &first}) EXPECT_TRUE(clip.runs_into(*target));
    const Image kept = clip.last_result();
    for (int frame = 0; frame < 2; ++frame) EXPECT_TRUE(clip.processes());
    for (int frame = 0; frame < 3; ++frame) EXPECT_TRUE(clip.runs_into(second));
    EXPECT_TRUE(same_bits(first.download(), kept));
  }
}

TEST_F(StateAndResult, TheStateOutlastsEachWayToChangeTheResult) {
  const Context& context = shared_context();
  const Shape shape = with_type(kStateFrame, kF32);
  const Buffer other(context, noise(shape, 99));
  const Pipeline doubling(context, "output half = map(v / 2); map(v * 2)");
  const std::vector<Change> changes{
      [&](const Buffer& target) { target.upload(noise(shape, 98)); },
      [&](const Buffer& target) {
        target.view(3, 2, 9, 9).upload(noise({kF32, 9, 9, 1}, 97));
      },
      [&](const Buffer& target) { check(dwell_copy(other.id(), target.id())); },
      [&](const Buffer& target) { check(dwell_copy(Buffer(shared_context("cpu"), shape).id(), target.id())); },
      [&](const Buffer& target) { doubling.run(target, target); },
      [&](const Buffer& target) { Pipeline(context, kFading).run(other, target); },
      [&](const Buffer& target) {
        const Pipeline bound = doubling.clone();
        bound.bind("half", target);
        const Feed feed(bound, shape, 1);
        feed.push(noise(shape, 96), 0);
        (void)feed.pop();
      }};
  for (size_t i = 0; i < changes.size(); ++i) {
    SCOPED_TRACE(i);
    expect_state_outlasts(context, changes[i]);
  }
}

TEST_F(StateAndResult, TheLastResultMayBeTheNextInputOrANamedOutput) {
  const Context& context = shared_context();
  const Pipeline pipeline(context, "output twice = map(v * 2, type=f64); map(v + 1, type=f64) | running_sum");
  const Shape shape = with_type(kStateFrame, kF64);
  const Buffer first(context, shape);
  const Buffer second(context, shape);
  const Buffer third(context, shape);
  pipeline.run(first, second);
  pipeline.run(second, third);
  EXPECT_TRUE(same_bits(third.download(), Image(shape, 3)));
  pipeline.bind("twice", third);
  pipeline.run(second, first);
  EXPECT_TRUE(same_bits(third.download(), Image(shape, 2)));
  EXPECT_TRUE(same_bits(first.download(), Image(shape, 5)));
  pipeline.run(first, first);
  EXPECT_TRUE(same_bits(first.download(), Image(shape, 11)));
}

TEST_F(StateAndResult, AReleasedResultGivesItsMemoryBackAtOnce) {
  const Context context = fresh_context();
  Clip clip(context, kFading);
  ASSERT_TRUE(clip.runs_into(clip.new_target()));
  const int64_t in_use = context.counter("bytes_in_use");
  const auto before = footprint(context);
  for (int frame = 0; frame < 4; ++frame) {
    clip.new_target().upload(noise(clip.result_shape(), frame));
    EXPECT_TRUE(clip.runs_into(clip.new_target()));
    EXPECT_EQ(context.counter("bytes_in_use"), in_use);
  }
  EXPECT_EQ(footprint(context), before);
}

TEST_F(StateAndResult, AResultOutlastsItsPipelineAndAReset) {
  std::optional<Clip> clip(std::in_place, shared_context(), kFading);
  const Buffer target = clip->new_target();
  ASSERT_TRUE(clip->runs_into(target));
  const Image kept = clip->last_result();
  check(dwell_pipeline_reset_state(clip->pipeline().id()));
  EXPECT_TRUE(same_bits(clip->pipeline().process(Image(kStateFrame, 7)), Image(kept.shape(), 7)));
  clip.reset();
  EXPECT_TRUE(same_bits(target.download(), kept));
}

void bind_state(const Pipeline& pipeline, const Buffer& state) {
  check(dwell_pipeline_bind_state(pipeline.id(), state.id()));
}

class BoundState : public DeviceTest {};

TEST_F(BoundState, HoldsEachResultWhereverThatGoes) {
  std::vector<std::pair<std::string, Type>> cases{{kFading, kU8}, {"erode(3) | running_max", kU8}};
  if (!is_sample()) {
    cases.insert(cases.end(), {{"running_min", kF16},
                               {"running_max", kI8},
                               {"running_sum", kF32},
                               {"running_mean(weight=0.01)", kU16},
                               {"previous | running_max", kI32},
                               {"state s = identity; next s = s | map(v(1, 1) / 2 + input / 4, type=u8)", kU8}});
  }
  for (const char* fuse : {"1", "0"}) {
    const Context& context = shared_context(device(), {{"DWELL_FUSE", fuse}});
    for (const auto& [text, type] : cases) {
      SCOPED_TRACE(text);
      Clip clip(context, text, {type, 151, 23, is_sample() ? 1 : 3});
      const Shape shape = clip.result_shape();
      const Buffer state = Buffer(context, {shape.type, 155, 25, shape.channels}).view(3, 1, 151, 23);
      bind_state(clip.pipeline(), state);
      for (int frame = 0; frame < 3; ++frame) EXPECT_TRUE(clip.runs_into(state));
      EXPECT_TRUE(clip.runs_into(clip.new_target()));
      EXPECT_TRUE(clip.processes());
      EXPECT_TRUE(same_bits(state.download(), clip.last_result()));
      EXPECT_TRUE(clip.runs_into(state));
    }
  }
}

TEST_F(BoundState, TakesOneLaunchAndNoMemory) {
  const Context context = fresh_context();
  const Buffer frame(context, noise(kStateFrame, 1));
  const Buffer peak(context, kStateFrame);
  const Pipeline pipeline(context, "running_max");
  bind_state(pipeline, peak);
  const int64_t reserved = context.counter("bytes_reserved");
  const int64_t launches = context.counter("launches");
  for (int i = 0; i < 3; ++i) pipeline.run(frame, peak);
  EXPECT_EQ(context.counter("bytes_reserved"), reserved);
  EXPECT_EQ(context.counter("launches"), launches + 3);
}

TEST_F(BoundState, GoesOnFromWhatTheCallerWritesAndIsNotAClones) {
  const Shape sums = with_type(kStateFrame, kF64);
  const Buffer state(shared_context(), Image(sums, 99));
  const Pipeline pipeline(shared_context(), "running_sum");
  const auto adds = [&](const Pipeline& own, double sum) {
    return same_bits(own.process(Image(kStateFrame, 1)), Image(sums, sum));
  };
  EXPECT_TRUE(adds(pipeline, 1));
  bind_state(pipeline, state);
  EXPECT_TRUE(adds(pipeline, 1));
  state.upload(Image(sums, 50));
  EXPECT_TRUE(adds(pipeline.clone(), 1));
  EXPECT_TRUE(adds(pipeline, 51));
  check(dwell_pipeline_reset_state(pipeline.id()));
  EXPECT_TRUE(adds(pipeline, 1));
  check(dwell_pipeline_bind_state(pipeline.id(), 0));
  for (const double sum : {1, 2}) EXPECT_TRUE(adds(pipeline, sum));
  EXPECT_TRUE(same_bits(state.download(), Image(sums, 1)));
}

TEST_F(BoundState, HoldsTheLastFrameOfABatch) {
  constexpr Shape kSmall{kU8, 40, 6, 1};
  for (const char* text : {"running_max", "state s = identity; next s = s | map(max(v(1, 0), input), type=u8)"}) {
    std::vector<Image> frames;
    frames.reserve(7);
    for (int i = 0; i < 7; ++i) frames.push_back(noise(kSmall, i));
    const std::vector<reference::Result> expected = reference::evaluate_each({text}, frames);
    const Pipeline pipeline(shared_context(), text);
    const Buffer state(shared_context(), kSmall);
    bind_state(pipeline, state);
    for (const auto& [first, end] : {std::pair{0, 2}, {2, 5}, {5, 7}}) {
      Bytes samples;
      for (int i = first; i < end; ++i) std::ranges::copy(frames[i].samples(), std::back_inserter(samples));
      const std::array<int64_t, 3> extents{end - first, kSmall.height, kSmall.width};
      check(dwell_process_array(pipeline.id(), DWELL_U8, "tyx", extents.data(), nullptr, 3, samples.data(),
                                std::ssize(samples), DWELL_U8, "tyx", extents.data(), nullptr, 3, samples.data(),
                                std::ssize(samples)));
      EXPECT_TRUE(same_bits(state.download(), expected[end - 1].image)) << text;
    }
  }
}

TEST_F(BoundState, MistakesAreRefusedByName) {
  const Context& context = shared_context();
  const Buffer wide(context, {kU8, 152, 23, 1});
  const Buffer state = wide.view(0, 0, 151, 23);
  const Buffer frame(context, kStateFrame);
  const auto run = [&](const char* text, const Buffer& source, const Buffer& target) {
    const Pipeline pipeline(context, text);
    const dwell_status status = dwell_pipeline_bind_state(pipeline.id(), state.id());
    return status != DWELL_OK ? status : dwell_run(pipeline.id(), source.id(), target.id());
  };
  EXPECT_TRUE(refused(run("identity", frame, state), DWELL_ERROR_ARGUMENT, {"no state"}));
  for (const char* text : {"previous", "running_max | flip(both)", "running_max | map(v + 1, type=u8)"})
    EXPECT_TRUE(refused(run(text, frame, state), DWELL_ERROR_ARGUMENT, {"the result is none"}));
  EXPECT_TRUE(refused(run("running_max", state, frame), DWELL_ERROR_ARGUMENT, {"overlaps src"}));
  EXPECT_TRUE(refused(run("running_max", frame, wide.view(1, 0, 151, 23)), DWELL_ERROR_ARGUMENT, {"overlaps dst"}));
  EXPECT_TRUE(refused(run("running_sum", frame, Buffer(context, with_type(kStateFrame, kF64))), DWELL_ERROR_TYPE,
                      {"the state", "f64"}));
}

TEST_F(BoundState, AFaultStaysInItUntilAReset) {
  const Shape shape = with_type(kStateFrame, kI32);
  const Pipeline pipeline(shared_context(), "box_sum(2, 1) | running_max");
  const Buffer state(shared_context(), shape);
  bind_state(pipeline, state);
  for (const double sample : {0x1p30, 1.0}) {
    EXPECT_THROW(static_cast<void>(pipeline.process(Image(shape, sample))), AbiError);
    EXPECT_THROW(static_cast<void>(state.download()), AbiError);
  }
  check(dwell_pipeline_reset_state(pipeline.id()));
  pipeline.run(Buffer(shared_context(), Image(shape, 1)), state);
  EXPECT_TRUE(same_bits(state.download(), Image(shape, 2)));
}

class StateAndResultOnAGpu : public GpuTest {};

TEST_F(StateAndResultOnAGpu, TheStateOutlastsKernelsAndWritesThroughAnAddress) {
  const Shape shape = with_type(kStateFrame, kF32);
  const int64_t count = shape.width * shape.height;
  expect_state_outlasts(context(),
                        [&](const Buffer& target) { Kernel(context(), kAdd).with(target, 10.0, count).launch(count); });
  expect_state_outlasts(context(), [&](const Buffer& target) {
    Buffer::wrap(context(), device_address(target), shape).upload(noise(shape, 99));
  });

  Clip clip(context(), kFading);
  const Buffer target = clip.new_target();
  const Buffer alias = Buffer::wrap(context(), device_address(target), shape);
  for (int frame = 0; frame < 3; ++frame) {
    EXPECT_TRUE(clip.runs_into(target));
    alias.upload(noise(shape, 99));
  }
}

}  // namespace
}  // namespace dwell::test
