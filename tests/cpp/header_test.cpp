// dwell.hpp, on the device that DWELL_DEVICE names.
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <dwell.hpp>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <numeric>
#include <random>
#include <span>
#include <thread>

namespace {

struct Rgb {
  uint8_t red, green, blue;
};

}  // namespace

template <>
struct dwell::ElementTraits<Rgb> {
  using Sample = uint8_t;
};

namespace dwell {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

// Laid out as CUDA's uchar4 and float2 are.
struct alignas(4) Uchar4 {
  uint8_t x, y, z, w;
};
struct alignas(8) Float2 {
  float x, y;
};

template <class... T>
constexpr bool kMoveOnly = (... && (!std::is_copy_constructible_v<T> && !std::is_copy_assignable_v<T> &&
                                    std::is_nothrow_move_constructible_v<T> && std::is_nothrow_move_assignable_v<T>));
static_assert(kMoveOnly<Context, Buffer, Pipeline, Feed, Slot<float>, Kernel, Timer, Pinned<float>>);

static_assert(shape_of<Uchar4>(5, 2) == shape_of<uint8_t>(5, 2, 4));
static_assert(shape_of<const Rgb>(5) == Shape{Type::kU8, 5, 1, 3});
static_assert(shape_of<int8_t>(5).type == Type::kI8 && shape_of<long long>(5).bytes() == 40);
static_assert(shape_of<std::array<Half, 3>>(5) == Shape{Type::kF16, 5, 1, 3});
static_assert(shape_of<std::array<int16_t, 2>>(5) == Shape{Type::kI16, 5, 1, 2});
static_assert(shape_of<double[3]>(5, 2).bytes() == 240);

const char* device() {
  const char* id = std::getenv("DWELL_DEVICE");
  return id == nullptr ? "cpu" : id;
}

// Keeps the GPU initialised while the tests open and close their own contexts.
Context& keeper() {
  static Context context = Context::adopt(0);
  return context;
}

auto is_refused(dwell_status status, const std::string& words) {
  return testing::Throws<Error>(
      AllOf(testing::Property(&Error::status, status), testing::Property(&Error::what, HasSubstr(words))));
}

#define EXPECT_REFUSED(call, status, words) EXPECT_THAT([&] { static_cast<void>(call); }, is_refused(status, words))

class Header : public testing::Test {
 protected:
  template <class T>
  Buffer counting(int64_t width, int64_t height = 1, int32_t channels = 1) {
    std::vector<T> values(width * height * channels);
    std::iota(values.begin(), values.end(), T{0});
    Buffer buffer(context_, shape_of<T>(width, height, channels));
    buffer.upload(values);
    return buffer;
  }

  int64_t live() const { return context_.counter("live_handles"); }

  Context context_{device()};
};

class HeaderOnGpu : public Header {
 protected:
  void SetUp() override {
    if (context_.id() == "cpu") GTEST_SKIP() << "needs a GPU";
  }

  Kernel kernel(const std::string& name) const {
    return Kernel(context_, R"(
      __constant__ float weights[2];
      __global__ void add(float* data, float amount, int count) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < count) data[i] += amount;
      }
      __global__ void negate(float* data, int stride, int width, int height) {
        int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
        if (x < width && y < height) data[y * stride + x] *= -1;
      }
      __global__ void mark(float* data, int slice, int row, float value) {
        data[blockIdx.z * slice + blockIdx.y * row + blockIdx.x] = value + blockIdx.z;
      }
      __global__ void report(double* out, const float* none, bool flag, unsigned long long large, float2 pair, int code) {
        out[0] = none == nullptr, out[1] = flag, out[2] = ~large, out[3] = pair.y, out[4] = code, out[5] = weights[1];
      }
      __global__ void twice(const float* in, float* out, int width, int height) {
        int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
        if (x < width && y < height) out[y * width + x] = 2 * in[y * width + x];
      })",
                  name);
  }
};

TEST_F(Header, DescribesTheLibrary) {
  EXPECT_EQ(version().minor_number, DWELL_VERSION_MINOR);
  EXPECT_THAT(devices(), testing::Contains(AllOf(testing::Field(&DeviceInfo::id, context_.id()),
                                                 testing::Field(&DeviceInfo::name, context_.name()))));
  EXPECT_THAT(operators(), testing::Contains(testing::Field(&OperatorInfo::signature, HasSubstr("gaussian("))));
  EXPECT_NE(context_.reason(), "");
  EXPECT_EQ(Context("cpu").fallback(), "");
}

TEST_F(Header, AnErrorHasTheLibrarysStatusAndMessage) {
  EXPECT_REFUSED(Pipeline(context_, "gausian(1)"), DWELL_ERROR_PIPELINE, "dwell_pipeline_create: ");
  EXPECT_REFUSED(Buffer().shape(), DWELL_ERROR_HANDLE, "zero");
  EXPECT_REFUSED(Feed().acquire<float>(), DWELL_ERROR_HANDLE, "zero");
  EXPECT_REFUSED(Context::adopt(0).live_objects(), DWELL_ERROR_HANDLE, "zero");
}

