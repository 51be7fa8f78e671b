// Operators that add up weighted samples.
#include <algorithm>
#include <array>
#include <cmath>

#include "base/portable_math.h"
#include "reference/operators.h"
#include "reference/spectral.h"

namespace dwell::reference {
namespace {

using Taps = std::vector<Constant>;

Taps literal_taps(const std::vector<double>& weights) {
  Taps taps;
  for (const double weight : weights) taps.push_back({weight, true, {}});
  return taps;
}

// A sum in the order its terms are given: the first product, then one fma a tap.
template <class T>
class TapSum {
 public:
  void add(const Constant& tap, double sample) {
    const auto weight = static_cast<T>(tap.value);
    if (tap.literal && weight == 0) return;
    total_ = started_ ? std::fma(weight, static_cast<T>(sample), total_) : weight * static_cast<T>(sample);
    started_ = true;
  }

  [[nodiscard]] T total() const { return total_; }

 private:
  T total_ = 0;
  bool started_ = false;
};

// The taps of a separable filter.
struct Lists {
  Taps x;
  Taps y;
  Taps z = literal_taps({1});
};

// Along z, then rows, then columns.
Image separably(const Arguments& arguments, const Lists& lists, Type precision, Border border) {
  const Window window = arguments.window(std::ssize(lists.x), std::ssize(lists.y), std::ssize(lists.z));
  const auto alone = [](const Image& image) { return Slices{1, [&image](int64_t) { return image; }}; };
  // Under a constant border, what lies outside the image goes through each filter too.
  const auto filter_border = [&](const Taps& taps, const Window& part) {
    border.value = filter(alone(Image({precision}, border.value)), 0, taps, part, border, precision).at(0, 0, 0);
  };
  Image image = filter(arguments.slices(), arguments.z(), lists.z, pillar_of(window), border, precision);
  filter_border(lists.z, pillar_of(window));
  image = filter(alone(image), 0, lists.x, row_of(window), border, precision);
  filter_border(lists.x, row_of(window));
  return filter(alone(image), 0, lists.y, column_of(window), border, precision);
}

Image separably(const Arguments& arguments, const Lists& lists) {
  return separably(arguments, lists, arguments.precision(), arguments.border());
}

// The taps down a column where the text gives none of their own.
Taps unless_signal(const Arguments& arguments, const Taps& taps) {
  return arguments.is_signal() ? literal_taps({1}) : taps;
}

Taps gaussian_taps(const Constant& sigma, double radius) {
  Taps taps;
  double sum = 0;
  for (auto i = static_cast<int64_t>(-radius); i <= static_cast<int64_t>(radius); ++i) {
    const double exponent = i == 0 ? 0 : -static_cast<double>(i * i) / (2 * sigma.value * sigma.value);
    taps.push_back({math::exp(exponent), sigma.literal, {}});
    sum += taps.back().value;
  }
  for (Constant& tap : taps) tap.value /= sum;
  return taps;
}

// NaN unless every tap is literal and none is negative.
double weight_of(const Taps& taps) {
  double sum = 0;
  for (const Constant& tap : taps) sum += tap.literal && tap.value >= 0 ? tap.value : std::nan("");
  return sum;
}

bool near_one(double sum) { return std::fabs(sum - 1) <= 0.001; }

Image apply_kernel(const Arguments& arguments, bool turn) {
  const Constant kernel = arguments.list("kernel", 0);
  Taps taps = flatten(kernel);
  const Type type = arguments.type_or(near_one(weight_of(taps)) ? arguments.input().type() : arguments.precision());
  const Volume* bound = arguments.scope().find_volume(arguments.get("kernel", 0).text);
  const int64_t depth = bound == nullptr ? 1 : bound->depth();
  Window window = arguments.window(std::ssize(kernel.items.at(0).items), std::ssize(kernel.items) / depth, depth);
  if (turn) {
    std::ranges::reverse(taps);
    window = turned(window);
  }
  if (arguments.word_or("method", "direct") == "fft") {
    return correlated_by_fft(arguments.slices(), values_of_taps(taps), window, arguments.border(),
                             arguments.precision())
        .at(arguments.z())
        .stored(type);
  }
  return filter(arguments.slices(), arguments.z(), taps, window, arguments.border(), arguments.precision())
      .stored(type);
}

Image mix_channels(const Arguments& arguments, const std::vector<Constant>& rows, const Taps& offsets) {
  const Image& input = arguments.input();
  const Shape shape{arguments.type_or(input.type()), input.width(), input.height(), static_cast<int>(rows.size())};
  return in_precision(arguments.precision(), [&]<class T>(T) {
    return generate(shape, [&](int64_t x, int64_t y, int c) {
      TapSum<T> sum;
      for (int k = 0; k < input.channels(); ++k) sum.add(rows[c].items.at(k), input.at(x, y, k));
      return sum.total() + static_cast<T>(offsets.at(offsets.size() == 1 ? 0 : c).value);
    });
  });
}

// Sums of integers are exact in f64: the language's limits keep them below 2^53.
Image window_sums(const Arguments& arguments, Type result) {
  const Type type = arguments.input().type();
  const Type precision = precision_of({type, result});
  const Window window = arguments.rectangle();
  const auto ones = [](int64_t count) { return Taps(count, {1, true, {}}); };
  return separably(arguments, {ones(window.width), ones(window.height), ones(window.depth)},
                   is_float(type) ? precision : Type::kF64, arguments.border(type, precision));
}

int64_t rounded_quotient(int64_t sum, int64_t count) {
  if (sum < 0) return -rounded_quotient(-sum, count);
  const int64_t quotient = sum / count;
  const int64_t twice_rest = 2 * (sum % count);
  return twice_rest > count || (twice_rest == count && quotient % 2 == 1) ? quotient + 1 : quotient;
}

}  // namespace

Image filter(const Slices& input, int64_t z, const Taps& taps, const Window& window, const Border& border,
             Type precision) {
  const std::vector<Image> source = extended(input, z, window, border);
  const Shape shape{precision, source[0].width() - window.width + 1, source[0].height() - window.height + 1,
                    source[0].channels()};
  return in_precision(precision, [&]<class T>(T) {
    return generate(shape, [&](int64_t x, int64_t y, int c) {
      TapSum<T> sum;
      auto tap = taps.begin();
      for (const Image& slice : source) {
        for (int64_t j = 0; j < window.height; ++j) {
          for (int64_t i = 0; i < window.width; ++i) sum.add(*tap++, slice.at(x + i, y + j, c));
        }
      }
      return sum.total();
    });
  });
}

std::vector<double> values_of_taps(const Taps& taps) {
  std::vector<double> values;
  for (const Constant& tap : taps) values.push_back(tap.value);
  return values;
}

Image color_matrix(const Arguments& arguments) {
  const bool has_offset = arguments.find("offset") != nullptr;
  return mix_channels(arguments, arguments.list("rows", 0).items,
                      has_offset ? flatten(arguments.list("offset", Arguments::kByName)) : literal_taps({0}));
}

Image gray(const Arguments& arguments) {
  const Taps row = arguments.input().channels() < 3 ? literal_taps({1, 0}) : literal_taps({0.299, 0.587, 0.114, 0});
  return mix_channels(arguments, {{0, true, row}}, literal_taps({0}));
}

Image demosaic(const Arguments& arguments) {
  if (arguments.word_or("method", "bilinear") == "malvar") return malvar(arguments);
  const Image& input = arguments.input();
  const std::string pattern = arguments.word("pattern", 0);
  const auto has_colour = [&](int64_t x, int64_t y, int c) { return pattern.at((y & 1) * 2 + (x & 1)) == "rgb"[c]; };
  const Image source = extended(input, {3, 3, 1, 1}, {Border::Mode::kMirror});
  const Shape shape{arguments.type_or(input.type()), input.width(), input.height(), 3};
  return in_precision(arguments.precision(), [&]<class T>(T) {
    return generate(shape, [&](int64_t x, int64_t y, int c) {
      if (has_colour(x, y, c)) return static_cast<T>(input.at(x, y, 0));
      T sum = 0;
      T count = 0;
      for (int i = 0; i < 9; ++i) {
        if (!has_colour(x + i % 3 - 1, y + i / 3 - 1, c)) continue;
        sum += static_cast<T>(source.at(x + i % 3, y + i / 3, 0));
        ++count;
      }
      return sum * (1 / count);
    });
  });
}

Image correlate(const Arguments& arguments) { return apply_kernel(arguments, false); }
Image convolve(const Arguments& arguments) { return apply_kernel(arguments, true); }

Image separable(const Arguments& arguments) {
  const Taps kx = flatten(arguments.list("kx", 0));
  Lists lists{kx, arguments.find("ky", 1) == nullptr ? unless_signal(arguments, kx) : flatten(arguments.list("ky", 1))};
  if (arguments.find("z") != nullptr) lists.z = flatten(arguments.list("z", Arguments::kByName));
  const std::array sums{weight_of(lists.x), weight_of(lists.y), weight_of(lists.z)};
  const bool averages = std::ranges::all_of(sums, near_one) || near_one(sums[0] * sums[1] * sums[2]);
  return separably(arguments, lists)
      .stored(arguments.type_or(averages ? arguments.input().type() : arguments.precision()));
}

Image blurred(const Arguments& arguments) {
  const Constant sigma = constant(arguments.get("sigma", 0), arguments.scope());
  const Taps taps = gaussian_taps(sigma, arguments.number_or("radius", std::ceil(3 * sigma.value)));
  Lists lists{taps, unless_signal(arguments, taps)};
  if (const Expression* given = arguments.find("z")) {
    const Constant z = constant(*given, arguments.scope());
    lists.z = gaussian_taps(z, arguments.number_or("z_radius", arguments.number_or("radius", std::ceil(3 * z.value))));
  }
  return separably(arguments, lists);
}

Image gaussian(const Arguments& arguments) {
  return blurred(arguments).stored(arguments.type_or(arguments.input().type()));
}

Image box_sum(const Arguments& arguments) {
  const Type type = arguments.type_or(sum_type(arguments.input().type()));
  arguments.require_exact_sums(arguments.rectangle().width * arguments.rectangle().height);
  return arguments.stored_sums(window_sums(arguments, type), type);
}

Image box_mean(const Arguments& arguments) {
  const Window window = arguments.rectangle();
  const int64_t count = window.width * window.height * window.depth;
  const Type type = arguments.type_or(arguments.input().type());
  arguments.require_exact_sums(2 * count);
  const Image sums = window_sums(arguments, type);
  const bool whole = !is_float(arguments.input().type()) && !is_float(type);
  return in_precision(sums.type(), [&]<class T>(T) {
    return generate(with_type(sums.shape(), type), [&](int64_t x, int64_t y, int c) -> double {
      if (whole) return static_cast<double>(rounded_quotient(static_cast<int64_t>(sums.at(x, y, c)), count));
      return static_cast<T>(sums.at(x, y, c)) / static_cast<T>(count);
    });
  });
}

Image sobel(const Arguments& arguments) {
  const Taps along = literal_taps({-1, 0, 1});
  const Taps across = literal_taps({1, 2, 1});
  const Type precision = arguments.precision();
  const Type type = arguments.type_or(precision);
  const std::string axis = arguments.word("axis", 0);
  const Image gx = separably(arguments, {along, unless_signal(arguments, across)});
  const Image gy = arguments.is_signal() ? Image(gx.shape()) : separably(arguments, {across, along});
  if (axis != "magnitude") return (axis == "x" ? gx : gy).stored(type);
  return in_precision(precision, [&]<class T>(T) {
    return generate(with_type(gx.shape(), type), [&](int64_t x, int64_t y, int c) {
      const auto a = static_cast<T>(gx.at(x, y, c));
      const auto b = static_cast<T>(gy.at(x, y, c));
      return std::sqrt(a * a + b * b);
    });
  });
}

}  // namespace dwell::reference
