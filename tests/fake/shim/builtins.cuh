// What NVRTC gives a generated kernel without an include, for the host compiler. The kernel is compiled with
// little or no optimisation, so macros stand where a wrapper would cost a call.
#pragma once

#include "arithmetic.cuh"
#include "atomics.cuh"

#define __device__
#define __global__
#define __forceinline__ inline
#define __noinline__ __attribute__((noinline))
#define __launch_bounds__(...)

#define threadIdx (::dwell::warp::thread_index)
#define blockIdx (::dwell::warp::block_index)
#define gridDim (::dwell::warp::grid_size)

#define __syncthreads() ::dwell::warp::barrier(__LINE__)
#define __syncwarp() ::dwell::warp::ballot(~0U, false, __LINE__)
#define __ballot_sync(mask, vote) ::dwell::warp::ballot(mask, (vote) != 0, __LINE__)
#define __any_sync(mask, vote) (__ballot_sync(mask, vote) != 0)
#define __all_sync(mask, vote) (__ballot_sync(mask, !(vote)) == 0)
#define __popc __builtin_popcount
#define __ffs __builtin_ffs
#define __shfl_xor_sync(mask, value, bits) __shfl_sync(mask, value, static_cast<int>(threadIdx.x % 32) ^ (bits))
#define __shfl_sync(mask, value, lane) \
  ::dwell::warp::shuffle_as(mask, value, (lane) - static_cast<int>(threadIdx.x % 32), __LINE__)
#define __shfl_up_sync(mask, value, delta) ::dwell::warp::shuffle_as(mask, value, -static_cast<int>(delta), __LINE__)
#define __shfl_down_sync(mask, value, delta) ::dwell::warp::shuffle_as(mask, value, static_cast<int>(delta), __LINE__)

inline int __clz(unsigned word) { return word == 0 ? 32 : __builtin_clz(word); }

inline unsigned __brev(unsigned word) {
  unsigned reversed = 0;
  for (int bit = 0; word != 0; ++bit, word >>= 1) reversed |= (word & 1) << (31 - bit);
  return reversed;
}

namespace dwell::warp {

template <class T>
T shuffle_as(unsigned mask, T value, int offset, int line) {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8);
  if constexpr (sizeof(T) == 4) {
    return __builtin_bit_cast(T,
                              static_cast<unsigned>(shuffle(mask, __builtin_bit_cast(unsigned, value), offset, line)));
  } else {
    return __builtin_bit_cast(T, shuffle(mask, __builtin_bit_cast(unsigned long long, value), offset, line));
  }
}

template <auto kKernel>
struct EntryOf;

template <class Arguments, void (*kKernel)(Arguments)>
struct EntryOf<kKernel> {
  static void run(const void* arguments) { kKernel(*static_cast<const Arguments*>(arguments)); }
  static constexpr Entry kEntry{run, sizeof(Arguments)};
};

}  // namespace dwell::warp
