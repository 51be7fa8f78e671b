// The arithmetic of a sweep, on a group of lines that lie side by side in the lanes of vectors.
#pragma once

#include <span>

#include "base/portable/sweep.h"
#include "cpu/routines.h"

namespace dwell::cpu {

struct SweepRoutine {
  int lines;  // of a group
  int64_t scratch_bytes;
  // The sweeps have one length, and all but the last go on.
  void (*run)(std::span<const fourier::Sweep> sweeps, int64_t group, void* scratch);
};

// `real` is f32 or f64.
SweepRoutine find_sweep_routine(const InstructionSet& set, const fourier::Sweep& sweep, SampleType real);

}  // namespace dwell::cpu
