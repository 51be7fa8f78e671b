#pragma once

#include <cstdint>

#if !defined(__GNUC__) && defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace dwell::platform {

constexpr int kCacheLine = 64;  // bytes

// Asks for a cache line that will be read soon. It is inlined at once, or GCC finds it useless and drops the calls.
[[gnu::always_inline]] inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
  __builtin_prefetch(address, 0, 2);
#elif defined(_M_X64)
  _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T1);
#endif
}

// The line need not exist.
[[gnu::always_inline]] inline void prefetch_ahead(const void* address, int64_t bytes) {
  prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(address) + bytes));
}

}  // namespace dwell::platform
