#include "cli/formats/series.h"

#include <algorithm>
#include <limits>
#include <tuple>

#include "cli/formats/name_list.h"
#include "cli/text.h"

namespace dwell::cli {

using Along = Axis::Along;

Series::Series(std::string_view letters, const std::vector<int64_t>& lengths) {
  for (size_t i = 0; i < letters.size(); ++i) {
    if (lengths[i] > 1) axes.push_back({letters[i], lengths[i]});
  }
  number_pages();
}

void Series::number_pages() {
  int64_t step = 1;
  for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
    if (axis->along == Along::kPages) axis->step = std::exchange(step, step * axis->length);
  }
}

void Series::set_page(const Shape& shape) {
  page = shape;
  for (const Axis& own : {Axis{'y', shape.height, Along::kRows}, Axis{'x', shape.width, Along::kColumns},
                          Axis{'s', shape.channels, Along::kSamples}}) {
    if (const auto found = std::ranges::find(axes, own.along, &Axis::along); found != axes.end()) {
      found->length = own.length;
    } else if (own.length > 1 || (own.letter != 's' && !has(own.letter))) {
      axes.push_back(own);
    }
  }
}

std::string Series::letters() const {
  std::string all;
  for (const Axis& axis : axes) all += axis.letter;
  return all;
}

int64_t Series::count(std::string_view wanted) const {
  int64_t product = 1;
  for (const Axis& axis : axes) product *= wanted.find(axis.letter) == std::string_view::npos ? 1 : axis.length;
  return product;
}

Spot Series::spot(std::string_view wanted, int64_t index) const {
  Spot spot;
  for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
    if (wanted.find(axis->letter) == std::string_view::npos) continue;
    const int64_t place = std::exchange(index, index / axis->length) % axis->length;
    switch (axis->along) {
      case Along::kPages: spot.page += place * axis->step; break;
      case Along::kRows: spot.sample += place * page.width * page.channels; break;
      case Along::kColumns: spot.sample += place * page.channels; break;
      case Along::kSamples: spot.sample += place; break;
    }
  }
  return spot;
}

int64_t Series::pages() const {
  int64_t product = 1;
  for (const Axis& axis : axes) product *= axis.along == Along::kPages ? axis.length : 1;
  return product;
}

std::string Series::name_at(int64_t position) const {
  return names ? names->at(first_array + (position - first_position) / array_positions()) : "";
}

void append_array(std::vector<Series>& all, Series array) {
  const auto kind = [](const Series& one) {
    return std::tie(one.axes, one.page, one.scale, one.channel_names, one.boolean);
  };
  if (!all.empty() && kind(all.back()) == kind(array)) {
    ++all.back().arrays;
    return;
  }
  array.arrays = 1;
  array.first_array = all.empty() ? 0 : all.back().first_array + all.back().arrays;
  all.push_back(std::move(array));
}

int64_t Layout::positions() const {
  int64_t sum = 0;
  for (const auto& one : series) sum += one->positions();
  return sum;
}

bool are_axes(std::string_view letters) {
  const auto repeats = [&](char letter) { return std::ranges::count(letters, letter) > 1; };
  return letters.find_first_not_of("ptzyxcsi") == std::string_view::npos &&
         letters.find('x') != std::string_view::npos && std::ranges::none_of(std::string_view("tzyxcs"), repeats);
}

std::string text_of(const Series& series) {
  std::vector<std::string> lengths;
  lengths.reserve(series.axes.size());
  for (const Axis& axis : series.axes) lengths.push_back(std::to_string(axis.length));
  return series.letters() + ' ' + joined(lengths, "x");
}

int64_t product_of(std::span<const int64_t> factors) {
  int64_t product = 1;
  for (const int64_t factor : factors) {
    if (factor <= 0 || product > std::numeric_limits<int64_t>::max() / factor) return 0;
    product *= factor;
  }
  return product;
}

}  // namespace dwell::cli
