// Edges, local contrast, templates, and rectangles and outlines.
#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "reference/operators.h"
#include "reference/spectral.h"

namespace dwell::reference {
namespace {

Expression literal_of(double value) { return {Expression::Kind::kNumber, "", {}, value}; }

// Another operator, on any image.
Image called(const Operators::mapped_type operation, const Image& input, const Arguments& caller,
             std::vector<Argument> given) {
  const Stage stage{"", std::move(given), {}};
  Scope scope = caller.scope();
  scope.define("v", input);
  return operation(Arguments(stage, input, scope));
}

std::pair<double, double> levels_of(const Arguments& arguments) {
  return std::minmax({arguments.measured("low", 0).value, arguments.measured("high", 1).value});
}

Image above_and_reaching(const Image& image, double low, double high, double connectivity, const Arguments& arguments) {
  const Shape shape = with_type(image.shape(), Type::kU8);
  const Image weak = generate(shape, [&](int64_t x, int64_t y, int) { return image.at(x, y, 0) > low; });
  const Image labels = called(regions_operators().at("label"), weak, arguments, {{"", literal_of(connectivity)}});
  std::vector<bool> reaches(sample_count(shape) + 1);
  for (size_t i = 0; i < sample_count(shape); ++i) {
    if (image.samples()[i] > high) reaches.at(static_cast<size_t>(labels.samples()[i])) = true;
  }
  return generate(
      shape, [&](int64_t x, int64_t y, int) { return reaches.at(static_cast<size_t>(labels.at(x, y, 0))) ? 255 : 0; });
}

// The pixels that a path of those for which `holds` joins to the image's edge.
template <class Holds>
Image connected_to_edge(const Arguments& arguments, double connectivity, const Holds& holds) {
  const Image& input = arguments.input();
  const Image seeds = generate(with_type(input.shape(), Type::kU8), [&](int64_t x, int64_t y, int) {
    const bool outer = x == 0 || y == 0 || x == input.width() - 1 || y == input.height() - 1;
    return holds(input.at(x, y, 0)) ? (outer ? 2 : 1) : 0;
  });
  return above_and_reaching(seeds, 0, 1, connectivity, arguments);
}

Image fill_holes(const Arguments& arguments) {
  const Image outside = connected_to_edge(arguments, 4, [](double sample) { return sample == 0; });
  return generate(outside.shape(), [&](int64_t x, int64_t y, int) { return 255 - outside.at(x, y, 0); });
}

Image clear_border(const Arguments& arguments) {
  const Image& input = arguments.input();
  const Image reached = connected_to_edge(arguments, 8, [](double sample) { return sample > 0; });
  std::set<double> at_edge;
  for (int64_t x = 0; x < input.width(); ++x) at_edge.insert({input.at(x, 0, 0), input.at(x, input.height() - 1, 0)});
  for (int64_t y = 0; y < input.height(); ++y) at_edge.insert({input.at(0, y, 0), input.at(input.width() - 1, y, 0)});
  return generate(input.shape(), [&](int64_t x, int64_t y, int) {
    return reached.at(x, y, 0) != 0 && at_edge.contains(input.at(x, y, 0)) ? 0 : input.at(x, y, 0);
  });
}

Image hysteresis(const Arguments& arguments) {
  const auto [low, high] = levels_of(arguments);
  return above_and_reaching(arguments.input(), store(low, arguments.precision()), store(high, arguments.precision()),
                            arguments.number_or("connectivity", 8), arguments);
}

template <class T>
Image crests(const Image& gx, const Image& gy, bool squared) {
  const Shape shape{gx.type(), gx.width(), gx.height(), 1};
  const auto size_in = [&](int64_t x, int64_t y, int c) {
    const auto across = static_cast<T>(gx.at(x, y, c));
    const auto down = static_cast<T>(gy.at(x, y, c));
    return squared ? across * across + down * down : std::fabs(across) + std::fabs(down);
  };
  const auto steepest = [&](int64_t x, int64_t y) {
    int best = 0;
    for (int c = 1; c < gx.channels(); ++c) best = size_in(x, y, c) > size_in(x, y, best) ? c : best;
    return best;
  };
  const Image sizes =
      extended(generate(shape, [&](int64_t x, int64_t y, int) { return size_in(x, y, steepest(x, y)); }), {3, 3, 1, 1},
               {Border::Mode::kConstant});
  return generate(shape, [&](int64_t x, int64_t y, int) {
    const auto at = [&](int dx, int dy) { return sizes.at(x + 1 + dx, y + 1 + dy, 0); };
    const auto across = static_cast<T>(gx.at(x, y, steepest(x, y)));
    const auto down = static_cast<T>(gy.at(x, y, steepest(x, y)));
    const T slope = std::fabs(across) * (T{13573} / 32768);
    const int side = (across < 0) == (down < 0) ? 1 : -1;
    bool peaks = at(0, 0) > std::fmax(at(-side, -1), at(side, 1));
    if (std::fabs(down) - 2 * std::fabs(across) > slope) peaks = at(0, 0) > at(0, -1) && at(0, 0) >= at(0, 1);
    if (std::fabs(down) < slope) peaks = at(0, 0) > at(-1, 0) && at(0, 0) >= at(1, 0);
    return peaks ? at(0, 0) : 0;
  });
}

Image canny(const Arguments& arguments) {
  const bool squared = arguments.word_or("norm", "l1") == "l2";
  const auto gradient = [&](const char* axis) {
    return called(sobel, arguments.input(), arguments, {{"", {Expression::Kind::kWord, axis, {}}}});
  };
  const Image thin =
      in_precision(arguments.precision(), [&]<class T>(T) { return crests<T>(gradient("x"), gradient("y"), squared); });
  const auto level = [&](double given) { return store(std::max(given, 0.0) * (squared ? given : 1), thin.type()); };
  const auto [low, high] = levels_of(arguments);
  return above_and_reaching(thin, level(low), level(high), 8, arguments);
}

std::vector<float> equalising_curve(const Image& tile, int channel, double clip) {
  const auto bins = static_cast<int64_t>(info(tile.type()).highest) + 1;
  const int64_t pixels = tile.width() * tile.height();
  const int64_t limit =
      clip == 0
          ? pixels
          : std::max<int64_t>(static_cast<int64_t>(clip * static_cast<double>(pixels) / static_cast<double>(bins)), 1);
  std::vector<int64_t> counts(bins);
  int64_t cut = 0;
  for (int64_t i = 0; i < pixels; ++i) {
    int64_t& count = counts.at(static_cast<size_t>(tile.at(i % tile.width(), i / tile.width(), channel)));
    ++(count < limit ? count : cut);
  }
  for (int64_t i = 0; i < cut % bins; ++i) ++counts.at(i * (bins / (cut % bins)));
  std::vector<float> curve;
  int64_t sum = 0;
  for (const int64_t count : counts) {
    sum += count + cut / bins;
    curve.push_back(static_cast<float>(
        store(static_cast<float>(sum) * (static_cast<float>(bins - 1) / static_cast<float>(pixels)), tile.type())));
  }
  return curve;
}

Image clahe(const Arguments& arguments) {
  const Image& input = arguments.input();
  const std::vector<double> given =
      arguments.find("tiles") != nullptr ? arguments.entries("tiles", Arguments::kByName) : std::vector{8.0, 8.0};
  const auto across = static_cast<int64_t>(given[0]);
  const auto down = static_cast<int64_t>(given[1]);
  const int longer = input.width() % across + input.height() % down > 0 ? 1 : 0;
  const int64_t width = input.width() / across + longer;
  const int64_t height = input.height() / down + longer;
  std::vector<std::vector<float>> curves;
  for (int64_t i = 0; i < across * down; ++i) {
    const Image tile = region(input, i % across * width, i / across * height, width, height, {Border::Mode::kMirror});
    for (int c = 0; c < input.channels(); ++c)
      curves.push_back(equalising_curve(tile, c, arguments.number_or("clip", 40, 0)));
  }
  const auto mix = [](int64_t position, int64_t side, int64_t count, const auto& value) {
    const float place = static_cast<float>(position) * (1 / static_cast<float>(side)) - 0.5F;
    const auto at = [&](int step) {
      return value(std::clamp<int64_t>(std::lrint(std::floor(place)) + step, 0, count - 1));
    };
    return at(0) + (at(1) - at(0)) * (place - std::floor(place));
  };
  return generate(input.shape(), [&](int64_t x, int64_t y, int c) {
    return mix(y, height, down, [&](int64_t row) {
      return mix(x, width, across, [&](int64_t column) {
        return curves.at((row * across + column) * input.channels() + c).at(static_cast<size_t>(input.at(x, y, c)));
      });
    });
  });
}

Image channel_of(const Image& image, int channel) {
  return generate({image.type(), image.width(), image.height(), 1},
                  [&](int64_t x, int64_t y, int) { return image.at(x, y, channel); });
}

// Of each channel's `term`, in the order of the channels.
template <class Term>
double over_channels(const Image& image, int64_t x, int64_t y, const Term& term) {
  double sum = 0;
  for (int c = 0; c < image.channels(); ++c) sum += term(image.at(x, y, c));
  return sum;
}

template <class T>
T score_of(const std::string& method, T product, T window, T rest, T pattern) {
  const bool differs = method.starts_with("sqdiff");
  const T difference = rest - product * 2;
  const T plain = differs ? (difference < 0 ? 0 : difference) : product + rest;
  if (!method.ends_with("normed")) return plain;
  if (method == "ccoeff_normed" && pattern == 0) return 1;
  const T most = std::sqrt(window) * std::sqrt(pattern);
  if (std::isnan(plain)) return plain;
  return std::fabs(plain) < most * T{1.125} ? std::fmin(std::fmax(plain / most, T{-1}), T{1}) : T(differs);
}

// Its template must be a buffer or a name.
Image match_template(const Arguments& arguments) {
  const Image& input = arguments.input();
  const Image& given = arguments.image("template", 0);
  const std::string method = arguments.word_or("method", "ccoeff_normed");
  const bool centred = method.starts_with("ccoeff");
  const Argument in_f64{"type", {Expression::Kind::kWord, "f64", {}}};
  const auto measured = [&](const char* name, const Image& image) {
    return called(measure_operators().at(name), image, arguments, {in_f64});
  };
  const auto boxed = [&](const Image& image) {
    return called(box_sum, image.stored(Type::kF64), arguments,
                  {{"", literal_of(static_cast<double>(given.width()))},
                   {"", literal_of(static_cast<double>(given.height()))},
                   {"anchor", {Expression::Kind::kList, "", {literal_of(0), literal_of(0)}}}});
  };
  const auto square = [](double value) { return value * value; };
  const auto same = [](double value) { return value; };
  const Image means = measured("mean", given);
  const Image kernel = generate(with_type(given.shape(), arguments.precision()),
                                [&](int64_t x, int64_t y, int c) { return given.at(x, y, c) - means.at(0, 0, c); });
  const double energy = measured("sum", generate({Type::kF64, given.width(), given.height(), 1},
                                                 [&](int64_t x, int64_t y, int) {
                                                   return over_channels(centred ? kernel : given, x, y, square);
                                                 }))
                            .at(0, 0, 0);
  std::vector<Image> products;
  products.reserve(input.channels());
  for (int c = 0; c < input.channels(); ++c) {
    products.push_back(correlated_by_fft({1, [&](int64_t) { return channel_of(input, c); }},
                                         channel_of(kernel, c).samples(), {given.width(), given.height(), 0, 0},
                                         {Border::Mode::kConstant}, kernel.type(), true)
                           .front());
  }
  const Image sums = boxed(input);
  const Image squares = boxed(generate(with_type(input.shape(), Type::kF64),
                                       [&](int64_t x, int64_t y, int c) { return square(input.at(x, y, c)); }));
  return in_precision(kernel.type(), [&]<class T>(T) {
    return generate(with_type(products[0].shape(), arguments.type_or(kernel.type())), [&](int64_t x, int64_t y, int) {
      double window = over_channels(squares, x, y, same);
      const double spread =
          window - over_channels(sums, x, y, square) * (1 / static_cast<double>(given.width() * given.height()));
      double rest = 0;
      for (int c = 0; c < input.channels() && !centred; ++c) rest += sums.at(x, y, c) * means.at(0, 0, c);
      if (method.starts_with("sqdiff")) rest = window - rest * 2 + energy;
      if (centred) window = spread > std::fmin(window * (10 * 0x1p-23), 0.5) ? spread : 0;
      T product = 0;
      for (const Image& one : products) product += static_cast<T>(one.at(x, y, 0));
      return score_of(method, product, static_cast<T>(window), static_cast<T>(rest), static_cast<T>(energy));
    });
  });
}

using Rectangle = std::array<double, 4>;

std::vector<Rectangle> rectangles_of(const Arguments& arguments) {
  std::vector<Rectangle> all;
  const bool is_written_out = arguments.get("table", 0).kind != Expression::Kind::kWord;
  for (const Constant& row : (is_written_out ? arguments.measured("table", 0) : arguments.list("table", 0)).items) {
    const size_t first = row.items.size() == 4 ? 0 : 2;
    all.push_back(
        {row.items[first].value, row.items[first + 1].value, row.items[first + 2].value, row.items[first + 3].value});
  }
  return all;
}

std::array<double, 6> statistics_of(const Image& image, int64_t left, int64_t top, int64_t width, int64_t height) {
  double least = NAN;
  double greatest = NAN;
  std::array<double, 3> sums{};
  for (int64_t x = left; x < left + width; ++x) {
    double column = 0;
    double moment = 0;
    for (int64_t y = top; y < top + height; ++y) {
      least = std::fmin(least, image.at(x, y, 0));
      greatest = std::fmax(greatest, image.at(x, y, 0));
      column += image.at(x, y, 0);
      moment += image.at(x, y, 0) * static_cast<double>(y);
    }
    sums = {sums[0] + column, sums[1] + column * static_cast<double>(x), sums[2] + moment};
  }
  const double weight = sums[0] == 0 ? NAN : sums[0];
  return {least, greatest, sums[0], sums[0] / static_cast<double>(width * height), sums[1] / weight, sums[2] / weight};
}

// Their sides must be whole numbers.
Image rectangles(const Arguments& arguments) {
  const Image& input = arguments.input();
  const std::vector<Rectangle> all = rectangles_of(arguments);
  Image table({Type::kF64, 6, std::ssize(all), 1});
  for (int64_t row = 0; row < table.height(); ++row) {
    std::array<int64_t, 4> sides{};
    std::ranges::transform(all[row], sides.begin(), [](double side) { return std::llrint(side); });
    const auto [x, y, w, h] = sides;
    if (std::ranges::min(sides) < 0 || x + w > input.width() || y + h > input.height()) {
      arguments.scope().fail();
    } else {
      std::ranges::copy(statistics_of(input, x, y, w, h), &table.at(0, row, 0));
    }
  }
  return table;
}

template <class Covers>
Image drawn_over(const Arguments& arguments, const Covers& covers) {
  const Image& input = arguments.input();
  const std::vector<double> color = arguments.entries("color", 1);
  const int channels = std::max(input.channels(), static_cast<int>(color.size()));
  return generate({arguments.type_or(input.type()), input.width(), input.height(), channels},
                  [&](int64_t x, int64_t y, int c) {
                    return covers(x, y) ? store(color.at(c % color.size()), arguments.precision())
                                        : input.at(x, y, c % input.channels());
                  });
}

Image boxes(const Arguments& arguments) {
  const std::vector<Rectangle> all = rectangles_of(arguments);
  const double thickness = arguments.number_or("thickness", 1);
  return drawn_over(arguments, [&](int64_t x, int64_t y) {
    return std::ranges::any_of(all, [&](const Rectangle& one) {
      const double across = static_cast<double>(x) - std::rint(one[0]);
      const double down = static_cast<double>(y) - std::rint(one[1]);
      const double inside = std::min({across, down, std::rint(one[2]) - 1 - across, std::rint(one[3]) - 1 - down});
      return inside >= 0 && inside < thickness;
    });
  });
}

Image outlines(const Arguments& arguments) {
  const Image& labels = arguments.image("labels", 0);
  const auto reach = static_cast<int64_t>(arguments.number_or("thickness", 1));
  return drawn_over(arguments, [&](int64_t x, int64_t y) {
    const Image round = region(labels, x - reach, y - reach, 2 * reach + 1, 2 * reach + 1, {});
    const double own = labels.at(x, y, 0);
    return own != 0 && std::ranges::any_of(round.samples(), [&](double other) { return other != own; });
  });
}

}  // namespace

Operators inspection_operators() {
  return {{"hysteresis", hysteresis}, {"fill_holes", fill_holes}, {"clear_border", clear_border},
          {"canny", canny},           {"clahe", clahe},           {"match_template", match_template},
          {"rectangles", rectangles}, {"boxes", boxes},           {"outlines", outlines}};
}

}  // namespace dwell::reference
