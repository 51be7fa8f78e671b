// The kernel operator, against plain loops.
#include "suite/feed_fixture.h"
#include "suite/kernel_fixture.h"

namespace dwell::test {
namespace {

using enum Type;
using testing::AllOf;
using testing::HasSubstr;

// It has one index, its output first, and a result of another type and channel count.
constexpr Source kWeigh{"weigh", R"(
__global__ void weigh(float2* out, const unsigned char* in, unsigned width, size_t height, float gain,
                      const unsigned char* other) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < width * height) out[i] = make_float2(in[i] * gain, other[i]);
})"};

constexpr Source kScribble{"scribble", "__global__ void scribble(const void*, void*, int, int, unsigned char*) {}"};

constexpr Shape kGray{kU8, 37, 41, 1};
constexpr Shape kColor{kU8, 37, 11, 4};

Image weighed(const Image& image, double gain, const Image& other) {
  return generate({kF32, image.width(), image.height(), 2},
                  [&](int64_t x, int64_t y, int c) { return c == 0 ? image.at(x, y, 0) * gain : other.at(x, y, 0); });
}

Image mean_of(const Image& image) { return reference::evaluate({"box_mean(3)"}, image).image; }

class KernelStage : public GpuTest {
 protected:
  [[nodiscard]] Pipeline rolling(const std::string& text) const { return with_kernels(context(), text, {kRoll}); }

  // The destination starts dirty, and the source must not change.
  [[nodiscard]] Image run(const Pipeline& pipeline, const Image& input) const {
    const Buffer src(context(), input);
    const Buffer dst(context(), Image(pipeline.output_shape(input.shape()), 99));
    pipeline.run(src, dst);
    EXPECT_TRUE(same_bits(src.download(), input));
    return dst.download();
  }

  const Image gray_ = noise(kGray, 1);
  const Image color_ = noise(kColor, 2);
};

TEST_F(KernelStage, RunsAloneAndBetweenBuiltInStages) {
  EXPECT_TRUE(same_bits(run(rolling("kernel(roll, [3])"), gray_), rolled(gray_, 3)));
  EXPECT_TRUE(same_bits(run(rolling("kernel(roll, [1]) | kernel(roll, [1 + 1])"), gray_), rolled(rolled(gray_, 1), 2)));
  EXPECT_TRUE(same_bits(run(rolling("box_mean(3) | kernel(roll, [3]) | box_mean(3)"), gray_),
                        mean_of(rolled(mean_of(gray_), 3))));
}

TEST_F(KernelStage, RepeatsAsAPlainLoopDoes) {
  const Pipeline counted = rolling("repeat($n) { kernel(roll, [7]) }");
  for (const int count : {0, 1, 2, 3, 4, is_sample() ? 5 : 101}) {
    SCOPED_TRACE(count);
    const Image expected = rolled(gray_, 7, count);
    const Pipeline literal = rolling("repeat(" + std::to_string(count) + ") { kernel(roll, [7]) }");
    counted.set("n", count);
    for (const Pipeline* pipeline : {&literal, &counted}) {
      EXPECT_TRUE(same_bits(run(*pipeline, gray_), expected));
      const Buffer both(context(), gray_);
      pipeline->run(both, both);
      EXPECT_TRUE(same_bits(both.download(), expected));
    }
  }
}

TEST_F(KernelStage, RepeatsBesideBuiltInStagesAndInInnerLoops) {
  Image expected = gray_;
  for (int i = 0; i < 3; ++i) expected = mean_of(rolled(expected, 7, 2));
  EXPECT_TRUE(same_bits(run(rolling("repeat(3) { repeat(2) { kernel(roll, [7]) } | box_mean(3) }"), gray_), expected));
}

