// A number for one state of some samples. No other samples, and no other state of these, ever have it.
#pragma once

#include <atomic>
#include <cstdint>

namespace dwell::runtime {

inline uint64_t new_revision() {
  static std::atomic<uint64_t> last{0};
  return ++last;
}

}  // namespace dwell::runtime
