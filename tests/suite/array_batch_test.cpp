// A batch is its frames one by one, in the launches of one; and running an array again costs nothing new.
#include <gmock/gmock.h>

#include "suite/array_trial.h"
#include "suite/device.h"

namespace dwell::test {
namespace {

using enum Type;

class Batches : public DeviceTest {};

TEST_F(Batches, RememberAcrossBatchesOfAnyLength) {
  std::vector<std::string> texts{"before = previous; output most = running_max; map(v - before) | box_mean(3, z=2)"};
  if (!shared_context().is_gpu()) {
    texts.insert(texts.end(), {"previous | previous", "running_sum", "running_min | median(3, z=3)", "running_mean",
                               "gaussian(1, z=1) | running_mean(weight=0.01)", "mean | running_mean(weight=0.5)",
                               "a = @same | running_sum; map(v + a(0, 0, 1))", "lut(@table) | previous | lut(@table)"});
  }
  for (const std::string& text : texts) {
    for (const ArrayShape& input : {ArrayShape{"tzyx", {kF32, 37, 5, 1}, 3, 11}, {"tzcyx", {kU8, 9, 4, 5}, 2, 11}}) {
      const ArrayTrial trial(text, input, seed_from(text));
      EXPECT_TRUE(trial.on_device(shared_context()));
      EXPECT_TRUE(trial.in_batches(shared_context(), {1}));
      EXPECT_TRUE(trial.in_batches(shared_context(), {3, 1, 4, 2}));
      if (shared_context().is_gpu()) break;
      EXPECT_TRUE(trial.in_batches(shared_context(device(), {{"DWELL_FUSE", "0"}}), {1, 5, 2})) << "unfused";
    }
  }
}

// A pipeline, and arrays on the device to run it on.
class ArrayRig {
 public:
  ArrayRig(const Context& context, const Pipeline& pipeline, const ArrayShape& input)
      : pipeline_(&pipeline),
        src_(filled(input, noise, 1), input.axes),
        dst_(filled(prepare(pipeline, input), noise, 2), prepare(pipeline, input).axes),
        from_(src_.move_to(context)),
        to_(dst_.move_to(context)) {}

  void run() const { check(dwell_run(pipeline_->id(), from_, to_)); }
  void run_from_host() { process(*pipeline_, src_, dst_); }

