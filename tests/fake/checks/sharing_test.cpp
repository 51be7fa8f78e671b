// dwell beside other CUDA code, on a driver that runs nothing until it must.
#include "checks/user_jobs.h"

namespace dwell::fake {
namespace {

using test::Buffer;
using test::check;
using test::Context;
using testing::HasSubstr;

constexpr int32_t kOnes = 0x01010101;

// Keeps a GPU's primary context current, as the CUDA runtime does, and has a non-blocking stream and one integer there.
class OtherCode {
 public:
  explicit OtherCode(int device = 0) : device_(device) {
    cuInit(0);
    cuDevicePrimaryCtxRetain(&context, device);
    cuCtxPushCurrent_v2(context);
    cuStreamCreate(&own_stream_, 1);
    cuMemAlloc_v2(&memory, sizeof(int32_t));
    fill(memory, 0, stream());
    wait(stream());
  }
  ~OtherCode() {
    wait(stream());
    cuMemFree_v2(memory);
    cuStreamDestroy_v2(own_stream_);
    cuCtxPopCurrent_v2(nullptr);
    cuDevicePrimaryCtxRelease_v2(device_);
  }
  OtherCode(const OtherCode&) = delete;
  OtherCode& operator=(const OtherCode&) = delete;

  uint64_t stream() const { return test::address_of(own_stream_); }

  static void fill(uint64_t address, unsigned char byte, uint64_t stream) {
    EXPECT_EQ(cuMemsetD8Async(address, byte, sizeof(int32_t), reinterpret_cast<Handle>(stream)), kSuccess);
  }
  static void wait(uint64_t stream) { EXPECT_EQ(cuStreamSynchronize(reinterpret_cast<Handle>(stream)), kSuccess); }
  static int32_t read(uint64_t address, uint64_t stream) {
    int32_t value = 0;
    cuMemcpyDtoHAsync_v2(&value, address, sizeof value, reinterpret_cast<Handle>(stream));
    wait(stream);
    return value;
  }

  Handle context = nullptr;
  DevicePointer memory = 0;

