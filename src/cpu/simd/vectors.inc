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

template <class T>
HWY_INLINE const T* operand(const Line& line, int index) {
  return static_cast<const T*>(line.in[index]);
}

// Spreads the requests for a line's upcoming bytes over the `steps` of a loop. Memory then works while the loop does.
template <int kImages>
class Fetcher {
 public:
  HWY_INLINE Fetcher(const Line& line, int steps) {
    using platform::kCacheLine;
    for (int i = 0; i < kImages; ++i) {
      const auto [first, bytes] = line.upcoming[i];
      const int early = std::max(bytes - steps * kCacheLine, 0);
      for (int done = 0; done < early; done += kCacheLine) platform::prefetch(first + done);
      starts_[i] = bytes > 0 ? first + early : line.in[0];  // an idle request is cheaper than a branch
      strides_[i] = bytes > early ? divide_up(bytes - early, steps) : 0;
    }
  }

  HWY_INLINE void step() {
    for (int i = 0; i < kImages; ++i) platform::prefetch_ahead(starts_[i], strides_[i] * steps_);
    ++steps_;
  }

 private:
  std::array<const void*, kImages> starts_{};
  std::array<int64_t, kImages> strides_{};
  int64_t steps_ = 0;
};

// Those of a sum. A `kCount` above 0 is their count, and knowing it keeps their lines and weights in registers.
template <class T, int kCount>
class Terms {
 public:
  explicit Terms(const Line& line)
      : all_lines_(line.in), all_weights_(static_cast<const T*>(line.weights)), count_(line.count) {
    for (int i = 0; i < kCount; ++i) {
      lines_[i] = all_lines_[i];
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

// NaN gives `lowest`.
template <class V>
HWY_INLINE V clamped(V value, V lowest, V highest) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
  return hn::Min(hn::Max(value, lowest), highest);  // x86 gives the second operand if either is NaN
#else
  return hn::Min(hn::IfThenElse(hn::Gt(value, lowest), value, lowest), highest);
#endif
}
