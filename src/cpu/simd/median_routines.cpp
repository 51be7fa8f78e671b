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

  // Whether both results of exchange `step` lead to those of ranks `lowest` to `highest`.
  [[nodiscard]] constexpr bool needs_both(int step, int lowest, int highest) const {
    std::array<bool, kLongestSortedSide * kLongestSortedSide> needed{};
    for (int rank = lowest; rank <= highest; ++rank) needed[result.at[rank]] = true;
    for (int later = count - 1; later > step; --later) {
      const auto [a, b] = exchanges[later];
      needed[a] = needed[b] = needed[a] || needed[b];
    }
    return needed[exchanges[step][0]] && needed[exchanges[step][1]];
  }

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

// With AVX-512, one logical operation gives the other value, and more of the processor's units can do that.
template <bool kBoth, class V>
HWY_INLINE void order(V& low, V& high) {
  const V least = hn::Min(low, high);
  high = kBoth && HWY_TARGET == HWY_AVX3 ? hn::Xor3(low, high, least) : hn::Max(low, high);
  low = least;
}

template <const Network& kOwn, int kLowest, int kHighest, class V, int... kStep, int... kEach>
HWY_INLINE void sort(V* v, V* ranks, std::integer_sequence<int, kStep...> /*steps*/,
                     std::integer_sequence<int, kEach...> /*ranks*/) {
  (order<kOwn.needs_both(kStep, kLowest, kHighest)>(v[kKnown<kOwn.exchanges[kStep][0]>],
                                                    v[kKnown<kOwn.exchanges[kStep][1]>]),
   ...);
  ((ranks[kEach] = v[kKnown<kOwn.result.at[kLowest + kEach]>]), ...);
}

// Gives ranks `kLowest` to `kHighest` of the network's registers. The compiler drops what leads to none of them.
template <const Network& kOwn, int kLowest, int kHighest, class V>
HWY_INLINE void sort(V* v, V* ranks) {
  sort<kOwn, kLowest, kHighest>(v, ranks, std::make_integer_sequence<int, kOwn.count>{},
                                std::make_integer_sequence<int, kHighest - kLowest + 1>{});
}

// NaN counts as +infinity.
template <class T, int kSide>
HWY_INLINE void sort_samples(Vector<T>* v, Vector<T>* ranks) {
  if constexpr (std::is_floating_point_v<T>) {
    for (int k = 0; k < kSide; ++k) v[k] = extreme_or_second<true>(v[k], hn::Set(Tag<T>{}, math::infinity<T>()));
  }
  sort<kNetwork<0, kSide, 1>, 0, kSide - 1>(v, ranks);
}

template <class T, int kSide>
void sort_lines(const Line& line) {
  std::array<const T*, kSide> in;
  std::array<T*, kSide> out;
  for (int k = 0; k < kSide; ++k) {
    in[k] = operand<T>(line, k);
    out[k] = result_line<T>(line, k);
  }
  Fetcher fetcher = fetcher_for<T>(line);
  for (int64_t i = 0, length = line.length; i < length; i += kLanes<T>) {
    fetcher.step();
    Vector<T> v[kSide];
    Vector<T> ranks[kSide];
    for (int k = 0; k < kSide; ++k) v[k] = load_once(in[k] + i);
    sort_samples<T, kSide>(v, ranks);
#pragma GCC unroll 8
    for (int k = 0; k < kSide; ++k) store(ranks[k], out[k] + i);
  }
}

template <class V>
HWY_INLINE V middle_of_three(V a, V b, V c) {
  order<true>(a, b);
  return hn::Max(a, hn::Min(b, c));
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
    constexpr int kRest = (kSide - 4) * kSide;
    V most[kRest + 1];
    V rest[kRest];
    sort<kNetwork<0, 4, kSide>, kRank - kRest, kRank>(v, most);
    sort<kNetwork<4 * kSide, kSide - 4, kSide>, 0, kRest - 1>(v, rest);
    V best = most[kRest];
#pragma GCC unroll 32
    for (int i = 0; i < kRest; ++i) best = hn::Min(best, hn::Max(rest[i], most[kRest - 1 - i]));
    return best;
  }
}

