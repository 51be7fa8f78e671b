// How each Term is read at a pixel, and added to a thread's tally. NVRTC compiles this file too.
#pragma once

#include "base/portable/object_columns.h"
#include "base/portable/tallies.h"

namespace dwell::objects {

// One channel of an image.
template <class Sample>
struct Plane {
  const unsigned char* first;
  long long stride;  // bytes
  unsigned width, height;
  int channels;

  [[nodiscard]] DWELL_MATH const Sample& at(unsigned x, unsigned y) const {
    return reinterpret_cast<const Sample*>(first + y * stride)[static_cast<long long>(x) * channels];
  }
};

// A pixel's part of its object's perimeter: halves of 1 in the low 32 bits, and halves of sqrt(2) in the high ones.
// Border pixels are those that share an edge with something else, and one's length goes by the others round it.
template <class Label>
DWELL_MATH measure::Unsigned outline_at(const Plane<Label>& labels, unsigned x, unsigned y) {
  const Label own = labels.at(x, y);
  const bool far_inside = x >= 2 && y >= 2 && x + 2 < labels.width && y + 2 < labels.height;
  const auto same = [&](int dx, int dy) -> unsigned {
    return (far_inside || (x + dx < labels.width && y + dy < labels.height)) && labels.at(x + dx, y + dy) == own;
  };
  if (own <= 0 || (same(0, -1) && same(0, 1) && same(-1, 0) && same(1, 0))) return 0;
  const auto row = [&](int dy) { return same(-1, dy) << 1 | same(0, dy) << 2 | same(1, dy) << 3; };
  const auto whole_row = [&](int dy) { return same(-2, dy) | row(dy) | same(2, dy) << 4; };
  // A bit for each of the 5x5 pixels round this one, which is bit 12.
  const unsigned object = row(-2) | whole_row(-1) << 5 | whole_row(0) << 10 | whole_row(1) << 15 | row(2) << 20;
  const unsigned border = object & ~(object << 1 & object >> 1 & object << 5 & object >> 5);
  const auto on_border = [&](int bit) { return border >> bit & 1; };
  const unsigned edges = on_border(7) + on_border(11) + on_border(13) + on_border(17);
  const unsigned corners = on_border(6) + on_border(8) + on_border(16) + on_border(18);
  constexpr measure::Unsigned kDiagonal = 1ULL << 32;
  if (edges == 0) return corners == 2 ? 2 * kDiagonal : 0;
  if (edges == 1) return corners == 3 ? 2 * kDiagonal : (corners == 1 || corners == 2 ? kDiagonal + 1 : 0);
  return edges <= 3 && corners <= 2 ? 2 : 0;
}

// Of whole numbers of up to 64 bits, with or without a sign.
struct WideSum {
  measure::Long high = 0;
  measure::Long low = 0;

  template <class Atomics, class Whole>
  DWELL_MATH void add(Whole term, const measure::FixedPoint& /*total*/) {
    high += static_cast<measure::Long>(term >> 32);
    low += static_cast<unsigned>(term);
  }

  template <class Atomics>
  DWELL_MATH void merge(const WideSum& other, const measure::FixedPoint& /*total*/) {
    high += other.high;
    low += other.low;
  }

  template <class Atomics>
  DWELL_MATH void commit(const measure::FixedPoint& total) const {
    total.add<Atomics>(high, 32);
    total.add<Atomics>(low);
  }

  template <class Function>
  DWELL_MATH void for_each_field(const Function& function) {
    function(high);
    function(low);
  }
};

// One total of each object, by the number of its row.
struct TermTotals {
  measure::Unsigned* words;
  int row_words;
  Place place;

  DWELL_MATH measure::FixedPoint operator[](unsigned number) const {
    return place.in(words + static_cast<long long>(number - 1) * row_words);
  }
};

template <class Sample>
constexpr bool kIsWhole = static_cast<Sample>(1) / 2 == 0;

template <Term kTerm, class Sample>
DWELL_MATH auto empty_sum() {
  if constexpr (kTerm == Term::kLeast || kTerm == Term::kGreatest) {
    return measure::Extreme<kTerm == Term::kLeast, double>{};
  } else if constexpr (!kIsWhole<Sample>) {
    return measure::FloatSum{};
  } else if constexpr (kTerm == Term::kSample || (kTerm == Term::kSquare && sizeof(Sample) <= 2)) {
    return measure::WholeSum<measure::Long>{};
  } else {
    return WideSum{};
  }
}

// A term of some of one object's pixels, in one thread's hands. Terms that read no samples take the labels for them.
template <Term kTerm, class Sample>
struct TermTally {
  decltype(empty_sum<kTerm, Sample>()) sum{};
  unsigned label = 0;  // the number of its row

  DWELL_MATH static auto read(const Plane<Sample>& plane, unsigned x, unsigned y) {
    if constexpr (kTerm == Term::kOutline) {
      return outline_at(plane, x, y);
    } else {
      return plane.at(x, y);
    }
  }

  // `value` is what `read` gave.
  template <class Atomics, class Value>
  DWELL_MATH void add(Value value, unsigned x, unsigned y, const TermTotals& totals) {
    const measure::FixedPoint total = totals[label];
    const unsigned position = kTerm == Term::kXX || kTerm == Term::kTimesX ? x : y;
    if constexpr (kTerm == Term::kLeast || kTerm == Term::kGreatest) {
      sum.add(value);
    } else if constexpr (kTerm == Term::kOutline || kTerm == Term::kSample) {
      sum.template add<Atomics>(value, total);
    } else if constexpr (kTerm == Term::kXX || kTerm == Term::kXY || kTerm == Term::kYY) {
      sum.template add<Atomics>(measure::Long{kTerm == Term::kYY ? y : x} * position, total);
    } else if constexpr (!kIsWhole<Sample>) {
      add_product<Atomics>(value, kTerm == Term::kSquare ? static_cast<double>(value) : position, total);
    } else if constexpr (kTerm == Term::kSquare) {
      sum.template add<Atomics>(static_cast<measure::Unsigned>(value) * value, total);
    } else {
      sum.template add<Atomics>(measure::Long{value} * position, total);
    }
  }

  template <class Atomics>
  DWELL_MATH void merge(const TermTally& other, const TermTotals& totals) {
    sum.template merge<Atomics>(other.sum, totals[other.label]);
  }

  template <class Atomics>
  DWELL_MATH void commit(const TermTotals& totals) const {
    if (label != 0) sum.template commit<Atomics>(totals[label]);
  }

  template <class Function>
  DWELL_MATH void for_each_measure(const Function& function) {
    sum.for_each_field(function);
  }

 private:
  template <class Atomics>
  DWELL_MATH void add_product(double a, double b, const measure::FixedPoint& total) {
    if (measure::leaves_range(a, b)) return measure::FixedPoint::add_product<Atomics>(total, a, b);
    sum.template add<Atomics>(a * b, total);
    if (const double error = measure::product_error(a, b); error != 0) sum.template add<Atomics>(error, total);
  }
};

}  // namespace dwell::objects
