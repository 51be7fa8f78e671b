// Exact sums of an object's intensities, of which there are fewer than 2^31. NVRTC compiles this file too.
#pragma once

#include "base/portable/tallies.h"

namespace dwell::objects {

// A thread's sum of samples below 2^kHigh that are multiples of 2^kLow, and the Total that all threads share. Zero
// bytes make an empty one of either.
template <class Sum, int kLow, int kHigh>
struct SumWithTotal : Sum {
  struct Total {
    static constexpr int kFirst = measure::FixedFormat::between(kLow, kHigh + 31, false).first;
    static constexpr int kDigits = measure::FixedFormat::between(kLow, kHigh + 31, false).digits;
    static constexpr bool kInfinities = kLow < 0;

    measure::Unsigned words[kDigits + kInfinities];

    DWELL_MATH operator measure::FixedPoint() const {
      return {const_cast<measure::Unsigned*>(words), 1, {kFirst, kDigits, kInfinities}};
    }
    [[nodiscard]] DWELL_MATH double rounded() const { return measure::rounded<kDigits>(*this); }
  };
};

using IntegerSum = SumWithTotal<measure::WholeSum<long long>, 0, 31>;  // the sum of u32 fits too, as it has no sign

template <class Sample>
struct SumFor {
  using Type = IntegerSum;
};

template <>
struct SumFor<float> {
  using Type = SumWithTotal<measure::FloatSum, -149, 128>;
};

template <>
struct SumFor<double> {
  using Type = SumWithTotal<measure::FloatSum, -1074, 1024>;
};

template <class Sample>
using SumOf = typename SumFor<Sample>::Type;

}  // namespace dwell::objects
