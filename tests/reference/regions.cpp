// label by flooding from each pixel in turn, and objects from a list of each label's pixels.
#include <algorithm>
#include <cmath>
#include <limits>

#include "reference/operators.h"

namespace dwell::reference {
namespace {

constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

struct Pixel {
  int64_t x;
  int64_t y;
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

// Item i counts units of 2^(i - kPoint).
using Binary = std::vector<int64_t>;
constexpr int kPoint = 1130;

// Leaves 0 or 1 in each place. A negative number gives false.
bool carry_through(Binary& bits) {
  int64_t carry = 0;
  for (int64_t& bit : bits) {
    carry += bit;
    bit = carry & 1;
    carry >>= 1;
  }
  return carry == 0;
}

// The exact sum, rounded to the nearest double.
double exact_sum(const std::vector<double>& values, int sign = 1) {
  Binary bits(2 * kPoint);
  double not_finite = 0;
  for (const double value : values) {
    if (!std::isfinite(value)) {
      not_finite += value;
      continue;
    }
    int exponent = 0;
    const auto significand = static_cast<int64_t>(std::ldexp(std::frexp(sign * value, &exponent), 53));
    bits[kPoint + exponent - 53] += significand % (1 << 26);
    bits[kPoint + exponent - 27] += significand / (1 << 26);
  }
  if (not_finite != 0) return not_finite;
  if (!carry_through(bits)) return -exact_sum(values, -1);
  const auto top = static_cast<int>(bits.rend() - std::find(bits.rbegin(), bits.rend(), 1)) - 1;
  if (top < 0) return 0;
  const int last = top - 52;
  int64_t kept = 0;
  for (int i = top; i >= last; --i) kept = 2 * kept + bits[i];
  const bool past_half = std::count(bits.begin(), bits.begin() + last - 1, 1) > 0;
  if (bits[last - 1] == 1 && (past_half || kept % 2 == 1)) ++kept;
  return std::ldexp(static_cast<double>(kept), last - kPoint);
}

// From the area to the mean.
std::vector<double> measures(const std::vector<Pixel>& pixels, const Image* intensity) {
  if (pixels.empty()) return {0, 0, 0, 0, 0, kUndefined, kUndefined, kUndefined};
  std::vector<double> xs;
  std::vector<double> ys;
  std::vector<double> values;
  for (const auto [x, y] : pixels) {
    xs.push_back(static_cast<double>(x));
    ys.push_back(static_cast<double>(y));
    values.push_back(intensity != nullptr ? intensity->at(x, y, 0) : kUndefined);
  }
  const auto area = static_cast<double>(pixels.size());
  const auto [left, right] = std::ranges::minmax(xs);
  const auto [top, bottom] = std::ranges::minmax(ys);
  return {area,
          left,
          top,
          right - left + 1,
          bottom - top + 1,
          exact_sum(xs) / area,
          exact_sum(ys) / area,
          exact_sum(values) / area};
}

Image objects(const Arguments& arguments) {
  const Image& labels = arguments.input();
  const Image* intensity = arguments.find("intensity", 0) != nullptr ? &arguments.image("intensity", 0) : nullptr;
  Image table({Type::kF64, 10, static_cast<int64_t>(arguments.number_or("limit", 1024)), 1});
  std::map<double, std::vector<Pixel>> pixels;
  for (int64_t y = 0; y < labels.height(); ++y) {
    for (int64_t x = 0; x < labels.width(); ++x) pixels[labels.at(x, y, 0)].push_back({x, y});
  }
  const double total = pixels.rbegin()->first;
  if (total > static_cast<double>(table.height())) {
    arguments.scope().fail();
    return table;
  }
  for (int64_t row = 0; row < table.height() && static_cast<double>(row) < total; ++row) {
    const auto number = static_cast<double>(row + 1);
    table.at(0, row, 0) = number;
    std::ranges::copy(measures(pixels[number], intensity), &table.at(1, row, 0));
    table.at(9, row, 0) = total;
  }
  return table;
}

}  // namespace

Operators regions_operators() { return {{"label", label}, {"objects", objects}}; }

}  // namespace dwell::reference
