// Counts the samples of a whole image into bins, each channel by itself. The input has fewer than 2^32 pixels, and the
// result is one row.
#pragma once

#include <cstdint>

namespace dwell::ir {

struct Reduce {
  enum class Kind {
    kHistogram,   // u32; the uniforms are the range's ends
    kPercentile,  // the uniform is the share of the samples, from 0 to 1
    kOtsu,  // of samples wider than 16 bits, a second input's two pixels are the least and the greatest finite one
    kYen,   // these three likewise: see base/portable/levels.h
    kTriangle,
    kLi,
  };

  // Among those three, or negative.
  [[nodiscard]] int level_rule() const { return static_cast<int>(kind) - static_cast<int>(Kind::kYen); }

  Kind kind = Kind::kHistogram;
  int bins = 0;
  int64_t depth = 1;    // so many slices are counted together, and the result then has one
  bool masked = false;  // only samples count where the last input, which is u8 with as many channels, is not 0
};

}  // namespace dwell::ir
