// A pipeline's state is its own, whatever the caller does to a result that has the same samples.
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
