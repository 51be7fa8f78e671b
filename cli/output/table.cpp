#include "cli/output/table.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstddef>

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
  if (shape.width == 1 && !measurement.has_rows) std::swap(shape.width, shape.height);
  return shape;
}

int64_t row_samples(const Shape& shape) { return shape.width * shape.channels; }

int64_t most_slices(std::span<const Shape> shapes) {
  int64_t most = 1;
  for (const Shape& shape : shapes) most = std::max(most, shape.slices());
  return most;
}

// Whether the object in that row of a table has any.
bool has_pixels(const Frame& objects, int64_t row) {
  return objects.sample(row * objects.shape().width + int64_t{offsetof(Object, area) / sizeof(double)}) > 0;
}

// In place of axes: a length in any direction within a slice, which has a size only if the pixels are square.
constexpr std::string_view kAnyDirection = "r";

double size_along(const Scale& scale, std::string_view axes) {
  if (axes != kAnyDirection) return scale.along(axes);
  return scale.x == scale.y ? scale.x : 0;
}

// The axes along which an operator's column is a number of pixels.
std::string axes_of(std::string_view column) {
  if (column == "x" || column.starts_with("weighted_x") || column == "left" || column == "width") return "x";
  if (column == "y" || column.starts_with("weighted_y") || column == "top" || column == "height") return "y";
  if (column == "z") return "z";
  if (column == "perimeter" || column.starts_with("axis_")) return std::string(kAnyDirection);
  return column == "area" ? "yx" : "";
}

}  // namespace

void Survey::add(const Input& input) {
  ascii = ascii && std::ranges::all_of(input.path, [](char c) { return static_cast<uint8_t>(c) < 0x80; });
  positions = positions || input.layout.positions() > 1;
  for (const auto& series : input.layout.series) {
    times = times || series->has('t') || (series->has('z') && series->frames(true) > 1);
    slices = slices || (series->has('z') && !input.volumes);
    if (scale.unit.empty()) scale.unit = series->scale.unit;
    if (series->scale.x > 0) scale.x = scale.y = 1;
    if (series->scale.z > 0) scale.z = 1;
  }
}