TEST_F(KernelStage, WorksOnViewsThatMayOverlap) {
  const Image around = noise({kU8, 101, 90, 1}, 3);
  const Pipeline pipeline = rolling("kernel(roll, [3])");
  for (const auto& [x, y] : {std::pair(1, 2), {4, 3}, {0, 0}, {50, 45}}) {
    const Buffer parent(context(), pasted(around, gray_, 1, 2));
    pipeline.run(parent.view(1, 2, kGray.width, kGray.height), parent.view(x, y, kGray.width, kGray.height));
    EXPECT_TRUE(same_bits(parent.download(), pasted(pasted(around, gray_, 1, 2), rolled(gray_, 3), x, y)));
  }
}

TEST_F(KernelStage, AlignsAViewThatItsPointerCouldNotTake) {
  const Image row = noise({kU8, 10, 1, 1}, 1);
  const Image around = noise({kF32, 30, 1, 1}, 2);
  const Buffer parent(context(), around);
  const Buffer dst = Buffer::wrap(context(), device_address(parent) + 4, {kF32, 10, 1, 2});
  with_kernels(context(), "kernel(weigh, [2, input], type=f32, channels=2)", {kWeigh}).run(Buffer(context(), row), dst);
  EXPECT_TRUE(same_bits(parent.download(), pasted(around, {{kF32, 20, 1, 1}, weighed(row, 2, row).samples()}, 1, 0)));
}

TEST_F(KernelStage, FeedsNamedOutputs) {
  const Pipeline pipeline =
      rolling("output first = kernel(roll, [1]); output aside = kernel(roll, [9]); first | kernel(roll, [2])");
  const Buffer first(context(), kGray);
  const Buffer wide(context(), Shape{kU8, 50, 50, 1});
  const Buffer aside = wide.view(3, 3, kGray.width, kGray.height);
  const Image result = rolled(rolled(gray_, 1), 2);
  EXPECT_TRUE(same_bits(run(pipeline, gray_), result));
  pipeline.bind("first", first);
  pipeline.bind("aside", aside);
  EXPECT_TRUE(same_bits(run(pipeline, gray_), result));
  EXPECT_TRUE(same_bits(first.download(), rolled(gray_, 1)));
  EXPECT_TRUE(same_bits(aside.download(), rolled(gray_, 9)));

  // The output overwrites the source, which a later stage still reads.
  const Buffer dst(context(), kGray);
  first.upload(gray_);
  pipeline.run(first, dst);
  EXPECT_TRUE(same_bits(dst.download(), result));
  EXPECT_TRUE(same_bits(first.download(), rolled(gray_, 1)));
  EXPECT_TRUE(same_bits(aside.download(), rolled(gray_, 9)));
}

TEST_F(KernelStage, TakesValuesAndBoundImagesAndChangesTheFormat) {
  const Pipeline pipeline =
      with_kernels(context(), "kernel(weigh, [$gain / 2, @dark], type=f32, channels=2)", {kWeigh});
  const Image dark = noise(kGray, 5);
  const Buffer wide(context(), pasted(noise({kU8, 50, 50, 1}, 6), dark, 3, 4));
  pipeline.bind("dark", Buffer(context(), dark));
  pipeline.set("gain", 3);
  EXPECT_EQ(pipeline.output_shape(kGray), (Shape{kF32, kGray.width, kGray.height, 2}));
  EXPECT_TRUE(same_bits(run(pipeline, gray_), weighed(gray_, 1.5, dark)));
  pipeline.bind("dark", wide.view(3, 4, kGray.width, kGray.height));
  pipeline.set("gain", -1);
  EXPECT_TRUE(same_bits(run(pipeline.clone(), gray_), weighed(gray_, -0.5, dark)));
}

TEST_F(KernelStage, TakesImagesThatEarlierStagesMade) {
  const Pipeline pipeline =
      with_kernels(context(), "soft = box_mean(3); kernel(roll, [1]) | kernel(weigh, [2, soft], type=f32, channels=2)",
                   {kRoll, kWeigh});
  EXPECT_EQ(pipeline.info("kernels"), "roll\nweigh\n");
  EXPECT_TRUE(same_bits(run(pipeline, gray_), weighed(rolled(gray_, 1), 2, mean_of(gray_))));
}

