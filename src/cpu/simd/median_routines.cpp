// Medians: by sorting networks in registers, by histograms, and by a search that serves any window.
#include <algorithm>
#include <array>
#include <type_traits>
#include <utility>

#include "base/portable_math.h"
#include "base/rank_search.h"
#include "cpu/routines.h"
#include "cpu/simd/targets.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd/median_routines.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace dwell::cpu::HWY_NAMESPACE {
namespace {

#include "cpu/simd/vectors.inc"

// Compare-exchanges, worked out when this file is compiled. Each leaves the lesser value in its first register.
class Network {
 public:
  // Registers, from the least value to the greatest.
  struct Sorted {
    std::array<int, kLongestSortedSide * kLongestSortedSide> at{};
    int size = 0;

    constexpr void add(int number) { at[size++] = number; }

    [[nodiscard]] constexpr Sorted every_other(int first) const {
      Sorted some;
      for (int i = first; i < size; i += 2) some.add(at[i]);
      return some;
    }
  };

  // Sorts `lists` lists that are each sorted, have `length` registers, and follow each other from register `first`.
  constexpr Network(int first, int lists, int length) { result = sort(first, lists, length); }

  std::array<std::array<int, 2>, 128> exchanges{};
  int count = 0;
  Sorted result;

 private:
  constexpr Sorted sort(int first, int lists, int length) {
    if (lists > 1) {
      const Sorted front = sort(first, lists / 2, length);
      return merge(front, sort(first + lists / 2 * length, lists - lists / 2, length));
    }
    Sorted list;
    for (int i = 0; i < length; ++i) list.add(first + i);
    return list;
  }

  constexpr void add_in_order(Sorted& list, int a, int b) {
    exchanges[count++] = {a, b};
    list.add(a);
    list.add(b);
  }

