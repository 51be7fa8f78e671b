// dwell for C++17 and later: owning types over dwell.h, which says what each call does. No CUDA header is needed.
//
// Every object owns one handle and can be moved, but not copied. As with a pointer, `const` applies to the handle
// and not to what it names. Objects may be destroyed in any order, also after their context or release_all().
// SPDX-License-Identifier: Apache-2.0
#ifndef DWELL_HPP
#define DWELL_HPP

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <fstream>
#include <iterator>
#include <memory>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#if __cplusplus >= 202002L
#include <span>
#endif

#include "dwell.h"

struct CUfunc_st;    // NOLINT(readability-identifier-naming)
struct CUkern_st;    // NOLINT(readability-identifier-naming)
struct CUstream_st;  // NOLINT(readability-identifier-naming)

namespace dwell {

// Keeps these symbols apart from the library's own, and from those of a later layout.
inline namespace v2 {

// ---- Errors

class Error : public std::runtime_error {
 public:
  Error(dwell_status status, const std::string& message) : Error(status, message, {message, "", ""}) {}

  // Of this thread's last call to dwell.h that failed.
  static Error last(dwell_status status) {
    const auto read = [](auto function, auto... key) {
      std::array<char, 4096> text{};
      function(key..., text.data(), static_cast<int64_t>(text.size()));
      return std::string(text.data());
    };
    const auto part = [&](const char* key) { return read(dwell_last_error_part, key); };
    return {status, read(dwell_last_error), {part("cause"), part("tag"), part("remedy")}};
  }

  dwell_status status() const noexcept { return status_; }

  // The parts of what(), for a program that words its own message.
  const std::string& cause() const noexcept { return parts_->cause; }
  const std::string& remedy() const noexcept { return parts_->remedy; }
  std::optional<int64_t> tag() const {
    return parts_->tag.empty() ? std::nullopt : std::optional<int64_t>(std::stoll(parts_->tag));
  }

 private:
  struct Parts {
    std::string cause, tag, remedy;
  };

  Error(dwell_status status, const std::string& message, Parts parts)
      : std::runtime_error(message), status_(status), parts_(std::make_shared<const Parts>(std::move(parts))) {}

  dwell_status status_;
  std::shared_ptr<const Parts> parts_;  // so that a copy cannot throw
};

// Throws unless `status`, which this thread's last call to dwell.h gave, is DWELL_OK.
inline void check(dwell_status status) {
  if (status != DWELL_OK) throw Error::last(status);
}

// ---- Types and shapes

enum class Type : int32_t {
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

// A sample of f16, as its bits. For CUDA's __half, specialise ElementTraits with `using Sample = dwell::Half;`.
enum class Half : uint16_t {};

struct Shape {
  Type type = Type::kU8;
  int64_t width = 0;
  int64_t height = 1;
  int32_t channels = 1;

  constexpr int64_t pixel_bytes() const noexcept {
    switch (type) {
      case Type::kU8:
      case Type::kI8: return channels;
      case Type::kF16:
      case Type::kU16:
      case Type::kI16: return int64_t{2} * channels;
      case Type::kI64:
      case Type::kF64: return int64_t{8} * channels;
      default: return int64_t{4} * channels;
    }
  }
  constexpr int64_t row_bytes() const noexcept { return pixel_bytes() * width; }
  constexpr int64_t bytes() const noexcept { return row_bytes() * height; }

  friend constexpr bool operator==(const Shape& a, const Shape& b) noexcept {
    return a.type == b.type && a.width == b.width && a.height == b.height && a.channels == b.channels;
  }
  friend constexpr bool operator!=(const Shape& a, const Shape& b) noexcept { return !(a == b); }
};

// An element is a sample, an array of elements, or a struct of samples x, y, z, w (or the first few), such as uchar4.
// To use another struct as one, specialise this with `using Sample = ...;`. The struct must hold nothing else.
template <class T>
struct ElementTraits {};

namespace detail {

template <template <class> class Probe, class T, class = void>
struct Has : std::false_type {};
template <template <class> class Probe, class T>
struct Has<Probe, T, std::void_t<Probe<T>>> : std::true_type {};

template <class T>
using DeclaredSample = typename ElementTraits<T>::Sample;
template <class T>
using MemberX = decltype(T::x);
template <class T>
using MemberY = std::enable_if_t<std::is_same_v<decltype(T::y), MemberX<T>>>;
template <class T>
using MemberZ = std::enable_if_t<std::is_same_v<decltype(T::z), MemberX<T>>>;
template <class T>
using MemberW = std::enable_if_t<std::is_same_v<decltype(T::w), MemberX<T>>>;

template <class T>
struct IsArray : std::is_array<T> {};
template <class T, size_t kSize>
struct IsArray<std::array<T, kSize>> : std::true_type {};

template <class T>
constexpr int32_t scalar_code() {
  if (std::is_same_v<T, Half>) return DWELL_F16;
  if (std::is_same_v<T, float>) return DWELL_F32;
  if (std::is_same_v<T, double>) return DWELL_F64;
  if (std::is_same_v<T, char> || std::is_same_v<T, std::byte>) return DWELL_U8;
  if (!std::is_integral_v<T> || std::is_same_v<T, bool>) return 0;
  if (sizeof(T) == 8) return std::is_signed_v<T> ? DWELL_I64 : 0;
  if (sizeof(T) == 4) return std::is_signed_v<T> ? DWELL_I32 : DWELL_U32;
  if (sizeof(T) == 2) return std::is_signed_v<T> ? DWELL_I16 : DWELL_U16;
  if (sizeof(T) == 1) return std::is_signed_v<T> ? DWELL_I8 : DWELL_U8;
  return 0;
}

// The type of an element's samples as dwell.h has it, or 0 for what is no element.
template <class Element>
constexpr int32_t sample_code() {
  using T = std::remove_cv_t<Element>;
  if constexpr (Has<DeclaredSample, T>::value) {
    static_assert(sizeof(T) % sizeof(DeclaredSample<T>) == 0, "dwell: an element is a whole number of samples");
    return scalar_code<DeclaredSample<T>>();
  } else if constexpr (IsArray<T>::value) {
    return sample_code<std::remove_reference_t<decltype(std::declval<T&>()[0])>>();
  } else if constexpr (Has<MemberX, T>::value) {
    constexpr size_t kLanes = 1U + Has<MemberY, T>::value + Has<MemberZ, T>::value + Has<MemberW, T>::value;
    return sizeof(T) == kLanes * sizeof(MemberX<T>) ? scalar_code<MemberX<T>>() : 0;
  } else {
    return scalar_code<T>();
  }
}

template <class T>
constexpr int32_t code_of() {
  static_assert(sample_code<T>() != 0, "dwell: this is no sample or pixel type; see dwell::ElementTraits");
  return sample_code<T>();
}

}  // namespace detail

// shape_of<uchar4>(w, h) and shape_of<uint8_t>(w, h, 4) are the same.
template <class T>
constexpr Shape shape_of(int64_t width, int64_t height = 1, int32_t elements_per_pixel = 1) {
  constexpr Shape kSample{static_cast<Type>(detail::code_of<T>()), 1, 1, 1};
  constexpr auto kLanes = static_cast<int32_t>(static_cast<int64_t>(sizeof(T)) / kSample.bytes());
  return {kSample.type, width, height, kLanes * elements_per_pixel};
}

inline std::string to_string(Type type) {
  constexpr std::array<const char*, 11> kNames{
      {"?", "u8", "u16", "i16", "i32", "u32", "f32", "f64", "i8", "f16", "i64"}};
  const auto code = static_cast<size_t>(type);
  return kNames[code < kNames.size() ? code : 0];
}

// As in "640x480x3 u8".
inline std::string to_string(const Shape& shape) {
  return std::to_string(shape.width) + "x" + std::to_string(shape.height) + "x" + std::to_string(shape.channels) + " " +
         to_string(shape.type);
}

// A number for each letter of some axes.
using PerAxis = std::vector<int64_t>;

// The long form of a Shape. `axes` has letters of "tzyxc"; in a packed array the last is innermost.
struct ArrayShape {
  Type type = Type::kU8;
  std::string axes;
  PerAxis extents;

  // 1 for an axis that it lacks.
  int64_t extent(char axis) const noexcept {
    const size_t place = axes.find(axis);
    return place < extents.size() ? extents[place] : 1;
  }
  int64_t samples() const noexcept {
    int64_t product = 1;
    for (const int64_t one : extents) product *= one;
    return product;
  }
  int64_t bytes() const noexcept { return Shape{type, samples()}.bytes(); }

  friend bool operator==(const ArrayShape& a, const ArrayShape& b) noexcept {
    return a.type == b.type && a.axes == b.axes && a.extents == b.extents;
  }
  friend bool operator!=(const ArrayShape& a, const ArrayShape& b) noexcept { return !(a == b); }
};

// array_of<uint16_t>("zyx", {30, 480, 640})
template <class T>
ArrayShape array_of(std::string axes, PerAxis extents) {
  static_assert(shape_of<T>(1).channels == 1, "dwell: an array has a sample type; give its channels as the axis c");
  return {shape_of<T>(1).type, std::move(axes), std::move(extents)};
}

inline ArrayShape array_of(const Shape& image) {
  return {image.type, "yxc", {image.height, image.width, image.channels}};
}

// As in "zyx 30x480x640 u16".
inline std::string to_string(const ArrayShape& shape) {
  std::string extents;
  for (const int64_t one : shape.extents) extents.append(extents.empty() ? "" : "x").append(std::to_string(one));
  return shape.axes + " " + extents + " " + to_string(shape.type);
}

// ---- Host memory
// A `Range` is any contiguous range of elements: an array, std::vector, std::span, Span, Samples or Pinned. Strides are
// in bytes, and 0 means packed.

// Host memory that belongs to someone else: what std::span is, but also in C++17.
template <class T>
class Span {
 public:
  constexpr Span() noexcept = default;
  constexpr Span(T* first, size_t count) noexcept : data_(first), size_(count) {}

  template <class Range, class Element = std::remove_pointer_t<decltype(std::data(std::declval<Range&>()))>,
            class = std::enable_if_t<std::is_convertible_v<Element (*)[], T (*)[]>>>
  constexpr Span(Range& range) : data_(std::data(range)), size_(std::size(range)) {}

  template <class Element, class = std::enable_if_t<std::is_same_v<const Element, T>>>
  constexpr Span(const Span<Element>& other) noexcept : data_(other.data()), size_(other.size()) {}

  constexpr T* data() const noexcept { return data_; }
  constexpr size_t size() const noexcept { return size_; }
  constexpr T* begin() const noexcept { return data_; }
  constexpr T* end() const noexcept { return data_ + size_; }
  constexpr T& operator[](size_t index) const noexcept { return data_[index]; }

 private:
  T* data_ = nullptr;
  size_t size_ = 0;
};

// A range for a program that learns the type only at run time: bytes that hold samples of `type`.
template <class Byte>
class Samples : public Span<Byte> {
 public:
  constexpr Samples(Type type, Byte* first, size_t count) noexcept : Span<Byte>(first, count), type_(type) {}

  constexpr Type type() const noexcept { return type_; }

 private:
  static_assert(sizeof(Byte) == 1, "dwell: Samples takes bytes; a range of another element brings its own type");

  Type type_;
};

namespace detail {

template <class Range>
using ElementOf = std::remove_pointer_t<decltype(std::data(std::declval<Range&>()))>;

inline int32_t code(Type type) { return static_cast<int32_t>(type); }

// As the shape of one.
template <class Range>
Shape element_of(const Range& /*range*/) {
  return shape_of<ElementOf<const Range>>(1);
}
template <class Byte>
Shape element_of(const Samples<Byte>& range) {
  return {range.type(), 1, 1, 1};
}

template <class Void>
struct Host {
  int32_t type;
  Void* start;
  int64_t bytes;
};

template <class Range>
Host<const void> source(const Range& range) {
  const size_t bytes = sizeof(ElementOf<const Range>) * std::size(range);
  return {code(element_of(range).type), std::data(range), static_cast<int64_t>(bytes)};
}

template <class Range>
Host<void> target(Range& range) {
  static_assert(!std::is_const_v<ElementOf<Range>>, "dwell: this call writes to the range, so it cannot be const");
  const Host<const void> host = source(range);
  return {host.type, std::data(range), host.bytes};
}

template <class T>
T* pointer(uint64_t address) {
  return reinterpret_cast<T*>(static_cast<uintptr_t>(address));
}

template <class T>
Span<T> span(uint64_t address, int64_t bytes) {
  return {pointer<T>(address), static_cast<size_t>(bytes) / sizeof(T)};
}

// The rules are those for a kernel's pointers.
inline bool fits(const Shape& element, const Shape& image) {
  if (element.channels > 1) {
    return element.type == image.type &&
           (element.channels == image.channels || (image.channels == 1 && image.width % element.channels == 0));
  }
  const auto is_integer = [](Type type) { return type != Type::kF16 && type != Type::kF32 && type != Type::kF64; };
  return element.type == image.type || (is_integer(element.type) && is_integer(image.type) && image.channels > 1 &&
                                        element.pixel_bytes() == image.pixel_bytes());
}

// Of an array, only the innermost axes count.
inline bool fits(const Shape& element, const ArrayShape& array) {
  Shape row{array.type, 1, 1, 1};
  size_t rank = array.axes.size();
  if (rank > 0 && array.axes[rank - 1] == 'c') row.channels = static_cast<int32_t>(array.extent(array.axes[--rank]));
  if (rank > 0) row.width = array.extent(array.axes[rank - 1]);
  return fits(element, row);
}

// The short form, if the array is one image of whole pixels.
inline std::optional<Shape> image_of(const ArrayShape& array) {
  size_t last = 0;
  for (const char axis : array.axes) {
    if (array.extent(axis) == 1) continue;
    last = std::string_view("yxc").find(axis, last);
    if (last == std::string_view::npos) return std::nullopt;
  }
  return Shape{array.type, array.extent('x'), array.extent('y'), static_cast<int32_t>(array.extent('c'))};
}

inline std::string describe(const Shape& image) { return "an image of " + to_string(image); }
inline std::string describe(const ArrayShape& array) {
  const std::optional<Shape> image = array.axes == "yxc" ? image_of(array) : std::nullopt;
  return image ? describe(*image) : "an array of " + to_string(array);
}

template <class AnyShape>
void require_fit(const char* function, const Shape& element, const AnyShape& shape) {
  if (fits(element, shape)) return;
  throw Error(DWELL_ERROR_TYPE, std::string(function) + ": an element is " + to_string(element) +
                                    ", which does not fit " + describe(shape) +
                                    "; samples are never converted, so change one of them");
}

template <class T, class AnyShape>
void require_fit([[maybe_unused]] const char* function, [[maybe_unused]] const AnyShape& shape) {
  if constexpr (!std::is_void_v<T>) require_fit(function, shape_of<T>(1), shape);
}

inline int32_t rank(const PerAxis& numbers) { return static_cast<int32_t>(numbers.size()); }

// dwell.h has one rank for all the lists of a call.
inline const int64_t* as_long_as(const PerAxis& extents, const PerAxis& others, const char* function,
                                 const char* name) {
  if (others.size() == extents.size()) return others.data();
  throw Error(DWELL_ERROR_SHAPE, std::string(function) + ": there are " + std::to_string(extents.size()) +
                                     " extents, but " + std::to_string(others.size()) + " " + name +
                                     "; give one of each for every axis");
}

inline const int64_t* strides_or_null(const ArrayShape& shape, const PerAxis& strides, const char* function) {
  return strides.empty() ? nullptr : as_long_as(shape.extents, strides, function, "strides");
}

// `call` gets the outs for a type, axes and their room, and extents.
template <class Call>
ArrayShape get_array_shape(Call call) {
  int32_t type = 0;
  std::array<char, DWELL_MAX_AXES + 1> axes{};
  std::array<int64_t, DWELL_MAX_AXES> extents{};
  check(call(&type, axes.data(), static_cast<int64_t>(axes.size()), extents.data()));
  const std::string letters = axes.data();
  return {static_cast<Type>(type), letters, PerAxis(extents.data(), extents.data() + letters.size())};
}

// Calls a function whose last argument is its result.
template <class Result, class Function, class... Arguments>
Result get(Function function, Arguments... arguments) {
  Result result{};
  check(function(arguments..., &result));
  return result;
}

template <class Function, class... Arguments>
Shape get_shape(Function function, Arguments... arguments) {
  Shape shape;
  int32_t type = 0;
  check(function(arguments..., &type, &shape.width, &shape.height, &shape.channels));
  shape.type = static_cast<Type>(type);
  return shape;
}

template <class Function, class... Arguments>
std::string get_text(Function function, Arguments... arguments) {
  const auto needed = [&] { return get<int64_t>(function, arguments..., nullptr, 0); };
  for (int64_t room = needed();;) {
    std::string text(static_cast<size_t>(room), '\0');
    int64_t bytes = 0;
    const dwell_status status = function(arguments..., text.data(), room, &bytes);
    if (status == DWELL_ERROR_SIZE) {  // another thread has made the text longer
      room = 2 * needed();
      continue;
    }
    check(status);
    text.resize(static_cast<size_t>(bytes - 1));
    return text;
  }
}

inline std::vector<std::string> lines(const std::string& text) {
  std::vector<std::string> all(1);
  for (const char c : text) {
    if (c == '\n') {
      all.emplace_back();
    } else {
      all.back() += c;
    }
  }
  if (all.back().empty()) all.pop_back();
  return all;
}

struct Adopt {};

// Apart, so that argument-dependent lookup on an object finds none of the functions above.
namespace base {

// What every object has.
class Owner {
 public:
  Owner(const Owner&) = delete;
  Owner& operator=(const Owner&) = delete;

  // For calls to dwell.h. The object still owns it.
  dwell_handle handle() const noexcept { return handle_; }

  // Gives the handle up: the caller has to release it.
  [[nodiscard]] dwell_handle detach() noexcept { return std::exchange(handle_, 0); }

  // Releases the handle now.
  void reset() noexcept { dwell_release(detach()); }

  // Whether there is a handle. It may still be stale.
  explicit operator bool() const noexcept { return handle_ != 0; }

  void set_label(const std::string& label) const { check(dwell_set_label(handle_, label.c_str())); }

 protected:
  Owner() = default;
  explicit Owner(dwell_handle owned) noexcept : handle_(owned) {}
  Owner(Owner&& other) noexcept : handle_(other.detach()) {}
  Owner& operator=(Owner&& other) noexcept {
    dwell_release(std::exchange(handle_, other.detach()));
    return *this;
  }
  ~Owner() { reset(); }

 private:
  dwell_handle handle_ = 0;
};

}  // namespace base

using base::Owner;

}  // namespace detail

// A range with axes, which may come in any order. Without strides it is packed. It does not own the memory.
template <class Void>
class HostArray {
 public:
  template <class Range>
  HostArray(Range&& range, ArrayShape shape, PerAxis strides = {})
      : shape_(std::move(shape)),
        strides_(std::move(strides)),
        start_(std::data(range)),
        bytes_(detail::source(range).bytes) {
    const Shape element = detail::element_of(range);
    if (element.type != shape_.type) detail::require_fit("dwell::HostArray", element, shape_);
    detail::strides_or_null(shape_, strides_, "dwell::HostArray");
  }

  // The range's element gives the type.
  template <class Range>
  HostArray(Range&& range, std::string axes, PerAxis extents, PerAxis strides = {})
      : HostArray(range, ArrayShape{detail::element_of(range).type, std::move(axes), std::move(extents)},
                  std::move(strides)) {}

  const ArrayShape& shape() const noexcept { return shape_; }

  // The arguments that dwell.h takes for it: type, axes, extents, strides, rank, start and bytes.
  auto arguments() const noexcept {
    return std::make_tuple(detail::code(shape_.type), shape_.axes.c_str(), shape_.extents.data(),
                           strides_.empty() ? nullptr : strides_.data(), detail::rank(shape_.extents), start_, bytes_);
  }

 private:
  ArrayShape shape_;
  PerAxis strides_;
  Void* start_;
  int64_t bytes_;
};

namespace detail {

template <class Range>
using VoidOf = std::conditional_t<std::is_const_v<ElementOf<Range>>, const void, void>;

template <class Void>
auto target_arguments(const HostArray<Void>& array) {
  static_assert(!std::is_const_v<Void>, "dwell: this call writes to the array, so it cannot be const");
  return array.arguments();
}

// Calls a function with the elements of some tuples.
template <class Function, class... Tuples>
dwell_status call_with(Function function, const Tuples&... arguments) {
  return std::apply(function, std::tuple_cat(arguments...));
}

}  // namespace detail

template <class Range>
HostArray(Range&&, ArrayShape, PerAxis = {}) -> HostArray<detail::VoidOf<Range>>;
template <class Range>
HostArray(Range&&, std::string, PerAxis, PerAxis = {}) -> HostArray<detail::VoidOf<Range>>;

// ---- The library

struct Version {
  int32_t major_number = 0;
  int32_t minor_number = 0;
  int32_t patch_number = 0;
};

struct DeviceInfo {
  std::string id;
  std::string name;
  std::string details;
  std::string problem;  // empty for a device that can do everything
  bool opens = false;
};

struct OperatorInfo {
  std::string name;
  std::string signature;
  std::string summary;
  std::string arguments;
};

inline Version version() {
  Version loaded;
  check(dwell_version(&loaded.major_number, &loaded.minor_number, &loaded.patch_number));
  return loaded;
}

// As in "0.1.0".
inline std::string to_string(const Version& loaded) {
  return std::to_string(loaded.major_number) + "." + std::to_string(loaded.minor_number) + "." +
         std::to_string(loaded.patch_number);
}

inline std::vector<DeviceInfo> devices() {
  std::vector<DeviceInfo> all;
  for (int32_t i = 0, count = detail::get<int32_t>(dwell_device_count); i < count; ++i) {
    const auto info = [i](const char* key) { return detail::get_text(dwell_device_info, i, key); };
    all.push_back({info("id"), info("name"), info("details"), info("problem"), info("opens") == "yes"});
  }
  return all;
}

inline std::vector<OperatorInfo> operators() {
  std::vector<OperatorInfo> all;
  for (int32_t i = 0, count = detail::get<int32_t>(dwell_operator_count); i < count; ++i) {
    const auto info = [i](const char* key) { return detail::get_text(dwell_operator_info, i, key); };
    all.push_back({info("name"), info("signature"), info("summary"), info("arguments")});
  }
  return all;
}

inline std::string live_objects() { return detail::get_text(dwell_live_objects, dwell_context{0}); }

inline void release_all() { check(dwell_release_all()); }

// For this thread's long calls, which throw once `function` gives anything but 0. Null removes it.
inline void set_interrupt_check(int32_t (*function)(uint64_t), uint64_t argument = 0) {
  check(dwell_set_interrupt_check(reinterpret_cast<uintptr_t>(function), argument));
}

// ---- Contexts

// The same type as cudaStream_t and CUstream.
using Stream = ::CUstream_st*;

class Context : public detail::Owner {
 public:
  // Unlike the other objects, a context that is given no argument is not empty: it opens "auto".
  Context() : Context("auto") {}
  explicit Context(const std::string& device) : Owner(detail::get<dwell_context>(dwell_open, device.c_str())) {}

  // Takes over a handle from dwell.h. With 0 the object is empty.
  static Context adopt(dwell_context owned) noexcept { return {detail::Adopt{}, owned}; }

  std::string info(const std::string& key) const { return detail::get_text(dwell_context_info, handle(), key.c_str()); }
  std::string id() const { return info("id"); }
  std::string name() const { return info("name"); }
  std::string reason() const { return info("reason"); }
  std::string fallback() const { return info("fallback"); }  // empty unless "auto" left a GPU unused
  std::string live_objects() const {
    static_cast<void>(id());  // to dwell.h, an empty context would mean every context
    return detail::get_text(dwell_live_objects, handle());
  }
  int64_t counter(const std::string& key) const { return detail::get<int64_t>(dwell_counter, handle(), key.c_str()); }

  void sync() const { check(dwell_sync(handle())); }
  void set_pool_cap(int64_t bytes) const { check(dwell_pool_set_cap(handle(), bytes)); }
  void trim_pool(int64_t keep_bytes = 0) const { check(dwell_pool_trim(handle(), keep_bytes)); }

  Stream stream() const { return detail::pointer<CUstream_st>(detail::get<uint64_t>(dwell_context_stream, handle())); }

  // The context's later work waits for what is in `other` now.
  void order_after(Stream other) const { check(dwell_order_after(handle(), reinterpret_cast<uintptr_t>(other))); }

  // Later work in `other` waits for what is in the context now.
  void order_before(Stream other) const { check(dwell_order_before(handle(), reinterpret_cast<uintptr_t>(other))); }

 private:
  Context(detail::Adopt, dwell_context owned) noexcept : Owner(owned) {}
};

// ---- Buffers

template <class T>
struct StridedPointer {
  T* data = nullptr;
  int64_t stride_bytes = 0;
};

template <class T>
struct ArrayPointer {
  T* data = nullptr;
  PerAxis strides_bytes;
};

class Buffer : public detail::Owner {
 public:
  Buffer() = default;
  Buffer(const Context& context, const Shape& image)
      : Owner(detail::get<dwell_buffer>(dwell_buffer_create, context.handle(), detail::code(image.type), image.width,
                                        image.height, image.channels)) {}
  Buffer(const Context& context, const ArrayShape& array)
      : Owner(detail::get<dwell_buffer>(dwell_buffer_create_array, context.handle(), detail::code(array.type),
                                        array.axes.c_str(), array.extents.data(), detail::rank(array.extents))) {}

  static Buffer adopt(dwell_buffer owned) noexcept { return {detail::Adopt{}, owned}; }

  // Over device memory that stays the caller's, and must outlive the buffer. T fits the shape, or is void.
  template <class T>
  static Buffer wrap(const Context& context, T* device_pointer, const Shape& image, int64_t stride = 0) {
    static_assert(!std::is_const_v<T>, "dwell: a buffer can be written to, so its memory cannot be const");
    detail::require_fit<T>("dwell::Buffer::wrap", image);
    return adopt(detail::get<dwell_buffer>(dwell_buffer_wrap, context.handle(),
                                           reinterpret_cast<uintptr_t>(device_pointer), detail::code(image.type),
                                           image.width, image.height, image.channels, stride));
  }
  template <class T>
  static Buffer wrap(const Context& context, T* device_pointer, const ArrayShape& array, const PerAxis& strides = {}) {
    static_assert(!std::is_const_v<T>, "dwell: a buffer can be written to, so its memory cannot be const");
    detail::require_fit<T>("dwell::Buffer::wrap", array);
    return adopt(detail::get<dwell_buffer>(
        dwell_buffer_wrap_array, context.handle(), reinterpret_cast<uintptr_t>(device_pointer),
        detail::code(array.type), array.axes.c_str(), array.extents.data(),
        detail::strides_or_null(array, strides, "dwell::Buffer::wrap"), detail::rank(array.extents)));
  }

  Buffer view(int64_t x, int64_t y, int64_t width, int64_t height) const {
    return adopt(detail::get<dwell_buffer>(dwell_buffer_view, handle(), x, y, width, height));
  }

  // A part along `axes`, and the whole along the others: view("z", {10}, {5}).
  Buffer view(const std::string& axes, const PerAxis& starts, const PerAxis& extents) const {
    return adopt(detail::get<dwell_buffer>(dwell_buffer_view_array, handle(), axes.c_str(),
                                           detail::as_long_as(extents, starts, "dwell::Buffer::view", "starts"),
                                           extents.data(), detail::rank(extents)));
  }

  // Of one image of whole pixels.
  Shape shape() const { return detail::get_shape(dwell_buffer_shape, handle()); }

  // Of any buffer.
  ArrayShape array_shape() const {
    return detail::get_array_shape(
        [&](auto... outs) { return dwell_buffer_shape_array(handle(), outs..., nullptr, DWELL_MAX_AXES); });
  }
  PerAxis strides() const {
    PerAxis all(array_shape().axes.size());
    check(dwell_buffer_shape_array(handle(), nullptr, nullptr, 0, nullptr, all.data(), detail::rank(all)));
    return all;
  }

  template <class Range>
  void upload(const Range& range, int64_t stride = 0) const {
    const auto host = detail::source(range);
    check(dwell_upload(handle(), host.type, host.start, host.bytes, stride));
  }
  template <class Void>
  void upload(const HostArray<Void>& array) const {
    check(detail::call_with(dwell_upload_array, std::tuple(handle()), array.arguments()));
  }

  template <class Range>
  void download(Range&& range, int64_t stride = 0) const {
    const auto host = detail::target(range);
    check(dwell_download(handle(), host.type, host.start, host.bytes, stride));
  }
  template <class Void>
  void download(HostArray<Void> array) const {
    check(detail::call_with(dwell_download_array, std::tuple(handle()), detail::target_arguments(array)));
  }

  template <class T>
  std::vector<T> to_vector() const {
    const ArrayShape array = array_shape();
    detail::require_fit<T>("dwell::Buffer::to_vector", array);
    std::vector<T> all(static_cast<size_t>(array.bytes()) / sizeof(T));
    check(dwell_download(handle(), detail::code(array.type), all.data(), array.bytes(), 0));
    return all;
  }

  void copy_to(const Buffer& dst) const { check(dwell_copy(handle(), dst.handle())); }

  // The device pointer, for <<<>>>. T fits the shape, or is void. The buffer must be packed, in the order of its axes.
  template <class T>
  T* data() const {
    const ArrayShape array = array_shape();
    detail::require_fit<T>("dwell::Buffer::data", array);
    T* const start = address<T>("dwell::Buffer::data", 0);
    const PerAxis found = strides();
    int64_t packed = Shape{array.type, 1}.bytes();
    for (size_t i = found.size(); i-- > 0; packed *= array.extents[i]) {
      if (array.extents[i] == 1 || found[i] == packed) continue;
      throw Error(DWELL_ERROR_ARGUMENT, "dwell::Buffer::data: the buffer has a stride of " + std::to_string(found[i]) +
                                            " bytes along " + array.axes[i] + ", which a bare pointer would read as " +
                                            std::to_string(packed) +
                                            "; use strided_data or array_data, or copy it to a buffer");
    }
    return start;
  }

  // The same for any view of an image.
  template <class T>
  StridedPointer<T> strided_data() const {
    const Shape image = shape();
    detail::require_fit<T>("dwell::Buffer::strided_data", image);
    uint64_t start = 0;
    int64_t stride = 0;
    check(dwell_buffer_address(handle(), &start, &stride));
    return {address<T>("dwell::Buffer::strided_data", image.height == 1 ? 0 : stride), stride};
  }

  // The same for any view at all. T is the sample type, or void.
  template <class T>
  ArrayPointer<T> array_data() const {
    detail::require_fit<T>("dwell::Buffer::array_data", Shape{array_shape().type, 1});
    return {address<T>("dwell::Buffer::array_data", 0), strides()};
  }

 private:
  Buffer(detail::Adopt, dwell_buffer owned) noexcept : Owner(owned) {}

  template <class T>
  T* address(const char* function, int64_t stride) const {
    constexpr size_t kAlignment = alignof(std::conditional_t<std::is_void_v<T>, char, T>);
    uint64_t start = 0;
    check(dwell_buffer_address(handle(), &start, nullptr));
    if ((start | static_cast<uint64_t>(stride)) % kAlignment != 0) {
      throw Error(DWELL_ERROR_ARGUMENT, std::string(function) + ": an element must be aligned to " +
                                            std::to_string(kAlignment) +
                                            " bytes, but the buffer's start or stride is not; copy it to a new buffer");
    }
    return detail::pointer<T>(start);
  }
};

// ---- Pinned host memory

// A range of T. Its memory goes with its context.
template <class T>
class Pinned : public detail::Owner {
 public:
  Pinned() = default;

  // `count` elements of zeros.
  Pinned(const Context& context, size_t count) : Pinned(create(context, count)) {}

  // Pins memory that stays the caller's, and must outlive the object.
  static Pinned wrap(const Context& context, Span<T> memory) {
    void* start = const_cast<std::remove_const_t<T>*>(memory.data());
    return {detail::get<dwell_pinned>(dwell_pinned_register, context.handle(), start, bytes_of(memory.size())), memory};
  }

  T* data() const noexcept { return *this ? memory_.data() : nullptr; }
  size_t size() const noexcept { return *this ? memory_.size() : 0; }
  T* begin() const noexcept { return data(); }
  T* end() const noexcept { return data() + size(); }
  T& operator[](size_t index) const noexcept { return memory_[index]; }

 private:
  static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= 64, "dwell: pinned memory holds plain data");

  Pinned(dwell_pinned owned, Span<T> memory) noexcept : Owner(owned), memory_(memory) {}

  // A count that would overflow stays too large.
  static int64_t bytes_of(size_t count) {
    return count > INT64_MAX / sizeof(T) ? INT64_MAX : static_cast<int64_t>(count * sizeof(T));
  }

  static Pinned create(const Context& context, size_t count) {
    dwell_pinned owned = 0;
    uint64_t address = 0;
    check(dwell_pinned_create(context.handle(), bytes_of(count), &owned, &address));
    return {owned, Span<T>(detail::pointer<T>(address), count)};
  }

  Span<T> memory_;
};

// ---- Your own kernels

// One to three integers, or a dim3.
struct Extent {
  template <class X, class Y = int, class Z = int,
            class = std::enable_if_t<std::is_integral_v<X> && std::is_integral_v<Y> && std::is_integral_v<Z>>>
  constexpr Extent(X width, Y height = 1, Z depth = 1) noexcept
      : x(static_cast<int64_t>(width)), y(static_cast<int64_t>(height)), z(static_cast<int64_t>(depth)) {}

  template <class Dim3, class = detail::MemberZ<Dim3>>
  constexpr Extent(const Dim3& sides) noexcept : Extent(sides.x, sides.y, sides.z) {}

  int64_t x;
  int64_t y;
  int64_t z;
};

// What goes between <<< and >>>.
struct LaunchConfig {
  Extent grid;
  Extent block;
  int64_t shared_bytes = 0;
};

enum class StrideUnit : int32_t { kBytes = DWELL_STRIDE_BYTES, kElements = DWELL_STRIDE_ELEMENTS };

namespace detail {

struct WithStride {
  const Buffer& buffer;
  std::string axes;
  StrideUnit unit;
};

template <class T>
int32_t arguments_in(const T& /*argument*/) {
  return 1;
}
inline int32_t arguments_in(const WithStride& argument) { return 1 + static_cast<int32_t>(argument.axes.size()); }

template <class T>
using SizeOf = decltype(sizeof(T));

// As a declaration for dwell_kernel_wrap has it.
template <class Qualified>
std::string type_name() {
  using T = std::remove_cv_t<std::remove_all_extents_t<Qualified>>;
  if constexpr (std::is_pointer_v<T>) {
    using Target = std::remove_pointer_t<T>;
    return type_name<Target>() + (std::is_const_v<Target> ? " const*" : "*");
  } else if constexpr (std::is_enum_v<T>) {
    return type_name<std::underlying_type_t<T>>();
  } else if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, char>) {
    return std::is_same_v<T, bool> ? "bool" : "char";
  } else if constexpr (std::is_floating_point_v<T>) {
    return sizeof(T) == 4 ? "float" : "double";
  } else if constexpr (std::is_integral_v<T>) {
    return (std::is_signed_v<T> ? "int" : "uint") + std::to_string(8 * sizeof(T)) + "_t";
  } else if constexpr (std::is_class_v<T> && Has<SizeOf, T>::value) {
    return "struct[" + std::to_string(sizeof(T)) + " bytes]";
  } else {
    return "Unknown";
  }
}

template <class... Parameters>
std::string declaration_of(void (*)(Parameters...)) {
  std::string list;
  ((list += (list.empty() ? "" : ", ") + type_name<Parameters>()), ...);
  return "(" + list + ")";
}

}  // namespace detail

// Stands for two arguments of a kernel: the pointer to a buffer or view, and then its stride.
inline detail::WithStride with_stride(const Buffer& buffer, StrideUnit unit) { return {buffer, "y", unit}; }

// The same with a stride along each of `axes`, in their order.
inline detail::WithStride with_strides(const Buffer& buffer, std::string axes, StrideUnit unit) {
  return {buffer, std::move(axes), unit};
}

// An argument is a Buffer, with_stride(), with_strides(), nullptr, a number, an enum, or a struct by value.
class Kernel : public detail::Owner {
 public:
  Kernel() = default;
  Kernel(const Context& context, const std::string& source, const std::string& function,
         const std::string& options = "")
      : Kernel(detail::Adopt{}, detail::get<dwell_kernel>(dwell_kernel_create, context.handle(), source.c_str(),
                                                          function.c_str(), options.c_str())) {}

