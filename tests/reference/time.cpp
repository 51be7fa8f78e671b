// Operators over time. Each works from all the frames that its stage has seen.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "reference/operators.h"

namespace dwell::reference {
namespace {

using Series = std::vector<double>;

// Applies `summary` to each sample's values, from the first frame's on.
template <class Summary>
Image over_frames(const Arguments& arguments, Type type, const Summary& summary) {
  const std::vector<Image>& frames = arguments.frames();
  return generate(with_type(arguments.input().shape(), arguments.type_or(type)), [&](int64_t x, int64_t y, int c) {
    Series values;
    for (const Image& frame : frames) values.push_back(frame.at(x, y, c));
    return summary(values);
  });
}

Series without_nan(Series values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return values;
}

double sum_of_numbers(const Series& values) {
  const Series numbers = without_nan(values);
  return std::accumulate(numbers.begin(), numbers.end(), 0.0);
}

template <class T>
T faded(const Series& values, T weight, bool keeps_rest) {
  T mean = NAN;
  T rest = 0;
  for (const double value : values) {
    const auto v = static_cast<T>(value);
    if (!std::isfinite(mean)) {
      mean = v;
      rest = 0;
    } else if (std::isfinite(v) && !keeps_rest) {
      mean = std::fma(v - mean, weight, mean);
    } else if (std::isfinite(v)) {
      const T step = std::fma(v - mean - rest, weight, rest);
      const T next = mean + step;
      rest = step - (next - mean);
      mean = next;
    }
  }
  return mean;
}

Image previous(const Arguments& arguments) {
  const std::vector<Image>& frames = arguments.frames();
  return frames[frames.size() < 2 ? 0 : frames.size() - 2].stored(arguments.type_or(arguments.input().type()));
}

Image running_sum(const Arguments& arguments) { return over_frames(arguments, Type::kF64, sum_of_numbers); }

Image running_min(const Arguments& arguments) {
  return over_frames(arguments, arguments.input().type(), [](const Series& values) {
    const Series numbers = without_nan(values);
    return numbers.empty() ? values.front() : std::ranges::min(numbers);
  });
}

Image running_max(const Arguments& arguments) {
  return over_frames(arguments, arguments.input().type(), [](const Series& values) {
    const Series numbers = without_nan(values);
    return numbers.empty() ? values.front() : std::ranges::max(numbers);
  });
}

Image running_mean(const Arguments& arguments) {
  if (arguments.find("weight") == nullptr) {
    return over_frames(arguments, precision_of({arguments.input().type()}), [](const Series& values) {
      return sum_of_numbers(values) / static_cast<double>(without_nan(values).size());
    });
  }
  const double weight = arguments.number("weight", Arguments::kByName);
  const bool keeps_rest = arguments.precision() == Type::kF32 && weight < 1.0 / 32;
  return in_precision(arguments.precision(), [&]<class T>(T) {
    return over_frames(arguments, arguments.precision(),
                       [&](const Series& values) { return faded(values, static_cast<T>(weight), keeps_rest); });
  });
}

}  // namespace

Operators time_operators() {
  return {{"previous", previous},
          {"running_sum", running_sum},
          {"running_min", running_min},
          {"running_max", running_max},
          {"running_mean", running_mean}};
}

}  // namespace dwell::reference
