#include "runtime/user/signature.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace dwell::runtime {
namespace {

using backend::Parameter;
using Kind = Parameter::Kind;

int64_t lane_bytes(const Parameter& type) { return type.bytes / std::max(type.lanes, 1); }

std::string element_name(const Parameter& type) {
  const int64_t bytes = lane_bytes(type);
  std::string name;
  switch (type.kind) {
    case Kind::kVoid: return "void";
    case Kind::kBool: return "bool";
    case Kind::kChar: return "char";
    case Kind::kStruct: return fmt::format("struct[{} bytes]", type.bytes);
    case Kind::kPointer: return "void*";
    case Kind::kInteger:
    case Kind::kUnknown:
      if (type.bytes == 0) return "void";
      return fmt::format("{}[{}{} byte{}]", type.kind == Kind::kInteger ? "integer" : "unknown",
                         type.lanes > 0 ? fmt::format("{} x ", type.lanes) : "", bytes, bytes == 1 ? "" : "s");
    case Kind::kFloat: name = bytes == 4 ? "float" : "double"; break;
    case Kind::kSigned:
    case Kind::kUnsigned:
      name = std::array{"char", "short", "int", "long long"}[std::bit_width(static_cast<uint64_t>(bytes)) - 1];
  }
  if (type.lanes > 0) return fmt::format("{}{}{}", type.kind == Kind::kUnsigned ? "u" : "", name, type.lanes);
  if (type.kind == Kind::kUnsigned) return "unsigned " + name;
  return bytes == 1 ? "signed char" : name;
}

std::string type_name(const Parameter& type) {
  return fmt::format("{}{}{}", type.constant ? "const " : "", element_name(type), type.pointer ? "*" : "");
}

bool is_integer_kind(Kind kind) { return (kind >= Kind::kBool && kind <= Kind::kUnsigned) || kind == Kind::kInteger; }

bool same_samples(const Parameter& type, const TypeInfo& sample) {
  if (lane_bytes(type) != sample.bytes) return false;
  if (type.kind == Kind::kUnknown) return true;
  if (is_integer_kind(type.kind) != sample.integer) return false;
  return !sample.integer || type.kind == Kind::kChar || type.kind == Kind::kInteger ||
         (type.kind == Kind::kSigned) == (sample.lowest < 0);
}

// How many pixels lie side by side in each run of them, or 0 if the channels of a pixel do not.
int64_t adjacent_pixels(const backend::View& view) {
  const Shape& shape = view.shape;
  const PerAxis extents = shape.extents();
  bool has_channels = shape.format.channels == 1;
  for (int place = shape.axes.rank(); place-- > 0;) {
    const Axis axis = shape.axes[place];
    if (axis == Axis::kC) {
      has_channels = has_channels || view.strides.c == info(shape.format.type).bytes;
    } else if (extents[axis] > 1 || (axis == Axis::kX && has_channels)) {
      if (!has_channels) return 0;
      return view.strides[axis] == shape.format.bytes() ? extents[axis] : 1;
    }
  }
  return has_channels ? 1 : 0;
}

// `run` is from adjacent_pixels.
bool fits(const Parameter& type, const PixelFormat& format, int64_t run) {
  const TypeInfo& sample = info(format.type);
  if (type.bytes == 0) return true;
  if (type.kind == Kind::kPointer) return false;
  if (type.kind != Kind::kStruct && type.lanes <= 1 && same_samples(type, sample)) return true;
  if (type.kind == Kind::kStruct && sample.type == SampleType::kF16 && type.bytes == 2) return true;  // __half
  if (run == 0) return false;
  if (type.kind == Kind::kStruct) return type.bytes % format.bytes() == 0 && run * format.bytes() % type.bytes == 0;
  if (type.lanes > 1)
    return same_samples(type, sample) &&
           (format.channels == type.lanes || (format.channels == 1 && run % type.lanes == 0));
  return type.kind != Kind::kFloat && is_whole_pixel(type.bytes, format);
}

// A shorter stride is a step within an element.
bool is_aligned(const Parameter& type, const backend::View& view) {
  const PerAxis extents = view.shape.extents();
  return view.address % type.alignment == 0 && std::ranges::all_of(kAllAxes, [&](Axis axis) {
           return extents[axis] == 1 || view.strides[axis] < type.bytes || view.strides[axis] % type.alignment == 0;
         });
}

template <class T>
ArgumentBytes bytes_of(T value, size_t bytes = sizeof(T)) {
  ArgumentBytes result(bytes);
  std::memcpy(result.data(), &value, bytes);  // little-endian, so an integer can be cut short
  return result;
}

const Parameter& parameter_at(const backend::UserKernel& kernel, int64_t index, std::string_view name) {
  if (index >= 0 && std::cmp_less(index, kernel.parameters.size())) return kernel.parameters[index];
  fail(DWELL_ERROR_ARGUMENT, "{} is {}, but {} has {} argument{}, counted from 0", name, index, signature_of(kernel),
       kernel.parameters.size(), kernel.parameters.size() == 1 ? "" : "s");
}

}  // namespace

bool is_whole_pixel(int64_t bytes, const PixelFormat& format) {
  return info(format.type).integer && format.channels > 1 && bytes == format.bytes();
}

std::string how_to_declare(const backend::UserKernel& kernel) {
  return fmt::format("name the kernel by its declaration, as in \"{}(const float* in, int count)\"", kernel.name);
}

std::vector<std::string> parameter_types(const backend::UserKernel& kernel) {
  std::vector<std::string> names;
  names.reserve(kernel.parameters.size());
  for (const Parameter& parameter : kernel.parameters) names.push_back(type_name(parameter));
  return names;
}

