#include "cli/layout_text.h"

#include <fmt/core.h>

#include <set>

#include "cli/formats/cells.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

std::vector<std::string> sizes_of(const Scale& scale, bool json) {
  std::vector<std::string> sizes;
  for (const auto& [axis, size] : {std::pair{'x', scale.x}, {'y', scale.y}, {'z', scale.z}}) {
    if (size > 0) sizes.push_back(json ? fmt::format(R"("{}": {})", axis, size) : fmt::format("{}={:g}", axis, size));
  }
  return sizes;
}

std::string series_as_text(const Series& series) {
  std::string text = "axes " + text_of(series);
  if (!series.channel_names.empty()) text += "; channels " + joined(series.channel_names, ", ");
  if (!series.scale.unit.empty())
    text += fmt::format("; pixel {} {}", joined(sizes_of(series.scale, false), " "), series.scale.unit);
  if (series.scale.seconds > 0) text += fmt::format("; every {:g} s", series.scale.seconds);
  return text;
}

// Its members, without braces.
std::string series_as_json(const Series& series) {
  std::vector<std::string> lengths;
  for (const Axis& axis : series.axes) lengths.push_back(std::to_string(axis.length));
  std::string text = fmt::format(R"("axes": "{}", "shape": [{}])", series.letters(), joined(lengths, ", "));
  std::vector<std::string> names;
  for (const std::string& name : series.channel_names) names.push_back(json_string(name));
  if (!names.empty()) text += fmt::format(R"(, "channel_names": [{}])", joined(names, ", "));
  if (!series.scale.unit.empty()) {
    text += fmt::format(R"(, "pixel_size": {{{}}}, "unit": {})", joined(sizes_of(series.scale, true), ", "),
                        json_string(series.scale.unit));
  }
  if (series.scale.seconds > 0) text += fmt::format(R"(, "seconds": {})", series.scale.seconds);
  return text;
}

}  // namespace

std::string describe_layout(const Layout& layout, bool json) {
  if (layout.series.empty()) return "";
  const Series& first = *layout.series.front();
  const bool plain = first.letters().find_first_of("ptz") == std::string::npos && !first.is_planar() &&
                     first.scale == Scale{} && first.channel_names.empty() &&
                     std::ranges::count(first.letters(), 'i') < 2;
  const bool several = layout.series.size() > 1 || first.arrays > 1;
  if (plain && !several && layout.sisters.empty()) return "";
  std::vector<std::string> parts;
  for (const auto& series : layout.series) {
    for (int64_t array = 0; several && array < series->arrays; ++array) {
      const int64_t position = series->first_position + array * series->array_positions();
      const std::string name = series->name_at(position);
      parts.push_back(json ? fmt::format(R"({{"name": {}, {}}})", json_string(name), series_as_json(*series))
                           : fmt::format("\n  position {}{}: {}", position, name.empty() ? "" : " (" + name + ')',
                                         series_as_text(*series)));
    }
  }
  const std::set<std::string> sisters(layout.sisters.begin(), layout.sisters.end());
  if (!json) {
    return (parts.empty() ? "\n  " + series_as_text(first) : joined(parts, "")) +
           (sisters.empty() ? "" : "\n  with " + counted(std::ssize(sisters), "sister file"));
  }
  return ", " + series_as_json(first) + (several ? fmt::format(R"(, "series": [{}])", joined(parts, ", ")) : "");
}

}  // namespace dwell::cli
