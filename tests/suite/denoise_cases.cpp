#include "suite/cases.h"
#include "suite/depth.h"

namespace dwell::test {

std::vector<Case> denoise_cases() {
  using enum Type;
  // The scales suit harsh noise, so that most weights are neither 0 nor 1.
  std::vector<Case> cases = {
      {"bilateral_bytes", "bilateral(1, 90 * $gain, radius=1, BORDER)", {kU8, 1, 1, 3}},
      {"bilateral_f32", "bilateral($sigma, 80, radius=2, BORDER)", {kF32, 1, 1, 1}},
      {"nl_means_u16", "nl_means(20000 * $gain, patch=3, search=3, sigma=$white, BORDER)", {kU16, 1, 1, 1}},
  };
  if (!is_sample()) {
    cases.insert(cases.end(),
                 {
                     {"bilateral_gray", "bilateral(2, 25, BORDER)", {kU8, 1, 1, 1}},
                     {"bilateral_narrow", "bilateral(0.2, 30000, radius=2, BORDER)", {kI16, 1, 1, 2}},
                     {"bilateral_to_float", "bilateral(0.1, 40000, type=f32, BORDER)", {kU16, 1, 1, 4}},
                     {"bilateral_u32", "bilateral(0.8, 1e9, BORDER)", {kU32, 1, 1, 1}},
                     {"bilateral_widened", "bilateral(0.8, 60, type=i32, BORDER)", {kU8, 1, 1, 2}},
                     {"bilateral_f64", "bilateral(0.8, 200, type=u8, BORDER)", {kF64, 1, 1, 3}},
                     {"bilateral_i8", "bilateral(0.8, 60, BORDER)", {kI8, 1, 1, 2}},
                     {"bilateral_f16", "bilateral(0.8, 60, BORDER)", {kF16, 1, 1, 1}},
                     {"nl_means_i64", "nl_means(1e10, patch=1, search=3, BORDER)", {kI64, 1, 1, 1}},
                     {"nl_means_bytes", "nl_means(60, patch=5, search=3, BORDER)", {kU8, 1, 1, 1}},
                     {"nl_means_f32", "nl_means(90, patch=3, search=3, sigma=30, BORDER)", {kF32, 1, 1, 3}},
                     {"nl_means_i32", "nl_means(1e9, patch=1, search=3, BORDER)", {kI32, 1, 1, 2}},
                     {"nl_means_typed", "nl_means(2e4, patch=1, search=3, type=u8, BORDER)", {kI16, 1, 1, 4}},
                 });
  }
  for (int i = 0; i < std::ssize(cases); ++i) cases[i].turn = i;
  return cases;
}

}  // namespace dwell::test
