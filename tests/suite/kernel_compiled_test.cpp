// Kernels that nvcc has compiled, in contexts that have no NVRTC.
#include "suite/kernel_fixture.h"
#include "support/feed.h"
#include "support/own_code.h"

namespace dwell::test {
namespace {

using enum Type;

class DriverOnlyTest : public GpuTest {
 protected:
  void SetUp() override {
    GpuTest::SetUp();
    if (IsSkipped()) return;
    if (device_image("kernels.ptx").empty()) GTEST_SKIP() << "the build had no nvcc";
    gpu_ = open({});
  }

  static Context open(Settings settings) {
    settings.insert(settings.end(), {"DWELL_NVRTC", "/nonexistent"});
    return Context(device(), settings);
  }

  static Pipeline staged(const Context& context, const std::string& text, const Kernel& kernel) {
    Pipeline pipeline(context, text);
    check(dwell_pipeline_bind_kernel(pipeline.id(), "k", kernel.id()));
    return pipeline;
  }

  static testing::AssertionResult throws(const std::function<void()>& call, dwell_status wanted,
                                         std::initializer_list<std::string_view> words) {
    try {
      call();
    } catch (const AbiError& error) {
      return refused(error.status(), wanted, words);
    }
    return refused(DWELL_OK, wanted, words);
  }

  [[nodiscard]] const Context& gpu() const { return *gpu_; }

 private:
  std::optional<Context> gpu_;
};

// The parameter is a file of tests/images, or a kind of handle.
class CompiledKernel : public DriverOnlyTest, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    DriverOnlyTest::SetUp();
    if (IsSkipped()) return;
    if (GetParam().starts_with("CU")) own_.emplace();
    if (GetParam() == "cubin" && throws([&] { (void)make("add", ""); }, DWELL_ERROR_COMPILE, {"no code for this GPU"}))
      GTEST_SKIP() << "the cubin is for another GPU";
  }

  [[nodiscard]] Kernel make(const std::string& name, const char* symbol, const Context* context = nullptr) const {
    const Context& owner = context != nullptr ? *context : gpu();
    if (!own_) return Kernel::load(owner, device_image("kernels." + GetParam()), name);
    return GetParam() == "CUkernel" ? Kernel::wrap(owner, own_->kernel(symbol), DWELL_CUDA_KERNEL, name.c_str())
                                    : Kernel::wrap(owner, own_->function(symbol), DWELL_CUDA_FUNCTION, name.c_str());
  }

  static bool has_ptx() { return GetParam() == "ptx" || GetParam() == "plain.fatbin"; }
  static bool can_be_read() { return has_ptx() || GetParam() == "cubin"; }

 private:
  std::optional<OwnCode> own_;
};

INSTANTIATE_TEST_SUITE_P(, CompiledKernel,
                         testing::Values("ptx", "cubin", "plain.fatbin", "packed.fatbin", "CUkernel", "CUfunction"));

TEST_P(CompiledKernel, RunsNoThreadOutsideItsExtentAndTakesVariables) {
  const Kernel add = make("add", "_Z3addPff");
  const float bias = 3;
  check(dwell_kernel_set_variable(add.id(), "bias", &bias, sizeof bias));
  for (const int count : {1, 256, 1031, 2500}) {
    const Image values = whole_numbers(count + 300);
    const Buffer buffer(gpu(), values);
    add.with(buffer, 7).launch(count);
    const Image expected =
        generate(values.shape(), [&](int64_t x, int64_t, int) { return values.at(x, 0, 0) + (x < count ? 10 : 0); });
    EXPECT_TRUE(same_bits(buffer.download(), expected)) << count;
  }
  EXPECT_EQ(add.info("digest").size(), GetParam().starts_with("CU") ? 0U : 32U);
  EXPECT_EQ(gpu().counter("compilations"), 0);
  EXPECT_TRUE(refused(make("tiled", "_Z5tiledPf").with(Buffer(gpu(), whole_numbers(64))).try_launch(64),
                      DWELL_ERROR_LAUNCH, {"shared memory"}));
}

