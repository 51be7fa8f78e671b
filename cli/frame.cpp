#include "cli/frame.h"

#include <cmath>
#include <new>

#include "cli/errors.h"

namespace dwell::cli {
namespace {

template <class Sample>
Sample sample_at(const uint8_t* data, int64_t index) {
  Sample value{};
  std::memcpy(&value, data + index * sizeof value, sizeof value);
  return value;
}

double half_value(uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  double size = std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return bits >> 15 == 0 ? size : -size;
}

}  // namespace

Shape Shape::of(const ArrayShape& result) {
  const int64_t slices = result.extent('z');
  return {result.type, result.extent('x'), result.extent('y'), static_cast<int32_t>(result.extent('c')),
          slices > 1 ? slices : 0};
}

ArrayShape Shape::array() const {
  return depth == 0 ? ArrayShape{type, "yxc", {height, width, channels}}
                    : ArrayShape{type, "zyxc", {depth, height, width, channels}};
}

std::optional<dwell::Shape> Shape::short_form() const {
  return depth == 0 && channels <= 4 ? std::optional(dwell::Shape{type, width, height, channels}) : std::nullopt;
}

std::optional<Type> find_type(char kind, int bytes) {
  for (const SampleType& type : kSampleTypes) {
    if (type.kind == kind && type.bytes == bytes) return type.code;
  }
  return std::nullopt;
}

Shape checked_shape(Type type, int64_t width, int64_t height, int64_t channels) {
  constexpr int64_t kMaxSide = 2'000'000'000;
  if (channels < 1 || channels > kMostChannels)
    throw Error("a frame has 1 to {} channels, not {}", kMostChannels, channels);
  if (width < 1 || height < 1 || width > kMaxSide || height > kMaxSide) {
    throw Error("a frame cannot be {}x{}: each side is 1 to {}", width, height, kMaxSide);
  }
  const Shape shape{type, width, height, static_cast<int32_t>(channels)};
  if (shape.row_bytes() > kMostArrayBytes / height) throw Error("a frame of {} is too large", text_of(shape));
  return shape;
}

Shape volume_of(const Shape& slice, int64_t depth) {
  if (slice.bytes() > kMostArrayBytes / depth) throw Error("{} slices of {} are too large", depth, text_of(slice));
  return {slice.type, slice.width, slice.height, slice.channels, depth};
}

std::string text_of(const Shape& shape) {
  const std::string channels = shape.channels == 1 ? "" : fmt::format("x{}", shape.channels);
  const std::string slices = shape.depth > 1 ? fmt::format(" in {} slices", shape.depth) : "";
  return fmt::format("{}x{}{}:{}{}", shape.width, shape.height, channels, sample_of(shape).name, slices);
}

Frame::Frame(const Shape& shape) : shape_(shape) {
  try {
    owned_ = std::make_unique_for_overwrite<uint8_t[]>(shape.bytes());
  } catch (const std::bad_alloc&) {
    throw Error("not enough memory for a frame of {} ({} bytes)", text_of(shape), shape.bytes());
  }
  data_ = owned_.get();
}

Frame Frame::slice(int64_t z) const {
  Frame one(shape_.slice(), row(z * shape_.height));
  one.metadata = metadata;
  if (shape_.depth > 1) one.metadata.at.z = z;
  return one;
}

double Frame::sample(int64_t index) const {
  switch (shape_.type) {
    case Type::kU8: return sample_at<uint8_t>(data_, index);
    case Type::kU16: return sample_at<uint16_t>(data_, index);
    case Type::kI16: return sample_at<int16_t>(data_, index);
    case Type::kI32: return sample_at<int32_t>(data_, index);
    case Type::kU32: return sample_at<uint32_t>(data_, index);
    case Type::kF32: return sample_at<float>(data_, index);
    case Type::kI8: return sample_at<int8_t>(data_, index);
    case Type::kF16: return half_value(sample_at<uint16_t>(data_, index));
    case Type::kI64: return static_cast<double>(i64_sample(index));
    default: return sample_at<double>(data_, index);
  }
}

int64_t Frame::i64_sample(int64_t index) const { return sample_at<int64_t>(data_, index); }

std::vector<Shape> shapes_of(std::span<const Frame> frames) {
  std::vector<Shape> shapes;
  shapes.reserve(frames.size());
  for (const Frame& frame : frames) shapes.push_back(frame.shape());
  return shapes;
}

}  // namespace dwell::cli
