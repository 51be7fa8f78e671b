#include "suite/cases.h"
#include "suite/depth.h"

namespace dwell::test {
namespace {

using enum Type;

// Taps written out in the text, with some zeros among them.
std::string literal_kernel(int width, int height) {
  std::string rows;
  for (int y = 0; y < height; ++y) {
    rows += y == 0 ? "[" : ", [";
    for (int x = 0; x < width; ++x) rows += (x == 0 ? "" : ", ") + std::to_string((x * x + 5 * y) % 11 - 3);
    rows += "]";
  }
  return "[" + rows + "] / 70";
}

std::vector<Case> sampled() {
  return {
      {"camera", kCamera, {kU8, 290, 33, 1}},
      {"cells", kCells, {kU16, 290, 40, 1}},
      {"diffuse", kDiffuse, {kF32, 150, 40, 1}},
      {"gaussian_12", "gaussian(12, BORDER)", {kU8, 150, 40, 1}, MoreBorders::kWrap},
      {"median_15", "median(15, BORDER)", {kU16, 40, 19, 1}, MoreBorders::kNone},
      {"box_sum_50x1", "box_sum(50, 1, type=i32, BORDER)", {kI32, 128, 40, 1}, MoreBorders::kNone},
      {"erode_41x3", "erode(41, 3, BORDER)", {kF32, 150, 20, 2}, MoreBorders::kNone},
      {"box_mean_70x90", "box_mean(70, 90, BORDER)", {kU8, 1150, 9, 1}, MoreBorders::kConstant},
  };
}

std::vector<Case> all() {
  return {
      {"camera", kCamera, {kU8, 1280, 210, 1}},
      {"camera_odd", kCamera, {kU8, 1279, 211, 1}},
      {"iterate", kIterate, {kU8, 320, 130, 4}},
      {"iterate_odd", kIterate, {kU8, 161, 257, 4}},
      {"diffuse", kDiffuse, {kF32, 640, 130, 1}},
      {"diffuse_odd", kDiffuse, {kF32, 333, 151, 1}},
      {"cells", kCells, {kU16, 1280, 210, 1}},
      {"cells_odd", kCells, {kU16, 1279, 211, 1}},

      {"gaussian_f16", "gaussian(12, BORDER)", {kF16, 290, 43, 2}},
      {"median_f16", "median(9, BORDER)", {kF16, 70, 23, 1}},
      {"median_i8", "median(9, BORDER)", {kI8, 70, 23, 1}},
      {"median_i64", "median(7, BORDER)", {kI64, 40, 13, 1}},
      {"erode_i8", "erode(41, 35, BORDER)", {kI8, 150, 40, 3}},
      {"box_sum_i64", "box_sum(41, 35, BORDER)", {kI64, 150, 40, 1}},
      {"gaussian_250_u8", "gaussian(250, BORDER)", {kU8, 150, 23, 1}},
      {"gaussian_250_f64", "gaussian(250, border=mirror)", {kF64, 31, 140, 2}},
      {"gaussian_250_wider_image", "gaussian(250)", {kU16, 2100, 9, 1}},
      {"gaussian_12", "gaussian(12, BORDER)", {kU16, 290, 103, 1}},
      {"gaussian_6_rgb", "gaussian(6, border=symmetric)", {kU8, 641, 67, 3}},
      {"gaussian_values", "gaussian($sigma * 20, radius=90, BORDER)", {kF32, 150, 40, 1}},
      {"separable_buffer", "separable(@long, @column, anchor=[3, 0], BORDER)", {kI16, 290, 33, 2}},
      {"correlate_15x15", "correlate(" + literal_kernel(15, 15) + ", BORDER)", {kU8, 150, 40, 1}},
      {"correlate_7x7", "correlate(" + literal_kernel(7, 7) + ")", {kF32, 641, 41, 3}},
      {"convolve_40x2", "convolve(" + literal_kernel(40, 2) + ", anchor=[1, 0], BORDER)", {kF32, 150, 40, 2}},
      {"convolve_buffer", "convolve(@large, BORDER)", {kU32, 131, 37, 1}},
      {"box_sum_50x1", "box_sum(50, 1, anchor=[10, 0], type=i32, BORDER)", {kI32, 128, 128, 1}},
      {"box_sum_101", "box_sum(101, BORDER)", {kU16, 150, 110, 1}},
      {"box_sum_101_float", "box_sum(101)", {kF32, 641, 40, 1}},
      {"box_sum_past_i32", "box_sum(401, type=u32)", {kU16, 131, 37, 1}},
      {"box_mean_101", "box_mean(101, BORDER)", {kU8, 131, 37, 3}},
      {"box_mean_1x80", "box_mean(1, 80, border=wrap)", {kI16, 641, 103, 1}},
      {"box_mean_1024", "box_mean(1024)", {kU32, 70, 37, 1}},
      {"box_mean_widest", "box_mean(16385, 1, border=mirror)", {kU8, 300, 2, 1}},
      {"box_mean_51_inner_runs", "box_mean(51, BORDER)", {kU8, 1700, 150, 1}},
      {"box_sum_33x129", "box_sum(33, 129, anchor=[32, 0], border=mirror)", {kI16, 1100, 300, 2}},
      {"erode_48x65", "erode(48, 65, BORDER)", {kU8, 1100, 140, 4}},
      {"dilate_17x600", "dilate(17, 600, border=symmetric)", {kF64, 530, 700, 1}},
      {"gaussian_10_inner_runs", "gaussian(10, BORDER)", {kF32, 1700, 70, 3}},
      {"correlate_15x15_inner_runs", "correlate(" + literal_kernel(15, 15) + ")", {kF32, 1100, 20, 1}},
      {"median_7_rgb", "median(7, border=mirror)", {kU8, 70, 70, 3}},
      {"median_11_of_few_bits", "map(v / 20, type=u16) | median(11, anchor=[10, 0])", {kU16, 70, 50, 1}},
      {"median_13_signed", "median(13, BORDER)", {kI16, 40, 37, 1}},
      {"median_17", "median(17)", {kU32, 40, 21, 1}},
      {"median_31", "median(31, border=wrap)", {kU8, 40, 11, 1}},
      {"median_7", "median(7, BORDER)", {kU8, 150, 40, 1}},
      {"median_9_float", "median(9, BORDER)", {kF32, 70, 33, 2}},
      {"median_15", "median(15, BORDER)", {kU16, 70, 37, 1}},
      {"median_15_signed", "median(15, anchor=[0, 14])", {kI32, 290, 19, 1}},
      {"median_11_f64", "median(11, border=wrap)", {kF64, 70, 19, 1}},
      {"median_255", "median(255, border=symmetric)", {kU8, 9, 7, 1}},
      {"erode_61x31", "erode(61, 31, BORDER)", {kU16, 131, 37, 1}},
      {"dilate_200x1", "dilate(200, 1, anchor=[199, 0], BORDER)", {kF32, 641, 9, 1}},
      {"open_20", "open(20, BORDER)", {kU8, 150, 40, 1}},
      {"close_3x70", "close(3, 70, border=mirror)", {kI32, 70, 131, 3}},
      {"far_offsets", "map(v(100, -70) - v(-33, 0) + v, BORDER)", {kU8, 641, 103, 3}},
      {"farthest_offsets", "map(v(16385, 0) - v(0, -16385), BORDER)", {kI16, 150, 40, 1}},
      {"far_fill_of_a_wider_type", "convert(f32) | map(v(40, 0), border=constant, value=-1.5)", {kU8, 150, 20, 1}},
      {"wide_fill_of_a_wider_type", "convert(u16) | median(7, border=constant, value=1000)", {kU8, 70, 20, 1}},
      {"tall_reach", "repeat(4) { map(v(0, 25) + 1) }", {kF32, 67, 600, 1}},
      {"tiny_literal_is_false", "map((v && 1e-60) + 2 * (1e-60 && v))", {kU8, 70, 20, 1}},
      {"wide_between_narrow", "erode(3) | gaussian(20, BORDER) | sobel(x) | box_mean(45, 1)", {kU8, 290, 33, 1}},

      {"repeat_37", "repeat(37) { correlate([[1, 2, 1], [0, 3, 1]] / 8, BORDER) }", {kU8, 150, 50, 1}},
      {"repeat_1001", "repeat(1001) { map(v(1, 0) * 0.5 + v(0, -1) * 0.5 + 1) }", {kF32, 37, 19, 1}},
      {"repeat_wide", "repeat(3) { box_mean(45, 3, BORDER) }", {kU16, 150, 40, 1}},
      {"repeat_f64", "repeat(21) { map(v + 0.1 * (v(1, 1) - v(-1, 0)), border=mirror) }", {kF64, 290, 67, 2}},

      {"tall", "box_mean(3) | map(v + y % 7, type=u8)", {kU8, 3, 600000, 1}},
      {"tall_wide_window", "box_sum(1, 40)", {kU8, 1, 600000, 1}},
      {"long", "box_mean(3) | map(v + x % 7, type=u8)", {kU8, 600000, 3, 1}},
  };
}

}  // namespace

std::vector<Case> large_cases() { return is_sample() ? sampled() : all(); }

}  // namespace dwell::test
