// Fourier transforms, and correlation by them. Its launch is not a stack: it has one view of each whole array.
#pragma once

#include <string>

#include "base/axes.h"
#include "base/border.h"

namespace dwell::ir {

// The inputs are an image, a table of base/fourier_line.h for each of `axes`, and for kCorrelate a kSpectrum. All
// have one float type. The one uniform is the value of a constant border.
struct Fourier {
  enum class Task {
    kForward,    // of one real channel or of two, to two
    kInverse,    // likewise
    kSpectrum,   // of each real channel, extended to `lengths`: columns 0 to lengths.x / 2, the channels side by side
    kCorrelate,  // each real channel, extended to `lengths`, with the kernel that has this spectrum
  };

  Task task = Task::kForward;
  PerAxis source;                  // the image's extents
  PerAxis result;                  // its extents; for kSpectrum, as if each channel were one complex number
  PerAxis lengths{1, 1, 1, 1, 1};  // of the transform along x, y and z; 1 for none
  PerAxis before{};                // how far the image is extended to the left, upwards and to the front
  Border border = Border::kConstant;
  bool turned = false;  // the image is mirrored along x, y and z first

  [[nodiscard]] bool filters() const { return task == Task::kSpectrum || task == Task::kCorrelate; }
  [[nodiscard]] bool is_real() const { return filters() || source.c == 1; }

  // In the order of their transforms. If all have a length of 1, one such axis stands for them.
  [[nodiscard]] Axes axes() const {
    std::string letters;
    for (const Axis axis : {Axis::kX, Axis::kY, Axis::kZ}) {
      if (lengths[axis] > 1) letters += letter(axis);
    }
    return Axes(!letters.empty() ? letters : (source.x == 1 ? "x" : (source.y == 1 ? "y" : "z")));
  }
};

}  // namespace dwell::ir
