#include "suite/cases.h"
#include "suite/depth.h"

namespace dwell::test {

std::vector<Case> sharpen_cases() {
  using enum Type;
  using enum MoreBorders;
  // A disc of up to 65 is made of stages, unless its border wraps. All borders of a larger one share a kernel.
  std::vector<Case> cases = {
      {"unsharp", "unsharp(0.6, amount=$amount, threshold=$gain, BORDER)", {kU8, 1, 1, 1}, kNone, 0},
      {"top_hat_disc", "top_hat(5, shape=disc, BORDER)", {kU16, 1, 1, 1}, kNone, 1},
      {"black_hat", "black_hat(2, 3, BORDER)", {kI16, 1, 1, 1}, kNone, 2},
      {"erode_chords", "erode(67, 5, shape=disc, BORDER)", {kU8, 1, 1, 2}, kBoth, 3},
      {"dilate_chords", "dilate(3, 67, shape=disc, BORDER)", {kF32, 1, 1, 1}, kBoth, 4},
  };
  if (is_sample()) return cases;
  const std::vector<Case> more = {
      {"unsharp_plain", "unsharp(1, BORDER)", {kU16, 1, 1, 3}},
      {"unsharp_softens", "unsharp($sigma, amount=-0.5, radius=2, BORDER)", {kF32, 1, 1, 2}},
      {"unsharp_f64", "unsharp(0.5, amount=3, threshold=20, type=i32, BORDER)", {kI16, 1, 1, 1}},
      {"top_hat_anchored", "top_hat(4, 3, anchor=[0, 2], BORDER)", {kU8, 1, 1, 1}},
      {"top_hat_i32", "top_hat(3, BORDER)", {kI32, 1, 1, 2}},
      {"black_hat_typed", "black_hat(3, shape=disc, type=i16, BORDER)", {kU8, 1, 1, 3}},
      {"black_hat_chords", "black_hat(67, 3, shape=disc, BORDER)", {kU32, 1, 1, 1}},
      {"top_hat_i8", "top_hat(67, 3, shape=disc, BORDER)", {kI8, 1, 1, 1}},
      {"top_hat_f16", "top_hat(3, 67, shape=disc, BORDER)", {kF16, 1, 1, 2}},
      {"open_i64", "open(67, 3, shape=disc, BORDER)", {kI64, 1, 1, 1}},
      {"erode_point", "erode(1, shape=disc, BORDER)", {kU8, 1, 1, 1}},
      {"erode_line", "erode(1, 7, shape=disc, BORDER)", {kF64, 1, 1, 1}},
      {"erode_disc", "erode(11, shape=disc, BORDER)", {kF32, 1, 1, 1}},
      {"dilate_in_passes", "dilate(65, 13, shape=disc, BORDER)", {kU8, 1, 1, 1}},
      {"dilate_ellipse", "dilate(9, 5, shape=disc, type=u8, BORDER)", {kI16, 1, 1, 2}},
      {"dilate_chords_typed", "dilate(69, 3, shape=disc, type=f64, BORDER)", {kU16, 1, 1, 3}},
      {"open_disc", "open(3, 7, shape=disc, BORDER)", {kU8, 1, 1, 4}},
      {"close_disc", "close(13, shape=disc, BORDER)", {kI16, 1, 1, 1}},
  };
  for (Case item : more) {
    item.turn = static_cast<int>(cases.size());
    cases.push_back(item);
  }
  return cases;
}

}  // namespace dwell::test