  // From PTX, a cubin or a fatbin. `function` may be a whole declaration, which an extern "C" kernel may need.
  static Kernel load(const Context& context, const void* image, size_t bytes, const std::string& function) {
    return adopt(detail::get<dwell_kernel>(dwell_kernel_load, context.handle(), image, static_cast<int64_t>(bytes),
                                           function.c_str()));
  }
  static Kernel load(const Context& context, const std::string& path, const std::string& function) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw Error(DWELL_ERROR_ARGUMENT, "dwell::Kernel::load: cannot open '" + path + "'");
    const std::string image(std::istreambuf_iterator<char>(file), {});
    return load(context, image.data(), image.size(), function);
  }

  // The caller's own, which must stay loaded: a cudaKernel_t, or a cudaFunction_t of the context's GPU. See kernel_of.
  static Kernel wrap(const Context& context, ::CUkern_st* kernel, const std::string& declaration = "") {
    return adopt(detail::get<dwell_kernel>(dwell_kernel_wrap, context.handle(), reinterpret_cast<uintptr_t>(kernel),
                                           DWELL_CUDA_KERNEL, declaration.c_str()));
  }
  static Kernel wrap(const Context& context, ::CUfunc_st* function, const std::string& declaration = "") {
    return adopt(detail::get<dwell_kernel>(dwell_kernel_wrap, context.handle(), reinterpret_cast<uintptr_t>(function),
                                           DWELL_CUDA_FUNCTION, declaration.c_str()));
  }

