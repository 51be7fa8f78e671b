// Measuring.
//
// Each column has a tally of its own, so that the loops vectorise. Where x is measured, a line wraps round a few of
// them, which are merged in the end.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <memory>
#include <type_traits>
#include <utility>

#include "base/portable/tallies.h"
#include "base/portable_math.h"
#include "cpu/atomics.h"
#include "cpu/routines.h"
#include "cpu/simd/targets.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd/tally_routines.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace dwell::cpu::HWY_NAMESPACE {
namespace {

#include "cpu/simd/vectors.inc"

using measure::FixedPoint;
using measure::Long;

constexpr int kFieldStep = 16;  // a whole number of vectors of doubles

// How a line is dealt out to its tallies.
struct Columns {
  // `in_row` of them serve where each row has its own result, and so merges them all.
  Columns(const Line& own, int in_row)
      : line(own),
        count(!measure.x
                  ? line.length
                  : std::min(std::max(measure.y ? 256 : in_row, divide_up(line.length, kMostTallied)), line.length)),
        pieces(divide_up(line.length, count)),
        rows(measure.y ? kMostTallied / pieces : 1),
        row((line.y - line.first_y) % rows) {}

  [[nodiscard]] bool starts() const { return row == 0; }
  [[nodiscard]] bool ends() const { return row == rows - 1 || line.y + 1 == line.tally.end_y; }

  // Each of a tally's fields lies in an array of its own, which has room for whole vectors.
  template <class Field>
  [[nodiscard]] Field* field(int number) const {
    return reinterpret_cast<Field*>(static_cast<double*>(line.tally.columns) + number * round_up(count, kFieldStep));
  }

  [[nodiscard]] FixedPoint total(int column) const {
    FixedPoint own = line.tally.totals;
    own.words += !measure.x ? measure::column_place(line.x + column, own.step) : (!measure.y ? line.y : 0);
    return own;
  }

  // Calls take(first sample, length).
  template <class Take>
  HWY_INLINE void for_each_piece(const Take& take, int first, int end) const {
    for (const int each = count; first < end; first += each) take(first, std::min(each, end - first));
  }

  template <class Take>
  HWY_INLINE void for_each_piece(const Take& take) const {
    for_each_piece(take, 0, line.length);
  }

  // tally(column) is one of base/portable's.
  template <class Tally>
  HWY_INLINE void commit(const Tally& tally) const {
    if (!measure.x) {
      for (int i = 0; i < count; ++i) tally(i).template commit<Atomics>(total(i));
      return;
    }
    const FixedPoint shared = total(0);
    auto all = tally(0);
    for (int i = 1; i < count; ++i) all.template merge<Atomics>(tally(i), shared);
    all.template commit<Atomics>(shared);
  }