void Table::require_fit(std::span<const Shape> shapes, std::span<const Shape> held) const {
  if (std::ranges::equal(shapes, held)) return;
  for (size_t i = 0; i < shapes.size(); ++i) {
    const Measurement& one = measurements_[i];
    const Shape shape = as_records(shapes[i], one);
    if ((shape.height > 1 && !one.has_rows) || row_samples(shape) > kMostSamples) {
      throw Error(
          "'{}' is an image of {}, but {} holds measurements: end it with an operator such as mean, histogram or "
          "objects, or write TIFF or NPY",
          one.name, text_of(shapes[i]), format_->name);
    }
    if (shape.depth > 1 && shape.depth != most_slices(shapes)) {
      throw Error("'{}' has fewer slices than another output in its table: give it a file of its own", one.name);
    }
    if (is_csv() && !held.empty() &&
        (coordinates(shapes) != coordinates(held) || shape.width != as_records(held[i], one).width ||
         shape.channels != held[i].channels)) {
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

std::string Table::form() const {
  return fmt::format("{}{} {} {} {}", header({}), joined(coordinates({}), ","), inputs_.scale.x, inputs_.scale.z,
                     inputs_.scale.unit);
}

std::string Table::header(std::span<const Shape> shapes) const {
  if (!is_csv()) return "";

  // Without the mark Excel reads a local code page. Other tools trip over it, so it is there only when it matters.
  std::string text(inputs_.ascii ? "" : kByteOrderMark);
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
  const std::vector<Shape> shapes = shapes_of(frames);
  const std::vector<Field> all = fields(shapes);
  const auto cell = [&](std::string_view name, int64_t value) {
    return is_csv() ? fmt::format(",{}", value) : fmt::format(R"(, "{}": {})", name, value);
  };
  std::string text;
  for (int64_t z = 0; z < most_slices(shapes); ++z) {
    // An output of one slice holds for all.
    std::vector<Frame> slices;
    for (const Frame& frame : frames) slices.push_back(frame.slice(z % frame.shape().slices()));
    Coordinates at = frames.front().metadata.at;
    if (most_slices(shapes) > 1) at.z = z;
    std::string place;
    for (const std::string& name : coordinates(shapes)) {
      place += cell(name, name == "z" ? at.z.value_or(0) : (name == "t" ? at.t : at.position));
    }
    for (int64_t row = 0; row < as_records(shapes.front(), measurements_.front()).height; ++row) {
      if (measurements_.front().lists_objects && !has_pixels(slices.front(), row)) continue;
      text += start + place;
      if (numbers_rows()) text += cell("row", row);
      for (const Field& field : all) append(text, field, slices[field.measurement], row);
      text += is_csv() ? "\r\n" : "}\n";
    }
  }
  return text;
}

std::vector<Table::Field> Table::fields(std::span<const Shape> shapes) const {
  std::vector<Field> all;
  for (size_t i = 0; i < shapes.size(); ++i) {
    const Measurement& one = measurements_[i];
    const Shape shape = as_records(shapes[i], one);
    if (!one.has_rows && std::ssize(one.columns) != row_samples(shape)) {
      for (int channel = 0; channel < shape.channels; ++channel) {
        all.push_back({shape.channels == 1 ? one.name : fmt::format("{}_c{}", one.name, channel), i, channel,
                       shape.width, shape.channels, one.counted});
      }
      continue;
    }
    for (int64_t sample = 0; sample < row_samples(shape); ++sample) {
      const std::string& column = one.columns[one.has_rows ? sample / shape.channels : sample];
      if (!one.has_rows) {
        all.push_back({fmt::format("{}_{}", one.name, column), i, sample, 1, 1, axes_of(column)});
      } else if (!one.lists_objects || column != kTotal) {
        all.push_back({shape.channels == 1 ? column : fmt::format("{}_c{}", column, sample % shape.channels), i, sample,
                       1, 1, axes_of(column)});
      }
    }
  }
  add_fields_in_unit(all);
  return all;
}

// They follow all those in pixels, which come with the axes that they count along.
void Table::add_fields_in_unit(std::vector<Field>& all) const {
  std::string unit = inputs_.scale.unit;
  std::erase_if(unit, [](char c) { return c < 0 || std::isalnum(c) == 0; });
  for (size_t i = 0, count = all.size(); i < count; ++i) {
    Field sized = all[i];
    all[i].axes.clear();
    if (sized.axes.empty() || size_along(inputs_.scale, sized.axes) == 0 || !measurements_[sized.measurement].has_size)
      continue;
    sized.name += fmt::format("_{}{}", unit, sized.axes.size() > 1 ? std::to_string(sized.axes.size()) : "");
    all.push_back(std::move(sized));
  }
}

std::vector<std::string> Table::coordinates(std::span<const Shape> shapes) const {
  std::vector<std::string> all;
  if (inputs_.positions) all.emplace_back("position");
  if (inputs_.times) all.emplace_back("t");
  if (inputs_.slices || most_slices(shapes) > 1) all.emplace_back("z");
  return all;
}

// Of CSV's columns, or JSON's keys. The language's names need no quoting in either.
std::vector<std::string> Table::names(std::span<const Shape> shapes) const {
  std::vector<std::string> all{"file", "frame", "frame_in_file"};
  for (std::string& name : coordinates(shapes)) all.push_back(std::move(name));
  if (numbers_rows()) all.emplace_back("row");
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
  const double pixel = field.axes.empty() ? 0 : size_along(frame.metadata.scale.in(inputs_.scale.unit), field.axes);
  for (int64_t i = 0; i < field.count; ++i) {
    const int64_t place = row * row_samples(frame.shape()) + field.first + i * field.step;
    if (i > 0) text += is_csv() ? "," : ", ";
    if (!field.axes.empty()) {
      text += (is_csv() ? csv_number : json_number)(pixel > 0 ? frame.sample(place) * pixel : NAN, false);
    } else if (frame.shape().type == Type::kI64) {
      text += std::to_string(frame.i64_sample(place));
    } else {
      text += (is_csv() ? csv_number : json_number)(frame.sample(place), single);
    }
  }
  if (array) text += ']';
}

}  // namespace dwell::cli
