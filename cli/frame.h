#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/formats/playback.h"
#include "cli/formats/scale.h"
#include "dwell.hpp"

namespace dwell::cli {

static_assert(std::endian::native == std::endian::little, "the formats take frames in memory to be little-endian");

struct SampleType {
  Type code;
  std::string_view name;
  char kind;  // 'u', 'i' or 'f'
  int bytes;
};

inline constexpr std::array<SampleType, 10> kSampleTypes{{{Type::kU8, "u8", 'u', 1},
                                                          {Type::kU16, "u16", 'u', 2},
                                                          {Type::kI16, "i16", 'i', 2},
                                                          {Type::kI32, "i32", 'i', 4},
                                                          {Type::kU32, "u32", 'u', 4},
                                                          {Type::kF32, "f32", 'f', 4},
                                                          {Type::kF64, "f64", 'f', 8},
                                                          {Type::kI8, "i8", 'i', 1},
                                                          {Type::kF16, "f16", 'f', 2},
                                                          {Type::kI64, "i64", 'i', 8}}};

inline constexpr int kMostChannels = 1024;

// Of a frame, and of all a file's frames. It is so far below 2^63 that what is derived from a size cannot overflow:
// bits, padded rows, wider samples, and sums with offsets.
inline constexpr int64_t kMostArrayBytes = int64_t{1} << 50;

// An image, or a volume of them.
struct Shape {
  Type type = Type::kU8;
  int64_t width = 0;
  int64_t height = 1;
  int32_t channels = 1;
  int64_t depth = 0;  // 0 if it has no z axis

  // A result of one slice is an image.
  static Shape of(const ArrayShape& result);

  ArrayShape array() const;
  std::optional<dwell::Shape> short_form() const;
  Shape slice() const { return {type, width, height, channels}; }
  int64_t slices() const { return std::max<int64_t>(depth, 1); }
  int64_t pixel_bytes() const { return dwell::Shape{type, 1, 1, channels}.bytes(); }
  int64_t row_bytes() const { return pixel_bytes() * width; }
  int64_t bytes() const { return row_bytes() * height * slices(); }

  bool operator==(const Shape&) const = default;
};

// Nothing if dwell has no such type.
std::optional<Type> find_type(char kind, int bytes);

inline const SampleType& sample_of(const Shape& shape) {
  return kSampleTypes.at(static_cast<int>(shape.type) - DWELL_U8);
}

// For numbers that come from outside: throws unless they make a frame of at most kMostArrayBytes.
Shape checked_shape(Type type, int64_t width, int64_t height, int64_t channels);
Shape volume_of(const Shape& slice, int64_t depth);

// As --raw takes it: 640x480x3:u8.
std::string text_of(const Shape& shape);

struct Series;

// Where a frame lies along the axes of its file.
struct Coordinates {
  int64_t position = 0;
  int64_t t = 0;
  std::optional<int64_t> z{};  // if it is one slice of a stack
};

// What a file says of a frame besides its samples.
struct Metadata {
  int orientation = 1;         // EXIF's, 1 to 8: how viewers turn the frame. 1 leaves it as it is stored.
  bool alpha = false;          // the last of 2 or 4 channels is opacity, not a measurement
  bool premultiplied = false;  // if so, the colours are multiplied by it
  Playback playback{};

  std::shared_ptr<const Series> series{};  // that it comes from, if its file has axes
  Coordinates at{};
  Scale scale{};
  bool own_channels = true;  // they are still those that the series names
};

// An image or a volume in host memory: packed rows of interleaved channels.
class Frame {
 public:
  // New memory is left untouched, so a short file that claims a huge image fails before it costs anything.
  explicit Frame(const Shape& shape);

  // In borrowed memory, which must outlive the frame. If that is read-only, so must the frame be.
  Frame(const Shape& shape, const void* start)
      : shape_(shape), data_(static_cast<uint8_t*>(const_cast<void*>(start))) {}

  const Shape& shape() const { return shape_; }
  std::span<uint8_t> bytes() { return {data_, static_cast<size_t>(shape_.bytes())}; }
  std::span<const uint8_t> bytes() const { return {data_, static_cast<size_t>(shape_.bytes())}; }
  Samples<uint8_t> samples() { return {shape_.type, data_, bytes().size()}; }
  Samples<const uint8_t> samples() const { return {shape_.type, data_, bytes().size()}; }
  uint8_t* row(int64_t y) { return data_ + y * shape_.row_bytes(); }
  const uint8_t* row(int64_t y) const { return data_ + y * shape_.row_bytes(); }

  // The same as the library takes them.
  HostArray<void> array() { return {samples(), shape_.array()}; }
  HostArray<const void> array() const { return {samples(), shape_.array()}; }

  // Of a volume, with its place. It lies in this frame's memory.
  Frame slice(int64_t z) const;

  // Counted through the whole frame. Only an i64 may be rounded, and `i64_sample` gives it exactly.
  double sample(int64_t index) const;
  int64_t i64_sample(int64_t index) const;

  // `other` has the same shape.
  void copy_from(const Frame& other) {
    std::memcpy(data_, other.data_, shape_.bytes());
    metadata = other.metadata;
  }

  Metadata metadata;  // of one that is to be written

 private:
  Shape shape_;
  std::unique_ptr<uint8_t[]> owned_;
  uint8_t* data_ = nullptr;
};

std::vector<Shape> shapes_of(std::span<const Frame> frames);

}  // namespace dwell::cli
