// Routines over any number of lines. Part of routines.cpp, once for each instruction set.

// Vectors in flight: enough to repay finding each operand, and no more than the overrun allows.
template <class T>
constexpr int kGroup = std::clamp(kOverrun / kLanes<T>, 1, 4);

template <bool kLeast, bool kNan, class V>
HWY_INLINE V pick(V a, V b) {
  if constexpr (kNan) {
    return hn::IfThenElse(hn::Or(kLeast ? hn::Lt(b, a) : hn::Gt(b, a), hn::IsNaN(a)), b, a);
  } else {
    return kLeast ? hn::Min(a, b) : hn::Max(a, b);
  }
}

template <class T, bool kLeast, bool kNan>
void extreme(const Line& line) {
  T* out = static_cast<T*>(line.out[0]);
  const void* const* in = line.in;
  const int count = line.count;
  if (count == 2) {  // nearly all of a sorting network
    const T* a = operand<T>(line, 0);
    const T* b = operand<T>(line, 1);
    for (int i = 0, length = line.length; i < length; i += kGroup<T> * kLanes<T>) {
      for (int k = i; k < i + kGroup<T> * kLanes<T>; k += kLanes<T>)
        store(pick<kLeast, kNan>(load(a + k), load(b + k)), out + k);
    }
    return;
  }
  for (int i = 0, length = line.length; i < length; i += kGroup<T> * kLanes<T>) {
    Vector<T> best[kGroup<T>];
    const T* first = static_cast<const T*>(in[0]) + i;
    for (int k = 0; k < kGroup<T>; ++k) best[k] = load(first + k * kLanes<T>);
    for (int term = 1; term < count; ++term) {
      const T* samples = static_cast<const T*>(in[term]) + i;
      for (int k = 0; k < kGroup<T>; ++k) best[k] = pick<kLeast, kNan>(best[k], load(samples + k * kLanes<T>));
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
void median(const Line& line) {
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
Routine find_median(SampleType samples) {
  if constexpr (std::is_same_v<T, int16_t>) {
    if (samples == SampleType::kU8) return median<T, true>;
  }
  return median<T, false>;
}
