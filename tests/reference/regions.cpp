// label by flooding from each pixel in turn, and objects from a list of each label's pixels.
#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numbers>
#include <set>

#include "reference/arithmetic.h"
#include "reference/exact.h"
#include "reference/operators.h"

namespace dwell::reference {
namespace {

constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

struct Pixel {
  int64_t x;
  int64_t y;

  auto operator<=>(const Pixel&) const = default;
};

void flood(const Image& mask, Pixel start, bool diagonals, double number, Image& labels) {
  for (std::vector<Pixel> waiting{start}; !waiting.empty();) {
    const auto [x, y] = waiting.back();
    waiting.pop_back();
    if (x < 0 || y < 0 || x >= mask.width() || y >= mask.height()) continue;
    if (mask.at(x, y, 0) == 0 || labels.at(x, y, 0) != 0) continue;
    labels.at(x, y, 0) = number;
    waiting.insert(waiting.end(), {{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}});
    if (diagonals) waiting.insert(waiting.end(), {{x - 1, y - 1}, {x + 1, y - 1}, {x - 1, y + 1}, {x + 1, y + 1}});
  }
}

Image label(const Arguments& arguments) {
  const Image& mask = arguments.input();
  const bool diagonals = arguments.number_or("connectivity", 8, 0) == 8;
  Image labels(with_type(mask.shape(), Type::kI32));
  double count = 0;
  for (int64_t y = 0; y < mask.height(); ++y) {
    for (int64_t x = 0; x < mask.width(); ++x) {
      if (mask.at(x, y, 0) != 0 && labels.at(x, y, 0) == 0) flood(mask, {x, y}, diagonals, ++count, labels);
    }
  }
  return labels;
}

using Pixels = std::vector<Pixel>;
using PerPixel = std::vector<double>;

std::map<double, Pixels> pixels_by_label(const Image& labels) {
  std::map<double, Pixels> all;
  for (int64_t y = 0; y < labels.height(); ++y) {
    for (int64_t x = 0; x < labels.width(); ++x) {
      if (labels.at(x, y, 0) > 0) all[labels.at(x, y, 0)].push_back({x, y});
    }
  }
  return all;
}

// Without `weights`, they are 1.
Exact exact_sum(const PerPixel& values, const PerPixel& weights = {}) {
  Exact sum;
  for (size_t i = 0; i < values.size(); ++i) sum.add(values[i], weights.empty() ? 1 : weights[i]);
  return sum;
}

// The covariance, times the square of the count.
Exact scatter_of(const PerPixel& a, const PerPixel& b) {
  Exact scatter;
  scatter.add(std::ssize(a), exact_sum(a, b), exact_sum({1}));
  scatter.add(-1, exact_sum(a), exact_sum(b));
  return scatter;
}

double perimeter_of(const Pixels& pixels) {
  const std::set<Pixel> object(pixels.begin(), pixels.end());
  const auto at_edges = [](const std::set<Pixel>& set, int64_t x, int64_t y) {
    return set.count({x - 1, y}) + set.count({x + 1, y}) + set.count({x, y - 1}) + set.count({x, y + 1});
  };
  std::set<Pixel> border = object;
  std::erase_if(border, [&](const Pixel& one) { return at_edges(object, one.x, one.y) == 4; });
  std::map<size_t, double> codes;
  for (const auto [x, y] : border) {
    const size_t corners = border.count({x - 1, y - 1}) + border.count({x + 1, y - 1}) + border.count({x - 1, y + 1}) +
                           border.count({x + 1, y + 1});
    ++codes[1 + 2 * at_edges(border, x, y) + 10 * corners];
  }
  const double bends = (codes[13] + codes[23]) / 2;
  return (codes[5] + codes[7] + codes[15] + codes[17] + codes[25] + codes[27] + bends) +
         (codes[21] + codes[33] + bends) * std::numbers::sqrt2;
}

double of_ellipse(const std::string& column, const PerPixel& xs, const PerPixel& ys) {
  const auto area = static_cast<double>(xs.size());
  const double a = scatter_of(xs, xs).rounded() / area / area;
  const double b = scatter_of(xs, ys).rounded() / area / area;
  const double c = scatter_of(ys, ys).rounded() / area / area;
  if (column == "orientation")
    return a == c ? std::numbers::pi / (b > 0 ? 4 : -4) : function_named<double>("atan2")(2 * b, c - a, 0) / 2;
  const double root = std::sqrt((a - c) * (a - c) + 4 * b * b);
  const double larger = (a + c + root) / 2;
  const double smaller = std::max((a + c - root) / 2, 0.0);
  if (column == "eccentricity") return larger == 0 ? 0 : std::sqrt(1 - smaller / larger);
  return 4 * std::sqrt(column == "axis_major_length" ? larger : smaller);
}

double of_samples(const std::string& column, const PerPixel& values, const PerPixel& xs, const PerPixel& ys) {
  const auto area = static_cast<double>(values.size());
  const double sum = exact_sum(values).rounded();
  if (column == "sum") return sum;
  if (column == "mean") return sum / area;
  if (column.starts_with("weighted"))
    return sum == 0 ? kUndefined : exact_sum(values, column == "weighted_x" ? xs : ys).rounded() / sum;
  if (column == "std") {
    if (!exact_sum(values).finite()) return kUndefined;
    const Exact scatter = scatter_of(values, values);
    return std::ldexp(std::sqrt(scatter.rounded(-scatter.log2())) / area, scatter.log2() / 2);
  }
  double best = column == "parent" ? 0 : kUndefined;
  for (const double value : values) best = column == "minimum" ? std::fmin(best, value) : std::fmax(best, value);
  return best;
}

// The objects of a stage's input.
class Measured {
 public:
  Measured(const Arguments& arguments, int intensity_at)
      : objects(pixels_by_label(arguments.input())),
        total(objects.empty() ? 0 : objects.rbegin()->first),
        intensity(arguments.find("intensity", intensity_at) != nullptr ? &arguments.image("intensity", intensity_at)
                                                                       : nullptr),
        parents(arguments.find("parents") != nullptr ? &arguments.image("parents", Arguments::kByName) : nullptr) {}

