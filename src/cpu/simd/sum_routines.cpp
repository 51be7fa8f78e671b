// Weighted sums of floats, with their scaling and rounding.
#include <algorithm>
#include <array>
#include <limits>
#include <type_traits>
#include <utility>

#include "base/portable_math.h"
#include "cpu/routines.h"
#include "cpu/simd/targets.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd/sum_routines.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace dwell::cpu::HWY_NAMESPACE {
namespace {

#include "cpu/simd/vectors.inc"

// Vectors in flight: enough to hide an fma's latency, and no more than the overrun allows.
template <class T>
constexpr int kSums = std::clamp(kOverrun / kLanes<T>, 1, 8);

// The terms of a sum, for kSums vectors from sample `start`.
template <class First, class T>
HWY_INLINE void add_terms(const void* const* in, const T* weights, int count, int start, Vector<T> (&sums)[kSums<T>]) {
  const First* first = static_cast<const First*>(in[0]) + start;
  for (int k = 0; k < kSums<T>; ++k)
    sums[k] = hn::Mul(load_as<T>(first + k * kLanes<T>), hn::Set(Tag<T>{}, weights[0]));
  for (int term = 1; term < count; ++term) {
    const T* samples = static_cast<const T*>(in[term]) + start;
    const Vector<T> weight = hn::Set(Tag<T>{}, weights[term]);
    for (int k = 0; k < kSums<T>; ++k) sums[k] = fused<T>(load(samples + k * kLanes<T>), weight, sums[k]);
  }
}

#if HWY_TARGET == HWY_AVX3
// The same for terms in rows of `window` neighbours, at two places, since one has too few vectors to hide an fma's
// latency. Nearly every load of a neighbour spans two cache lines, so the first place shifts them out of whole vectors.
HWY_INLINE void add_rows_of_terms(const Line& line, int start, Vector<float> (&sums)[kSums<float>], int other_start,
                                  Vector<float> (&others)[kSums<float>]) {
  constexpr int kEach = kLanes<float>;
  const Tag<float> tag;
  const auto* weights = static_cast<const float*>(line.weights);
  for (int k = 0; k < kSums<float>; ++k) sums[k] = others[k] = hn::Set(tag, -0.0F);  // which changes no sum
  for (int row = 0; row < line.count; row += line.window) {
    for (int first = row; first < row + line.window; first += kEach) {
      const int taps = std::min(kEach, row + line.window - first);
      const float* samples = operand<float>(line, first);
      Vector<float> v[kSums<float> + 1];
      for (int k = 0; k < kSums<float>; ++k) v[k] = load(samples + start + k * kEach);
      v[kSums<float>].raw =
          _mm512_maskz_loadu_ps(hn::FirstN(tag, taps - 1).raw, samples + start + kSums<float> * kEach);
      Vector<int32_t> places = hn::Iota(Tag<int32_t>{}, 0);
      for (int64_t tap = 0; tap < taps; ++tap) {
        const Vector<float> weight = hn::Set(tag, weights[first + tap]);
        for (int k = 0; k < kSums<float>; ++k) {
          sums[k] = fused<float>({_mm512_permutex2var_ps(v[k].raw, places.raw, v[k + 1].raw)}, weight, sums[k]);
          others[k] = fused<float>(load(samples + other_start + tap + k * kEach), weight, others[k]);
        }
        places = hn::Add(places, hn::Set(Tag<int32_t>{}, 1));
      }
    }
  }
}
#endif

// Where the sums of a row after the first of kRowsTogether begin.
template <class T>
HWY_INLINE T* sums_ahead(const Line& line, int row) {
  return static_cast<T*>(line.ahead) + (row - 1) * round_up(line.length, kOverrun);
}

// As add_terms, for a column. Each line is a term of the next rows' sums too.
template <class T>
HWY_INLINE void add_column_of_terms(const Line& line, int start, Vector<T> (&sums)[kSums<T>]) {
  constexpr int kPart = std::min(kSums<T>, HWY_TARGET == HWY_AVX3 ? 4 : 2);  // so that all the sums fit the registers
  const Tag<T> tag;
  const T* weights = static_cast<const T*>(line.weights);
  for (int part = 0; part < kSums<T>; part += kPart) {
    const int first = start + part * kLanes<T>;
    Vector<T> own[kRowsTogether][kPart];
    const auto add = [&](int64_t term, int rows) HWY_ATTR {
      Vector<T> v[kPart];
      const T* samples = operand<T>(line, term) + first;
      for (int k = 0; k < kPart; ++k) v[k] = load(samples + k * kLanes<T>);
#pragma GCC unroll 4
      for (int row = 0; row < rows; ++row) {
        const Vector<T> weight = hn::Set(tag, weights[term - row]);
        for (int k = 0; k < kPart; ++k) own[row][k] = fused<T>(v[k], weight, own[row][k]);
      }
    };
#pragma GCC unroll 4
    for (int row = 0; row < kRowsTogether; ++row) {
      for (Vector<T>& v : own[row]) v = hn::Set(tag, static_cast<T>(-0.0));  // which changes no sum
      add(row, row + 1);
    }
    for (int64_t term = kRowsTogether; term < line.count; ++term) add(term, kRowsTogether);
    for (int k = 0; k < kPart; ++k) {
      sums[part + k] = own[0][k];
      for (int row = 1; row < kRowsTogether; ++row)
        store(own[row][k], sums_ahead<T>(line, row) + first + k * kLanes<T>);
    }
  }
}

// Whether store_narrow does all the clamping that `finish` asks for.
template <class Out>
bool saturates(const Finish& finish) {
  return std::is_integral_v<Out> && finish.lowest == std::numeric_limits<Out>::lowest() &&
         finish.highest == std::numeric_limits<Out>::max();
}

// As many vectors as one of Out holds. The processor packs within each 16 bytes, so the parts are then put in order.
#if HWY_TARGET == HWY_AVX2
template <class Out>
HWY_INLINE Vector<Out> packed(const Vector<float>* values) {
  const auto pair = [&](int k) HWY_ATTR {
    const __m256i a = _mm256_cvtps_epi32(values[k].raw);
    const __m256i b = _mm256_cvtps_epi32(values[k + 1].raw);
    return std::is_same_v<Out, uint16_t> ? _mm256_packus_epi32(a, b) : _mm256_packs_epi32(a, b);
  };
  if constexpr (sizeof(Out) == 2) return {_mm256_permute4x64_epi64(pair(0), _MM_SHUFFLE(3, 1, 2, 0))};
  return {
      _mm256_permutevar8x32_epi32(_mm256_packus_epi16(pair(0), pair(2)), _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7))};
}
#elif HWY_TARGET == HWY_AVX3
template <class Out>
HWY_INLINE Vector<Out> packed(const Vector<float>* values) {
  constexpr __mmask16 kAll = 0xFFFF;  // GCC warns of an undefined value in the forms without a mask
  const auto pair = [&](int k) HWY_ATTR {
    const __m512i a = _mm512_maskz_cvtps_epi32(kAll, values[k].raw);
    const __m512i b = _mm512_maskz_cvtps_epi32(kAll, values[k + 1].raw);
    return std::is_same_v<Out, uint16_t> ? _mm512_packus_epi32(a, b) : _mm512_packs_epi32(a, b);
  };
  if constexpr (sizeof(Out) == 2)
    return {_mm512_maskz_permutexvar_epi32(
        kAll, _mm512_setr_epi32(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15), pair(0))};
  return {_mm512_maskz_permutexvar_epi32(kAll, _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15),
                                         _mm512_packus_epi16(pair(0), pair(2)))};
}
#endif

