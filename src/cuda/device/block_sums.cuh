// Sums over the threads of a block. Every thread must call these, and they use the start of shared memory.
#pragma once

#include "base/portable/bins.h"
#include "cuda/device/intrinsics.cuh"
#include "cuda/device/layout.h"

namespace dwell::device {

// The value of the lane whose number differs from this one's in `bits`.
template <class Number>
DWELL_INLINE Number exchanged(Number value, int bits) {
  return __shfl_xor_sync(~0U, value, bits);
}

DWELL_INLINE measure::Split exchanged(measure::Split value, int bits) {
  return {exchanged(value.score, bits), exchanged(value.bin, bits)};
}

template <class First, class Second>
DWELL_INLINE measure::Pair<First, Second> exchanged(measure::Pair<First, Second> value, int bits) {
  return {exchanged(value.first, bits), exchanged(value.second, bits)};
}

// Of item(first) and those after it. kCount is a power of two.
template <int kCount, class Items>
DWELL_INLINE auto added_in_pairs(const Items& item, int first = 0) {
  if constexpr (kCount == 1) {
    return item(first);
  } else {
    return added_in_pairs<kCount / 2>(item, first) + added_in_pairs<kCount / 2>(item, first + kCount / 2);
  }
}

// Added in pairs.
template <int kThreads, class Total>
DWELL_INLINE Total block_sum(Total own) {
  constexpr int kWarps = kThreads / kWarp;
  auto* warps = reinterpret_cast<Total*>(shared_memory());
#pragma unroll
  for (int bit = 1; bit < kWarp; bit *= 2) own = own + exchanged(own, bit);
  if (threadIdx.x % kWarp == 0) warps[threadIdx.x / kWarp] = own;
  __syncthreads();
  own = warps[threadIdx.x % kWarps];
  __syncthreads();
#pragma unroll
  for (int bit = 1; bit < kWarps; bit *= 2) own = own + exchanged(own, bit);
  return own;
}

// Of the threads before this one, for sums whose order does not matter.
template <class Total>
DWELL_INLINE Total sum_before(Total own) {
  auto* warps = reinterpret_cast<Total*>(shared_memory());
  Total before{};
#pragma unroll
  for (int bit = 1; bit < kWarp; bit *= 2) {
    const Total other = exchanged(own, bit);
    if ((threadIdx.x & bit) != 0) before = before + other;
    own = own + other;
  }
  if (threadIdx.x % kWarp == 0) warps[threadIdx.x / kWarp] = own;
  __syncthreads();
  for (unsigned warp = 0; warp < threadIdx.x / kWarp; ++warp) before = before + warps[warp];
  __syncthreads();
  return before;
}

// True in the block that is last to call it, which then sees all that the others wrote before they did. `finished` is
// zero at first, and again afterwards.
DWELL_INLINE bool is_last_block(unsigned* finished) {
  auto* ticket = reinterpret_cast<unsigned*>(shared_memory());
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) {
    *ticket = atomicInc(finished, gridDim.x - 1);
    __threadfence();
  }
  __syncthreads();
  const bool last = *ticket == gridDim.x - 1;
  __syncthreads();
  return last;
}

}  // namespace dwell::device
