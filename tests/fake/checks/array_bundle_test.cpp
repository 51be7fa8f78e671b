// Bundles for arrays with axes, on a rig that has no NVRTC.
#include <array>
#include <map>

#include "checks/fixture.h"

namespace dwell::fake {
namespace {

class ArrayBundles : public FakeGpu {
 protected:
  // Of u8, as every array here is.
  struct Array {
    std::string axes;
    std::vector<int64_t> extents;

    [[nodiscard]] int32_t rank() const { return static_cast<int32_t>(extents.size()); }
    [[nodiscard]] std::vector<uint8_t> noise() const {
      int64_t count = 1;
      for (const int64_t extent : extents) count *= extent;
      std::vector<uint8_t> samples(count);
      for (int64_t i = 0; i < count; ++i) samples[i] = static_cast<uint8_t>(i * i * 2654435761U >> 13);
      return samples;
    }
  };

  struct Job {
    Array input;
    std::string result_axes{};
    std::map<std::string, Array> bound{};
  };

  static test::Handle buffer_for(const test::Context& context, const Array& array) {
    test::Handle buffer;
    test::check(dwell_buffer_create_array(context.id(), DWELL_U8, array.axes.c_str(), array.extents.data(),
                                          array.rank(), buffer.out()));
    const std::vector<uint8_t> samples = array.noise();
    test::check(dwell_upload(buffer.id(), DWELL_U8, samples.data(), std::ssize(samples), 0));
    return buffer;
  }

  // The bytes of a run between buffers, of dwell_process_array and of a feed, in turn on one pipeline.
  static std::vector<std::vector<uint8_t>> results(const test::Context& context, const std::string& bundle,
                                                   const Job& job) {
    const test::Pipeline pipeline = test::Pipeline::load(context, bundle);
    for (const auto& [name, array] : job.bound)
      test::check(dwell_pipeline_bind(pipeline.id(), name.c_str(), buffer_for(context, array).id()));
    const Array& in = job.input;
    std::array<char, DWELL_MAX_AXES + 1> axes{};
    std::array<int64_t, DWELL_MAX_AXES> extents{};
    test::check(dwell_pipeline_prepare_array(pipeline.id(), DWELL_U8, in.axes.c_str(), in.extents.data(), in.rank(),
                                             job.result_axes.c_str(), "", nullptr, axes.data(), axes.size(),
                                             extents.data(), DWELL_MAX_AXES));
    const Array out{axes.data(), {extents.data(), extents.data() + std::string_view(axes.data()).size()}};
    const std::vector<uint8_t> samples = in.noise();
    std::vector all(3, out.noise());
    const int64_t bytes = std::ssize(all[0]);

    const test::Handle target = buffer_for(context, out);
    test::check(dwell_run(pipeline.id(), buffer_for(context, in).id(), target.id()));
    test::check(dwell_download(target.id(), DWELL_U8, all[0].data(), bytes, 0));

    test::check(dwell_process_array(pipeline.id(), DWELL_U8, in.axes.c_str(), in.extents.data(), nullptr, in.rank(),
                                    samples.data(), std::ssize(samples), DWELL_U8, axes.data(), extents.data(), nullptr,
                                    out.rank(), all[1].data(), bytes));

    test::Handle feed;
    test::check(dwell_feed_create_array(pipeline.id(), DWELL_U8, in.axes.c_str(), in.extents.data(), in.rank(),
                                        job.result_axes.c_str(), 1, feed.out()));
    test::check(dwell_feed_push(feed.id(), DWELL_U8, samples.data(), std::ssize(samples), 0, 0, -1));
    test::check(dwell_feed_pop(feed.id(), -1, nullptr));
    test::check(dwell_feed_read(feed.id(), "", DWELL_U8, all[2].data(), bytes, 0));
    return all;
  }

  static test::Context rig() { return test::Context("cuda", {{"DWELL_NVRTC", "/nonexistent"}}); }

