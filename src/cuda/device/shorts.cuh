// A lane's pixels as u16, two in a register, in the order of PackedHalves. They are only picked among.
#pragma once

#include "cuda/device/halves.cuh"

namespace dwell::device {

template <int N>
struct PackedShorts {
  using Self = const PackedShorts&;
  static constexpr int kWords = N / 2;

  unsigned v[kWords];

  PackedShorts() = default;

  DWELL_INLINE PackedShorts(float value) : PackedShorts(Lanes<float, N>(value)) {}

  template <class T>
  DWELL_INLINE explicit PackedShorts(const Lanes<T, N>& other) {
    const auto bits = [&](int i) {
      return Integer<T> ? static_cast<unsigned>(other.v[i]) : __float_as_uint(biased(static_cast<float>(other.v[i])));
    };
#pragma unroll
    for (int i = 0; i < kWords; ++i) v[i] = __byte_perm(bits(i), bits(i + kWords), 0x5410);
  }

  DWELL_INLINE Lanes<float, N> floats() const {
    Lanes<float, N> r;
#pragma unroll
    for (int i = 0; i < N; ++i)
      r.v[i] = __uint_as_float(__byte_perm(v[i % kWords], kRounderBits, i < kWords ? 0x7610 : 0x7632));
    return unbiased(r);
  }

  friend DWELL_INLINE PackedShorts min(PackedShorts a, Self b) {
#pragma unroll
    for (int i = 0; i < kWords; ++i) a.v[i] = short2_min(a.v[i], b.v[i]);
    return a;
  }

  friend DWELL_INLINE PackedShorts max(PackedShorts a, Self b) {
#pragma unroll
    for (int i = 0; i < kWords; ++i) a.v[i] = short2_max(a.v[i], b.v[i]);
    return a;
  }
};

}  // namespace dwell::device
