#include "cli/formats/tiff_description.h"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "cli/formats/json.h"
#include "cli/formats/series.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

// The element's name may have a prefix.
bool has_ome_element(std::string_view text) {
  for (size_t at = text.find("OME", text.find('<')); at != std::string_view::npos; at = text.find("OME", at + 1)) {
    const bool starts = text[at - 1] == '<' || text[at - 1] == ':';
    if (starts && text.substr(at + 3, 1).find_first_not_of("/> \t\r\n") != 0) return true;
  }
  return false;
}

}  // namespace

std::optional<TifffileArray> TifffileArray::parse(std::string_view text) {
  constexpr size_t kMostAxes = 64;  // NumPy's
  if (!text.starts_with('{')) return std::nullopt;

  // Python writes these among a user's own values, although JSON has no such numbers.
  std::string strict(text);
  for (const std::string_view word : {"NaN", "Infinity"}) {
    for (size_t at = strict.find(word); at != std::string::npos; at = strict.find(word, at))
      strict.replace(at, word.size(), word.size(), '1');
  }
  const Json json = parse_json(strict);
  const Json& shape = member(json, "shape");
  if (!shape.is_array() || shape.size() > kMostAxes) return std::nullopt;
  TifffileArray array{{},
                      text_member(json, "axes"),
                      member(json, "truncated") == true,
                      text_member(json, "unit"),
                      number_member(json, "spacing")};
  for (const Json& length : shape) array.lengths.push_back(length.is_number_integer() ? length.get<int64_t>() : 0);
  if (array.axes.size() != array.lengths.size()) array.axes.clear();
  return array;
}

std::string_view imagej_value(std::string_view description, std::string_view key) {
  const size_t at = description.find(fmt::format("\n{}=", key));
  if (at == std::string_view::npos) return {};
  std::string_view value = description.substr(at + key.size() + 2);
  value = value.substr(0, value.find('\n'));
  return value.substr(0, value.find_last_not_of(" \r") + 1);
}

int64_t imagej_count(std::string_view description, std::string_view key) {
  return std::max<int64_t>(parse_number<int64_t>(imagej_value(description, key)).value_or(1), 1);
}

StackDescription::StackDescription(std::string_view text, uint64_t samples) {
  if (text.starts_with("ImageJ=")) {
    kind = Kind::kImageJ;
    one_directory = true;
    images = imagej_count(text, "images");

    // Bio-Formats gives no version, and can split a stack into files along any of its axes.
    if (!text.starts_with("ImageJ=\n")) return;
    parts = {1};
    for (const std::string_view axis : {"channels", "slices", "frames"}) {
      for (const int64_t part : std::vector(parts))
        parts.push_back(product_of(std::array{part, imagej_count(text, axis)}));
    }
  } else if (const std::optional<TifffileArray> array = TifffileArray::parse(text)) {
    kind = Kind::kTifffile;
    one_directory = array->truncated;

    // A program that crops or converts a picture may keep its description, so the last axes must make a page.
    const std::span lengths(array->lengths);
    for (size_t axis = 0; axis < lengths.size(); ++axis) {
      if (std::cmp_equal(product_of(lengths.subspan(axis)), samples)) images = product_of(lengths.first(axis));
    }
  } else if (has_ome_element(text)) {
    kind = Kind::kOme;
  }
}

}  // namespace dwell::cli
