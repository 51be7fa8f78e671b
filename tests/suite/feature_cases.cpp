#include "suite/cases.h"
#include "suite/depth.h"

namespace dwell::test {
namespace {

using enum Type;

struct Input {
  Type type;
  int channels;
};

// A sampled row's first input is in the sample. Only the first input gets the constant border.
struct Row {
  const char* name;
  const char* text;
  std::vector<Input> inputs;
  bool sampled = false;
};

constexpr bool kSampled = true;

// clang-format off
std::vector<Row> point_rows() {
  return {
      {"convert_to_u8", "convert(u8)", {{kU16, 1}, {kI16, 3}, {kI32, 1}, {kU32, 2}, {kF32, 1}, {kF32, 3}, {kF64, 4}}},
      {"convert_to_u16", "convert(u16)", {{kU8, 3}, {kI16, 1}, {kU32, 1}, {kF32, 2}}},
      {"convert_to_i16", "convert(i16)", {{kU16, 1}, {kI32, 3}, {kF32, 1}, {kF64, 1}}},
      {"convert_to_i32", "convert(i32)", {{kU8, 1}, {kU32, 1}, {kF32, 1}, {kF64, 2}}},
      {"convert_to_u32", "convert(u32)", {{kI16, 1}, {kI32, 1}, {kF32, 3}, {kF64, 1}}},
      {"convert_to_f32", "convert(f32)", {{kU8, 4}, {kI32, 1}, {kU32, 1}, {kF64, 1}}},
      {"convert_ties", "convert(type=i16, scale=0.5)", {{kU16, 1}, {kI16, 2}}},
      {"convert_values", "convert(u8, scale=$gain, offset=$offset)", {{kU8, 1}, {kF64, 1}}},
      {"convert_round_trip", "convert(i16, offset=-100) | convert(f32, scale=1/3) | convert(u8, scale=3)", {{kU8, 1}}},
      {"threshold_literal", "threshold(t=8)", {{kU8, 1}, {kI16, 1}, {kF32, 1}}},
      {"threshold_rounded_level", "threshold(255.499999999)", {{kF32, 1}, {kF64, 1}}},
      {"threshold_beyond_range", "low = threshold(-1); threshold(255, type=u16) | map(v + low)", {{kU8, 1}}},
      {"gamma_values", "gamma($g, white=$white)", {{kU8, 3}, {kU16, 1}, {kI32, 1}, {kF32, 1}}, kSampled},
      {"gamma_to_float", "gamma(g=0.45, white=1023, type=f32)", {{kU8, 1}, {kI16, 1}, {kU32, 1}}},
      {"gamma_to_u8", "gamma(2, white=255, type=u8)", {{kU16, 3}, {kF32, 1}}},
      {"lut_buffer", "lut(@table)", {{kU8, 3}, {kI16, 1}, {kF32, 1}}, kSampled},
      {"lut_buffer_of_channels", "lut(table=@curves)", {{kU8, 3}, {kU16, 4}, {kI16, 2}}},
      {"lut_16_bit", "lut(@full)", {{kU16, 1}, {kU32, 1}}},
      {"lut_of_reals", "lut(@reals)", {{kU8, 1}, {kI32, 1}, {kF32, 2}}},
      {"lut_of_lists", "lut([[0, 10, 20], [255, 3, 4], [7, 8, 9]])", {{kU8, 3}, {kF64, 3}}},
      {"lut_beyond_range", "lut([-1, 0.1, 300])", {{kU8, 1}, {kI16, 1}, {kU32, 1}}},
      {"lut_values", "lut([1, $gain, 3, $level])", {{kU8, 2}}},
      {"lut_one_entry", "lut([300], type=u8)", {{kF32, 1}}},
      {"matrix_buffer", "color_matrix(@matrix, offset=$offset)", {{kU8, 4}, {kI32, 2}, {kF32, 1}}},
      {"matrix_offsets", "color_matrix([[0, 0, 1], [0, 0, 0]], offset=[1, $offset])", {{kU16, 3}, {kF32, 3}}},
      {"matrix_values", "color_matrix(rows=[[$gain, $zero, 0]], type=f32)", {{kU8, 3}, {kF32, 3}}},
      {"gray_to_float", "gray(type=f64)", {{kU8, 3}, {kF32, 1}}},
      {"demosaic_to_float", "demosaic(pattern=grbg, method=bilinear, type=f32)", {{kU8, 1}, {kU32, 1}}},
      {"demosaic_after_window", "dilate(2, BORDER) | demosaic(bggr) | erode(4, 2, BORDER)", {{kU16, 1}}},
  };
}

std::vector<Row> window_rows() {
  return {
      {"correlate_even", "correlate([[1, 2, 3, 4], [5, 6, 7, 8]], BORDER)", {{kU8, 1}, {kF32, 2}}},
      {"correlate_anchor", "correlate([[1, 2, 3], [4, 5, 6]] / 21, anchor=[2, 0], BORDER)", {{kU8, 3}, {kF64, 1}}},
      {"correlate_buffer", "correlate(@taps, anchor=[0, 2], BORDER)", {{kU16, 1}, {kF64, 2}}, kSampled},
      {"correlate_buffer_zeros", "correlate(kernel=@sparse)", {{kF32, 1}}},
      {"correlate_values", "correlate([[0, $gain, 1], [$zero, 0, 1e-60]], BORDER)", {{kF32, 1}, {kU8, 1}}},
      {"correlate_all_zero", "correlate([[0, 0], [0, 0]])", {{kF32, 1}}},
      {"correlate_shift", "correlate([[0, 0, 0, 0, 1]], BORDER)", {{kU8, 1}, {kF32, 3}}},
      {"correlate_one_tap", "correlate([[3]], type=i16)", {{kI16, 1}}},
      {"correlate_near_average", "correlate([[0.5, 0.5009]]) | correlate([[0.5], [0.5011]])", {{kU16, 1}}},
      {"correlate_saturating", "correlate([[0, -1, 0], [-1, 5, -1], [0, -1, 0]], type=u8, BORDER)",
       {{kU8, 3}, {kI16, 1}}},
      {"correlate_past_24_bits", "correlate([[255, 257, 129], [1, 511, 3]])", {{kU16, 1}, {kI16, 1}}},
      {"correlate_past_11_bits", "correlate([[1, 2, 1], [2, 4, 2], [1, 2, 1]] / 16)", {{kU8, 1}, {kU8, 4}, {kU16, 1}}},
      {"convolve_even", "convolve([[1, 2], [3, 4], [5, 6], [7, 9]] / 37, BORDER)", {{kU8, 1}, {kF32, 1}}},
      {"convolve_buffer", "convolve(@taps, anchor=[3, 0], BORDER)", {{kF32, 3}}},
      {"separable_one_list", "separable([1, 2, 1] / 4, BORDER)", {{kU8, 1}, {kU8, 3}, {kI16, 1}}},
      {"separable_product_averages", "separable(kx=[1, 1], ky=[1, 2, 1] / 8, anchor=[0, 2], BORDER)", {{kU8, 1}}},
      {"separable_signed", "separable([-1, 3], [2, 0, 0, $gain], BORDER)", {{kU8, 2}, {kU32, 1}}},
      {"separable_buffers", "separable(@row, @column, BORDER)", {{kU8, 1}, {kF64, 1}}},
      {"separable_buffers_turned", "separable(@column, @row, type=i32)", {{kU16, 3}}},
      {"gaussian_values", "gaussian($sigma, radius=3, BORDER)", {{kU8, 1}, {kF32, 3}, {kU32, 1}}, kSampled},
      {"gaussian_radius_0", "gaussian(sigma=2, radius=0)", {{kU16, 1}}},
      {"gaussian_vanishing_taps", "gaussian(0.1, radius=2, BORDER)", {{kF32, 1}, {kF64, 1}}},
      {"gaussian_anchor", "gaussian(1.5, anchor=[0, 9], type=f32, BORDER)", {{kU8, 1}}},
      {"gaussian_3", "gaussian(3, BORDER)", {{kU16, 1}, {kU8, 3}}},
      {"box_sum_anchor", "box_sum(w=4, h=2, anchor=[0, 1], BORDER)", {{kU8, 1}, {kF32, 1}}},
      {"box_sum_saturating", "box_sum(3, type=u8)", {{kU8, 1}, {kI32, 1}}},
      {"box_sum_to_float", "box_sum(7, type=f32)", {{kU32, 1}, {kF64, 1}}},
      {"box_sum_past_24_bits", "box_sum(19, 15, type=f32)", {{kU16, 1}}},
      {"box_mean_ties", "box_mean(2, BORDER)", {{kU8, 1}, {kI16, 1}, {kI32, 1}}},
      {"box_mean_odd", "box_mean(7, anchor=[6, 1], BORDER)", {{kU16, 1}, {kU8, 3}, {kU32, 1}}},
      {"box_mean_to_float", "box_mean(3, type=f32)", {{kU8, 1}, {kI32, 1}}},
      {"box_mean_to_integer", "box_mean(6, 1, type=i32)", {{kF32, 1}, {kU8, 1}}},
      {"median_1", "median(1)", {{kF32, 1}}},
      {"median_5", "median(n=5, BORDER)", {{kU8, 1}, {kI16, 1}, {kF32, 1}, {kU32, 1}}},
      {"median_anchor", "median(3, anchor=[0, 2], type=u8, BORDER)", {{kF32, 2}}},
      {"erode_1", "erode(1)", {{kF32, 1}}},
      {"erode_anchor", "erode(4, 2, anchor=[3, 0], type=f32, BORDER)", {{kU16, 1}}},
      {"dilate_even", "dilate(6, BORDER)", {{kU8, 1}, {kF32, 1}}},
      {"open_even", "open(4, 2, BORDER)", {{kU8, 1}, {kF32, 1}}},
      {"open_anchor", "open(3, anchor=[0, 2], type=u8, BORDER)", {{kI16, 1}}},
      {"close_anchor", "close(5, 2, anchor=[1, 0], BORDER)", {{kU16, 3}}},
      {"morphology_of_a_mask", "threshold(100) | close(3, BORDER) | erode(5, 1, BORDER)", {{kU8, 1}, {kF32, 3}}},
      {"median_of_a_mask", "threshold(100) | median(3, BORDER)", {{kU8, 1}}},
      {"sobel_x", "sobel(x, BORDER)", {{kU8, 1}, {kI32, 1}, {kF32, 3}}},
      {"sobel_y", "sobel(axis=y, type=i16, BORDER)", {{kU8, 3}, {kU16, 1}, {kF64, 1}}},
      {"sobel_anchor", "sobel(magnitude, anchor=[0, 2], type=u8, BORDER)", {{kU8, 1}}},
      {"border_default_value", "dilate(3, border=constant) | box_sum(2, border=constant)", {{kI16, 1}}},
      {"border_value_saturates", "dilate(3, border=constant, value=1e6) | median(3, border=constant, value=-9)", {{kU8, 1}}},
      {"border_value_is_negative", "box_sum(3, border=constant, value=-300)", {{kI16, 1}, {kF32, 1}}},
      {"border_value_rounds", "box_sum(3, border=constant, value=2.50000001)", {{kU8, 1}, {kI32, 1}}},
      {"border_value_rounds_twice", "box_mean(3, border=constant, value=2.50000001)", {{kU8, 1}}},
      {"border_value_beyond_range", "threshold(99) | box_mean(3, 1, border=constant, value=77) | dilate(1, 3)",
       {{kU8, 1}}},
      {"border_value_is_nan", "erode(3, border=constant, value=0/0) | median(3, border=constant, value=0/0)",
       {{kF32, 1}}},
      {"borders_mixed", "erode(3, border=mirror) | box_mean(4, border=constant, value=9) | dilate(2, border=wrap)"
                        " | correlate([[1, 0, 0, 3]] / 4, border=symmetric)", {{kU8, 1}, {kF32, 2}}},
      {"borders_one_sided", "map(v(3, 2), BORDER) | map(v(2, 3), BORDER) | map(v(-4, -1), BORDER)", {{kU16, 1}}},
  };
}

std::vector<Row> expression_rows() {
  return {
      {"arithmetic", "map((v + 0.1) * (v(1, 0) - 3) / v(0, 1) - -v)", {{kU8, 1}, {kF32, 1}, {kF64, 1}}},
      {"chains", "map([60 < v <= 200, $level > v(1, 0) >= v > 3, v == v(0, 1) == v(1, 0)])", {{kU8, 1}, {kF32, 1}}},
      {"not_contracted", "map([v * 0.1 + v(1, 0), fma(v, 0.1, v(1, 0))])", {{kF32, 1}, {kI32, 1}}},
      {"not_reassociated", "map([v + 1e8 - 1e8, v * 3 / 3, v / 10, v * 1e30 * 1e-30])", {{kU16, 1}, {kF32, 1}}},
      {"not_simplified", "map([v * 0, v - v, v / v, v == v])", {{kF32, 1}, {kU8, 1}}},
      {"constants_in_f64", "map(v + (1e8 + 0.3 - 1e8) * (1 + $gain / 3) + exp($gain))", {{kF32, 1}}},
      {"modulo", "map([v % 7, v % -2.5, v % v(1, 0), -9 % 4 * v])", {{kI16, 1}, {kF32, 1}, {kF64, 1}}},
      {"sign_of_zero", "map([1 / (v * 0), atan2(v * 0, -1), atan2(0, -v * 0), pow(v * 0, -1)])",
       {{kI16, 1}, {kF64, 1}}},
      {"comparisons", "map((v < v(1,0)) + 2 * (v <= v(1,0)) + 4 * (v > 3) + 8 * (v >= 3) + 16 * (v == v(0,1))"
                      " + 32 * (v != v(0,1)), type=u8)", {{kU8, 1}, {kF32, 2}, {kU32, 1}, {kI32, 1}, {kF64, 1}}},
      {"comparisons_of_few", "map((v != 3) + 2 * (v(0,1) <= v(-1,0)) + 4 * (v == v(0,-1)) + 8 * (v > 100), type=u16)",
       {{kU32, 1}, {kI32, 1}, {kF64, 1}}},
      {"logic", "map([v && v(1, 0), v || v(1, 0), !v, v ? v(0, 1) : 5])", {{kF32, 1}, {kU8, 1}}},
      {"precedence", "map((1 + v * 2 > 9) == (v % 3 < 1) || !v && 1 ? v - 2 - 1 : v > 99 ? 8 / v / 2 : -v)", {{kU8, 1}}},
      {"rounding", "map([floor(v / 2), ceil(v / 2), round(v / 2), abs(v)])", {{kI16, 1}, {kF32, 1}, {kF64, 1}}},
      {"min_max", "map([min(v, v(1,0), 9), max(v, v(0,1)), clamp(v, 2, 200), clamp(5, v, v(1,1))])",
       {{kF32, 1}, {kI32, 1}}},
      {"exp_log", "map([exp(v / 9), log(v), sqrt(v), pow(v, v(1, 0) / 8)])",
       {{kF32, 1}, {kF64, 1}, {kU8, 1}}, kSampled},
      {"trigonometry", "map([sin(v), cos(v), atan2(v, v(1, 0))])", {{kF32, 1}, {kF64, 1}}},
      {"position", "map(v + x - y * width + c / height)", {{kU8, 3}, {kF64, 1}}},
      {"position_alone", "map((x + y + c) % 2 * 255, type=u8)", {{kF32, 2}}},
      {"position_under_a_window", "map(x * 3 + y, type=u16) | box_sum(3, BORDER) | map(v(1, -1) - x, BORDER)",
       {{kU8, 1}}},
      {"constant_image", "map(7) | box_mean(3, BORDER)", {{kU8, 2}}},
      {"channels_picked", "map([v[2], v(1, 0)[1], v[0] + c], type=u8, BORDER)", {{kU8, 4}}},
      {"channels_narrowed", "map(v[1] - v[0])", {{kI16, 2}}},
      {"channels_widened", "map(v * [2, 1, 1.5] + c)", {{kU8, 1}, {kU8, 3}}},
      {"channels_in_a_list", "map([v + c, v * 2])", {{kU16, 4}}},
      {"operand_same", "map(v - @same(-1, 2), BORDER)", {{kU8, 3}, {kF32, 1}}},
      {"operand_one_channel", "map(@mask ? v : @colours[1])", {{kU16, 4}}, kSampled},
      {"operand_widens", "map(v * @colours)", {{kU8, 1}}},
      {"operand_sets_precision", "map(v / 3 + @counts)", {{kU8, 2}}},
      {"operand_borders", "map(v(1, 1) + @mask(-1, 0) + @flat(0, -1), BORDER)", {{kI16, 1}}},
      {"operand_1x1", "map(v * @pixel + @dot(2, 0), BORDER)", {{kU8, 3}}, kSampled},
  };
}

std::vector<Row> form_rows() {
  return {
      {"names", "a = erode(3, BORDER); b = a | dilate(5, BORDER); map(v - a(1, -1) + b[0], BORDER)",
       {{kU8, 1}, {kF32, 3}}},
      {"name_alone", "a = box_mean(3); a", {{kU8, 1}}},
      {"input_alone", "input", {{kU16, 3}}},
      {"names_shadow_operators", "gray = dilate(2); Gray = erode(2); gray | map(v - Gray)", {{kU8, 3}}},
      {"keywords_ignore_case",
       "OUTPUT o = Box_Mean(W=3, Border=MIRROR)\nREPEAT(2) { MAP(ABS(v - Input - o), TYPE=U8) }",
       {{kU8, 1}}},
      {"lines_continue", "# a note\r\n\r\na = erode(3,\n 2) |  # more\n dilate(2)\n\n | identity();;\n"
                         "a | correlate([[1.,\n .5e1]])\n", {{kU8, 1}}},
      {"constant_arguments", "box_sum(1 + 2, max(1, 2)) | separable([1, 2] * 2 - 1, -[1, 3] / sqrt(2))", {{kU8, 1}}},
      {"starts_from_a_buffer", "bias = @same | box_mean(3, BORDER); map(v - bias)", {{kU16, 1}}},
      {"buffer_of_another_size", "output small = @table | dilate(3, BORDER); erode(2)", {{kU16, 1}}},
      {"buffer_1x1", "k = @dot | map(v / 100) | box_sum(3); map(v * k)", {{kU8, 1}}},
      {"result_of_another_size", "output o = erode(3); @psf | box_sum(2)", {{kU8, 1}}},
      {"outputs",
       "output soft = box_mean(3, BORDER); output edge = soft | sobel(x); output mask = edge | threshold(9)\n"
       "soft | erode(3, BORDER)", {{kU8, 1}, {kF32, 3}}, kSampled},
      {"outputs_the_same", "output a = input; output b = dilate(3); output d = b; output last = b", {{kU16, 2}}},
      {"repeat_0", "repeat(0) { erode(3) }", {{kU8, 1}}},
      {"repeat_1", "repeat(1) { erode(3, BORDER) }", {{kU8, 1}}},
      {"repeat_5", "repeat(5) { box_mean(3, 2, BORDER) }", {{kU8, 3}, {kF32, 1}}},
      {"repeat_between_stages", "convert(f32) | repeat(3) { map(v(1, 0) - v / 2, BORDER) } | threshold(0)", {{kU8, 1}}},
      {"repeat_nested", "repeat(2) { dilate(2) | repeat($n) { box_mean(3, 1, BORDER) } }", {{kU16, 1}}},
      {"repeat_outer_names", "seed = erode(3); seed | repeat(6) { d = dilate(3, BORDER)\n"
                             "map(min(d, input) + seed(1, 0) / 9, type=u8) }", {{kU8, 1}}},
      {"repeat_changes_type_within", "repeat(3) { sobel(x) | map([v[1], v[0]] / 4) | convert(i16) }", {{kI16, 2}}},
      {"repeat_range_grows", "threshold(99) | convert(u16) | repeat(7) { box_sum(2, type=u16) }", {{kU8, 1}}},
      {"repeat_ignores_its_value", "repeat($n) { input | erode(2) }", {{kU8, 1}}},
      {"repeat_stable", "erode(3) | repeat(stable) { dilate(3, BORDER) | map(min(v, input), type=u8) }", {{kU8, 1}}},
      {"repeat_twice", "output a = repeat(4) { erode(2) }; b = repeat($n) { dilate(2) }; map(b - a)", {{kU8, 1}}},
      {"long_chain",
       "gaussian(1) | median(3) | sobel(magnitude) | gaussian(1.5) | close(5) | box_mean(5) | convert(u16)"
       " | open(3) | gaussian(2)", {{kU8, 3}, {kF64, 1}}},
  };
}
// clang-format on

}  // namespace

std::vector<Case> feature_cases() {
  std::vector<Case> cases;
  for (const std::vector<Row>& rows : {point_rows(), window_rows(), expression_rows(), form_rows()}) {
    for (const Row& row : rows) {
      for (size_t i = 0; i < row.inputs.size(); ++i) {
        if (is_sample() && (!row.sampled || i > 0)) continue;
        const auto [type, channels] = row.inputs[i];
        const MoreBorders more = i == 0 ? MoreBorders::kBoth : MoreBorders::kWrap;
        cases.push_back({std::string(row.name) + "_" + info(type).name + "x" + std::to_string(channels),
                         row.text,
                         {type, 1, 1, channels},
                         is_sample() ? MoreBorders::kNone : more,
                         static_cast<int>(cases.size())});
      }
    }
  }
  return cases;
}

}  // namespace dwell::test
