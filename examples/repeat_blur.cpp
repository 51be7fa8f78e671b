// repeat_blur [WIDTH HEIGHT]: blurs an RGBA image vertically a hundred times, in place, and times it on the device.
//
// There is no second buffer to swap, no copy direction, no launch shape and no synchronisation to get wrong. On a GPU
// it runs a hand-written kernel as it is, and then the same blur as an expression, which also runs on the CPU.
#include <cstdio>
#include <dwell.hpp>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

// A last line `image[i] = buffer[i];` would be a race, and dwell would refuse the stage.
constexpr const char* kSource = R"(
__global__ void F1D(unsigned* image, int w, int h, unsigned* buffer) {
  const int x = blockDim.x * blockIdx.x + threadIdx.x;
  const int y = blockDim.y * blockIdx.y + threadIdx.y;
  const int i = y * w + x;
  const unsigned char* above = (const unsigned char*)&image[y > 0 ? i - w : i];
  const unsigned char* here = (const unsigned char*)&image[i];
  const unsigned char* below = (const unsigned char*)&image[y < h - 1 ? i + w : i];
  unsigned char* out = (unsigned char*)&buffer[i];
  for (int c = 0; c < 4; ++c) out[c] = (above[c] + 2 * here[c] + below[c]) / 4;
})";

// Each is a whole pixel.
using Pixels = std::vector<unsigned>;

Pixels blurred_by_hand(Pixels pixels, size_t width) {
  for (int pass = 0; pass < 100; ++pass) {
    const Pixels old = pixels;
    for (size_t i = 0; i < old.size(); ++i) {
      const unsigned above = old[i >= width ? i - width : i];
      const unsigned below = old[i + width < old.size() ? i + width : i];
      pixels[i] = 0;
      for (int shift = 0; shift < 32; shift += 8)
        pixels[i] |= ((above >> shift & 255) + 2 * (old[i] >> shift & 255) + (below >> shift & 255)) / 4 << shift;
    }
  }
  return pixels;
}

// Returns the device's time in milliseconds.
double blur(const dwell::Context& context, const dwell::Pipeline& pipeline, const dwell::Shape& shape, Pixels& pixels) {
  const dwell::Buffer image(context, shape);
  const dwell::Timer timer(context);

  // The first run compiles and allocates, so it is kept off the clock.
  pipeline.run(image, image);

  image.upload(pixels);
  timer.start();
  pipeline.run(image, image);
  timer.stop();
  image.download(pixels);
  return timer.elapsed().count();
}

}  // namespace

int main(int argc, char** argv) try {
  const int width = argc > 2 ? std::stoi(argv[1]) : 1280;  // wider than a CUDA block can be
  const int height = argc > 2 ? std::stoi(argv[2]) : 240;
  Pixels original(static_cast<size_t>(width) * height);
  std::mt19937 random(1);
  for (unsigned& pixel : original) pixel = static_cast<unsigned>(random());
  const Pixels expected = blurred_by_hand(original, width);

  const dwell::Context context;
  const auto show = [&](const char* name, const dwell::Pipeline& pipeline) {
    Pixels pixels = original;
    const double milliseconds = blur(context, pipeline, dwell::shape_of<uint8_t>(width, height, 4), pixels);
    if (pixels != expected) throw std::runtime_error(std::string(name) + " does not give the plain loop's result");
    std::printf("100 blurs by %s took %.3f ms on the device\n", name, milliseconds);
  };
  if (context.id() != "cpu") {
    const dwell::Pipeline pipeline(context, "repeat(100) { kernel(F1D) }");
    pipeline.bind("F1D", dwell::Kernel(context, kSource, "F1D"));
    show("F1D", pipeline);
  }
  show("map", {context, "repeat(100) { map(floor((v(0, -1) + 2 * v + v(0, 1)) / 4), type=u8) }"});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
