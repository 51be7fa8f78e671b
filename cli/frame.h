#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dwell.h"

namespace dwell::cli {

static_assert(std::endian::native == std::endian::little, "the formats take frames in memory to be little-endian");

struct SampleType {
  int32_t code;
  std::string_view name;
  char kind;  // 'u', 'i' or 'f'
  int bytes;
};

inline constexpr std::array<SampleType, 7> kSampleTypes{{{DWELL_U8, "u8", 'u', 1},
                                                         {DWELL_U16, "u16", 'u', 2},
                                                         {DWELL_I16, "i16", 'i', 2},
                                                         {DWELL_I32, "i32", 'i', 4},
                                                         {DWELL_U32, "u32", 'u', 4},
                                                         {DWELL_F32, "f32", 'f', 4},
                                                         {DWELL_F64, "f64", 'f', 8}}};

// The DWELL_ code of a type, or 0 if dwell has no such type.
int32_t find_type(char kind, int bytes);

struct Shape {
  int32_t type = 0;
  int64_t width = 0;
  int64_t height = 0;
  int32_t channels = 0;

  // For numbers that come from outside: throws unless they make a frame whose size in bytes is representable.
  static Shape checked(int32_t type, int64_t width, int64_t height, int64_t channels);

  const SampleType& sample() const { return kSampleTypes.at(type - DWELL_U8); }
  int64_t row_bytes() const { return width * channels * sample().bytes; }
  int64_t bytes() const { return row_bytes() * height; }

  // As --raw takes it: 640x480x3:u8.
  std::string text() const;

  bool operator==(const Shape&) const = default;
};

// What a file says of a frame besides its samples.
struct Metadata {
  int orientation = 1;         // EXIF's, 1 to 8: how viewers turn the frame. 1 leaves it as it is stored.
  bool alpha = false;          // the last of 2 or 4 channels is opacity, not a measurement
  bool premultiplied = false;  // if so, the colours are multiplied by it

  bool operator==(const Metadata&) const = default;
};

// One image in host memory: packed rows of interleaved channels.
class Frame {
 public:
  // New memory is left untouched, so a short file that claims a huge image fails before it costs anything.
  explicit Frame(const Shape& shape);

  // Memory that the library lends, which must outlive the frame.
  Frame(const Shape& shape, uint64_t address) : shape_(shape), data_(reinterpret_cast<uint8_t*>(address)) {}

  const Shape& shape() const { return shape_; }
  uint64_t address() const { return reinterpret_cast<uint64_t>(data_); }
  std::span<uint8_t> bytes() { return {data_, static_cast<size_t>(shape_.bytes())}; }
  std::span<const uint8_t> bytes() const { return {data_, static_cast<size_t>(shape_.bytes())}; }
  uint8_t* row(int64_t y) { return data_ + y * shape_.row_bytes(); }
  const uint8_t* row(int64_t y) const { return data_ + y * shape_.row_bytes(); }

  // Counted through the whole frame. A double holds every type's samples exactly.
  double sample(int64_t index) const;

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
