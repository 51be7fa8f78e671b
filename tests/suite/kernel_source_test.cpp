// Compiling a user's source: names, options, headers, errors and the cache.
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "suite/kernel_fixture.h"

namespace dwell::test {
namespace {

using enum Type;
using testing::ElementsAre;
using testing::HasSubstr;

// Its name has a space.
class TemporaryFolder {
 public:
  TemporaryFolder() {
    if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot make " + path_);
  }
  ~TemporaryFolder() { std::filesystem::remove_all(path_); }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }
  void write(const std::string& name, const std::string& text) const { std::ofstream(path_ + "/" + name) << text; }

 private:
  std::string path_ = std::filesystem::temp_directory_path() / "dwell test XXXXXX";
};

class KernelSource : public GpuTest {
 protected:
  // What one thread of a kernel that takes a double* writes.
  [[nodiscard]] std::vector<double> results(const Source& source, int64_t count, const char* options = nullptr) const {
    const Buffer out(context(), Shape{kF64, count, 1, 1});
    Kernel(context(), source, options).with(out).launch(1);
    return out.download().samples();
  }

  [[nodiscard]] dwell_status try_create(const char* text, const char* name, const char* options = nullptr) const {
    dwell_kernel out = 11;
    const dwell_status status = dwell_kernel_create(context().id(), text, name, options, &out);
    EXPECT_EQ(out != 11, status == DWELL_OK);
    return status;
  }
};

TEST_F(KernelSource, ExternCRunsUnchanged) {
  const Image numbers = whole_numbers(1000);
  const Buffer data(context(), numbers);
  const Kernel add(context(), kAdd);
  add.with(data, 10, 1000).launch(1000);
  EXPECT_TRUE(same_bits(data.download(), added(numbers, 10)));
  EXPECT_EQ(add.info("name"), "add");
  EXPECT_EQ(add.info("signature"), "add(float*, float, int)");
  EXPECT_EQ(add.info("log"), "");
  EXPECT_TRUE(refused(dwell_kernel_info(add.id(), "source", nullptr, 0, nullptr), DWELL_ERROR_ARGUMENT, {"signature"}));
}

TEST_F(KernelSource, TemplateInANamespaceIsNamedWithItsArguments) {
  constexpr const char* kText = R"(
namespace lab::optics {
template <class T, int kFactor>
__global__ void multiple(T* out) {
  if constexpr (kFactor > 0) out[0] = T(kFactor) / 2;
}
}
#ifndef __CUDACC_RTC__
#include <iostream>
int main() { std::cout << "host code\n"; }
#endif)";
  const Source halves{"lab::optics::multiple<double, 3>", kText};
  EXPECT_THAT(results(halves, 1), ElementsAre(1.5));
  EXPECT_EQ(Kernel(context(), halves).info("signature"), "lab::optics::multiple<double, 3>(double*)");
  EXPECT_TRUE(refused(try_create(kText, "lab::optics::multiple"), DWELL_ERROR_COMPILE, {"template arguments"}));
  if (is_sample()) return;
  const Buffer whole(context(), Shape{kI32, 1, 1, 1});
  Kernel(context(), {"lab::optics::multiple<int, 9>", kText}).with(whole).launch(1);
  EXPECT_THAT(whole.download().samples(), ElementsAre(4));
}

TEST_F(KernelSource, StandardHeadersNeedNoToolkit) {
  constexpr Source kStandard{"standard", R"(
#include <assert.h>
#include <cuda.h>
#include <cuda_runtime.h>
#include <device_launch_parameters.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

__global__ void standard(double* out) {
  assert(out != NULL);
  out[0] = sizeof(std::uint8_t) + sizeof(int16_t) + sizeof(std::uint32_t) + sizeof(int64_t) + sizeof(std::size_t);
  out[1] = UINT16_MAX;
  out[2] = INT_MIN;
  out[3] = FLT_EPSILON;
  out[4] = std::sqrt(out[1] + 1) + std::abs(-3) + floorf(M_PI);
  if (out[0] == 0) printf("not reached\n");
})"};
  EXPECT_THAT(results(kStandard, 5), ElementsAre(23, 65535, INT32_MIN, 0x1p-23, 262));
}

TEST_F(KernelSource, ToolkitHeadersAreFoundWhereInstalled) {
  if (on_fake_gpu()) GTEST_SKIP() << "the toolkit's device code needs a real GPU";
  constexpr Source kToolkit{"toolkit", R"(
#include <cstdint>
#include <cooperative_groups.h>
#include <cuda_fp16.h>
#include <cuda/std/array>
#include <limits>
#include <type_traits>

__global__ void toolkit(double* out) {
  out[0] = __half2float(__float2half(2049.0f));
  out[1] = cooperative_groups::this_thread_block().size();
  out[2] = cuda::std::array<int, 3>{}.size();
  out[3] = std::numeric_limits<std::uint16_t>::max() + std::is_signed<float>::value;
})"};
  if (try_create("#include <cuda_fp16.h>\n__global__ void probe() {}", "probe") == DWELL_ERROR_COMPILE &&
      last_error().find("open source file") != std::string::npos) {
    GTEST_SKIP() << "the toolkit's headers are not installed";
  }
  EXPECT_THAT(results(kToolkit, 4), ElementsAre(2048, 1, 3, 65536));
}

TEST_F(KernelSource, OptionsGiveFoldersAndMacrosAndAChangedHeaderIsNoticed) {
  constexpr Source kConfigured{"configured", R"(
#include "settings.h"
__global__ void configured(double* out) {
  out[0] = kFromHeader;
  out[1] = SUM;
  out[2] = PLAIN;
})"};
  const TemporaryFolder folder;
  folder.write("settings.h", "#include \"inner.h\"\n");
  folder.write("inner.h", "constexpr int kFromHeader = 7;\n");
  const std::string options = "-I \"" + folder.path() + R"("  -D"SUM=1 + 2" -DPLAIN=5)";
  EXPECT_THAT(results(kConfigured, 3, options.c_str()), ElementsAre(7, 3, 5));
  EXPECT_TRUE(refused(try_create(kConfigured.text, kConfigured.name), DWELL_ERROR_COMPILE, {"settings.h", "-I"}));
  folder.write("inner.h", "constexpr int kFromHeader = 8;\n");
  EXPECT_THAT(results(kConfigured, 3, options.c_str()), ElementsAre(8, 3, 5));
  if (is_sample()) return;
  EXPECT_THAT(results(kConfigured, 3, (options + "0").c_str()), ElementsAre(8, 3, 50));
}