TEST_F(Header, AnErrorGivesItsPartsApart) {
  const auto error_of = [](const auto& call) {
    try {
      call();
    } catch (const Error& error) {
      return error;
    }
    return Error(DWELL_OK, "nothing was thrown");
  };
  const Pipeline previous(context_, "previous");
  const Buffer small = counting<float>(2);
  const Buffer large = counting<float>(3);
  previous.run(small, small);
  const Error other_size = error_of([&] { previous.run(large, large); });
  EXPECT_EQ(other_size.remedy(), "dwell_pipeline_reset_state");
  EXPECT_EQ(other_size.what(), "dwell_run: " + other_size.cause() + "; call dwell_pipeline_reset_state first");
  EXPECT_EQ(other_size.tag(), std::nullopt);

  const Feed feed(Pipeline(context_, "objects(limit=1)"), shape_of<int32_t>(1));
  feed.push(std::vector<int32_t>{2}, INT64_MIN);
  const Error short_table = error_of([&] { feed.pop(); });
  EXPECT_EQ(short_table.tag(), INT64_MIN);
  EXPECT_EQ(short_table.what(), "dwell_feed_pop: in the frame with tag -9223372036854775808, " + short_table.cause());
  EXPECT_EQ(short_table.remedy(), "");

  std::array<char, 4> text{};
  EXPECT_EQ(dwell_last_error_part("colour", text.data(), 4), DWELL_ERROR_ARGUMENT);
  EXPECT_EQ(dwell_last_error_part(nullptr, text.data(), 4), DWELL_ERROR_ARGUMENT);
  EXPECT_EQ(dwell_last_error_part("tag", text.data(), 0), DWELL_ERROR_SIZE);
  EXPECT_EQ(dwell_last_error_part("tag", text.data(), 4), DWELL_OK);
  EXPECT_STREQ(text.data(), "-92");
}

TEST_F(Header, EachOutputHasAKind) {
  using enum OutputKind;
  const std::pair<const char*, OutputKind> cases[] = {
      {"gaussian(1)", kImage},
      {"crop(0, 0, 1, 1)", kImage},
      {"level = otsu; threshold(level)", kImage},
      {"mean | resize(4, 4)", kImage},
      {"label | objects | convert(f32)", kImage},
      {"label | objects | repeat(2) { identity }", kImage},
      {"centroid", kNumber},
      {"a = mean; b = std; b | map(v / a) | repeat(2) { convert(u8) }", kNumber},
      {"histogram | maximum", kNumber},
      {"histogram | gaussian(1)", kRow},
      {"found = label | objects; found", kTable},
  };
  for (const auto& [text, kind] : cases) EXPECT_EQ(Pipeline(context_, text).output_kind(), kind) << text;

  const Pipeline several(context_, "output label = mean; output counts = histogram; identity");
  EXPECT_EQ(several.output_kind(), kImage);
  EXPECT_EQ(several.output_kind("label"), kNumber);
  EXPECT_EQ(several.output_kind("counts"), kRow);
  EXPECT_REFUSED(several.output_kind("count"), DWELL_ERROR_ARGUMENT, "count");
  EXPECT_EQ(dwell_pipeline_output_kind(several.handle(), nullptr, nullptr), DWELL_ERROR_ARGUMENT);
}

TEST_F(Header, AHandleHasOneOwner) {
  Buffer first = counting<float>(2);
  const dwell_handle handle = first.handle();
  Buffer second = counting<float>(3);
  second = std::move(first);
  EXPECT_FALSE(first);  // NOLINT(bugprone-use-after-move)
  EXPECT_EQ(live(), 2);

  Buffer& same = second;
  second = std::move(same);
  EXPECT_EQ(second.detach(), handle);
  second.reset();
  EXPECT_EQ(live(), 2);
  EXPECT_THAT(Buffer::adopt(handle).to_vector<float>(), ElementsAre(0, 1));
  EXPECT_EQ(live(), 1);
}

TEST_F(Header, ObjectsOutliveTheirContextQuietly) {
  for (const bool everything : {false, true}) {
    testing::internal::CaptureStderr();
    {
      Context context(device());
      const Buffer buffer(context, shape_of<float>(4));
      const Pipeline pipeline(context, "map(v + 1)");
      const Feed feed(pipeline, buffer.shape());
      const Slot<float> slot = feed.acquire<float>();
      const Pinned<float> pinned(context, 4);
      const Timer timer(context);
      everything ? release_all() : context.reset();
      EXPECT_REFUSED(buffer.shape(), DWELL_ERROR_HANDLE, "stale");
    }
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  }
  EXPECT_EQ(live_objects(), "");
  keeper() = Context(device());
}

TEST_F(Header, LabelsShowAmongLiveObjects) {
  const Buffer buffer = counting<float>(2);
  buffer.set_label("dark frame");
  EXPECT_THAT(context_.live_objects(), testing::EndsWith("\tdark frame\n"));
  EXPECT_THAT(live_objects(), HasSubstr(context_.live_objects()));
}

