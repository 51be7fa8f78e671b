#include "cli/formats/tiff_description.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <span>
#include <utility>

#include "cli/text.h"

namespace dwell::cli {
namespace {

// 0 if there is none.
int64_t number_after(std::string_view text, std::string_view key) {
  const size_t at = text.find(key);
  if (at == std::string_view::npos) return 0;
  text.remove_prefix(at + key.size());
  return parse_number<int64_t>(text.substr(0, text.find_first_not_of(kDigits))).value_or(0);
}

// What lies between `key` and the next `end`.
std::string_view text_after(std::string_view text, std::string_view key, char end) {
  const size_t at = text.find(key);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + key.size());
  return text.substr(0, text.find(end));
}

// 0 if that is no count.
int64_t product_of(std::span<const int64_t> factors) {
  int64_t product = 1;
  for (const int64_t factor : factors) {
    if (factor <= 0 || product > std::numeric_limits<int64_t>::max() / factor) return 0;
    product *= factor;
  }
  return product;
}

// `element` is XML from after a '<' to before the next.
bool is_element(std::string_view element, std::string_view name) {
  element = element.substr(0, element.find_first_of(" \t\r\n/>"));
  return element.substr(element.find(':') + 1) == name;
}

std::string_view attribute(std::string_view element, std::string_view name) {
  const std::string key = fmt::format("{}=", name);
  for (size_t at = element.find(key, 1); at != std::string_view::npos; at = element.find(key, at + 1)) {
    const std::string_view value = element.substr(at + key.size());
    if (element[at - 1] <= ' ' && !value.empty()) return value.substr(1, value.find(value[0], 1) - 1);
  }
  return {};
}

std::optional<int64_t> count_in(std::string_view element, std::string_view name) {
  return parse_number<uint32_t>(attribute(element, name));
}

bool names_preview(std::string_view name) {
  constexpr std::array<std::string_view, 4> kNames{"label", "macro", "overview", "thumbnail"};
  std::string word = lower_case(std::string(name));
  if (word.ends_with(" image")) word.resize(word.rfind(' '));
  return std::ranges::find(kNames, word) != kNames.end();
}

}  // namespace

std::string_view imagej_value(std::string_view description, std::string_view key) {
  const std::string_view value = text_after(description, fmt::format("\n{}=", key), '\n');
  return value.substr(0, value.find_last_not_of(" \r") + 1);
}

StackDescription::StackDescription(std::string_view text, uint64_t pixels, uint64_t samples) {
  if (text.starts_with("ImageJ=")) {
    read_imagej(text);
  } else if (text.find("<OME") != std::string_view::npos || text.find(":OME ") != std::string_view::npos) {
    kind = Kind::kOme;
    read_ome_channels(text);
    read_ome_pages(text, samples);
  } else if (const std::string_view shape = text_after(text, "\"shape\": [", ']'); !shape.empty()) {
    read_tifffile(text, shape, pixels * samples);
  }
}

void StackDescription::read_imagej(std::string_view text) {
  kind = Kind::kImageJ;
  one_directory = true;
  images = number_after(text, "\nimages=");
  channels = number_after(text, "\nchannels=");

  // Bio-Formats gives no version, and can split a stack into files along any of its axes.
  if (!text.starts_with("ImageJ=\n")) return;
  parts = {1};
  for (const int64_t length : {channels, number_after(text, "\nslices="), number_after(text, "\nframes=")}) {
    for (const int64_t part : std::vector(parts)) parts.push_back(product_of(std::array{part, length}));
  }
}

void StackDescription::read_ome_channels(std::string_view text) {
  channels = number_after(text, " SizeC=\"");
  const std::string_view order = text_after(text, " DimensionOrder=\"XY", '"');
  for (const char axis : order.substr(0, std::min<size_t>(order.find('C'), 2))) {
    if (number_after(text, std::string(" Size") + axis + "=\"") != 1) channels_alternate = false;
  }
  if (text.find(" FileName=") != std::string_view::npos) {
    pages_per_channel = product_of(std::array{number_after(text, " SizeZ=\""), number_after(text, " SizeT=\"")});
  }
}

// A TiffData element names a run of pages, and a UUID inside it the file that has them.
void StackDescription::read_ome_pages(std::string_view text, uint64_t samples) {
  struct Run {
    int64_t first;
    int64_t count;
    bool preview;
    std::string_view file_name = {};
    std::optional<std::string_view> uuid = {};
  };
  std::vector<Run> runs;
  std::string_view own;
  int64_t planes = 0;
  bool preview = false;
  for (const std::string_view element : split(text, '<')) {
    if (is_element(element, "OME")) {
      own = attribute(element, "UUID");
    } else if (is_element(element, "Image")) {
      preview = names_preview(attribute(element, "Name"));
    } else if (is_element(element, "Pixels")) {
      const auto size = [&](std::string_view name) { return count_in(element, name).value_or(1); };
      planes = product_of(std::array{size("SizeZ"), size("SizeT"), static_cast<int64_t>(size("SizeC") / samples)});
    } else if (is_element(element, "TiffData")) {
      const std::optional<int64_t> first = count_in(element, "IFD");
      const bool is_whole_image =
          !first && element.find("First") == std::string_view::npos && element.find("/>") != std::string_view::npos;
      runs.push_back(
          {first.value_or(0), count_in(element, "PlaneCount").value_or(is_whole_image ? planes : 1), preview});
    } else if (is_element(element, "UUID") && !runs.empty()) {
      runs.back().file_name = attribute(element, "FileName");
      runs.back().uuid = text_after(element, ">", '<');
    }
  }
  const bool one_file = std::ranges::all_of(
      runs, [&](const Run& run) { return run.file_name == runs.front().file_name && run.uuid == runs.front().uuid; });
  for (const Run& run : runs) {
    const bool here = one_file || !run.uuid || (!own.empty() && run.uuid == own);
    if (run.count == 0 || !here) continue;
    images = std::max(images, run.first + run.count);
    if (run.preview) previews.push_back(run.first);
  }
}

void StackDescription::read_tifffile(std::string_view text, std::string_view shape, uint64_t page_samples) {
  constexpr size_t kMostAxes = 64;  // NumPy's
  kind = Kind::kTifffile;
  one_directory = text.find("\"truncated\": true") != std::string_view::npos;
  std::vector<int64_t> lengths;
  for (const std::string_view item : split(shape, ',')) {
    lengths.push_back(number_after(item, item.starts_with(' ') ? " " : ""));
  }
  if (lengths.size() > kMostAxes) return;

  // A program that crops or converts a picture may keep its description, so the last axes must make a page.
  for (size_t axis = 0; axis < lengths.size(); ++axis) {
    if (std::cmp_equal(product_of(std::span(lengths).subspan(axis)), page_samples)) {
      images = product_of(std::span(lengths).first(axis));
    }
  }

  const std::string_view axes = text_after(text, "\"axes\": \"", '"');
  if (axes.size() != lengths.size() || axes.find('C') >= axes.find('Y')) return;
  channels = lengths[axes.find('C')];
  for (size_t axis = axes.find('C') + 1; axis < std::min(axes.find('Y'), axes.size()); ++axis) {
    if (axes[axis] != 'S' && lengths[axis] != 1) channels_alternate = false;
  }
}

}  // namespace dwell::cli
