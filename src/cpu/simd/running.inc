// Exact sums of long windows, each from its neighbour's. Part of routines.cpp, once for each instruction set.

template <class T>
HWY_INLINE T total_of(const T* samples, int count) {
  Vector<T> sums = hn::Zero(Tag<T>{});
  int i = 0;
  for (; i + kLanes<T> <= count; i += kLanes<T>) sums = hn::Add(sums, load(samples + i));
  T lanes[kLanes<T>];
  store(sums, lanes);
  T total = 0;
  for (const T lane : lanes) total += lane;
  for (; i < count; ++i) total += samples[i];
  return total;
}

// A vector of sums moves on by its own length, so no lane waits for another. What it gains on the way is added up
// in two steps, of which the first is shared.
template <class T>
void row_sum(const Line& line) {
  constexpr int kStep = kLanes<T> >= 16 ? 4 : std::min(kLanes<T>, 2);
  const T* leaving = operand<T>(line, 0);
  const T* entering = leaving + line.window;
  T* out = static_cast<T*>(line.out[0]);
  T* gains = static_cast<T*>(line.out[1]);  // of moving on by kStep
  const int length = line.length;
  T total = total_of(leaving, line.window);
  for (int i = 0; i < kLanes<T>; ++i) {
    out[i] = total;
    total = static_cast<T>(total - leaving[i] + entering[i]);
  }
  for (int i = 0; i < length; i += kLanes<T>) {
    Vector<T> gain = hn::Sub(load(entering + i), load(leaving + i));
    for (int k = 1; k < kStep; ++k) gain = hn::Add(gain, hn::Sub(load(entering + i + k), load(leaving + i + k)));
    store(gain, gains + i);
  }
  Vector<T> sums = load(out);
  for (int i = 0; i + kLanes<T> < length; i += kLanes<T>) {
    Vector<T> gain = load(gains + i);
    for (int k = kStep; k < kLanes<T>; k += kStep) gain = hn::Add(gain, load(gains + i + k));
    sums = hn::Add(sums, gain);
    store(sums, out + i + kLanes<T>);
  }
}

template <class From, class T>
void column_sum(const Line& line) {
  const From* HWY_RESTRICT entering = operand<From>(line, 0);
  T* HWY_RESTRICT carried = static_cast<T*>(line.out[1]);
  const int length = round_up(line.length, kOverrun);
  if (line.count == 1) {
    for (int i = 0; i < length; ++i) carried[i] += static_cast<T>(entering[i]);
    return;
  }
  const From* HWY_RESTRICT leaving = operand<From>(line, 1);
  T* HWY_RESTRICT out = static_cast<T*>(line.out[0]);
  for (int i = 0; i < length; ++i) {
    const auto sum = static_cast<T>(carried[i] + static_cast<T>(entering[i]));
    out[i] = sum;
    carried[i] = static_cast<T>(sum - static_cast<T>(leaving[i]));
  }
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