TEST_F(Header, CapsAndTrimsThePool) {
  counting<float>(1000).reset();
  context_.sync();
  context_.trim_pool();
  EXPECT_EQ(context_.counter("bytes_reserved"), 0);
  context_.set_pool_cap(1024);
  EXPECT_REFUSED(counting<float>(1000), DWELL_ERROR_MEMORY, "dwell_buffer_create");
}

TEST_F(Header, TakesAnyContiguousRange) {
  const Buffer buffer(context_, shape_of<Rgb>(1, 2));
  const uint8_t rows[2][4] = {{1, 2, 3, 99}, {4, 5, 6, 99}};
  buffer.upload(rows, sizeof rows[0]);
  EXPECT_EQ(buffer.to_vector<Rgb>().at(1).green, 5);

  std::array<uint8_t, 8> bytes{};
  buffer.download(std::span(bytes).subspan(1, 6));
  EXPECT_THAT(bytes, ElementsAre(0, 1, 2, 3, 4, 5, 6, 0));
  buffer.upload(Span<const uint8_t>(bytes.data(), 6));
  buffer.download(bytes, 5);
  EXPECT_THAT(bytes, ElementsAre(0, 1, 2, 3, 4, 3, 4, 5));
}

TEST_F(Header, TheElementTypeIsTheSampleType) {
  const Buffer floats = counting<float>(4);
  std::vector<int32_t> integers(4);
  EXPECT_REFUSED(floats.upload(std::vector<double>(2)), DWELL_ERROR_TYPE, "f64");
  EXPECT_REFUSED(floats.download(integers), DWELL_ERROR_TYPE, "i32");
  EXPECT_REFUSED(floats.upload(std::vector<float>(5)), DWELL_ERROR_SIZE, "20");
  EXPECT_REFUSED(floats.to_vector<uint32_t>(), DWELL_ERROR_TYPE, "4x1x1 f32");
  EXPECT_REFUSED(floats.data<double>(), DWELL_ERROR_TYPE, "f64");
  EXPECT_REFUSED(counting<uint8_t>(4, 1, 3).data<Uchar4>(), DWELL_ERROR_TYPE, "4x1x3 u8");
  EXPECT_REFUSED(counting<uint8_t>(4, 1, 4).data<float>(), DWELL_ERROR_TYPE, "f32");
  EXPECT_REFUSED(counting<float>(3).data<Float2>(), DWELL_ERROR_TYPE, "3x1x1");
  EXPECT_REFUSED(Buffer::wrap(context_, integers.data(), floats.shape()), DWELL_ERROR_TYPE, "i32");
}

TEST_F(Header, BytesMayBringTheirTypeAtRunTime) {
  std::array<uint8_t, 4> bytes{1, 0, 0, 1};
  const Samples samples(Type::kU16, bytes.data(), bytes.size());
  const Buffer buffer(context_, shape_of<uint16_t>(2));
  buffer.upload(samples);
  EXPECT_THAT(buffer.to_vector<uint16_t>(), ElementsAre(1, 256));
  EXPECT_REFUSED(buffer.download(Samples(Type::kI16, bytes.data(), 4)), DWELL_ERROR_TYPE, "i16");

  const Pipeline mirror(context_, "flip(horizontal)");
  mirror.process(buffer.shape(), samples, samples);
  EXPECT_THAT(bytes, ElementsAre(0, 1, 1, 0));
  EXPECT_REFUSED(mirror.process(shape_of<float>(1), samples, samples), DWELL_ERROR_TYPE, "u16");

  const Feed feed(mirror, buffer.shape());
  Slot<std::byte> slot = feed.acquire_bytes();
  std::ranges::copy(std::as_bytes(std::span(bytes)), slot.begin());
  slot.submit();
  ASSERT_TRUE(feed.pop());
  buffer.upload(feed.borrow_bytes());
  EXPECT_THAT(buffer.to_vector<uint16_t>(), ElementsAre(1, 256));
}

TEST_F(Header, CopiesAView) {
  const Buffer corner(context_, shape_of<int32_t>(2, 2));
  counting<int32_t>(4, 3).view(2, 1, 2, 2).copy_to(corner);
  EXPECT_THAT(corner.to_vector<int32_t>(), ElementsAre(6, 7, 10, 11));
}

TEST_F(Header, TheCpuHasNoDevicePointers) {
  const Context cpu("cpu");
  EXPECT_REFUSED(Buffer(cpu, shape_of<float>(1)).data<float>(), DWELL_ERROR_NEEDS_GPU, "dwell_buffer_address");
  EXPECT_REFUSED(Kernel(cpu, "", "none"), DWELL_ERROR_NEEDS_GPU, "dwell_kernel_create");
}

