// Bundles: which code a GPU takes from one, and their stored form.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstring>

#include "checks/fixture.h"
#include "files.h"
#include "support/feed.h"

namespace dwell::fake {
namespace {

using test::compile_bundle;
using test::Type;
using testing::AllOf;
using testing::HasSubstr;

constexpr const char* kFlip = "flip(vertical)";
constexpr int kDriverOfNvrtc = 13000 + 10 * kNvrtcMinor;

class Bundles : public FakeGpu {
 protected:
  static test::Context rig(test::Settings settings = {}) {
    settings["DWELL_NVRTC"] = "/nonexistent";
    return test::Context("cuda", settings);
  }

  static testing::AssertionResult runs(const test::Context& context, const std::string& bundle,
                                       const reference::Job& job, const test::Shape& shape = {Type::kU8, 9, 7, 1}) {
    const test::Pipeline pipeline = test::Pipeline::load(context, bundle);
    for (const auto& [name, value] : job.values) pipeline.set(name, value);
    for (const auto& [name, image] : job.inputs) pipeline.bind(name, test::Buffer(context, image));
    const test::Image input = test::noise(shape, 1);
    return test::same_bits(pipeline.process(input), reference::evaluate(job, input).image);
  }

  static std::string device_for(const std::string& bundle) {
    return test::read_text(
        [&](auto... outs) { return dwell_bundle_info_bytes(bundle.data(), std::ssize(bundle), "device", outs...); });
  }

