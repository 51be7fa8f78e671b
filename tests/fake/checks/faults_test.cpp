// Machines that lack something, and forks.
#include <sys/wait.h>
#include <unistd.h>

#include "checks/fixture.h"

namespace dwell::fake {
namespace {

using test::AbiError;
using test::Context;
using testing::ContainsRegex;
using testing::HasSubstr;

TEST_F(FakeGpu, AnUnusableGpuIsRefusedWithItsCauseAndAutoFallsBack) {
  struct Case {
    Machine machine;
    test::Settings settings;
    const char* cause;
  };
  for (const auto& [machine, settings, cause] : {
           Case{{}, {{"DWELL_CUDA_DRIVER", "/absent/libcuda.so.1"}}, "driver.*/absent/libcuda.so.1"},
           Case{{}, {{"DWELL_CUDA_DRIVER", "libm.so.6"}}, "libm.so.6 has no cu[A-Z]"},
           Case{{.driver_version = 11040}, {}, "driver.*11\\.4"},
           Case{{.gpus = 0}, {}, "CUDA_ERROR_NO_DEVICE|no GPU"},
           Case{{.architecture = 52}, {}, "6\\.0 or newer"},
       }) {
    SCOPED_TRACE(cause);
    restart(machine);
    const test::ScopedSettings scope(settings);
    const AbiError error = error_of([] { const Context gpu("cuda"); });
    EXPECT_EQ(error.status(), DWELL_ERROR_NO_DEVICE);
    EXPECT_THAT(error.what(), ContainsRegex(cause));
    const Context fallback("auto");
    EXPECT_EQ(fallback.info("id"), "cpu");
    EXPECT_THAT(fallback.info("reason"), ContainsRegex(cause));
    EXPECT_EQ(live_resources(), Resources{});
  }
  restart();
  EXPECT_EQ(Context("auto").info("id"), "cuda:0");
  EXPECT_EQ(error_of([] { const Context gpu("cuda:1"); }).status(), DWELL_ERROR_NO_DEVICE);
}

TEST_F(FakeGpu, TheFallbackAndTheRefusalNameThePackageForThisDriverAndGpu) {
  const test::ScopedSettings absent({{"DWELL_NVRTC", std::string("/absent/libnvrtc.so")}});
  for (const auto& [machine, package] : {std::pair{Machine{}, "nvidia-cuda-nvrtc`"},
                                         {{.architecture = 75}, "nvidia-cuda-nvrtc`"},
                                         {{.architecture = 70}, "nvidia-cuda-nvrtc-cu12`"},
                                         {{.driver_version = 12080}, "nvidia-cuda-nvrtc-cu12`"}}) {
    restart(machine);
    EXPECT_THAT(Context("auto").info("fallback"), HasSubstr(package));
    EXPECT_THAT(error_of([] { (void)computes(Context("cuda"), kErode); }).what(), HasSubstr(package));
    std::array<char, 1024> problem{};
    test::check(dwell_device_info(1, "problem", problem.data(), problem.size(), nullptr));
    EXPECT_THAT(problem.data(), HasSubstr(package));
  }
}

TEST_F(FakeGpu, ThereIsAFallbackOnlyIfAutoLeavesAGpuUnused) {
  EXPECT_EQ(Context("auto").info("fallback"), "");
  restart({.architecture = 52});
  EXPECT_THAT(Context("auto").info("fallback"), HasSubstr("6.0 or newer"));
  restart({.driver_version = 11040});
  EXPECT_THAT(Context("auto").info("fallback"), HasSubstr("525 or newer"));
  EXPECT_EQ(Context("cpu").info("fallback"), "");
  EXPECT_EQ(Context("auto", {{"DWELL_DEVICE", "cpu"}}).info("fallback"), "");
  EXPECT_EQ(Context("auto", {{"CUDA_VISIBLE_DEVICES", "-1"}}).info("fallback"), "");
  restart({.driver_version = 11040, .gpus = 0});
  EXPECT_EQ(Context("auto").info("fallback"), "");
  restart();
  fail_driver_call(0, 803);
  EXPECT_THAT(Context("auto").info("fallback"), HasSubstr("kernel module"));
}

// The fake driver ends a forked child that calls it.
TEST_F(FakeGpu, AForkedChildGetsANamedErrorAndTheCpu) {
  const Context gpu("cuda");
  const test::Buffer buffer(gpu, test::noise({test::Type::kU8, 9, 7, 1}, 1));
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    EXPECT_EQ(error_of([&] { buffer.upload(test::Image({test::Type::kU8, 9, 7, 1})); }).status(), DWELL_ERROR_FORKED);
    EXPECT_EQ(error_of([] { const Context another("cuda"); }).status(), DWELL_ERROR_FORKED);
    const Context fallback("auto");
    EXPECT_THAT(fallback.info("reason"), HasSubstr("fork"));
    EXPECT_THAT(fallback.info("fallback"), HasSubstr("fork"));
    EXPECT_TRUE(computes(fallback, "erode(3)"));
    EXPECT_EQ(dwell_release_all(), DWELL_OK);
    std::exit(HasFailure() ? 1 : 0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_TRUE(does_varied_job(gpu));
}

}  // namespace
}  // namespace dwell::fake
