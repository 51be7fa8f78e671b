#include "base/image.h"

#include <fmt/core.h>

#include <cstring>

#include "base/samples.h"

namespace dwell {

std::vector<std::byte> as_samples(std::span<const double> numbers, SampleType type) {
  std::vector<std::byte> bytes(numbers.size() * info(type).bytes);
  with_any_type(type, [&](auto sample) {
    for (size_t i = 0; i < numbers.size(); ++i) {
      sample = static_cast<decltype(sample)>(numbers[i]);
      std::memcpy(&bytes[i * sizeof sample], &sample, sizeof sample);
    }
  });
  return bytes;
}

std::string to_string(Size size) { return fmt::format("{}x{}", size.width, size.height); }

std::string to_string(PixelFormat format) {
  return fmt::format("{}-channel {}", format.channels, info(format.type).name);
}

double Shape::samples() const {
  double product = 1;
  for (const Axis axis : kAllAxes) product *= static_cast<double>(extents()[axis]);
  return product;
}

bool Shape::is_countable() const {
  const int pixel = format.channels <= kMaxChannels ? format.channels : 1;
  return samples() / pixel <= static_cast<double>(kMaxPixels);
}

Shape Shape::in_order(const Axes& order) const {
  Shape result = *this;
  result.axes = order;
  if (!order.named() && is_slice()) return result;
  for (const Axis axis : kAllAxes) {
    if (extents()[axis] > 1 && !result.axes.has(axis)) result.axes = result.axes.with(axis);
  }
  return result;
}

std::string to_string(const Shape& shape) {
  if (const Axes axes = shape.in_order(shape.axes).axes; axes.named()) {
    std::string extents;
    for (const Axis axis : axes) extents += fmt::format("{}{}", extents.empty() ? "" : "x", shape.extents()[axis]);
    return fmt::format("{} {} {}", axes.letters(), extents, info(shape.format.type).name);
  }
  return fmt::format("{}x{} {}", to_string(shape.size), shape.format.channels, info(shape.format.type).name);
}

}  // namespace dwell