TEST_F(KernelStage, FillDecidesWhatUnwrittenPixelsHold) {
  const auto blurring = [&](const char* text) { return run(with_kernels(context(), text, {kBlur}), color_); };
  const Image zeros(kColor);
  EXPECT_TRUE(same_bits(blurring("kernel(blur)"), blurred(color_, zeros)));
  EXPECT_TRUE(same_bits(blurring("kernel(blur, fill=zero)"), blurred(color_, zeros)));
  EXPECT_TRUE(same_bits(blurring("kernel(blur, fill=input)"), blurred(color_, color_)));
  EXPECT_TRUE(same_bits(run(rolling("kernel(roll, [3], fill=none)"), gray_), rolled(gray_, 3)));
  Image dark_rim = color_;
  Image kept_rim = color_;
  for (int i = 0; i < 4; ++i) {
    dark_rim = blurred(dark_rim, zeros);
    kept_rim = blurred(kept_rim, color_);
  }
  EXPECT_TRUE(same_bits(blurring("repeat(4) { kernel(blur) }"), dark_rim));
  EXPECT_TRUE(same_bits(blurring("repeat(4) { kernel(blur, fill=input) }"), kept_rim));
}

TEST_F(KernelStage, LeavesTheArgumentsOfTheKernelsHandleAlone) {
  const Buffer own(context(), gray_);
  const Kernel roll(context(), kRoll);
  roll.with(own, own, kGray.width, kGray.height, 50);
  const Pipeline pipeline(context(), "kernel(step, [3])");
  check(dwell_pipeline_bind_kernel(pipeline.id(), "step", roll.id()));
  EXPECT_TRUE(same_bits(run(pipeline, gray_), rolled(gray_, 3)));
  roll.launch(kGray.width, kGray.height);
  EXPECT_TRUE(same_bits(own.download(), rolled(gray_, 50)));
}

// The kernel reads round the image's edges, so a frame that was cut into bands would show.
TEST_F(KernelStage, ProcessesTinyAndLargeFramesWhole) {
  const Pipeline pipeline = rolling("kernel(roll, [3])");
  const Shape large = is_sample() ? Shape{kU8, 301, 230, 1} : Shape{kU8, 4001, 3000, 1};
  for (const Shape& shape : {Shape{kU8, 1, 1, 1}, Shape{kU8, 5, 3, 1}, kGray, large}) {
    const Image image = noise(shape, 1);
    const Image expected = rolled(image, 3);
    EXPECT_TRUE(same_bits(pipeline.process(image), expected));
    const int64_t bytes = byte_count(shape);
    const Pinned pinned(context(), 2 * bytes);
    uint8_t* src = pinned.bytes().data();
    std::ranges::copy(to_bytes(image), src);
    check(dwell_process(pipeline.id(), DWELL_U8, shape.width, shape.height, 1, src, bytes, 0, DWELL_U8, src + bytes,
                        bytes, 0));
    EXPECT_TRUE(same_bits(from_bytes(shape, {src + bytes, src + 2 * bytes}), expected));
  }
  const Image tiny = noise({kU8, 3, 4, 4}, 1);
  EXPECT_TRUE(
      same_bits(with_kernels(context(), "kernel(blur)", {kBlur}).process(tiny), blurred(tiny, Image(tiny.shape()))));
}

