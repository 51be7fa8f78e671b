// fft, ifft, deconvolve and phase_correlate.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "base/portable_math.h"
#include "reference/exact.h"
#include "reference/operators.h"
#include "reference/spectral.h"

namespace dwell::reference {
namespace {

Slices slices_of(const std::vector<Image>& images) {
  return {std::ssize(images), [&images](int64_t z) { return images.at(z); }};
}

template <bool kInverse>
Image fourier_transform(const Arguments& arguments) {
  const std::string axes = arguments.word_or("axis", "yx");
  const bool deep = axes.find('z') != std::string::npos;
  const std::vector own{arguments.input()};
  return transformed(deep ? arguments.slices() : slices_of(own), axes, kInverse, arguments.precision())
      .at(deep ? arguments.z() : 0)
      .stored(arguments.type_or(arguments.precision()));
}

Image deconvolve(const Arguments& arguments) {
  const Type precision = arguments.precision();
  const Constant psf = arguments.list("psf", 0);
  const Volume* bound = arguments.scope().find_volume(arguments.get("psf", 0).text);
  const int64_t depth = bound == nullptr ? 1 : bound->depth();
  const Window window = arguments.window(std::ssize(psf.items.at(0).items), std::ssize(psf.items) / depth, depth);
  const std::vector<Constant> taps = flatten(psf);
  const auto filtered = [&](const std::vector<Image>& images, const std::vector<Constant>& weights) {
    const Border zero{Border::Mode::kConstant};
    if (weights.size() > 256)
      return correlated_by_fft(slices_of(images), values_of_taps(weights), window, zero, precision);
    std::vector<Image> sums;
    for (int64_t z = 0; z < std::ssize(images); ++z)
      sums.push_back(filter(slices_of(images), z, weights, window, zero, precision));
    return sums;
  };
  std::vector<Image> seen;
  for (int64_t z = 0; z < arguments.slices().depth; ++z) seen.push_back(arguments.slices().at(z));
  std::vector estimate(seen.size(), Image(with_type(seen[0].shape(), precision), 0.5));
  const auto each_sample = [&](const auto& visit) {
    for (size_t z = 0; z < seen.size(); ++z) {
      for (size_t i = 0; i < seen[z].samples().size(); ++i) visit(z, i);
    }
  };
  // In f64, one operation on numbers of f32 rounds as it does in f32.
  for (auto round = static_cast<int64_t>(arguments.number("rounds", 1)); round > 0; --round) {
    std::vector<Image> ratios = filtered(estimate, {taps.rbegin(), taps.rend()});
    each_sample([&](size_t z, size_t i) {
      double& sample = ratios[z].samples()[i];
      sample = store(seen[z].samples()[i] / store(sample + store(1e-12, precision), precision), precision);
    });
    const std::vector<Image> factors = filtered(ratios, taps);
    each_sample([&](size_t z, size_t i) {
      estimate[z].samples()[i] = store(estimate[z].samples()[i] * factors[z].samples()[i], precision);
    });
  }
  return estimate.at(arguments.z()).stored(arguments.type_or(precision));
}

// Its first channel is the correlation.
Image whitened_correlation(const Image& moving, const Image& fixed, Type precision) {
  const auto spectrum = [&](const Image& image, bool inverse) {
    return transformed(slices_of({image}), "yx", inverse, precision).front();
  };
  const Image a = spectrum(moving, false);
  const Image b = spectrum(fixed, false);
  const Image power = in_precision(precision, [&]<class T>(T) {
    return generate(a.shape(), [&](int64_t x, int64_t y, int c) {
      const auto part = [&](const Image& image, int which) { return static_cast<T>(image.at(x, y, which)); };
      const T re = part(b, 0) * part(a, 0) + part(b, 1) * part(a, 1);
      const T im = part(b, 1) * part(a, 0) - part(b, 0) * part(a, 1);
      return (c == 0 ? re : im) / std::fmax(math::hypot(re, im), 100 * std::numeric_limits<T>::epsilon());
    });
  });
  return spectrum(power, true).stored(Type::kF32);
}

// x and y of the first sample of channel 0 that has the greatest magnitude; nothing if all are NaN.
std::optional<std::array<int64_t, 2>> strongest(const Image& image) {
  std::optional<std::array<int64_t, 2>> place;
  double most = -1;
  for (int64_t i = 0; i < image.width() * image.height(); ++i) {
    const double magnitude = std::fabs(image.at(i % image.width(), i / image.width(), 0));
    if (!(magnitude > most)) continue;
    most = magnitude;
    place = {i % image.width(), i / image.width()};
  }
  return place;
}

// `sample` takes offsets from -32 to 32.
double interpolated(int64_t tenths, const std::function<double(int64_t)>& sample) {
  Exact sum;
  for (int64_t offset = -32; offset <= 32; ++offset) {
    const double angle = std::numbers::pi * (static_cast<double>(10 * offset - tenths) / 10);
    sum.add(store(store(angle == 0 ? 1 : math::sin(angle) / angle, Type::kF32) * sample(offset), Type::kF32));
  }
  return sum.rounded();
}

Image phase_correlate(const Arguments& arguments) {
  const Image& fixed = arguments.image("reference", 0);
  const Type precision = precision_of({arguments.precision(), fixed.type()});
  const Shape shape{arguments.type_or(precision), 1, 1, 2};
  const Image surface = whitened_correlation(arguments.input(), fixed, precision);
  const std::array peak = strongest(surface).value_or(std::array<int64_t, 2>{});
  const Image near = region(surface, peak[0] - 32, peak[1] - 32, 65, 65, {Border::Mode::kWrap});
  const Image rows = generate({Type::kF32, 15, 65, 1}, [&](int64_t x, int64_t y, int) {
    return interpolated(x - 7, [&](int64_t offset) { return near.at(32 + offset, y, 0); });
  });
  const std::optional fine = strongest(generate({Type::kF32, 15, 15, 1}, [&](int64_t x, int64_t y, int) {
    return interpolated(y - 7, [&](int64_t offset) { return rows.at(x, 32 + offset, 0); });
  }));
  return generate(shape, [&](int64_t, int64_t, int c) {
    if (!fine) return std::nan("");
    const int64_t side = c == 0 ? fixed.width() : fixed.height();
    const int64_t whole = peak[c] > side / 2 ? peak[c] - side : peak[c];
    return side == 1 ? 0 : static_cast<double>(10 * whole + (*fine)[c] - 7) / 10;
  });
}

}  // namespace

Operators fourier_operators() {
  return {{"fft", fourier_transform<false>},
          {"ifft", fourier_transform<true>},
          {"deconvolve", deconvolve},
          {"phase_correlate", phase_correlate}};
}

}  // namespace dwell::reference
