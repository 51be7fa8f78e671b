// What a pass costs a GPU, in instructions for one pixel.
#pragma once

#include <algorithm>

#include "plan/pass.h"

namespace dwell::cuda {

// What plans and kernels depend on. Architectures with equal options share theirs.
struct Options {
  bool strips = true;
  bool halves = true;   // the GPU does binary16 at full rate
  bool doubles = true;  // and f64 at half rate; most do it at 1/32 or 1/64
  bool shorts = true;   // it picks among pairs of u16 in one instruction
  bool masks = true;    // a lane has the pixels to fill a register with bytes
  bool bytes = true;    // and in one it rounds, saturates and packs two floats as u8

  auto operator<=>(const Options&) const = default;
};

constexpr double kPerByte = 10;  // what a GPU can issue while its memory moves a byte
constexpr double kPerAtomic = 200;
constexpr double kSlowDouble = 32;

// `work`, or what its f64 arithmetic takes where that is longer.
inline double with_doubles(const plan::Pass& pass, const Options& options, double work) {
  double wide = 0;
  for (const ir::Node& node : pass.nodes)
    wide += !options.doubles && node.held_as() == SampleType::kF64 ? plan::work_of(pass.nodes, node) : 0;
  return std::max(work, kSlowDouble * wide);
}

// Arithmetic and memory mostly hide each other. `slowness` is the memory's.
inline double overlapped(double arithmetic, const plan::Pass& pass, double slowness = 1) {
  constexpr double kPerLaunch = 8;
  const double memory = slowness * kPerByte * (pass.bytes_read() + pass.bytes_written());
  return std::max(arithmetic, memory) + 0.3 * std::min(arithmetic, memory) + kPerLaunch;
}

}  // namespace dwell::cuda
