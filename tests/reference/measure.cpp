// The measurements. Each result comes from a list of its samples, in reading order.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/portable_math.h"
#include "reference/exact.h"
#include "reference/operators.h"

namespace dwell::reference {
namespace {

using Samples = std::vector<double>;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

struct Sample {
  double value;
  int64_t x;
  int64_t y;
  int64_t z;
  int64_t c;

  [[nodiscard]] double along(char axis) const {
    return static_cast<double>(axis == 'x' ? x : (axis == 'y' ? y : (axis == 'z' ? z : c)));
  }
};

using List = std::vector<Sample>;

Samples values_of(const List& list) {
  Samples values;
  for (const Sample& sample : list) values.push_back(sample.value);
  return values;
}

bool goes_along(const Arguments& arguments, char axis) {
  return arguments.word_or("axis", "yx").find(axis) != std::string::npos;
}

bool adds_exactly(const Arguments& arguments) {
  return goes_along(arguments, 'x') || goes_along(arguments, 'y') ||
         (!goes_along(arguments, 'c') && arguments.slices().depth > 512);
}
bool is_exact(const Arguments& arguments) { return adds_exactly(arguments) && !goes_along(arguments, 'c'); }

Image mask_at(const Arguments& arguments, int64_t z) {
  using enum Expression::Kind;
  const Expression* mask = arguments.find("mask");
  if (mask == nullptr) return Image({Type::kU8, arguments.input().width(), arguments.input().height(), 1}, 1);
  Scope scope = arguments.scope();
  scope.move_to(z);
  const Stage stage{"map", {{"", {kSymbol, "!=", {*mask, {kNumber, "", {}, 0}}}}}, {}};
  return map_expression({stage, *scope.find("v"), scope});
}

// The list for each sample of a result's slice.
struct Groups {
  explicit Groups(const Arguments& arguments) {
    const Volume& volume = *arguments.scope().find_volume("v");
    const bool all = goes_along(arguments, 'z');
    for (int64_t z = all ? 0 : arguments.z(); z < (all ? volume.depth() : arguments.z() + 1); ++z) {
      const Image& image = all ? volume.at(z) : arguments.input();
      const Image mask = mask_at(arguments, z);
      const int channels = std::max(image.channels(), mask.channels());
      shape = {image.type(), goes_along(arguments, 'x') ? 1 : image.width(),
               goes_along(arguments, 'y') ? 1 : image.height(), goes_along(arguments, 'c') ? 1 : channels};
      lists.resize(sample_count(shape));
      for (int64_t y = 0; y < image.height(); ++y) {
        for (int64_t x = 0; x < image.width(); ++x) {
          for (int c = 0; c < channels; ++c) {
            if (mask.at(x, y, c % mask.channels()) != 0)
              at(x, y, c).push_back({image.at(x, y, c % image.channels()), x, y, z, c});
          }
        }
      }
    }
  }

  List& at(int64_t x, int64_t y, int c) {
    return lists[(y % shape.height * shape.width + x % shape.width) * shape.channels + c % shape.channels];
  }