// Rounds half to even and saturates. NaN gives the lowest value.
template <class Out>
HWY_INLINE void store_narrow(Vector<float> (&values)[kSums<float>], bool may_be_too_high, Out* out) {
  const Vector<float> highest = hn::Set(Tag<float>{}, std::numeric_limits<Out>::max());
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
  // Highway narrows one vector at a time, which takes three times the instructions. Whatever i32 cannot hold
  // converts to its lowest value, and the minimum lets NaN through.
  if (may_be_too_high) {
    for (Vector<float>& v : values) v = hn::Min(highest, v);
  }
  for (int k = 0; k < kSums<float>; k += kLanes<Out> / kLanes<float>)
    store(packed<Out>(values + k), out + k * kLanes<float>);
#else
  static_cast<void>(may_be_too_high);
  const Vector<float> lowest = hn::Set(Tag<float>{}, std::numeric_limits<Out>::lowest());
  const hn::Rebind<Out, Tag<float> > narrow;
  for (int k = 0; k < kSums<float>; ++k) {
    const auto whole = hn::NearestInt(clamped(values[k], lowest, highest));
    hn::StoreU(hn::DemoteTo(narrow, whole), narrow, out + k * kLanes<float>);
  }
#endif
}

enum class Taps { kAny, kColumn, kRows };

