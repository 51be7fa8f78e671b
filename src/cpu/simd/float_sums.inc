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

// Samples are below 2^above in magnitude, and multiples of 2^unit.
struct Exponents {
  int above = 0;
  int unit = 0;
  bool finite = true;
};

HWY_INLINE Exponents exponents_of(const float* samples, int length) {
  constexpr int kFraction = math::Format<float>::kFraction;
  constexpr int kBias = math::Format<float>::kBias;
  const Tag<uint32_t> tag;
  Vector<uint32_t> largest = hn::Zero(tag);
  Vector<uint32_t> least = hn::Set(tag, UINT32_MAX);
#pragma GCC unroll 2
  for (int i = 0; i < length; i += kLanes<float>) {
    const Vector<uint32_t> bits = hn::BitCast(tag, hn::Abs(load(samples + i)));
    largest = hn::Max(largest, bits);
    least = hn::Min(least, hn::Sub(bits, hn::Set(tag, 1)));  // so that 0 wraps round, and does not count
  }
  const auto top = static_cast<int>(hn::GetLane(hn::MaxOfLanes(tag, largest)) >> kFraction);
  const auto bottom = static_cast<int>(hn::GetLane(hn::MinOfLanes(tag, least)) >> kFraction);
  return {top - kBias + 1, bottom - kBias - kFraction, top <= 2 * kBias};
}

// A block's length is a multiple of the step, and a lane of doubles takes at most 2^kBlockBits of its terms.
constexpr int kLongestBlock = 1024;

// The next block is fetched while this one is added, or memory would stand idle meanwhile.
constexpr int kBlockBytesAhead = 2 * kLongestBlock * sizeof(float);
constexpr int kLineFloats = 16;

constexpr int kBlockStep = 4 * kLanes<double>;
constexpr int kBlockBits = std::countr_zero(unsigned{kLongestBlock} / kLanes<double>);

// Adds a block of f32, or of their products, in registers and with no check on the way. That is exact if their
// exponents lie close enough together; otherwise it does nothing, and gives false.
template <bool kProducts>
HWY_INLINE bool add_block(const FloatSums& sums, const float* values, const float* factors, int length) {
  constexpr int kDigits = std::numeric_limits<double>::digits;
  constexpr int kCount = kBlockStep / kLanes<double>;
  Exponents terms = exponents_of(values, length);
  if constexpr (kProducts) {
    const Exponents other = factors == values ? terms : exponents_of(factors, length);
    terms = {terms.above + other.above, terms.unit + other.unit, terms.finite && other.finite};
  }
  const int digits = terms.above - terms.unit + kBlockBits;
  if (!terms.finite || digits + kBlockBits > 2 * (kDigits - 1)) return false;

  const Tag<double> tag;
  const auto for_each_term = [&](const auto& take) HWY_ATTR {
    for (int i = 0; i < length; i += kBlockStep) {
      for (int k = 0; k < kBlockStep; k += kLineFloats) platform::prefetch_ahead(values + i + k, kBlockBytesAhead);
      for (int k = 0; k < kCount; ++k) {
        const Vector<double> value = load_doubles(values + i + k * kLanes<double>, kBlockStep);
        take(k, kProducts ? hn::Mul(value, load_doubles(factors + i + k * kLanes<double>, kBlockStep)) : value);
      }
    }
  };
  const auto total = [](const Vector<double>* all)
                         HWY_ATTR { return hn::Add(hn::Add(all[0], all[1]), hn::Add(all[2], all[3])); };
  Vector<double> low[kCount];
  for (Vector<double>& v : low) v = hn::Zero(tag);
  if (digits <= kDigits) {
    for_each_term([&](int k, Vector<double> term) HWY_ATTR { low[k] = hn::Add(low[k], term); });
  } else {
    // A sum that starts this far from 0 keeps its exponent, so it takes the same upper digits of every term.
    const Vector<double> start = hn::Set(tag, std::ldexp(6.0, terms.above + kBlockBits));
    Vector<double> high[kCount];
    for (Vector<double>& v : high) v = start;
    for_each_term([&](int k, Vector<double> term) HWY_ATTR {
      const Vector<double> next = hn::Add(high[k], term);
      low[k] = hn::Add(low[k], hn::Sub(term, hn::Sub(next, high[k])));
      high[k] = next;
    });
    for (Vector<double>& v : high) v = hn::Sub(v, start);
    sums.add<true>(0, total(high));
  }
  sums.add<true>(0, total(low));
  return true;
}

// f64 holds a product of two f32. A product of two f64 is its rounded value, and what that leaves.
template <bool kProducts, class T>
void float_sums(const Line& line) {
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
      const Vector<double> b = load_doubles(factors + first + i, length - i);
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
    while (columns.measure.x && line.length - done >= kBlockStep) {
      const int length = std::min(kLongestBlock, (line.length - done) / kBlockStep * kBlockStep);
      if (!add_block<kProducts>(sums, values + done, factors + done, length))
        columns.for_each_piece(add_checked, done, done + length);
      done += length;
    }
  }
  columns.for_each_piece(add_checked, done, line.length);
  sums.commit();
  if constexpr (kProducts && kDouble) errors.commit();
}
