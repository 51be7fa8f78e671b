#include "support/host.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <stdexcept>

namespace dwell::test {
namespace {

struct Half {
  Half() = default;

  explicit Half(double value) {
    const double size = std::fabs(value);
    const int exponent = std::clamp(std::ilogb(size), -14, 16);
    const double units = std::isfinite(size) ? std::ldexp(size, 10 - exponent) : 1024;
    bits = std::isnan(value) ? 0x7E00
                             : (std::signbit(value) ? 0x8000 : 0) + 1024 * (exponent + 14) + static_cast<int>(units);
  }

  explicit operator double() const {
    const int exponent = bits >> 10 & 31;
    double size = std::ldexp(bits % 1024 + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
    if (exponent == 31) size = bits % 1024 == 0 ? INFINITY : NAN;
    return bits < 0x8000 ? size : -size;
  }

  uint16_t bits;
};

template <class Function>
void with_sample_type(Type type, const Function& function) {
  switch (type) {
    case Type::kU8: return function(uint8_t{});
    case Type::kU16: return function(uint16_t{});
    case Type::kI16: return function(int16_t{});
    case Type::kI32: return function(int32_t{});
    case Type::kU32: return function(uint32_t{});
    case Type::kF32: return function(float{});
    case Type::kF64: return function(double{});
    case Type::kI8: return function(int8_t{});
    case Type::kF16: return function(Half{});
    case Type::kI64: return function(int64_t{});
  }
}

}  // namespace

Bytes to_bytes(const Image& image) {
  Bytes bytes(byte_count(image.shape()));
  with_sample_type(image.type(), [&]<class T>(T sample) {
    for (size_t i = 0; i < image.samples().size(); ++i) {
      sample = static_cast<T>(image.samples()[i]);
      std::memcpy(&bytes[i * sizeof(T)], &sample, sizeof(T));
    }
  });
  return bytes;
}

Image from_bytes(const Shape& shape, const Bytes& bytes) {
  if (std::ssize(bytes) != byte_count(shape)) throw std::invalid_argument("the bytes do not fit " + describe(shape));
  Image image(shape);
  with_sample_type(shape.type, [&]<class T>(T sample) {
    for (size_t i = 0; i < image.samples().size(); ++i) {
      std::memcpy(&sample, &bytes[i * sizeof(T)], sizeof(T));
      image.samples()[i] = static_cast<double>(sample);
    }
  });
  return image;
}

Image pasted(Image parent, const Image& part, int64_t x, int64_t y) {
  for (int64_t j = 0; j < part.height(); ++j) {
    for (int64_t i = 0; i < part.width(); ++i) {
      for (int c = 0; c < part.channels(); ++c) parent.at(x + i, y + j, c) = part.at(i, j, c);
    }
  }
  return parent;
}

std::string describe(const Shape& shape) {
  return std::to_string(shape.width) + "x" + std::to_string(shape.height) + "x" + std::to_string(shape.channels) + " " +
         info(shape.type).name;
}

std::string describe(double number) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

}  // namespace dwell::test
