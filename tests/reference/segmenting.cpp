// distance, expand_labels, watershed, reconstruct and peaks, each straight from its definition.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "reference/operators.h"

namespace dwell::reference {
namespace {

constexpr double kEndless = std::numeric_limits<double>::infinity();

// The pixels that an operator relates: one slice or all, numbered in reading order.
class Lattice {
 public:
  using Point = std::array<int64_t, 3>;  // x, y and z

  Lattice(const Arguments& arguments, bool deep)
      : arguments_(arguments),
        deep_(deep),
        sides_{arguments.input().width(), arguments.input().height(), deep ? arguments.slices().depth : 1} {}

  [[nodiscard]] const Point& sides() const { return sides_; }
  [[nodiscard]] int64_t count() const { return sides_[0] * sides_[1] * sides_[2]; }
  [[nodiscard]] Point point(int64_t i) const {
    return {i % sides_[0], i / sides_[0] % sides_[1], i / sides_[0] / sides_[1]};
  }

  [[nodiscard]] std::vector<int64_t> all() const {
    std::vector<int64_t> numbers(count());
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
  }

  [[nodiscard]] std::vector<double> samples(const std::string& word = "v") const {
    std::vector<double> found;
    for (int64_t z = 0; z < sides_[2]; ++z) {
      const Image slice = arguments_.slices(word).at(deep_ ? z : arguments_.z());
      found.insert(found.end(), slice.samples().begin(), slice.samples().end());
    }
    return found;
  }

  // The other pixels of a window, in reading order, that differ from `i` along at most `axes` axes.
  [[nodiscard]] std::vector<int64_t> around(int64_t i, int axes, int64_t radius = 1, int64_t z_radius = 1) const {
    const auto [x0, y0, z0] = point(i);
    std::vector<int64_t> found;
    for (int64_t z = std::max<int64_t>(z0 - z_radius, 0); z <= std::min(z0 + z_radius, sides_[2] - 1); ++z) {
      for (int64_t y = std::max<int64_t>(y0 - radius, 0); y <= std::min(y0 + radius, sides_[1] - 1); ++y) {
        for (int64_t x = std::max<int64_t>(x0 - radius, 0); x <= std::min(x0 + radius, sides_[0] - 1); ++x) {
          const int differing = (x != x0 ? 1 : 0) + (y != y0 ? 1 : 0) + (z != z0 ? 1 : 0);
          if (differing > 0 && differing <= axes) found.push_back((z * sides_[1] + y) * sides_[0] + x);
        }
      }
    }
    return found;
  }

  // Calls improve(pixel, neighbour) for all such pairs, until none says that it changed something.
  void until_stable(int axes, const std::function<bool(int64_t, int64_t)>& improve) const {
    for (std::vector<int64_t> changed = all(); !changed.empty();) {
      for (const int64_t from : std::exchange(changed, {})) {
        for (const int64_t to : around(from, axes)) {
          if (improve(to, from)) changed.push_back(to);
        }
      }
      std::ranges::sort(changed);
      changed.erase(std::unique(changed.begin(), changed.end()), changed.end());
    }
  }

  // The slice that the stage is at.
  [[nodiscard]] Image result(Type type, const std::function<double(int64_t)>& sample) const {
    const int64_t z = deep_ ? arguments_.z() : 0;
    return generate({type, sides_[0], sides_[1], 1},
                    [&](int64_t x, int64_t y, int) { return sample((z * sides_[1] + y) * sides_[0] + x); });
  }

