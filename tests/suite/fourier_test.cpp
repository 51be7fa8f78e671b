// Of fourier_cases.cpp, what the matrix cannot say: every way to factor a length, long lines, kept work and refusals.
#include <gmock/gmock.h>

#include "suite/device.h"
#include "suite/trial.h"
#include "support/data.h"

namespace dwell::test {
namespace {

class Fourier : public DeviceTest {};

TEST_F(Fourier, TakesEveryMixOfRadices) {
  for (const int length : {6, 8, 10, 14, 25, 27, 32, 45, 64, 120, 128, 256, 1024}) {
    const int lines = length <= 64 ? 35 : 3;
    EXPECT_TRUE(Trial("fft", noise({Type::kF32, length, lines, 1}, length)).packed(shared_context())) << length;
    EXPECT_TRUE(Trial("ifft", noise({Type::kF32, lines, length, 2}, length)).packed(shared_context())) << length;
  }
}

// No GPU's shared memory holds these, and the CPU takes them one at a time.
TEST_F(Fourier, TakesVeryLongLines) {
  EXPECT_TRUE(Trial("fft(axis=x)", noise({Type::kF32, 69120, 2, 2}, 1)).packed(shared_context()));
}

TEST_F(Fourier, TransformsAKernelOnceAndThenAllocatesNothing) {
  const Context context = fresh_context();
  const Pipeline pipeline(context, "convolve(@psf, method=fft)");
  pipeline.bind("psf", Buffer(context, noise({Type::kF32, 5, 4, 1}, 1)));
  const Image frame = noise({Type::kF32, 20, 9, 1}, 2);
  const auto launches_of_a_frame = [&] {
    const int64_t before = context.counter("launches");
    std::ignore = pipeline.process(frame);
    return context.counter("launches") - before;
  };
  const int64_t first = launches_of_a_frame();
  const int64_t allocations = context.counter("driver_allocations");
  EXPECT_EQ(launches_of_a_frame(), context.is_gpu() ? 4 : 1);
  EXPECT_GT(first, launches_of_a_frame());
  EXPECT_EQ(context.counter("driver_allocations"), allocations);
}

TEST_F(Fourier, RefusesByName) {
  const auto refuses = [](const std::string& text, int channels, const std::string& message) {
    const auto run = [&] { return Pipeline(shared_context(), text).process(Image({Type::kU8, 8, 6, channels})); };
    EXPECT_THAT(run, testing::ThrowsMessage<AbiError>(testing::HasSubstr(message))) << text;
  };
  refuses("fft", 3, "fft takes one real channel, or a real and an imaginary one, but its input has 3");
  refuses("map([v, v, v, v, v, v]) | ifft", 1, "its input has 6");
  refuses("fft(axis=xc)", 2, "axis cannot have c");
  refuses("fft(axis=t)", 1, "axis cannot have t");
  refuses("fft(axis=z)", 1, "no z axis");
  refuses("pad(size=[134217729, 6]) | fft", 1, "134217729 samples along x, but 134217728 is the most");
  refuses("convolve([[1]], method=fast)", 1, "direct or fft");
  refuses("deconvolve([[1]], 1.5)", 1, "rounds is 1.5");
  refuses("phase_correlate(input)", 3, "phase_correlate takes one channel");
  refuses("small = bin(2); phase_correlate(small)", 1, "must be one channel of 8x6");
}

}  // namespace
}  // namespace dwell::test
