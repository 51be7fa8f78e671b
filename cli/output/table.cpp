#include "cli/output/table.h"

#include <algorithm>

#include "cli/errors.h"
#include "cli/formats/cells.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

constexpr std::string_view kTotal = "total";

// A record is made in memory. This is four times the largest histogram.
constexpr int64_t kMostSamples = int64_t{1} << 20;

// A profile down a column lies in memory as a row does.
Shape as_records(Shape shape, const Measurement& measurement) {
  if (shape.width == 1 && !measurement.lists_objects) std::swap(shape.width, shape.height);
  return shape;
}

int64_t row_samples(const Shape& shape) { return shape.width * shape.channels; }

}  // namespace

void Table::require_fit(std::span<const Shape> shapes, std::span<const Shape> held) const {
  if (std::ranges::equal(shapes, held)) return;
  for (size_t i = 0; i < shapes.size(); ++i) {
    const Measurement& one = measurements_[i];
    const Shape shape = as_records(shapes[i], one);
    if ((shape.height > 1 && !one.lists_objects) || row_samples(shape) > kMostSamples) {
      throw Error(
          "'{}' is an image of {}, but {} holds measurements: end it with an operator such as mean, histogram or "
          "objects, or write TIFF or NPY",
          one.name, text_of(shapes[i]), format_->name);
    }
    if (is_csv() && !held.empty() &&
        (shape.width != as_records(held[i], one).width || shape.channels != held[i].channels)) {
      throw Error("'{}' is {}, but the CSV output has columns for {}: write JSON Lines, or a folder with --format csv",
                  one.name, text_of(shapes[i]), text_of(held[i]));
    }
  }
  std::vector<std::string> sorted = names(shapes);
  std::ranges::sort(sorted);
  if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
    throw UsageError("a table would have two columns named '{}': give the output another name", *twice);
  }
}

std::string Table::header(std::span<const Shape> shapes) const {
  if (!is_csv()) return "";

  // Without the mark Excel reads a local code page. Other tools trip over it, so it is there only when it matters.
  std::string text(ascii_ ? "" : kByteOrderMark);
  for (const std::string& name : names(shapes)) text += name + ',';
  text.pop_back();
  return text + "\r\n";
}

std::string Table::records(const Input& input, int64_t number, int64_t number_in_file,
                           std::span<const Frame> frames) const {
  const std::string start = is_csv() ? fmt::format("{},{},{}", input.path == "-" ? input.name() : csv_path(input.path),
                                                   number, number_in_file)
                                     : fmt::format(R"({{"file": {}, "frame": {}, "frame_in_file": {})",
                                                   json_string(input.name()), number, number_in_file);
  const std::vector<Field> all = fields(shapes_of(frames));
  std::string text;
  for (int64_t row = 0; row < as_records(frames.front().shape(), measurements_.front()).height; ++row) {
    text += start;
    for (const Field& field : all) append(text, field, frames[field.measurement], row);
    text += is_csv() ? "\r\n" : "}\n";
  }
  return text;
}

std::vector<Table::Field> Table::fields(std::span<const Shape> shapes) const {
  std::vector<Field> all;
  for (size_t i = 0; i < shapes.size(); ++i) {
    const Measurement& one = measurements_[i];
    const Shape shape = as_records(shapes[i], one);
    if (std::ssize(one.columns) != row_samples(shape)) {
      for (int channel = 0; channel < shape.channels; ++channel) {
        all.push_back({shape.channels == 1 ? one.name : fmt::format("{}_c{}", one.name, channel), i, channel,
                       shape.width, shape.channels});
      }
      continue;
    }
    for (int64_t sample = 0; sample < row_samples(shape); ++sample) {
      const std::string& column = one.columns[sample];
      if (!one.lists_objects) {
        all.push_back({fmt::format("{}_{}", one.name, column), i, sample});
      } else if (column != kTotal) {
        all.push_back({column, i, sample});
      }
    }
  }
  return all;
}

// Of CSV's columns, or JSON's keys. The language's names need no quoting in either.
std::vector<std::string> Table::names(std::span<const Shape> shapes) const {
  std::vector<std::string> all{"file", "frame", "frame_in_file"};
  for (const Field& field : fields(shapes)) {
    if (!is_csv() || field.count == 1) {
      all.push_back(field.name);
      continue;
    }
    for (int64_t i = 0; i < field.count; ++i) all.push_back(fmt::format("{}_{}", field.name, i));
  }
  return all;
}

void Table::append(std::string& text, const Field& field, const Frame& frame, int64_t row) const {
  const bool array = !is_csv() && field.count > 1;
  const bool single = frame.shape().type == Type::kF32 || frame.shape().type == Type::kF16;
  text += is_csv() ? "," : fmt::format(R"(, "{}": {})", field.name, array ? "[" : "");
  for (int64_t i = 0; i < field.count; ++i) {
    const int64_t place = row * row_samples(frame.shape()) + field.first + i * field.step;
    if (i > 0) text += is_csv() ? "," : ", ";
    if (frame.shape().type == Type::kI64) {
      text += std::to_string(frame.i64_sample(place));
    } else {
      text += (is_csv() ? csv_number : json_number)(frame.sample(place), single);
    }
  }
  if (array) text += ']';
}

}  // namespace dwell::cli
