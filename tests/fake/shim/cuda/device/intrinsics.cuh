// Takes the place of the library's header of the same name when a kernel is compiled for the host.
#pragma once

#include "warp/warp.h"

#define DWELL_INLINE inline
#define DWELL_OUTLINE __attribute__((noinline))

namespace dwell::device {

inline unsigned char* shared_memory() { return warp::block_memory; }

inline void follow_earlier_kernel() {}

inline void prefetch(const void* address) { static_cast<void>(*static_cast<const volatile char*>(address)); }

template <class Part>
Part read_once(const Part* from) {
  return *from;
}

template <class Part>
void write_once(Part* to, const Part& part) {
  *to = part;
}

inline unsigned short2_min(unsigned a, unsigned b) {
  return ((a < b ? a : b) & 0xFFFF0000) | ((a << 16 < b << 16 ? a : b) & 0xFFFF);
}
inline unsigned short2_max(unsigned a, unsigned b) { return ~short2_min(~a, ~b); }
inline unsigned short2_rest(unsigned a, unsigned b, unsigned c) { return a + b - c; }

inline unsigned to_byte(float a) { return a > 0 ? static_cast<unsigned>(__builtin_rintf(a < 255 ? a : 255)) : 0; }
inline unsigned to_bytes(float low, float high, unsigned above) {
  return above << 16 | to_byte(high) << 8 | to_byte(low);
}

using warp::half2_add;
using warp::half2_fma;
using warp::half2_greater;
using warp::half2_high;
using warp::half2_low;
using warp::half2_max;
using warp::half2_min;
using warp::half2_mul;
using warp::half2_pack;
using warp::half2_sub;

}  // namespace dwell::device