  static Kernel adopt(dwell_kernel owned) noexcept { return {detail::Adopt{}, owned}; }
  Kernel clone() const { return adopt(detail::get<dwell_kernel>(dwell_kernel_clone, handle())); }

  std::string name() const { return info("name"); }
  std::string signature() const { return info("signature"); }
  std::string log() const { return info("log"); }
  std::string digest() const { return info("digest"); }

  // Sets every argument. If one is refused, those before it stay set.
  template <class... Arguments>
  void set(const Arguments&... arguments) const {
    require_count((0 + ... + detail::arguments_in(arguments)));
    [[maybe_unused]] int32_t index = 0;
    ((set_at(index, arguments), index += detail::arguments_in(arguments)), ...);
  }

  template <class T>
  void set_at(int32_t index, [[maybe_unused]] const T& argument) const {
    if constexpr (std::is_base_of_v<Buffer, T>) {
      check(dwell_kernel_set_buffer(handle(), index, argument.handle()));
    } else if constexpr (std::is_same_v<T, detail::WithStride>) {
      PerAxis following(argument.axes.size());
      std::iota(following.begin(), following.end(), int64_t{index} + 1);
      set_strided(index, argument.buffer, argument.axes, following, argument.unit);
    } else if constexpr (std::is_null_pointer_v<T>) {
      check(dwell_kernel_set_null(handle(), index));
    } else if constexpr (std::is_enum_v<T>) {
      set_at(index, static_cast<std::underlying_type_t<T>>(argument));
    } else if constexpr (std::is_unsigned_v<T>) {
      set_unsigned(index, argument);
    } else if constexpr (std::is_integral_v<T>) {
      check(dwell_kernel_set_integer(handle(), index, argument));
    } else if constexpr (std::is_floating_point_v<T>) {
      check(dwell_kernel_set_real(handle(), index, static_cast<double>(argument)));
    } else {
      static_assert(std::is_class_v<T> && std::is_trivially_copyable_v<T> &&
                        (!detail::Has<detail::ElementOf, T>::value || detail::IsArray<T>::value),
                    "dwell: a kernel takes no bare pointer or host range; pass a dwell::Buffer");
      check(dwell_kernel_set_bytes(handle(), index, &argument, sizeof(T)));
    }
  }

