// Exact sums of floats. Part of tally_routines.cpp, once for each instruction set.

// A measure::FloatSum for each column.
struct FloatSums {
  using Doubles = Vector<double>;

  FloatSums(const Columns& own, int number)
      : columns(own), high(own.field<double>(2 * number)), low(own.field<double>(2 * number + 1)) {
    if (own.starts()) std::fill_n(high, 2 * (low - high), 0);
  }

  // To the columns from `first` on. Terms of f32 seldom need `kBoth` doubles.
  template <bool kBoth>
  HWY_INLINE void add(int first, Doubles terms) const {
    Doubles rest = terms;
    Doubles upper = load(high + first);
    if constexpr (kBoth) {  // Knuth's two-sum
      const Doubles before = upper;
      upper = hn::Add(before, terms);
      const Doubles taken = hn::Sub(upper, before);
      rest = hn::Add(hn::Sub(before, hn::Sub(upper, taken)), hn::Sub(terms, taken));
    }
    const Doubles before = kBoth ? load(low + first) : upper;
    const Doubles next = hn::Add(before, rest);
    const auto exact = hn::And(hn::Eq(hn::Sub(next, before), rest), hn::Eq(hn::Sub(next, rest), before));
    if (HWY_LIKELY(hn::AllTrue(Tag<double>{}, exact))) {
      if constexpr (kBoth) store(upper, high + first);
      return store(next, (kBoth ? low : high) + first);
    }
    if constexpr (!kBoth) return add<true>(first, terms);
    double each[kLanes<double>];
    store(terms, each);
    add_singly(first, each);
  }

  // What is not finite stays out of the columns, or all that follows it would come here.
  HWY_NOINLINE void add_singly(int first, const double* terms) const {
    for (int i = first; i < std::min(first + kLanes<double>, columns.count); ++i) {
      const double term = terms[i - first];
      if (term * 0 != 0) {
        FixedPoint::add_real<Atomics>(columns.total(i), term);
        continue;
      }
      const auto sum = measure::FloatSum::added<Atomics>({high[i], low[i]}, term, columns.total(i));
      high[i] = sum.high;
      low[i] = sum.low;
    }
  }

  void commit() const {
    if (columns.ends()) columns.commit([&](int i) { return measure::FloatSum{high[i], low[i]}; });
  }

  const Columns& columns;
  double* high;
  double* low;
};

// Zeros follow the first `count`.
template <class T>
HWY_INLINE Vector<double> load_doubles(const T* from, int count) {
  const Tag<double> tag;
  Vector<double> all = hn::Zero(tag);
  if constexpr (std::is_same_v<T, float>) {
    all = hn::PromoteTo(tag, hn::LoadU(hn::Rebind<float, Tag<double>>{}, from));
  } else {
    all = load(from);
  }
  return HWY_LIKELY(count >= kLanes<double>) ? all : hn::IfThenElseZero(hn::FirstN(tag, count), all);
}

// The products that need it go straight to the total, and their `values` become 0.
HWY_NOINLINE void take_extreme_products(const Columns& columns, int first, double* values, const double* factors) {
  for (int i = 0; i < kLanes<double>; ++i) {
    if (!measure::leaves_range(values[i], factors[i])) continue;
    FixedPoint::add_product<Atomics>(columns.total(first + i), std::exchange(values[i], 0), factors[i]);
  }
}

constexpr int kBlockStep = 4 * kLanes<double>;

// Samples are below 2^above in magnitude, and multiples of 2^unit.
struct Exponents {
  int above = 0;
  int unit = 0;
  bool finite = true;
};

// Calls take(first sample) for each step on the way.
template <class Take>
HWY_INLINE Exponents exponents_of(const float* samples, int length, Fetcher& fetcher, const Take& take) {
  constexpr int kFraction = math::Format<float>::kFraction;
  constexpr int kBias = math::Format<float>::kBias;
  const Tag<uint32_t> tag;
  Vector<uint32_t> largest = hn::Zero(tag);
  Vector<uint32_t> least = hn::Set(tag, UINT32_MAX);
  for (int i = 0; i < length; i += kBlockStep) {
    fetcher.step();
    take(samples + i);
    for (int k = 0; k < kBlockStep; k += kLanes<float>) {
      const Vector<uint32_t> bits = hn::BitCast(tag, hn::Abs(load(samples + i + k)));
      largest = hn::Max(largest, bits);
      least = hn::Min(least, hn::Sub(bits, hn::Set(tag, 1)));  // so that 0 wraps round, and does not count
    }
  }
  const auto top = static_cast<int>(hn::GetLane(hn::MaxOfLanes(tag, largest)) >> kFraction);
  const auto bottom = static_cast<int>(hn::GetLane(hn::MinOfLanes(tag, least)) >> kFraction);
  return {top - kBias + 1, bottom - kBias - kFraction, top <= 2 * kBias};
}