  // `column` is a word, perhaps with a channel.
  [[nodiscard]] double value(const Expression& column, double label) const {
    const bool has_channel = column.kind == Expression::Kind::kChannel;
    const std::string name = lower_case((has_channel ? column.operands.at(0) : column).text);
    if (name == "label" || name == "total") return name == "label" ? label : total;
    if (!objects.contains(label))
      return std::set<std::string>{"area", "left", "top", "width", "height"}.contains(name) ? 0 : kUndefined;
    const Pixels& pixels = objects.at(label);
    const auto each = [&](const auto& number_at) {
      PerPixel numbers;
      for (const Pixel& pixel : pixels) numbers.push_back(static_cast<double>(number_at(pixel)));
      return numbers;
    };
    const PerPixel xs = each(std::mem_fn(&Pixel::x));
    const PerPixel ys = each(std::mem_fn(&Pixel::y));
    const auto area = static_cast<double>(pixels.size());
    const auto [least, most] = std::ranges::minmax(name == "left" || name == "width" ? xs : ys);
    if (name == "area") return area;
    if (name == "left" || name == "top") return least;
    if (name == "width" || name == "height") return most - least + 1;
    if (name == "x" || name == "y") return exact_sum(name == "x" ? xs : ys).rounded() / area;
    if (name == "perimeter") return perimeter_of(pixels);
    if (name == "roundness") return 4 * std::numbers::pi * area / (perimeter_of(pixels) * perimeter_of(pixels));
    if (name.starts_with("axis") || name == "orientation" || name == "eccentricity") return of_ellipse(name, xs, ys);
    const Image* image = name == "parent" ? parents : intensity;
    if (image == nullptr || (image->channels() > 1 && !has_channel)) return kUndefined;
    const int channel = has_channel ? static_cast<int>(column.operands.at(1).number) : 0;
    return of_samples(name, each([&](const Pixel& pixel) { return image->at(pixel.x, pixel.y, channel); }), xs, ys);
  }

  // With the object's number in the place of each column.
  [[nodiscard]] Expression filled_in(Expression expression, double label) const {
    using enum Expression::Kind;
    if (expression.kind == kChannel || (expression.kind == kWord && expression.operands.empty()))
      return {kNumber, "", {}, value(expression, label)};
    for (Expression& operand : expression.operands) operand = filled_in(operand, label);
    return expression;
  }

  std::map<double, Pixels> objects;
  double total;
  const Image* intensity;
  const Image* parents;
};

Image objects(const Arguments& arguments) {
  const Measured measured(arguments, 0);
  std::vector<Expression> columns;
  for (const char* name : {"label", "area", "left", "top", "width", "height", "x", "y", "mean", "total"})
    columns.push_back({Expression::Kind::kWord, name, {}});
  if (const Expression* further = arguments.find("columns"))
    columns.insert(columns.end(), further->operands.begin(), further->operands.end());
  Image table({Type::kF64, std::ssize(columns), static_cast<int64_t>(arguments.number_or("limit", 1024)), 1});
  if (measured.total > static_cast<double>(table.height())) {
    arguments.scope().fail();
    return table;
  }
  for (int64_t row = 0; static_cast<double>(row) < measured.total; ++row) {
    for (int64_t x = 0; x < table.width(); ++x)
      table.at(x, row, 0) = measured.value(columns[x], static_cast<double>(row + 1));
  }
  return table;
}

// Each object's pixels get `result` of the expression's value and its label.
Image painted(const Arguments& arguments, Type type, double (*result)(double value, double label)) {
  const Measured measured(arguments, Arguments::kByName);
  Image image(with_type(arguments.input().shape(), type));
  for (const auto& [label, pixels] : measured.objects) {
    const double value = constant(measured.filled_in(arguments.get("expression", 0), label), arguments.scope()).value;
    for (const auto [x, y] : pixels) image.at(x, y, 0) = store(result(value, label), type);
  }
  return image;
}

Image paint(const Arguments& arguments) {
  return painted(arguments, arguments.type_or(Type::kF64), [](double value, double) { return value; });
}

Image keep(const Arguments& arguments) {
  return painted(arguments, arguments.input().type(),
                 [](double value, double label) { return value != 0 ? label : 0; });
}

Image relabel(const Arguments& arguments) {
  Image ranks(arguments.input().shape());
  double count = 0;
  for (const auto& [label, pixels] : pixels_by_label(arguments.input())) {
    if (label > std::max(0x1p24, 16.0 * static_cast<double>(ranks.samples().size()))) arguments.scope().fail();
    ++count;
    for (const auto [x, y] : pixels) ranks.at(x, y, 0) = count;
  }
  return ranks;
}

}  // namespace

Operators regions_operators() {
  return {{"label", label}, {"objects", objects}, {"keep", keep}, {"paint", paint}, {"relabel", relabel}};
}

}  // namespace dwell::reference
