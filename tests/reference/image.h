// The tests' image. Every sample is held as a double, so an i64 must be one that a double holds.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace dwell::reference {

// Numbered as in dwell.h.
enum class Type : int32_t { kU8 = 1, kU16, kI16, kI32, kU32, kF32, kF64, kI8, kF16, kI64 };

inline constexpr std::array kTypes = {Type::kU8,  Type::kU16, Type::kI16, Type::kI32, Type::kU32,
                                      Type::kF32, Type::kF64, Type::kI8,  Type::kF16, Type::kI64};

struct TypeInfo {
  const char* name;
  int bytes;
  double lowest;  // infinite for floats
  double highest;
};

const TypeInfo& info(Type type);
Type type_named(const std::string& name);
inline bool is_float(Type type) { return type == Type::kF16 || type == Type::kF32 || type == Type::kF64; }

// Of box_sum and bin, unless the text names another.
inline Type sum_type(Type samples) { return is_float(samples) || samples == Type::kI64 ? samples : Type::kI32; }

// The value that a sample of `type` holds once `value` is stored in it.
double store(double value, Type type);

struct Shape {
  Type type = Type::kU8;
  int64_t width = 1;
  int64_t height = 1;
  int channels = 1;

  bool operator==(const Shape&) const = default;
};

inline size_t sample_count(const Shape& shape) {
  return static_cast<size_t>(shape.width * shape.height * shape.channels);
}

class Image {
 public:
  explicit Image(const Shape& shape = {}, double fill = 0) : shape_(shape), samples_(sample_count(shape), fill) {}
  Image(const Shape& shape, std::vector<double> samples);

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] Type type() const { return shape_.type; }
  [[nodiscard]] int64_t width() const { return shape_.width; }
  [[nodiscard]] int64_t height() const { return shape_.height; }
  [[nodiscard]] int channels() const { return shape_.channels; }

  // In reading order, channels interleaved.
  [[nodiscard]] const std::vector<double>& samples() const { return samples_; }
  std::vector<double>& samples() { return samples_; }

  [[nodiscard]] double at(int64_t x, int64_t y, int c) const { return samples_[index(x, y, c)]; }
  double& at(int64_t x, int64_t y, int c) { return samples_[index(x, y, c)]; }

  // This image with each sample stored to `type`.
  [[nodiscard]] Image stored(Type type) const;

 private:
  [[nodiscard]] size_t index(int64_t x, int64_t y, int c) const {
    return static_cast<size_t>((y * shape_.width + x) * shape_.channels + c);
  }

  Shape shape_;
  std::vector<double> samples_;
};

// An image whose samples are sample(x, y, c), stored to the shape's type.
template <class Function>
Image generate(const Shape& shape, const Function& sample) {
  Image image(shape);
  for (int64_t y = 0; y < shape.height; ++y) {
    for (int64_t x = 0; x < shape.width; ++x) {
      for (int c = 0; c < shape.channels; ++c) image.at(x, y, c) = store(sample(x, y, c), shape.type);
    }
  }
  return image;
}

inline Shape with_type(Shape shape, Type type) {
  shape.type = type;
  return shape;
}

}  // namespace dwell::reference
