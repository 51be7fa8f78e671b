// What is read from nvcc's real output, with no driver.
#include "cuda/user/compiled.h"

#include <gmock/gmock.h>

#include "../support/images.h"
#include "base/error.h"
#include "runtime/user/signature.h"

namespace dwell::cuda {
namespace {

using test::device_image;
using testing::AllOf;
using testing::HasSubstr;

class NvccOutput : public testing::Test {
 protected:
  void SetUp() override {
    if (device_image("survey.ptx").empty()) GTEST_SKIP() << "the build had no nvcc";
  }

  static std::unique_ptr<backend::UserKernel> read(const std::string& file, const std::string& name,
                                                   int capability = 90) {
    const std::string bytes = device_image(file);
    const CompiledImage image(bytes, capability);
    const Declaration wanted = Declaration::parse(name);
    const std::string symbol = find_symbol(image.symbols().value_or(std::vector<std::string>{}), wanted);
    auto kernel = std::make_unique<backend::UserKernel>();
    kernel->name = Declaration::of_symbol(symbol).name;
    image.learn(symbol, wanted, *kernel);
    return kernel;
  }

  static std::string signature(const std::string& file, const std::string& name, int capability = 90) {
    try {
      return runtime::signature_of(*read(file, name, capability));
    } catch (const Error& error) {
      return error.what();
    }
  }
};

TEST_F(NvccOutput, AMangledNameGivesTheTypes) {
  const std::string first =
      "typed<float, 3>(const float*, uchar4*, const unsigned long long*, float*, void**, const void*, struct[2 "
      "bytes]*, struct[16 bytes], ";
  const std::string last = ", float3, bool, char, signed char, unsigned short, long long)";
  EXPECT_EQ(signature("survey.ptx", "typed<float,3>"), first + "integer[2 bytes]" + last);
  EXPECT_EQ(signature("survey.90.cubin", "typed<float, 3>"), first + "struct[2 bytes]" + last);
  for (const char* file : {"kernels.ptx", "kernels.cubin", "kernels.fatbin", "kernels.plain.fatbin"}) {
    EXPECT_EQ(signature(file, "ns::scale<float>"), "ns::scale<float>(const float*, float*, float)") << file;
    EXPECT_EQ(signature(file, "_Z3addPff"), "add(float*, float)") << file;
  }
}

TEST_F(NvccOutput, AKernelIsFoundByNameAndAnOverloadByItsParameters) {
  for (const char* file : {"survey.ptx", "survey.90.cubin"}) {
    EXPECT_EQ(signature(file, "hidden"), "hidden(int*)");
    EXPECT_EQ(signature(file, "__global__ void twice(int* values, int count);"), "twice(int*, int)");
    EXPECT_THAT(signature(file, "twice"), AllOf(HasSubstr("several"), HasSubstr("twice(float*); twice(int*, int)")));
    EXPECT_THAT(signature(file, "twice(double*)"), HasSubstr("no such kernel"));
    EXPECT_THAT(signature(file, "thrice"), AllOf(HasSubstr("no such kernel"), HasSubstr("along_x; ")));
  }
}

TEST_F(NvccOutput, AnExternCKernelHasWhatItsCodeTellsAndItsDeclarationAdds) {
  EXPECT_EQ(signature("survey.ptx", "untyped"),
            "untyped(const integer[4 x 1 byte]*, double*, double, integer[8 bytes], float, unknown[8 bytes], struct[16 "
            "bytes])");
  EXPECT_EQ(signature("survey.90.cubin", "along_xy"), "along_xy(unknown[8 bytes], unknown[4 bytes])");
  for (const char* file : {"survey.ptx", "survey.90.cubin"}) {
    EXPECT_EQ(
        signature(file,
                  "untyped(const uchar4* __restrict__ in, double out[], double, std::int64_t n, float, size_t, Pair)"),
        "untyped(const uchar4*, double*, double, long long, float, unsigned long long, struct[16 bytes])");
    EXPECT_THAT(signature(file, "along_xy(float*)"), HasSubstr("declares 1 parameters, but the compiled kernel has 2"));
    EXPECT_THAT(signature(file, "along_xy(float*, size_t)"), AllOf(HasSubstr("parameter 1"), HasSubstr("4 bytes")));
  }
  EXPECT_THAT(signature("survey.ptx", "along_xy(float*, float)"), HasSubstr("an integer"));
  EXPECT_THAT(signature("survey.ptx", "along_xy(double, int)"), HasSubstr("a pointer"));
}

TEST_F(NvccOutput, MachineCodeTellsWhatThePtxDoes) {
  int compared = 0;
  for (const int architecture : {75, 86, 90, 100, 120}) {
    const std::string file = fmt::format("survey.{}.cubin", architecture);
    if (device_image(file).empty()) continue;
    for (const char* name : {"along_x", "along_xy", "along_z", "along_xyz", "fixed_block", "block_per_row", "shuffles",
                             "votes", "strides", "counts", "dynamic_shared", "untyped"}) {
      SCOPED_TRACE(file + " " + name);
      const backend::ThreadUse wanted = read("survey.ptx", name)->use;
      const backend::ThreadUse found = read(file, name, architecture)->use;
      EXPECT_TRUE(found.known);
      EXPECT_EQ(found.reads, wanted.reads);
      EXPECT_EQ(found.warps, wanted.warps);
      EXPECT_EQ(found.shared_memory, wanted.shared_memory);
      ++compared;
    }
  }
  EXPECT_GE(compared, 36);
  EXPECT_EQ(signature("survey.debug.cubin", "twice(float*)"), "twice(float*)");
}

TEST_F(NvccOutput, AFatbinGivesItsBestPartThatIsNotCompressed) {
  const std::string plain = device_image("kernels.plain.fatbin");
  const std::string packed = device_image("kernels.packed.fatbin");
  EXPECT_THAT(std::string(CompiledImage(plain, 90).ptx()), HasSubstr(".entry plain_add"));
  EXPECT_TRUE(CompiledImage(plain, 90).has_cubin());
  EXPECT_FALSE(CompiledImage(plain, 120).has_cubin());
  EXPECT_THAT(CompiledImage(packed, 86).contents(), AllOf(HasSubstr("sm_90"), HasSubstr("PTX for compute_75")));
  EXPECT_FALSE(CompiledImage(packed, 90).symbols());
}

TEST_F(NvccOutput, CodeThatCannotRunIsRefusedWithWhatItIs) {
  EXPECT_THAT(signature("kernels.cubin", "add", 120), AllOf(HasSubstr("is sm_120"), HasSubstr("it has sm_90")));
  EXPECT_THAT(signature("survey.86.cubin", "hidden", 80), HasSubstr("it has sm_86"));
  EXPECT_EQ(signature("survey.86.cubin", "hidden", 89), "hidden(int*)");
  EXPECT_THAT(signature("kernels.ptx", "add", 61), HasSubstr("PTX for compute_75"));
  EXPECT_THAT(signature("survey.relocatable.cubin", "along_x"), HasSubstr("-rdc"));
  EXPECT_THAT(signature("../dwell_core_tests", "add"), HasSubstr("for the host"));
}

TEST_F(NvccOutput, AnImageThatIsCutAnywhereIsRefused) {
  for (const char* file : {"kernels.cubin", "kernels.fatbin", "kernels.plain.fatbin", "kernels.packed.fatbin"}) {
    const std::string whole = device_image(file);
    for (size_t bytes = 0; bytes < whole.size(); bytes += bytes < 200 || bytes + 200 > whole.size() ? 1 : 37)
      ASSERT_THROW(CompiledImage(whole.substr(0, bytes), 90), Error) << file << " at " << bytes;
  }
  // PTX that is cut between kernels is whole, with fewer of them.
  const std::string text = device_image("kernels.ptx");
  for (size_t bytes = text.rfind(".entry") + 6; bytes <= text.rfind('}'); bytes += 7)
    ASSERT_THROW(CompiledImage(text.substr(0, bytes), 90), Error) << bytes;
}

}  // namespace
}  // namespace dwell::cuda
