// The CPU's short cuts, on each instruction set, and at sizes that put seams between its tiles.
#include <vector>

#include "suite/cases.h"
#include "suite/device.h"
#include "suite/trial.h"
#include "support/data.h"

namespace dwell::test {
namespace {

using enum Type;

std::vector<Case> cases() {
  return {
      // Sums in each kind of lane. An image over 4096 wide has several strips, and a tall one several bands.
      {"sum_u16_lanes", "box_sum(9, 10, BORDER)", {kU8, 4300, 13, 1}},
      {"sum_in_bands", "box_mean(11, 9, anchor=[10, 0], BORDER)", {kU8, 260, 700, 1}},
      {"sum_widening", "box_mean(17, 33, anchor=[0, 32], BORDER)", {kU8, 67, 75, 3}},
      {"sum_signed", "map(v - 128, type=i16) | box_sum(13, BORDER)", {kU8, 131, 37, 1}},
      {"sum_of_a_mask", "map(v > 99, type=u8) | box_sum(10, BORDER)", {kU8, 131, 37, 1}},
      {"sum_f32_lanes", "box_sum(255, 1, BORDER)", {kI16, 4300, 3, 1}},
      {"sum_f64_lanes", "box_mean(19, 23, BORDER)", {kU32, 131, 37, 2}},
      {"sum_larger_than_the_image", "box_mean(45, 70, BORDER)", {kU16, 21, 30, 1}},
      {"sum_read_by_a_window", "box_mean(9, 1, BORDER) | box_mean(13, 1) | dilate(7, 3)", {kU16, 4300, 9, 1}},

      {"sum_of_words_in_i32", "box_mean(33, 35, BORDER)", {kU16, 150, 40, 1}},
      {"sum_of_bytes_scaled_apart", "box_mean(3, 5, BORDER) | sobel(x, BORDER)", {kU8, 150, 20, 2}},

      // Means that look through sums of neighbours, and some that must not.
      {"mean_of_pairs",
       "a = map(v(-1, 0) + v(2, 0), type=u16, BORDER); map((a(0, -1) + a(0, 2)) / 4, type=u8, BORDER)",
       {kU8, 150, 9, 1}},
      {"mean_of_pairs_with_two_borders",
       "a = map(v(-1, 0) + v(1, 0), type=u16, border=mirror); map((a(0, -1) + a(0, 1)) / 4, type=u8, BORDER)",
       {kU8, 150, 9, 1}},
      {"mean_of_pairs_across_rows",
       "a = map(v(-1, 1) + v(1, 0), type=u16, BORDER); map((a(0, -1) + a) / 4, type=u8, BORDER)",
       {kU8, 150, 9, 1}},
      {"mean_of_a_pair_twice", "map((v(1, 0) + v(0, 1)) * 2 / 4, type=u16, BORDER)", {kU16, 150, 9, 1}},

      // Lengths at and beside a power of four, and heights of several blocks.
      {"pick_16", "erode(16, 12, BORDER)", {kU8, 4300, 14, 1}},
      {"pick_17", "dilate(17, 13, anchor=[16, 0], BORDER)", {kF32, 150, 60, 2}},
      {"pick_63", "dilate(63, 1, BORDER)", {kI16, 4300, 3, 1}},
      {"pick_65", "erode(65, 1, anchor=[0, 0], BORDER)", {kF64, 290, 9, 1}},
      {"pick_in_bands", "open(1, 14, BORDER)", {kU16, 260, 700, 1}},
      {"pick_larger_than_the_image", "close(40, 50, BORDER)", {kI32, 21, 30, 1}},
      {"pick_among_nan", "map(v > 250 ? v : sqrt(v - 256), type=f32) | erode(13, BORDER)", {kU8, 150, 60, 1}},

      // Columns that are summed several rows at a time, in bands of any height.
      {"shortest_tall_column", "gaussian(1, BORDER)", {kF32, 200, 10, 1}},
      {"tall_column", "gaussian(3, BORDER)", {kU8, 70, 331, 1}},
      {"tall_column_f64",
       "separable([1], [1, -2, 3, 4.5, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16], anchor=[0, 2], BORDER)",
       {kF64, 70, 23, 1}},
      {"column_with_a_gap",
       "separable([1], [1, -2, 3, 4.5, 5, 0, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16], BORDER)",
       {kF32, 70, 23, 1}},

      // Rows of taps that are shifted out of whole vectors: the shortest, one vector's worth, one more, and several
      // rows.
      {"row_of_6", "correlate([[0.1, -2, 3, 4.5, 5, 6]], BORDER)", {kF32, 4300, 3, 1}},
      {"row_of_16", "box_sum(16, 1, BORDER)", {kF32, 150, 5, 1}},
      {"row_of_17", "gaussian(3, radius=8, BORDER)", {kU16, 150, 5, 2}},
      {"rows_of_21", "correlate(@large, type=u8, BORDER)", {kU8, 150, 25, 1}},
      {"rows_with_a_gap", "correlate([[1, 2, 3, 4, 5, 6, 7], [1, 2, 3, 0, 5, 6, 7]] / 3, BORDER)", {kF32, 150, 5, 1}},

      // Sums that write small integers themselves, from NaN, infinities and numbers past i32.
      {"narrow_to_u8", "correlate([[1e7, 0.5]], type=u8, BORDER)", {kF32, 150, 20, 1}},
      {"narrow_to_u16", "correlate([[300.5, -1]], type=u16, BORDER)", {kF32, 150, 20, 2}},
      {"narrow_to_i16", "correlate([[1e7], [0.5]], type=i16, BORDER)", {kF32, 150, 20, 1}},
      {"narrow_to_a_wider_lane", "map(v * 1.7 - 50, type=u8) | correlate([[1, 2, 1]] / 4, BORDER)", {kU8, 150, 20, 1}},
      {"widen_one_term", "map(v(1, -1) * 0.7, type=u16, BORDER)", {kU16, 150, 20, 1}},
      {"widen_the_second_term", "map(@flat(1, 0) - v, BORDER)", {kU8, 150, 20, 1}},
      {"widen_one_of_two", "map(v * 0.3 + @mask(0, 1), type=i16, BORDER)", {kU16, 150, 20, 1}},
      {"widen_beside_a_choice", "map(v - ($n > 1 ? @flat(1, 1) : v), BORDER)", {kU8, 150, 20, 1}},
      {"halve_by_a_shift", "map(v * 0.5, type=i16) | map(v * 0.125, type=u8) | erode(3, BORDER)", {kU8, 150, 20, 1}},

      // Networks that become two instructions, and some that are nearly such a network.
      {"sorted_3", "median(3, anchor=[0, 2], BORDER)", {kU16, 4300, 7, 1}},
      {"sorted_3_f32", "median(3, anchor=[2, 0], BORDER)", {kF32, 150, 7, 2}},
      {"sorted_3_f64", "median(3, BORDER)", {kF64, 67, 5, 1}},
      {"sorted_3_beside_another_border",
       "a = erode(3, 1, border=symmetric); median(3, BORDER) | map(v - a)",
       {kU8, 150, 7, 1}},
      {"sorted_5", "median(5, BORDER) | median(3, BORDER)", {kU8, 150, 20, 3}},
      {"sorted_5_f32", "median(5, anchor=[4, 1], BORDER)", {kF32, 150, 20, 1}},
      {"sorted_5_u32", "median(5, BORDER)", {kU32, 70, 9, 1}},
      {"sorted_7", "median(7, anchor=[6, 0], BORDER) | erode(3)", {kU8, 4300, 9, 1}},
      {"sorted_and_smaller_than_the_window", "median(7, BORDER) | median(5, BORDER)", {kU16, 2, 3, 1}},
      {"sorted_with_a_step", "hot_pixels(3, step=2, kind=both) | erode(2, BORDER)", {kI16, 150, 20, 1}},
      {"sorted_twice", "a = median(3, BORDER); median(3, anchor=[0, 1], BORDER) | map(v - a)", {kU8, 150, 20, 1}},
      {"sorted_but_no_median",
       "lo = erode(1, 3, BORDER); hi = dilate(1, 3, BORDER); mid = map(max(min(v, v(0, 1)), min(max(v, v(0, 1)), "
       "v(0, -1))), type=u8, BORDER); map(max(lo(-1, 0), lo, lo(1, 0), mid(-1, 0), mid, min(mid(1, 0), hi(-1, 0), hi, "
       "hi(1, 0))), BORDER)",
       {kU8, 150, 20, 1}},

      // Histograms over several strips and bands, and with the most rows that a byte counts.
      {"median_by_histograms", "median(11, anchor=[10, 0], BORDER) | erode(3)", {kU8, 1300, 14, 1}},
      {"median_by_histograms_in_bands", "median(13, BORDER)", {kU8, 20, 700, 2}},
      {"median_that_crosses_digits",
       "map(x * 5 % 256 / (y % 3 + 1) + v / 16, type=u8) | median(11, BORDER)",
       {kU8, 300, 14, 1}},
      {"median_of_the_most_rows", "map(v > 9 ? 255 : v, type=u8) | median(255, BORDER)", {kU8, 5, 4, 1}},

      // One histogram for several instructions, tiles and rows, and with the most samples that a bin counts.
      {"median_by_huang", "median(19, anchor=[0, 18], BORDER) | erode(3)", {kU16, 90, 40, 2}},
      {"median_by_huang_in_strips", "median(21, BORDER)", {kI16, 4300, 1, 1}},
      {"median_of_the_most_samples", "map(v > 9 ? 65535 : v, type=u16) | median(255, BORDER)", {kU16, 4, 3, 1}},

      // The search, with each kind of key.
      {"median_counted_in_bytes", "median(9, BORDER)", {kU8, 70, 9, 1}},
      {"median_searched_i16", "median(9, BORDER)", {kI16, 70, 9, 1}},
      {"median_searched_i32", "median(9, BORDER)", {kI32, 70, 9, 1}},
      {"median_searched_f32", "median(9, BORDER)", {kF32, 70, 9, 1}},
      {"median_searched_f64", "median(9, BORDER)", {kF64, 70, 9, 1}},
      {"median_of_bytes_in_wider_lanes", "median(17, BORDER)", {kU8, 70, 9, 1}},
      {"median_signed", "median(7, BORDER)", {kI16, 70, 9, 1}},
      {"median_f32", "median(7, BORDER)", {kF32, 70, 9, 1}},
      {"median_f64", "median(7, BORDER)", {kF64, 70, 9, 1}},

      // Transposes with whole squares and without, and samples fetched inside the image and at its edge.
      {"squares_of_bytes", "rotate90 | erode(2, BORDER)", {kU8, 150, 147, 1}},
      {"squares_of_u16", "rotate90(3) | erode(2, BORDER)", {kU16, 150, 37, 1}},
      {"squares_that_overlap", "rotate90(3) | erode(2, BORDER)", {kU8, 131, 230, 1}},
      {"squares_of_f32", "transpose | erode(2, BORDER)", {kF32, 37, 149, 1}},
      {"squares_of_words", "transpose | erode(2, BORDER)", {kU8, 70, 67, 4}},
      {"squares_of_f64", "rotate90 | erode(2, BORDER)", {kF64, 67, 71, 1}},
      {"warp", "affine([[0.8, -0.1, 9.3], [0.1, 0.8, -4.6]], BORDER)", {kU8, 300, 70, 1}},
      {"warp_of_three_floats", "affine([[0.8, -0.1, 9.3], [0.1, 0.8, -4.6]], BORDER)", {kF32, 300, 70, 3}},
      {"warp_from_far_away", "affine([[3e7, 0, -4e9], [0, 1, 0.5]], BORDER)", {kU16, 300, 9, 2}},
      {"resize", "resize(1100, 13) | erode(2, BORDER)", {kU16, 700, 20, 1}},
      {"resize_in_tiles", "resize(2100, 3) | erode(2, BORDER)", {kF32, 4100, 5, 1}},
      {"resize_near_the_widest_shuffle", "resize(145, 9) | erode(2, BORDER)", {kI16, 297, 20, 1}},
      {"resize_three_channels", "resize(230, 9) | erode(2, BORDER)", {kU8, 301, 7, 3}},

      {"byte_table", "gamma(0.7) | dilate(2, BORDER)", {kU8, 290, 20, 3}},
      {"short_byte_table",
       "map(v / 60, type=u8) | lut([[9, 0], [200, 7], [31, 255]]) | erode(2, BORDER)",
       {kU8, 150, 20, 2}},
  };
}

class CpuPath : public DeviceTestWith<Case> {};

TEST_P(CpuPath, MatchesTheReference) {
  if (shared_context().is_gpu()) GTEST_SKIP() << "these sizes are chosen for the CPU's tiles";
  const Case& item = GetParam();
  uint64_t seed = seed_from(item.name);
  for (const std::string border : {"clamp", "mirror", "symmetric", "wrap", "constant, value=$fill"}) {
    ++seed;
    const Trial trial(replaced(item.text, "BORDER", "border=" + border), harsh(item.shape, seed), seed);
    for (const char* target : {"avx3", "avx2", "sse4", "baseline"}) {
      ASSERT_TRUE(trial.packed(shared_context("cpu", {{"DWELL_CPU_TARGET", target}, {"DWELL_THREADS", "3"}})))
          << "with DWELL_CPU_TARGET=" << target;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Cpu, CpuPath, testing::ValuesIn(cases()), kByName);

}  // namespace
}  // namespace dwell::test
