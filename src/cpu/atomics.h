// The `Atomics` that the code in base/portable asks for.
#pragma once

#include <atomic>

namespace dwell::cpu {

struct Atomics {
  template <class T>
  static void add(T& place, T value) {
    std::atomic_ref(place).fetch_add(value, std::memory_order_relaxed);
  }

  template <class T>
  static void raise(T& place, T value) {
    const std::atomic_ref shared(place);
    T seen = shared.load(std::memory_order_relaxed);
    while (seen < value && !shared.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
    }
  }

  template <class T>
  static void set_bits(T& place, T bits) {
    const std::atomic_ref shared(place);
    if ((shared.load(std::memory_order_relaxed) & bits) != bits) shared.fetch_or(bits, std::memory_order_relaxed);
  }

  static void report(unsigned& place) { std::atomic_ref(place).store(1, std::memory_order_relaxed); }
  static unsigned peek(unsigned& place) { return std::atomic_ref(place).load(std::memory_order_relaxed); }

  // Writes only over a 0, and gives what was there.
  static unsigned claim(unsigned& place, unsigned value) {
    unsigned seen = 0;
    std::atomic_ref(place).compare_exchange_strong(seen, value, std::memory_order_relaxed);
    return seen;
  }
};

}  // namespace dwell::cpu
