// The pool under frames of varied size.
#include <algorithm>
#include <functional>
#include <optional>

#include "suite/device.h"
#include "suite/trial.h"
#include "support/compare.h"
#include "support/data.h"

namespace dwell::test {
namespace {

using enum Type;

class VariedSizes : public DeviceTest {
 protected:
  using Frame = std::function<void(int64_t width, int64_t height)>;
  using Job = std::function<Frame(const Context&)>;

  // In a random, a rising and a falling order.
  static void expect_small_and_steady(const Job& job, int count, uint64_t seed) {
    Random random(seed);
    std::vector<std::pair<int64_t, int64_t>> sizes(count);
    for (auto& size : sizes) size = {random.between(8, 300), random.between(8, 300)};
    const auto pixels = [](const auto& size) { return size.first * size.second; };
    int64_t needed = 0;
    for (const auto& [width, height] : sizes) {
      const Context alone = fresh_context();
      job(alone)(width, height);
      needed = std::max(needed, alone.counter("bytes_reserved"));
    }
    for (const std::string order : {"random", "rising", "falling"}) {
      if (order == "rising") std::ranges::sort(sizes, {}, pixels);
      if (order == "falling") std::ranges::reverse(sizes);
      SCOPED_TRACE(testing::Message() << count << " sizes in " << order << " order, seed " << seed);
      const Context context = fresh_context();
      const Frame frame = job(context);
      const auto allocations_after_pass = [&] {
        for (const auto& [width, height] : sizes) frame(width, height);
        return context.counter("driver_allocations");
      };
      const int64_t first = allocations_after_pass();
      for (int pass = 0; pass < 2; ++pass) EXPECT_EQ(allocations_after_pass(), first);
      EXPECT_LE(context.counter("bytes_reserved"), 2 * needed);
    }
  }
};

TEST_F(VariedSizes, RunsStayWithinTwiceTheLargestAndSettle) {
  if (shared_context().is_gpu()) GTEST_SKIP() << "it opens many contexts, and the pool is the same on the CPU";
  for (const std::string text : {"convert(f32) | erode(3, border=wrap)", "kept = map(sin(x + y)); map(v + kept)"}) {
    SCOPED_TRACE(text);
    const Job job = [&](const Context& context) {
      const auto pipeline = std::make_shared<Pipeline>(context, text);
      return [&context, pipeline](int64_t width, int64_t height) {
        pipeline->run(Buffer(context, Shape{kU8, width, height, 1}), Buffer(context, Shape{kF32, width, height, 1}));
      };
    };
    for (const int count : {3, 20, 100}) expect_small_and_steady(job, count, count);
  }
}

// Each buffer goes while a later one lives, so that the best fit for one can be the only fit for another.
TEST_F(VariedSizes, OverlappingLifetimesSettleToo) {
  if (shared_context().is_gpu()) GTEST_SKIP() << "the pool is the same on the CPU";
  const Job job = [](const Context& context) {
    return [&context](int64_t width, int64_t height) {
      std::vector<Buffer> buffers;
      for (const int64_t bytes : {2, 1, 4, 3, 12, 1}) {
        buffers.emplace_back(context, Shape{kU8, width * bytes, height, 1});
        if (buffers.size() > 2) buffers[buffers.size() - 3].release();
      }
    };
  };
  for (uint64_t seed = 0; seed < 40; ++seed) expect_small_and_steady(job, seed % 2 == 0 ? 4 : 30, seed);
}

TEST_F(VariedSizes, ResultsSurviveTheReplacingOfBlocksThatTheirWorkUses) {
  const Context context = fresh_context();
  const std::string text = "box_mean(3)";
  const Pipeline pipeline(context, text);
  std::vector<Image> images;
  for (int64_t height = 16; height < 200; height += height / 4) images.push_back(noise({kU8, 64, height, 1}, height));
  const Buffer result(context, images.front());
  for (const Image& image : images) {
    const Buffer source(context, image);
    pipeline.run(source, source);
    check(dwell_copy(source.view(0, 0, 64, 16).id(), result.id()));
  }
  const Buffer expected(shared_context("cpu"), Trial(text, images.back()).expected());
  EXPECT_TRUE(same_bits(result.download(), expected.view(0, 0, 64, 16).download()));
}

TEST_F(VariedSizes, SmallResultsThatAreKeptTakeNoFramesBlock) {
  const Context context = fresh_context();
  std::vector<Buffer> results;
  for (int64_t height = 100; height < 1000; height += 30) {
    Buffer(context, Shape{kU8, 1000, height, 1}).release();
    results.emplace_back(context, Shape{kU8, 512, 1, 1});
  }
  EXPECT_EQ(context.counter("bytes_in_use"), 512 * std::ssize(results));
}

TEST_F(VariedSizes, BuffersThatAreKeptLeaveALargerTemporaryAlone) {
  constexpr int64_t kResult = 1 << 16;
  const Context context = fresh_context();
  std::vector<Buffer> results;
  for (int round = 0; round < 8; ++round) {
    Buffer(context, Shape{kU8, kResult, 4, 1}).release();
    for (int i = 0; i < 4; ++i) results.emplace_back(context, Shape{kU8, kResult, 1, 1});
  }
  EXPECT_EQ(context.counter("bytes_reserved"), kResult * (std::ssize(results) + 4));
}

TEST_F(VariedSizes, AllOfACapCanBeUsed) {
  constexpr int64_t kCap = 1 << 20;
  const Context context = fresh_context();
  check(dwell_pool_set_cap(context.id(), kCap));
  for (const int64_t height : {160, 192, 224, 256}) Buffer(context, Shape{kU8, 1024, height, 1}).release();
  std::vector<Buffer> buffers;
  while (buffers.size() < 8) buffers.emplace_back(context, Shape{kU8, 1024, 128, 1});
  EXPECT_EQ(context.counter("bytes_in_use"), kCap);
}

}  // namespace
}  // namespace dwell::test
