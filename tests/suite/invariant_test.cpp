// Work that is the same in each frame or round is done once, and again whenever that could show.
#include <gmock/gmock.h>

#include <functional>

#include "suite/array_trial.h"
#include "suite/feed_fixture.h"
#include "suite/kernel_fixture.h"
#include "suite/trial.h"
#include "support/compare.h"

namespace dwell::test {
namespace {

using enum Type;

constexpr Shape kScene{kF32, 67, 13, 1};
constexpr const char* kLessBackground = "smooth = @bg | box_mean(3); map(v - smooth)";

// Runs a pipeline on one frame, and compares it with the reference for what is then set and bound.
class BoundInputs {
 public:
  BoundInputs(const Context& context, const std::string& text)
      : context_(context), pipeline_(context, text), job_{text}, source_(context, noise(kScene, 1)) {}

  [[nodiscard]] const Pipeline& pipeline() const { return pipeline_; }

  void set(const std::string& name, double value) {
    pipeline_.set(name, value);
    job_.values[name] = value;
  }

  void bind(const std::string& name, const Buffer& buffer) {
    pipeline_.bind(name, buffer);
    bound_[name] = &buffer;
  }

  // Of one run, whose result must be right.
  int64_t launches() {
    for (const auto& [name, buffer] : bound_) job_.inputs[name] = buffer->download();
    const Image expected = reference::evaluate(job_, source_.download()).image;
    const Buffer target(context_, expected.shape());
    const int64_t before = context_.counter("launches");
    pipeline_.run(source_, target);
    const int64_t count = context_.counter("launches") - before;
    EXPECT_TRUE(same_bits(target.download(), expected)) << job_.text;
    return count;
  }