// A block's length is a multiple of the step, and a lane of doubles takes at most 2^kBlockBits of its terms.
constexpr int kLongestBlock = 2048;
constexpr int kBlockBits = std::countr_zero(unsigned{kLongestBlock} / kLanes<double>);

// What a plain sum finds out about a block, and keeps after its columns for the sums of products that follow it.
struct Note {
  int y;
  Exponents exponents;
  std::array<double, kLanes<double>> sums;  // if one double holds each
};

HWY_INLINE Note* own_note(const Columns& columns, int first) { return columns.field<Note>(2) + first / kLongestBlock; }

// Null if there is no plain sum, or it is some rows ahead.
HWY_INLINE const Note* earlier_note(const Columns& columns, int first) {
  const TallyTarget& target = columns.line.tally;
  if (target.plain_sum == nullptr) return nullptr;
  const auto offset = reinterpret_cast<std::byte*>(own_note(columns, first)) - static_cast<std::byte*>(target.columns);
  const auto* note = reinterpret_cast<const Note*>(static_cast<const std::byte*>(target.plain_sum) + offset);
  return note->y == columns.line.y ? note : nullptr;
}

// What the samples from `first` on are multiplied by: see Family::kTally.
template <Op kTerm, class T>
HWY_INLINE Vector<double> factors_at(const Line& line, const T* factors, int first, int count) {
  const Tag<double> tag;
  if constexpr (kTerm == Op::kX) return hn::Add(hn::Iota(tag, 0), hn::Set(tag, line.x + first));
  if constexpr (kTerm == Op::kMultiply) return load_doubles(factors + first, count);
  return hn::Set(tag, kTerm == Op::kY ? line.y : 1);
}

HWY_INLINE double power_of_two(int exponent) {
  using Format = math::Format<double>;
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + Format::kBias) << Format::kFraction);
}

// Adds a block of f32, or of their products, in registers and with no check on the way. That is exact if their
// exponents lie close enough together; otherwise it does nothing, and gives false.
template <Op kTerm, bool kSquares>
HWY_INLINE bool add_block(const Line& line, const FloatSums& sums, int first, int length, Fetcher& fetcher) {
  constexpr int kDigits = std::numeric_limits<double>::digits;
  constexpr int kCount = kBlockStep / kLanes<double>;
  const float* values = operand<float>(line, 0) + first;
  const float* factors = operand<float>(line, line.count - 1) + first;
  const Tag<double> tag;
  Vector<double> low[kCount];
  for (Vector<double>& v : low) v = hn::Zero(tag);
  // One double a lane mostly holds a plain sum, so that does not wait for the exponents.
  const auto add_plain = [&](const float* samples) HWY_ATTR {
    for (int k = 0; kTerm == Op::kAdd && k < kCount; ++k)
      low[k] = hn::Add(low[k], load_doubles(samples + k * kLanes<double>, kBlockStep));
  };
  const Note* note = kTerm == Op::kAdd ? nullptr : earlier_note(sums.columns, first);
  Exponents terms = note != nullptr ? note->exponents : exponents_of(values, length, fetcher, add_plain);
  if constexpr (kTerm == Op::kAdd) *own_note(sums.columns, first) = {line.y, terms, {}};
  if constexpr (kTerm == Op::kX || kTerm == Op::kY)
    terms.above += std::bit_width(static_cast<unsigned>(kTerm == Op::kX ? line.x + first + length : line.y));
  if constexpr (kTerm == Op::kMultiply) {
    const Exponents other = kSquares ? terms : exponents_of(factors, length, fetcher, add_plain);
    terms = {terms.above + other.above, terms.unit + other.unit, terms.finite && other.finite};
  }
  const int digits = terms.above - terms.unit + kBlockBits;
  if (!terms.finite || digits + kBlockBits > 2 * (kDigits - 1)) return false;

  const auto for_each_term = [&](const auto& take) HWY_ATTR {
    Vector<double> factor[kCount];
    for (int k = 0; k < kCount; ++k)
      factor[k] = factors_at<kTerm>(line, factors - first, first + k * kLanes<double>, kBlockStep);
    for (int i = 0; i < length; i += kBlockStep) {
      fetcher.step();
      for (int k = 0; k < kCount; ++k) {
        const Vector<double> value = load_doubles(values + i + k * kLanes<double>, kBlockStep);
        if constexpr (kTerm == Op::kMultiply)
          factor[k] = kSquares ? value : load_doubles(factors + i + k * kLanes<double>, kBlockStep);
        take(k, value, factor[k]);
        if constexpr (kTerm == Op::kX) factor[k] = hn::Add(factor[k], hn::Set(tag, kBlockStep));
      }
    }
  };
  // The product is exact, so it does not matter whether the processor fuses this.
  const auto add = [](Vector<double> value, Vector<double> factor, Vector<double> to)
                       HWY_ATTR { return kTerm == Op::kAdd ? hn::Add(value, to) : hn::MulAdd(value, factor, to); };
  const auto total = [](const Vector<double>* all)
                         HWY_ATTR { return hn::Add(hn::Add(all[0], all[1]), hn::Add(all[2], all[3])); };
  if (kTerm == Op::kY && note != nullptr && digits <= kDigits) {
    low[0] = hn::Mul(load(note->sums.data()), hn::Set(tag, line.y));
    fetcher.step(length / kBlockStep);
  } else if (digits <= kDigits && kTerm != Op::kAdd) {
    for_each_term([&](int k, Vector<double> value, Vector<double> factor)
                      HWY_ATTR { low[k] = add(value, factor, low[k]); });
  } else if (digits > kDigits) {
    // A sum that starts this far from 0 keeps its exponent, so it takes the same upper digits of every term.
    const Vector<double> start = hn::Set(tag, 6 * power_of_two(terms.above + kBlockBits));
    Vector<double> high[kCount];
    for (Vector<double>& v : high) v = start;
    for (Vector<double>& v : low) v = hn::Zero(tag);
    for_each_term([&](int k, Vector<double> value, Vector<double> factor) HWY_ATTR {
      const Vector<double> next = add(value, factor, high[k]);
      low[k] = hn::Add(low[k], add(value, factor, hn::Sub(high[k], next)));
      high[k] = next;
    });
    for (Vector<double>& v : high) v = hn::Sub(v, start);
    sums.add<true>(0, total(high));
  }
  if constexpr (kTerm == Op::kAdd) store(total(low), own_note(sums.columns, first)->sums.data());
  sums.add<true>(0, total(low));
  return true;
}