 private:
  int device_;
  Handle own_stream_ = nullptr;
};

bool is_in_use(uint64_t address) { return queued_work_uses(test::bytes_at(address, 1).data(), 1); }

using Sharing = FakeGpu;

TEST_F(Sharing, OrderBeforeIsNeededAndWorks) {
  const OtherCode other;
  const Context gpu("cuda");
  const Buffer data = buffer_of(gpu, {1});
  const uint64_t address = address_of(data);
  const UserKernel add(gpu, kAdd, "add");
  add.with(data, 10, 1).launch(1);
  EXPECT_EQ(OtherCode::read(address, other.stream()), 1) << "without it, the stream runs ahead";
  {
    const HeldGpu held(Waits::kAreViolations);
    check(dwell_order_before(gpu.id(), other.stream()));
  }
  add.launch(1);
  check(dwell_order_before(gpu.id(), kPerThreadStream));
  EXPECT_EQ(OtherCode::read(address, other.stream()), 11) << "it must not wait for later work";
  EXPECT_EQ(OtherCode::read(address, kPerThreadStream), 21);
}

TEST_F(Sharing, TakingTheAddressOfEachEarlierResultWaitsOnlyAtFirst) {
  const Context gpu("cuda");
  const test::Pipeline pipeline(gpu, "running_sum");
  const Buffer source(gpu, test::Image({test::Type::kU8, 8, 48, 1}, 1));
  std::vector<Buffer> results;
  results.reserve(6);
  for (int frame = 0; frame < 6; ++frame) results.emplace_back(gpu, pipeline.output_shape(source.shape()));
  pipeline.run(source, results[0]);
  std::optional<HeldGpu> held;
  for (int frame = 1; frame < 6; ++frame) {
    if (frame == 3) held.emplace(Waits::kAreViolations);
    pipeline.run(source, results[frame]);
    address_of(results[frame - 1]);
  }
  held.reset();
  EXPECT_THAT(results.back().download().samples(), testing::Each(6));
}

TEST_F(Sharing, OrderAfterIsNeededAndWorks) {
  const OtherCode other;
  const Context gpu("cuda");
  const Buffer data = buffer_of(gpu, {1});
  OtherCode::fill(address_of(data), 1, other.stream());
  EXPECT_EQ(numbers_in(data, 1), Numbers{1}) << "without it, the context runs ahead";
  {
    const HeldGpu held(Waits::kAreViolations);
    check(dwell_order_after(gpu.id(), other.stream()));
    check(dwell_order_after(gpu.id(), kPerThreadStream));
  }
  UserKernel(gpu, kAdd, "add").with(data, 10, 1).launch(1);
  EXPECT_EQ(numbers_in(data, 1), Numbers{kOnes + 10});
}

TEST_F(Sharing, EveryStreamCanBeOrderedWithoutKnowingIt) {
  const OtherCode other;
  const Context gpu("cuda");
  const Buffer data = buffer_of(gpu, {1});
  OtherCode::fill(address_of(data), 1, other.stream());
  check(dwell_order_after(gpu.id(), UINT64_MAX));
  UserKernel(gpu, kAdd, "add").with(data, 10, 1).launch(1);
  check(dwell_order_before(gpu.id(), UINT64_MAX));
  EXPECT_EQ(OtherCode::read(address_of(data), other.stream()), kOnes + 10);
}

// A new buffer is cleared only when it is first needed, which here is after the stream has been ordered.
TEST_F(Sharing, AnAddressMayBeTakenAfterOrderBefore) {
  const OtherCode other;
  const Context gpu("cuda");
  const Buffer read(gpu, row_of(1));
  const Buffer written(gpu, row_of(1));
  check(dwell_order_before(gpu.id(), other.stream()));
  EXPECT_EQ(OtherCode::read(address_of(read), other.stream()), 0);
  OtherCode::fill(address_of(written), 1, other.stream());
  OtherCode::wait(other.stream());
  check(dwell_order_after(gpu.id(), other.stream()));
  EXPECT_EQ(numbers_in(written, 1), Numbers{kOnes});
}

TEST_F(Sharing, TheLegacyStreamAndTheContextsOwnNeedNoOrdering) {
  const OtherCode other;
  const Context gpu("cuda");
  const Buffer data = buffer_of(gpu, {1});
  const uint64_t address = address_of(data);
  const UserKernel add(gpu, kAdd, "add");
  uint64_t own = 0;
  check(dwell_context_stream(gpu.id(), &own));
  for (const uint64_t stream : {uint64_t{0}, uint64_t{kLegacyStream}, own}) {
    SCOPED_TRACE(stream);
    OtherCode::fill(address, 1, stream);
    add.with(data, 10, 1).launch(1);
    EXPECT_EQ(OtherCode::read(address, stream), kOnes + 10);
    OtherCode::fill(address, 0, stream);
    EXPECT_EQ(numbers_in(data, 1), Numbers{0});
    OtherCode::fill(address, 2, stream);
    EXPECT_TRUE(is_in_use(address));
    check(dwell_sync(gpu.id()));
    EXPECT_EQ(OtherCode::read(address, other.stream()), 2 * kOnes) << "dwell_sync has to wait for it";
  }
}

TEST_F(Sharing, WrapRefusesAnotherGpusPointer) {
  restart({.gpus = 2});
  const OtherCode other(1);
  const test::AbiError error = error_of([&] { wrap(Context("cuda:0"), other.memory, 1); });
  EXPECT_EQ(error.status(), DWELL_ERROR_ARGUMENT);
  EXPECT_THAT(error.what(), HasSubstr("address is on cuda:1"));
  const Context owner("cuda:1");
  EXPECT_EQ(numbers_in(wrap(owner, other.memory, 1), 1), Numbers{0});
}

TEST_F(Sharing, ReleasingAWrappedBufferWaitsForQueuedWork) {
  const OtherCode other;
  const Context gpu("cuda");
  test::Handle wrapped = wrap(gpu, other.memory, 1);
  const UserKernel add(gpu, kAdd, "add");
  add.with(wrapped, 10, 1).launch(1);
  EXPECT_TRUE(is_in_use(other.memory));
  wrapped.release();  // while the kernel still has it as an argument
  EXPECT_FALSE(is_in_use(other.memory));
  EXPECT_EQ(OtherCode::read(other.memory, other.stream()), 10);
}

TEST_F(Sharing, ReleasingAKernelOrAnOrdinaryBufferDoesNotWait) {
  const Context gpu("cuda");
  Buffer in = buffer_of(gpu, {3});
  const Buffer out(gpu, row_of(1));
  UserKernel step(gpu, kStep, "step");
  const int32_t scale = 2;
  check(dwell_kernel_set_variable(step.id(), "kScale", &scale, sizeof scale));
  {
    const HeldGpu held(Waits::kAreViolations);
    step.with(in, out, 1, 1, 1).launch(1);
    step.release();
    in.release();
  }
  const Buffer next = buffer_of(gpu, {100});  // in the released memory
  EXPECT_EQ(numbers_in(out, 1), Numbers{7});
}

TEST_F(Sharing, TheCallersContextStaysCurrent) {
  restart({.gpus = 2});
  const OtherCode other(1);
  for (const char* device : {"cuda:0", "cuda:1"}) {
    const Context gpu(device);
    do_kernel_job(gpu);
    do_sharing_job(gpu);
    EXPECT_EQ(error_of([&] { wrap(gpu, test::address_of(&gpu), 1); }).status(), DWELL_ERROR_ARGUMENT);
    EXPECT_EQ(current_context(), other.context);
    EXPECT_EQ(live_resources().pushes, 1);
  }
}

}  // namespace
}  // namespace dwell::fake
