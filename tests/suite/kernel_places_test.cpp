// Stages whose parameters come in any order.
#include "suite/feed_fixture.h"
#include "suite/kernel_fixture.h"

namespace dwell::test {
namespace {

using enum Type;

// The body of kRoll, behind other parameters.
std::string rolling_with(const std::string& parameters, const std::string& aliases = "") {
  return "// k(int w, int h) {\n__global__ void __launch_bounds__(256) k(" + parameters + ") {" + aliases + R"(
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  b[y * w + x] = a[(y + 1) % h * w + (x + 1) % w] + amount;
})";
}

class KernelPlaces : public GpuTest {
 protected:
  [[nodiscard]] dwell_status try_stage(const std::string& source, const std::string& text) const {
    try {
      EXPECT_TRUE(same_bits(with_kernels(context(), text, {{"k", source.c_str()}}).process(gray_), rolled(gray_, 3)));
    } catch (const AbiError& error) {
      return error.status();
    }
    return DWELL_OK;
  }

  const Image gray_ = noise({kU8, 37, 41, 1}, 1);
};

TEST_F(KernelPlaces, BlurWithItsSizeBetweenItsImagesRunsAHundredTimes) {
  const Image image = noise({kU8, is_sample() ? 37 : 1031, is_sample() ? 31 : 97, 4}, 1);
  Image expected = image;
  for (int i = 0; i < 100; ++i) expected = blurred(expected, Image(image.shape()));
  EXPECT_TRUE(same_bits(with_kernels(context(), "repeat(100) { kernel(F1D) }", {kF1D}).process(image), expected));
}

TEST_F(KernelPlaces, AreFoundFromConstTheCodeAndTheNames) {
  for (const std::string& source : {
           rolling_with("int h, unsigned char* b, int amount, unsigned char* a, /* in pixels, */ int w"),
           rolling_with("const unsigned char* a, unsigned char* b, int amount, int w, int h"),
           rolling_with("unsigned char* b, unsigned char* a, int rows, int imageWidth, int amount",
                        "int w = imageWidth, h = rows;"),
           rolling_with("const unsigned char* a, unsigned char* b, int p, int q, int amount", "int w = p, h = q;"),
       })
    EXPECT_EQ(try_stage(source, "kernel(k, [3])"), DWELL_OK) << source << last_error();
}

TEST_F(KernelPlaces, SizesThatNoNameTellsHaveToBeGiven) {
  const std::string source =
      rolling_with("unsigned char* a, int q, int amount, int p, unsigned char* b", "int w = p, h = q;");
  EXPECT_TRUE(refused(try_stage(source, "kernel(k, [3])"), DWELL_ERROR_TYPE, {"k(", "places="}));
  EXPECT_EQ(try_stage(source, "kernel(k, [3], places=[0, 4, 3, 1])"), DWELL_OK) << last_error();
  EXPECT_TRUE(refused(try_stage(source, "kernel(k, [3], places=[4, 0, 3, 1])"), DWELL_ERROR_TYPE, {"swapped"}));
  EXPECT_TRUE(refused(try_stage(source, "kernel(k, [3], places=[0, 1, 3, 4])"), DWELL_ERROR_TYPE, {"no integer"}));
  EXPECT_TRUE(
      refused(try_stage(source, "kernel(k, [3], places=[0, 5, 3, 1])"), DWELL_ERROR_ARGUMENT, {"places=", "5"}));
  for (const char* text : {"kernel(k, places=[0, 4, 3])", "kernel(k, places=[0, 4, 3, 3])", "kernel(k, places=1)",
                           "kernel(k, places=[0, 4, 3, 1], first=in)"})
    EXPECT_TRUE(refused(try_stage(source, text), DWELL_ERROR_PIPELINE, {"places"})) << text;
}

TEST_F(KernelPlaces, InputAmongSeveralConstImagesIsNotGuessed) {
  const auto source = [](const std::string& name) {
    return rolling_with("const unsigned char* table, const unsigned char* " + name + ", unsigned char* b, int w, int h",
                        "const unsigned char* a = " + name + "; int amount = table[0];");
  };
  const std::string text = "threes = map(3, type=u8); kernel(k, [threes])";
  EXPECT_EQ(try_stage(source("src"), text), DWELL_OK) << last_error();
  EXPECT_TRUE(refused(try_stage(source("other"), text), DWELL_ERROR_TYPE, {"not clear", "places="}));
}

