// No thread runs outside an extent, and none of a kernel's work is lost with the threads that are stopped.
#include "suite/feed_fixture.h"
#include "suite/kernel_fixture.h"

namespace dwell::test {
namespace {

using enum Type;
using testing::Each;

// None of these tests its position.
constexpr Source kCount{"count", R"(
__constant__ int step;
__device__ int threads_run;
__global__ void count(int* visits, int width, int height, int* total) {
  if (total != nullptr) {
    *total = threads_run;
    return;
  }
  atomicAdd(&threads_run, 1);
  visits[width * (blockDim.y * blockIdx.y + threadIdx.y) + blockDim.x * blockIdx.x + threadIdx.x] += step;
})"};

constexpr Source kNumber{"number", R"(
__global__ void number(const int* in, int* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  atomicAdd(&out[y * width + x], in[y * width + x] + x);
})"};

// It does three elements a thread, a block apart, and then the rest in a grid-stride loop.
constexpr Source kStrides{"strides", R"(
__global__ void strides(int* visits, int extent, int count) {
  for (int k = 0; k < 3; ++k) visits[(3 * blockIdx.x + k) * blockDim.x + threadIdx.x] += 1;
  for (int i = 3 * extent + blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    visits[i] += 1;
})"};

constexpr Source kWarpSum{"warp_sum", R"(
__global__ void warp_sum(int* total, int count) {
  int sum = blockIdx.x * blockDim.x + threadIdx.x < count;
  for (int by = 16; by > 0; by /= 2) sum += __shfl_down_sync(~0U, sum, by);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
})"};

// Each thread finishes the element of another in its block.
constexpr Source kMeet{"meet", R"(
__global__ void meet(int* data) {
  data[blockIdx.x * blockDim.x + threadIdx.x] = 1;
  __syncthreads();
  data[blockIdx.x * blockDim.x + blockDim.x - 1 - threadIdx.x] += 1;
})"};

// Mirrors each 16 pixels of a row, for which it needs the threads outside the image.
constexpr Source kMirror{"mirror", R"(
__global__ void mirror(const int* in, int* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + 15 - threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = in[y * width + x] + x;
})"};

class KernelExtent : public GpuTest {
 protected:
  [[nodiscard]] Buffer row(int64_t count) const { return {context(), Shape{kI32, count, 1, 1}}; }

  static Image ones_up_to(const Buffer& row, int64_t count, int one = 1) {
    return generate(row.shape(), [&](int64_t x, int64_t, int) { return x < count ? one : 0; });
  }

  static Image numbered(const Image& image) {
    return generate(image.shape(),
                    [&](int64_t x, int64_t y, int) { return image.at(x, y, 0) + static_cast<double>(x); });
  }

  const Image image_ = noise({kI16, 67, 41, 1}, 1).stored(kI32);
};

TEST_F(KernelExtent, KernelThatIsGivenTheSizeButNeverTestsItStaysInsideAndKeepsItsVariables) {
  std::vector<Sides> extents = {{67, 41, 1}, {64, 32, 1}, {1031, 1, 1}, {1, 1031, 1}, {37, 101, 1}};
  if (!is_sample()) extents.insert(extents.end(), {{1031, 773, 1}, {10'000'019, 1, 1}, {3, 600'011, 1}});
  const Kernel count(context(), kCount);
  const int step = 7;
  check(dwell_kernel_set_variable(count.id(), "step", &step, sizeof step));
  int64_t threads = 0;
  for (const auto& [width, height, depth] : extents) {
    const Buffer visits = row(width * height + 10'000);
    count.with(visits, width, height, nullptr).launch(width, height);
    EXPECT_TRUE(same_bits(visits.download(), ones_up_to(visits, width * height, step))) << width << "x" << height;
    threads += width * height;
  }
  const Buffer total = row(1);
  count.with(nullptr, 0, 0, total).launch(1);
  EXPECT_THAT(total.download().samples(), Each(threads));
  EXPECT_EQ(context().counter("compilations"), 1);
}

// No block divides this extent within the limits of a grid, so only a kernel whose surplus threads stop can take it.
TEST_F(KernelExtent, OptionsDoNotCostTheKernelItsFullBlocks) {
  constexpr int kTallPrime = 65'537;
  const Buffer visits = row(kTallPrime + 1000);
  const Kernel count(context(), kCount, "-lineinfo --maxrregcount=32 --use_fast_math");
  const int step = 1;
  check(dwell_kernel_set_variable(count.id(), "step", &step, sizeof step));
  count.with(visits, 1, kTallPrime, nullptr).launch(1, kTallPrime);
  EXPECT_TRUE(same_bits(visits.download(), ones_up_to(visits, kTallPrime)));
}

TEST_F(KernelExtent, LoopsThatStepByTheBlockOrTheGridLoseNoWork) {
  const Kernel strides(context(), kStrides);
  for (const int extent : {1031, 1024, 2062}) {
    const Buffer visits = row(21'000);
    strides.with(visits, extent, 20'011).launch(extent);
    EXPECT_TRUE(same_bits(visits.download(), ones_up_to(visits, 20'011))) << extent;
  }
}

TEST_F(KernelExtent, ShufflesGetWholeWarpsOrAreRefused) {
  const Kernel sum(context(), kWarpSum);
  for (const int extent : {32, 37 * 32, 2048}) {
    const Buffer total = row(1);
    sum.with(total, extent - 5).launch(extent);
    EXPECT_THAT(total.download().samples(), Each(extent - 5));
  }
  for (const int extent : {40, 1031, 2000})
    EXPECT_TRUE(refused(sum.try_launch(extent), DWELL_ERROR_LAUNCH, {"'warp_sum'", "whole warps", "round"}));
}

TEST_F(KernelExtent, BarriersGetBlocksThatDivideTheExtent) {
  const Kernel meet(context(), kMeet);
  for (const int extent : {100, 1031, 37 * 41}) {
    const Buffer data = row(2000);
    meet.with(data).launch(extent);
    EXPECT_TRUE(same_bits(data.download(), ones_up_to(data, extent, 2))) << extent;
  }
}

TEST_F(KernelExtent, KernelThatAssumesItsBlockIsRefusedAtAPrimeToo) {
  const Kernel fixed(
      context(),
      {"fixed", "__global__ void fixed(int* out) { out[blockIdx.x * 256 + threadIdx.x] = 1; __syncthreads(); }"});
  EXPECT_TRUE(refused(fixed.with(row(1031)).try_launch(1031), DWELL_ERROR_LAUNCH, {"'fixed'", "assumes"}));
}

TEST_F(KernelExtent, StageStaysInsideItsImageWithOrWithoutABlock) {
  for (const char* text : {"kernel(number)", "kernel(number, block=[16, 16])"})
    EXPECT_TRUE(same_bits(with_kernels(context(), text, {kNumber}).process(image_), numbered(image_))) << text;
}

TEST_F(KernelExtent, StageThatMayNeedSurplusThreadsHasToAskForThem) {
  const Buffer data(context(), image_);
  const Pipeline unasked = with_kernels(context(), "kernel(mirror, block=[16, 4])", {kMirror});
  EXPECT_TRUE(refused(dwell_run(unasked.id(), data.id(), data.id()), DWELL_ERROR_LAUNCH, {"'mirror'", "surplus=run"}));
  const Image round = noise({kI16, 32, 8, 1}, 2).stored(kI32);
  EXPECT_TRUE(same_bits(unasked.process(round), numbered(round)));
  const Pipeline asked = with_kernels(context(), "kernel(mirror, block=[16, 4], surplus=run)", {kMirror});
  EXPECT_TRUE(same_bits(asked.process(image_), numbered(image_)));
}

}  // namespace
}  // namespace dwell::test
