// A sweep transforms each line of an array along one axis. NVRTC compiles this file too.
//
//   source ▶ read ▶ conjugate ▶ times the chirp ▶ transform ▶ split ▶ its conjugate times the factor ▶ scale ▶ target
#pragma once

#include "base/border.h"

namespace dwell::fourier {

constexpr int kOtherAxes = 4;

// An array, as lines. The distances are in bytes.
struct Lines {
  unsigned char* data;
  long long step;  // within a line
  long long strides[kOtherAxes];
};

// Place i of a sweep is place i - before of the source, which has `length` of them.
struct Extent {
  int before;
  int length;
};

struct Sweep {
  enum class Reads {
    kComplex,
    kReal,
    kPairs,  // two real samples make one complex number, and the transform is split into length + 1 of them
    kHalf,   // length + 1 numbers are merged into `length`, and each of the transform's is two real samples
  };

  Reads reads;
  int length;              // of the complex transform; it has no prime factor over 5
  int kept;                // of each line's results, the first so many are written
  int counts[kOtherAxes];  // of lines
  const void* roots;       // see LineMethod::table
  const void* chirp;       // or null
  Lines source;
  Lines target;  // it may be the source
  Lines factor;  // its data may be null
  bool goes_on;  // only the next sweep wants the results, which are its lines just as they are

  Extent along;
  Extent across[kOtherAxes];
  Border border;
  double fill;

  double sign;  // -1 conjugates the source
  double scale_re, scale_im;

  // The transform of a real image this wide has each result of the columns 0 < x < width / 2 once more, conjugated, at
  // the negated place. 0 if those are not to be written. x is the lines' own axis, or else the first of the others.
  int mirrored_width;
  bool along_x;
  int period;
  int periods[kOtherAxes];  // 1 along an axis that is not transformed
};

struct Line {
  const unsigned char* source;  // null outside a constant border
  const unsigned char* factor;
  unsigned char* target;
  unsigned char* mirror;  // of the results from mirror_first to before mirror_end
  int mirror_first, mirror_end;
};

struct LinePlace {
  int at[kOtherAxes];
};

// Neighbours along the first of the other axes make a group.
DWELL_MATH long long group_count(const Sweep& sweep, int lines) {
  return (sweep.counts[0] + lines - 1LL) / lines * sweep.counts[1] * sweep.counts[2] * sweep.counts[3];
}

DWELL_MATH LinePlace first_of_group(const Sweep& sweep, int lines, unsigned long long group) {
  LinePlace place;
  for (int axis = 0; axis < kOtherAxes; ++axis) {
    const unsigned count = axis == 0 ? (sweep.counts[0] + lines - 1U) / lines : sweep.counts[axis];
    place.at[axis] = static_cast<int>(group < count ? group : group % count);
    group = group < count ? 0 : group / count;
  }
  place.at[0] *= lines;
  return place;
}

DWELL_MATH int negated(int place, int period) { return place == 0 ? 0 : period - place; }

DWELL_MATH Line line_at(const Sweep& sweep, const LinePlace& place) {
  Line line{sweep.source.data, sweep.factor.data, sweep.target.data, sweep.target.data, 0, 0};
  bool present = true;
  for (int axis = 0; axis < kOtherAxes; ++axis) {
    const int at = place.at[axis];
    const int from = fold(at - sweep.across[axis].before, sweep.across[axis].length, sweep.border);
    present = present && from >= 0;
    line.source += (from < 0 ? 0 : from) * sweep.source.strides[axis];
    line.factor += at * sweep.factor.strides[axis];
    line.target += at * sweep.target.strides[axis];
    line.mirror += (sweep.periods[axis] > 1 ? negated(at, sweep.periods[axis]) : at) * sweep.target.strides[axis];
  }
  if (!present) line.source = nullptr;
  const int columns = (sweep.mirrored_width + 1) / 2;
  line.mirror_first = sweep.along_x ? 1 : 0;
  line.mirror_end = sweep.along_x ? columns : (place.at[0] > 0 && place.at[0] < columns ? sweep.kept : 0);
  return line;
}

}  // namespace dwell::fourier