 private:
  const Context& context_;
  Pipeline pipeline_;
  Job job_;
  Buffer source_;
  std::map<std::string, const Buffer*> bound_;
};

std::string plan_of(const Pipeline& pipeline) {
  return read_text([&](char* text, int64_t bytes, int64_t* wanted) {
    return dwell_pipeline_explain(pipeline.id(), code(kScene.type), kScene.width, kScene.height, 1, 0, text, bytes,
                                  wanted);
  });
}

class InvariantWork : public DeviceTest {};

TEST_F(InvariantWork, LaterFramesTakeOneLaunch) {
  const Context context = fresh_context();
  const Buffer background(context, noise_between(kScene, 1, 9, 2));
  std::vector<std::string> texts{kLessBackground, "flat_field(0.5, @bg)", "map(v * pow(@bg, 2.2))"};
  if (!is_sample()) {
    texts.insert(texts.end(), {"@bg | gaussian(20)", "output smooth = @bg | median(5); map(v - smooth)",
                               "l = @bg | threshold(5) | label; map(v * l)",
                               "low = @bg | repeat(stable) { erode(3) }; map(v - low)"});
  }
  for (const std::string& text : texts) {
    BoundInputs scene(context, text);
    scene.bind("bg", background);
    EXPECT_GT(scene.launches(), 1) << text;
    EXPECT_EQ(scene.launches(), 1) << text;
    EXPECT_THAT(plan_of(scene.pipeline()), testing::HasSubstr("kept between runs"));
  }
}

TEST_F(InvariantWork, CheapArithmeticStaysFused) {
  const Context context = fresh_context();
  const Buffer background(context, noise(with_type(kScene, kU8), 2));
  BoundInputs scene(context, "dark = @bg | map(v * 2 + 1); map(v - dark)");
  scene.bind("bg", background);
  EXPECT_EQ(scene.launches(), 1);
  EXPECT_THAT(plan_of(scene.pipeline()), testing::Not(testing::HasSubstr("kept")));
}

TEST_F(InvariantWork, OnlyTheValuesThatItReadsBringItBack) {
  const Context context = fresh_context();
  const Buffer background(context, noise({kF32, 80, 20, 1}, 2));
  for (const char* work :
       {"crop($k, 0, 67, 13) | box_mean(3)", "crop(0, 0, 67, 13) | repeat($k) { erode(2) }",
        "crop(0, 0, 67, 13) | gaussian($k, radius=70)", "crop(0, 0, 67, 13) | percentile($k)",
        "crop(0, 0, 67, 13) | map(sin(v * $k) + pow(x, $k) + atan2(v, $k) + pow(y, $k) + tan(v + $k))"}) {
    SCOPED_TRACE(work);
    BoundInputs scene(context, std::string("b = @bg | ") + work + "; map(v * $gain - b)");
    scene.bind("bg", background);
    for (const double k : {2, 3}) {
      scene.set("k", k);
      scene.set("gain", 1);
      EXPECT_GT(scene.launches(), 1);
      scene.set("k", k);
      scene.set("gain", 2);
      EXPECT_EQ(scene.launches(), 1);
    }
    if (is_sample()) break;
  }
}

TEST_F(InvariantWork, EachWayToChangeABufferIsSeen) {
  const Context context = fresh_context();
  const Buffer background(context, noise(kScene, 2));
  const Buffer other(context, noise(kScene, 3));
  const Pipeline doubling(context, "output half = map(v / 2); map(v * 2)");
  BoundInputs scene(context, kLessBackground);
  scene.bind("bg", background);
  const std::vector<std::function<void()>> changes{
      [&] { background.upload(noise(kScene, 4)); },
      [&] {
        background.view(3, 2, 9, 9).upload(noise({kF32, 9, 9, 1}, 5));
      },
      [&] { check(dwell_copy(other.id(), background.id())); },
      [&] { check(dwell_copy(Buffer(shared_context("cpu"), noise(kScene, 6)).id(), background.id())); },
      [&] { doubling.run(background, background); },
      [&] { scene.pipeline().run(other, background); },
      [&] {
        const Pipeline bound = doubling.clone();
        bound.bind("half", background);
        const Feed feed(bound, kScene, 1);
        feed.push(noise(kScene, 7), 0);
        (void)feed.pop();
      },
      [&] { scene.bind("bg", other); }};
  scene.launches();
  for (size_t i = 0; i < changes.size(); ++i) {
    SCOPED_TRACE(i);
    changes[i]();
    EXPECT_GT(scene.launches(), 1);
    EXPECT_EQ(scene.launches(), 1);
  }
}

TEST_F(InvariantWork, AnotherViewAndANewBufferInTheSameMemoryAreSeen) {
  const Context context = fresh_context();
  const Buffer wide(context, noise({kF32, 70, 13, 1}, 2));
  BoundInputs scene(context, kLessBackground);
  for (const int x : {0, 3}) {
    const Buffer view = wide.view(x, 0, kScene.width, kScene.height);
    scene.bind("bg", view);
    scene.launches();
  }
  for (const int seed : {3, 4}) {
    const Buffer background(context, noise(kScene, seed));
    scene.bind("bg", background);
    scene.launches();
    check(dwell_pipeline_bind(scene.pipeline().id(), "bg", 0));
  }
}

TEST_F(InvariantWork, ClonesAndWaitingFramesGoByTheirOwnValues) {
  const std::string text = "b = @bg | map(v * $k) | box_mean(3); map(v - b)";
  const Image frame = noise(kScene, 1);
  const auto expected = [&](double k) {
    return reference::evaluate({text, {{"k", k}}, {{"bg", noise(kScene, 2)}}}, frame).image;
  };
  const Pipeline pipeline(shared_context(), text);
  pipeline.bind("bg", Buffer(shared_context(), noise(kScene, 2)));
  const Pipeline clone = pipeline.clone();
  clone.set("k", 9);
  const Feed feed(pipeline, kScene, 4, DWELL_FULL_DROP_OLDEST);
  for (const int k : {1, 2, 2, 3}) {
    pipeline.set("k", k);
    feed.push(frame, k);
    EXPECT_TRUE(same_bits(pipeline.process(frame), expected(k)));
    EXPECT_TRUE(same_bits(clone.process(frame), expected(9)));
  }
  for (int i = 0; i < 4; ++i) {
    const auto k = static_cast<double>(feed.pop());
    EXPECT_TRUE(same_bits(feed.read(kScene), expected(k)));
  }
}

TEST_F(InvariantWork, AFaultSpoilsEveryResultUntilItsCauseIsGone) {
  const Context context = fresh_context();
  const Shape shape = with_type(kScene, kI32);
  const Buffer counts(context, Image(shape, 0x1p30));
  const Buffer source(context, shape);
  const Pipeline pipeline(context, "sums = @counts | box_sum(2, 1); map(v + sums, type=i32)");
  pipeline.bind("counts", counts);
  for (int round = 0; round < 2; ++round) {
    const std::array targets{Buffer(context, shape), Buffer(context, shape)};
    for (const Buffer& target : targets) pipeline.run(source, target);
    EXPECT_EQ(dwell_sync(context.id()), DWELL_ERROR_RESULT);
    for (const Buffer& target : targets) EXPECT_THROW(static_cast<void>(target.download()), AbiError);
  }
  counts.upload(Image(shape, 4));
  for (int frame = 0; frame < 2; ++frame) EXPECT_TRUE(same_bits(pipeline.process(Image(shape, 1)), Image(shape, 9)));
}

TEST_F(InvariantWork, ALoopThatDoesNotRunHasNoFault) {
  const Shape shape = with_type(kScene, kI32);
  const Pipeline pipeline(shared_context(), "repeat($n) { sums = @counts | box_sum(2, 1); map(v + sums, type=i32) }");
  pipeline.bind("counts", Buffer(shared_context(), Image(shape, 0x1p30)));
  pipeline.set("n", 0);
  EXPECT_TRUE(same_bits(pipeline.process(Image(shape, 1)), Image(shape, 1)));
  pipeline.set("n", 1);
  EXPECT_THROW(static_cast<void>(pipeline.process(Image(shape, 1))), AbiError);
}

TEST_F(InvariantWork, RoundsDoNotRepeatIt) {
  const Context context = fresh_context();
  BoundInputs scene(
      context,
      "repeat($n) { l = input | threshold(99) | label | convert(f32); m = input | maximum; map(v(1, 0) + l - "
      "m, border=wrap) }");
  scene.set("n", 1);
  scene.launches();
  const int64_t once = scene.launches();
  scene.set("n", 11);
  EXPECT_LE(scene.launches(), once + 10);
}

TEST_F(InvariantWork, SizesInTurnHaveASteadyState) {
  const Context context = fresh_context();
  const std::string text = "map(v * pow(x + y, $k))";
  const Pipeline pipeline(context, text);
  const auto pass = [&](double k) {
    for (const int64_t side : {40, 90, 20}) {
      const Image frame = noise({kF32, side, side, 1}, side);
      pipeline.set("k", k);
      EXPECT_TRUE(same_bits(pipeline.process(frame), reference::evaluate({text, {{"k", k}}}, frame).image));
    }
  };
  pass(0.5);
  const auto before = footprint(context);
  pass(0.5);
  pass(1.5);
  EXPECT_EQ(footprint(context), before);
}

TEST_F(InvariantWork, BandsBatchesAndPlanesAgreeWithTheReference) {
  std::vector<std::string> texts{"b = @same | erode(3); map(v - b) | dilate(3)",
                                 "map(v * pow(x + 1, $g) + exp(sin(y / 9)))"};
  if (!is_sample()) {
    texts.insert(texts.end(),
                 {"output b = @same | erode(3); map(v + b)", "@same | previous | dilate(3)",
                  "u = map(x + sin(y), type=f32); w = map(y + cos(x), type=f32); m = map([u[0], w[0]]); remap(m)",
                  "state s = @same | erode(3); next s = s | dilate(3); map(v + s)",
                  "repeat(5) { map(v / 2 + log(abs(@same) + x + 1) + atan2(input, 3), type=u8) }",
                  "map(v * cos(@same)) | maximum"});
  }
  for (const std::string& text : texts) {
    const Trial trial(text, noise({kU8, 90, 70, 3}, 1));
    EXPECT_TRUE(trial.from_host(shared_context(device(), {{"DWELL_PIECE_BYTES", "4096"}, {"DWELL_THREADS", "4"}})));
    for (uint64_t seed = 0; seed < (is_sample() ? 1 : 6); ++seed) {
      const ArrayTrial batch(text, ArrayShape{"tzcyx", {kU8, 12, 5, seed % 2 == 0 ? 2 : 5}, 2, 4}, seed);
      EXPECT_TRUE(batch.on_device(shared_context()));
      EXPECT_TRUE(batch.in_batches(shared_context(), {2}));
    }
  }
}

class InvariantWorkOnAGpu : public GpuTest {};

TEST_F(InvariantWorkOnAGpu, KernelsAndWritesThroughAnAddressAreSeen) {
  const Buffer background(context(), noise(kScene, 2));
  BoundInputs scene(context(), kLessBackground);
  scene.bind("bg", background);
  scene.launches();
  const int64_t count = kScene.width * kScene.height;
  Kernel(context(), kAdd).with(background, 10.0, count).launch(count);
  scene.launches();

  const Buffer alias = Buffer::wrap(context(), device_address(background), kScene);
  for (const int seed : {3, 4}) {
    alias.upload(noise(kScene, seed));
    scene.launches();
  }
  scene.bind("bg", alias);
  for (const int seed : {5, 6}) {
    background.upload(noise(kScene, seed));
    scene.launches();
  }
}

}  // namespace
}  // namespace dwell::test
