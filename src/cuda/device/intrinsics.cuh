// Everything in dwell's device code that only a GPU compiler understands. The tests' warp shim puts a
// host version in this header's place, so the other headers stay plain C++.
#pragma once

#define DWELL_INLINE __device__ __forceinline__
#define DWELL_OUTLINE __device__ __noinline__

namespace dwell::device {

// The block's dynamic shared memory.
DWELL_INLINE unsigned char* shared_memory() {
  extern __shared__ __align__(16) unsigned char bytes[];
  return bytes;
}

// From compute capability 9.0, a pass is launched while the kernel before it drains, which hides the gap between them.
// This waits for that kernel's results, so it comes before any access to memory, and lets the next pass do the same.
DWELL_INLINE void follow_earlier_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;\n\tgriddepcontrol.launch_dependents;" ::: "memory");
#endif
}

// Brings a line of global memory to the L2 cache, and takes no register for it.
DWELL_INLINE void prefetch(const void* address) { asm volatile("prefetch.global.L2 [%0];" ::"l"(address)); }

// One, two or four aligned words, which the caches give up first.
template <class Part>
DWELL_INLINE Part read_once(const Part* from) {
  if constexpr (sizeof(Part) == 16) {
    const uint4 words = __ldcs(reinterpret_cast<const uint4*>(from));
    return {{words.x, words.y, words.z, words.w}};
  } else if constexpr (sizeof(Part) == 8) {
    const uint2 words = __ldcs(reinterpret_cast<const uint2*>(from));
    return {{words.x, words.y}};
  } else {
    return {{__ldcs(from->words)}};
  }
}

template <class Part>
DWELL_INLINE void write_once(Part* to, const Part& part) {
  if constexpr (sizeof(Part) == 16) {
    __stcs(reinterpret_cast<uint4*>(to), uint4{part.words[0], part.words[1], part.words[2], part.words[3]});
  } else if constexpr (sizeof(Part) == 8) {
    __stcs(reinterpret_cast<uint2*>(to), uint2{part.words[0], part.words[1]});
  } else {
    __stcs(to->words, part.words[0]);
  }
}

// A "half2" is two binary16 numbers in a word. Each operation rounds once, to nearest even.
DWELL_INLINE unsigned half2_add(unsigned a, unsigned b) {
  unsigned r;
  asm("add.rn.f16x2 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b));
  return r;
}

DWELL_INLINE unsigned half2_sub(unsigned a, unsigned b) {
  unsigned r;
  asm("sub.rn.f16x2 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b));
  return r;
}

DWELL_INLINE unsigned half2_mul(unsigned a, unsigned b) {
  unsigned r;
  asm("mul.rn.f16x2 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b));
  return r;
}

DWELL_INLINE unsigned half2_fma(unsigned a, unsigned b, unsigned c) {
  unsigned r;
  asm("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(r) : "r"(a), "r"(b), "r"(c));
  return r;
}

// 1.0 in each half where a > b, else 0.0.
DWELL_INLINE unsigned half2_greater(unsigned a, unsigned b) {
  unsigned r;
  asm("set.gt.f16x2.f16x2 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b));
  return r;
}

DWELL_INLINE float half2_low(unsigned a) {
  float r;
  asm("{.reg .f16 l, h; mov.b32 {l, h}, %1; cvt.f32.f16 %0, l;}" : "=f"(r) : "r"(a));
  return r;
}

DWELL_INLINE float half2_high(unsigned a) {
  float r;
  asm("{.reg .f16 l, h; mov.b32 {l, h}, %1; cvt.f32.f16 %0, h;}" : "=f"(r) : "r"(a));
  return r;
}

DWELL_INLINE unsigned half2_pack(float low, float high) {
  unsigned r;
#if __CUDA_ARCH__ >= 800
  asm("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(r) : "f"(low), "f"(high));
#else
  asm("{.reg .f16 l, h; cvt.rn.f16.f32 l, %1; cvt.rn.f16.f32 h, %2; mov.b32 %0, {l, h};}"
      : "=r"(r)
      : "f"(low), "f"(high));
#endif
  return r;
}

DWELL_INLINE unsigned half2_min(unsigned a, unsigned b) {
#if __CUDA_ARCH__ >= 800
  unsigned r;
  asm("min.f16x2 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b));
  return r;
#else
  return half2_pack(fminf(half2_low(a), half2_low(b)), fminf(half2_high(a), half2_high(b)));
#endif
}

DWELL_INLINE unsigned half2_max(unsigned a, unsigned b) {
#if __CUDA_ARCH__ >= 800
  unsigned r;
  asm("max.f16x2 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b));
  return r;
#else
  return half2_pack(fmaxf(half2_low(a), half2_low(b)), fmaxf(half2_high(a), half2_high(b)));
#endif
}

// A "short2" is two u16 in a word. From compute capability 9.0 these take one instruction, and on some cards a chain of
// two does.
DWELL_INLINE unsigned short2_min(unsigned a, unsigned b) { return __vminu2(a, b); }
DWELL_INLINE unsigned short2_max(unsigned a, unsigned b) { return __vmaxu2(a, b); }

// a + b - c, by the units that multiply. Those that pick take sums too, and the compiler would leave this one to them
// if it could tell that the factor is 1.
DWELL_INLINE unsigned short2_rest(unsigned a, unsigned b, unsigned c) {
  return c * (0 - blockDim.z) + (a * blockDim.z + b);
}

// A float rounded and saturated to u8, with 0 for NaN. From compute capability 8.6 each of these is one instruction.
DWELL_INLINE unsigned to_byte(float a) {
  unsigned r;
  asm("cvt.rni.sat.u8.f32 %0, %1;" : "=r"(r) : "f"(a));
  return r;
}

// Two such bytes, below the low half of `above`.
DWELL_INLINE unsigned to_bytes(float low, float high, unsigned above) {
  unsigned r;
  asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3;"
      : "=r"(r)
      : "r"(__float2int_rn(high)), "r"(__float2int_rn(low)), "r"(above));
  return r;
}

}  // namespace dwell::device
