// Kernels that several test files use, and what plain loops make of them. Each distinct kernel costs the fake GPU
// seconds to compile, so a test takes one of these where it can.
#pragma once

#include <fstream>
#include <sstream>

#include <gmock/gmock.h>

#include <initializer_list>
#include <optional>
#include <string_view>

#include "reference/reference.h"
#include "suite/device.h"
#include "support/compare.h"
#include "support/data.h"
#include "support/kernel.h"

namespace dwell::test {

inline bool under_compute_sanitizer() {
  std::ostringstream maps;
  maps << std::ifstream("/proc/self/maps").rdbuf();
  return maps.str().find("libsanitizer-collection") != std::string::npos;
}

using reference::generate;

inline constexpr Source kAdd{"add", R"(
extern "C" __global__ void add(float* data, float amount, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) data[i] += amount;
})"};

// A vertical [1 2 1] / 4, rounded down. It leaves the first and last rows unwritten.
inline constexpr Source kBlur{"blur", R"(
__device__ unsigned char mean(int above, int here, int below) { return (above + 2 * here + below) / 4; }

__global__ void blur(const uchar4* in, uchar4* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y < 1 || y >= height - 1) return;
  const int i = y * width + x;
  const uchar4 a = in[i - width], b = in[i], c = in[i + width];
  out[i] = make_uchar4(mean(a.x, b.x, c.x), mean(a.y, b.y, c.y), mean(a.z, b.z, c.z), mean(a.w, b.w, c.w));
})"};

// Moves the image a pixel up and left, round its edges, and adds modulo 256. No two of its runs give the same image.
inline constexpr Source kRoll{"roll", R"(
__global__ void roll(const unsigned char* __restrict__ in, unsigned char* __restrict__ out, int width, int height,
                     int amount) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = in[(y + 1) % height * width + (x + 1) % width] + amount;
})"};

// The blur of kBlur on whole pixels, with the parameters in another order and no const. With -DCOPY_BACK it ends by
// overwriting what its neighbours read.
inline constexpr Source kF1D{"F1D", R"(
__global__ void F1D(unsigned* image, int w, int h, unsigned* buffer) {
  const int x = blockDim.x * blockIdx.x + threadIdx.x;
  const int y = blockDim.y * blockIdx.y + threadIdx.y;
  if (y == 0 || y == h - 1) return;
  const int i = y * w + x;
  const unsigned char* above = (const unsigned char*)&image[i - w];
  const unsigned char* here = (const unsigned char*)&image[i];
  const unsigned char* below = (const unsigned char*)&image[i + w];
  unsigned char* out = (unsigned char*)&buffer[i];
  for (int c = 0; c < 4; ++c) out[c] = (above[c] + 2 * here[c] + below[c]) / 4;
#ifdef COPY_BACK
  image[i] = buffer[i];
#endif
})"};

Image added(const Image& image, double amount);

// `edges` gives the first and last rows.
Image blurred(const Image& image, const Image& edges);

Image rolled(Image image, int amount, int times = 1);

// Whole numbers in one row of f32, so that sums are exact.
Image whole_numbers(int64_t count, uint64_t seed = 1);

// Whether a call gave `wanted`, with a message that holds each of `words`.
testing::AssertionResult refused(dwell_status got, dwell_status wanted, std::initializer_list<std::string_view> words);

bool on_fake_gpu();

// Skips on the CPU.
class GpuTest : public DeviceTest {
 protected:
  void SetUp() override;

  // New for each test.
  [[nodiscard]] const Context& context() const { return *context_; }

 private:
  std::optional<Context> context_;
};

}  // namespace dwell::test
