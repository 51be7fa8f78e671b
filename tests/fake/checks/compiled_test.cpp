// Compiled kernels on old drivers and on several GPUs.
#include "checks/fixture.h"
#include "support/kernel.h"
#include "support/own_code.h"

namespace dwell::fake {
namespace {

using test::device_image;
using test::Kernel;
using testing::AllOf;
using testing::HasSubstr;

class Compiled : public FakeGpu {
 protected:
  void SetUp() override {
    if (device_image("kernels.ptx").empty()) GTEST_SKIP() << "the build had no nvcc";
  }

  static double ten_added(const test::Context& context, const Kernel& add) {
    const test::Buffer buffer(context, test::Shape{test::Type::kF32, 5, 1, 1});
    add.with(buffer, 10).launch(5);
    return buffer.download().at(4, 0, 0);
  }

  static constexpr const char* kSymbol = "_Z3addPff";
};

TEST_F(Compiled, AnOldDriverRunsACubinAndNamesWhatItCannot) {
  restart({.driver_version = 12020});
  const test::Context gpu("cuda");
  const test::OwnCode own;
  EXPECT_EQ(ten_added(gpu, Kernel::load(gpu, device_image("kernels.cubin"), "add")), 10);
  EXPECT_THAT(error_of([&] { Kernel::wrap(gpu, own.kernel(kSymbol), DWELL_CUDA_KERNEL); }).what(),
              AllOf(HasSubstr("CUDA 12.2"), HasSubstr("550"), HasSubstr("load its cubin or PTX")));
  EXPECT_THAT(error_of([&] { Kernel::load(gpu, device_image("kernels.packed.fatbin"), "add"); }).what(),
              AllOf(HasSubstr("550"), HasSubstr("--no-compress")));
  if (device_image("kernels.ptx").find(".version 8.") != std::string::npos) return;
  const test::AbiError newer = error_of([&] { Kernel::load(gpu, device_image("kernels.ptx"), "add"); });
  EXPECT_EQ(newer.status(), DWELL_ERROR_COMPILE);
  EXPECT_THAT(newer.what(), HasSubstr("PTX is newer than the driver"));
}

TEST_F(Compiled, AnotherArchitectureTakesAFatbinsPtxButNoCubin) {
  restart({.architecture = 120});
  const test::Context gpu("cuda");
  const test::AbiError error = error_of([&] { Kernel::load(gpu, device_image("kernels.cubin"), "add"); });
  EXPECT_EQ(error.status(), DWELL_ERROR_COMPILE);
  EXPECT_THAT(error.what(), HasSubstr("-arch=sm_120"));
  EXPECT_EQ(driver_calls("cuModuleLoadData"), 0);
  for (const char* file : {"kernels.fatbin", "kernels.plain.fatbin"})
    EXPECT_EQ(ten_added(gpu, Kernel::load(gpu, device_image(file), "add")), 10) << file;
}

TEST_F(Compiled, AnImageIsLoadedOnce) {
  const test::Context gpu("cuda");
  for (const char* name : {"add", "roll", "add"}) Kernel::load(gpu, device_image("kernels.cubin"), name);
  EXPECT_EQ(live_resources().modules, 1);
}

TEST_F(Compiled, AKernelSuitsEveryGpuAndAFunctionOnlyItsOwn) {
  restart({.gpus = 2});
  const test::Context second("cuda:1");
  const test::OwnCode on_first(0);
  EXPECT_EQ(ten_added(second, Kernel::wrap(second, on_first.kernel(kSymbol), DWELL_CUDA_KERNEL)), 10);
  const Kernel foreign = Kernel::wrap(second, on_first.function(kSymbol), DWELL_CUDA_FUNCTION);
  const test::AbiError error = error_of([&] { ten_added(second, foreign); });
  EXPECT_EQ(error.status(), DWELL_ERROR_LAUNCH);
  EXPECT_THAT(error.what(), AllOf(HasSubstr("'add'"), HasSubstr("cudaGetKernel")));
}

TEST_F(Compiled, TheCallersLibraryMayBeUnloadedBeforeTheKernelIsReleased) {
  const test::Context gpu("cuda");
  std::optional<test::OwnCode> own(std::in_place);
  Kernel add = Kernel::wrap(gpu, own->function(kSymbol), DWELL_CUDA_FUNCTION);
  EXPECT_EQ(ten_added(gpu, add), 10);
  own.reset();
  add.release();
  EXPECT_EQ(driver_calls("cuModuleUnload"), 0);
}

}  // namespace
}  // namespace dwell::fake