template <class T, int kSide>
void median_of_sorted(const Line& line) {
  std::array<const T*, kSide> ranks;
  for (int k = 0; k < kSide; ++k) ranks[k] = operand<T>(line, k);
  T* out = static_cast<T*>(line.out[0]);
  Fetcher fetcher = fetcher_for<T>(line);
  for (int64_t i = 0, length = line.length, step = line.step; i < length; i += kLanes<T>) {
    fetcher.step();
    Vector<T> v[kSide * kSide];
#pragma GCC unroll 64
    for (int k = 0; k < kSide * kSide; ++k) v[k] = load_once(ranks[k % kSide] + i + k / kSide * step);
    store(middle_of_columns<kSide>(v), out + i);
  }
}

// Only the last column is sorted. The two before it are shifted out of that, and of the last one for the vector before.
template <class T>
void median_of_nine(const Line& line) {
  const std::array in{operand<T>(line, 0), operand<T>(line, 1), operand<T>(line, 2)};
  T* out = result_line<T>(line, 0);
  const auto sort_column = [&](const auto& samples_of, Vector<T>* ranks) HWY_ATTR {
    Vector<T> v[]{samples_of(in[0]), samples_of(in[1]), samples_of(in[2])};
    sort_samples<T, 3>(v, ranks);
  };
  Vector<T> before[3];
  sort_column([](const T* row) HWY_ATTR { return hn::OddEven(hn::Set(Tag<T>{}, row[1]), hn::Set(Tag<T>{}, row[0])); },
              before);
  Fetcher fetcher = fetcher_for<T>(line);
  for (int64_t i = 0, length = line.length; i < length; i += kLanes<T>) {
    fetcher.step();
    Vector<T> v[9];
    for (int column = kLanes < T >> 1 ? 2 : 0; column < 3; ++column)
      sort_column([&](const T* row) HWY_ATTR { return load_once(row + i + column); }, v + 3 * column);
    if constexpr (kLanes < T >> 1) {
#pragma GCC unroll 3
      for (int k = 0; k < 3; ++k) {
        v[k] = moved_back<2 * sizeof(T)>(before[k], v[6 + k]);
        v[3 + k] = moved_back<sizeof(T)>(before[k], v[6 + k]);
        before[k] = v[6 + k];
      }
    }
    store(middle_of_columns<3>(v), out + i);
  }
}

// How many samples lie below each value of one hexadecimal digit: in one column, and in a window.
using ColumnCounts = std::array<uint8_t, kDigitValues>;

class WindowCounts {
 public:
  HWY_INLINE WindowCounts() {
    for (hn::Vec<Part>& part : parts_) part = hn::Zero(Part{});
  }

  HWY_INLINE void add(const ColumnCounts& column) {
    for (int k = 0; k < kParts; ++k) parts_[k] = hn::Add(parts_[k], part_of(column, k));
  }

  HWY_INLINE void add(const ColumnCounts* first, int count) {
    for (int i = 0; i < count; ++i) add(first[i]);
  }

  HWY_INLINE void remove(const ColumnCounts& column) {
    for (int k = 0; k < kParts; ++k) parts_[k] = hn::Sub(parts_[k], part_of(column, k));
  }

  // That of the sample of this rank.
  [[nodiscard]] HWY_INLINE int digit(int rank) const {
    size_t above = 0;
    for (const hn::Vec<Part>& part : parts_)
      above += hn::CountTrue(Part{}, hn::Gt(part, hn::Set(Part{}, static_cast<uint16_t>(rank))));
    return kDigitValues - 1 - static_cast<int>(above);
  }

