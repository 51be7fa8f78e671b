// The words for describing an image: sample type, size, shape and rectangle.
#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/axes.h"
#include "base/error.h"
#include "dwell.h"

namespace dwell {

enum class SampleType : int32_t {
  kU8 = DWELL_U8,
  kU16 = DWELL_U16,
  kI16 = DWELL_I16,
  kI32 = DWELL_I32,
  kU32 = DWELL_U32,
  kF32 = DWELL_F32,
  kF64 = DWELL_F64,
  kI8 = DWELL_I8,
  kF16 = DWELL_F16,
  kI64 = DWELL_I64,
};

struct TypeInfo {
  SampleType type;
  std::string_view name;
  int bytes;
  bool integer;
  double lowest;     // infinite for floats
  double highest;    // that f64 holds
  SampleType wider;  // what stands in for it in primitives and in the CPU's lanes; for most types, itself

  [[nodiscard]] constexpr bool only_for_storing() const { return wider != type; }
};

constexpr double kInfinity = std::numeric_limits<double>::infinity();

inline constexpr std::array<TypeInfo, 10> kSampleTypes{{
    {SampleType::kU8, "u8", 1, true, 0, UINT8_MAX, SampleType::kU8},
    {SampleType::kU16, "u16", 2, true, 0, UINT16_MAX, SampleType::kU16},
    {SampleType::kI16, "i16", 2, true, INT16_MIN, INT16_MAX, SampleType::kI16},
    {SampleType::kI32, "i32", 4, true, INT32_MIN, INT32_MAX, SampleType::kI32},
    {SampleType::kU32, "u32", 4, true, 0, UINT32_MAX, SampleType::kU32},
    {SampleType::kF32, "f32", 4, false, -kInfinity, kInfinity, SampleType::kF32},
    {SampleType::kF64, "f64", 8, false, -kInfinity, kInfinity, SampleType::kF64},
    {SampleType::kI8, "i8", 1, true, INT8_MIN, INT8_MAX, SampleType::kI16},
    {SampleType::kF16, "f16", 2, false, -kInfinity, kInfinity, SampleType::kF32},
    {SampleType::kI64, "i64", 8, true, -0x1p63, 0x1p63 - 1024, SampleType::kF64},
}};

constexpr const TypeInfo& info(SampleType type) { return kSampleTypes[static_cast<size_t>(type) - 1]; }

// Calls `function` with a zero of the C++ type that holds `type`, which is not only for storing. See with_any_type.
template <class Function>
decltype(auto) with_type(SampleType type, Function&& function) {
  switch (type) {
    case SampleType::kU8: return function(uint8_t{});
    case SampleType::kU16: return function(uint16_t{});
    case SampleType::kI16: return function(int16_t{});
    case SampleType::kI32: return function(int32_t{});
    case SampleType::kU32: return function(uint32_t{});
    case SampleType::kF32: return function(float{});
    case SampleType::kF64: return function(double{});
    default: bug("a type that is only for storing was not widened");
  }
}

// `numbers`, which `type` must hold, as they would lie in memory.
std::vector<std::byte> as_samples(std::span<const double> numbers, SampleType type);

// A pixel has this many channels at most. An array with more is worked on as planes.
constexpr int kMaxChannels = 4;
constexpr int kMaxPlanes = 1024;

// In all slices and planes. With this bound, no product of a size and a stride overflows, even for pixels 32 times as
// large.
constexpr int64_t kMaxPixels = int64_t{1} << 52;

// Leaves room in an int32 for a coordinate plus any halo.
constexpr int64_t kMaxSide = 2'000'000'000;

template <class T>
constexpr T divide_up(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
constexpr T round_up(T value, T multiple) {
  return divide_up(value, multiple) * multiple;
}

struct Size {
  int64_t width = 0;
  int64_t height = 0;

  auto operator<=>(const Size&) const = default;
};

// Columns x0 to x1 and rows y0 to y1, the ends excluded.
struct Rect {
  int64_t x0 = 0;
  int64_t y0 = 0;
  int64_t x1 = 0;
  int64_t y1 = 0;

  static Rect of(Size size) { return {0, 0, size.width, size.height}; }
  [[nodiscard]] int64_t width() const { return x1 - x0; }
  [[nodiscard]] int64_t height() const { return y1 - y0; }
  [[nodiscard]] bool empty() const { return x1 <= x0 || y1 <= y0; }
  [[nodiscard]] Rect intersection(const Rect& other) const {
    return {std::max(x0, other.x0), std::max(y0, other.y0), std::min(x1, other.x1), std::min(y1, other.y1)};
  }

  bool operator==(const Rect&) const = default;
};

// The end is excluded.
struct Rows {
  int64_t first = 0;
  int64_t end = 0;
};

struct PixelFormat {
  SampleType type = SampleType::kU8;
  int channels = 1;

  [[nodiscard]] int bytes() const { return info(type).bytes * channels; }

  auto operator<=>(const PixelFormat&) const = default;
};

// An array's type, extents and axes. It has a length of 1 along any that it lacks.
struct Shape {
  PixelFormat format;
  Size size;
  int64_t depth = 1;
  int64_t frames = 1;
  Axes axes{};

  static Shape of(SampleType type, const PerAxis& extents, const Axes& axes) {
    return {{type, static_cast<int>(extents.c)}, {extents.x, extents.y}, extents.z, extents.t, axes};
  }

  [[nodiscard]] PerAxis extents() const { return {frames, depth, size.height, size.width, format.channels}; }
  [[nodiscard]] int64_t row_bytes() const { return size.width * format.bytes(); }
  [[nodiscard]] int64_t bytes() const { return row_bytes() * size.height * depth * frames; }
  [[nodiscard]] double samples() const;
  [[nodiscard]] bool is_countable() const;  // see kMaxPixels
  [[nodiscard]] bool is_slice() const { return depth == 1 && frames == 1; }

  // Whatever the order of their axes.
  [[nodiscard]] bool matches(const Shape& other) const {
    return format == other.format && size == other.size && depth == other.depth && frames == other.frames;
  }

  // With `order`, and any other axis along which it is longer than 1.
  [[nodiscard]] Shape in_order(const Axes& order) const;

  auto operator<=>(const Shape&) const = default;
};

// How an array's channels lie, which decides how a pipeline reaches them.
enum class Layout {
  kPixels,  // rows of whole pixels, of at most kMaxChannels
  kPlanes,  // each of several channels has rows of its own
  kOther,   // rows have gaps or lie across memory, or pixels have more channels
};

// The one that a pipeline keeps its own images in.
constexpr Layout usual_layout(int channels) { return channels > kMaxChannels ? Layout::kPlanes : Layout::kPixels; }

std::string to_string(Size size);           // 640x480
std::string to_string(PixelFormat format);  // 3-channel u8
std::string to_string(const Shape& shape);  // 640x480x3 u8, or in the order of its axes: zyx 30x480x640 u8

}  // namespace dwell
