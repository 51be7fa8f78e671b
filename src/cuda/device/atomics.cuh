// The `Atomics` that the code in base/portable asks for.
#pragma once

#include "cuda/device/intrinsics.cuh"

namespace dwell::device {

struct Atomics {
  template <class T>
  DWELL_INLINE static void add(T& place, T value) {
    atomicAdd(&place, value);
  }

  template <class T>
  DWELL_INLINE static void raise(T& place, T value) {
    atomicMax(&place, value);
  }

  template <class T>
  DWELL_INLINE static void set_bits(T& place, T bits) {
    atomicOr(&place, bits);
  }

  // Not every bus has atomics for the host's memory, and all threads write the same.
  DWELL_INLINE static void report(unsigned& place) { place = 1; }

  // It may give an older value.
  DWELL_INLINE static unsigned peek(const unsigned& place) { return place; }
  DWELL_INLINE static unsigned claim(unsigned& place, unsigned value) { return atomicCAS(&place, 0U, value); }
};

}  // namespace dwell::device