// f64 holds a product of two f32. A product of two f64 is its rounded value, and what that leaves.
template <Op kTerm, class T>
void float_sums(const Line& line) {
  constexpr bool kProducts = kTerm != Op::kAdd;
  constexpr bool kDouble = std::is_same_v<T, double>;
  const Tag<double> tag;
  const Columns columns(line, kFieldStep);
  const FloatSums sums(columns, 0);
  const FloatSums errors(columns, kProducts && kDouble ? 1 : 0);
  const T* values = operand<T>(line, 0);
  const T* factors = operand<T>(line, line.count - 1);
  const auto add_checked = [&](int first, int length) HWY_ATTR {
    for (int i = 0; i < length; i += kLanes<double>) {
      Vector<double> a = load_doubles(values + first + i, length - i);
      const Vector<double> b = factors_at<kTerm>(line, factors, first + i, length - i);
      if constexpr (kProducts && kDouble) {
        // A quick test, which errs on the safe side of leaves_range.
        const Vector<double> size = hn::Abs(hn::Mul(a, b));
        const auto usual =
            hn::And(hn::Le(hn::Set(tag, 0x1p-900), size), hn::Lt(size, hn::Set(tag, math::infinity<double>())));
        if (HWY_UNLIKELY(!hn::AllTrue(tag, hn::Or(usual, hn::Eq(a, hn::Zero(tag)))))) {
          double lanes[2][kLanes<double>];
          store(a, lanes[0]);
          store(b, lanes[1]);
          take_extreme_products(columns, i, lanes[0], lanes[1]);
          a = load(lanes[0]);
        }
        errors.add<true>(i, fused<double>(a, b, hn::Neg(hn::Mul(a, b))));
      }
      sums.add<(kProducts || kDouble)>(i, kProducts ? hn::Mul(a, b) : a);
    }
  };
  int done = 0;
  if constexpr (!kDouble) {
    Fetcher fetcher(line, (!kProducts || line.tally.plain_sum != nullptr ? 1 : 2) * (line.length / kBlockStep));
    while (columns.measure.x && line.length - done >= kBlockStep) {
      const int length = std::min(kLongestBlock, (line.length - done) / kBlockStep * kBlockStep);
      const bool added = kTerm == Op::kMultiply && factors == values
                             ? add_block<kTerm, true>(line, sums, done, length, fetcher)
                             : add_block<kTerm, false>(line, sums, done, length, fetcher);
      if (!added) columns.for_each_piece(add_checked, done, done + length);
      done += length;
    }
  }
  columns.for_each_piece(add_checked, done, line.length);
  sums.commit();
  if constexpr (kProducts && kDouble) errors.commit();
}