  // For a stride that does not follow its pointer.
  void set_strided(int32_t index, const Buffer& buffer, int32_t stride_index, StrideUnit unit) const {
    check(dwell_kernel_set_strided(handle(), index, buffer.handle(), stride_index, static_cast<int32_t>(unit)));
  }

  // For a kernel that takes a stride along each of `axes`.
  void set_strided(int32_t index, const Buffer& buffer, const std::string& axes, const PerAxis& stride_indices,
                   StrideUnit unit) const {
    check(dwell_kernel_set_strided_array(handle(), index, buffer.handle(), axes.c_str(), stride_indices.data(),
                                         detail::rank(stride_indices), static_cast<int32_t>(unit)));
  }

  // From a plain value, or a contiguous range of them.
  template <class T>
  void set_variable(const std::string& variable, const T& value) const {
    if constexpr (detail::Has<detail::ElementOf, const T>::value) {
      write_variable(variable, std::data(value), std::size(value));
    } else {
      write_variable(variable, &value, 1);
    }
  }

  // A thread for each position. It takes every argument, or none, and then uses those that are set.
  template <class... Arguments>
  void launch(const Extent& extent, const Arguments&... arguments) const {
    if constexpr (sizeof...(Arguments) > 0) set(arguments...);
    check(dwell_kernel_launch(handle(), extent.x, extent.y, extent.z));
  }

