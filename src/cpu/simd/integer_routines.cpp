// Arithmetic in integer lanes. A lane holds the operands and the result, so where bits only carry upwards, the unsigned
// routine serves the signed type too.
#include <algorithm>
#include <array>
#include <limits>
#include <type_traits>

#include "base/portable_math.h"
#include "cpu/routines.h"
#include "cpu/simd/targets.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd/integer_routines.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace dwell::cpu::HWY_NAMESPACE {
namespace {

#include "cpu/simd/vectors.inc"

template <class T>
constexpr int kBits = 8 * sizeof(T);

template <class T>
HWY_INLINE Vector<T> all(int64_t value) {
  return hn::Set(Tag<T>{}, static_cast<T>(value));
}

// Stores `result` of a vector from each operand.
template <class T, int kCount, class Result>
HWY_INLINE void for_each_vector(const Line& line, const Result& result) {
  std::array<const T*, kCount> in;
  for (int k = 0; k < kCount; ++k) in[k] = operand<T>(line, k);
  T* out = static_cast<T*>(line.out[0]);
  Fetcher fetcher = fetcher_for<T>(line);
#pragma GCC unroll 2
  for (int64_t i = 0, length = line.length; i < length; i += kLanes<T>) {
    fetcher.step();
    Vector<T> v[kCount];
    for (int k = 0; k < kCount; ++k) v[k] = load_once(in[k] + i);
    store(result(v), out + i);
  }
}

// No processor multiplies bytes, so they go in pairs.
template <class T>
HWY_INLINE Vector<T> times(Vector<T> a, Vector<T> b) {
  if constexpr (sizeof(T) > 1) {
    return hn::Mul(a, b);
  } else if constexpr (kLanes<T> == 1) {
    return all<T>(hn::GetLane(a) * hn::GetLane(b));
  } else {
    const auto first = hn::BitCast(Tag<uint16_t>{}, a);
    const auto second = hn::BitCast(Tag<uint16_t>{}, b);
    const auto low = hn::And(hn::Mul(first, second), all<uint16_t>(0xFF));
    const auto high = hn::Mul(hn::ShiftRight<8>(first), hn::And(second, all<uint16_t>(0xFF00)));
    return hn::BitCast(Tag<T>{}, hn::Or(low, high));
  }
}

template <Op kOp, class T>
void wrapping(const Line& line) {
  constexpr int kCount = kOp == Op::kNegate ? 1 : (kOp == Op::kFma ? 3 : 2);
  for_each_vector<T, kCount>(line, [](const Vector<T>* v) HWY_ATTR {
    if constexpr (kOp == Op::kNegate) return hn::Sub(all<T>(0), v[0]);
    if constexpr (kOp == Op::kAnd) return hn::And(v[0], v[1]);
    if constexpr (kOp == Op::kOr) return hn::Or(v[0], v[1]);
    if constexpr (kOp == Op::kXor) return hn::Xor(v[0], v[1]);
    if constexpr (kOp == Op::kMultiply) return times<T>(v[0], v[1]);
    if constexpr (kOp == Op::kFma) return hn::Add(times<T>(v[0], v[1]), v[2]);
  });
}

template <class T>
void magnitude(const Line& line) {
  for_each_vector<T, 1>(line, [](const Vector<T>* v) HWY_ATTR { return hn::Abs(v[0]); });
}

template <class T>
void distance(const Line& line) {
  for_each_vector<T, 2>(line,
                        [](const Vector<T>* v) HWY_ATTR { return hn::Sub(hn::Max(v[0], v[1]), hn::Min(v[0], v[1])); });
}

template <Op kOp, class T>
void saturate(const Line& line) {
  for_each_vector<T, 2>(line, [](const Vector<T>* v) HWY_ATTR {
    return kOp == Op::kAdd ? hn::SaturatedAdd(v[0], v[1]) : hn::SaturatedSub(v[0], v[1]);
  });
}

// A count may pass the lane's width. A left shift then has only 0 to shift, as the lane holds its result.
template <Op kOp, class T>
void shift_by_each(const Line& line) {
  for_each_vector<T, 2>(line, [](const Vector<T>* v) HWY_ATTR {
    using Count = hwy::MakeUnsigned<T>;
    const Vector<T> count = hn::BitCast(Tag<T>{}, hn::Min(hn::BitCast(Tag<Count>{}, v[1]), all<Count>(kBits<T> - 1)));
    if constexpr (kOp == Op::kShiftLeft) {
      return hn::Shl(v[0], count);
    } else if constexpr (std::is_signed_v<T>) {
      return hn::Shr(v[0], count);
    } else {
      return hn::IfThenElseZero(hn::Eq(count, v[1]), hn::Shr(v[0], count));
    }
  });
}

template <Op kOp, class T>
void shift_by_one(const Line& line) {
  const T wanted = *operand<T>(line, 1);
  const int count = std::min<T>(wanted, kBits<T> - 1);
  const Vector<T> kept = all<T>(std::is_signed_v<T> || wanted < kBits<T> ? -1 : 0);
  for_each_vector<T, 1>(line, [&](const Vector<T>* v) HWY_ATTR {
    return kOp == Op::kShiftLeft ? hn::ShiftLeftSame(v[0], count) : hn::And(hn::ShiftRightSame(v[0], count), kept);
  });
}

template <Op kOp, class T>
Routine find_shift(const RoutineKey& key) {
  if constexpr (sizeof(T) > 1) {
    if (!key.by_uniform) return shift_by_each<kOp, T>;
  }
  return shift_by_one<kOp, T>;
}

// By one positive divisor. A product with its reciprocal gives the quotient, or one less. A negative number goes as
// its complement, whose remainder counts from the other end.
template <class T>
void remainders(const Line& line) {
  using Bits = hwy::MakeUnsigned<T>;
  using Wide = hwy::MakeWide<Bits>;
  const T* HWY_RESTRICT in = operand<T>(line, 0);
  Bits* HWY_RESTRICT out = static_cast<Bits*>(line.out[0]);
  const Bits divisor = *operand<Bits>(line, 1);
  const Bits reciprocal = std::numeric_limits<Bits>::max() / divisor;
  for (int i = 0, length = round_up(line.length, kOverrun); i < length; ++i) {
    const auto flip = static_cast<Bits>(std::is_signed_v<T> ? in[i] >> (kBits<T> - 1) : 0);
    const auto value = static_cast<Bits>(in[i] ^ flip);
    const auto quotient = static_cast<Bits>(static_cast<Wide>(value) * reciprocal >> kBits<T>);
    const auto rest = static_cast<Bits>(value - static_cast<Wide>(quotient) * divisor);
    out[i] = static_cast<Bits>((std::min(rest, static_cast<Bits>(rest - divisor)) ^ flip) + (divisor & flip));
  }
}

// The processor's mean of two rounds up, which adds a half where their lowest bits differ. The mean of two such means
// is at most one too high, and those three bits say when.
template <class T, int kCount>
void mean_of(const Line& line) {
  for_each_vector<T, kCount>(line, [](const Vector<T>* v) HWY_ATTR {
    const Vector<T> first = hn::AverageRound(v[0], v[1]);
    const Vector<T> first_raised = hn::Xor(v[0], v[1]);
    if constexpr (kCount == 2) {
      return hn::Sub(first, hn::And(hn::And(first_raised, first), all<T>(1)));
    } else {
      const Vector<T> second = kCount == 3 ? v[2] : hn::AverageRound(v[2], v[kCount - 1]);
      const Vector<T> second_raised = kCount == 3 ? all<T>(0) : hn::Xor(v[2], v[kCount - 1]);
      const Vector<T> mean = hn::AverageRound(first, second);
      const Vector<T> raised = hn::Xor(first, second);
      Vector<T> excess = hn::And(raised, hn::Or(hn::Or(first_raised, second_raised), mean));
      if constexpr (kCount == 4) excess = hn::Or(excess, hn::And(hn::And(first_raised, second_raised), mean));
      return hn::Sub(mean, hn::And(excess, all<T>(1)));
    }
  });
}

template <class T>
void mean(const Line& line) {
  constexpr std::array kByCount{mean_of<T, 2>, mean_of<T, 3>, mean_of<T, 4>};
  kByCount[line.count - 2](line);
}

template <class T, class From, int kCount>
void sum_of(const Line& line) {
  using Limits = std::numeric_limits<T>;
  const int shift = line.finish.shift;
  const Vector<T> under_half = all<T>((int64_t{1} << shift) / 2 - 1);
  const Vector<T> lowest = all<T>(static_cast<int64_t>(std::max<double>(line.finish.lowest, Limits::lowest())));
  const Vector<T> highest = all<T>(static_cast<int64_t>(std::min<double>(line.finish.highest, Limits::max())));
  const bool clamps = line.finish.steps.raise || line.finish.steps.lower;
  const Terms<T, kCount> terms(line);
  T* out = static_cast<T*>(line.out[0]);
  Fetcher fetcher = fetcher_for<T>(line);
  for (int i = 0, length = line.length; i < length; i += kGroup<T> * kLanes<T>) {
    fetcher.step(kGroup<T>);
    Vector<T> sums[kGroup<T>];
    for (Vector<T>& v : sums) v = all<T>(0);
    for (int term = 0; term < terms.count(); ++term) {
      const From* samples = static_cast<const From*>(terms.lines()[term]) + i;
      const Vector<T> weight = hn::Set(Tag<T>{}, terms.weights()[term]);
      for (int k = 0; k < kGroup<T>; ++k)
        sums[k] = hn::Add(sums[k], times<T>(load_as<T>(samples + k * kLanes<T>), weight));
    }
    if (sizeof(T) > 1 && shift > 0) {
      for (Vector<T>& v : sums) {
        const Vector<T> odd = hn::And(hn::ShiftRightSame(v, shift), all<T>(1));  // tips a tie upwards
        v = hn::ShiftRightSame(hn::Add(hn::Add(v, under_half), odd), shift);
      }
    }
    if (clamps) {
      for (Vector<T>& v : sums) v = hn::Min(hn::Max(v, lowest), highest);
    }
    for (int k = 0; k < kGroup<T>; ++k) store(sums[k], out + i + k * kLanes<T>);
  }
}

template <class T, class From>
void sum(const Line& line) {
  constexpr std::array kByCount{sum_of<T, From, 0>, sum_of<T, From, 1>, sum_of<T, From, 2>, sum_of<T, From, 3>};
  kByCount[line.count < std::ssize(kByCount) ? line.count : 0](line);
}

template <class T>
Routine find_arithmetic(const RoutineKey& key) {
  using enum Op;
  using Bits = hwy::MakeUnsigned<T>;
  if constexpr (std::is_signed_v<T>) {
    if (key.op == kAbs) return magnitude<T>;
  }
  if (key.op == kMod) return remainders<T>;
  if (key.op == kShiftLeft) return find_shift<kShiftLeft, Bits>(key);
  if (key.op == kShiftRight) return find_shift<kShiftRight, T>(key);
  Routine found = nullptr;
  [&]<Op... kAll>(Ops<kAll...>) { ((found = key.op == kAll ? wrapping<kAll, Bits> : found), ...); }
  (Ops<kNegate, kAnd, kOr, kXor, kMultiply, kFma>{});
  return found;
}

template <class T>
Routine find_for(const RoutineKey& key) {
  if constexpr (sizeof(T) == 2) {
    if (key.family == Family::kSum && key.first == SampleType::kU8) return sum<T, uint8_t>;
  }
  if (key.family == Family::kSum) return sum<T, T>;
  if (key.family == Family::kDistance) return distance<T>;
  if constexpr (sizeof(T) <= 2) {
    if (key.family == Family::kSaturate) return key.op == Op::kAdd ? saturate<Op::kAdd, T> : saturate<Op::kSubtract, T>;
    if (key.family == Family::kMean) return mean<hwy::MakeUnsigned<T>>;
  }
  return key.family == Family::kArithmetic ? find_arithmetic<T>(key) : nullptr;
}

}  // namespace

Routine find_integer_routine(const RoutineKey& key) {
  return with_type(key.lane, [&]<class T>(T) -> Routine {
    if constexpr (std::is_integral_v<T>) {
      return find_for<T>(key);
    } else {
      return nullptr;
    }
  });
}

}  // namespace dwell::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
