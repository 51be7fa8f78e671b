#include "reference/image.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

namespace dwell::reference {

const TypeInfo& info(Type type) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  static constexpr std::array<TypeInfo, 10> kInfo = {{{"u8", 1, 0, 255},
                                                      {"u16", 2, 0, 65535},
                                                      {"i16", 2, -32768, 32767},
                                                      {"i32", 4, -2147483648.0, 2147483647.0},
                                                      {"u32", 4, 0, 4294967295.0},
                                                      {"f32", 4, -kInfinity, kInfinity},
                                                      {"f64", 8, -kInfinity, kInfinity},
                                                      {"i8", 1, -128, 127},
                                                      {"f16", 2, -kInfinity, kInfinity},
                                                      {"i64", 8, -0x1p63, 0x1p63 - 1024}}};
  return kInfo.at(static_cast<size_t>(type) - 1);
}

Type type_named(const std::string& name) {
  for (const Type type : kTypes) {
    if (name == info(type).name) return type;
  }
  throw std::invalid_argument("reference: no type " + name);
}

double store(double value, Type type) {
  if (type == Type::kF64) return value;
  if (type == Type::kF32) return static_cast<float>(value);
  if (type == Type::kF16) {
    if (!(std::fabs(value) < 65520)) return value * info(type).highest;
    const double unit = std::ldexp(1, std::max(std::ilogb(value), -14) - 10);
    return std::rint(value / unit) * unit;
  }
  return std::isnan(value) ? 0 : std::clamp(std::rint(value), info(type).lowest, info(type).highest);
}

Image::Image(const Shape& shape, std::vector<double> samples) : shape_(shape), samples_(std::move(samples)) {
  if (samples_.size() != sample_count(shape)) throw std::invalid_argument("reference: samples do not fit the shape");
}

Image Image::stored(Type type) const {
  return generate(with_type(shape_, type), [&](int64_t x, int64_t y, int c) { return at(x, y, c); });
}

}  // namespace dwell::reference