  Shape shape;
  std::vector<List> lists;
};

template <class Measure>
Image each_list(const Arguments& arguments, Type type, const Measure& measure) {
  Groups lists(arguments);
  return generate(with_type(lists.shape, arguments.type_or(type)),
                  [&](int64_t x, int64_t y, int c) { return measure(lists.at(x, y, c)); });
}

// measure(list, axis) for each axis, x first.
template <class Measure>
Image each_axis(const Arguments& arguments, Type type, const Measure& measure) {
  std::string axes = "xyzc";
  std::erase_if(axes, [&](char axis) { return !goes_along(arguments, axis); });
  Groups lists(arguments);
  Shape shape = with_type(lists.shape, arguments.type_or(type));
  shape.channels *= static_cast<int>(axes.size());
  return generate(shape,
                  [&](int64_t x, int64_t y, int c) { return measure(lists.at(x, y, c), axes[c % axes.size()]); });
}

Type float_type(const Arguments& arguments) { return precision_of({arguments.input().type()}); }

Type picked_type(const Arguments& arguments) {
  const Type own = arguments.input().type();
  return arguments.find("mask") != nullptr && !is_float(own) ? float_type(arguments) : own;
}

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

template <class Term>
double added(const Arguments& arguments, const List& list, const Term& term) {
  double sum = 0;
  if (!adds_exactly(arguments)) {
    for (const Sample& sample : list) sum += term(sample);
    return sum;
  }
  std::map<int64_t, Exact> channels;
  for (const Sample& sample : list) channels[sample.c].add(term(sample));
  for (const auto& channel : channels) sum += channel.second.rounded();
  return sum;
}

double added(const Arguments& arguments, const List& list) {
  return added(arguments, list, [](const Sample& sample) { return sample.value; });
}

double rank_of(const List& list, double p) {
  const Samples sorted = sorted_numbers(values_of(list));
  const double rank = std::max(std::ceil(p / 100 * static_cast<double>(sorted.size())), 1.0);
  return sorted.empty() ? kNan : sorted.at(static_cast<size_t>(rank) - 1);
}

Image ranked(const Arguments& arguments, double p) {
  return each_list(arguments, picked_type(arguments), [&](const List& list) { return rank_of(list, p); });
}

Image minimum(const Arguments& arguments) { return ranked(arguments, 0); }
Image maximum(const Arguments& arguments) { return ranked(arguments, 100); }
Image percentile(const Arguments& arguments) { return ranked(arguments, arguments.number("p", 0)); }

double to_vertex(const Image& image, const Sample& middle, char axis, bool of_logarithms) {
  const auto along = [&](char own) { return static_cast<int64_t>(middle.along(own)); };
  if (along(axis) == 0 || along(axis) == (axis == 'x' ? image.width() : image.height()) - 1) return 0;
  const auto at = [&](int step) {
    const double value = image.at(along('x') + (axis == 'x' ? step : 0), along('y') + (axis == 'y' ? step : 0),
                                  std::min(static_cast<int>(along('c')), image.channels() - 1));
    return of_logarithms ? math::log(value) : value;
  };
  const double shift = ((at(-1) - at(0)) - (at(1) - at(0))) / ((at(-1) - at(0)) + (at(1) - at(0))) / 2;
  return std::fabs(shift) <= 0.5 ? shift : 0;
}

template <int kSign>
Image first_extreme(const Arguments& arguments) {
  const std::string refine = arguments.word_or("refine", "none");
  return each_axis(arguments, refine == "none" ? Type::kI32 : float_type(arguments),
                   [&](const List& list, char axis) -> double {
                     const auto found = std::ranges::find(list, rank_of(list, kSign > 0 ? 100 : 0), &Sample::value);
                     if (found == list.end()) return -1;
                     return found->along(axis) +
                            (refine == "none" ? 0 : to_vertex(arguments.input(), *found, axis, refine == "gaussian"));
                   });
}

Image sum(const Arguments& arguments) {
  return each_list(arguments, Type::kF64, [&](const List& list) {
    const auto bound = [&](const Sample& sample) { return std::fabs(sample.value); };
    const double total = added(arguments, list);
    if (arguments.input().type() == Type::kI64 &&
        (is_exact(arguments) ? std::fabs(total) : added(arguments, list, bound)) >= 0x1p53)
      arguments.scope().fail();
    return total;
  });
}

Image mean(const Arguments& arguments) {
  return each_list(arguments, float_type(arguments),
                   [&](const List& list) { return added(arguments, list) / static_cast<double>(list.size()); });
}

double exact_deviation(const Samples& samples) {
  const Exact total = total_of(samples);
  if (!total.finite()) return kNan;
  const auto n = static_cast<double>(samples.size());
  Exact squares;
  for (const double v : samples) squares.add(v, v);
  Exact spread;
  spread.add(1, squares, total_of({n}));
  spread.add(-1, total, total);
  return std::ldexp(std::sqrt(spread.rounded(-spread.log2())) / n, spread.log2() / 2);
}

Image deviation(const Arguments& arguments) {
  return each_list(arguments, float_type(arguments), [&](List list) {
    if (is_exact(arguments)) return exact_deviation(values_of(list));
    const double greatest = rank_of(list, 100);
    for (Sample& sample : list) sample.value -= greatest;
    const auto n = static_cast<double>(list.size());
    const double total = added(arguments, list);
    const double squares = added(arguments, list, [](const Sample& sample) { return sample.value * sample.value; });
    return std::sqrt(n * squares - total * total) / n;
  });
}

Image count(const Arguments& arguments) {
  return each_list(arguments, Type::kU32, [](const List& list) {
    return static_cast<double>(std::ssize(list) - std::ranges::count(list, 0.0, &Sample::value));
  });
}

Image centroid(const Arguments& arguments) {
  return each_axis(arguments, float_type(arguments), [&](const List& list, char axis) {
    const double weight = added(arguments, list);
    if (weight == 0) return kNan;
    if (!adds_exactly(arguments))
      return added(arguments, list, [&](const Sample& sample) { return sample.value * sample.along(axis); }) / weight;
    Exact moment;
    for (const Sample& sample : list) moment.add(sample.value, sample.along(axis));
    return moment.rounded() / weight;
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
  const Groups lists(arguments);
  std::vector<Samples> counts;
  for (const List& list : lists.lists) counts.push_back(counts_of(values_of(list), bins, low, high));
  return generate({arguments.type_or(Type::kU32), bins, 1, lists.shape.channels},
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

double yen_bin(const Samples& counts, double /*first_number*/) {
  const auto squares = [](double sum, double count) { return sum + count * count; };
  const double all = std::accumulate(counts.begin(), counts.end(), 0.0);
  const double all_squares = std::accumulate(counts.begin(), counts.end(), 0.0, squares);
  Samples scores;
  double n = 0;
  double q = 0;
  for (size_t i = 0; i + 1 < counts.size(); ++i) {
    n += counts[i];
    q = squares(q, counts[i]);
    scores.push_back(n * (all - n) * (n * (all - n)) / (q * (all_squares - q)));
  }
  return static_cast<double>(std::ranges::max_element(scores) - scores.begin());
}

double triangle_bin(const Samples& counts, double /*first_number*/) {
  const int64_t peak = std::ranges::max_element(counts) - counts.begin();
  const int64_t last = std::ssize(counts) - 1;
  const bool falls = peak < last - peak;
  const int64_t width = falls ? last - peak : peak;
  Samples depths;
  for (int64_t i = 0; i < width; ++i)
    depths.push_back(counts[peak] * static_cast<double>(i) - static_cast<double>(width) * counts[falls ? last - i : i]);
  const int64_t deepest = std::ranges::max_element(depths) - depths.begin();
  return static_cast<double>(falls ? last - deepest : deepest);
}

// Whether f64 cannot tell so many bins between the extremes apart.
bool is_too_flat(const Samples& sorted, int bins) {
  const double step = (sorted.back() - sorted.front()) / bins;
  return std::isinf(step) ||
         step < std::max({0x1p-1022, std::fabs(sorted.front()) * 0x1p-48, std::fabs(sorted.back()) * 0x1p-48});
}

// What a type's own bins start from.
double lowest_counted(Type type) { return info(type == Type::kI8 ? Type::kI16 : type).lowest; }

template <double (*kBin)(const Samples& counts, double first_number)>
Image level(const Arguments& arguments) {
  const Type type = arguments.input().type();
  return each_list(arguments, picked_type(arguments), [&](const List& list) {
    const Samples sorted = sorted_finite(values_of(list));
    if (sorted.empty()) return kNan;
    const double low = sorted.front();
    const double high = sorted.back();
    if (is_too_flat(sorted, 256)) return high;
    if (is_whole(type) && info(type).bytes <= 2)
      return low + kBin(counts_of(sorted, static_cast<int>(high - low) + 1, low, high + 1), low - lowest_counted(type));
    const double step = (high - low) / 256;
    const double bin = kBin(counts_of(sorted, 256, low, high), 0);
    return !is_whole(type) ? (bin + 0.5) * step + low : std::ceil((bin + 1) * step + low) - 1;
  });
}

double li_bin(const Samples& counts, double tolerance) {
  const auto mean_of = [&](size_t first, size_t end) {
    double n = 0;
    double sum = 0;
    for (size_t i = first; i < end; ++i) {
      n += counts[i];
      sum += counts[i] * static_cast<double>(i);
    }
    return sum / n;
  };
  double now = mean_of(0, counts.size());
  for (double before = -INFINITY; std::fabs(now - before) > tolerance;) {
    const double dark = mean_of(0, static_cast<size_t>(now) + 1);
    const double bright = mean_of(static_cast<size_t>(now) + 1, counts.size());
    before = std::exchange(now, (dark - bright) / (math::log(dark) - math::log(bright)));
  }
  return now;
}

Image li(const Arguments& arguments) {
  const Type type = arguments.input().type();
  return each_list(arguments, float_type(arguments), [&](const List& list) {
    const Samples sorted = sorted_finite(values_of(list));
    if (sorted.empty()) return kNan;
    const double low = sorted.front();
    const double high = sorted.back();
    if (is_too_flat(sorted, 65536)) return high;
    if (is_whole(type) && info(type).bytes <= 2) {
      const double bin = li_bin(counts_of(sorted, static_cast<int>(high - low) + 1, low, high + 1), 0.5);
      return bin + (low - lowest_counted(type)) + lowest_counted(type);
    }
    const double step = (high - low) / 65536;
    return li_bin(counts_of(sorted, 65536, low, high), is_whole(type) ? 0.5 / step : 0) * step + low;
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

// These three are cumsum's orders.
Samples in_order(Samples line) {
  for (size_t i = 1; i < line.size(); ++i) line[i] += line[i - 1];
  return line;
}

Samples by_blocks(Samples line) {
  Samples blocks;
  for (size_t i = 1; i < line.size(); ++i) {
    if (i % 4 == 0) blocks.push_back(line[i - 1]);
    if (i % 4 != 0) line[i] += line[i - 1];
  }
  if (!blocks.empty()) blocks = by_blocks(blocks);
  for (size_t i = 4; i < line.size(); ++i) line[i] += blocks[i / 4 - 1];
  return line;
}

Samples by_rounds(Samples line) {
  for (size_t apart = 1; apart < line.size(); apart *= 8) {
    Samples next(line.size());
    for (size_t i = 0; i < line.size(); ++i) {
      for (size_t k = i - std::min<size_t>(i / apart, 7) * apart; k <= i; k += apart) next[i] += line[k];
    }
    line = next;
  }
  return line;
}

Image cumsum(const Arguments& arguments) {
  const Image& input = arguments.input();
  const Volume& volume = *arguments.scope().find_volume("v");
  const bool deep = goes_along(arguments, 'z');
  Samples all = deep ? Samples{} : input.samples();
  for (int64_t z = 0; deep && z < volume.depth(); ++z)
    all.insert(all.end(), volume.at(z).samples().begin(), volume.at(z).samples().end());
  const auto scan = [&](char axis, int64_t length, int64_t stride, Samples (*order)(Samples)) {
    for (int64_t first = 0; goes_along(arguments, axis) && first < std::ssize(all); ++first) {
      if (first / stride % length != 0) continue;
      Samples line(length);
      for (int64_t i = 0; i < length; ++i) line[i] = all[first + i * stride];
      line = order(line);
      for (int64_t i = 0; i < length; ++i) {
        all[first + i * stride] = line[i];
        if (!is_float(input.type()) && std::fabs(line[i]) >= 0x1p52) arguments.scope().fail();
      }
    }
  };
  const int64_t slice = std::ssize(input.samples());
  scan('x', input.width(), input.channels(), by_blocks);
  scan('y', input.height(), input.width() * input.channels(), by_blocks);
  scan('z', volume.depth(), slice, by_rounds);
  scan('c', input.channels(), 1, in_order);
  const auto first = all.begin() + (deep ? arguments.z() * slice : 0);
  return Image(with_type(input.shape(), Type::kF64), {first, first + slice}).stored(arguments.type_or(Type::kF64));
}

}  // namespace

bool projects(const Stage& stage) {
  for (const char* keeps_slices : {"cumsum", "fft", "ifft", "distance", "expand_labels"}) {
    if (lower_case(stage.word) == keeps_slices) return false;
  }
  return std::ranges::any_of(stage.arguments, [](const auto& argument) {
    return argument.name == "axis" && lower_case(argument.value.text).find('z') != std::string::npos;
  });
}

Operators measure_operators() {
  return {{"minimum", minimum},
          {"maximum", maximum},
          {"sum", sum},
          {"mean", mean},
          {"std", deviation},
          {"count", count},
          {"centroid", centroid},
          {"histogram", histogram},
          {"percentile", percentile},
          {"otsu", level<best_split>},
          {"yen", level<yen_bin>},
          {"triangle", level<triangle_bin>},
          {"li", li},
          {"normalize", normalize},
          {"argmin", first_extreme<-1>},
          {"argmax", first_extreme<1>},
          {"cumsum", cumsum}};
}

}  // namespace dwell::reference
