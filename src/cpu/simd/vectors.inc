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

// Highway's MulAdd rounds twice where the processor has no fused instruction.
template <class T>
HWY_INLINE Vector<T> fused(Vector<T> a, Vector<T> b, Vector<T> c) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2 || HWY_ARCH_ARM_A64
  return hn::MulAdd(a, b, c);
#else
  T lanes[3][kLanes<T>];
  store(a, lanes[0]);
  store(b, lanes[1]);
  store(c, lanes[2]);
  for (int i = 0; i < kLanes<T>; ++i) lanes[0][i] = math::fma(lanes[0][i], lanes[1][i], lanes[2][i]);
  return load(lanes[0]);
#endif
}