  // With the checksum that its other bytes call for.
  static std::string resealed(std::string bundle) {
    const XXH128_hash_t hash = XXH3_128bits(bundle.data(), bundle.size() - 16);
    std::memcpy(&bundle[bundle.size() - 16], &hash.low64, 8);
    std::memcpy(&bundle[bundle.size() - 8], &hash.high64, 8);
    return bundle;
  }
};

TEST_F(Bundles, CompilingNeedsNoDriverAndAFileLoadsAsItsBytesDo) {
  const std::string bundle = compile_bundle(kFlip, "u8", "sm_90");
  EXPECT_EQ(driver_calls(), 0);
  const std::filesystem::path path = cache_folder() / "flip.dwellc";
  write_file(path, bundle);
  const test::Context gpu = rig();
  test::Handle pipeline;
  test::check(dwell_pipeline_load(gpu.id(), path.c_str(), pipeline.out()));
  EXPECT_EQ(dwell_pipeline_prepare(pipeline.id(), DWELL_U8, 5, 5, 1, "", nullptr, nullptr, nullptr, nullptr), DWELL_OK);
  EXPECT_TRUE(runs(test::Context("cpu"), bundle, {kFlip}, {Type::kF32, 4, 4, 3}));
  EXPECT_EQ(dwell_bundle_compile(kFlip, "u8", "90", (path / "below").c_str()), DWELL_ERROR_ARGUMENT);
  EXPECT_EQ(dwell_bundle_compile(kFlip, "u8", "91", path.c_str()), DWELL_ERROR_ARGUMENT);
  EXPECT_EQ(read_file(path), bundle);
}

TEST_F(Bundles, EverySizeValueAndSettingRunsWithoutACompiler) {
  const std::string text = "peak = maximum; map(v * $gain + peak / 9 - @dark, type=u8) | erode(3)";
  const std::string bundle = compile_bundle(text, "64x48:u8 dark=64x48:u8", "90");
  const test::Context gpu = rig({{"DWELL_FUSE", "0"}, {"DWELL_STRIPS", "0"}, {"DWELL_PIECE_BYTES", "256"}});
  for (const auto& [width, height] : {std::pair{64, 48}, {1, 1}, {3000, 2}, {1, 50}}) {
    const test::Shape shape{Type::kU8, width, height, 1};
    EXPECT_TRUE(runs(gpu, bundle, {text, {{"gain", height / 40.0}}, {{"dark", test::noise(shape, 2)}}}, shape));
  }
  EXPECT_EQ(gpu.counter("compilations"), 0);
}

TEST_F(Bundles, RepeatsOfAnyCountRunInAFeed) {
  const std::string text = "repeat($n) { flip(vertical) | map(v + 1, type=u8) }";
  const test::Context gpu = rig();
  const test::Pipeline pipeline = test::Pipeline::load(gpu, compile_bundle(text, "u8", "90")).clone();
  const test::Image frame = test::noise({Type::kU8, 9, 7, 1}, 1);
  const test::Feed feed(pipeline, frame.shape(), 2);
  for (const int count : {0, 1, 23}) {
    pipeline.set("n", count);
    feed.push(frame, count);
    EXPECT_EQ(feed.pop(), count);
    EXPECT_TRUE(test::same_bits(feed.read(frame.shape()), reference::evaluate({text, {{"n", count}}}, frame).image));
  }
}

TEST_F(Bundles, ATableOfObjectsCanBeAList) {
  const test::Context gpu = rig();
  const test::Pipeline pipeline = test::Pipeline::load(gpu, compile_bundle("objects", "i32", "90"));
  const test::Image labels({Type::kI32, 6, 5, 1}, 3);
  pipeline.prepare(labels.shape());
  test::check(dwell_pipeline_list_objects(pipeline.id(), ""));
  EXPECT_TRUE(test::same_bits(pipeline.process(labels), test::Image({Type::kU32, 1, 1, 1}, 1)));
}

TEST_F(Bundles, AGpuTakesACubinOfItsGenerationOrPtxThatItsDriverReads) {
  const std::string bundle = compile_bundle(kFlip, "u8", "80, 12.0");
  for (const auto& [machine, suits] : {std::pair{Machine{.architecture = 86}, true},
                                       {{.architecture = 121}, true},
                                       {{.driver_version = kDriverOfNvrtc, .architecture = 90}, true},
                                       {{.driver_version = kDriverOfNvrtc, .architecture = 130}, true},
                                       {{.architecture = 90}, false},
                                       {{.driver_version = 12080, .architecture = 80}, false},
                                       {{.driver_version = kDriverOfNvrtc, .architecture = 75}, false}}) {
    SCOPED_TRACE(machine.architecture);
    restart(machine);
    EXPECT_EQ(device_for(bundle), suits ? "cuda:0" : "auto");
    EXPECT_THAT(error_of([&] { EXPECT_TRUE(runs(rig(), bundle, {kFlip})); }).what(),
                HasSubstr(suits ? "no error" : "compile it for sm_" + std::to_string(machine.architecture)));
  }
  restart({.architecture = 86});
  const test::ScopedSettings chosen({{"DWELL_DEVICE", std::string("cpu")}});
  EXPECT_EQ(device_for(bundle), "auto");
}

TEST_F(Bundles, AnotherInputIsNamedOrCompiled) {
  const std::string bundle = compile_bundle(kFlip, "u8 f32", "90");
  const test::Shape other{Type::kU16, 9, 7, 3};
  const test::AbiError error = error_of([&] { (void)runs(rig(), bundle, {kFlip}, other); });
  EXPECT_EQ(error.status(), DWELL_ERROR_NO_DEVICE);
  EXPECT_THAT(error.what(), AllOf(HasSubstr("9x7x3:u16"), HasSubstr("'u8 f32'"), HasSubstr("pip install")));
  const test::Context gpu("cuda");
  EXPECT_TRUE(runs(gpu, bundle, {kFlip}, other));
  EXPECT_EQ(gpu.counter("compilations"), 1);
}

// As in a later release, where one kernel's source has changed.
TEST_F(Bundles, WhatNoLongerMatchesIsCompiledAgain) {
  std::string bundle = compile_bundle("transpose | erode(3)", "u8", "90");
  bundle = resealed(bundle.replace(bundle.find("erode(3)"), 8, "erode(4)"));
  EXPECT_EQ(device_for(bundle), "auto");
  const test::Context gpu("cuda");
  EXPECT_TRUE(runs(gpu, bundle, {"transpose | erode(4)"}));
  EXPECT_EQ(gpu.counter("compilations"), 1);
  EXPECT_EQ(driver_calls("cuModuleLoadData"), 2);
}

TEST_F(Bundles, EveryCutAndEveryChangedByteIsRefused) {
  const std::string bundle = compile_bundle(kFlip, "u8", "90");
  const test::Context cpu("cpu");
  const auto refusal = [&](const std::string& bytes) { return error_of([&] { test::Pipeline::load(cpu, bytes); }); };
  for (size_t at = 0; at < bundle.size(); ++at) {
    std::string changed = bundle;
    changed[at] = static_cast<char>(changed[at] ^ (1 << at % 8));
    ASSERT_EQ(refusal(changed).status(), DWELL_ERROR_PIPELINE) << at;
    ASSERT_EQ(refusal(bundle.substr(0, at)).status(), DWELL_ERROR_PIPELINE) << at;
  }
  EXPECT_EQ(refusal(bundle + '\0').status(), DWELL_ERROR_PIPELINE);
  EXPECT_THAT(refusal(resealed(std::string(bundle).replace(8, 1, "\2"))).what(),
              HasSubstr("the bundle has format version 2, which is newer"));
}

TEST_F(Bundles, WrongLengthsUnderARightChecksumAreRefused) {
  const std::string bundle = compile_bundle(kFlip, "u8", "90");
  const test::Context cpu("cpu");
  const auto status_of = [&](const std::string& bytes) {
    return error_of([&] { test::Pipeline::load(cpu, resealed(bytes)); }).status();
  };
  for (size_t at = 0; at + 16 < bundle.size(); ++at) {
    ASSERT_EQ(status_of(bundle.substr(0, at) + std::string(16, '\0')), DWELL_ERROR_PIPELINE) << at;
    ASSERT_THAT(status_of(std::string(bundle).replace(at, 1, "\xff")), testing::AnyOf(DWELL_OK, DWELL_ERROR_PIPELINE));
  }
}

}  // namespace
}  // namespace dwell::fake
