#include "cli/formats/reduced_copy.h"

#include <algorithm>
#include <cmath>

namespace dwell::cli {
namespace {

// The mean of the colour channels.
double grey_at(const Frame& frame, int64_t x, int64_t y) {
  const Shape& shape = frame.shape();
  const int colours = shape.channels >= 3 ? 3 : 1;
  double sum = 0;
  for (int channel = 0; channel < colours; ++channel)
    sum += frame.sample((y * shape.width + x) * shape.channels + channel);
  return sum / colours;
}

// The pixels of a large side that one pixel of a small side stands for.
struct Footprint {
  Footprint(int64_t index, int64_t small, int64_t large) {
    // A whole factor leaves a part of a block at the end, or drops it.
    const int64_t factor = (large + small / 2) / small;
    const bool whole = large / factor == small || (large + factor - 1) / factor == small;
    first = whole ? index * factor : index * large / small;
    end = std::min(whole ? first + factor : (index + 1) * large / small, large);
  }

  int64_t middle() const { return (first + end) / 2; }

  int64_t first;
  int64_t end;
};

double mean_of(const Frame& frame, const Footprint& columns, const Footprint& rows) {
  double sum = 0;
  for (int64_t y = rows.first; y < rows.end; ++y) {
    for (int64_t x = columns.first; x < columns.end; ++x) sum += grey_at(frame, x, y);
  }
  return sum / static_cast<double>((rows.end - rows.first) * (columns.end - columns.first));
}

// Running sums over pairs of values, by Welford's method.
struct Agreement {
  void add(double a, double b) {
    if (!std::isfinite(a) || !std::isfinite(b)) return;
    ++count;
    const double step_a = a - mean_a;
    const double step_b = b - mean_b;
    mean_a += step_a / count;
    mean_b += step_b / count;
    spread_a += step_a * (a - mean_a);
    spread_b += step_b * (b - mean_b);
    covariance += step_a * (b - mean_b);
    error += (a - b) * (a - b);
  }

  // The limits leave room for other filters than a box, and for JPEG. Other samples may be on another scale.
  bool is_close(bool same_scale) const {
    if (spread_a == 0 || spread_b == 0) return false;
    return same_scale ? error <= std::max(spread_a, spread_b) / 3 : covariance >= 0.95 * std::sqrt(spread_a * spread_b);
  }

  double count = 0;
  double mean_a = 0;
  double mean_b = 0;
  double spread_a = 0;
  double spread_b = 0;
  double covariance = 0;
  double error = 0;
};

}  // namespace

bool has_reduced_sides(const Shape& small, const Shape& large) {
  if (small.width > (large.width + 1) / 2 || small.height > (large.height + 1) / 2) return false;
  if (small.width == large.width || small.height == large.height) return false;

  // Each side may be rounded either way.
  return (small.width - 1) * large.height < (small.height + 1) * large.width &&
         (small.height - 1) * large.width < (small.width + 1) * large.height;
}

std::optional<bool> shows_same_picture(const Frame& small, const Frame& large) {
  const Shape& shape = small.shape();
  std::array<Agreement, 3> ways{};
  for (int64_t y = 0; y < shape.height; ++y) {
    const Footprint rows(y, shape.height, large.shape().height);
    for (int64_t x = 0; x < shape.width; ++x) {
      const Footprint columns(x, shape.width, large.shape().width);
      const double value = grey_at(small, x, y);
      ways[0].add(value, mean_of(large, columns, rows));
      ways[1].add(value, grey_at(large, columns.first, rows.first));
      ways[2].add(value, grey_at(large, columns.middle(), rows.middle()));
    }
  }
  if (ways[0].spread_a == 0 && ways[0].error == 0) return std::nullopt;

  // A thumbnail of deeper samples is stretched to u8.
  const bool same_scale = shape.type == large.shape().type;
  if (!same_scale && shape.type != Type::kU8) return false;
  return std::ranges::any_of(ways, [&](const Agreement& way) { return way.is_close(same_scale); });
}

}  // namespace dwell::cli
