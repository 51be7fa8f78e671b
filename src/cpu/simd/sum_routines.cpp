// Weighted sums of floats, with their scaling and rounding.
#include <algorithm>
#include <array>
#include <limits>
#include <type_traits>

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

template <class T, class From>
HWY_INLINE Vector<T> load_as(const From* from) {
  if constexpr (std::is_same_v<From, T>) {
    return load(from);
  } else {
    return hn::ConvertTo(Tag<T>{}, hn::PromoteTo(Tag<int32_t>{}, hn::LoadU(hn::Rebind<From, Tag<T>>{}, from)));
  }
}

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
// The same for terms in rows of `window` neighbours. Nearly every load of a neighbour would span two cache lines, which
// takes longer than shifting it out of two vectors.
HWY_INLINE void add_rows_of_terms(const void* const* in, const float* weights, int count, int window, int start,
                                  Vector<float> (&sums)[kSums<float>]) {
  constexpr int kEach = kLanes<float>;
  const Tag<float> tag;
  for (Vector<float>& v : sums) v = hn::Set(tag, -0.0F);  // which changes no number that is added to it
  for (int row = 0; row < count; row += window) {
    for (int first = row; first < row + window; first += kEach) {
      const int taps = std::min(kEach, row + window - first);
      const float* samples = static_cast<const float*>(in[first]) + start;
      Vector<float> v[kSums<float> + 1];
      for (int k = 0; k < kSums<float>; ++k) v[k] = load(samples + k * kEach);
      v[kSums<float>].raw = _mm512_maskz_loadu_ps(hn::FirstN(tag, taps - 1).raw, samples + kSums<float> * kEach);
      Vector<int32_t> places = hn::Iota(Tag<int32_t>{}, 0);
      for (int tap = 0; tap < taps; ++tap) {
        const Vector<float> weight = hn::Set(tag, weights[first + tap]);
        for (int k = 0; k < kSums<float>; ++k)
          sums[k] = fused<float>({_mm512_permutex2var_ps(v[k].raw, places.raw, v[k + 1].raw)}, weight, sums[k]);
        places = hn::Add(places, hn::Set(Tag<int32_t>{}, 1));
      }
    }
  }
}
#endif

// As add_terms, for a column. Each line is a term of the next row's sum too, which gathers in `ahead`.
template <class T>
HWY_INLINE void add_terms_for_two(const void* const* in, const T* weights, int count, int start,
                                  Vector<T> (&sums)[kSums<T>], T* ahead) {
  constexpr int kPart = std::min(kSums<T>, 4);  // so that both rows' sums fit the registers
  const Tag<T> tag;
#pragma GCC unroll 2
  for (int part = 0; part < kSums<T>; part += kPart) {
    const auto samples = [&](int term, int k) HWY_ATTR {
      return load(static_cast<const T*>(in[term]) + start + (part + k) * kLanes<T>);
    };
    Vector<T> own[kPart];
    Vector<T> next[kPart];
    Vector<T> before = hn::Set(tag, weights[0]);
    Vector<T> weight = hn::Set(tag, weights[1]);
    for (int k = 0; k < kPart; ++k) {
      own[k] = fused<T>(samples(1, k), weight, hn::Mul(samples(0, k), before));
      next[k] = hn::Mul(samples(1, k), before);
    }
    for (int term = 2; term < count; ++term) {
      before = weight;
      weight = hn::Set(tag, weights[term]);
      for (int k = 0; k < kPart; ++k) {
        const Vector<T> v = samples(term, k);
        own[k] = fused<T>(v, weight, own[k]);
        next[k] = fused<T>(v, before, next[k]);
      }
    }
    for (int k = 0; k < kPart; ++k) {
      sums[part + k] = own[k];
      store(next[k], ahead + start + (part + k) * kLanes<T>);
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
  const hn::Rebind<Out, Tag<float>> narrow;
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
  for (int i = 0, length = line.length; i < length; i += kSums<T> * kLanes<T>) {
    Vector<T> sums[kSums<T>];
    if constexpr (kOrder == Taps::kColumn) {
      add_terms_for_two(terms.lines(), terms.weights(), terms.count(), i, sums, static_cast<T*>(line.ahead));
#if HWY_TARGET == HWY_AVX3
    } else if constexpr (kOrder == Taps::kRows) {
      add_rows_of_terms(terms.lines(), terms.weights(), terms.count(), line.window, i, sums);
#endif
    } else {
      add_terms<First>(terms.lines(), terms.weights(), terms.count(), i, sums);
    }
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
  if ((line.y - line.first_y) % 2 == 0) return sum_of<T, Out, kColumn>(line);
  const std::array<const void*, 2> in{line.ahead, line.in[line.count - 1]};
  const std::array<T, 2> weights{1, static_cast<const T*>(line.weights)[line.count - 1]};
  Line rest = line;
  rest.in = in.data();
  rest.weights = weights.data();
  rest.count = 2;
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
