// Counts the samples of a whole image into bins, each channel by itself. The input has fewer than 2^32 pixels, and the
// result is one row.
#pragma once

namespace dwell::ir {

struct Reduce {
  enum class Kind {
    kHistogram,   // u32; the uniforms are the range's ends
    kPercentile,  // the uniform is the share of the samples, from 0 to 1
    kOtsu,  // of samples wider than 16 bits, a second input's two pixels are the least and the greatest finite one
  };

  Kind kind = Kind::kHistogram;
  int bins = 0;
};

}  // namespace dwell::ir