TEST_P(CompiledKernel, AWrongCountTypeOrSizeIsRefusedByName) {
  const Kernel mix = make("mix", "_Z3mixP6float24Lineh");
  const std::string_view title = "mix(float2*, struct[16 bytes], unsigned char)";
  const Buffer pairs(gpu(), Shape{kF32, 4, 1, 2});
  const struct {
    float slope;
    double offset;
  } line{2, 5};
  EXPECT_TRUE(refused(mix.try_set(3, 1), DWELL_ERROR_ARGUMENT, {title, "3 arguments"}));
  EXPECT_TRUE(
      refused(mix.try_set(0, Buffer(gpu(), Shape{kI32, 4, 1, 2})), DWELL_ERROR_TYPE, {title, "argument 0", "i32"}));
  EXPECT_TRUE(refused(mix.try_set(0, 1.0), DWELL_ERROR_TYPE, {title, "a pointer"}));
  EXPECT_TRUE(refused(mix.try_set(2, pairs), DWELL_ERROR_TYPE, {title, "not a pointer"}));
  EXPECT_TRUE(refused(mix.try_set(2, 256), DWELL_ERROR_ARGUMENT, {title, "0 to 255"}));
  EXPECT_TRUE(refused(mix.try_set(2, 0.5), DWELL_ERROR_ARGUMENT, {title, "whole"}));
  EXPECT_TRUE(refused(dwell_kernel_set_bytes(mix.id(), 1, &line, 12), DWELL_ERROR_SIZE, {title, "has 16"}));
  mix.set(0, pairs);
  mix.set(2, 200);
  EXPECT_TRUE(refused(mix.try_launch(4), DWELL_ERROR_UNSET, {title, "argument 1"}));
  check(dwell_kernel_set_bytes(mix.id(), 1, &line, sizeof line));
  mix.launch(4);
  EXPECT_EQ(pairs.download().at(3, 0, 1), 205);
}

TEST_P(CompiledKernel, AnExternCKernelIsNeverGivenAValueOfTheWrongKind) {
  const Image values = whole_numbers(100);
  const Buffer buffer(gpu(), values);
  const Kernel bare = make("plain_add", "plain_add");
  EXPECT_TRUE(refused(bare.try_set(1, buffer), DWELL_ERROR_TYPE, {"argument 1 of plain_add"}));
  EXPECT_TRUE(refused(bare.try_set(0, 1.5), DWELL_ERROR_TYPE, {"argument 0 of plain_add"}));
  if (has_ptx()) {
    EXPECT_TRUE(refused(bare.try_set(2, 0.5), DWELL_ERROR_ARGUMENT, {"whole"}));
    EXPECT_TRUE(refused(bare.try_set(2, -1), DWELL_ERROR_ARGUMENT, {"sign", "declaration"}));
    EXPECT_TRUE(refused(bare.try_set(0, Buffer(gpu(), Shape{kI32, 100, 1, 1})), DWELL_ERROR_TYPE, {"float*"}));
    bare.with(buffer, 10, 100.0).launch(100);
  } else {
    EXPECT_TRUE(refused(bare.try_set(1, 10), DWELL_ERROR_TYPE, {"only its size", "declaration"}));
    EXPECT_TRUE(refused(bare.try_set(2, 100.0), DWELL_ERROR_TYPE, {"only its size", "declaration"}));
    make("plain_add(float* data, double amount, int count)", "plain_add").with(buffer, 10, 100.0).launch(100);
  }
  EXPECT_TRUE(same_bits(buffer.download(), added(values, 10)));
  EXPECT_TRUE(throws([&] { (void)make("plain_add(float*, float, int)", "plain_add"); }, DWELL_ERROR_TYPE,
                     {"parameter 1", "8 bytes"}));
  EXPECT_TRUE(
      throws([&] { (void)make("plain_add(float*, double)", "plain_add"); }, DWELL_ERROR_TYPE, {"declares 2", "has 3"}));
  EXPECT_TRUE(throws([&] { (void)make("subtract", "plain_add"); }, DWELL_ERROR_ARGUMENT, {"'subtract'", "plain_add"}));
}

TEST_P(CompiledKernel, IsAStageInRepeatAndInFeeds) {
  const Image image = noise({kU8, 37, 11, 1}, 1);
  for (const auto& [name, symbol, indices] :
       {std::tuple("roll", "_Z4rollPKhPhiii", "xy"), {"flat", "_Z4flatPKhPhiii", "x"}}) {
    const Kernel kernel = make(name, symbol);
    if (!can_be_read()) {
      EXPECT_TRUE(throws([&] { (void)staged(gpu(), "kernel(k, [2])", kernel).process(image); }, DWELL_ERROR_LAUNCH,
                         {"indices=xy"}));
    }
    const std::string option = can_be_read() ? "" : std::string(", indices=") + indices;
    const Pipeline pipeline = staged(gpu(), "repeat(5) { kernel(k, [$n]" + option + ") }", kernel);
    pipeline.set("n", 2);
    EXPECT_TRUE(same_bits(pipeline.process(image), rolled(image, 2, 5))) << name;
    const Feed feed(pipeline, image.shape(), 2);
    feed.push(image, 7);
    EXPECT_EQ(feed.pop(), 7);
    EXPECT_TRUE(same_bits(feed.read(image.shape()), rolled(image, 2, 5))) << name;
  }
}

