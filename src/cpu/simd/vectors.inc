// Short names for Highway's vectors. Part of each file of routines, once for each instruction set.

namespace hn = hwy::HWY_NAMESPACE;
using ir::Op;

template <Op... kAll>
struct Ops {};

template <class T>
using Tag = hn::ScalableTag<T>;
template <class T>
using Vector = hn::Vec<Tag<T>>;
template <class T>
constexpr int kLanes = static_cast<int>(hn::MaxLanes(Tag<T>{}));

// Vectors in flight: enough to repay finding each operand, and no more than the overrun allows.
template <class T>
constexpr int kGroup = std::clamp(kOverrun / kLanes<T>, 1, 4);

template <class T>
HWY_INLINE Vector<T> load(const T* from) {
  return hn::LoadU(Tag<T>{}, from);
}

template <class T>
HWY_INLINE void store(Vector<T> value, T* to) {
  hn::StoreU(value, Tag<T>{}, to);
}

// The interpreter has just stored these pointers one by one. A load of several at once would wait for all earlier
// stores to reach the cache.
template <class T>
HWY_INLINE const T* operand(const Line& line, int64_t index) {
  return static_cast<const T*>(static_cast<const void* const volatile*>(line.in)[index]);
}

template <class T>
HWY_INLINE T* result_line(const Line& line, int64_t index) {
  return static_cast<T*>(static_cast<void* const volatile*>(line.out)[index]);
}

// For a vector that has several readers, for each of which GCC would load it again.
template <class T>
HWY_INLINE Vector<T> load_once(const T* from) {
  Vector<T> v = load(from);
#if HWY_COMPILER_GCC_ACTUAL && (HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2)
  asm("" : "+v"(v.raw));
#endif
  return v;
}

// Samples that may be of a narrower type of integer.
template <class T, class From>
HWY_INLINE Vector<T> load_as(const From* from) {
  if constexpr (std::is_same_v<From, T>) {
    return load(from);
  } else if constexpr (std::is_integral_v<T>) {
    return hn::PromoteTo(Tag<T>{}, hn::LoadU(hn::Rebind<From, Tag<T>>{}, from));
  } else {
    return hn::ConvertTo(Tag<T>{}, load_as<int32_t>(from));
  }
}

// The vector that starts `kBytes` before `v`, where `before` precedes it. That is a power of two, up to half a vector
// or 16.
template <int kBytes, class V>
HWY_INLINE V moved_back(V before, V v) {
  const hn::DFromV<V> tag;
#if HWY_TARGET == HWY_AVX3
  constexpr int kWords = kBytes % 4 == 0 ? kBytes / 4 : 4;
  const auto high = hn::BitCast(Tag<uint32_t>{}, v);
  const auto low = hn::BitCast(Tag<uint32_t>{}, before);
  before = hn::BitCast(tag, Vector<uint32_t>{_mm512_maskz_alignr_epi32(0xFFFF, high.raw, low.raw, 16 - kWords)});
  if constexpr (kBytes % 4 == 0) return before;
#elif HWY_TARGET == HWY_AVX2
  before = hn::ConcatLowerUpper(tag, v, before);
#endif
#if HWY_TARGET != HWY_SCALAR
  if constexpr (kBytes < 16) return hn::CombineShiftRightBytes<16 - kBytes>(tag, v, before);
#endif
  return before;
}

// Spreads the requests for a line's upcoming bytes over the `steps` of a loop. Memory then works while the loop does.
class Fetcher {
 public:
  HWY_INLINE Fetcher(const Line& line, int steps) {
    if (line.upcoming == nullptr || line.upcoming->bytes == 0 || steps == 0) return;
    auto& [first, bytes] = *line.upcoming;
    const int taken = std::min(bytes, steps * platform::kCacheLine);
    next_ = reinterpret_cast<uintptr_t>(first);
    stride_ = divide_up(taken, steps);
    first += taken;
    bytes -= taken;
  }

  HWY_INLINE void step(int steps = 1) {
    if (stride_ == 0) return;
    for (int i = 0; i < steps; ++i, next_ += stride_) platform::prefetch(reinterpret_cast<const void*>(next_));
  }

 private:
  uintptr_t next_ = 0;
  int64_t stride_ = 0;
};

// For a loop that takes a step for each vector of a line.
template <class T>
HWY_INLINE Fetcher fetcher_for(const Line& line) {
  return {line, divide_up(line.length, kLanes<T>)};
}

// Calls take(i) for whole blocks of samples of `kBytes`, in a loop that the compiler vectorises. No call may read what
// another writes.
template <int kBytes, class Take>
HWY_INLINE void for_each_sample(const Line& line, const Take& take) {
  Fetcher fetcher(line, divide_up(line.length, kOverrun) * kBytes);
  for (int64_t first = 0, length = line.length; first < length; first += kOverrun) {
    fetcher.step(kBytes);
#if HWY_COMPILER_GCC_ACTUAL
#pragma GCC ivdep
#endif
    for (int k = 0; k < kOverrun; ++k) take(first + k);
  }
}

// Those of a sum. A `kCount` above 0 is their count, and knowing it keeps their lines and weights in registers.
template <class T, int kCount>
class Terms {
 public:
  explicit Terms(const Line& line)
      : all_lines_(line.in), all_weights_(static_cast<const T*>(line.weights)), count_(line.count) {
    for (int i = 0; i < kCount; ++i) {
      lines_[i] = operand<void>(line, i);
      weights_[i] = all_weights_[i];
    }
  }

  [[nodiscard]] const void* const* lines() const { return kCount > 0 ? lines_.data() : all_lines_; }
  [[nodiscard]] const T* weights() const { return kCount > 0 ? weights_.data() : all_weights_; }
  [[nodiscard]] int count() const { return kCount > 0 ? kCount : count_; }

 private:
  const void* const* all_lines_;
  const T* all_weights_;
  int count_;
  std::array<const void*, kCount> lines_{};
  std::array<T, kCount> weights_{};
};

constexpr bool kFuses = HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2 || HWY_ARCH_ARM_A64;

// Highway's MulAdd rounds twice where the processor has no fused instruction.
template <class T>
HWY_INLINE Vector<T> fused(Vector<T> a, Vector<T> b, Vector<T> c) {
  if constexpr (kFuses) return hn::MulAdd(a, b, c);
  T lanes[3][kLanes<T>];
  store(a, lanes[0]);
  store(b, lanes[1]);
  store(c, lanes[2]);
  for (int i = 0; i < kLanes<T>; ++i) lanes[0][i] = math::fma(lanes[0][i], lanes[1][i], lanes[2][i]);
  return load(lanes[0]);
}

// `b` if either is NaN.
template <bool kLeast, class V>
HWY_INLINE V extreme_or_second(V a, V b) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
  return kLeast ? hn::Min(a, b) : hn::Max(a, b);
#else
  return hn::IfThenElse(kLeast ? hn::Lt(a, b) : hn::Gt(a, b), a, b);
#endif
}

// NaN gives `lowest`.
template <class V>
HWY_INLINE V clamped(V value, V lowest, V highest) {
  return hn::Min(extreme_or_second<false>(value, lowest), highest);
}