  // Batcher's odd-even merge.
  constexpr Sorted merge(const Sorted& a, const Sorted& b) {
    if (a.size == 0 || b.size == 0) return a.size == 0 ? b : a;
    Sorted all;
    if (a.size + b.size == 2) {
      add_in_order(all, a.at[0], b.at[0]);
      return all;
    }
    const Sorted evens = merge(a.every_other(0), b.every_other(0));
    const Sorted odds = merge(a.every_other(1), b.every_other(1));
    all.add(evens.at[0]);
    const int pairs = std::min(odds.size, evens.size - 1);
    for (int i = 0; i < pairs; ++i) add_in_order(all, odds.at[i], evens.at[i + 1]);
    if (odds.size > pairs) all.add(odds.at[pairs]);
    if (evens.size > pairs + 1) all.add(evens.at[pairs + 1]);
    return all;
  }
};

template <int kFirst, int kLists, int kLength>
constexpr Network kNetwork(kFirst, kLists, kLength);

// An index that the compiler cannot help knowing, which is what keeps an array of vectors in registers.
template <int kValue>
constexpr int kKnown = kValue;

template <class V>
HWY_INLINE void order(V& low, V& high) {
  const V least = hn::Min(low, high);
  high = hn::Max(low, high);
  low = least;
}

template <const Network& kOwn, class V, int... kEach>
HWY_INLINE void exchange([[maybe_unused]] V* v, std::integer_sequence<int, kEach...> /*steps*/) {
  (order(v[kKnown<kOwn.exchanges[kEach][0]>], v[kKnown<kOwn.exchanges[kEach][1]>]), ...);
}

// The values of the network's registers, in rising order. The compiler drops what leads to none that is used.
template <const Network& kOwn, class V, int... kRank>
HWY_INLINE std::array<V, sizeof...(kRank)> sorted(V* v, std::integer_sequence<int, kRank...> /*ranks*/) {
  exchange<kOwn>(v, std::make_integer_sequence<int, kOwn.count>{});
  return {v[kKnown<kOwn.result.at[kRank]>]...};
}

template <int kFirst, int kLists, int kLength, class V>
HWY_INLINE std::array<V, size_t{kLists} * kLength> sorted(V* v) {
  return sorted<kNetwork<kFirst, kLists, kLength>>(v, std::make_integer_sequence<int, kLists * kLength>{});
}

// A larger network has no registers to spare, and takes longer than memory does.
template <int kSide>
constexpr int kFetched = kSide == 3 ? 2 : 0;

template <class T, int kSide>
void sort_lines(const Line& line) {
  std::array<const T*, kSide> in;
  std::array<T*, kSide> out;
  for (int k = 0; k < kSide; ++k) {
    in[k] = operand<T>(line, k);
    out[k] = static_cast<T*>(line.out[k]);
  }
  Fetcher<kFetched<kSide>> fetcher(line, divide_up(line.length, kLanes<T>));
  for (int64_t i = 0, length = line.length; i < length; i += kLanes<T>) {
    fetcher.step();
    Vector<T> v[kSide];
    for (int k = 0; k < kSide; ++k) {
      v[k] = load(in[k] + i);
      if constexpr (std::is_floating_point_v<T>)
        v[k] = hn::IfThenElse(hn::IsNaN(v[k]), hn::Set(Tag<T>{}, math::infinity<T>()), v[k]);
    }
    const auto ranks = sorted<0, kSide, 1>(v);
    for (int k = 0; k < kSide; ++k) store(ranks[k], out[k] + i);
  }
}

template <class V>
HWY_INLINE V middle_of_three(V a, V b, V c) {
  return hn::Max(hn::Min(a, b), hn::Min(hn::Max(a, b), c));
}

// The lower half of all the values is the first few of one sorted list and the first few of another. Of all such
// choices it is the one whose greatest value is least.
template <int kSide, class V>
HWY_INLINE V middle_of_columns(V* v) {
  if constexpr (kSide == 3) {
    return middle_of_three(hn::Max(hn::Max(v[0], v[3]), v[6]), middle_of_three(v[1], v[4], v[7]),
                           hn::Min(hn::Min(v[2], v[5]), v[8]));
  } else {
    constexpr int kRank = kSide * kSide / 2;
    const auto most = sorted<0, 4, kSide>(v);
    const auto rest = sorted<4 * kSide, kSide - 4, kSide>(v);
    V best = most[kRank];
#pragma GCC unroll 32
    for (size_t i = 0; i < rest.size(); ++i) best = hn::Min(best, hn::Max(rest[i], most[kRank - 1 - i]));
    return best;
  }
}

template <class T, int kSide>
void median_of_sorted(const Line& line) {
  std::array<const T*, kSide> ranks;
  for (int k = 0; k < kSide; ++k) ranks[k] = operand<T>(line, k);
  T* out = static_cast<T*>(line.out[0]);
  Fetcher<kFetched<kSide>> fetcher(line, divide_up(line.length, kLanes<T>));
  for (int64_t i = 0, length = line.length, step = line.step; i < length; i += kLanes<T>) {
    fetcher.step();
    Vector<T> v[kSide * kSide];
#pragma GCC unroll 64
    for (int k = 0; k < kSide * kSide; ++k) v[k] = load(ranks[k % kSide] + i + k / kSide * step);
    store(middle_of_columns<kSide>(v), out + i);
  }
}

// Each column counts how many of its rows lie below each value, and a window's counts are the sums of its columns'. So
// the median is found by counting too, without a branch.
void median_by_histograms(const Line& line) {
  using Column = std::array<uint8_t, kByteValues>;
  static constexpr auto kSteps = [] {
    std::array<uint8_t, size_t{2} * kByteValues> steps{};
    std::fill(steps.begin() + kByteValues, steps.end(), 1);
    return steps;
  }();
  const auto counts_of = [](uint8_t sample) { return kSteps.data() + kByteValues - 1 - sample; };
  Column* columns = static_cast<Column*>(line.out[1]);
  const uint8_t* entering = operand<uint8_t>(line, 0);
  const int side = line.window;
  alignas(64) std::array<uint16_t, kByteValues> below{};
  const auto enter = [&](int x) HWY_ATTR {
    uint8_t* HWY_RESTRICT column = columns[x].data();
    const uint8_t* HWY_RESTRICT counts = counts_of(entering[x]);
    for (int value = 0; value < kByteValues; ++value) {
      column[value] += counts[value];
      below[value] += column[value];
    }
  };
  const int length = line.length;
  for (int x = 0; x < side - 1 + (line.count == 1 ? length : 0); ++x) enter(x);
  if (line.count == 1) return;

  const uint8_t* leaving = operand<uint8_t>(line, 1);
  const auto leave = [&](int x) HWY_ATTR {
    uint8_t* HWY_RESTRICT column = columns[x].data();
    const uint8_t* HWY_RESTRICT counts = counts_of(leaving[x]);
    for (int value = 0; value < kByteValues; ++value) {
      below[value] -= column[value];
      column[value] -= counts[value];
    }
  };
  const auto rank = static_cast<uint16_t>(side * side / 2);
  auto* out = static_cast<uint8_t*>(line.out[0]);
  for (int x = 0; x < length; ++x) {
    enter(x + side - 1);
    uint16_t passed = 0;
    for (const uint16_t count : below) passed += count <= rank ? 1 : 0;
    out[x] = static_cast<uint8_t>(passed - 1);
    leave(x);
  }
  for (int x = length; x < length + side - 1; ++x) leave(x);
}

// Huang's method: one histogram slides along the line, and a column of samples enters and leaves it at each step. The
// median's high byte seldom moves far, so it is followed. Its low byte is counted out.
template <class T>
void median_by_huang(const Line& line) {
  constexpr int kStride = 16;
  constexpr unsigned kFlip = std::is_signed_v<T> ? 0x8000 : 0;
  uint16_t* HWY_RESTRICT coarse = static_cast<uint16_t*>(line.ahead);
  uint16_t* HWY_RESTRICT fine = coarse + kByteValues;
  if (line.y == line.first_y) std::fill_n(coarse, kHistogramBytes / sizeof *coarse, 0);
  unsigned high = 0;
  int below = 0;  // samples whose high byte is less
  const auto change = [&, in = line.in, rows = line.count](int x, int by) HWY_ATTR {
    for (int row = 0; row < rows; ++row) {
      const unsigned key = static_cast<const uint16_t*>(in[row])[x] ^ kFlip;
      fine[key] += by;
      coarse[key >> 8] += by;
      below += key >> 8 < high ? by : 0;
    }
  };
  const int side = line.window;
  const int rank = line.count * side / 2;
  const int length = line.length;
  auto* out = static_cast<uint16_t*>(line.out[0]);
  for (int x = 0; x < side - 1; ++x) change(x, 1);
  for (int x = 0; x < length; ++x) {
    change(x + side - 1, 1);
    while (below > rank) below -= coarse[--high];
    while (below + coarse[high] <= rank) below += coarse[high++];
    const uint16_t* bin = fine + size_t{high} * kByteValues;
    int left = rank - below;
    for (;; bin += kStride) {
      uint16_t some = 0;
#pragma GCC unroll 1  // or it is not vectorised
      for (int i = 0; i < kStride; ++i) some += bin[i];
      if (some > left) break;
      left -= some;
    }
    while (*bin <= left) left -= *bin++;
    out[x] = static_cast<uint16_t>((bin - fine) ^ kFlip);
    change(x, -1);
  }
  for (int x = length; x < length + side - 1; ++x) change(x, -1);
}

// RankKey<T>::value, for a vector.
template <class T, class Key = hwy::MakeUnsigned<T>>
HWY_INLINE Vector<T> value_of(Vector<Key> key) {
  const Tag<Key> tag;
  const Vector<Key> top_bit = hn::Set(tag, static_cast<Key>(RankKey<T>::kTopBit));
  Vector<Key> bits = std::is_signed_v<T> ? hn::Xor(key, top_bit) : key;
  if constexpr (std::is_floating_point_v<T>) {
    const Vector<Key> infinite = hn::Set(tag, math::to_bits(math::infinity<T>()));
    bits = hn::IfThenElse(hn::Lt(key, top_bit), hn::Not(key), hn::Min(bits, infinite));
  }
  return hn::BitCast(Tag<T>{}, bits);
}

// The search of rank_search.h, with a window's count in lanes as wide as T's. With `kBytes`, the samples are known
// to lie from 0 to 255.
template <class T, bool kBytes>
void median_by_search(const Line& line) {
  using Key = hwy::MakeUnsigned<T>;
  constexpr auto kTopBit = static_cast<Key>(RankKey<T>::kTopBit);
  const Tag<Key> tag;
  const int side = line.window;
  const Vector<Key> rank = hn::Set(tag, static_cast<Key>(line.count * side / 2));
  T* out = static_cast<T*>(line.out[0]);
  for (int i = 0; i < line.length; i += kGroup<T> * kLanes<T>) {
    Vector<Key> keys[kGroup<T>];
    for (Vector<Key>& key : keys) key = hn::Set(tag, kBytes ? kTopBit : Key{0});
    for (Key bit = kBytes ? kByteValues / 2 : kTopBit; bit != 0; bit >>= 1) {
      Vector<T> trials[kGroup<T>];
      Vector<Key> below[kGroup<T>];
      for (int k = 0; k < kGroup<T>; ++k) {
        trials[k] = value_of<T>(hn::Or(keys[k], hn::Set(tag, bit)));
        below[k] = hn::Zero(tag);
      }
      for (int row = 0; row < line.count; ++row) {
        const T* samples = operand<T>(line, row) + i;
        for (const T* end = samples + side; samples != end; ++samples) {
          for (int k = 0; k < kGroup<T>; ++k) {
            const auto is_below = hn::Lt(load(samples + k * kLanes<T>), trials[k]);
            below[k] = hn::Sub(below[k], hn::BitCast(tag, hn::VecFromMask(Tag<T>{}, is_below)));
          }
        }
      }
      for (int k = 0; k < kGroup<T>; ++k)
        keys[k] = hn::Or(keys[k], hn::IfThenZeroElse(hn::Gt(below[k], rank), hn::Set(tag, bit)));
    }
    for (int k = 0; k < kGroup<T>; ++k) store(value_of<T>(keys[k]), out + i + k * kLanes<T>);
  }
}

template <class T>
Routine find_median(const RoutineKey& key) {
  constexpr std::array kSorts{sort_lines<T, 3>, sort_lines<T, 5>, sort_lines<T, 7>};
  constexpr std::array kMiddles{median_of_sorted<T, 3>, median_of_sorted<T, 5>, median_of_sorted<T, 7>};
  if (key.family == Family::kSort) return kSorts[key.channels / 2 - 1];
  if (key.family == Family::kMiddle) return kMiddles[key.channels / 2 - 1];
  if (key.family == Family::kHistograms) return median_by_histograms;
  if constexpr (sizeof(T) == 2) {
    if (key.family == Family::kHuang) return median_by_huang<T>;
  }
  if constexpr (std::is_same_v<T, int16_t>) {
    if (key.other == SampleType::kU8) return median_by_search<T, true>;
  }
  return median_by_search<T, false>;
}

}  // namespace

Routine find_median_routine(const RoutineKey& key) {
  return with_type(key.lane, [&](auto zero) { return find_median<decltype(zero)>(key); });
}

}  // namespace dwell::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
