// Measuring. Part of routines.cpp, once for each instruction set.
//
// Each column has a tally of its own, so that the loops vectorise. Where x is measured, a line wraps round a few of
// them, which are merged in the end.

// Some columns of a line, and the tallies that take them.
template <class Tally, class T>
struct Piece {
  Tally* HWY_RESTRICT tallies;
  const T* HWY_RESTRICT values;
  const T* HWY_RESTRICT factors;  // or null
  int length;
  int x;
  const Line& line;

  [[nodiscard]] measure::FixedPoint total(int i) const {
    measure::FixedPoint own = line.tally.totals;
    const ir::Measure& measure = line.tally.measure;
    own.words += !measure.x ? measure::column_place(x + i, own.step) : (!measure.y ? line.y : 0);
    return own;
  }
};

template <class Sum, class T>
HWY_INLINE void take(const Piece<measure::WholeSum<Sum>, T> piece) {
  if (piece.factors == nullptr) {
    for (int i = 0; i < piece.length; ++i) piece.tallies[i].sum += piece.values[i];
    return;
  }
  // The product of two short integers has 32 bits.
  using Product =
      std::conditional_t<std::is_integral_v<T>, std::conditional_t<std::is_signed_v<T>, int, unsigned>, Sum>;
  for (int i = 0; i < piece.length; ++i)
    piece.tallies[i].sum += static_cast<Product>(piece.values[i]) * static_cast<Product>(piece.factors[i]);
}

template <bool kBoth, class T, class Terms>
HWY_INLINE void take_terms(const Piece<measure::FloatSum, T>& piece, const Terms& term) {
  constexpr int kAtOnce = 64;
  for (int first = 0; first < piece.length; first += kAtOnce) {
    const int count = std::min(kAtOnce, piece.length - first);
    measure::FloatSum* HWY_RESTRICT sums = piece.tallies + first;
    std::array<double, kAtOnce> rests;  // NOLINT(*-member-init)
    uint64_t any = 0;
    for (int i = 0; i < count; ++i) {
      measure::FloatSum next = sums[i];
      const bool exact = next.try_add<kBoth>(term(first + i));
      sums[i].high = exact ? next.high : sums[i].high;
      if constexpr (kBoth) sums[i].low = exact ? next.low : sums[i].low;
      any |= math::to_bits(rests[i] = exact ? 0 : term(first + i));
    }
    for (int i = 0; any != 0 && i < count; ++i) {
      if (rests[i] != 0) sums[i] = measure::FloatSum::added<Atomics>(sums[i], rests[i], piece.total(first + i));
    }
  }
}

template <class T>
HWY_INLINE void take(const Piece<measure::FloatSum, T> piece) {
  constexpr bool kDouble = std::is_same_v<T, double>;
  if (piece.factors == nullptr) return take_terms<kDouble>(piece, [&](int i) -> double { return piece.values[i]; });
  const auto take_products = [&](const auto& value) {
    take_terms<true>(piece, [&](int i) { return static_cast<double>(value(i)) * piece.factors[i]; });
    if constexpr (kDouble)
      take_terms<true>(piece, [&](int i) { return measure::product_error(value(i), piece.factors[i]); });
  };
  if constexpr (kDouble) {
    const auto is_extreme = [&](int i) { return measure::leaves_range(piece.values[i], piece.factors[i]); };
    int64_t extremes = 0;
    for (int i = 0; i < piece.length; ++i) extremes += is_extreme(i) ? 1 : 0;
    if (extremes > 0) {
      for (int i = 0; i < piece.length; ++i) {
        if (is_extreme(i)) measure::FixedPoint::add_product<Atomics>(piece.total(i), piece.values[i], piece.factors[i]);
      }
      return take_products([&](int i) { return is_extreme(i) ? 0 : piece.values[i]; });
    }
  }
  take_products([&](int i) { return piece.values[i]; });
}

template <bool kLeast, class T>
HWY_INLINE void take(const Piece<measure::FirstExtreme<kLeast>, T> piece) {
  const TallyTarget& target = piece.line.tally;
  const unsigned step = target.measure.x ? 1 : 0;
  const unsigned first = target.first_place + piece.line.y * target.row_places + piece.x * step;
  for (int i = 0; i < piece.length; ++i) piece.tallies[i].template add<true>(piece.values[i], first + i * step);
}

template <class Tally, class T>
HWY_INLINE void take(const Piece<Tally, T> piece) {
  for (int i = 0; i < piece.length; ++i) piece.tallies[i].add(piece.values[i]);
}

template <class Tally, class T>
void commit(const Piece<Tally, T>& piece) {
  if (!piece.line.tally.measure.x) {
    for (int i = 0; i < piece.length; ++i) piece.tallies[i].template commit<Atomics>(piece.total(i));
    return;
  }
  const measure::FixedPoint total = piece.total(0);
  if constexpr (requires { piece.tallies->sum; }) {
    measure::WholeSum<measure::Long> all;
    for (int i = 0; i < piece.length; ++i) all.sum += static_cast<measure::Long>(piece.tallies[i].sum);
    all.commit<Atomics>(total);
  } else {
    Tally all;
    for (int i = 0; i < piece.length; ++i) all.template merge<Atomics>(piece.tallies[i], total);
    all.template commit<Atomics>(total);
  }
}

template <class Tally, class T>
void tally(const Line& line) {
  static_assert(sizeof(Tally) <= kTallyBytes);
  const ir::Measure& measure = line.tally.measure;
  const int narrowest =
      std::max(measure.y ? 256 : 128 / static_cast<int>(sizeof(T)), divide_up(line.length, kMostTallied));
  const int columns = measure.x ? std::min(narrowest, line.length) : line.length;
  const int rows = measure.y ? kMostTallied / divide_up(line.length, columns) : 1;
  const int row = (line.y - line.first_y) % rows;
  auto* tallies = static_cast<Tally*>(line.tally.columns);
  const auto piece = [&](int first) {
    return Piece<Tally, T>{tallies,
                           operand<T>(line, 0) + first,
                           line.count > 1 ? operand<T>(line, 1) + first : nullptr,
                           std::min(columns, line.length - first),
                           line.x + first,
                           line};
  };
  if (row == 0) std::uninitialized_fill_n(tallies, columns, Tally{});
  for (int first = 0; first < line.length; first += columns) take(piece(first));
  if (row == rows - 1 || line.y + 1 == line.tally.end_y) commit(piece(0));
}

template <class T>
Routine find_tally(const RoutineKey& key) {
  using measure::WholeSum;
  using enum measure::Kind;
  if (key.measure == kAlarm) return tally<measure::Alarm, T>;
  if (key.measure == kLeast) return tally<measure::Extreme<true, T>, T>;
  if (key.measure == kGreatest) return tally<measure::Extreme<false, T>, T>;
  if constexpr (std::is_same_v<T, float>) {
    if (key.measure == kFirstLeast) return tally<measure::FirstExtreme<true>, T>;
    if (key.measure == kFirstGreatest) return tally<measure::FirstExtreme<false>, T>;
  }
  if constexpr (std::is_integral_v<T>) {
    return key.other == SampleType::kI32 ? tally<WholeSum<int>, T> : tally<WholeSum<measure::Long>, T>;
  } else {
    return key.other == SampleType::kF64 ? tally<WholeSum<double>, T> : tally<measure::FloatSum, T>;
  }
}
