#include "api/arguments.h"

#include "base/text.h"
#include "ops/lowering.h"
#include "runtime/pinned.h"
#include "runtime/user/signature.h"

namespace dwell::api {
namespace {

SampleType checked_type(int32_t type, std::string_view name) {
  if (type < DWELL_U8 || type > DWELL_F64) {
    fail(DWELL_ERROR_ARGUMENT, "{} is {}, which is no sample type; use DWELL_U8 ({}) to DWELL_F64 ({})", name, type,
         DWELL_U8, DWELL_F64);
  }
  return static_cast<SampleType>(type);
}

int64_t checked_side(int64_t side, std::string_view name) {
  if (side < 1 || side > kMaxSide) fail(DWELL_ERROR_SHAPE, "{} is {}, but must be from 1 to {}", name, side, kMaxSide);
  return side;
}

}  // namespace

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
    fail(DWELL_ERROR_SHAPE, "channels is {}, but must be from 1 to {}", channels, kMaxChannels);
  }
  if (width * height > ops::kMaxImagePixels)
    fail(DWELL_ERROR_MEMORY, "an image of {} is larger than any memory", to_string(shape));
  return shape;
}

backend::View HostMemory::holding(const Shape& shape) const {
  const TypeInfo& wanted = info(shape.format.type);
  const TypeInfo& given = info(checked_type(type, fmt::format("{}_type", name)));
  if (given.type != wanted.type && !(given.integer && runtime::is_whole_pixel(given.bytes, shape.format))) {
    fail(DWELL_ERROR_TYPE, "{}_type is {}, but the image is {}; samples are never converted, so pass {} or use convert",
         name, given.name, wanted.name, wanted.name);
  }
  if (start == nullptr) fail(DWELL_ERROR_ARGUMENT, "{} is null; pass the address of the first row", name);
  const int64_t row = shape.row_bytes();
  if (stride == 0) {
    if (bytes == shape.bytes()) return backend::View::of_host(start, row, shape);
    fail(DWELL_ERROR_SIZE,
         "{0}_bytes is {1}, but {2} is exactly {3} bytes; for padded rows or a larger array, give {0}_stride", name,
         bytes, to_string(shape), shape.bytes());
  }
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

void ShapeOuts::write(const Shape& shape) const {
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
