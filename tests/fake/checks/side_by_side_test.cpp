// Compiling the kernels of a plan on several threads.
#include <atomic>
#include <latch>
#include <thread>

#include "checks/fixture.h"

namespace dwell::fake {
namespace {

using testing::HasSubstr;

// A wrapped border starts a pass. The last has the kernel of the one before it.
constexpr const char* kThreeKernels =
    "erode(2, 1) | dilate(3, 1, border=wrap) | erode(3, 1, border=wrap) | erode(3, 1, border=wrap)";

class SideBySide : public FakeGpu {
 protected:
  ~SideBySide() override {
    dwell_set_interrupt_check(0, 0);
    before_compiling(nullptr);
  }

  static test::Context open(int threads) { return test::Context("cuda", {{"DWELL_THREADS", std::to_string(threads)}}); }
};

TEST_F(SideBySide, AllKernelsAreUnderWayAtOnceAndEachIsCompiledOnce) {
  std::latch all(3);
  before_compiling([&] {
    all.arrive_and_wait();
    return true;
  });
  const test::Context gpu = open(3);
  EXPECT_TRUE(computes(gpu, kThreeKernels));
  EXPECT_EQ(nvrtc_compilations(), 3);
  EXPECT_EQ(gpu.counter("compilations"), 3);
  EXPECT_EQ(live_resources().modules, 3);
  restart();
  EXPECT_TRUE(computes(open(3), kThreeKernels));
  EXPECT_EQ(nvrtc_compilations(), 0);
}

TEST_F(SideBySide, OneThreadMeansTheCallers) {
  before_compiling([caller = std::this_thread::get_id()] { return std::this_thread::get_id() == caller; });
  EXPECT_TRUE(computes(open(1), kThreeKernels));
}

TEST_F(SideBySide, PipelinesOnTwoThreadsShareTheirKernels) {
  const test::Context gpu = open(2);
  std::thread other([&] { EXPECT_TRUE(computes(gpu, kThreeKernels)); });
  EXPECT_TRUE(computes(gpu, kThreeKernels));
  other.join();
  EXPECT_EQ(nvrtc_compilations(), 3);
}

TEST_F(SideBySide, AFailureOnAnotherThreadReachesTheCallerAndSparesTheRest) {
  std::latch all(3);
  std::atomic<int> others = 0;
  before_compiling([&, caller = std::this_thread::get_id()] {
    all.arrive_and_wait();
    return std::this_thread::get_id() == caller || ++others > 1;
  });
  const test::Context gpu = open(3);
  const test::AbiError error = error_of([&] { computes(gpu, kThreeKernels); });
  EXPECT_EQ(error.status(), DWELL_ERROR_COMPILE);
  EXPECT_THAT(error.what(), HasSubstr("refused a generated kernel"));
  before_compiling(nullptr);
  EXPECT_TRUE(computes(gpu, kThreeKernels));
  EXPECT_EQ(nvrtc_compilations(), 4);
}

TEST_F(SideBySide, AnInterruptionBeginsNoFurtherKernelAndKeepsTheFinished) {
  before_compiling([] {
    std::this_thread::sleep_for(std::chrono::milliseconds(250));  // no check is made before 200
    return true;
  });
  const test::Context gpu = open(1);
  int32_t (*const stop)(uint64_t) = [](uint64_t) { return 1; };
  test::check(dwell_set_interrupt_check(reinterpret_cast<uintptr_t>(stop), 0));
  EXPECT_EQ(error_of([&] { computes(gpu, kThreeKernels); }).status(), DWELL_ERROR_INTERRUPTED);
  EXPECT_EQ(nvrtc_compilations(), 1);
  test::check(dwell_set_interrupt_check(0, 0));
  EXPECT_TRUE(computes(gpu, kThreeKernels));
  EXPECT_EQ(nvrtc_compilations(), 3);
}

}  // namespace
}  // namespace dwell::fake
