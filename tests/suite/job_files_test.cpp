// The jobs of examples/ give the CPU's bytes, keep the steady state, and run from a bundle. tests/jobs compares
// them with OpenCV, and tests/peers with scikit-image.
#include <regex>

#include "suite/bundling.h"
#include "suite/feed_fixture.h"
#include "suite/manual.h"

namespace dwell::test {
namespace {

using enum Type;

class JobFiles : public DeviceTestWith<Example> {
 protected:
  static Shape input(int64_t width) {
    const std::string& name = GetParam().name;
    return {name == "regions" || name == "live_view" ? kU16 : kU8, width, 48,
            name == "sort_blobs" || name == "grow_cells" || name == "nuclear_rim" ? 3 : 1};
  }

  static Job job(const Shape& frame) {
    const std::map<std::string, double> values{{"level", 40},      {"rate", 0.1}, {"low", 200},   {"high", 600},
                                               {"smooth", 3},      {"hue", 30},   {"spread", 20}, {"area", 2},
                                               {"roundness", 0.1}, {"width", 2}};
    const std::map<std::string, Image> inputs{{"shading", noise_between(with_type(frame, kF32), 1, 1.3, 1)},
                                              {"camera", Image({kF64, 3, 3, 1}, {90, 0, 40, 0, 90, 24, 0, 0, 1})},
                                              {"distortion", Image({kF64, 5, 1, 1}, {-0.2, 0.1, 0.01, 0, 0})},
                                              {"plane", Image({kF64, 3, 3, 1}, {1, 0.1, 2, 0, 1.1, 0, 0.001, 0, 1})},
                                              {"regions", Image({kI32, 4, 2, 1}, {3, 4, 40, 20, 50, 0, 1, 48})},
                                              {"golden", noise(frame, 1)},
                                              {"cells", noise(frame, 3)},
                                              {"fiducial", noise({kU8, 17, 15, 1}, 2)}};
    Job made{GetParam().text};
    const std::string text = std::regex_replace(made.text, std::regex("#.*"), "");
    for (const auto& [name, value] : values) {
      if (text.find("$" + name) != std::string::npos) made.values[name] = value;
    }
    for (const auto& [name, image] : inputs) {
      if (text.find("@" + name) != std::string::npos) made.inputs[name] = image;
    }
    return made;
  }

  static Pipeline ready(const Context& context, Pipeline pipeline, const Job& given) {
    for (const auto& [name, value] : given.values) pipeline.set(name, value);
    for (const auto& [name, image] : given.inputs) pipeline.bind(name, Buffer(context, image));
    return pipeline;
  }

  static Pipeline on_the_cpu(const Job& given) {
    return ready(shared_context("cpu"), {shared_context("cpu"), given.text}, given);
  }
};

TEST_P(JobFiles, KeepTheSteadyStateThroughAFeed) {
  if (is_sample()) GTEST_SKIP() << "not in the sample";
  const Shape frame = input(96);
  const Pipeline expected = on_the_cpu(job(frame));
  const Context context = fresh_context();
  const Pipeline pipeline = ready(context, {context, GetParam().text}, job(frame));
  const Feed feed(pipeline, frame, 2);
  std::map<std::string, int64_t> after_the_first;
  for (int i = 0; i < 12; ++i) {
    feed.push(noise(frame, i), i);
    ASSERT_TRUE(FeedScene::pops(feed, i, {expected.process(noise(frame, i)), {}}));
    if (i == 0) after_the_first = footprint(context);
  }
  EXPECT_EQ(footprint(context), after_the_first);
}

TEST_P(JobFiles, RunFromOneBundleAtAnySize) {
  if (!shared_context().is_gpu() || is_sample()) GTEST_SKIP() << "it needs a GPU, and is not in the sample";
  const Job first = job(input(96));
  const std::string sliders = first.values.contains("smooth") ? " $smooth=3" : "";
  const std::string bundle =
      compile_bundle(first.text, input_list(first, input(96)) + sliders, capability_under_test());
  for (const int64_t width : {96, 130}) {
    const Job own = job(input(width));
    const Image frame = noise(input(width), 7);
    const Pipeline loaded = ready(context_without_nvrtc(), Pipeline::load(context_without_nvrtc(), bundle), own);
    EXPECT_TRUE(same_bits(loaded.process(frame), on_the_cpu(own).process(frame))) << width;
  }
}

INSTANTIATE_TEST_SUITE_P(Examples, JobFiles, testing::ValuesIn(job_files()), kByName);

}  // namespace
}  // namespace dwell::test
