// What the host tells the kernel of a sweep. The host and NVRTC both compile this file.
#pragma once

#include "base/portable/sweep.h"

namespace dwell::device {

constexpr int kSweepThreads = 256;

// Where an element of a line lies. The gaps spread any stride that is a power of two over the banks.
constexpr unsigned spaced_element(unsigned i) { return i + (i >> 4) + (i >> 8); }

// A block takes a group of lines.
struct SweepArguments {
  fourier::Sweep sweep;
  unsigned char* long_lines;  // one for each block, where shared memory has no room for a line
  long long first_group;
  unsigned lines;                       // of a group
  unsigned line_threads;                // that share a line
  unsigned pitch;                       // elements from one line to the next
  unsigned twos, threes, fives;         // the length's factors
  bool aligned_source, aligned_target;  // to complex numbers; a caller's image may be so only to its samples
};

}  // namespace dwell::device