TEST_F(KernelStage, RunsInAFeedWithEachPushsValues) {
  const Watchdog watchdog;
  const Pipeline pipeline = rolling("output once = kernel(roll, [$amount]); once | repeat(2) { kernel(roll, [1]) }");
  const int frames = is_sample() ? 9 : 200;
  for (const int32_t policy : {DWELL_FULL_WAIT, DWELL_FULL_DROP_OLDEST}) {
    const Feed feed(pipeline, kFeedFrame, 4, policy);
    int64_t last = -1;
    const auto pop = [&] {
      const int64_t tag = feed.pop();
      EXPECT_GT(tag, std::exchange(last, tag));
      const Image once = rolled(frame(tag), static_cast<int>(tag));
      EXPECT_TRUE(same_bits(feed.read(kFeedFrame, "once"), once));
      EXPECT_TRUE(same_bits(feed.read(kFeedFrame), rolled(once, 1, 2)));
    };
    for (int i = 0; i < frames; ++i) {
      if (policy == DWELL_FULL_WAIT ? i >= 4 : i % 7 == 6) pop();
      pipeline.set("amount", i);
      feed.push(frame(i), i);
    }
    while (feed.counter("frames_held") > 0) pop();
    EXPECT_EQ(last, frames - 1);
    EXPECT_EQ(feed.counter("frames_dropped") > 0, policy == DWELL_FULL_DROP_OLDEST);
  }
}

TEST_F(KernelStage, SteadyLoopAllocatesAndCompilesNothing) {
  const Pipeline pipeline = rolling("box_mean(3) | repeat($n) { kernel(roll, [$amount]) }");
  const auto pass = [&](int count) {
    const Buffer data(context(), gray_);
    pipeline.set("n", count % 5);
    pipeline.set("amount", count);
    pipeline.run(data, data);
    EXPECT_TRUE(same_bits(data.download(), rolled(mean_of(gray_), count, count % 5)));
  };
  pass(1);
  const auto before = footprint(context());
  for (int i = 2; i < (is_sample() ? 6 : 100); ++i) pass(i);
  EXPECT_EQ(footprint(context()), before);
}

TEST_F(KernelStage, IsExplainedBeforeItIsBound) {
  const Pipeline pipeline(context(), "box_mean(3) | repeat(5) { kernel(mine, [1]) }");
  const std::string text =
      read_text([&](auto... out) { return dwell_pipeline_explain(pipeline.id(), DWELL_U8, 640, 480, 1, 1, out...); });
  EXPECT_THAT(text, AllOf(HasSubstr("kernel mine"), HasSubstr("box_mean")));
  EXPECT_EQ(context().counter("compilations"), 0);
}

TEST_F(KernelStage, WrongTextIsRefused) {
  const auto create = [&](const char* text) { return dwell_pipeline_create(context().id(), text, Handle().out()); };
  EXPECT_TRUE(refused(create("kernel()"), DWELL_ERROR_PIPELINE, {"name"}));
  EXPECT_TRUE(refused(create("kernel(3)"), DWELL_ERROR_PIPELINE, {"name"}));
  EXPECT_TRUE(refused(create("kernel(k, [v(1, 0)])"), DWELL_ERROR_PIPELINE, {"argument"}));
  EXPECT_TRUE(refused(create("kernel(k, [[1, 2]])"), DWELL_ERROR_PIPELINE, {"argument"}));
  EXPECT_TRUE(refused(create("kernel(k, channels=5)"), DWELL_ERROR_PIPELINE, {"channels"}));
  EXPECT_TRUE(refused(create("kernel(k, fill=zeros)"), DWELL_ERROR_PIPELINE, {"fill", "zero"}));
}