 private:
  const Arguments& arguments_;
  bool deep_;
  Point sides_;
};

class Ruler {
 public:
  Ruler(const Arguments& arguments, bool sites_are_zeros)
      : lattice(arguments, arguments.word_or("axis", "yx") == "zyx"), samples(lattice.samples()) {
    std::vector<double> steps{1};
    if (const Expression* given = arguments.find("spacing")) {
      const Constant spacing = constant(*given, arguments.scope());
      steps = spacing.items.empty() ? std::vector{spacing.value} : values_of_taps(spacing.items);
    }
    std::ranges::reverse(steps);
    steps.resize(arguments.word_or("axis", "yx").size(), steps[0]);
    least_ = std::ranges::min(steps);
    for (double greatest = kEndless; greatest >= 0x1p62;) {
      bits_ -= 2;
      greatest = 0;
      for (size_t axis = 0; axis < steps.size(); ++axis) {
        const double ratio = steps[axis] / least_;
        weights_[axis] = std::llrint(std::ldexp(ratio * ratio, bits_));
        greatest += static_cast<double>(weights_[axis]) * std::pow(lattice.sides()[axis], 2);
      }
    }
    for (int64_t i = 0; i < lattice.count(); ++i) {
      if ((samples[i] == 0) == sites_are_zeros) sites_.emplace_back(i, lattice.point(i));
    }
  }

  // How far the first of the nearest sites is, and its number.
  [[nodiscard]] std::pair<double, int64_t> nearest(int64_t i) const {
    if (sites_.empty()) return {kEndless, i};
    const Lattice::Point own = lattice.point(i);
    std::pair<int64_t, int64_t> best{INT64_MAX, 0};
    for (const auto& [number, at] : sites_) {
      int64_t square = 0;
      for (int axis = 0; axis < 3; ++axis) square += weights_[axis] * (at[axis] - own[axis]) * (at[axis] - own[axis]);
      if (square < best.first) best = {square, number};
    }
    return {std::sqrt(std::ldexp(static_cast<double>(best.first), -bits_)) * least_, best.second};
  }

  const Lattice lattice;
  const std::vector<double> samples;

