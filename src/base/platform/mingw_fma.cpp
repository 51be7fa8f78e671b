// MinGW's fma and fmaf round more than once, and the UCRT's do on a processor without the instruction. The linker takes
// these instead.
#include <immintrin.h>

#include "base/platform/soft_fma.h"

namespace {

[[gnu::target("fma")]] double hard_fma(double a, double b, double c) {
  return _mm_cvtsd_f64(_mm_fmadd_sd(_mm_set_sd(a), _mm_set_sd(b), _mm_set_sd(c)));
}

[[gnu::target("fma")]] float hard_fma(float a, float b, float c) {
  return _mm_cvtss_f32(_mm_fmadd_ss(_mm_set_ss(a), _mm_set_ss(b), _mm_set_ss(c)));
}

template <class T>
T exact_fma(T a, T b, T c) {
  return __builtin_cpu_supports("fma") ? hard_fma(a, b, c) : dwell::platform::soft_fma(a, b, c);
}

}  // namespace

extern "C" double fma(double a, double b, double c) { return exact_fma(a, b, c); }
extern "C" float fmaf(float a, float b, float c) { return exact_fma(a, b, c); }
