#include "suite/cases.h"
#include "suite/depth.h"
#include "suite/jobs.h"
#include "support/data.h"

namespace dwell::test {

std::vector<Case> fourier_cases() {
  using enum Type;
  // All transforms of one precision share their kernels, whatever the size and the border.
  std::vector<Case> cases = {
      {"fft_real", "fft", {kF32, 1, 1, 1}},
      {"ifft_complex", "ifft(axis=x)", {kF32, 1, 1, 2}},
      {"deconvolve_direct", "deconvolve([[1, 2], [0, 5]] / 8, 2)", {kF32, 1, 1, 1}},
      {"phase_correlate_f32", "phase_correlate(@flat)", {kF32, 1, 1, 1}},
  };
  if (!is_sample()) {
    cases.insert(cases.end(),
                 {
                     {"fft_complex", "fft(type=f64)", {kI16, 1, 1, 2}},
                     {"fft_rows", "fft(axis=x, type=i32)", {kU16, 1, 1, 1}},
                     {"fft_columns", "fft(axis=y)", {kF64, 1, 1, 1}},
                     {"ifft_real", "ifft(type=f16)", {kU8, 1, 1, 1}},
                     {"ifft_columns", "ifft(axis=y)", {kF32, 1, 1, 2}},
                     {"convolve_by_fft", "convolve(@large, method=fft, BORDER)", {kF32, 1, 1, 1}},
                     {"convolve_rows_by_fft", "convolve(@long, method=fft, anchor=[3, 0], BORDER)", {kI32, 1, 1, 1}},
                     {"correlate_by_fft", "correlate([[1], [2], [5]] / 8, method=fft, BORDER)", {kU8, 1, 1, 3}},
                     {"correlate_values_by_fft", "correlate([[$gain, 2], [1, 0]], method=fft)", {kF16, 1, 1, 1}},
                     {"deconvolve_by_fft", "deconvolve(@large, $n)", {kU16, 1, 1, 2}},
                     {"deconvolve_typed", "deconvolve(@psf, 3, type=i32)", {kU16, 1, 1, 1}},
                     {"phase_correlate_f64", "phase_correlate(@counts)", {kU16, 1, 1, 1}},
                 });
  }
  for (int i = 0; i < std::ssize(cases); ++i) {
    cases[i].turn = i;
    // One NaN spoils every result, so only the smallest images stay harsh.
    cases[i].fit = [](const std::string& text, Image& input, uint64_t seed) {
      if (input.width() * input.height() > 4) input = noise(input.shape(), seed);
      return make_job(text, input.shape(), seed);
    };
  }
  return cases;
}

}  // namespace dwell::test
