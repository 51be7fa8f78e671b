// Random pipelines on random arrays give the reference's bytes, however the arrays lie in memory and come in.
#include "suite/array_pipeline.h"
#include "suite/array_trial.h"
#include "suite/device.h"

namespace dwell::test {
namespace {

// The CPU compiles nothing, so it can afford many more.
auto array_seeds() {
  const int first = std::stoi(setting("DWELL_TEST_SEED", "1"));
  const char* full = device() == "cpu" ? "200" : "6";
  return testing::Range(first, first + std::stoi(setting("DWELL_TEST_RANDOM_COUNT", is_sample() ? "1" : full)));
}

class RandomArrays : public DeviceTestWith<int> {};

TEST_P(RandomArrays, AgreeEverywhere) {
  const int seed = GetParam();
  const auto [text, shape] = array_pipeline(seed);
  const ArrayTrial trial(text, shape, seed);
  const Context& context = shared_context();
  Random random(seed);
  const auto some_spacing = [&] { return random.pick({Spacing::kPacked, Spacing::kPart, Spacing::kGaps}); };
  ASSERT_TRUE(trial.on_device(context));
  EXPECT_TRUE(trial.from_host(context, some_spacing()));
  EXPECT_TRUE(trial.through_feed(context, some_spacing()));
  EXPECT_TRUE(trial.on_device(context, Spacing::kPart));
  EXPECT_TRUE(trial.in_batches(context, {2, 1}));
  EXPECT_TRUE(trial.on_device(shared_context("cpu", {{"DWELL_THREADS", "5"}}))) << "on five CPU threads";
  // Each of these takes kernels of its own.
  const bool all = !context.is_gpu();
  if (!all && seed % 3 == 0) {  // the CPU wraps no memory
    EXPECT_TRUE(trial.on_device(context, Spacing::kGaps));
  }
  if (all || seed % 3 == 1) {
    EXPECT_TRUE(trial.in_place(context));
  }
  if (all || seed % 3 == 2) {
    EXPECT_TRUE(trial.on_device(shared_context(device(), {{"DWELL_FUSE", "0"}}))) << "unfused";
  }
  const Settings small_pieces{{"DWELL_PIECE_BYTES", "2048"}, {"DWELL_THREADS", "2"}};
  EXPECT_TRUE(trial.from_host(shared_context(device(), small_pieces), some_spacing())) << "in small pieces";
}

INSTANTIATE_TEST_SUITE_P(Seeded, RandomArrays, array_seeds(),
                         [](const auto& test) { return "seed_" + std::to_string(test.param); });

}  // namespace
}  // namespace dwell::test
