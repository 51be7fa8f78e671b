// The debug mode's search for races.
#include "suite/feed_fixture.h"
#include "suite/kernel_fixture.h"

namespace dwell::test {
namespace {

using enum Type;
using testing::Each;
using testing::ElementsAre;

class KernelRace : public GpuTest {
 protected:
  void SetUp() override {
    GpuTest::SetUp();
    if (!IsSkipped()) debug_ = Context(device(), {{"DWELL_DEBUG", "1"}});
  }

  [[nodiscard]] const Context& debug() const { return *debug_; }
  [[nodiscard]] Buffer row(Type type, int64_t count) const { return {debug(), Shape{type, count, 1, 1}}; }

 private:
  std::optional<Context> debug_;
};

TEST_F(KernelRace, BlurThatCopiesBackIsNamedAtAnySize) {
  const Kernel racy(debug(), kF1D, "-DCOPY_BACK");
  const Kernel sound(debug(), kF1D);
  for (const auto& [width, height] : {std::pair(1, 4), {32, 16}, {37, 41}}) {
    const Image pixels = noise({kU8, width, height, 4}, 1);
    const Buffer image(debug(), pixels);
    const Buffer buffer(debug(), pixels.shape());
    check(dwell_set_label(image.id(), "photo"));
    sound.with(image, width, height, buffer).launch(width, height);
    EXPECT_TRUE(same_bits(buffer.download(), blurred(pixels, Image(pixels.shape()))));
    racy.with(image, width, height, buffer);
    EXPECT_TRUE(refused(racy.try_launch(width, height), DWELL_ERROR_RACE, {"'F1D'", "'photo'", "'image'"}));
    image.upload(pixels);
    EXPECT_TRUE(refused(racy.try_launch_grid({1, 1, 1}, {width, 4, 1}), DWELL_ERROR_RACE, {"'F1D'", "'photo'"}));
  }
}

TEST_F(KernelRace, StageThatCopiesBackIsRefusedInEveryMode) {
  for (const Context* owner : {&debug(), &context()}) {
    const Image pixels = noise({kU8, 37, 41, 4}, 1);
    const Buffer image(*owner, pixels);
    for (const char* text : {"repeat(100) { kernel(F1D) }", "kernel(F1D, first=in)"}) {
      const Pipeline pipeline(*owner, text);
      check(dwell_pipeline_bind_kernel(pipeline.id(), "F1D", Kernel(*owner, kF1D, "-DCOPY_BACK").id()));
      EXPECT_TRUE(refused(dwell_run(pipeline.id(), image.id(), image.id()), DWELL_ERROR_RACE, {"'F1D'", "'image'"}));
    }
    EXPECT_TRUE(
        same_bits(with_kernels(*owner, "kernel(F1D)", {kF1D}).process(pixels), blurred(pixels, Image(pixels.shape()))));
    EXPECT_TRUE(same_bits(image.download(), pixels));
  }
}

TEST_F(KernelRace, StageThatReadsItsResultAnEvenDistanceAwayIsNamed) {
  const Pipeline pipeline = with_kernels(debug(), "kernel(smear)", {{"smear", R"(
__global__ void smear(const unsigned char* in, unsigned char* out, int width, int height) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i] + (i < width ? 0 : out[i - width]);
})"}});
  const Buffer src(debug(), noise({kU8, 16, 5, 1}, 1));
  const Buffer dst(debug(), src.shape());
  check(dwell_set_label(dst.id(), "smeared"));
  EXPECT_TRUE(refused(dwell_run(pipeline.id(), src.id(), dst.id()), DWELL_ERROR_RACE, {"'smear'", "'smeared'"}));
}

TEST_F(KernelRace, BetweenBlocksThatUseSharedMemoryIsNamed) {
  const Kernel kernel(debug(), {"shift", R"(
__global__ void shift(int* data, int by, int count) {
  __shared__ int tile[64];
  const int i = blockIdx.x * 64 + threadIdx.x;
  tile[threadIdx.x] = data[(i + by) % count];
  __syncthreads();
  data[i] = tile[63 - threadIdx.x];
})"});
  const Image numbers = whole_numbers(128).stored(kI32);
  const Buffer data(debug(), numbers);
  check(kernel.with(data, 0, 128).try_launch_grid({2, 1, 1}, {64, 1, 1}));
  EXPECT_TRUE(same_bits(data.download(),
                        generate(data.shape(), [&](int64_t x, int64_t, int) { return numbers.at(x ^ 63, 0, 0); })));
  EXPECT_TRUE(refused(kernel.with(data, 1, 128).try_launch_grid({2, 1, 1}, {64, 1, 1}), DWELL_ERROR_RACE, {"'shift'"}));
}

TEST_F(KernelRace, SoundKernelChangesBuffersAndVariablesOnce) {
  const Kernel kernel(debug(), {"once", R"(
__device__ int calls;
__global__ void once(int* data, float* sum, int* seen) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  data[i] += 1;
  atomicAdd(sum, i == 0 ? 1e8f : 1.7f);
  if (i == 0) *seen = ++calls;
})"});
  const Buffer data = row(kI32, 1031);
  const Buffer sum = row(kF32, 1);
  const Buffer seen = row(kI32, 1);
  for (int i = 0; i < 2; ++i) kernel.with(data, sum, seen).launch(1031);
  EXPECT_THAT(data.download().samples(), Each(2));
  EXPECT_THAT(seen.download().samples(), ElementsAre(2));
  EXPECT_NEAR(sum.download().at(0, 0, 0), 2e8, 1e4);
}

TEST_F(KernelRace, PlacesThatAnAtomicHandsOutAreNoRace) {
  const Kernel kernel(debug(), {"gather", R"(
__global__ void gather(int* list, int* count) { list[atomicAdd(count, 1)] = blockIdx.x * blockDim.x + threadIdx.x; })"});
  const Buffer count = row(kI32, 1);
  kernel.with(row(kI32, 100), count).launch(100);
  EXPECT_THAT(count.download().samples(), ElementsAre(100));
}

TEST_F(KernelRace, MemoryBehindAStructIsChangedOnce) {
  const Kernel kernel(debug(), {"hidden", R"(
struct Job { int* data; };
__global__ void hidden(Job job, int* out) { out[threadIdx.x] = ++job.data[threadIdx.x]; })"});
  const Buffer data(debug(), Image({kI32, 8, 1, 1}));
  const uint64_t address = device_address(data);
  check(dwell_kernel_set_bytes(kernel.id(), 0, &address, sizeof address));
  kernel.set(1, row(kI32, 8));
  kernel.launch(8);
  EXPECT_THAT(data.download().samples(), Each(1));
}

}  // namespace
}  // namespace dwell::test
