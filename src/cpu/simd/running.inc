// Exact sums of long windows, each from its neighbour's. Part of routines.cpp, once for each instruction set.

// Carries on running sums of samples. A vector of them moves on by its own length, so no lane waits for another. What
// it gains comes from sums of `kSpan` samples, by doubling. `earlier` has the last vector of each such step.
template <class T, int kSpan = 1>
HWY_INLINE Vector<T> add_on(Vector<T> spans, Vector<T>* earlier) {
  if constexpr (kSpan == kLanes<T>) {
    return *earlier = hn::Add(*earlier, spans);
  } else {
    const Vector<T> before = moved_back<kSpan * sizeof(T)>(*earlier, spans);
    *earlier = spans;
    return add_on<T, 2 * kSpan>(hn::Add(spans, before), earlier + 1);
  }
}

template <class From, class T>
void row_sum(const Line& line) {
  const From* leaving = operand<From>(line, 0);
  const int rest = line.window - 1;
  T* out = static_cast<T*>(line.out[0]);
  Vector<T> earlier[std::bit_width(unsigned{kLanes<T>})];
  for (Vector<T>& v : earlier) v = hn::Zero(Tag<T>{});
  for (int i = 0; i < rest; i += kLanes<T>)
    add_on<T>(hn::IfThenElseZero(hn::FirstN(Tag<T>{}, std::min(rest - i, kLanes<T>)), load_as<T>(leaving + i)),
              earlier);
  Fetcher fetcher = fetcher_for<T>(line);
  for (int64_t i = 0, length = line.length; i < length; i += kLanes<T>) {
    fetcher.step();
    const Vector<T> first = load_as<T>(leaving + i);
    store(hn::Add(first, add_on<T>(hn::Sub(load_as<T>(leaving + rest + i), first), earlier)), out + i);
  }
}

template <class T>
Routine find_row_sum(SampleType from) {
  if constexpr (std::is_integral_v<T>) {
    if (from == SampleType::kU8) return row_sum<uint8_t, T>;
    if (from == SampleType::kU16) return row_sum<uint16_t, T>;
  }
  return row_sum<T, T>;
}

template <class From, class T>
void column_sum(const Line& line) {
  const From* HWY_RESTRICT entering = operand<From>(line, 0);
  T* HWY_RESTRICT carried = static_cast<T*>(line.out[1]);
  if (line.count == 1)
    return for_each_sample<sizeof(T)>(line, [&](int64_t i) HWY_ATTR { carried[i] += static_cast<T>(entering[i]); });
  const From* HWY_RESTRICT leaving = operand<From>(line, 1);
  T* HWY_RESTRICT out = static_cast<T*>(line.out[0]);
  for_each_sample<sizeof(T)>(line, [&](int64_t i) HWY_ATTR {
    const auto sum = static_cast<T>(carried[i] + static_cast<T>(entering[i]));
    out[i] = sum;
    carried[i] = static_cast<T>(sum - static_cast<T>(leaving[i]));
  });
}

template <class T>
Routine find_column_sum(SampleType from) {
  return with_type(from, [](auto zero) -> Routine {
    using From = decltype(zero);
    if constexpr (sizeof(From) == sizeof(T)) {
      return column_sum<T, T>;
    } else if constexpr (sizeof(From) < sizeof(T) && (sizeof(From) <= 2 || std::is_floating_point_v<From>)) {
      return column_sum<From, T>;
    } else {
      return nullptr;
    }
  });
}