TEST_F(Header, RunsAndTimesAPipeline) {
  const Pipeline pipeline(context_, "map(v * $gain + @dark + $bias)");
  EXPECT_THAT(pipeline.value_names(), ElementsAre("gain", "bias"));
  EXPECT_THAT(pipeline.input_names(), ElementsAre("dark"));
  EXPECT_THAT(pipeline.output_names(), ElementsAre());
  const Buffer image = counting<float>(3);
  pipeline.bind("dark", counting<float>(3));
  pipeline.set("gain", 2);
  pipeline.set("bias", 1);
  EXPECT_EQ(pipeline.prepare(image.shape()), image.shape());
  EXPECT_THAT(pipeline.explain(image.shape()), HasSubstr("map"));

  const Pipeline clone = pipeline.clone();
  pipeline.set("gain", 0);
  const Timer timer(context_);
  timer.start();
  clone.run(image, image);
  timer.stop();
  EXPECT_GE(timer.elapsed(), 0ms);
  EXPECT_THAT(image.to_vector<float>(), ElementsAre(1, 4, 7));
}

TEST_F(Header, ABundleLoadsFromAFileAndFromMemory) {
  const std::string path = testing::TempDir() + std::to_string(std::random_device()()) + ".dwellc";
  try {
    compile_bundle("flip(horizontal)", "f32", path, "90");
  } catch (const Error& error) {
    if (error.status() != DWELL_ERROR_NO_DEVICE) throw;
    GTEST_SKIP() << error.what();
  }
  std::ifstream file(path, std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  EXPECT_EQ(bundle_info(path, "inputs"), "f32");
  EXPECT_EQ(bundle_info(bytes.data(), bytes.size(), "text"), "flip(horizontal)");
  const Buffer image = counting<float>(3);
  Pipeline::load(context_, path).run(image, image);
  EXPECT_THAT(image.to_vector<float>(), ElementsAre(2, 1, 0));
  Pipeline::load(context_, bytes.data(), bytes.size()).run(image, image);
  EXPECT_THAT(image.to_vector<float>(), ElementsAre(0, 1, 2));
  std::filesystem::remove(path);
}

TEST(Declaration, NamesEachParameterOfAFunction) {
  struct Incomplete;
  enum class Mode : int16_t {};
  using Function = void (*)(const float*, Rgb*, void**, Incomplete*, const double(*)[3], Mode, size_t, bool, Rgb);
  EXPECT_EQ(
      detail::declaration_of(Function{}),
      "(float const*, struct[3 bytes]*, Unknown**, Unknown*, double const*, int16_t, uint64_t, bool, struct[3 bytes])");
}

TEST_F(Header, AnElementMayBeAWholePixel) {
  const dwell::Shape rgba = shape_of<uint8_t>(2, 1, 4);
  const std::vector<unsigned> pixels{0x04030201, 0x08070605};
  const std::vector<unsigned> reversed{0x01020304, 0x05060708};
  std::vector<unsigned> result(2);
  const dwell::Buffer buffer(context_, rgba);
  buffer.upload(pixels);
  EXPECT_EQ(buffer.to_vector<uint8_t>(), (std::vector<uint8_t>{1, 2, 3, 4, 5, 6, 7, 8}));
  buffer.download(result);
  EXPECT_EQ(result, pixels);

  const dwell::Pipeline pipeline(context_, "map([v[3], v[2], v[1], v[0]], type=u8)");
  pipeline.process(rgba, pixels, result);
  EXPECT_EQ(result, reversed);
  EXPECT_REFUSED(pipeline.process(rgba, std::vector<float>(2), result), DWELL_ERROR_TYPE, "f32");

  const dwell::Feed feed(pipeline, rgba);
  feed.push(reversed);
  ASSERT_TRUE(feed.pop());
  feed.read(result);
  EXPECT_EQ(result, pixels);
}

TEST_F(Header, ProcessesPinnedMemory) {
  const Pipeline pipeline(context_, "map(v + 1)");
  Pinned<float> source(context_, 4);
  EXPECT_THAT(std::vector(source.begin(), source.end()), ElementsAre(0, 0, 0, 0));
  source[3] = 5;
  std::vector<float> own(6);
  Pinned<float> result = Pinned<float>::wrap(context_, own);
  pipeline.process(shape_of<float>(2, 2), source, result, 0, 3 * sizeof(float));
  EXPECT_THAT(own, ElementsAre(1, 1, 0, 1, 6, 0));
  EXPECT_REFUSED(pipeline.process(shape_of<int32_t>(2, 2), source, result), DWELL_ERROR_TYPE, "i32");
  EXPECT_REFUSED(Pinned<float>(context_, SIZE_MAX / 4 + 2), DWELL_ERROR_MEMORY, "bytes");
  source.reset();
  EXPECT_EQ(source.size(), 0);
}

TEST_F(Header, AFeedsTimeoutsAndEndAreValues) {
  const Feed feed(Pipeline(context_, "map(v + 1)"), shape_of<float>(2), 1);
  std::vector<float> frame{1, 2};
  EXPECT_EQ(feed.pop(-1ms).outcome, Outcome::kTimeout);
  EXPECT_EQ(feed.push(frame, 7), Outcome::kOk);
  EXPECT_EQ(feed.push(frame, 8, 1ms), Outcome::kTimeout);
  Slot<float> none = feed.acquire<float>(0ms);
  EXPECT_EQ(none.outcome(), Outcome::kTimeout);
  EXPECT_REFUSED(none.submit(), DWELL_ERROR_ARGUMENT, "empty");

  feed.finish();
  EXPECT_EQ(feed.push(frame), Outcome::kEnd);
  EXPECT_EQ(feed.acquire<float>().outcome(), Outcome::kEnd);
  EXPECT_EQ(feed.pop(std::chrono::hours(1000)).tag, 7);
  feed.read(frame);
  EXPECT_THAT(frame, ElementsAre(2, 3));
  EXPECT_EQ(feed.pop().outcome, Outcome::kEnd);
}

TEST_F(Header, ASlotIsCancelledUnlessItIsSubmitted) {
  const Feed feed(Pipeline(context_, "map(v + 1)"), shape_of<float>(2), 2);
  EXPECT_REFUSED(feed.acquire<uint8_t>(), DWELL_ERROR_TYPE, "u8");
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(feed.acquire<float>(0ms));
  Slot<float> kept;
  for (int i = 0; i < 3; ++i) kept = feed.acquire<float>(0ms);
  Slot<float> moved = std::move(kept);
  ASSERT_EQ(moved.size(), 2);
  std::ranges::fill(moved, 4);
  EXPECT_EQ(moved.submit(9), Outcome::kOk);
  EXPECT_FALSE(moved);

  Slot<float> late = feed.acquire<float>(0ms);
  feed.finish();
  EXPECT_EQ(late.submit(), Outcome::kEnd);
  EXPECT_TRUE(late);
  EXPECT_EQ(feed.counter("frames_pushed"), 1);
  EXPECT_EQ(feed.pop().tag, 9);
  EXPECT_THAT(std::span<const float>(feed.borrow<float>()), ElementsAre(5, 5));
}

TEST_F(Header, OneThreadPushesWhileAnotherBorrows) {
  const Feed feed(Pipeline(context_, "output small = convert(u8); map(v + 1)"), shape_of<float>(2));
  EXPECT_EQ(feed.output_shape("small"), shape_of<uint8_t>(2));
  EXPECT_REFUSED(feed.output_shape("large"), DWELL_ERROR_ARGUMENT, "large");
  const std::jthread producer([&] {
    for (int i = 0; i < 20; ++i) feed.push(std::vector<float>(2, i), i);
    feed.finish();
  });
  int count = 0;
  while (const Popped popped = feed.pop()) {
    EXPECT_EQ(popped.tag, count);
    EXPECT_EQ(feed.borrow<uint8_t>("small")[1], count);
    EXPECT_EQ(feed.borrow<Float2>()[0].y, ++count);
  }
  EXPECT_EQ(count, 20);
  EXPECT_REFUSED(feed.borrow<float>("small"), DWELL_ERROR_TYPE, "u8");
}

TEST_F(Header, AFullFeedCanDrop) {
  const Feed feed(Pipeline(context_, "map(v + 1)"), shape_of<float>(2), 2);
  feed.set_when_full(WhenFull::kDropOldest);
  for (int i = 0; i < 5; ++i) EXPECT_EQ(feed.push(std::vector<float>(2), i, 0ms), Outcome::kOk);
  EXPECT_EQ(feed.counter("frames_dropped"), 3);
}

TEST_F(Header, AnArrayComesAndGoesInAnyOrder) {
  const ArrayShape shape = array_of<int16_t>("zyx", {2, 1, 3});
  EXPECT_EQ(to_string(shape), "zyx 2x1x3 i16");
  EXPECT_EQ(std::tuple(shape.extent('z'), shape.extent('t'), shape.bytes()), std::tuple(2, 1, 12));
  const Buffer volume(context_, shape);
  EXPECT_EQ(volume.array_shape(), shape);
  EXPECT_EQ(volume.strides().front(), 6);
  EXPECT_EQ(counting<float>(3, 2).array_shape(), array_of(shape_of<float>(3, 2)));

  const std::vector<int16_t> columns{1, 4, 2, 5, 3, 6};
  volume.upload(HostArray(columns, "xz", {3, 2}));
  EXPECT_THAT(volume.to_vector<int16_t>(), ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(volume.view("xz", {1, 1}, {2, 1}).to_vector<int16_t>(), ElementsAre(5, 6));
  std::vector<int16_t> padded(8);
  volume.download(HostArray(padded, shape, {8, 8, 2}));
  EXPECT_THAT(padded, ElementsAre(1, 2, 3, 0, 4, 5, 6, 0));
  volume.upload(columns);
  EXPECT_EQ(volume.to_vector<int16_t>(), columns);
}

TEST_F(Header, AWrongArrayIsRefusedInItsOwnOrder) {
  const Buffer volume(context_, array_of<float>("zyx", {2, 1, 3}));
  std::vector<float> host(6);
  EXPECT_REFUSED(Buffer(context_, array_of<float>("zyx", {2, 3})), DWELL_ERROR_SHAPE, "rank is 2");
  EXPECT_REFUSED(Buffer(context_, ArrayShape()), DWELL_ERROR_SHAPE, "letters");
  EXPECT_REFUSED(volume.shape(), DWELL_ERROR_SHAPE, "zyx 2x1x3");
  EXPECT_REFUSED(volume.view("zx", {0}, {1, 1}), DWELL_ERROR_SHAPE, "2 extents, but 1 starts");
  EXPECT_REFUSED(volume.upload(HostArray(host, "xz", {2, 3})), DWELL_ERROR_SHAPE, "xz 3x2");
  EXPECT_REFUSED(HostArray(host, "zx", {2, 3}, {12}), DWELL_ERROR_SHAPE, "2 extents, but 1 strides");
  EXPECT_REFUSED(HostArray(host, array_of<int32_t>("zx", {2, 3})), DWELL_ERROR_TYPE, "zx 2x3 i32");
  EXPECT_REFUSED(volume.to_vector<Float2>(), DWELL_ERROR_TYPE, "zyx 2x1x3 f32");
  EXPECT_REFUSED(Buffer(context_, array_of<uint8_t>("cyx", {4, 1, 1})).to_vector<uint32_t>(), DWELL_ERROR_TYPE, "cyx");
}

TEST_F(Header, ProcessesABatchIntoPlanes) {
  const Pipeline pipeline(context_, "output level = maximum; map(v + 1, type=u8)");
  const std::vector<uint32_t> pixels{0x04030201, 0x08070605};
  const HostArray batch(pixels, array_of<uint8_t>("txc", {1, 2, 4}));
  const ArrayShape planes = pipeline.prepare(batch.shape(), "", "cx");
  EXPECT_EQ(planes, array_of<uint8_t>("cx", {4, 2}));
  EXPECT_EQ(pipeline.prepare(batch.shape(), "level", "cx"), array_of<uint8_t>("txc", {1, 1, 4}));
  EXPECT_THAT(pipeline.explain(batch.shape(), false, "cx"), HasSubstr("txc 1x2x4"));
  std::vector<uint8_t> result(8);
  pipeline.process(batch, HostArray(result, planes));
  EXPECT_THAT(result, ElementsAre(2, 6, 3, 7, 4, 8, 5, 9));
}

TEST_F(Header, TellsWhatTilesNeed) {
  const ArrayShape huge = array_of<uint8_t>("zyx", {100'000, 100'000, 100'000});
  const Pipeline pipeline(context_, "map(v - @dark, type=u8) | lut(@table) | erode(5, 3, z=7)");
  EXPECT_REFUSED(pipeline.plan_output(huge), DWELL_ERROR_UNSET, "@dark");
  pipeline.declare("dark", huge);
  pipeline.declare("table", array_of<uint8_t>("x", {256}));
  EXPECT_EQ(pipeline.plan_output(huge).shape, huge);
  EXPECT_EQ(pipeline.plan_output(huge, "", "xyz").aligned, "xyz");
  const Reach depth = pipeline.plan_reach(huge, 'z');
  EXPECT_EQ(std::tuple(depth.before, depth.after, depth.whole, depth.reason), std::tuple(3, 3, false, ""));
  EXPECT_EQ(pipeline.plan_reach(huge, 'x').after, 2);
  EXPECT_REFUSED(pipeline.plan_reach(huge, 'c'), DWELL_ERROR_ARGUMENT, "'c'");
  EXPECT_TRUE(pipeline.plan_input(huge, "dark", 'x').by_pixel);
  EXPECT_FALSE(pipeline.plan_input(huge, "dark", 'x').as_whole);
  EXPECT_TRUE(pipeline.plan_input(huge, "table", 'x').as_whole);

  const Pipeline measure(context_, "mean");
  const ArrayShape volume = array_of<uint8_t>("zyx", {4, 5, 6});
  EXPECT_EQ(measure.plan_output(volume).aligned, "z");
  EXPECT_TRUE(measure.plan_reach(volume, 'y').whole);
  EXPECT_THAT(measure.plan_reach(volume, 'y').reason, HasSubstr("mean"));
}

TEST_F(Header, TellsWhatAPixelCovers) {
  const auto pixel = [&](const std::string& text) {
    const PlannedPixel one = Pipeline(context_, text).plan_pixel(array_of<uint8_t>("zyx", {3, 24, 12}));
    return std::tuple(one.width, one.height, one.transposed, one.counted);
  };
  EXPECT_EQ(pixel("pad(3) | crop(1, 1, 9, 9) | gaussian(1)"), std::tuple(1, 1, false, ""));
  EXPECT_EQ(pixel("bin(5, 2) | transpose"), std::tuple(2, 5, true, ""));
  EXPECT_EQ(pixel("level = bin(2) | mean; resize(24, 6) | map(v - level)"), std::tuple(0.5, 4, false, ""));
  EXPECT_EQ(pixel("bin(3) | count(axis=zyx)"), std::tuple(3, 3, false, "zyx"));
  EXPECT_EQ(pixel("count | map(2 * v)"), std::tuple(1, 1, false, ""));
  EXPECT_EQ(pixel("affine([[2, 0, 0], [0, 2, 0]])"), std::tuple(0, 0, false, ""));
  EXPECT_EQ(pixel("affine([[mean, 0, 0], [0, 1, 0]])"), std::tuple(0, 0, false, ""));
}

TEST_F(Header, UndoesBindingsAndLists) {
  const Pipeline pipeline(context_, "map(v + @more, type=i32) | objects(limit=4)");
  const Shape shape = shape_of<int32_t>(2);
  pipeline.bind("more", counting<int32_t>(2));
  pipeline.list_objects();
  EXPECT_EQ(pipeline.prepare(shape), shape_of<uint32_t>(1));
  pipeline.unlist_objects();
  EXPECT_EQ(pipeline.prepare(shape), shape_of<double>(10, 4));
  pipeline.unbind("more");
  EXPECT_REFUSED(pipeline.prepare(shape), DWELL_ERROR_UNSET, "@more");
}

TEST_F(Header, ListsGiveAnyColumn) {
  const Pipeline pipeline(context_, "objects(v, columns=[sum])");
  pipeline.list_objects();
  const std::vector<int32_t> labels{5, 5, 0, 2};
  const Feed feed(pipeline, shape_of<int32_t>(4));
  feed.push(labels);
  ASSERT_TRUE(feed.pop());
  EXPECT_EQ(feed.object_column("sum"), (std::vector<double>{2, 10}));
  EXPECT_EQ(feed.objects().at(1).area, 2);
  EXPECT_REFUSED(feed.object_column("std"), DWELL_ERROR_ARGUMENT, "no column 'std'");
}

TEST_F(Header, AFeedTakesArrays) {
  const ArrayShape batch = array_of<float>("tyx", {2, 1, 2});
  const Feed feed(Pipeline(context_, "output level = maximum; map(v + 1)"), batch, 2, "xt");
  EXPECT_EQ(feed.input_array_shape(), batch);
  EXPECT_EQ(feed.output_array_shape(), array_of<float>("xt", {2, 2}));
  EXPECT_REFUSED(feed.input_shape(), DWELL_ERROR_SHAPE, "input_array_shape");
  EXPECT_REFUSED(feed.output_shape("level"), DWELL_ERROR_SHAPE, "tyx 2x1x1 f32");

  std::vector<float> host{1, 2, 3, 4};
  EXPECT_EQ(feed.push(HostArray(host, "xt", {2, 2}), 7), Outcome::kOk);
  Slot<float> slot = feed.acquire<float>();
  std::ranges::copy(host, slot.begin());
  slot.submit();
  EXPECT_EQ(feed.push(HostArray(host, batch), 0, 0ms), Outcome::kTimeout);
  EXPECT_EQ(feed.pop().tag, 7);
  feed.read(HostArray(host, batch));
  EXPECT_THAT(host, ElementsAre(2, 4, 3, 5));
  ASSERT_TRUE(feed.pop());
  EXPECT_THAT(std::span<const float>(feed.borrow<float>()), ElementsAre(2, 4, 3, 5));
  EXPECT_THAT(std::span<const float>(feed.borrow<float>("level")), ElementsAre(2, 4));
}

TEST_F(HeaderOnGpu, SharesAnArraysMemory) {
  const Buffer image = counting<float>(3, 2);
  auto* const start = image.data<float>();
  const Buffer volume = Buffer::wrap(context_, start, array_of<float>("zx", {2, 3}));
  EXPECT_EQ(volume.view("z", {1}, {1}).data<float>(), start + 3);
  const Buffer part = volume.view("x", {1}, {2});
  EXPECT_REFUSED(part.data<float>(), DWELL_ERROR_ARGUMENT, "12 bytes along z");
  EXPECT_REFUSED(part.array_data<Float2>(), DWELL_ERROR_TYPE, "f32");
  const auto [data, strides] = part.array_data<float>();
  EXPECT_EQ(data, start + 1);
  EXPECT_THAT(strides, ElementsAre(12, 4));

  const Buffer turned = Buffer::wrap(context_, start, array_of<float>("xz", {3, 2}), {4, 12});
  EXPECT_THAT(turned.to_vector<float>(), ElementsAre(0, 3, 1, 4, 2, 5));
  EXPECT_REFUSED(turned.data<void>(), DWELL_ERROR_ARGUMENT, "array_data");
}

TEST_F(HeaderOnGpu, GivesDevicePointersOfAnyTypeThatFits) {
  const Buffer image = counting<uint8_t>(8, 4, 4);
  auto* const start = image.data<uint8_t>();
  EXPECT_THAT((std::vector<const void*>{image.data<Uchar4>(), image.data<const uint32_t>(), image.data<void>()}),
              Each(static_cast<void*>(start)));
  EXPECT_EQ(image.view(0, 1, 8, 2).data<void>(), start + 32);
  EXPECT_EQ(image.view(2, 1, 3, 1).data<void>(), start + 40);

  const Buffer part = image.view(2, 1, 3, 2);
  EXPECT_REFUSED(part.data<Uchar4>(), DWELL_ERROR_ARGUMENT, "strided_data");
  const auto [data, stride] = part.strided_data<Uchar4>();
  EXPECT_EQ(static_cast<void*>(data), start + 40);
  EXPECT_EQ(stride, 32);
  EXPECT_EQ(Buffer::wrap(context_, data, part.shape(), stride).to_vector<uint8_t>(), part.to_vector<uint8_t>());
  EXPECT_REFUSED(counting<float>(4).view(1, 0, 2, 1).data<Float2>(), DWELL_ERROR_ARGUMENT, "aligned to 8");
}

TEST_F(HeaderOnGpu, OrdersTwoContextsThroughAStream) {
  const Context other(device());
  const Buffer mine = counting<float>(3);
  const Buffer theirs = Buffer::wrap(other, mine.data<float>(), mine.shape());
  const Pipeline add(context_, "map(v + 1)");
  const Pipeline twice(other, "map(2 * v)");
  add.run(mine, mine);
  context_.order_before(other.stream());
  twice.run(theirs, theirs);
  context_.order_after(other.stream());
  EXPECT_THAT(mine.to_vector<float>(), ElementsAre(2, 4, 6));
}

TEST_F(HeaderOnGpu, LaunchesWithArgumentsThatStaySet) {
  const Buffer data = counting<float>(3);
  const Kernel add = kernel("add");
  EXPECT_EQ(add.name(), "add");
  EXPECT_EQ(add.log(), "");
  add.launch(3, data, 10, size_t{3});
  add.set_at(1, 0.5);
  add.clone().launch(3);
  add.launch_grid({1, 2}, data, 100.0F, 3);
  EXPECT_THAT(data.to_vector<float>(), ElementsAre(110.5, 111.5, 12.5));

  EXPECT_REFUSED(add.launch(3, data, 1), DWELL_ERROR_ARGUMENT, "takes 3 argument(s), but was given 2");
  EXPECT_REFUSED(add.set(data, 1, 3, 4), DWELL_ERROR_ARGUMENT, "was given 4");
  EXPECT_REFUSED(add.set(1, data, 3), DWELL_ERROR_TYPE, "argument 0");
  EXPECT_REFUSED(add.set_at(2, UINT64_MAX), DWELL_ERROR_ARGUMENT, "range");
  EXPECT_REFUSED(add.launch_grid({2, 4096}), DWELL_ERROR_LAUNCH, "swapped");
}

TEST_F(HeaderOnGpu, PassesEveryKindOfArgument) {
  const Buffer out(context_, shape_of<double>(6));
  const Kernel report = kernel("report");
  report.set_variable("weights", std::vector<float>{6, 7});
  report.launch_grid({1, 1}, out, nullptr, true, ~uint64_t{3}, Float2{4, 5}, Type::kF32);
  EXPECT_THAT(out.to_vector<double>(), ElementsAre(1, 1, 3, 5, DWELL_F32, 7));
}

TEST_F(HeaderOnGpu, PassesAViewWithItsStride) {
  const Buffer image = counting<float>(3, 2);
  kernel("negate").launch({2, 2}, with_stride(image.view(1, 0, 2, 2), StrideUnit::kElements), 2, 2);
  EXPECT_THAT(image.to_vector<float>(), ElementsAre(0, -1, -2, 3, -4, -5));
}

TEST_F(HeaderOnGpu, PassesAViewOfAVolumeWithItsStrides) {
  const Buffer volume(context_, array_of<float>("zyx", {2, 3, 2}));
  const Buffer part = volume.view("yx", {1, 1}, {2, 1});
  const Kernel mark = kernel("mark");
  mark.launch_grid({{1, 2, 2}, 1}, with_strides(part, "zy", StrideUnit::kElements), 5);
  EXPECT_THAT(volume.to_vector<float>(), ElementsAre(0, 0, 0, 5, 0, 5, 0, 0, 0, 6, 0, 6));
  EXPECT_REFUSED(mark.set(with_stride(part, StrideUnit::kElements), 5), DWELL_ERROR_ARGUMENT, "was given 3");
}

TEST_F(HeaderOnGpu, BindsAKernelAsAStage) {
  const Buffer image = counting<float>(2, 2);
  const Pipeline pipeline(context_, "repeat(3) { kernel(twice) }");
  EXPECT_THAT(pipeline.kernel_names(), ElementsAre("twice"));
  pipeline.bind("twice", kernel("twice"));
  pipeline.run(image, image);
  EXPECT_THAT(image.to_vector<float>(), ElementsAre(0, 8, 16, 24));
  pipeline.unbind_kernel("twice");
  EXPECT_REFUSED(pipeline.run(image, image), DWELL_ERROR_UNSET, "twice");
}

}  // namespace
}  // namespace dwell

int main(int argc, char** argv) {
  constexpr int kSkipped = 77;
  testing::InitGoogleMock(&argc, argv);
  try {
    dwell::keeper() = dwell::Context(dwell::device());
    const int result = RUN_ALL_TESTS();
    dwell::keeper().reset();
    return result;
  } catch (const dwell::Error& error) {
    std::cerr << error.what() << "\n";
    return error.status() == DWELL_ERROR_NO_DEVICE ? kSkipped : 1;
  }
}