TEST_F(KernelSource, KernelWithoutParametersRunsAndKeepsItsWarnings) {
  const Kernel idle(context(), {"idle", "__global__ void idle() {\n  int forgotten;\n}"});
  EXPECT_EQ(idle.info("signature"), "idle()");
  EXPECT_THAT(idle.info("log"), testing::AllOf(HasSubstr("forgotten"), HasSubstr("(2)")));
  EXPECT_TRUE(refused(idle.try_set(0, 1), DWELL_ERROR_ARGUMENT, {"idle()", "0 arguments"}));
  idle.launch(1);
  check(dwell_sync(context().id()));
  EXPECT_EQ(context().counter("launches"), 1);
}

TEST_F(KernelSource, ErrorCarriesTheLogWithTheUsersLineNumbers) {
  const char* text = "#include <cstdint>\n\n__global__ void broken(int* out) {\n  out[0] = misspelt;\n}\n";
  EXPECT_TRUE(refused(try_create(text, "broken"), DWELL_ERROR_COMPILE, {"'broken'", "(4): error", "misspelt"}));
  EXPECT_TRUE(refused(try_create("#include <iostream>\n__global__ void k() {}", "k"), DWELL_ERROR_COMPILE,
                      {"host code", "__CUDACC_RTC__"}));
}