  template <class... Arguments>
  void launch_grid(const LaunchConfig& config, const Arguments&... arguments) const {
    if constexpr (sizeof...(Arguments) > 0) set(arguments...);
    check(dwell_kernel_launch_grid(handle(), config.grid.x, config.grid.y, config.grid.z, config.block.x,
                                   config.block.y, config.block.z, config.shared_bytes));
  }

 private:
  Kernel(detail::Adopt, dwell_kernel owned) noexcept : Owner(owned) {}

  std::string info(const char* key) const { return detail::get_text(dwell_kernel_info, handle(), key); }

  // Arguments stay set, so a list that is too short would launch with the tail of an earlier one.
  void require_count(int32_t given) const {
    const auto count = static_cast<int32_t>(detail::lines(info("parameters")).size());
    if (count == given) return;
    throw Error(DWELL_ERROR_ARGUMENT, "dwell::Kernel::set: " + signature() + " takes " + std::to_string(count) +
                                          " argument(s), but was given " + std::to_string(given) +
                                          "; give them all, or change one with set_at");
  }

  // dwell.h takes the upper half of the range only as unchecked bytes. No type but a 64-bit unsigned one holds both
  // 2^63 and the integer before it, so setting those first checks the parameter.
  void set_unsigned(int32_t index, uint64_t value) const {
    if (value <= INT64_MAX) return check(dwell_kernel_set_integer(handle(), index, static_cast<int64_t>(value)));
    check(dwell_kernel_set_integer(handle(), index, INT64_MAX));
    check(dwell_kernel_set_real(handle(), index, 0x1p63));
    check(dwell_kernel_set_bytes(handle(), index, &value, sizeof value));
  }

