// What measuring needs to know of the types of samples. NVRTC compiles this file too.
#pragma once

#include "base/portable/fixed_point.h"
#include "base/rank_search.h"

namespace dwell::measure {

template <bool kFirst, class First, class Second>
struct Choice {
  using Type = First;
};
template <class First, class Second>
struct Choice<false, First, Second> {
  using Type = Second;
};
template <bool kFirst, class First, class Second>
using Either = typename Choice<kFirst, First, Second>::Type;

template <class T>
constexpr bool kFloating = static_cast<T>(0.5) != 0;
template <class T>
constexpr bool kSigned = static_cast<T>(-1) < static_cast<T>(1);

template <class T>
DWELL_MATH T highest() {
  if constexpr (kFloating<T>) {
    return math::infinity<T>();
  } else {
    return RankKey<T>::value(2 * RankKey<T>::kTopBit - 1);
  }
}

template <class T>
DWELL_MATH T lowest() {
  return kSigned<T> ? static_cast<T>(-highest<T>() - 1) : T{0};
}

// How far an integer lies above its type's lowest value.
template <class T>
DWELL_MATH unsigned ordinal(T sample) {
  return static_cast<unsigned>(sample) - static_cast<unsigned>(lowest<T>());
}

DWELL_MATH double not_a_number() { return math::from_bits(math::Bits<double>{0x7FF8} << 48); }

// As the language stores a number.
template <class T>
DWELL_MATH T stored_as(double value) {
  if constexpr (kFloating<T>) {
    return static_cast<T>(value);
  } else {
    if (value != value) return 0;
    return value <= lowest<T>() ? lowest<T>() : (value >= highest<T>() ? highest<T>() : static_cast<T>(::rint(value)));
  }
}

template <class First, class Second = First>
struct Pair {
  First first{};
  Second second{};
};

template <class First, class Second>
DWELL_MATH Pair<First, Second> operator+(const Pair<First, Second>& a, const Pair<First, Second>& b) {
  return {a.first + b.first, a.second + b.second};
}

}  // namespace dwell::measure
