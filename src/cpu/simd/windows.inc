// Minima and maxima of any number of lines. Part of routines.cpp, once for each instruction set.

template <bool kLeast, bool kNan, class V>
HWY_INLINE V pick(V a, V b) {
  if constexpr (kNan) {
    return hn::IfThenElse(hn::Eq(b, b), extreme_or_second<kLeast>(a, b), a);
  } else {
    return kLeast ? hn::Min(a, b) : hn::Max(a, b);
  }
}

template <class T, bool kLeast, bool kNan>
void extreme(const Line& line) {
  T* out = static_cast<T*>(line.out[0]);
  const void* const* in = line.in;
  const int count = line.count;
  Fetcher fetcher = fetcher_for<T>(line);
  if (count == 2) {  // nearly all of a sorting network
    const T* a = operand<T>(line, 0);
    const T* b = operand<T>(line, 1);
    for (int i = 0, length = line.length; i < length; i += kGroup<T> * kLanes<T>) {
      fetcher.step(kGroup<T>);
      for (int k = i; k < i + kGroup<T> * kLanes<T>; k += kLanes<T>)
        store(pick<kLeast, kNan>(load_once(a + k), load_once(b + k)), out + k);
    }
    return;
  }
  if (count == 3) {
    const std::array lines{operand<T>(line, 0), operand<T>(line, 1), operand<T>(line, 2)};
    for (int64_t i = 0, length = line.length; i < length; i += kLanes<T>) {
      fetcher.step();
      store(pick<kLeast, kNan>(pick<kLeast, kNan>(load_once(lines[0] + i), load_once(lines[1] + i)),
                               load_once(lines[2] + i)),
            out + i);
    }
    return;
  }
  for (int i = 0, length = line.length; i < length; i += kGroup<T> * kLanes<T>) {
    fetcher.step(kGroup<T>);
    Vector<T> best[kGroup<T>];
    const T* first = static_cast<const T*>(in[0]) + i;
    for (int k = 0; k < kGroup<T>; ++k) best[k] = load(first + k * kLanes<T>);
    for (int term = 1; term < count; ++term) {
      const T* samples = static_cast<const T*>(in[term]) + i;
      for (int k = 0; k < kGroup<T>; ++k) best[k] = pick<kLeast, kNan>(best[k], load_once(samples + k * kLanes<T>));
    }
    for (int k = 0; k < kGroup<T>; ++k) store(best[k], out + i + k * kLanes<T>);
  }
}

template <class T>
Routine find_extreme(const RoutineKey& key) {
  if constexpr (std::is_floating_point_v<T>) {
    if (key.nan) return key.op == Op::kMin ? extreme<T, true, true> : extreme<T, false, true>;
  }
  return key.op == Op::kMin ? extreme<T, true, false> : extreme<T, false, false>;
}