 private:
  double least_ = 1;
  int bits_ = 32;
  std::array<int64_t, 3> weights_{};
  std::vector<std::pair<int64_t, Lattice::Point>> sites_;
};

Image distance_to_zero(const Arguments& arguments) {
  const Ruler ruler(arguments, true);
  return ruler.lattice.result(arguments.type_or(Type::kF32), [&](int64_t i) { return ruler.nearest(i).first; });
}

Image expand_labels(const Arguments& arguments) {
  const Ruler ruler(arguments, false);
  const double reach = arguments.number("distance", 0);
  return ruler.lattice.result(arguments.input().type(), [&](int64_t i) {
    const auto [length, site] = ruler.nearest(i);
    return length <= reach ? ruler.samples[site] : 0;
  });
}

// Whether it goes along z, and along how many axes neighbours may differ.
std::pair<bool, int> neighbourhood(const Arguments& arguments, double fallback) {
  static const std::map<double, std::pair<bool, int>> kKinds{
      {4, {false, 1}}, {8, {false, 2}}, {6, {true, 1}}, {18, {true, 2}}, {26, {true, 3}}};
  return kKinds.at(arguments.number_or("connectivity", fallback));
}

double nan_as_highest(double sample) { return std::isnan(sample) ? kEndless : sample; }

Image watershed(const Arguments& arguments) {
  using Cost = std::pair<double, double>;  // level and steps
  constexpr Cost kUnreached{kEndless, kEndless};
  const std::pair kind = neighbourhood(arguments, 4);
  const Lattice lattice(arguments, kind.first);
  const std::vector<double> levels = lattice.samples();
  const std::vector<double> markers = lattice.samples(arguments.get("markers", 0).text);
  const Expression* masking = arguments.find("mask");
  const std::vector<double> mask =
      masking != nullptr ? lattice.samples(masking->text) : std::vector(levels.size(), 1.0);
  std::vector costs(levels.size(), kUnreached);
  for (int64_t i = 0; i < lattice.count(); ++i) {
    if (markers[i] != 0 && mask[i] != 0) costs[i] = {nan_as_highest(levels[i]), 0};
  }
  lattice.until_stable(kind.second, [&](int64_t to, int64_t from) {
    if (markers[to] != 0 || mask[to] == 0 || costs[from] == kUnreached) return false;
    const double level = nan_as_highest(levels[to]);
    const Cost cost = level > costs[from].first ? Cost{level, 0} : Cost{costs[from].first, costs[from].second + 1};
    return std::exchange(costs[to], std::min(costs[to], cost)) > cost;
  });
  const auto cost_of = [&](int64_t i) { return costs[i]; };
  std::vector<int64_t> cheapest_first = lattice.all();
  std::ranges::sort(cheapest_first, {}, cost_of);
  std::vector<double> labels(levels.size());
  for (const int64_t i : cheapest_first) {
    if (costs[i] == kUnreached) break;
    labels[i] = markers[i] != 0 ? markers[i] : labels[std::ranges::min(lattice.around(i, kind.second), {}, cost_of)];
  }
  return lattice.result(arguments.image("markers", 0).type(), [&](int64_t i) { return labels[i]; });
}

// By dilation, it is that by erosion of the negated images.
Image reconstruct(const Arguments& arguments) {
  const auto [deep, axes] = neighbourhood(arguments, 8);
  const Lattice lattice(arguments, deep);
  const Type type = arguments.image("mask", 0).type();
  const double sign = arguments.word_or("method", "dilation") == "erosion" ? 1 : -1;
  std::vector<double> mask = lattice.samples(arguments.get("mask", 0).text);
  std::vector<double> eroded = lattice.samples();
  for (int64_t i = 0; i < lattice.count(); ++i) {
    mask[i] = nan_as_highest(sign * mask[i]);
    eroded[i] = std::max(nan_as_highest(sign * store(eroded[i], type)), mask[i]);
  }
  lattice.until_stable(axes, [&](int64_t to, int64_t from) {
    const double value = std::max(eroded[from], mask[to]);
    return std::exchange(eroded[to], std::min(eroded[to], value)) > value;
  });
  return lattice.result(type, [&](int64_t i) { return sign * eroded[i]; });
}

Image local_peaks(const Arguments& arguments) {
  const auto radius = static_cast<int64_t>(arguments.number_or("min_distance", 1, 0));
  const auto z_radius = static_cast<int64_t>(arguments.number_or("z", 0));
  const Lattice lattice(arguments, z_radius > 0);
  const std::vector<double> samples = lattice.samples();
  const double level = arguments.find("level") == nullptr
                           ? -kEndless
                           : store(arguments.measured("level", Arguments::kByName).value, arguments.precision());
  const auto has_higher = [&](int64_t i, const std::vector<int64_t>& others) {
    return std::ranges::any_of(others, [&](int64_t other) { return samples[other] > samples[i]; });
  };
  std::vector<bool> seen(samples.size());
  std::vector<bool> unbeaten(samples.size());
  for (int64_t first = 0; first < lattice.count(); ++first) {
    if (seen[first] || !(samples[first] > level)) continue;
    bool is_summit = !has_higher(first, lattice.around(first, 3, radius, z_radius));
    seen[first] = true;
    for (std::vector plateau{first}; !plateau.empty();) {
      const std::vector<int64_t> neighbours = lattice.around(plateau.back(), 3);
      plateau.pop_back();
      is_summit = is_summit && !has_higher(first, neighbours);
      for (const int64_t other : neighbours) {
        if (samples[other] != samples[first] || seen[other]) continue;
        seen[other] = true;
        plateau.push_back(other);
      }
    }
    unbeaten[first] = is_summit;
  }
  return lattice.result(Type::kU8, [&](int64_t i) {
    const auto comes_first = [&](int64_t other) { return other < i && unbeaten[other]; };
    return unbeaten[i] && std::ranges::none_of(lattice.around(i, 3, radius, z_radius), comes_first) ? 255 : 0;
  });
}

}  // namespace

Operators segmenting_operators() {
  return {{"distance", distance_to_zero},
          {"expand_labels", expand_labels},
          {"watershed", watershed},
          {"reconstruct", reconstruct},
          {"peaks", local_peaks}};
}

}  // namespace dwell::reference
