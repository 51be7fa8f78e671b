// A whole array of one channel, whose type is known only at run time. NVRTC compiles this file too.
#pragma once

#include "base/portable_math.h"

namespace dwell::voxels {

using Bits = unsigned long long;

struct Position {
  int x, y, z, t;
};

// Of an array with at most 2^31 - 1 samples.
struct Extents {
  int width, height, depth, frames;

  [[nodiscard]] DWELL_MATH int rows() const { return height * depth * frames; }
  [[nodiscard]] DWELL_MATH int count() const { return width * rows(); }

  // These two count in reading order.
  [[nodiscard]] DWELL_MATH int row_of(const Position& at) const { return (at.t * depth + at.z) * height + at.y; }
  [[nodiscard]] DWELL_MATH int index_of(const Position& at) const { return row_of(at) * width + at.x; }

  [[nodiscard]] DWELL_MATH Position in_row(int row, int x) const {
    const int slice = row / height;
    return {x, row % height, slice % depth, slice / depth};
  }

  [[nodiscard]] DWELL_MATH Position position_of(int index) const { return in_row(index / width, index % width); }

  [[nodiscard]] DWELL_MATH bool holds(const Position& at) const {
    return at.x >= 0 && at.x < width && at.y >= 0 && at.y < height && at.z >= 0 && at.z < depth;
  }
};

struct Array {
  unsigned char* data;
  long long y, z, t;  // strides; 0 where one serves all
  int bytes;          // of a sample

  // Calls visit(a pointer to the samples of that row, as unsigned integers).
  template <class Visit>
  DWELL_MATH void with_row(const Position& at, const Visit& visit) const {
    unsigned char* row = data + at.y * y + at.z * z + at.t * t;
    if (bytes == 1) {
      visit(row);
    } else if (bytes == 4) {
      visit(reinterpret_cast<unsigned*>(row));
    } else if (bytes == 2) {
      visit(reinterpret_cast<unsigned short*>(row));
    } else {
      visit(reinterpret_cast<Bits*>(row));
    }
  }

  [[nodiscard]] DWELL_MATH Bits read(const Position& at) const {
    Bits bits = 0;
    with_row(at, [&](const auto* row) { bits = row[at.x]; });
    return bits;
  }

  DWELL_MATH void write(const Position& at, Bits bits) const {
    with_row(at, [&]<class T>(T* row) { row[at.x] = static_cast<T>(bits); });
  }
};

}  // namespace dwell::voxels
