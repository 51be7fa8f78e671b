// Comparisons, and the choices that they make. The compiler vectorises these loops, as Highway cannot move a mask
// between lanes of different sizes.
#include <algorithm>
#include <array>
#include <type_traits>

#include "base/portable_math.h"
#include "cpu/routines.h"
#include "cpu/simd/targets.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd/choice_routines.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace dwell::cpu::HWY_NAMESPACE {
namespace {

#include "cpu/simd/vectors.inc"

// `holds(i)` chooses between the last two operands. Their bits are only moved, so types of one size share a routine.
template <class T, class Bits, class Test>
HWY_INLINE void choose_by(const Line& line, const Test& holds) {
  const Bits* HWY_RESTRICT yes = operand<Bits>(line, line.count - 2);
  const Bits* HWY_RESTRICT no = operand<Bits>(line, line.count - 1);
  Bits* HWY_RESTRICT out = static_cast<Bits*>(line.out[0]);
  for_each_sample<sizeof(T)>(line, [&](int64_t i) HWY_ATTR {
    const Bits a = yes[i];
    const Bits b = no[i];
    out[i] = holds(i) ? a : b;
  });
}

template <Op kOp, class T, class Bits>
void compare(const Line& line) {
  choose_by<T, Bits>(line, [a = operand<T>(line, 0), b = operand<T>(line, 1)](int64_t i) HWY_ATTR {
    return kOp == Op::kLess ? a[i] < b[i] : (kOp == Op::kLessEqual ? a[i] <= b[i] : a[i] == b[i]);
  });
}

template <class T, class Bits>
void within(const Line& line) {
  const auto first = static_cast<T>(line.interval.first);
  const auto span = static_cast<T>(line.interval.span);
  const auto mask = static_cast<T>(line.interval.mask);
  choose_by<T, Bits>(line, [=, values = operand<T>(line, 0)](int64_t i)
                               HWY_ATTR { return static_cast<T>((values[i] & mask) - first) <= span; });
}

template <class T, class Bits>
Routine find_choice(const RoutineKey& key) {
  using Alike = std::conditional_t<std::is_integral_v<T>, hwy::MakeUnsigned<T>, T>;
  if constexpr (std::is_integral_v<T> && chooses(Family::kWithin, sizeof(T), sizeof(Bits))) {
    if (key.family == Family::kWithin) return within<Alike, Bits>;
  }
  if constexpr (chooses(Family::kChoose, sizeof(T), sizeof(Bits))) {
    if (key.op == Op::kEqual) return compare<Op::kEqual, Alike, Bits>;
    return key.op == Op::kLess ? compare<Op::kLess, T, Bits> : compare<Op::kLessEqual, T, Bits>;
  }
  return nullptr;
}

}  // namespace

Routine find_choice_routine(const RoutineKey& key) {
  return with_type(key.other, [&]<class T>(T) {
    return with_type(key.lane, [&](auto zero) { return find_choice<T, hwy::UnsignedFromSize<sizeof zero>>(key); });
  });
}

}  // namespace dwell::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
