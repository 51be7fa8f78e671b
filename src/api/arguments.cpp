#include "api/arguments.h"

#include "base/text.h"
#include "runtime/pinned.h"
#include "runtime/user/signature.h"

namespace dwell::api {
namespace {

int64_t checked_side(int64_t side, std::string_view name) {
  if (side < 1 || side > kMaxSide) fail(DWELL_ERROR_SHAPE, "{} is {}, but must be from 1 to {}", name, side, kMaxSide);
  return side;
}

}  // namespace

SampleType checked_type(int32_t type, std::string_view name) {
  if (type < DWELL_U8 || type > DWELL_I64) {
    fail(DWELL_ERROR_ARGUMENT, "{} is {}, which is no sample type; use DWELL_U8 ({}) to DWELL_I64 ({})", name, type,
         DWELL_U8, DWELL_I64);
  }
  return static_cast<SampleType>(type);
}

std::string_view required_text(const char* text, std::string_view name) {
  if (text == nullptr) fail(DWELL_ERROR_ARGUMENT, "{} is null; pass a terminated string", name);
  return text;
}

int64_t not_negative(int64_t value, std::string_view name) {
  if (value < 0) fail(DWELL_ERROR_ARGUMENT, "{} is {}, but must not be negative", name, value);
  return value;
}

Shape checked_shape(int32_t type, int64_t width, int64_t height, int32_t channels) {
  const Shape shape{{checked_type(type, "type"), channels},
                    {checked_side(width, "width"), checked_side(height, "height")}};
  if (channels < 1 || channels > kMaxChannels) {
    fail(DWELL_ERROR_SHAPE, "channels is {}, but must be from 1 to {}; an array with axes can have more", channels,
         kMaxChannels);
  }
  if (!shape.is_countable()) fail(DWELL_ERROR_MEMORY, "an image of {} is larger than any memory", to_string(shape));
  return shape;
}

void require_type(SampleType given, std::string_view name, SampleType wanted) {
  if (given == wanted) return;
  fail(DWELL_ERROR_TYPE, "{0} is {1}, but the image is {2}; samples are never converted, so pass {2} or use convert",
       name, info(given).name, info(wanted).name);
}

backend::View HostMemory::holding(const Shape& shape) const {
  if (type != static_cast<int32_t>(shape.format.type)) {
    const std::string argument = fmt::format("{}_type", name);
    const TypeInfo& given = info(checked_type(type, argument));
    const bool interleaved = backend::View::packed(0, shape).layout() == Layout::kPixels;
    if (!given.integer || !interleaved || !runtime::is_whole_pixel(given.bytes, shape.format))
      require_type(given.type, argument, shape.format.type);
  }
  if (start == nullptr) fail(DWELL_ERROR_ARGUMENT, "{} is null; pass the address of the first row", name);
  const int64_t row = shape.row_bytes();
  if (stride == 0) {
    if (bytes == shape.bytes()) return backend::View::packed(reinterpret_cast<uintptr_t>(start), shape);
    fail(DWELL_ERROR_SIZE,
         "{0}_bytes is {1}, but {2} is exactly {3} bytes; for padded rows or a larger array, give {0}_stride", name,
         bytes, to_string(shape), shape.bytes());
  }
  require_image(shape, fmt::format("{}_stride", name));
  if (stride < row) {
    fail(DWELL_ERROR_SIZE, "{}_stride is {}, but a row of {} has {} bytes; strides count bytes, and 0 means packed",
         name, stride, to_string(shape), row);
  }
  if (bytes < row || (bytes - row) / stride < shape.size.height - 1) {
    fail(DWELL_ERROR_SIZE, "{}_bytes is {}, but {} with a stride of {} needs {:.0f}", name, bytes, to_string(shape),
         stride, static_cast<double>(stride) * static_cast<double>(shape.size.height - 1) + static_cast<double>(row));
  }
  return backend::View::of_host(start, shape.size.height == 1 ? row : stride, shape);
}

backend::View HostMemory::receiving(const Shape& shape) const {
  const backend::View view = holding(shape);
  runtime::Pinned::require_writable(view, name);
  return view;
}

void require_image(const Shape& shape, std::string_view user) {
  if (backend::View::packed(0, shape).is_image()) return;
  fail(DWELL_ERROR_SHAPE, "{} is for one image of interleaved pixels, but this is {}; call the function's _array form",
       user, to_string(shape));
}

void ShapeOuts::write(const Shape& shape) const {
  require_image(shape, "this form of the call");
  if (type != nullptr) *type = static_cast<int32_t>(shape.format.type);
  if (width != nullptr) *width = shape.size.width;
  if (height != nullptr) *height = shape.size.height;
  if (channels != nullptr) *channels = shape.format.channels;
}

void TextOut::write(std::string_view value) const {
  const int64_t needed = std::ssize(value) + 1;
  if (text == nullptr && text_bytes != 0) {
    fail(DWELL_ERROR_ARGUMENT, "text is null, but text_bytes is {}; pass 0 to ask only for the size", text_bytes);
  }
  if (text != nullptr) {
    if (text_bytes < needed) fail(DWELL_ERROR_SIZE, "text_bytes is {}, but the text needs {}", text_bytes, needed);
    text[value.copy(text, value.size())] = 0;
  }
  if (out_bytes != nullptr) *out_bytes = needed;
}

void TextOut::write(const char* key,
                    std::initializer_list<std::pair<std::string_view, std::string_view>> entries) const {
  write(choose("key", key, entries));
}

void refuse_word(std::string_view argument, std::string_view word, const std::vector<std::string>& known) {
  fail(DWELL_ERROR_ARGUMENT, "{} is '{}', but must be {}{}", argument, word, alternatives(known),
       suggestion(word, known));
}

}  // namespace dwell::api