  template <class T>
  void write_variable(const std::string& variable, const T* first, size_t count) const {
    static_assert(std::is_trivially_copyable_v<T>, "dwell: a kernel's variable holds plain data");
    check(dwell_kernel_set_variable(handle(), variable.c_str(), first, static_cast<int64_t>(count * sizeof(T))));
  }
};

#if defined(__CUDACC__) && CUDART_VERSION >= 12010
// A __global__ function of this program or library, on whichever GPU the context has: kernel_of(context, add<float>).
template <class... Parameters>
Kernel kernel_of(const Context& context, void (*function)(Parameters...)) {
  cudaKernel_t kernel = nullptr;
  if (const cudaError_t status = cudaGetKernel(&kernel, reinterpret_cast<const void*>(function));
      status != cudaSuccess) {
    cudaGetLastError();  // so that the caller's next check does not meet it
    throw Error(DWELL_ERROR_ARGUMENT, std::string("dwell::kernel_of: cudaGetKernel gave: ") +
                                          cudaGetErrorString(status) + "; pass a __global__ function");
  }
  return Kernel::wrap(context, kernel, detail::declaration_of(function));
}
#endif

// ---- Pipelines

enum class OutputKind : int32_t {
  kImage = DWELL_OUTPUT_IMAGE,
  kNumber = DWELL_OUTPUT_NUMBER,
  kRow = DWELL_OUTPUT_ROW,
  kTable = DWELL_OUTPUT_TABLE,
};

struct PlannedOutput {
  ArrayShape shape;
  std::string aligned;  // the axes along which the input's coordinates apply
};

// A pixel of an output, in pixels of the input. Both sides are 0 after a warp.
struct PlannedPixel {
  double width = 0;
  double height = 0;
  bool transposed = false;  // the width lies along the input's y
  std::string counted;      // if the values are numbers of pixels, the axes that they were counted along
};

// What a part of the outputs needs of the inputs on either side of it, along one axis.
struct Reach {
  int64_t before = 0;
  int64_t after = 0;
  bool whole = false;  // all of the axis is needed, and the two above are 0
  std::string reason;  // for that
};

// How an @input is read along one axis.
struct InputUse {
  bool by_pixel = false;
  bool as_whole = false;
};

// The first ten columns of a row in a list of objects. `object_column` gives any.
struct Object {
  double label, area, left, top, width, height, x, y, mean, total;
};

namespace detail {

// `function` takes `names`, and then the host's memory.
template <class Item, class Function, class... Names>
std::vector<Item> read_list(Function function, dwell_handle source, const Names&... names) {
  const auto read = [&](std::vector<Item>& room) {
    return get<int64_t>(function, source, names.c_str()..., DWELL_F64, room.data(),
                        static_cast<int64_t>(room.size() * sizeof(Item)));
  };
  std::vector<Item> list;
  list.resize(static_cast<size_t>(read(list)));
  if (!list.empty()) list.resize(static_cast<size_t>(read(list)));
  return list;
}

}  // namespace detail

// Compiles a pipeline ahead of time, into a file for Pipeline::load. `inputs` is as in "u8 u16x3 dark=u16".
inline void compile_bundle(const std::string& text, const std::string& inputs, const std::string& path,
                           const std::string& architectures = "") {
  check(dwell_bundle_compile(text.c_str(), inputs.c_str(), architectures.c_str(), path.c_str()));
}

// The key "device" gives what to open for the bundle.
inline std::string bundle_info(const std::string& path, const std::string& key) {
  return detail::get_text(dwell_bundle_info, path.c_str(), key.c_str());
}
inline std::string bundle_info(const void* bundle, size_t bytes, const std::string& key) {
  return detail::get_text(dwell_bundle_info_bytes, bundle, static_cast<int64_t>(bytes), key.c_str());
}

class Pipeline : public detail::Owner {
 public:
  Pipeline() = default;
  Pipeline(const Context& context, const std::string& text)
      : Owner(detail::get<dwell_pipeline>(dwell_pipeline_create, context.handle(), text.c_str())) {}

  // From a bundle, in a file or in memory.
  static Pipeline load(const Context& context, const std::string& path) {
    return adopt(detail::get<dwell_pipeline>(dwell_pipeline_load, context.handle(), path.c_str()));
  }
  static Pipeline load(const Context& context, const void* bundle, size_t bytes) {
    return adopt(
        detail::get<dwell_pipeline>(dwell_pipeline_load_bytes, context.handle(), bundle, static_cast<int64_t>(bytes)));
  }

  static Pipeline adopt(dwell_pipeline owned) noexcept { return {detail::Adopt{}, owned}; }
  Pipeline clone() const { return adopt(detail::get<dwell_pipeline>(dwell_pipeline_clone, handle())); }

  std::string info(const std::string& key) const {
    return detail::get_text(dwell_pipeline_info, handle(), key.c_str());
  }
  std::vector<std::string> value_names() const { return names("values"); }
  std::vector<std::string> input_names() const { return names("inputs"); }
  std::vector<std::string> output_names() const { return names("outputs"); }
  std::vector<std::string> kernel_names() const { return names("kernels"); }

  OutputKind output_kind(const std::string& output = "") const {
    return static_cast<OutputKind>(detail::get<int32_t>(dwell_pipeline_output_kind, handle(), output.c_str()));
  }

  void set(const std::string& name, double value) const { check(dwell_pipeline_set(handle(), name.c_str(), value)); }
  void bind(const std::string& name, const Buffer& buffer) const {
    check(dwell_pipeline_bind(handle(), name.c_str(), buffer.handle()));
  }
  void bind(const std::string& name, const Kernel& kernel) const {
    check(dwell_pipeline_bind_kernel(handle(), name.c_str(), kernel.handle()));
  }

  void unbind(const std::string& name) const { bind(name, Buffer()); }  // an @input or an output
  void unbind_kernel(const std::string& name) const { bind(name, Kernel()); }

