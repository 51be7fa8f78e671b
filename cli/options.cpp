#include "cli/options.h"

#include <algorithm>
#include <cmath>

#include "cli/errors.h"
#include "cli/text.h"

namespace dwell::cli {

FrameRange FrameRange::within(int64_t first, int64_t end) const {
  const int64_t passed = FrameRange{start, std::min(stop, first), step}.count();
  if (passed == count()) return {0, 0, step};
  return {start + passed * step, std::min(stop, end), step};
}

// The library judges the axes and the extents.
ArrayInput parse_array(const std::string& text) {
  const std::string lower = lower_case(text);
  const std::vector<std::string_view> fields = split(lower, ':');
  const auto wrong_form = [&] {
    return UsageError(
        "--input {}: the form is AXES:EXTENTS:TYPE[:AXES], as in zyx:30x512x512:u16 or tyxc:8x224x224x3:u8:tcyx", text);
  };
  if (fields.size() != 3 && fields.size() != 4) throw wrong_form();
  PerAxis extents;
  for (const std::string_view number : split(fields[1], 'x'))
    extents.push_back(parse_number<int64_t>(number).value_or(0));
  if (extents.size() != fields[0].size() || std::ranges::min(extents) < 1) throw wrong_form();
  return {{parse_type("--input " + text, fields[2]), std::string(fields[0]), extents},
          std::string(fields.size() == 4 ? fields[3] : "")};
}

bool parse_palette(const std::string& text) {
  if (text != "indices" && text != "colors") throw UsageError("--palette {}: write indices, or colors", text);
  return text == "indices";
}

// tifffile's Q is taken too.
std::string parse_axes(const std::string& argument, const std::string& text) {
  std::string letters = lower_case(text);
  std::ranges::replace(letters, 'q', 'i');
  if (are_axes(letters)) return letters;
  throw UsageError(
      "{}: give a letter for each axis, as in zyx or tzcyx: t, z, y, x and c, p for stage positions, and i for any "
      "other",
      argument);
}

std::vector<std::string> parse_channels(const std::string& text) {
  std::vector<std::string> words;
  for (const std::string_view word : split(text, ',')) {
    if (word.empty()) throw UsageError("--channel {}: give numbers from 0 or names, as in 1, DAPI or 2,0", text);
    words.emplace_back(word);
  }
  return words;
}

FrameRange parse_frames(const std::string& text) {
  const std::vector<std::string_view> parts = split(text, ':');
  const auto part = [&](size_t index, int64_t otherwise) {
    return index < parts.size() && !parts[index].empty() ? parse_number<int64_t>(parts[index]).value_or(-1) : otherwise;
  };
  const FrameRange range{part(0, 0), part(1, FrameRange::kNoEnd), part(2, 1)};
  if (parts.size() < 2 || parts.size() > 3 || range.start < 0 || range.stop < 0 || range.step < 1) {
    throw UsageError("--frames {}: the form is START:STOP[:STEP], counted from 0, as in 0:10, 5: or ::2", text);
  }
  if (range.count() == 0) throw UsageError("--frames {} takes no frame: STOP is the first frame left out", text);
  return range;
}

const Format* parse_format(const std::string& text) {
  if (const Format* table = table_format_by_extension("." + text)) return table;
  const Format* format = format_by_extension("." + text);
  if (format == nullptr || format->write == nullptr) {
    throw UsageError(
        "--format {}: the formats are png, tiff, npy, raw, jpg, mkv, mp4, mov, avi and webm, and for measurements csv "
        "and jsonl",
        text);
  }
  return format;
}

int parse_quality(const std::string& text) {
  const int quality = parse_number<int>(text).value_or(0);
  if (quality < 1 || quality > 100) throw UsageError("--quality {}: the quality is a whole number from 1 to 100", text);
  return quality;
}

Ratio parse_rate(const std::string& text) {
  const std::vector<std::string_view> parts = split(text, '/');
  Ratio rate;
  if (parts.size() == 2) {
    rate = {parse_number<int>(parts[0]).value_or(0), parse_number<int>(parts[1]).value_or(0)};
  } else if (const double number = parse_number<double>(text).value_or(0); number > 0 && number <= 1e6) {
    const int under = number < 1 ? 1'000'000 : 1000;
    rate = {static_cast<int>(std::lround(number * under)), under};
  }
  if (rate.over < 1 || rate.under < 1)
    throw UsageError("--fps {}: write frames a second, as in 25, 0.5 or 30000/1001", text);
  return rate;
}

double parse_value(const Assignment& value) {
  const std::string_view text = value.text;
  const std::optional<double> number = parse_number<double>(text.starts_with('+') ? text.substr(1) : text);
  if (!number) throw UsageError("--set {}={}: the value is a number, as in 3, -0.5 or 1e-6", value.name, text);
  return *number;
}

std::vector<Assignment> parse_assignments(std::string_view flag, std::string_view form,
                                          const std::vector<std::string>& texts) {
  std::vector<Assignment> assignments;
  for (const std::string& text : texts) {
    const size_t start = text.starts_with('$') || text.starts_with('@') ? 1 : 0;
    const size_t equals = text.find('=');
    if (equals == std::string::npos || equals == start || equals + 1 == text.size()) {
      throw UsageError("{} {}: the form is {}", flag, text, form);
    }
    Assignment assignment{text.substr(start, equals - start), text.substr(equals + 1)};
    for (const Assignment& earlier : assignments) {
      if (earlier.name == assignment.name) throw UsageError("{} gives '{}' twice", flag, assignment.name);
    }
    assignments.push_back(std::move(assignment));
  }
  return assignments;
}

}  // namespace dwell::cli