TEST_F(KernelPlaces, KernelThatHidesItsPointersHasToSayWhichComesFirst) {
  const std::string source = R"(
__device__ __noinline__ void put(unsigned char* to, int i, unsigned char* from, int j) { to[i] = from[j] + 3; }
__global__ void k(unsigned char* b, int w, int h, unsigned char* a) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  put(b, y * w + x, a, (y + 1) % h * w + (x + 1) % w);
})";
  EXPECT_TRUE(refused(try_stage(source, "kernel(k)"), DWELL_ERROR_TYPE, {"neither pointer", "first="}));
  EXPECT_EQ(try_stage(source, "kernel(k, first=out)"), DWELL_OK) << last_error();
}

TEST_F(KernelPlaces, KernelForOneChannelIsRefusedForSeveral) {
  const Image color = noise({kU8, 37, 11, 3}, 1);
  const Buffer data(context(), color);
  EXPECT_TRUE(refused(dwell_run(with_kernels(context(), "kernel(roll, [3])", {kRoll}).id(), data.id(), data.id()),
                      DWELL_ERROR_TYPE, {"one sample", "37x11x3", "channels="}));
  constexpr Source kEach{"each", R"(
__global__ void each(const unsigned char* in, unsigned char* out, int w, int h, int channels) {
  const int i = (blockIdx.x * blockDim.x + threadIdx.x) * channels;
#pragma unroll 1
  for (int c = 0; c < channels; ++c) out[i + c] = in[i + c];
})"};
  EXPECT_TRUE(same_bits(with_kernels(context(), "kernel(each, [3])", {kEach}).process(color), color));
  constexpr Source kRed{"red", R"(
__global__ void red(const unsigned char* in, unsigned char* out, int w, int h) {
  const int i = 3 * (blockIdx.x * blockDim.x + threadIdx.x);
  out[i] = in[i];
})"};
  EXPECT_TRUE(
      same_bits(with_kernels(context(), "kernel(red, channels=3)", {kRed}).process(color),
                generate(color.shape(), [&](int64_t x, int64_t y, int c) { return c == 0 ? color.at(x, y, 0) : 0; })));
}

using WholePixels = DeviceTest;

TEST_F(WholePixels, AreTakenAsHostMemory) {
  const Context& context = shared_context();
  const Shape shape{kU8, 3, 2, 4};
  const std::vector<uint32_t> pixels{0x04030201, 2, 3, 4, 5, 0x7F000006};
  const std::vector<uint32_t> plus_one{0x05040302, 0x01010103, 0x01010104, 0x01010105, 0x01010106, 0x80010107};
  std::vector<uint32_t> back(6);
  const Buffer buffer(context, shape);
  check(dwell_upload(buffer.id(), DWELL_U32, pixels.data(), 24, 0));
  EXPECT_EQ(buffer.download().at(0, 0, 2), 3);
  check(dwell_download(buffer.id(), DWELL_I32, back.data(), 24, 0));
  EXPECT_EQ(back, pixels);

  const Pipeline pipeline(context, "map(v + 1, type=u8)");
  check(dwell_process(pipeline.id(), DWELL_U8, 3, 2, 4, pixels.data(), 24, 0, DWELL_U32, back.data(), 24, 0));
  EXPECT_EQ(back, plus_one);
  const Feed feed(pipeline, shape, 2);
  back.assign(6, 0);
  check(dwell_feed_push(feed.id(), DWELL_U32, pixels.data(), 24, 0, 7, kForEver));
  EXPECT_EQ(feed.pop(), 7);
  check(dwell_feed_read(feed.id(), nullptr, DWELL_U32, back.data(), 24, 0));
  EXPECT_EQ(back, plus_one);

  EXPECT_EQ(dwell_upload(buffer.id(), DWELL_F32, pixels.data(), 24, 0), DWELL_ERROR_TYPE);
  EXPECT_EQ(dwell_upload(buffer.id(), DWELL_U16, pixels.data(), 24, 0), DWELL_ERROR_TYPE);
  for (const Shape& other : {Shape{kU8, 24, 1, 1}, Shape{kU8, 8, 1, 3}, Shape{kI32, 6, 1, 1}, Shape{kF32, 6, 1, 1}})
    EXPECT_EQ(dwell_upload(Buffer(context, other).id(), DWELL_U32, pixels.data(), 24, 0), DWELL_ERROR_TYPE);
}

}  // namespace
}  // namespace dwell::test