std::string signature_of(const backend::UserKernel& kernel) {
  return fmt::format("{}({})", kernel.name, join(parameter_types(kernel), ", "));
}

KernelParameter::KernelParameter(const backend::UserKernel& kernel, int64_t index, std::string_view name)
    : kernel_(kernel), index_(index), type_(parameter_at(kernel, index, name)) {}

bool KernelParameter::is_integer() const { return !type_.pointer && type_.lanes == 0 && is_integer_kind(type_.kind); }

std::string KernelParameter::title() const { return fmt::format("argument {} of {}", index_, signature_of(kernel_)); }

void KernelParameter::require_type(std::string_view given) const {
  if (type_.pointer || type_.kind != Kind::kUnknown) return;
  fail(DWELL_ERROR_TYPE,
       "{} was given {}, but the compiled code of an extern \"C\" kernel tells only its size, not whether it is a "
       "pointer, an integer or a real; {}",
       title(), given, how_to_declare(kernel_));
}

void KernelParameter::require_pointer(bool wanted, std::string_view given) const {
  if (type_.pointer == wanted) return;
  fail(DWELL_ERROR_TYPE, "{} is {} ({}), but was given {}; {}", title(), wanted ? "not a pointer" : "a pointer",
       type_name(type_), given, wanted ? "check the index" : "give it a buffer");
}

ArgumentBytes KernelParameter::pointer_to(const backend::View& view) const {
  require_type("a buffer");
  require_pointer(true, "a buffer");
  if (!fits(type_, view.shape.format, adjacent_pixels(view))) {
    if (fits(type_, view.shape.format, view.shape.size.width)) {
      fail(DWELL_ERROR_TYPE,
           "{} is {}, which holds several samples, but those of this buffer of {} do not lie side by side; take a "
           "pointer to one sample, or copy it to a buffer whose last axes are x and c",
           title(), type_name(type_), to_string(view.shape));
    }
    const bool is_inferred = type_.kind == Kind::kInteger || type_.kind == Kind::kUnknown;
    fail(DWELL_ERROR_TYPE,
         "{} is {}, which does not fit a buffer of {}; samples are never converted, so change one of them{}", title(),
         type_name(type_), to_string(view.shape), is_inferred ? ", or " + how_to_declare(kernel_) : "");
  }
  if (!is_aligned(type_, view)) {
    fail(DWELL_ERROR_ARGUMENT,
         "{} is {}, which must be aligned to {} bytes, but the view's start or stride is not; copy it to a buffer",
         title(), type_name(type_), type_.alignment);
  }
  return bytes_of(view.address);
}

ArgumentBytes KernelParameter::null_pointer() const {
  require_type("null");
  require_pointer(true, "null");
  return bytes_of(uint64_t{0});
}

ArgumentBytes KernelParameter::number(std::variant<int64_t, double> value) const {
  require_type("a number");
  require_pointer(false, "a number");
  if (type_.lanes > 0 || type_.kind == Kind::kStruct) {
    fail(DWELL_ERROR_TYPE, advice("; use ", "dwell_kernel_set_bytes"), "{} is {}, but was given a number", title(),
         type_name(type_));
  }
  const auto refuse = [&](std::string_view why) {
    fail(DWELL_ERROR_ARGUMENT, "{} is {}, which cannot hold {}: {}", title(), type_name(type_),
         std::visit([](auto number) { return fmt::format("{}", number); }, value), why);
  };
  const int64_t* integer = std::get_if<int64_t>(&value);
  const double real = integer != nullptr ? static_cast<double>(*integer) : std::get<double>(value);
  if (type_.kind == Kind::kFloat) {
    const double held = type_.bytes == 4 ? static_cast<float>(real) : real;
    if (std::isinf(held) && !std::isinf(real)) refuse("that is out of its range");
    if (integer != nullptr && (held >= 0x1p63 || static_cast<int64_t>(held) != *integer))
      refuse("it would be rounded; pass it as a real");
    return type_.bytes == 4 ? bytes_of(static_cast<float>(real)) : bytes_of(real);
  }
  if (real != std::floor(real)) refuse("that is not a whole number");
  const bool is_signed = type_.kind == Kind::kSigned || type_.kind == Kind::kChar;
  const bool either_sign = type_.kind == Kind::kInteger;
  const int bits =
      type_.kind == Kind::kBool ? 1 : static_cast<int>(8 * type_.bytes) - (is_signed || either_sign ? 1 : 0);
  const double end = std::ldexp(1, bits);
  const bool below_end = real < end || (integer != nullptr && bits >= 63);  // the largest int64 round up to 2^63
  if (real < (is_signed ? -end : 0) || !below_end) {
    if (either_sign) refuse("that depends on its sign, which PTX does not tell; " + how_to_declare(kernel_));
    refuse(fmt::format("its range is {:.0f} to {}", is_signed ? -end : 0, UINT64_MAX >> (64 - bits)));
  }
  if (integer != nullptr) return bytes_of(*integer, type_.bytes);
  return real < 0 ? bytes_of(static_cast<int64_t>(real), type_.bytes)
                  : bytes_of(static_cast<uint64_t>(real), type_.bytes);
}

ArgumentBytes KernelParameter::verbatim(const void* value, int64_t bytes) const {
  require_pointer(false, "bytes");
  if (bytes != type_.bytes) fail(DWELL_ERROR_SIZE, "host_bytes is {}, but {} has {}", bytes, title(), type_.bytes);
  const auto* first = static_cast<const std::byte*>(value);
  return {first, first + bytes};
}

}  // namespace dwell::runtime
