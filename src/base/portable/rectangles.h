// What is measured in each rectangle of a table, and how one is drawn. NVRTC compiles this file too.
#pragma once

#include "base/portable/numbers.h"
#include "base/portable/sampling.h"

namespace dwell::rectangles {

constexpr const char* kColumnNames = "minimum\tmaximum\tsum\tmean\tx\ty";
constexpr int kColumns = 6;

struct Job {
  sampling::Raster image;  // that is measured, or drawn in
  sampling::Raster places;
  sampling::Raster table;
  unsigned* report;
  int thickness;
};

struct Box {
  int x0, y0, x1, y1;
};

// Rectangle `number`. One that is not whole pixels of the image is reported, and is empty.
template <class Atomics>
DWELL_MATH Box measured_box(const Job& job, int number) {
  const double* row = job.places.row<double>(number);
  bool fits = row[0] + row[2] <= job.image.width && row[1] + row[3] <= job.image.height;
  for (int i = 0; i < 4; ++i) fits = fits && row[i] >= 0 && row[i] == ::rint(row[i]);
  if (!fits) {
    Atomics::raise(*job.report, number + 1U);
    return {};
  }
  return {static_cast<int>(row[0]), static_cast<int>(row[1]), static_cast<int>(row[0] + row[2]),
          static_cast<int>(row[1] + row[3])};
}

// Neighbouring columns of a rectangle, each added from the top.
template <class T, int kCount>
struct Columns {
  using Real = sampling::Real<T>;

  Real least[kCount], greatest[kCount];
  double sums[kCount], moments[kCount];

  DWELL_MATH Columns(const sampling::Raster& image, const Box& box, int x) {
    for (int i = 0; i < kCount; ++i) {
      least[i] = math::infinity<Real>();
      greatest[i] = -math::infinity<Real>();
      sums[i] = moments[i] = 0;
    }
    for (int y = box.y0; y < box.y1; ++y) {
      Real values[kCount];
      for (int i = 0; i < kCount; ++i) values[i] = image.row<T>(y)[x + i];
      for (int i = 0; i < kCount; ++i) {
        least[i] = values[i] < least[i] ? values[i] : least[i];
        greatest[i] = values[i] > greatest[i] ? values[i] : greatest[i];
        sums[i] += values[i];
        moments[i] += static_cast<double>(values[i]) * y;
      }
    }
  }
};

// A rectangle's columns, added from the left.
class Totals {
 public:
  // They start at `x`, and the first `skipped` of them have been added before.
  template <class T, int kCount>
  DWELL_MATH void add(const Columns<T, kCount>& columns, int x, int skipped = 0) {
    for (int i = skipped; i < kCount; ++i) {
      least_ = columns.least[i] < least_ ? columns.least[i] : least_;
      greatest_ = columns.greatest[i] > greatest_ ? columns.greatest[i] : greatest_;
      sum_ += columns.sums[i];
      across_ += columns.sums[i] * (x + i);
      down_ += columns.moments[i];
    }
  }

  DWELL_MATH void write(const Box& box, double* row) const {
    const double nan = measure::not_a_number();
    row[0] = least_ <= greatest_ ? least_ : nan;
    row[1] = least_ <= greatest_ ? greatest_ : nan;
    row[2] = sum_;
    row[3] = sum_ / (static_cast<double>(box.x1 - box.x0) * (box.y1 - box.y0));
    row[4] = sum_ != 0 ? across_ / sum_ : nan;
    row[5] = sum_ != 0 ? down_ / sum_ : nan;
  }

 private:
  double least_ = math::infinity<double>();
  double greatest_ = -math::infinity<double>();
  double sum_ = 0, across_ = 0, down_ = 0;
};

// Calls `fill` with what the image holds of each side of rectangle `number`. That may be empty.
template <class Fill>
DWELL_MATH void for_each_side(const Job& job, int number, const Fill& fill) {
  const double* row = job.places.row<double>(number);
  const double left = ::rint(row[0]);
  const double top = ::rint(row[1]);
  const double right = left + ::rint(row[2]);
  const double bottom = top + ::rint(row[3]);
  if (!(left < right && top < bottom)) return;
  const auto within = [](double place, double low, double high) {
    return place < low ? low : (place < high ? place : high);
  };
  const auto column = [&](double x) { return static_cast<int>(within(within(x, left, right), 0, job.image.width)); };
  const auto line = [&](double y) { return static_cast<int>(within(within(y, top, bottom), 0, job.image.height)); };
  fill(Box{column(left), line(top), column(right), line(top + job.thickness)});
  fill(Box{column(left), line(bottom - job.thickness), column(right), line(bottom)});
  fill(Box{column(left), line(top), column(left + job.thickness), line(bottom)});
  fill(Box{column(right - job.thickness), line(top), column(right), line(bottom)});
}

}  // namespace dwell::rectangles
