// Highway compiles this file once for each instruction set.
#include "cpu/routines.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

#include "base/error.h"
#include "base/portable_math.h"
#include "base/samples.h"
#include "cpu/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/routines.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace dwell::cpu::HWY_NAMESPACE {

// In simd/, as files of their own so that they compile side by side.
Routine find_choice_routine(const RoutineKey& key);
Routine find_integer_routine(const RoutineKey& key);
Routine find_median_routine(const RoutineKey& key);
Routine find_sum_routine(const RoutineKey& key);
Routine find_tally_routine(const RoutineKey& key);

namespace {

// The others build on this one.
#include "cpu/simd/vectors.inc"

// The families of routines.
#include "cpu/simd/arithmetic.inc"
#include "cpu/simd/moves.inc"
#include "cpu/simd/running.inc"
#include "cpu/simd/tables.inc"
#include "cpu/simd/windows.inc"

// These only move samples, so types of one size share them. A table of floats has a faster routine.
template <class T>
Routine find_move(const RoutineKey& key) {
  using Bits = hwy::UnsignedFromSize<sizeof(T)>;
  using Entry = std::conditional_t<std::is_same_v<T, float>, T, Bits>;
  const bool single = key.other == SampleType::kF32;
  if (key.family == Family::kSplit || key.family == Family::kMerge) return find_interleaving<Bits>(key);
  if (key.family == Family::kEither) return copy<Bits>;
  if (key.family == Family::kParity) return parity<Bits>;
  if (key.family == Family::kConvert) return find_conversion<T>(key.other);
  if (key.family == Family::kTable) return single ? look_up<float, Entry> : look_up<double, Entry>;
  return nullptr;
}

template <class T>
Routine find_for(const RoutineKey& key) {
  if (key.family == Family::kByteTable) return look_up_bytes;
  if (key.family == Family::kSum && !info(key.other).integer) return find_sum_routine(key);
  if (key.family == Family::kTally) return find_tally_routine(key);
  if (key.family == Family::kChoose || key.family == Family::kWithin) return find_choice_routine(key);
  if (key.family == Family::kExtreme) return find_extreme<T>(key);
  if (key.family == Family::kMedian || key.family == Family::kSort || key.family == Family::kMiddle ||
      key.family == Family::kNine || key.family == Family::kHistograms || key.family == Family::kHuang)
    return find_median_routine(key);
  if constexpr (sizeof(T) > 1) {
    // Integers may wrap round on the way.
    using Total = std::conditional_t<std::is_integral_v<T>, hwy::MakeUnsigned<T>, T>;
    if (key.family == Family::kRowSum) return find_row_sum<Total>(key.other);
    if (key.family == Family::kColumnSum) return find_column_sum<Total>(key.other);
  }
  if constexpr (std::is_floating_point_v<T>) {
    if (key.family == Family::kDistance) return by_vectors<Op::kSubtract, T>;
    return key.family == Family::kArithmetic ? find_arithmetic<T>(key.op) : nullptr;
  }
  return find_integer_routine(key);
}

}  // namespace

Routine find_routine(const RoutineKey& key) {
  if (const Routine routine = find_sampling(key)) return routine;
  Routine routine = with_any_type(key.lane, [&](auto zero) { return find_move<decltype(zero)>(key); });
  if (routine == nullptr) routine = with_type(key.lane, [&](auto zero) { return find_for<decltype(zero)>(key); });
  if (routine == nullptr) bug("the CPU has no such routine");
  return routine;
}

}  // namespace dwell::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "base/platform/simd_targets.h"

namespace dwell::cpu {

InstructionSet best_instruction_set(const std::string& cap) {
  struct Candidate {
    const char* name;
    int64_t target;
    Routine (*find)(const RoutineKey&);
  };
  const std::array<Candidate, 4> candidates{{{"avx3", HWY_AVX3, HWY_CHOOSE_AVX3(find_routine)},
                                             {"avx2", HWY_AVX2, HWY_CHOOSE_AVX2(find_routine)},
                                             {"sse4", HWY_SSE4, HWY_CHOOSE_SSE4(find_routine)},
                                             {"baseline", ~int64_t{0}, HWY_STATIC_DISPATCH(find_routine)}}};
  bool allowed = cap.empty();
  for (const Candidate& candidate : candidates) {
    allowed = allowed || cap == candidate.name;
    if (allowed && candidate.find != nullptr && (platform::simd_targets() & candidate.target) != 0) {
      return {candidate.name, candidate.find};
    }
  }
  fail(DWELL_ERROR_ARGUMENT, "DWELL_CPU_TARGET is '{}', but must be avx3, avx2, sse4 or baseline", cap);
}

}  // namespace dwell::cpu
#endif