  static void expect_served(const std::string& text, const std::string& inputs, const std::vector<Job>& jobs) {
    const std::string bundle = test::compile_bundle(text, inputs, "90");
    const test::Context gpu = rig();
    for (const Job& job : jobs) {
      SCOPED_TRACE(inputs + ", with " + job.input.axes + " " + testing::PrintToString(job.input.extents));
      EXPECT_EQ(results(gpu, bundle, job), results(test::Context("cpu"), bundle, job));
    }
  }
};

TEST_F(ArrayBundles, AnImagesTypeServesBatchesWithRememberedFrames) {
  expect_served("running_max | previous", "u8",
                {{{"yx", {4, 6}}}, {{"tyx", {1, 4, 6}}}, {{"tyx", {2, 4, 6}}}, {{"tyx", {33, 1, 1}}}});
}

TEST_F(ArrayBundles, ABatchMayHaveAnInputForAllFramesOrForEach) {
  const Array batch{"tyx", {3, 4, 6}};
  expect_served("dark = @dark | erode(3); map(v - dark, type=u8)", "u8 dark=u8 dark=tyx:u8",
                {{batch, "", {{"dark", {"yx", {4, 6}}}}}, {batch, "", {{"dark", batch}}}});
}

TEST_F(ArrayBundles, VolumesOfAnyDepthAndTheirBatchesRun) {
  const std::map<std::string, Array> slice{{"dark", {"yx", {4, 6}}}};
  expect_served(
      "dark = @dark | erode(3); map(v - dark, type=u8)", "zyx:9x4x6:u8 dark=6x4:u8",
      {{{"zyx", {1, 4, 6}}, "", slice}, {{"zyx", {2, 4, 6}}, "", slice}, {{"tzyx", {2, 3, 4, 6}}, "", slice}});
  expect_served("map(v - @dark, type=u8)", "zyx:u8 dark=zyx:3x1x1:u8",
                {{{"zyx", {3, 4, 6}}, "", {{"dark", {"zyx", {3, 1, 1}}}}}});
}

TEST_F(ArrayBundles, WindowsOverSlicesRun) {
  for (const char* text : {"erode(3, 1, z=3)", "dilate(1, 1, z=41)"})
    expect_served(text, "zyx:u8", {{{"zyx", {1, 4, 6}}}, {{"zyx", {2, 4, 6}}}, {{"tzyx", {2, 70, 1, 6}}}});
}

TEST_F(ArrayBundles, SignalsRun) {
  expect_served("median(3)", "x:u8", {{{"x", {50}}}, {{"x", {1}}}, {{"tx", {4, 9}}}});
}

TEST_F(ArrayBundles, PlanesGoInAndComeOut) {
  const Array planes{"cyx", {3, 4, 6}};
  const Array pixels{"tyxc", {2, 4, 6, 3}};
  const std::string text = "output kept = map(v / 2, type=u8); map(v + c, type=u8)";
  expect_served(
      text, "cyx:u8x3",
      {{planes}, {planes, "yxc"}, {planes, "", {{"kept", planes}}}, {{"tcyx", {2, 3, 4, 6}}}, {{"cyx", {3, 1, 1}}}});
  expect_served(text, "u8x3:cyx", {{pixels}, {pixels, "tcyx"}});
}

TEST_F(ArrayBundles, ManyChannelsAndOtherOrdersRun) {
  expect_served("map(v + c, type=u8)", "cyx:u8x5", {{{"cyx", {5, 4, 6}}}, {{"yxc", {4, 6, 5}}}});
  for (const char* text : {"map(v + c, type=u8)", "identity", "flip(vertical)"})
    expect_served(text, "u8x3", {{{"xyc", {6, 4, 3}}}, {{"xyc", {6, 4, 3}}, "yxc"}, {{"yxc", {4, 6, 3}}, "xcy"}});
}

TEST_F(ArrayBundles, TheMessageForMissingCodeNamesWhatToCompile) {
  const std::string text = "map(v + c - @dark, type=u8)";
  const std::string other = test::compile_bundle(text, "u8x2 dark=u8", "90");
  const Array slice{"yx", {4, 6}};
  const std::pair<Job, std::string> cases[] = {
      {{{"zyx", {2, 4, 6}}, "", {{"dark", slice}}}, "zyx:2x4x6:u8 dark=yx:4x6:u8"},
      {{{"cyx", {2, 4, 6}}, "", {{"dark", slice}}}, "cyx:2x4x6:u8 dark=yx:4x6:u8"},
      {{{"tyxc", {3, 4, 6, 2}}, "tcyx", {{"dark", slice}}}, "tyxc:3x4x6x2:u8:ctyx dark=yx:4x6:u8"},
      {{{"yxc", {4, 6, 2}}, "", {{"dark", {"cyx", {2, 4, 6}}}}}, "yxc:4x6x2:u8 dark=cyx:2x4x6:u8"},
  };
  for (const auto& one : cases) {
    const test::AbiError error = error_of([&] { results(rig(), other, one.first); });
    EXPECT_EQ(error.status(), DWELL_ERROR_NO_DEVICE);
    EXPECT_THAT(error.what(), testing::HasSubstr("no code for the input " + one.second + ": "));
    expect_served(text, one.second, {one.first});
  }
}

}  // namespace
}  // namespace dwell::fake
