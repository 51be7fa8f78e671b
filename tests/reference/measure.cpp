// The measurements. Each works from a list of one channel's samples, in reading order.
#include <algorithm>
#include <cmath>
#include <limits>

#include "reference/exact.h"
#include "reference/operators.h"

namespace dwell::reference {
namespace {

using Samples = std::vector<double>;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

Samples channel_of(const Image& image, int channel) {
  Samples samples;
  for (size_t i = channel; i < image.samples().size(); i += image.channels()) samples.push_back(image.samples()[i]);
  return samples;
}

template <class Measure>
Image each_channel(const Arguments& arguments, Type type, const Measure& measure) {
  return generate({arguments.type_or(type), 1, 1, arguments.input().channels()},
                  [&](int64_t, int64_t, int c) { return measure(channel_of(arguments.input(), c)); });
}

Type float_type(const Arguments& arguments) { return precision_of({arguments.input().type()}); }

Samples sorted_numbers(Samples samples) {
  std::erase_if(samples, [](double v) { return std::isnan(v); });
  std::ranges::sort(samples);
  return samples;
}

Samples sorted_finite(Samples samples) {
  std::erase_if(samples, [](double v) { return std::isinf(v); });
  return sorted_numbers(samples);
}

// i64 is measured as f64.
bool is_whole(Type type) { return !is_float(type) && type != Type::kI64; }

Exact total_of(const Samples& samples) {
  Exact total;
  for (const double v : samples) total.add(v);
  return total;
}

Image ranked(const Arguments& arguments, double p) {
  return each_channel(arguments, arguments.input().type(), [&](const Samples& samples) {
    const Samples sorted = sorted_numbers(samples);
    const double rank = std::max(std::ceil(p / 100 * static_cast<double>(sorted.size())), 1.0);
    return sorted.empty() ? kNan : sorted.at(static_cast<size_t>(rank) - 1);
  });
}

Image minimum(const Arguments& arguments) { return ranked(arguments, 0); }
Image maximum(const Arguments& arguments) { return ranked(arguments, 100); }
Image percentile(const Arguments& arguments) { return ranked(arguments, arguments.number("p", 0)); }

Image sum(const Arguments& arguments) {
  return each_channel(arguments, Type::kF64, [&](const Samples& samples) {
    const double total = total_of(samples).rounded();
    if (arguments.input().type() == Type::kI64 && std::fabs(total) >= 0x1p53) arguments.scope().fail();
    return total;
  });
}

Image mean(const Arguments& arguments) {
  return each_channel(arguments, float_type(arguments), [&](const Samples& samples) {
    return total_of(samples).rounded() / static_cast<double>(samples.size());
  });
}

Image deviation(const Arguments& arguments) {
  return each_channel(arguments, float_type(arguments), [&](const Samples& samples) {
    const Exact total = total_of(samples);
    if (!total.finite()) return kNan;
    const auto n = static_cast<double>(samples.size());
    Exact squares;
    for (const double v : samples) squares.add(v, v);
    Exact spread;
    spread.add(1, squares, total_of({n}));
    spread.add(-1, total, total);
    return std::ldexp(std::sqrt(spread.rounded(-spread.log2())) / n, spread.log2() / 2);
  });
}

Image count(const Arguments& arguments) {
  return each_channel(arguments, Type::kU32, [](const Samples& samples) {
    return static_cast<double>(std::ssize(samples) - std::ranges::count(samples, 0.0));
  });
}

Image centroid(const Arguments& arguments) {
  const Image& input = arguments.input();
  const double weight = total_of(input.samples()).rounded();
  return generate({arguments.type_or(float_type(arguments)), 1, 1, 2}, [&](int64_t, int64_t, int axis) {
    Exact moment;
    for (int64_t i = 0; i < std::ssize(input.samples()); ++i)
      moment.add(input.samples()[i], static_cast<double>(axis == 0 ? i % input.width() : i / input.width()));
    return weight == 0 ? kNan : moment.rounded() / weight;
  });
}

Samples counts_of(const Samples& samples, int bins, double low, double high) {
  Samples starts(bins);
  for (int i = 0; i < bins; ++i) starts[i] = i * ((high - low) / bins) + low;
  Samples counts(bins);
  for (const double v : samples) {
    if (v >= low && v <= high) ++counts[std::ranges::upper_bound(starts, v) - starts.begin() - 1];
  }
  return counts;
}

Image histogram(const Arguments& arguments) {
  const Image& input = arguments.input();
  const bool ranged = arguments.find("range") != nullptr;
  const auto end = [&](int which) { return arguments.list("range", Arguments::kByName).items.at(which).value; };
  const double low = ranged ? end(0) : info(input.type()).lowest;
  const double high = ranged ? end(1) : info(input.type()).highest + 1;
  const auto bins = static_cast<int>(arguments.number_or("bins", ranged ? 256 : high - low));
  std::vector<Samples> counts(input.channels());
  for (int c = 0; c < input.channels(); ++c) counts[c] = counts_of(channel_of(input, c), bins, low, high);
  return generate({arguments.type_or(Type::kU32), bins, 1, input.channels()},
                  [&](int64_t x, int64_t, int c) { return counts[c][x]; });
}

// The last bin of the darker class. The first and the last bin are not empty.
double best_split(const Samples& counts, double first_number) {
  double all = 0;
  double all_numbers = 0;
  for (size_t i = 0; i < counts.size(); ++i) {
    all += counts[i];
    all_numbers += counts[i] * (first_number + static_cast<double>(i));
  }
  Samples scores;
  double n = 0;
  double numbers = 0;
  for (size_t i = 0; i + 1 < counts.size(); ++i) {
    n += counts[i];
    numbers += counts[i] * (first_number + static_cast<double>(i));
    const double gap = numbers / n - (all_numbers - numbers) / (all - n);
    scores.push_back(n * (all - n) * (gap * gap));
  }
  return static_cast<double>(std::ranges::max_element(scores) - scores.begin());
}

Image otsu(const Arguments& arguments) {
  const Type type = arguments.input().type();
  return each_channel(arguments, type, [&](const Samples& samples) {
    const Samples sorted = sorted_finite(samples);
    if (sorted.empty()) return kNan;
    const double low = sorted.front();
    const double high = sorted.back();
    const double step = (high - low) / 256;
    if (std::isinf(step) || step < std::max({0x1p-1022, std::fabs(low) * 0x1p-48, std::fabs(high) * 0x1p-48}))
      return high;
    if (is_whole(type) && info(type).bytes <= 2)
      return low + best_split(counts_of(sorted, static_cast<int>(high - low) + 1, low, high + 1),
                              low - info(type == Type::kI8 ? Type::kI16 : type).lowest);
    const double bin = best_split(counts_of(sorted, 256, low, high), 0);
    return !is_whole(type) ? (bin + 0.5) * step + low : std::ceil((bin + 1) * step + low) - 1;
  });
}

Image normalize(const Arguments& arguments) {
  const Image& input = arguments.input();
  const Type type = arguments.type_or(arguments.precision());
  const double low = arguments.number_or("low", is_float(type) ? 0 : info(type).lowest);
  const double high = arguments.number_or("high", is_float(type) ? 1 : info(type).highest);
  const Samples sorted = sorted_finite(input.samples());
  return in_precision(arguments.precision(), [&]<class T>(T) {
    const auto least = static_cast<T>(sorted.empty() ? kNan : sorted.front());
    const T spread = static_cast<T>(sorted.empty() ? kNan : sorted.back()) - least;
    return generate(with_type(input.shape(), type), [&](int64_t x, int64_t y, int c) {
      const T share = (static_cast<T>(input.at(x, y, c)) - least) / (spread == 0 ? 1 : spread);
      return share * static_cast<T>(high - low) + static_cast<T>(low);
    });
  });
}

}  // namespace

Operators measure_operators() {
  return {{"minimum", minimum},   {"maximum", maximum},     {"sum", sum},
          {"mean", mean},         {"std", deviation},       {"count", count},
          {"centroid", centroid}, {"histogram", histogram}, {"percentile", percentile},
          {"otsu", otsu},         {"normalize", normalize}};
}

}  // namespace dwell::reference