  const Line& line;
  const ir::Measure& measure = line.tally.measure;
  int count;
  int pieces;  // of a line
  int rows;    // between commits
  int row;     // among those
};

template <class T>
constexpr int kInRow = 128 / static_cast<int>(sizeof(T));

// An extreme, or an alarm.
template <class Tally, class T>
void pick(const Line& line) {
  const Columns columns(line, kInRow<T>);
  Tally* HWY_RESTRICT tallies = columns.field<Tally>(0);
  if (columns.starts()) std::uninitialized_fill_n(tallies, columns.count, Tally{});
  const int steps = divide_up<int>(columns.count * sizeof(T), platform::kCacheLine);
  Fetcher fetcher(line, columns.pieces * steps);
  columns.for_each_piece([&](int first, int length) {
    fetcher.step(steps);
    const T* HWY_RESTRICT values = operand<T>(line, 0) + first;
    for (int i = 0; i < length; ++i) tallies[i].add(values[i]);
  });
  if (columns.ends()) columns.commit([&](int i) { return tallies[i]; });
}

// A column notes in which of its turns it met its extreme, which takes fewer bits than a place.
template <bool kLeast, class T>
void first_extreme(const Line& line) {
  using Turn = std::conditional_t<std::is_integral_v<T>, uint16_t, uint32_t>;
  const Columns columns(line, kInRow<T>);
  T* HWY_RESTRICT best = columns.field<T>(0);
  Turn* HWY_RESTRICT turns = columns.field<Turn>(1);
  if (columns.starts()) {
    std::copy_n(operand<T>(line, 0), columns.count, best);
    std::fill_n(turns, columns.count, 0);
  }
  auto next = static_cast<Turn>(columns.row * columns.pieces);
  columns.for_each_piece([&](int first, int length) {
    const T* HWY_RESTRICT values = operand<T>(line, 0) + first;
    const Turn turn = next++;
    for (int i = 0; i < length; ++i) {
      const bool better = !(kLeast ? values[i] >= best[i] : values[i] <= best[i]) & (values[i] == values[i]);
      best[i] = better ? values[i] : best[i];
      turns[i] = better ? turn : turns[i];
    }
  });
  if (!columns.ends()) return;
  const auto commit = [&](T value, int turn, int column) {
    const unsigned y = line.y - columns.row + turn / columns.pieces;
    const unsigned x = columns.measure.x ? line.x + turn % columns.pieces * columns.count + column : 0;
    measure::FirstExtreme<kLeast>{static_cast<float>(value), line.tally.first_place + y * line.tally.row_places + x}
        .template commit<Atomics>(columns.total(column));
  };
  const int count = columns.count;
  if (!columns.measure.x) {
    for (int i = 0; i < count; ++i) commit(best[i], turns[i], i);
    return;
  }
  measure::Extreme<kLeast, T> extreme;
  for (int i = 0; i < count; ++i) extreme.add(best[i]);
  int earliest = INT32_MAX;
  for (int i = 0; i < count; ++i)
    earliest = std::min(earliest, (static_cast<int>(turns[i]) * count + i) | (best[i] == extreme.best ? 0 : INT32_MAX));
  commit(extreme.best, earliest / count, earliest % count);
}

// Sample i's term of a sum: see Family::kTally.
template <Op kTerm, class Sum, class T>
HWY_INLINE Sum whole_term(const T* values, const T* factors, int i, int y) {
  using Product = std::conditional_t<sizeof(T) <= 2, std::conditional_t<std::is_signed_v<T>, int, unsigned>, Sum>;
  if constexpr (kTerm == Op::kNotEqual) return values[i] != 0 ? 1 : 0;
  if constexpr (kTerm == Op::kMultiply) return static_cast<Product>(values[i]) * static_cast<Product>(factors[i]);
  return static_cast<Sum>(values[i]) * (kTerm == Op::kY ? y : 1);
}

template <Op kTerm, class Sum, class T>
void whole_sums(const Line& line) {
  const Columns columns(line, kInRow<T>);
  Sum* HWY_RESTRICT sums = columns.field<Sum>(0);
  if (columns.starts()) std::fill_n(sums, columns.count, 0);
  columns.for_each_piece([&, y = line.y](int first, int length) {
    const T* HWY_RESTRICT values = operand<T>(line, 0) + first;
    const T* HWY_RESTRICT factors = operand<T>(line, line.count - 1) + first;
    int i = 0;
    if constexpr (kTerm == Op::kY) {  // wide products are slow, and a centroid's background is mostly 0
      for (; i + kLanes<T> <= length; i += kLanes<T>) {
        if (hn::AllTrue(Tag<T>{}, hn::Eq(load(values + i), hn::Zero(Tag<T>{})))) continue;
        for (int k = 0; k < kLanes<T>; ++k) sums[i + k] += whole_term<kTerm, Sum>(values, factors, i + k, y);
      }
    }
    for (; i < length; ++i) sums[i] += whole_term<kTerm, Sum>(values, factors, i, y);
  });
  if (columns.ends()) columns.commit([&](int i) { return measure::WholeSum<Long>{static_cast<Long>(sums[i])}; });
}

// A sum of up to 95 bits, which takes fewer than 2^30 terms.
struct WideSum {
  static constexpr Long kLowBits = 0xFFFFFFFF;

  Long low = 0;
  Long high = 0;

