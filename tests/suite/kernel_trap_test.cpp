// Kernels whose signatures fit, and that would still go wrong without a word.
#include "suite/feed_fixture.h"
#include "suite/kernel_fixture.h"

namespace dwell::test {
namespace {

using enum Type;
using testing::Each;

constexpr const char* kKernels = R"(
__device__ int remembered;
__global__ void remember(int value) { remembered = value; }
__global__ void recall(int* out) { *out = remembered; }
__global__ void add(float* data, int amount) { data[blockIdx.x * blockDim.x + threadIdx.x] += amount; }
__global__ void copy_one_more(const float* in, float* out, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i + 1] = in[i + 1];
}
__global__ void pitched(const float*, float*, int) {}
__global__ void fours(const uchar4*, uchar4*, int, int) {}

// Mirrors each 16 pixels of a row. It needs blocks that are 16 wide.
__global__ void tiled(unsigned char* out, unsigned char* in, int width, int height) {
  extern __shared__ unsigned char tile[];
  const int at = (blockIdx.y * blockDim.y + threadIdx.y) * width + blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.y * 16 + threadIdx.x] = in[at];
  __syncthreads();
  out[at] = tile[threadIdx.y * 16 + 15 - threadIdx.x];
})";

class KernelTraps : public GpuTest {
 protected:
  [[nodiscard]] dwell_status try_stage(const char* name, const std::string& text) const {
    const Pipeline pipeline = with_kernels(context(), text, {{name, kKernels}});
    return dwell_run(pipeline.id(), Buffer(context(), gray_).id(), Buffer(context(), gray_).id());
  }

  const Image gray_ = noise({kU8, 64, 32, 1}, 1);
};

TEST_F(KernelTraps, AnIntegerThatIsNotTheExtentDoesNotLetTheGridGrow) {
  constexpr int kPrime = 1031;
  const Buffer data(context(), Shape{kF32, 2 * kPrime, 1, 1});
  Kernel(context(), {"add", kKernels}).with(data.view(0, 0, kPrime, 1), 10).launch(kPrime);
  EXPECT_THAT(data.view(0, 0, kPrime, 1).download().samples(), Each(10));
  EXPECT_THAT(data.view(kPrime, 0, kPrime, 1).download().samples(), Each(0));
}

TEST_F(KernelTraps, CopyingOneGuardOntoAnotherShows) {
  const Context debug = Context(device(), {{"DWELL_DEBUG", "1"}});
  const Shape shape{kF32, 100, 1, 1};
  const Kernel kernel(debug, {"copy_one_more", kKernels});
  kernel.with(Buffer(debug, shape), Buffer(debug, shape), 100);
  EXPECT_TRUE(refused(kernel.try_launch(100), DWELL_ERROR_OVERRUN, {"'copy_one_more'", "past the end"}));
}

TEST_F(KernelTraps, BuffersThatShareAStrideArgumentNeedEqualStrides) {
  const Buffer wide(context(), Shape{kF32, 20, 8, 1});
  const Kernel kernel(context(), {"pitched", kKernels});
  const auto set = [&](int index, const Buffer& buffer) {
    check(dwell_kernel_set_strided(kernel.id(), index, buffer.id(), 2, DWELL_STRIDE_ELEMENTS));
  };
  set(0, wide.view(0, 0, 8, 8));
  set(1, Buffer(context(), Shape{kF32, 8, 8, 1}));
  EXPECT_TRUE(refused(kernel.try_launch(1), DWELL_ERROR_ARGUMENT, {"argument 0", "80 bytes", "equal strides"}));
  set(1, wide.view(10, 0, 8, 8));
  EXPECT_EQ(kernel.try_launch(1), DWELL_OK) << last_error();
}

TEST_F(KernelTraps, AStagesElementIsNoLargerThanAPixel) {
  EXPECT_TRUE(refused(try_stage("fours", "kernel(fours)"), DWELL_ERROR_TYPE, {"4 bytes", "64x32x1 u8"}));
}

TEST_F(KernelTraps, ATiledKernelHasToBeGivenItsBlock) {
  EXPECT_TRUE(refused(try_stage("tiled", "kernel(tiled, first=in)"), DWELL_ERROR_TYPE, {"only reads", "swapped"}));
  EXPECT_TRUE(refused(try_stage("tiled", "kernel(tiled, first=out)"), DWELL_ERROR_LAUNCH, {"shared memory", "block="}));
  EXPECT_TRUE(
      refused(try_stage("tiled", "kernel(tiled, first=out, block=[64, 32])"), DWELL_ERROR_LAUNCH, {"2048 threads"}));
  const Pipeline pipeline =
      with_kernels(context(), "kernel(tiled, first=out, block=[16, 8], shared=128)", {{"tiled", kKernels}});
  const Image mirrored = generate(gray_.shape(), [&](int64_t x, int64_t y, int c) { return gray_.at(x ^ 15, y, c); });
  EXPECT_TRUE(same_bits(pipeline.process(gray_), mirrored));
}

TEST_F(KernelTraps, KernelsOfOneSourceShareItsVariables) {
  if (is_sample()) GTEST_SKIP() << "a module on the fake GPU holds one kernel";
  const Buffer out(context(), Shape{kI32, 1, 1, 1});
  Kernel(context(), {"remember", kKernels}).with(42).launch(1);
  Kernel(context(), {"recall", kKernels}).with(out).launch(1);
  EXPECT_THAT(out.download().samples(), Each(42));
}

TEST_F(KernelTraps, AWaitingFrameWhoseWrappedBindingEndsDoesNotHoldUpTheFeed) {
  const Buffer own(context(), gray_);
  Buffer wrapped = Buffer::wrap(context(), device_address(own), gray_.shape());
  const Pipeline pipeline(context(), "map(v - @dark, type=u8)");
  pipeline.bind("dark", wrapped);
  const Feed feed(pipeline, gray_.shape(), 2, DWELL_FULL_DROP_OLDEST);
  feed.push(gray_, 0);
  feed.push(gray_, 1);
  wrapped.release();
  EXPECT_TRUE(refused(feed.try_push(gray_, 2, 0), DWELL_ERROR_HANDLE, {"wrapped"}));
  EXPECT_EQ(feed.pop(), 0);
  pipeline.bind("dark", own);
  feed.push(gray_, 3);
  EXPECT_TRUE(refused(feed.try_pop(kForEver), DWELL_ERROR_HANDLE, {"wrapped"}));
  EXPECT_EQ(feed.pop(), 3);
  EXPECT_EQ(feed.counter("frames_dropped"), 1);
}

}  // namespace
}  // namespace dwell::test
