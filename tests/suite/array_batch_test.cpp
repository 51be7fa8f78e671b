// A batch is its frames one by one, in the launches of one; and running an array again costs nothing new.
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