TEST_P(CompiledKernel, IsAStageInAnyOrderOfParameters) {
  const Image pixels = noise({kU8, 37, 11, 4}, 1);
  const Kernel f1d = make("F1D", "_Z3F1DPjiiS_");
  if (!has_ptx()) {
    EXPECT_TRUE(throws([&] { (void)staged(gpu(), "kernel(k)", f1d).process(pixels); }, DWELL_ERROR_TYPE, {"places="}));
  }
  const char* text = has_ptx() ? "kernel(k, fill=input)" : "kernel(k, fill=input, places=[0, 3, 1, 2], indices=xy)";
  EXPECT_TRUE(same_bits(staged(gpu(), text, f1d).process(pixels), blurred(pixels, pixels)));

  const Image image = noise({kU8, 37, 11, 1}, 2);
  const Kernel roll =
      make(has_ptx() ? "plain_roll" : "plain_roll(int rows, uint8_t* out, int cols, const uint8_t* in)", "plain_roll");
  EXPECT_TRUE(same_bits(staged(gpu(), can_be_read() ? "kernel(k)" : "kernel(k, indices=xy)", roll).process(image),
                        rolled(image, 0)));
}

TEST_P(CompiledKernel, AStageThatWritesItsInputSparesTheSourceAndIsNamed) {
  const char* text = "kernel(k, places=[0, 3, 1, 2], indices=xy)";
  const char* symbol = "_Z12F1D_in_placePjiiS_";
  const Image pixels = noise({kU8, 37, 11, 4}, 1);
  const Buffer source(gpu(), pixels);
  const Buffer result(gpu(), pixels.shape());
  const Pipeline pipeline = staged(gpu(), text, make("F1D_in_place", symbol));
  EXPECT_EQ(dwell_run(pipeline.id(), source.id(), result.id()), has_ptx() ? DWELL_ERROR_RACE : DWELL_OK);
  EXPECT_TRUE(same_bits(source.download(), pixels));

  const Context debug = open({{"DWELL_DEBUG", "1"}});
  const Kernel racy = make("F1D_in_place", symbol, &debug);
  EXPECT_TRUE(throws([&] { (void)staged(debug, text, racy).process(pixels); }, DWELL_ERROR_RACE,
                     {"'F1D_in_place'", "its input"}));
  if (!has_ptx()) return;
  racy.with(Buffer(debug, pixels), 37, 11, Buffer(debug, pixels.shape()));
  EXPECT_TRUE(refused(racy.try_launch(37, 11), DWELL_ERROR_RACE, {"'F1D_in_place'", "argument 0"}));
}

TEST_P(CompiledKernel, TheDebugModeFindsAnOverrun) {
  const Context debug = open({{"DWELL_DEBUG", "1"}});
  const Kernel add = make("add", "_Z3addPff", &debug);
  add.with(Buffer(debug, whole_numbers(100)), 1).launch(100);
  EXPECT_TRUE(refused(add.try_launch(128), DWELL_ERROR_OVERRUN, {"'add'"}));
}

using CompiledCode = DriverOnlyTest;

TEST_F(CompiledCode, AnArrayIsSharedAmongBareAndCheckedLaunches) {
  const OwnCode own;
  const Image values = whole_numbers(1024);
  const Buffer array(gpu(), values);
  const Kernel negate = Kernel::wrap(gpu(), own.kernel("_ZN2ns5scaleIfEEvPKT_PS1_S1_"), DWELL_CUDA_KERNEL);
  for (int round = 1; round <= 20; ++round) {
    own.launch("_Z3addPff", 4, 256, device_address(array), static_cast<float>(round));
    negate.with(array, array, -1).launch(1024);
  }
  EXPECT_TRUE(same_bits(array.download(), generate(values.shape(), [&](int64_t x, int64_t, int) {
                          double value = values.at(x, 0, 0);
                          for (int round = 1; round <= 20; ++round) value = -(value + round);
                          return value;
                        })));
}

TEST_F(CompiledCode, WhatIsNoWholeImageIsRefused) {
  const std::string cubin = device_image("kernels.cubin");
  const auto load = [&](const std::string& image) { return [&, image] { Kernel::load(gpu(), image, "add"); }; };
  EXPECT_TRUE(throws(load(""), DWELL_ERROR_SIZE, {"image_bytes"}));
  EXPECT_TRUE(throws(load(kAdd.text), DWELL_ERROR_ARGUMENT, {"no PTX, cubin or fatbin", "dwell_kernel_create"}));
  EXPECT_TRUE(throws(load(cubin.substr(0, cubin.size() - 1)), DWELL_ERROR_ARGUMENT, {"cut short"}));
  EXPECT_TRUE(throws(load(device_image("kernels.fatbin").substr(0, 999)), DWELL_ERROR_ARGUMENT, {"cut short"}));
  EXPECT_TRUE(throws([&] { Kernel::wrap(gpu(), 0, DWELL_CUDA_KERNEL); }, DWELL_ERROR_ARGUMENT, {"function is 0"}));
  EXPECT_TRUE(throws([&] { Kernel::wrap(gpu(), 8, 0); }, DWELL_ERROR_ARGUMENT, {"kind is 0"}));
}

}  // namespace
}  // namespace dwell::test
