#pragma once

#include "cuda/device/alarm_layout.h"
#include "cuda/device/scalar.cuh"

namespace dwell::device {

DWELL_INLINE bool has_flag(const AlarmArguments& arguments, long long piece) {
  constexpr int kLength = sizeof(Flags);
  const long long y = piece / arguments.pieces_across;
  if (y >= arguments.flags.height) return false;
  const int x = static_cast<int>(piece - y * arguments.pieces_across) * kLength;
  const int count = min(arguments.flags.width - x, kLength);
  const u8* start = arguments.flags.data + y * arguments.flags.stride + x;
  if (count == kLength && reinterpret_cast<unsigned long long>(start) % kLength == 0) {
    const Flags all = *reinterpret_cast<const Flags*>(start);
    return (all.first | all.second) != 0;
  }
  unsigned any = 0;
  for (int i = 0; i < count; ++i) any |= start[i];
  return any != 0;
}

// The report is across the bus, so a warp writes it at most once.
DWELL_INLINE void raise_alarm(const AlarmArguments& arguments) {
  const bool found = has_flag(arguments, static_cast<long long>(blockIdx.x) * kBlockThreads + threadIdx.x);
  if (__any_sync(~0U, found) && threadIdx.x % kWarp == 0) *arguments.report = 1;
}

}  // namespace dwell::device
