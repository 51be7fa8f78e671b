// A GPU for which there is no NVRTC.
#include "checks/user_kernel.h"

namespace dwell::fake {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

class DriverOnly : public FakeGpu {
 protected:
  static inline const test::Settings kNoNvrtc{{"DWELL_NVRTC", "/absent/libnvrtc.so.13"}};

  static std::string gpu_info(const char* key) {
    return test::read_text([&](auto... outs) { return dwell_device_info(1, key, outs...); });
  }
};

TEST_F(DriverOnly, HasBuffersCopiesPinnedMemoryTimersAndSharing) {
  const test::Context gpu("cuda", kNoNvrtc);
  const test::Image image = test::noise({test::Type::kU16, 12, 5, 3}, 1);
  const test::Pinned pinned(gpu, 4096);
  test::Handle timer;
  test::check(dwell_timer_create(gpu.id(), timer.out()));
  test::check(dwell_timer_start(timer.id()));
  const test::Buffer source(gpu, image);
  const test::Buffer copy(gpu, image.shape());
  test::check(dwell_copy(source.id(), copy.id()));
  test::check(dwell_timer_stop(timer.id()));
  double milliseconds = -1;
  test::check(dwell_timer_elapsed(timer.id(), &milliseconds));
  EXPECT_GE(milliseconds, 0);
  uint64_t address = 0;
  test::check(dwell_buffer_address(copy.id(), &address, nullptr));
  EXPECT_TRUE(test::same_bits(test::Buffer::wrap(gpu, address, image.shape()).download(), image));
}

TEST_F(DriverOnly, WhatNeedsACompilerNamesTheCauseAndBothWaysOutAndAutoTakesTheCpu) {
  struct Case {
    Machine machine;
    test::Settings settings;
    const char* cause;
  };
  for (const auto& [machine, settings, cause] :
       {Case{{}, kNoNvrtc, "NVRTC.*/absent/libnvrtc.so.13"}, Case{{.driver_version = 12080}, {}, "NVRTC.*driver"},
        Case{{.architecture = 61}, {}, "6\\.1"}}) {
    restart(machine);
    const test::ScopedSettings scope(settings);
    const auto says_all =
        AllOf(ContainsRegex(cause), HasSubstr("pip install"), HasSubstr("dwell compile"), HasSubstr("nvcc"));
    const test::Context gpu("cuda");
    for (const test::AbiError& error :
         {error_of([&] { (void)computes(gpu, kErode); }), error_of([&] { UserKernel(gpu, kAdd, "add"); })}) {
      EXPECT_EQ(error.status(), DWELL_ERROR_NO_DEVICE);
      EXPECT_THAT(error.what(), says_all);
    }
    EXPECT_EQ(gpu.counter("compilations"), 0);
    EXPECT_EQ(gpu_info("opens"), "yes");
    EXPECT_THAT(gpu_info("problem"), AllOf(says_all, HasSubstr("runs bundles")));
    const test::Context automatic("auto");
    EXPECT_THAT(automatic.info("fallback"), says_all);
    EXPECT_TRUE(computes(automatic, kErode));
  }
}

}  // namespace
}  // namespace dwell::fake