  void add(Long term, int times = 1) {
    const Long product = (term & kLowBits) * times;
    low += product & kLowBits;
    high += (product >> 32) + (term >> 32) * times;
  }
};

template <Op kTerm, class Part, class T>
HWY_INLINE Long piece_sum(const T* HWY_RESTRICT values, const T* HWY_RESTRICT factors, int length, Fetcher& fetcher) {
  Long sum = 0;
  int i = 0;
  if constexpr (kTerm == Op::kAdd && sizeof(T) == 1 && kLanes<T> >= 8) {
    auto sums = hn::Zero(Tag<uint64_t>{});
    for (; i + kLanes<T> <= length; i += kLanes<T>) {
      fetcher.step();
      sums = hn::Add(sums, hn::SumsOf8(load(values + i)));
    }
    sum = static_cast<Long>(hn::GetLane(hn::SumOfLanes(Tag<uint64_t>{}, sums)));
  }
#if HWY_TARGET != HWY_SCALAR
  if constexpr (kTerm == Op::kMultiply && sizeof(T) == 1) {
    const Tag<int16_t> pairs;
    const auto even = [&](Vector<T> v) HWY_ATTR { return hn::And(hn::BitCast(pairs, v), hn::Set(pairs, 0xFF)); };
    const auto odd = [&](Vector<T> v)
                         HWY_ATTR { return hn::BitCast(pairs, hn::ShiftRight<8>(hn::BitCast(Tag<uint16_t>{}, v))); };
    Vector<int32_t> sums = hn::Zero(Tag<int32_t>{});
    Vector<int32_t> more = sums;
    for (; i + kLanes<T> <= length; i += kLanes<T>) {
      fetcher.step();
      const Vector<T> v = load_once(values + i);
      sums = hn::ReorderWidenMulAccumulate(Tag<int32_t>{}, even(v), even(v), sums, more);
      sums = hn::ReorderWidenMulAccumulate(Tag<int32_t>{}, odd(v), odd(v), sums, more);
    }
    sum = hn::GetLane(hn::SumOfLanes(Tag<int32_t>{}, hn::Add(sums, more)));
  }
  if constexpr (kTerm != Op::kNotEqual && sizeof(T) == 2) {
    // The processor multiplies and adds pairs of i16. A u16 is such a number and kBias; a factor is two bytes.
    constexpr Long kBias = std::is_signed_v<T> ? 0 : 0x8000;
    const Tag<int16_t> pairs;
    const Tag<int32_t> tag;
    const auto add_products = [&](Vector<int32_t>& sums, Vector<int16_t> a, Vector<int16_t> b) HWY_ATTR {
      Vector<int32_t> more = hn::Zero(tag);
      const Vector<int32_t> some = hn::ReorderWidenMulAccumulate(tag, a, b, hn::Zero(tag), more);
      sums = hn::Add(sums, hn::Add(some, more));
    };
    const auto total = [&](Vector<int32_t> sums) HWY_ATTR {
      const Long high = hn::GetLane(hn::SumOfLanes(tag, hn::ShiftRight<16>(sums)));
      return high * 0x10000 + hn::GetLane(hn::SumOfLanes(tag, hn::And(sums, hn::Set(tag, 0xFFFF))));
    };
    constexpr int kMostSteps = 128;  // whose products an i32 holds
    while (i + kLanes<T> <= length) {
      const int count = std::min((length - i) / kLanes<T>, kMostSteps) * kLanes<T>;
      Vector<int32_t> plain = hn::Zero(tag);
      Vector<int32_t> by_low = plain;
      Vector<int32_t> by_high = plain;
      for (const int end = i + count; i < end; i += kLanes<T>) {
        fetcher.step();
        const Vector<T> own = load(values + i);
        const Vector<int16_t> v = hn::BitCast(pairs, hn::Xor(own, hn::Set(Tag<T>{}, kBias)));
        add_products(plain, v, hn::Set(pairs, 1));
        if constexpr (kTerm == Op::kMultiply) {
          add_products(by_low, v, hn::And(hn::BitCast(pairs, own), hn::Set(pairs, 0xFF)));
          add_products(by_high, v, hn::BitCast(pairs, hn::ShiftRight<8>(own)));
        }
      }
      const Long samples = hn::GetLane(hn::SumOfLanes(tag, plain)) + kBias * count;
      sum += kTerm == Op::kAdd ? samples : total(by_high) * 0x100 + total(by_low) + kBias * samples;
    }
  }
#endif
  if constexpr (kTerm == Op::kNotEqual) {
    for (; i + kLanes<T> <= length; i += kLanes<T>) {
      fetcher.step();
      sum += kLanes<T> - static_cast<Long>(hn::CountTrue(Tag<T>{}, hn::Eq(load(values + i), hn::Zero(Tag<T>{}))));
    }
  }
  Part part = 0;
  for (; i < length; ++i) part += whole_term<kTerm, Part>(values, factors, i, 0);
  return sum + part;
}

// Integers may be added in any order, so along x they need no columns.
template <Op kTerm, class T>
void line_sum(const Line& line) {
  using Part = std::conditional_t<kTerm == Op::kNotEqual || sizeof(T) <= (kTerm == Op::kMultiply ? 1 : 2), int, Long>;
  constexpr int kPiece = kTerm == Op::kX ? 256 : 4096;  // that Part holds the sum of
  const int row = line.tally.measure.y ? (line.y - line.first_y) % kMostTallied : 0;
  WideSum& sum = *static_cast<WideSum*>(line.tally.columns);
  if (row == 0) sum = {};
  Fetcher fetcher(line, sizeof(T) <= 2 || kTerm == Op::kNotEqual ? line.length / kLanes<T> : 0);
  for (int first = 0; first < line.length; first += kPiece) {
    const T* HWY_RESTRICT values = operand<T>(line, 0) + first;
    const T* HWY_RESTRICT factors = operand<T>(line, line.count - 1) + first;
    const int length = std::min(kPiece, line.length - first);
    if constexpr (kTerm == Op::kX) {
      Part moment = 0;
      for (int i = 0; i < length; ++i) moment += static_cast<Part>(values[i]) * i;
      sum.add(moment);
      sum.add(piece_sum<Op::kAdd, Part>(values, factors, length, fetcher), line.x + first);
    } else if constexpr (kTerm == Op::kMultiply && sizeof(T) == 4) {
      using Product = std::conditional_t<std::is_signed_v<T>, Long, measure::Unsigned>;
      WideSum own = sum;
      for (int i = 0; i < length; ++i) {
        const Product product = static_cast<Product>(values[i]) * factors[i];
        own.low += static_cast<Long>(product & WideSum::kLowBits);
        own.high += static_cast<Long>(product >> 32);
      }
      sum = own;
    } else {
      sum.add(piece_sum < kTerm == Op::kY ? Op::kAdd : kTerm, Part > (values, factors, length, fetcher),
              kTerm == Op::kY ? line.y : 1);
    }
  }
  if (line.tally.measure.y && row < kMostTallied - 1 && line.y + 1 < line.tally.end_y) return;
  FixedPoint total = line.tally.totals;
  total.words += line.tally.measure.y ? 0 : line.y;
  total.add<Atomics>(sum.low);
  total.add<Atomics>(sum.high, 32);
}

#include "cpu/simd/float_sums.inc"

template <Op kTerm, class T>
Routine find_whole_sum(const RoutineKey& key) {
  if (key.along_x) return line_sum<kTerm, T>;
  if constexpr (kTerm != Op::kX && (sizeof(T) <= 2 || kTerm == Op::kAdd || kTerm == Op::kNotEqual)) {
    if constexpr (kTerm == Op::kNotEqual) return whole_sums<kTerm, int, T>;
    if constexpr (kTerm != Op::kY && sizeof(T) <= 2) {
      if (key.other == SampleType::kI32) return whole_sums<kTerm, int, T>;
    }
    if constexpr (kTerm != Op::kNotEqual) return whole_sums<kTerm, Long, T>;
  }
  return nullptr;
}

template <class T>
Routine find_tally(const RoutineKey& key) {
  using enum measure::Kind;
  if constexpr (sizeof(T) <= 2 || std::is_floating_point_v<T>) {
    if (key.measure == kAlarm) return pick<measure::Alarm, T>;
    if (key.measure == kLeast) return pick<measure::Extreme<true, T>, T>;
    if (key.measure == kGreatest) return pick<measure::Extreme<false, T>, T>;
  }
  if constexpr (sizeof(T) <= 2 || std::is_same_v<T, float>) {
    if (key.measure == kFirstLeast) return first_extreme<true, T>;
    if (key.measure == kFirstGreatest) return first_extreme<false, T>;
  }
  if (key.op == Op::kNotEqual) return find_whole_sum<Op::kNotEqual, T>(key);
  const bool products = key.op != Op::kAdd;
  if constexpr (std::is_integral_v<T>) {
    if (key.op == Op::kX) return find_whole_sum<Op::kX, T>(key);
    if (key.op == Op::kY) return find_whole_sum<Op::kY, T>(key);
    return products ? find_whole_sum<Op::kMultiply, T>(key) : find_whole_sum<Op::kAdd, T>(key);
  } else if (key.other == SampleType::kF64) {
    return products ? whole_sums<Op::kMultiply, double, T> : whole_sums<Op::kAdd, double, T>;
  } else {
    if constexpr (std::is_same_v<T, float>) {
      if (key.op == Op::kX) return float_sums<Op::kX, T>;
      if (key.op == Op::kY) return float_sums<Op::kY, T>;
    }
    return products ? float_sums<Op::kMultiply, T> : float_sums<Op::kAdd, T>;
  }
}

}  // namespace

Routine find_tally_routine(const RoutineKey& key) {
  return with_type(key.lane, [&](auto zero) { return find_tally<decltype(zero)>(key); });
}

}  // namespace dwell::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