  [[nodiscard]] HWY_INLINE int below(int digit) const {
    alignas(32) uint16_t all[kDigitValues];
    for (int k = 0; k < kParts; ++k) hn::Store(parts_[k], Part{}, all + k * kEach);
    return all[digit];
  }

 private:
  using Part = hn::CappedTag<uint16_t, kDigitValues>;
  static constexpr int kEach = static_cast<int>(hn::MaxLanes(Part{}));
  static constexpr int kParts = kDigitValues / kEach;

  HWY_INLINE static hn::Vec<Part> part_of(const ColumnCounts& column, int k) {
    return hn::PromoteTo(Part{}, hn::LoadU(hn::Rebind<uint8_t, Part>{}, column.data() + k * kEach));
  }

  hn::Vec<Part> parts_[kParts];
};

// The first `count` of `all` are for the high digits of as many columns. Those for the low digits follow, for each high
// digit in turn.
template <int kBy>
HWY_INLINE void count_row(const uint8_t* samples, int64_t count, ColumnCounts* all) {
  static constexpr auto kSteps = [] {
    std::array<ColumnCounts, kDigitValues> steps{};
    for (int digit = 0; digit < kDigitValues; ++digit)
      std::fill(steps[digit].begin() + digit + 1, steps[digit].end(), static_cast<uint8_t>(kBy));
    return steps;
  }();
  const auto take = [](ColumnCounts& counts, int64_t digit) HWY_ATTR {
    const hn::CappedTag<uint8_t, kDigitValues> tag;
    for (size_t i = 0; i < kDigitValues; i += hn::Lanes(tag))
      hn::StoreU(hn::Add(hn::LoadU(tag, &counts[i]), hn::LoadU(tag, &kSteps[digit][i])), tag, &counts[i]);
  };
  for (int64_t x = 0; x < count; ++x) {
    const int64_t sample = samples[x];
    take(all[x], sample / kDigitValues);
    take(all[(1 + sample / kDigitValues) * count + x], sample % kDigitValues);
  }
}

// Perreault and Hebert's method: a window's counts are the sums of its columns'. They give the median's high digit,
// which seldom changes. Only the counts of low digits under that one slide along; others catch up when they are needed.
void median_by_histograms(const Line& line) {
  const int side = line.window;
  const int64_t count = line.length + side - 1;
  auto* const columns = result_line<ColumnCounts>(line, 1);
  count_row<1>(operand<uint8_t>(line, 0), count, columns);
  if (line.count == 1) return;

  const int rank = side * side / 2;
  auto* out = result_line<uint8_t>(line, 0);
  WindowCounts kept[kDigitValues];
  std::array<int, kDigitValues> kept_at{};
  kept_at.fill(-side);
  WindowCounts highs;  // each of these lacks the window's last column
  WindowCounts lows;
  int high = 0;
  const ColumnCounts* under = columns + count;
  highs.add(columns, side - 1);
  lows.add(under, side - 1);
  for (int x = 0, length = line.length; x < length; ++x) {
    highs.add(columns[x + side - 1]);
    if (const int digit = highs.digit(rank); HWY_UNLIKELY(digit != high)) {
      kept[high] = lows;
      kept_at[high] = x;
      high = digit;
      under = columns + (1 + high) * count;
      if (2 * (x - kept_at[high]) < side) {
        lows = kept[high];
        for (int i = kept_at[high]; i < x; ++i) {
          lows.add(under[i + side - 1]);
          lows.remove(under[i]);
        }
      } else {
        lows = {};
        lows.add(under + x, side - 1);
      }
    }
    lows.add(under[x + side - 1]);
    out[x] = static_cast<uint8_t>(high * kDigitValues + lows.digit(rank - highs.below(high)));
    highs.remove(columns[x]);
    lows.remove(under[x]);
  }
  count_row<-1>(operand<uint8_t>(line, 1), count, columns);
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
  if (key.family == Family::kNine) return median_of_nine<T>;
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
