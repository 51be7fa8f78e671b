// What the host tells the kernels of tile_curves.cuh. The host and NVRTC both compile this file.
#pragma once

#include "base/portable/tile_curves.h"
#include "cuda/device/layout.h"

namespace dwell::device {

constexpr int kCurveThreads = 256;  // one for each value of a byte
constexpr int kCurveWarps = kCurveThreads / kWarp;

struct CurveArguments {
  curves::Job job;
  unsigned* counts;  // a histogram for each curves::Tile
  int bands;         // of each tile, with a block for each
};

template <class Visit>
constexpr void for_each_pointer(CurveArguments& arguments, const Visit& visit) {
  visit(arguments.job.source.data, kFirstInput);
  visit(arguments.job.curves.data, kResult);
  visit(arguments.counts, kWorkspace);
}

}  // namespace dwell::device