  // Makes a table of objects a list, which `objects` then gives for the last frame. "" is the result.
  void list_objects(const std::string& output = "") const {
    check(dwell_pipeline_list_objects(handle(), output.c_str()));
  }
  void unlist_objects(const std::string& output = "") const {
    check(dwell_pipeline_unlist_objects(handle(), output.c_str()));
  }
  std::vector<Object> objects(const std::string& output = "") const {
    return detail::read_list<Object>(dwell_objects_read, handle(), output);
  }
  std::vector<double> object_column(const std::string& column, const std::string& output = "") const {
    return detail::read_list<double>(dwell_objects_read_column, handle(), output, column);
  }

  // Forgets the earlier frames.
  void reset_state() const { check(dwell_pipeline_reset_state(handle())); }

  // Keeps the state that the result is in this buffer, which may also be a run's result. Both forget the earlier
  // frames.
  void bind_state(const Buffer& buffer) const { check(dwell_pipeline_bind_state(handle(), buffer.handle())); }
  void unbind_state() const { bind_state(Buffer()); }

  // Gives the shape of `output`; "" is the result.
  Shape prepare(const Shape& input, const std::string& output = "") const {
    return detail::get_shape(dwell_pipeline_prepare, handle(), detail::code(input.type), input.width, input.height,
                             input.channels, output.c_str());
  }

  // The result has `dst_axes`, or with "" the input's order, as the named outputs do.
  ArrayShape prepare(const ArrayShape& input, const std::string& output = "", const std::string& dst_axes = "") const {
    return detail::get_array_shape([&](auto... outs) {
      return with_array(dwell_pipeline_prepare_array, input, dst_axes.c_str(), output.c_str(), outs..., DWELL_MAX_AXES);
    });
  }

  std::string explain(const Shape& input, bool with_source = false) const {
    return detail::get_text(dwell_pipeline_explain, handle(), detail::code(input.type), input.width, input.height,
                            input.channels, with_source ? 1 : 0);
  }
  std::string explain(const ArrayShape& input, bool with_source = false, const std::string& dst_axes = "") const {
    return detail::get_text(dwell_pipeline_explain_array, handle(), detail::code(input.type), input.axes.c_str(),
                            input.extents.data(), detail::rank(input.extents), dst_axes.c_str(), with_source ? 1 : 0);
  }

  // For sharing the work out in tiles. These compile nothing, and need each @input bound or declared.
  void declare(const std::string& name, const ArrayShape& shape) const {
    check(dwell_pipeline_declare_input(handle(), name.c_str(), detail::code(shape.type), shape.axes.c_str(),
                                       shape.extents.data(), detail::rank(shape.extents)));
  }

  PlannedOutput plan_output(const ArrayShape& input, const std::string& output = "",
                            const std::string& dst_axes = "") const {
    int32_t bits = 0;
    PlannedOutput planned;
    planned.shape = detail::get_array_shape([&](auto... outs) {
      return with_array(dwell_pipeline_plan_output, input, dst_axes.c_str(), output.c_str(), outs..., DWELL_MAX_AXES,
                        &bits);
    });
    for (size_t i = 0; i < planned.shape.axes.size(); ++i) {
      if ((bits >> i & 1) != 0) planned.aligned += planned.shape.axes[i];
    }
    return planned;
  }

  Reach plan_reach(const ArrayShape& input, char axis) const {
    const std::string letter(1, axis);
    Reach reach;
    reach.reason = detail::get_text([&](char* text, int64_t room, int64_t* bytes) {
      return with_array(dwell_pipeline_plan_reach, input, letter.c_str(), &reach.before, &reach.after, text, room,
                        bytes);
    });
    return reach.before < 0 ? Reach{0, 0, true, reach.reason} : reach;
  }

  InputUse plan_input(const ArrayShape& input, const std::string& name, char axis) const {
    int32_t by_pixel = 0;
    int32_t as_whole = 0;
    check(
        with_array(dwell_pipeline_plan_input, input, name.c_str(), std::string(1, axis).c_str(), &by_pixel, &as_whole));
    return {by_pixel != 0, as_whole != 0};
  }

  PlannedPixel plan_pixel(const ArrayShape& input, const std::string& output = "") const {
    PlannedPixel pixel;
    int32_t transposed = 0;
    int32_t bits = 0;
    check(
        with_array(dwell_pipeline_plan_pixel, input, output.c_str(), &pixel.width, &pixel.height, &transposed, &bits));
    pixel.transposed = transposed != 0;
    if ((bits & DWELL_COUNTED_Z) != 0) pixel.counted += 'z';
    if ((bits & DWELL_COUNTED_Y) != 0) pixel.counted += 'y';
    if ((bits & DWELL_COUNTED_X) != 0) pixel.counted += 'x';
    return pixel;
  }

  void run(const Buffer& src, const Buffer& dst) const { check(dwell_run(handle(), src.handle(), dst.handle())); }

  // Host to host. `input` is the shape of `src`.
  template <class Source, class Target>
  void process(const Shape& input, const Source& src, Target&& dst, int64_t src_stride = 0,
               int64_t dst_stride = 0) const {
    const auto from = detail::source(src);
    const auto to = detail::target(dst);
    if (from.type != detail::code(input.type))
      detail::require_fit("dwell::Pipeline::process", detail::element_of(src), input);
    check(dwell_process(handle(), detail::code(input.type), input.width, input.height, input.channels, from.start,
                        from.bytes, src_stride, to.type, to.start, to.bytes, dst_stride));
  }
  template <class Source, class Target>
  void process(const HostArray<Source>& src, const HostArray<Target>& dst) const {
    check(detail::call_with(dwell_process_array, std::tuple(handle()), src.arguments(), detail::target_arguments(dst)));
  }

 private:
  Pipeline(detail::Adopt, dwell_pipeline owned) noexcept : Owner(owned) {}

  // Calls a function that takes the pipeline, a packed array, and then `rest`.
  template <class Function, class... Rest>
  dwell_status with_array(Function function, const ArrayShape& array, Rest... rest) const {
    return function(handle(), detail::code(array.type), array.axes.c_str(), array.extents.data(),
                    detail::rank(array.extents), rest...);
  }

  std::vector<std::string> names(const char* key) const { return detail::lines(info(key)); }
};

// ---- Feeds

// A timeout of zero or less does not wait.
inline constexpr std::chrono::milliseconds kForever = (std::chrono::milliseconds::max)();

enum class Outcome : int32_t { kOk = DWELL_OK, kTimeout = DWELL_TIMEOUT, kEnd = DWELL_END };

enum class WhenFull : int32_t { kWait = DWELL_FULL_WAIT, kDropOldest = DWELL_FULL_DROP_OLDEST };

// True if there is a frame.
struct Popped {
  Outcome outcome = Outcome::kEnd;
  int64_t tag = 0;

  explicit operator bool() const noexcept { return outcome == Outcome::kOk; }
};

namespace detail {

inline int32_t milliseconds(std::chrono::milliseconds timeout) {
  if (timeout == kForever) return -1;
  if (timeout.count() > INT32_MAX) return INT32_MAX;
  return timeout.count() < 0 ? 0 : static_cast<int32_t>(timeout.count());
}

inline Outcome outcome_of(dwell_status status) {
  if (status != DWELL_TIMEOUT && status != DWELL_END) check(status);
  return static_cast<Outcome>(status);
}

}  // namespace detail

class Feed;

// A range of T that a feed has lent for one frame. It is cancelled unless it is submitted. Its memory goes with the
// feed.
template <class T>
class Slot {
 public:
  Slot() = default;
  Slot(const Slot&) = delete;
  Slot& operator=(const Slot&) = delete;
  Slot(Slot&& other) noexcept
      : feed_(other.feed_), outcome_(other.outcome_), memory_(std::exchange(other.memory_, {})) {}
  Slot& operator=(Slot&& other) noexcept {
    const Span<T> memory = std::exchange(other.memory_, {});
    cancel();
    feed_ = other.feed_;
    outcome_ = other.outcome_;
    memory_ = memory;
    return *this;
  }
  ~Slot() { cancel(); }

  // Whether memory is lent. If the feed lent none, outcome() says why.
  explicit operator bool() const noexcept { return data() != nullptr; }
  Outcome outcome() const noexcept { return outcome_; }