TEST_F(KernelStage, WrongFormIsRefusedByName) {
  const auto attempt = [&](const char* text, const Source& source, const Shape& shape) {
    try {
      (void)run(with_kernels(context(), text, {source}), Image(shape));
    } catch (const AbiError& error) {
      return error.status();
    }
    return DWELL_OK;
  };
  EXPECT_TRUE(refused(attempt("kernel(add)", kAdd, with_type(kGray, kF32)), DWELL_ERROR_TYPE,
                      {"add(float*, float, int)", "int width, int height"}));
  EXPECT_TRUE(refused(attempt("kernel(roll)", kRoll, kGray), DWELL_ERROR_ARGUMENT, {"roll(", "takes 1", "gives 0"}));
  EXPECT_TRUE(refused(attempt("kernel(blur, [1])", kBlur, kColor), DWELL_ERROR_ARGUMENT, {"blur(", "gives 1"}));
  EXPECT_TRUE(refused(attempt("kernel(blur)", kBlur, {kU8, 8, 8, 3}), DWELL_ERROR_TYPE, {"argument 0 of blur("}));
  EXPECT_TRUE(refused(attempt("kernel(roll, [input])", kRoll, kGray), DWELL_ERROR_TYPE, {"argument 4 of roll("}));
  EXPECT_TRUE(refused(attempt("kernel(roll, [0.5])", kRoll, kGray), DWELL_ERROR_ARGUMENT, {"roll(", "0.5"}));
  EXPECT_TRUE(refused(attempt("kernel(weigh, [1, input])", kWeigh, kGray), DWELL_ERROR_TYPE, {"weigh(", "type="}));
  EXPECT_TRUE(refused(attempt("kernel(weigh, [1, 2], type=f32, channels=2)", kWeigh, kGray), DWELL_ERROR_TYPE,
                      {"argument 5 of weigh("}));
  EXPECT_TRUE(refused(attempt("kernel(weigh, [1, input], type=f32, channels=2, fill=input)", kWeigh, kGray),
                      DWELL_ERROR_PIPELINE, {"fill=input"}));
  EXPECT_TRUE(
      refused(attempt("kernel(scribble, [input])", kScribble, kGray), DWELL_ERROR_TYPE, {"scribble(", "to const"}));
}

TEST_F(KernelStage, WrongFormIsRefusedBeforeTheFirstFrame) {
  const Pipeline pipeline = with_kernels(context(), "kernel(blur)", {kBlur});
  EXPECT_TRUE(
      refused(dwell_pipeline_prepare(pipeline.id(), DWELL_U8, 8, 8, 3, nullptr, nullptr, nullptr, nullptr, nullptr),
              DWELL_ERROR_TYPE, {"argument 0 of blur("}));
  EXPECT_TRUE(refused(dwell_feed_create(pipeline.id(), DWELL_U8, 8, 8, 3, 2, Handle().out()), DWELL_ERROR_TYPE,
                      {"argument 0 of blur("}));
}

TEST_F(KernelStage, RefusedRunWritesNothing) {
  const Pipeline pipeline(context(), "output early = box_mean(3); early | kernel(roll, [$amount])");
  const Buffer data(context(), gray_);
  const Buffer early(context(), gray_);
  pipeline.bind("early", early);
  const auto try_run = [&] { return dwell_run(pipeline.id(), data.id(), data.id()); };
  const auto bind = [&](const char* name, dwell_handle kernel) {
    return dwell_pipeline_bind_kernel(pipeline.id(), name, kernel);
  };
  const Kernel roll(context(), kRoll);
  const Context other = fresh_context();
  pipeline.set("amount", 0.5);
  EXPECT_TRUE(refused(bind("rol", roll.id()), DWELL_ERROR_ARGUMENT, {"'rol'", "roll"}));
  EXPECT_TRUE(refused(bind("roll", data.id()), DWELL_ERROR_HANDLE, {"a kernel"}));
  EXPECT_TRUE(refused(bind("roll", Kernel(other, kRoll).id()), DWELL_ERROR_ARGUMENT, {"another context"}));
  EXPECT_TRUE(refused(try_run(), DWELL_ERROR_UNSET, {"roll", "dwell_pipeline_bind_kernel"}));
  check(bind("roll", roll.id()));
  EXPECT_TRUE(refused(try_run(), DWELL_ERROR_ARGUMENT, {"argument 4 of roll(", "0.5"}));
  check(bind("roll", 0));
  EXPECT_TRUE(refused(try_run(), DWELL_ERROR_UNSET, {"roll"}));
  EXPECT_TRUE(same_bits(data.download(), gray_));
  EXPECT_TRUE(same_bits(early.download(), gray_));
  check(bind("roll", roll.id()));
  pipeline.set("amount", 2);
  check(try_run());
  EXPECT_TRUE(same_bits(data.download(), rolled(mean_of(gray_), 2)));
}

}  // namespace
}  // namespace dwell::test
