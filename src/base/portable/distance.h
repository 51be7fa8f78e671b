// The arithmetic of the distance transform, which is exact in integers. NVRTC compiles this file too.
//
// A pixel's nearest site is found within its row, then within its slice, then within its volume. Along y or z, what the
// step before found for each place of a line is a parabola of squared distances, and the nearest sites are their lower
// envelope (Felzenszwalb and Huttenlocher, 2012). The earlier place wins each tie, and so does the first site in
// reading order.
#pragma once

#include "base/portable/voxels.h"

namespace dwell::nearest {

using voxels::Position;

// A place in a slice: y above x.
using Site = unsigned;
constexpr Site kNoSite = ~0U;

struct Job {
  voxels::Array input, result;
  voxels::Extents extents;
  long long x_weight, y_weight, z_weight;
  long long reach;  // the greatest square that a label crosses
  double scale;
  int x_bits;  // of a Site
  bool expands;

  [[nodiscard]] DWELL_MATH Site site(int x, int y) const { return static_cast<Site>(y) << x_bits | x; }
  [[nodiscard]] DWELL_MATH int x_of(Site site) const { return static_cast<int>(site & ((1U << x_bits) - 1)); }
  [[nodiscard]] DWELL_MATH int y_of(Site site) const { return static_cast<int>(site >> x_bits); }

  // Of the sites at `left` and `right` of a row, either of which may be negative for none.
  [[nodiscard]] DWELL_MATH Site nearer(int x, int y, int left, int right) const {
    const int best = right < 0 || (left >= 0 && x - left <= right - x) ? left : right;
    return best < 0 ? kNoSite : site(best, y);
  }

  // Stores the result for a pixel whose nearest site lies in the slice `z`.
  DWELL_MATH void finish(const Position& at, Site site, int z, long long square) const {
    constexpr long long kExactInFloat = 1 << 24;
    if (expands) {
      result.write(at, site == kNoSite || square > reach ? 0 : input.read({x_of(site), y_of(site), z, at.t}));
    } else if (site != kNoSite && result.bytes == 4 && scale == 1 && square <= kExactInFloat) {
      // A root that is rounded to f64 and then to f32 is the same.
      result.write(at, math::to_bits(math::square_root(static_cast<float>(static_cast<int>(square)))));
    } else {
      const double length =
          site == kNoSite ? math::infinity<double>() : math::square_root(static_cast<double>(square)) * scale;
      result.write(at, result.bytes == 4 ? math::to_bits(static_cast<float>(length)) : math::to_bits(length));
    }
  }
};

struct Parabola {
  long long at_zero;  // its value at the line's first place
  int apex;
  Site site;
};

// Whether `b`, which lies between the other two, is nowhere the nearest. The products have up to 94 bits.
DWELL_MATH bool is_hidden(const Parabola& a, const Parabola& b, const Parabola& c) {
  const long long first = b.at_zero - a.at_zero;
  const long long second = c.at_zero - b.at_zero;
  const long long after = c.apex - b.apex;
  const long long before = b.apex - a.apex;
  const long long low = (first & 0xFFFFFFFF) * after - (second & 0xFFFFFFFF) * before;
  return (first >> 32) * after - (second >> 32) * before + (low >> 32) >= 0;
}

// The pixels along y or z from `start`, which is 0 along that axis.
template <bool kAlongZ>
struct Line {
  const Job& job;
  Position start;

  [[nodiscard]] DWELL_MATH long long weight() const { return kAlongZ ? job.z_weight : job.y_weight; }

  [[nodiscard]] DWELL_MATH Parabola parabola(int place, Site site) const {
    const long long dx = job.x_of(site) - start.x;
    const long long dy = kAlongZ ? job.y_of(site) - start.y : 0;
    const long long along = place;
    return {job.x_weight * (dx * dx) + job.y_weight * (dy * dy) + weight() * (along * along), place, site};
  }

  [[nodiscard]] DWELL_MATH long long square(const Parabola& one, int place) const {
    return one.at_zero + weight() * (place * (place - 2LL * one.apex));
  }

  DWELL_MATH void finish(int place, const Parabola& best) const {
    const Position at{start.x, kAlongZ ? start.y : place, kAlongZ ? place : start.z, start.t};
    job.finish(at, best.site, kAlongZ ? best.apex : start.z, square(best, place));
  }
};

}  // namespace dwell::nearest
