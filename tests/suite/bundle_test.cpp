// Pipelines from bundles, on a GPU context that has no NVRTC.
#include <gmock/gmock.h>

#include <map>
#include <set>

#include "suite/bundling.h"
#include "suite/cases.h"
#include "suite/device.h"
#include "suite/trial.h"
#include "support/compare.h"
#include "support/data.h"

namespace dwell::test {
namespace {

// One case for each operator, and every feature of the language.
std::vector<Case> bundled_cases() {
  std::vector<Case> all{{"camera", kCamera, {Type::kU8, 0, 0, 1}}};
  if (is_sample()) return all;
  // A side that the bin does not divide has another plan.
  const auto with_a_bin = [](const std::string& text, Image& input, uint64_t seed) {
    input = harsh({input.type(), input.width() + 2, input.height() + 3, input.channels()}, seed);
    return Job{text};
  };
  all.push_back({"binned_camera", "demosaic(rggb) | flip(both) | gamma(2.2) | bin(2)", {Type::kU8, 0, 0, 1}});
  all.back().fit = with_a_bin;
  all.push_back({"letterbox", "resize(60, 33) | pad(size=[60, 60]) | map(v / 255, type=f16)", {Type::kU8, 0, 0, 3}});
  all.push_back(
      {"filtered_by_fft", "convolve([[1, 2], [0, 1]], method=fft) | deconvolve(@large, $n)", {Type::kU8, 0, 0, 1}});
  std::set<std::string> operators;
  for (const auto family : {operator_cases, family_cases}) {
    for (const Case& item : family()) {
      if (operators.insert(item.text.substr(0, item.text.find_first_of("( "))).second) all.push_back(item);
    }
  }
  for (Case& item : feature_cases()) all.push_back(std::move(item));
  return all;
}

class Bundled : public DeviceTestWith<Case> {
 protected:
  // One bundle serves every size, unless a case's text or taps go by the size.
  static void expect_at_every_size(const Case& item, const std::string& architecture) {
    const std::string text = replaced(item.text, "BORDER", "border=mirror");
    std::map<std::pair<std::string, std::string>, std::string> bundles;
    for (const auto& [width, height] : {std::pair{290, 21}, {1, 1}, {33, 33}, {41, 1}, {4100, 3}}) {
      const Shape shape{item.shape.type, width, height, item.shape.channels};
      Image input = harsh(shape, width);
      const Job job = item.fit ? item.fit(text, input, 1) : make_job(text, shape, 1);
      const std::string inputs =
          width == 1 && !item.fit ? bundles.begin()->first.second : input_list(job, input.shape());
      std::string& bundle = bundles[{job.text, inputs}];
      if (bundle.empty()) bundle = compile_bundle(job.text, inputs, architecture);
      Trial trial(job, input);
      trial.use_bundle(bundle);
      ASSERT_TRUE(trial.packed(context_without_nvrtc())) << inputs;
      ASSERT_TRUE(trial.from_host(context_without_nvrtc())) << inputs;
    }
    EXPECT_EQ(context_without_nvrtc().counter("compilations"), 0);
  }
};

TEST_P(Bundled, MatchesTheReferenceWithoutNvrtc) {
  if (!shared_context().is_gpu()) GTEST_SKIP() << "the CPU runs a bundle's text";
  expect_at_every_size(GetParam(), capability_under_test());
}

INSTANTIATE_TEST_SUITE_P(Cases, Bundled, testing::ValuesIn(bundled_cases()), kByName);

class BundledSliders : public DeviceTest {};

TEST_F(BundledSliders, ServeTheNumbersThatWereNamed) {
  using testing::HasSubstr;
  using testing::ThrowsMessage;
  if (!shared_context().is_gpu()) GTEST_SKIP() << "the CPU runs a bundle's text";
  const std::string text = "erode($n, 1) | map(v * $gain)";
  const auto compiled = [&](const char* inputs) { return compile_bundle(text, inputs, capability_under_test()); };
  EXPECT_THAT([&] { compiled("u8"); }, ThrowsMessage<AbiError>(HasSubstr("$n sets a window or a shape")));
  EXPECT_THAT([&] { compiled("u8 $n=2 $gain=1"); }, ThrowsMessage<AbiError>(HasSubstr("leave it out")));
  EXPECT_THAT([&] { compiled("u8 $n=2x"); }, ThrowsMessage<AbiError>(HasSubstr("must give one number")));
  EXPECT_THAT([&] { compiled("u8 $n=0"); }, ThrowsMessage<AbiError>(HasSubstr("$n cannot be 0")));
  const Pipeline pipeline = Pipeline::load(context_without_nvrtc(), compiled("u8 $n=2 $n=3"));
  const Image image = noise({Type::kU8, 40, 9, 1}, 1);
  for (const double n : {2, 3}) {
    pipeline.set("n", n);
    pipeline.set("gain", n);
    EXPECT_TRUE(same_bits(pipeline.process(image), reference::evaluate({text, {{"n", n}, {"gain", n}}}, image).image));
  }
  pipeline.set("n", 4);
  EXPECT_THAT([&] { return pipeline.process(image); }, ThrowsMessage<AbiError>(HasSubstr("u8 $n=4")));
}

class OlderPtx : public DeviceTest {};

// A later GPU compiles the PTX, whose passes must not start while the one before them runs.
TEST_F(OlderPtx, PassesRunInOrder) {
  if (!shared_context().is_gpu() || is_sample()) GTEST_SKIP() << "it needs a real GPU";
  const std::string text = "repeat(40) { box_mean(3) | flip(both) }";
  Trial trial(text, noise({Type::kU8, 1200, 700, 1}, 1));
  trial.use_bundle(compile_bundle(text, "u8", "75"));
  EXPECT_TRUE(trial.packed(shared_context()));
}

}  // namespace
}  // namespace dwell::test