  T* data() const noexcept { return memory_.data(); }
  size_t size() const noexcept { return memory_.size(); }
  T* begin() const noexcept { return memory_.begin(); }
  T* end() const noexcept { return memory_.end(); }
  T& operator[](size_t index) const noexcept { return memory_[index]; }

  // The slot is empty after kOk, and still lent after kEnd or an exception.
  Outcome submit(int64_t tag = 0) {
    if (!*this) {
      throw Error(DWELL_ERROR_ARGUMENT,
                  "dwell::Slot::submit: the slot is empty: it was never lent, or was submitted, cancelled or moved "
                  "from; test what acquire gives");
    }
    const Outcome result = detail::outcome_of(dwell_feed_submit(feed_, reinterpret_cast<uintptr_t>(data()), tag));
    if (result == Outcome::kOk) memory_ = {};
    return result;
  }

  void cancel() noexcept {
    if (*this) dwell_feed_cancel(feed_, reinterpret_cast<uintptr_t>(data()));
    memory_ = {};
  }

 private:
  friend class Feed;

  Slot(dwell_feed feed, Outcome result, Span<T> memory) noexcept : feed_(feed), outcome_(result), memory_(memory) {}

  dwell_feed feed_ = 0;
  Outcome outcome_ = Outcome::kEnd;
  Span<T> memory_;
};

// An `output` of "" is the result.
class Feed : public detail::Owner {
 public:
  Feed() = default;
  Feed(const Pipeline& pipeline, const Shape& input, int32_t depth = 4)
      : Owner(detail::get<dwell_feed>(dwell_feed_create, pipeline.handle(), detail::code(input.type), input.width,
                                      input.height, input.channels, depth)),
        input_(array_of(input)) {
    outputs_.emplace_back("", array_of(pipeline.prepare(input)));
    for (const std::string& name : pipeline.output_names())
      outputs_.emplace_back(name, array_of(pipeline.prepare(input, name)));
  }

  // Each push is one such array. See Pipeline::prepare for `dst_axes`.
  Feed(const Pipeline& pipeline, const ArrayShape& input, int32_t depth = 4, const std::string& dst_axes = "")
      : Owner(detail::get<dwell_feed>(dwell_feed_create_array, pipeline.handle(), detail::code(input.type),
                                      input.axes.c_str(), input.extents.data(), detail::rank(input.extents),
                                      dst_axes.c_str(), depth)),
        input_(input) {
    outputs_.emplace_back("", pipeline.prepare(input, "", dst_axes));
    for (const std::string& name : pipeline.output_names())
      outputs_.emplace_back(name, pipeline.prepare(input, name, dst_axes));
  }

  // Of one image of whole pixels.
  Shape input_shape() const { return as_image("input", input_); }
  Shape output_shape(const std::string& output = "") const { return as_image("output", output_array_shape(output)); }

  const ArrayShape& input_array_shape() const noexcept { return input_; }
  const ArrayShape& output_array_shape(const std::string& output = "") const {
    for (const auto& [name, shape] : outputs_) {
      if (name == output) return shape;
    }
    throw Error(DWELL_ERROR_ARGUMENT, "dwell::Feed::output_shape: the feed has no output '" + output +
                                          "'; give a name that follows `output` in its pipeline, or \"\"");
  }

  int64_t counter(const std::string& key) const {
    return detail::get<int64_t>(dwell_feed_counter, handle(), key.c_str());
  }
  void set_when_full(WhenFull policy) const { check(dwell_feed_set_when_full(handle(), static_cast<int32_t>(policy))); }

  template <class Range>
  Outcome push(const Range& range, int64_t tag = 0, std::chrono::milliseconds timeout = kForever,
               int64_t stride = 0) const {
    const auto host = detail::source(range);
    return detail::outcome_of(
        dwell_feed_push(handle(), host.type, host.start, host.bytes, stride, tag, detail::milliseconds(timeout)));
  }
  template <class Void>
  Outcome push(const HostArray<Void>& array, int64_t tag = 0, std::chrono::milliseconds timeout = kForever) const {
    return detail::outcome_of(detail::call_with(dwell_feed_push_array, std::tuple(handle()), array.arguments(),
                                                std::tuple(tag, detail::milliseconds(timeout))));
  }

  template <class T>
  [[nodiscard]] Slot<T> acquire(std::chrono::milliseconds timeout = kForever) const {
    if (*this) detail::require_fit<T>("dwell::Feed::acquire", input_);
    return lend<T>(timeout);
  }

  // For samples of any type.
  [[nodiscard]] Slot<std::byte> acquire_bytes(std::chrono::milliseconds timeout = kForever) const {
    return lend<std::byte>(timeout);
  }

  void finish() const { check(dwell_feed_finish(handle())); }

  Popped pop(std::chrono::milliseconds timeout = kForever) const {
    Popped popped;
    popped.outcome = detail::outcome_of(dwell_feed_pop(handle(), detail::milliseconds(timeout), &popped.tag));
    return popped;
  }

  template <class Range>
  void read(Range&& range, const std::string& output = "", int64_t stride = 0) const {
    const auto host = detail::target(range);
    check(dwell_feed_read(handle(), output.c_str(), host.type, host.start, host.bytes, stride));
  }
  template <class Void>
  void read(HostArray<Void> array, const std::string& output = "") const {
    check(detail::call_with(dwell_feed_read_array, std::tuple(handle(), output.c_str()),
                            detail::target_arguments(array)));
  }

  // See Pipeline::list_objects.
  std::vector<Object> objects(const std::string& output = "") const {
    return detail::read_list<Object>(dwell_objects_read, handle(), output);
  }
  std::vector<double> object_column(const std::string& column, const std::string& output = "") const {
    return detail::read_list<double>(dwell_objects_read_column, handle(), output, column);
  }

  // Lasts until a pop gives another frame, or the feed is released.
  template <class T>
  Span<const T> borrow(const std::string& output = "") const {
    const Samples<const std::byte> all = borrow_bytes(output);
    detail::require_fit<T>("dwell::Feed::borrow", output_array_shape(output));
    return {reinterpret_cast<const T*>(all.data()), all.size() / sizeof(T)};
  }

  Samples<const std::byte> borrow_bytes(const std::string& output = "") const {
    uint64_t address = 0;
    int64_t bytes = 0;
    check(dwell_feed_borrow(handle(), output.c_str(), &address, &bytes));
    return {output_array_shape(output).type, detail::pointer<const std::byte>(address), static_cast<size_t>(bytes)};
  }

 private:
  template <class T>
  Slot<T> lend(std::chrono::milliseconds timeout) const {
    uint64_t address = 0;
    int64_t bytes = 0;
    const dwell_status status = dwell_feed_acquire(handle(), detail::milliseconds(timeout), &address, &bytes);
    return Slot<T>(handle(), detail::outcome_of(status), detail::span<T>(address, bytes));
  }

  static Shape as_image(const char* function, const ArrayShape& array) {
    if (const std::optional<Shape> image = detail::image_of(array)) return *image;
    throw Error(DWELL_ERROR_SHAPE, std::string("dwell::Feed::") + function + "_shape: " + to_string(array) +
                                       " is no single image of whole pixels; use " + function + "_array_shape");
  }

  ArrayShape input_ = array_of(Shape());
  std::vector<std::pair<std::string, ArrayShape>> outputs_;
};

// ---- Timers

class Timer : public detail::Owner {
 public:
  Timer() = default;
  explicit Timer(const Context& context) : Owner(detail::get<dwell_timer>(dwell_timer_create, context.handle())) {}

  static Timer adopt(dwell_timer owned) noexcept { return {detail::Adopt{}, owned}; }

  void start() const { check(dwell_timer_start(handle())); }
  void stop() const { check(dwell_timer_stop(handle())); }

  // Waits until the device has reached the stop.
  std::chrono::duration<double, std::milli> elapsed() const {
    return std::chrono::duration<double, std::milli>(detail::get<double>(dwell_timer_elapsed, handle()));
  }

 private:
  Timer(detail::Adopt, dwell_timer owned) noexcept : Owner(owned) {}
};

}  // namespace v2
}  // namespace dwell

#if __cplusplus >= 202002L && defined(__cpp_lib_ranges)
template <class T>
inline constexpr bool std::ranges::enable_borrowed_range<dwell::Span<T>> = true;
#endif

#endif  // DWELL_HPP
