// Moves pixels in ways that a gather does slowly. The first input is the image, and base/portable/sampling.h has the
// arithmetic. A table has an entry for each of the result's columns, and then one for each of its rows.
#pragma once

#include <variant>

#include "base/border.h"
#include "base/image.h"

namespace dwell::ir {

// The image is mirrored along its own axes first. The result has its format. A primitive is always transposed.
struct Orient {
  bool mirror_x = false;
  bool mirror_y = false;
  bool transposed = false;

  [[nodiscard]] Orient then(const Orient& next) const {
    return {mirror_x != (transposed ? next.mirror_y : next.mirror_x),
            mirror_y != (transposed ? next.mirror_x : next.mirror_y), transposed != next.transposed};
  }

  // The orientation tag that has viewers do this.
  [[nodiscard]] int exif() const {
    if (transposed) return mirror_x ? (mirror_y ? 7 : 8) : (mirror_y ? 6 : 5);
    return mirror_y ? (mirror_x ? 3 : 4) : (mirror_x ? 2 : 1);
  }
};

// The second input is a table of the image's columns and rows, in i32. If `linear`, the third has the weights of the
// ones that follow them, in the float type that holds a sample. If not, the result has the image's format.
struct Scale {
  bool linear = false;
};

// Weighted sums of rectangles. The second input is a table of sampling::Span.
struct Area {
  // The weight of a whole column and of a whole row, and the weights of one rectangle added up along each axis.
  enum Uniform { kColumnWeight, kRowWeight, kAcross, kDown, kUniforms };

  bool mean = false;
  bool bins = false;  // the text sets the rectangles' size, so none is small

  // i32 holds the sum of a rectangle's column, and the width of 512 columns in weights. f64 holds the sum of all of it,
  // and 64 bits hold that beside a count of its strips.
  bool narrow = false;
};

// Reads at computed positions. With no further input the uniforms hold a matrix. Otherwise x is the first channel of
// the second input and y the last channel of the last, which have one float type.
struct Warp {
  enum Uniform { kFill, kMatrix };

  bool linear = false;
  Border border = Border::kClamp;
};

struct Resample {
  std::variant<Orient, Scale, Area, Warp> kind;
};

}  // namespace dwell::ir
