#include "cli/formats/raw_layout.h"

#include <algorithm>
#include <map>

#include "cli/errors.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

Shape parse_raw_shape(const std::string& argument, std::string_view text) {
  const std::vector<std::string_view> halves = split(text, ':');
  std::vector<std::optional<int64_t>> sizes;
  for (const std::string_view size : split(halves[0], 'x')) sizes.push_back(parse_number<int64_t>(size));
  if (sizes.size() == 2) sizes.emplace_back(1);
  if (halves.size() != 2 || sizes.size() != 3 || !sizes[0] || !sizes[1] || !sizes[2]) {
    throw UsageError("{}: the form is WxH[xC]:TYPE, as in 1920x1080:u16 or 640x480x3:u8", argument);
  }
  const Type type = parse_type(argument, halves[1]);
  try {
    return checked_shape(type, *sizes[0], *sizes[1], *sizes[2]);
  } catch (const Error& error) {
    throw UsageError("{}: {}", argument, error.what());
  }
}

}  // namespace

Type parse_type(const std::string& argument, std::string_view name) {
  const auto* type = std::ranges::find(kSampleTypes, name, &SampleType::name);
  if (type == kSampleTypes.end())
    throw UsageError("{}: TYPE is u8, i8, u16, i16, u32, i32, i64, f16, f32 or f64", argument);
  return type->code;
}

RawLayout parse_raw_layout(const std::string& argument, const std::string& text) {
  const std::string lower = lower_case(text);
  const std::vector<std::string_view> fields = split(lower, ',');
  const Shape shape = parse_raw_shape(argument, fields[0]);

  std::map<std::string_view, std::optional<int64_t>> given{{"header", {}}, {"stride", {}}, {"trailer", {}}};
  for (const std::string_view field : std::span(fields).subspan(1)) {
    const std::vector<std::string_view> sides = split(field, '=');
    const auto entry = given.find(sides[0]);
    const int64_t bytes = sides.size() == 2 ? parse_number<int64_t>(sides[1]).value_or(-1) : -1;
    if (entry == given.end() || entry->second || bytes < 0) {
      throw UsageError("{}: header=BYTES, stride=BYTES and trailer=BYTES may follow the shape, each once", argument);
    }
    entry->second = bytes;
  }
  const int64_t stride = given["stride"].value_or(shape.row_bytes());
  const int64_t trailer = given["trailer"].value_or(0);
  if (stride < shape.row_bytes()) {
    throw UsageError("{}: the stride counts bytes, and a row takes {}", argument, shape.row_bytes());
  }
  if (stride > (kMostArrayBytes - trailer) / shape.height) throw UsageError("{}: such a frame is too large", argument);
  return {shape, given["header"].value_or(0), stride - shape.row_bytes(), trailer};
}

std::string text_of(const RawLayout& layout) {
  std::string text = text_of(layout.shape);
  if (layout.header > 0) text += fmt::format(",header={}", layout.header);
  if (layout.padding > 0) text += fmt::format(",stride={}", layout.stride());
  if (layout.trailer > 0) text += fmt::format(",trailer={}", layout.trailer);
  return text;
}

}  // namespace dwell::cli
