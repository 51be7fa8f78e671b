// Random pipelines give the reference's bytes however they are run.
#include <bit>

#include "suite/device.h"
#include "suite/random_pipeline.h"
#include "suite/trial.h"
#include "suite/whole_pipeline.h"
#include "support/data.h"

namespace dwell::test {
namespace {

int first_seed() { return std::stoi(setting("DWELL_TEST_SEED", "1")); }

// The CPU compiles nothing, so it can afford many more.
int seed_count() {
  const char* full = device() == "cpu" ? "200" : "20";
  return std::stoi(setting("DWELL_TEST_RANDOM_COUNT", is_sample() ? "2" : full));
}

class RandomPipelines : public DeviceTestWith<int> {};

TEST_P(RandomPipelines, AgreeEverywhere) {
  const int seed = GetParam();
  const auto [text, shape] = random_pipeline(seed);
  const Trial trial(text, harsh(shape, seed), seed);
  ASSERT_TRUE(trial.packed(shared_context()));
  EXPECT_TRUE(trial.on_views(shared_context(), seed % 16));
  EXPECT_TRUE(trial.keeps_shape() ? trial.overlapping(shared_context(), 0, 0) : trial.from_host(shared_context()));
  EXPECT_TRUE(trial.packed(shared_context(device(), {{"DWELL_FUSE", "0"}}))) << "unfused";
  if (shared_context().is_gpu()) {
    EXPECT_TRUE(trial.packed(shared_context(device(), {{"DWELL_STRIPS", "0"}}))) << "without strips";
  }
  EXPECT_TRUE(trial.packed(shared_context("cpu", {{"DWELL_THREADS", "5"}}))) << "on five CPU threads";
  const char* target = Random(seed).pick({"sse4", "baseline"});
  EXPECT_TRUE(trial.packed(shared_context("cpu", {{"DWELL_CPU_TARGET", target}}))) << "on the CPU's " << target;

  const Shape tiny{shape.type, 1 + seed % 5, 1 + seed % 3, shape.channels};
  EXPECT_TRUE(Trial(text, harsh(tiny, seed), seed).packed(shared_context()));
}

TEST_P(RandomPipelines, OfWholeNumbersAgree) {
  for (int seed = 4 * GetParam(); seed < 4 * GetParam() + (is_sample() ? 2 : 4); ++seed) {
    const auto [text, shape] = whole_pipeline(seed);
    EXPECT_TRUE(Trial(text, harsh(shape, seed), seed).packed(shared_context()));
  }
}

// The image is tall, so that a pipeline of some reach is still cut into bands.
TEST_P(RandomPipelines, AgreeInBands) {
  const int seed = GetParam();
  const auto [text, wide] = random_pipeline(seed);
  Random random(seed);
  const Shape shape{wide.type, random.between(9, 40), random.between(100, 220), wide.channels};
  const Trial trial(text, harsh(shape, seed), seed);
  const auto some_placement = [&] { return Placement{random.pick(kEveryMemory), random.pick({0, 0, 1, 24})}; };
  for (const char* threads : {"2", "4"}) {
    const std::string piece = std::to_string(std::bit_floor<uint64_t>(byte_count(shape) / random.between(2, 6)));
    const Context& context = shared_context(device(), {{"DWELL_PIECE_BYTES", piece}, {"DWELL_THREADS", threads}});
    const Placement from = some_placement();
    EXPECT_TRUE(trial.from_host(context, from, some_placement())) << piece << " bytes, " << threads << " threads";
  }
}

INSTANTIATE_TEST_SUITE_P(Seeded, RandomPipelines, testing::Range(first_seed(), first_seed() + seed_count()),
                         [](const auto& test) { return "seed_" + std::to_string(test.param); });

}  // namespace
}  // namespace dwell::test