 private:
  const Pipeline* pipeline_;
  ArrayMemory src_;
  ArrayMemory dst_;
  dwell_buffer from_;
  dwell_buffer to_;
};

TEST_F(Batches, TakeTheLaunchesOfOneFrame) {
  const Context context = fresh_context();
  const Pipeline pipeline(context, "box_sum(50, 1) | running_max");
  const auto launches = [&](int64_t frames) {
    const ArrayRig rig(context, pipeline, {"tyx", {kU8, 64, 8, 1}, 1, frames});
    const int64_t before = context.counter("launches");
    rig.run();
    return context.counter("launches") - before;
  };
  const int64_t few = launches(2);
  EXPECT_LE(few, 2);
  EXPECT_EQ(launches(40), few);
}

struct BatchedPrimitive {
  const char* name;
  const char* text;
  Shape slice;
};

class BatchedPrimitives : public DeviceTestWith<BatchedPrimitive> {};

TEST_P(BatchedPrimitives, GiveEachFrameItsOwnBytesInTheLaunchesOfOne) {
  const auto& [name, text, slice] = GetParam();
  const Context context(device(), {{"DWELL_THREADS", "3"}});
  const bool planar = slice.channels > 4;
  const ArrayShape stack{planar ? "tzcyx" : "tzyxc", slice, planar ? 2 : 3, planar ? 2 : 5};
  const ArrayTrial trial(text, filled(stack, noise, 1), stack.axes, seed_from(name));
  EXPECT_TRUE(trial.on_device(context));
  EXPECT_TRUE(trial.on_device(context, Spacing::kPart));
  EXPECT_TRUE(trial.in_batches(context, {1}));

  const Pipeline pipeline(context, text);
  const auto launches = [&](const ArrayShape& input) {
    const ArrayRig rig(context, pipeline, input);
    const int64_t before = context.counter("launches");
    rig.run();
    return context.counter("launches") - before;
  };
  EXPECT_EQ(launches(stack), launches({stack.axes, slice}));
}

// Most slices have an odd size, so that only the first starts on a vector.
INSTANTIATE_TEST_SUITE_P(
    Each, BatchedPrimitives,
    testing::ValuesIn(std::vector<BatchedPrimitive>{
        {"flip", "flip(both)", {kU8, 37, 5, 3}},
        {"transpose", "transpose", {kU16, 37, 9, 5}},
        {"resize", "resize(50, 7)", {kU8, 37, 5, 1}},
        {"area", "resize(7, 2, method=area)", {kF32, 37, 11, 1}},
        {"bin", "bin(2)", {kU8, 75, 5, 1}},
        {"remap", "xs = map(x + v / 99); ys = map(y - v / 99); remap(xs, ys)", {kU8, 37, 5, 1}},
        {"sum", "sum", {kU8, 131, 127, 1}},
        {"std", "std", {kF32, 37, 5, 6}},
        {"histogram", "histogram(bins=20000, range=[0, 60000])", {kU16, 37, 5, 1}},
        {"percentile", "percentile(30)", {kU16, 37, 5, 2}},
        {"otsu", "otsu", {kF32, 37, 5, 1}},
        {"objects", "threshold(150) | label | objects(input, limit=99)", {kU8, 37, 9, 1}},
        {"kept_objects",
         "bright = threshold(230); threshold(150) | label | keep(parent && sum > 400, intensity=input, parents=bright) "
         "| relabel",
         {kU8, 37, 9, 1}},
        {"canny", "canny(300, 700)", {kU8, 37, 9, 1}},
        {"clahe", "clahe(2, tiles=[2, 3])", {kU8, 37, 9, 5}},
        {"rectangles", "rectangles([[1, 2, 30, 3], [0, 0, 5, 5]])", {kU16, 37, 5, 1}},
        {"boxes", "found = threshold(240) | label | objects(limit=40); boxes(found, 7)", {kU8, 37, 9, 1}},
        {"nv12", "rgb_to_yuv(nv12) | yuv_to_rgb(nv12)", {kU8, 38, 6, 3}},
        {"perspective", "perspective([[1, 0.1, 0], [0, 1, 0], [0.01, 0, 1]])", {kU8, 37, 5, 5}},
        {"match", "part = maximum(axis=z) | crop(3, 1, 5, 3); match_template(part)", {kU8, 37, 5, 1}},
        {"refined", "argmax(axis=y, refine=parabola)", {kU8, 37, 5, 5}},
        {"bilateral", "bilateral(1, 90, radius=1)", {kU8, 37, 5, 1}},
        {"nl_means", "nl_means(60, patch=3, search=3)", {kU8, 37, 5, 1}},
        {"chords", "erode(67, 3, shape=disc)", {kU8, 37, 5, 2}},
        {"alarm", "map(v * 3, type=i64)", {kI64, 37, 5, 1}}}),
    kByName);

// Zeros, but for one sample in some frames.
dwell_status run_with_samples(const std::string& text, Type type, const std::map<int64_t, double>& samples) {
  const ArrayShape input{"tyx", {type, 5, 3, 1}, 1, 40};
  Array array = filled(
      input, [](const Shape& shape, uint64_t) { return Image(shape); }, 0);
  for (const auto& [frame, sample] : samples) array.at(frame).slices.front().at(4, 2, 0) = sample;
  const Pipeline pipeline(shared_context(), text);
  const ArrayShape result = prepare(pipeline, input);
  ArrayMemory src(array, input.axes);
  ArrayMemory dst(filled(result, noise, 1), result.axes);
  try {
    process(pipeline, src, dst);
  } catch (const AbiError& error) {
    return error.status();
  }
  return DWELL_OK;
}

TEST_F(Batches, FailForAFaultInAnyFrame) {
  EXPECT_EQ(run_with_samples("map(v * 3, type=i64)", kI64, {{39, 0x1p51}}), DWELL_OK);
  EXPECT_EQ(run_with_samples("map(v * 3, type=i64)", kI64, {{39, 0x1p52}}), DWELL_ERROR_RESULT);
  EXPECT_EQ(run_with_samples("objects(limit=9)", kU8, {{3, 20}, {17, 200}, {38, 10}}), DWELL_ERROR_RESULT);
  EXPECT_THAT(last_error(), testing::HasSubstr("limit=200"));
}

TEST_F(Batches, OfMoreFramesThanAGridHoldsAreCutUp) {
  const ArrayTrial trial("flip(horizontal)", filled({"tx", {kU8, 3, 1, 1}, 1, 66000}, noise, 1), "tx");
  EXPECT_TRUE(trial.on_device(shared_context()));
}

TEST_F(Batches, OfTinyFramesTakeABoundedWorkspace) {
  if (is_sample()) GTEST_SKIP() << "it counts in 65,536 bins for each of 3,000 frames";
  const Context context = fresh_context();
  const ArrayTrial trial("otsu", filled({"tx", {kU16, 4, 1, 1}, 1, 3000}, noise, 1), "tx");
  EXPECT_TRUE(trial.on_device(context));
  EXPECT_LT(context.counter("bytes_reserved"), int64_t{640} << 20);  // all frames' counters take 750 MiB
}

TEST_F(Batches, AndVolumesReachASteadyState) {
  const Context context = fresh_context();
  const Pipeline pipeline(context, "gaussian(1, z=$sigma, z_radius=4) | previous");
  const auto costs = [&] {
    return std::vector{context.counter("driver_allocations"), context.counter("compilations"),
                       context.counter("bytes_reserved"), context.counter("pinned_bytes_reserved")};
  };
  pipeline.set("sigma", 1);
  ArrayRig longer(context, pipeline, {"tzyx", {kU16, 40, 12, 1}, 9, 3});
  ArrayRig shorter(context, pipeline, {"tzyx", {kU16, 40, 12, 1}, 9, 2});
  const auto round = [&] {
    for (ArrayRig* rig : {&longer, &shorter}) {
      rig->run();
      rig->run_from_host();
    }
  };
  round();
  const std::vector<int64_t> before = costs();
  for (int i = 0; i < (is_sample() ? 2 : 20); ++i) {
    pipeline.set("sigma", 1 + 0.1 * i);
    round();
  }
  EXPECT_EQ(costs(), before);
}

TEST_F(Batches, OfOtherLengthsCompileNothing) {
  const Context context = fresh_context();
  const Pipeline pipeline(context, "map(v + z) | erode(3, z=3)");
  // A stack's kernel is fitted to the largest power of two, up to 16, that divides its width.
  for (const int64_t width : {40, 33}) ArrayRig(context, pipeline, {"tzyx", {kU8, width, 12, 1}, 4, 2}).run();
  const int64_t before = context.counter("compilations");
  for (const int64_t length : {3, 5, 8}) {
    for (const int64_t width : {16 * length + 8, 2 * length + 1})
      ArrayRig(context, pipeline, {"tzyx", {kU8, width, 9, 1}, length, length}).run();
  }
  EXPECT_EQ(context.counter("compilations"), before);
}

}  // namespace
}  // namespace dwell::test
