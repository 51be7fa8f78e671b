// The curves of an image's tiles: one kernel counts, and one cumulates.
#pragma once

#include "cuda/device/block_sums.cuh"
#include "cuda/device/scalar.cuh"
#include "cuda/device/tile_curves_layout.h"

namespace dwell::device {

// A warp takes whole rows. It counts bytes in a table of its own in shared memory, and wider samples in the workspace.
template <class T>
DWELL_INLINE void count_tiles(const CurveArguments& arguments) {
  constexpr int kBins = curves::kBins<T>;
  constexpr bool kShared = kBins == kCurveThreads;
  constexpr int kAtOnce = 8;  // loads that a lane has on their way
  const curves::Job& job = arguments.job;
  const int number = blockIdx.x / arguments.bands;
  const curves::Tile<T> tile(job, number);
  const int warp = threadIdx.x / kWarp;
  const int lane = threadIdx.x % kWarp;
  unsigned* const totals = arguments.counts + static_cast<long long>(number) * kBins;
  unsigned* const tables = reinterpret_cast<unsigned*>(shared_memory());
  if constexpr (kShared) {
    for (int i = 0; i < kCurveWarps; ++i) tables[i * kBins + threadIdx.x] = 0;
    __syncthreads();
  }
  unsigned* const counts = kShared ? tables + warp * kBins : totals;
  const int inner = tile.inner_width();
  for (int y = blockIdx.x % arguments.bands * kCurveWarps + warp; y < job.tile_height;
       y += arguments.bands * kCurveWarps) {
    const T* row = tile.row(y);
    for (int x = lane; x < inner; x += kAtOnce * kWarp) {
      unsigned samples[kAtOnce];
#pragma unroll
      for (int i = 0; i < kAtOnce; ++i)
        samples[i] = x + i * kWarp < inner ? row[(tile.left() + x + i * kWarp) * job.channels] : 0;
#pragma unroll
      for (int i = 0; i < kAtOnce; ++i) {
        if (x + i * kWarp < inner) atomicAdd(counts + samples[i], 1U);
      }
    }
    for (int x = inner + lane; x < job.tile_width; x += kWarp) atomicAdd(counts + row[tile.offset(x)], 1U);
  }
  if constexpr (kShared) {
    __syncthreads();
    unsigned count = 0;
    for (int i = 0; i < kCurveWarps; ++i) count += tables[i * kBins + threadIdx.x];
    if (count != 0) atomicAdd(totals + threadIdx.x, count);
  }
}

// A block for each curve, whose threads take neighbouring bins in turns.
template <class T>
DWELL_INLINE void cumulate_tiles(const CurveArguments& arguments) {
  constexpr int kBins = curves::kBins<T>;
  constexpr int kEach = kBins == kCurveThreads ? 1 : 16;
  const curves::Job& job = arguments.job;
  const curves::Tile<T> tile(job, blockIdx.x);
  const unsigned* counts = arguments.counts + static_cast<long long>(blockIdx.x) * kBins;
  unsigned all = 0;
  for (int bin = threadIdx.x; bin < kBins; bin += kCurveThreads) all += job.kept(counts[bin]);
  all = block_sum<kCurveThreads>(all);
  unsigned earlier_turns = 0;
  for (int first = threadIdx.x * kEach; first < kBins; first += kCurveThreads * kEach) {
    unsigned own = 0;
    for (int bin = first; bin < first + kEach; ++bin) own += job.kept(counts[bin]);
    unsigned so_far = earlier_turns + sum_before(own);
    earlier_turns += block_sum<kCurveThreads>(own);
    for (int bin = first; bin < first + kEach; ++bin) tile.write(bin, so_far += job.kept(counts[bin]), all);
  }
}

}  // namespace dwell::device
