// Process-wide state that is safe at exit and after a fork.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <new>
#include <thread>

#include "base/platform.h"

namespace dwell {

// The process's one T. It is never destroyed, because CUDA must not be called from a static destructor.
// A forked child gets a new one: the parent's may be locked, and speaks of threads that the child lacks.
template <class T>
T& per_process() {
  alignas(T) static std::byte storage[sizeof(T)];
  static std::atomic<unsigned> state{0};  // 2n + 1 while being made for fork count n, 2n + 2 after
  const unsigned ready = 2 * platform::fork_count() + 2;
  for (unsigned seen = state.load(std::memory_order_acquire); seen != ready;
       seen = state.load(std::memory_order_acquire)) {
    if (seen != ready - 1 && state.compare_exchange_strong(seen, ready - 1)) {
      std::construct_at(reinterpret_cast<T*>(storage));
      state.store(ready, std::memory_order_release);
    } else {
      std::this_thread::yield();
    }
  }
  return *std::launder(reinterpret_cast<T*>(storage));
}

// Held briefly to change what a forked child takes over. A fork waits for it, so the child finds that whole.
inline std::mutex& fork_lock() {
  struct ForkLock {
    std::mutex mutex;
  };
  return per_process<ForkLock>().mutex;
}

}  // namespace dwell
