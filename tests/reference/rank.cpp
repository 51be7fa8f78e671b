// Operators that pick one sample of a window.
#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "reference/operators.h"

namespace dwell::reference {
namespace {

// Whether the window's place (i, j, k) lies in the ellipsoid that fills it. Along a side of 1 every offset is 0.
bool in_disc(const Window& window, int64_t i, int64_t j, int64_t k) {
  const int64_t a = std::max<int64_t>(window.width / 2, 1);
  const int64_t b = std::max<int64_t>(window.height / 2, 1);
  const int64_t c = std::max<int64_t>(window.depth / 2, 1);
  const auto square = [](int64_t n) { return n * n; };
  return square((i - window.width / 2) * b * c) + square((j - window.height / 2) * a * c) +
             square((k - window.depth / 2) * a * b) <=
         square(a * b * c);
}

// The sample of each footprint that comes first in `Order`; NaN only where all are NaN.
template <class Order>
Image extreme(const std::vector<Image>& source, const Window& window, const Arguments& arguments) {
  const bool disc = arguments.find("shape") != nullptr && arguments.word("shape") == "disc";
  return generate(arguments.input().shape(), [&](int64_t x, int64_t y, int c) {
    double best = std::numeric_limits<double>::quiet_NaN();
    for (int64_t k = 0; k < window.depth; ++k) {
      for (int64_t j = 0; j < window.height; ++j) {
        for (int64_t i = 0; i < window.width; ++i) {
          if (disc && !in_disc(window, i, j, k)) continue;
          const double sample = source[k].at(x + i, y + j, c);
          if (std::isnan(best) || Order()(sample, best)) best = sample;
        }
      }
    }
    return best;
  });
}

template <class Order>
Slices extremes(const Slices& input, const Window& window, const Arguments& arguments) {
  return {input.depth, [input, window, &arguments](int64_t z) {
            return extreme<Order>(extended(input, z, window, arguments.border()), window, arguments);
          }};
}

Slices minimum(const Slices& input, const Window& window, const Arguments& arguments) {
  return extremes<std::less<>>(input, window, arguments);
}

Slices maximum(const Slices& input, const Window& window, const Arguments& arguments) {
  return extremes<std::greater<>>(input, window, arguments);
}

Window offsets_of(const Arguments& arguments) {
  return arguments.word_or("offsets", "plain") == "negated" ? turned(arguments.rectangle()) : arguments.rectangle();
}

Image finish(const Image& result, const Arguments& arguments) {
  return result.stored(arguments.type_or(result.type()));
}

}  // namespace

Image median(const Arguments& arguments) {
  const auto n = static_cast<int64_t>(arguments.number("n", 0));
  const Window window =
      arguments.window(n, arguments.is_signal() ? 1 : n, static_cast<int64_t>(arguments.number_or("z", 1)));
  const std::vector<Image> source = extended(arguments.slices(), arguments.z(), window, arguments.border());
  std::vector<double> samples;
  const Shape shape = with_type(arguments.input().shape(), arguments.type_or(arguments.input().type()));
  return generate(shape, [&](int64_t x, int64_t y, int c) {
    samples.clear();
    for (const Image& slice : source) {
      for (int64_t j = 0; j < window.height; ++j) {
        for (int64_t i = 0; i < window.width; ++i) {
          const double sample = slice.at(x + i, y + j, c);
          samples.push_back(std::isnan(sample) ? std::numeric_limits<double>::infinity() : sample);
        }
      }
    }
    const auto middle = samples.begin() + std::ssize(samples) / 2;
    std::nth_element(samples.begin(), middle, samples.end());
    return *middle;
  });
}

Image erode(const Arguments& arguments) {
  return finish(minimum(arguments.slices(), offsets_of(arguments), arguments).at(arguments.z()), arguments);
}

Image dilate(const Arguments& arguments) {
  return finish(maximum(arguments.slices(), offsets_of(arguments), arguments).at(arguments.z()), arguments);
}

Image opened(const Arguments& arguments) {
  const Window window = arguments.rectangle();
  return maximum(minimum(arguments.slices(), window, arguments), turned(window), arguments).at(arguments.z());
}

Image closed(const Arguments& arguments) {
  const Window window = arguments.rectangle();
  return minimum(maximum(arguments.slices(), turned(window), arguments), window, arguments).at(arguments.z());
}

Image opening(const Arguments& arguments) { return finish(opened(arguments), arguments); }
Image closing(const Arguments& arguments) { return finish(closed(arguments), arguments); }

}  // namespace dwell::reference