template <class T, class Out, Taps kOrder, int kCount = 0, class First = T>
void sum_of(const Line& line) {
  const Finish finish = line.finish;  // the stores cannot change a copy
  const Tag<T> tag;
  const Vector<T> scale = hn::Set(tag, static_cast<T>(finish.scale));
  const Vector<T> lowest = hn::Set(tag, static_cast<T>(finish.lowest));
  const Vector<T> highest = hn::Set(tag, static_cast<T>(finish.highest));
  const bool clamps = (finish.steps.raise || finish.steps.lower) && !saturates<Out>(finish);
  const Terms<T, kCount> terms(line);
  Out* out = static_cast<Out*>(line.out[0]);
  const auto write = [&](Vector<T>(&sums)[kSums<T>], int i) HWY_ATTR {
    if (finish.scales) {
      for (Vector<T>& v : sums) v = hn::Mul(v, scale);
    }
    if (finish.steps.zero_nan) {
      for (Vector<T>& v : sums) v = hn::IfThenElseZero(hn::Eq(v, v), v);
    }
    if (clamps) {
      for (Vector<T>& v : sums) v = clamped(v, lowest, highest);
    }
    if constexpr (std::is_integral_v<Out>) {
      store_narrow(sums, finish.steps.lower, out + i);
    } else {
      if (finish.steps.round) {
        for (Vector<T>& v : sums) v = hn::Round(v);
      }
      for (int k = 0; k < kSums<T>; ++k) store(sums[k], out + i + k * kLanes<T>);
    }
  };
  constexpr int kBlock = kSums<T> * kLanes<T>;
  Fetcher fetcher = fetcher_for<T>(line);
  for (int i = 0, length = line.length; i < length; i += kBlock) {
    fetcher.step(kSums<T>);
    Vector<T> sums[kSums<T>];
    if constexpr (kOrder == Taps::kColumn) {
      add_column_of_terms<T>(line, i, sums);
#if HWY_TARGET == HWY_AVX3
    } else if constexpr (kOrder == Taps::kRows) {
      const int start = std::exchange(i, i + kBlock < length ? i + kBlock : i);
      Vector<T> earlier[kSums<T>];
      add_rows_of_terms(line, start, earlier, i, sums);
      write(earlier, start);
      fetcher.step(kSums<T>);
#endif
    } else {
      add_terms<First>(terms.lines(), terms.weights(), terms.count(), i, sums);
    }
    write(sums, i);
  }
}

template <class T, class Out>
void sum(const Line& line) {
  using enum Taps;
  // Without a fused multiply-add, the time goes elsewhere.
  if constexpr (std::is_same_v<T, float> && kFuses) {
    constexpr std::array kByCount{sum_of<T, Out, kAny, 1>, sum_of<T, Out, kAny, 2>, sum_of<T, Out, kAny, 3>,
                                  sum_of<T, Out, kAny, 4>, sum_of<T, Out, kAny, 5>};
    if (line.ahead == nullptr && line.count > 0 && line.count <= std::ssize(kByCount))
      return kByCount[line.count - 1](line);
  }
  if constexpr (std::is_same_v<T, float> && HWY_TARGET == HWY_AVX3) {
    constexpr int kShortestShiftedRow = 6;
    if (line.window >= kShortestShiftedRow) return sum_of<T, Out, kRows>(line);
  }
  if (line.ahead == nullptr) return sum_of<T, Out, kAny>(line);
  const int row = (line.y - line.first_y) % kRowsTogether;
  if (row == 0) return sum_of<T, Out, kColumn>(line);
  std::array<const void*, kRowsTogether> in{sums_ahead<T>(line, row)};
  std::array<T, kRowsTogether> weights{1};
  for (int i = 1; i <= row; ++i) {
    in[i] = line.in[line.count - 1 - row + i];
    weights[i] = static_cast<const T*>(line.weights)[line.count - 1 - row + i];
  }
  Line rest = line;
  rest.in = in.data();
  rest.weights = weights.data();
  rest.count = 1 + row;
  rest.ahead = nullptr;
  sum<T, Out>(rest);
}

// Of one or two terms.
template <class First, class Out>
void widening_sum(const Line& line) {
  if constexpr (kFuses) {
    line.count == 1 ? sum_of<float, Out, Taps::kAny, 1, First>(line) : sum_of<float, Out, Taps::kAny, 2, First>(line);
  } else {
    sum_of<float, Out, Taps::kAny, 0, First>(line);
  }
}

template <class Out>
Routine find_sum(const RoutineKey& key) {
  if constexpr (std::is_same_v<Out, double>) {
    return sum<double, double>;
  } else if constexpr (sizeof(Out) <= 2 || std::is_same_v<Out, float>) {
    if (key.first == SampleType::kU8) return widening_sum<uint8_t, Out>;
    return key.first == SampleType::kU16 ? widening_sum<uint16_t, Out> : sum<float, Out>;
  } else {
    return nullptr;
  }
}

}  // namespace

Routine find_sum_routine(const RoutineKey& key) {
  return with_type(key.lane, [&](auto zero) { return find_sum<decltype(zero)>(key); });
}

}  // namespace dwell::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