TEST_F(KernelSource, NameMustBeOneGlobalFunction) {
  const char* text = R"(
__global__ void twice(int*) {}
__global__ void twice(float*) {}
__device__ void helper(int*) {})";
  EXPECT_TRUE(refused(try_create(text, "thrice"), DWELL_ERROR_COMPILE, {"'thrice'", "__global__"}));
  EXPECT_EQ(last_error().find("dwell_probe"), std::string::npos) << last_error();
  EXPECT_TRUE(refused(try_create(text, "twice"), DWELL_ERROR_COMPILE, {"'twice'", "overloaded"}));
  EXPECT_TRUE(refused(try_create(text, "helper"), DWELL_ERROR_COMPILE, {"'helper'", "__global__"}));
  EXPECT_TRUE(refused(try_create(text, ""), DWELL_ERROR_ARGUMENT, {"name"}));
}

TEST_F(KernelSource, WrongOptionsAndNullsAreRefused) {
  const int64_t handles = context().counter("live_handles");
  EXPECT_TRUE(refused(try_create(kAdd.text, "add", "--no-such-option"), DWELL_ERROR_COMPILE, {"--no-such-option"}));
  EXPECT_TRUE(refused(try_create(kAdd.text, "add", "-D\"OPEN=1"), DWELL_ERROR_ARGUMENT, {"options", "quote"}));
  EXPECT_TRUE(refused(try_create(kAdd.text, "add", "-arch=sm_75"), DWELL_ERROR_ARGUMENT, {"-arch=sm_75"}));
  EXPECT_TRUE(refused(try_create(nullptr, "add"), DWELL_ERROR_ARGUMENT, {"source"}));
  EXPECT_TRUE(refused(try_create(kAdd.text, nullptr), DWELL_ERROR_ARGUMENT, {"name"}));
  EXPECT_TRUE(
      refused(dwell_kernel_create(context().id(), kAdd.text, "add", "", nullptr), DWELL_ERROR_ARGUMENT, {"out"}));
  EXPECT_EQ(context().counter("live_handles"), handles);
}

TEST_F(KernelSource, IsCompiledOnceAndThenComesFromTheCache) {
  const TemporaryFolder cache;
  const ScopedSettings settings(Settings{{"DWELL_CACHE_DIR", cache.path()}});
  for (const int compilations : {1, 0}) {
    const Context own = fresh_context();
    Kernel(own, kAdd).release();
    const Kernel add = Kernel(own, kAdd).clone();
    const Buffer data(own, Shape{kF32, 2, 1, 1});
    add.with(data, 4, 2).launch(2);
    EXPECT_THAT(data.download().samples(), ElementsAre(4, 4));
    EXPECT_EQ(add.info("signature"), "add(float*, float, int)");
    EXPECT_TRUE(refused(add.try_launch(2, 2), DWELL_ERROR_LAUNCH, {"one index"}));
    EXPECT_EQ(own.counter("compilations"), compilations);
  }
}

TEST(KernelsOnTheCpu, AreRefusedWithAPointerToMap) {
  const Context cpu("cpu");
  const Shape shape{kU8, 4, 4, 1};
  const Buffer buffer(cpu, shape);
  const auto needs_gpu = [](dwell_status status) { return refused(status, DWELL_ERROR_NEEDS_GPU, {"GPU", "map"}); };
  uint64_t out = 11;
  EXPECT_TRUE(needs_gpu(dwell_kernel_create(cpu.id(), kAdd.text, kAdd.name, nullptr, &out)));
  EXPECT_TRUE(needs_gpu(dwell_buffer_address(buffer.id(), &out, nullptr)));
  EXPECT_TRUE(needs_gpu(dwell_buffer_wrap(cpu.id(), address_of(&out), DWELL_U8, 1, 1, 1, 0, &out)));
  EXPECT_TRUE(needs_gpu(dwell_context_stream(cpu.id(), &out)));
  EXPECT_TRUE(needs_gpu(dwell_order_after(cpu.id(), 0)));
  EXPECT_TRUE(needs_gpu(dwell_order_before(cpu.id(), 0)));
  EXPECT_TRUE(needs_gpu(dwell_pipeline_create(cpu.id(), "gray | repeat(2) { kernel(blur) }", &out)));
  EXPECT_EQ(out, 11U);
}

}  // namespace
}  // namespace dwell::test
