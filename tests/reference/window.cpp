#include "reference/window.h"

namespace dwell::reference {
namespace {

constexpr int64_t kOutside = -1;

// Brings a position back into [0, size) one reflection or one period at a time.
int64_t fold(int64_t position, int64_t size, Border::Mode mode) {
  while (position < 0 || position >= size) {
    const bool before = position < 0;
    switch (mode) {
      case Border::Mode::kConstant: return kOutside;
      case Border::Mode::kClamp: return before ? 0 : size - 1;
      case Border::Mode::kMirror:
        if (size == 1) return 0;
        position = before ? -position : 2 * size - 2 - position;
        break;
      case Border::Mode::kSymmetric: position = before ? -1 - position : 2 * size - 1 - position; break;
      case Border::Mode::kWrap: position += before ? size : -size; break;
    }
  }
  return position;
}

}  // namespace

Image region(const Image& image, int64_t left, int64_t top, int64_t width, int64_t height, const Border& border) {
  Image result({image.type(), width, height, image.channels()}, border.value);
  for (int64_t y = 0; y < height; ++y) {
    const int64_t row = fold(top + y, image.height(), border.mode);
    for (int64_t x = 0; x < width && row != kOutside; ++x) {
      const int64_t column = fold(left + x, image.width(), border.mode);
      for (int c = 0; c < image.channels() && column != kOutside; ++c) result.at(x, y, c) = image.at(column, row, c);
    }
  }
  return result;
}

Image slice_at(const Slices& slices, int64_t z, const Border& border) {
  const int64_t inside = fold(z, slices.depth, border.mode);
  return inside == kOutside ? Image(slices.at(0).shape(), border.value) : slices.at(inside);
}

std::vector<Image> extended(const Slices& slices, int64_t z, const Window& window, const Border& border) {
  std::vector<Image> covered;
  for (int64_t k = 0; k < window.depth; ++k)
    covered.push_back(extended(slice_at(slices, z + k - window.anchor_z, border), window, border));
  return covered;
}

}  // namespace dwell::reference
