// Each operator along z, on signals and on many channels, against the reference.

#include "suite/array_trial.h"
#include "suite/device.h"
#include "suite/jobs.h"

namespace dwell::test {
namespace {

using enum Type;

struct ArrayCase {
  std::string name;
  std::string text;  // a GPU takes BORDER to be one of them, and the CPU each in turn
  ArrayShape input;
  bool on_gpu = false;  // it has kernels of a kind that no other case has
};

std::ostream& operator<<(std::ostream& out, const ArrayCase& one) { return out << one.text; }

ArrayShape volume(Type type, int channels = 1) {
  return {channels == 1 ? "zyx" : "zyxc", {type, channels == 1 ? 144 : 37, 13, channels}, 7};
}

ArrayShape signal(Type type) { return {"tx", {type, 300, 1, 1}, 1, 2}; }
ArrayShape bands(Type type, int channels) { return {"zcyx", {type, 21, 6, channels}, 2}; }

// "[1, 2, 3]", with `form` round each number.
std::string counting(int count, const std::string& form = "N") {
  std::string items;
  for (int i = 1; i <= count; ++i) items += (i == 1 ? "" : ", ") + replaced(form, "N", std::to_string(i));
  return "[" + items + "]";
}

std::vector<ArrayCase> depth_cases() {
  return {
      {"clamped_median", "median(3, z=3)", volume(kU16), true},
      {"clamped_gaussian", "gaussian(2, z=2)", {"zyx", {kU16, 144, 17, 1}, 30}, true},
      {"median", "median(3, z=3, BORDER)", volume(kU16), true},
      {"long_gaussian", "gaussian(1, z=2, BORDER)", {"zyx", {kU16, 141, 13, 1}, 30}, true},
      {"short_gaussian", "map(v - @dark) | gaussian(1, z=0.5, BORDER)", volume(kU8), true},
      {"gaussian_along_z_alone", "gaussian(0, z=1, BORDER)", volume(kF32)},
      {"gaussian_of_values", "gaussian($sigma, z=$g, radius=2, BORDER)", volume(kI16, 3)},
      {"wide_gaussian", "gaussian(12, z=14, BORDER)", volume(kF64)},
      {"unsharp", "unsharp(0.6, z=1, z_radius=4, threshold=3, BORDER)", volume(kU8, 2)},
      {"separable", "separable([1, 2], [3, 0, 1], z=[1, -1], anchor=[0, 2, 0], BORDER)", volume(kF32)},
      {"separable_average", "separable([1, 2, 1], z=[1, 1] / 32, BORDER)", volume(kU8)},
      {"separable_bound", "separable(@row, @column, z=@long, BORDER)", volume(kI32)},
      {"box_sum", "box_sum(3, 2, z=4, BORDER)", volume(kU16)},
      {"checked_box_sum", "convert(i32, scale=100) | box_sum(2, z=6, BORDER)", volume(kU16)},
      {"long_box_sum", "box_sum(1, z=300, BORDER)", volume(kU16)},
      {"box_mean", "box_mean(3, z=3, BORDER)", volume(kU8, 4)},
      {"long_box_mean", "box_mean(5, 2, z=40, anchor=[1, 1, 39], BORDER)", volume(kI16), true},
      {"float_box_mean", "box_mean(2, z=9, BORDER)", volume(kF32)},
      {"median_of_bytes", "median(3, z=5, anchor=[0, 1, 4], BORDER)", volume(kU8, 2)},
      {"median_of_floats", "median(3, z=3, BORDER)", volume(kF32, 3)},
      {"median_5", "median(5, z=5, BORDER)", volume(kI16)},
      {"median_along_z_alone", "median(1, z=31, BORDER)", volume(kF64)},
      {"looped_median", "median(7, z=3, BORDER)", volume(kU16), true},
      {"looped_median_of_bytes", "median(9, z=5, BORDER)", volume(kU8, 3)},
      {"looped_median_of_planes", "median(3, z=31, BORDER)", {"czyx", {kF64, 9, 5, 4}, 4}},
      {"erode", "erode(5, 5, z=3, BORDER)", volume(kU8)},
      {"long_dilate", "dilate(2, z=14, BORDER)", volume(kF32)},
      {"open", "open(2, 3, z=2, BORDER)", volume(kU16, 2)},
      {"close", "close(3, z=6, anchor=[0, 0, 1], BORDER)", volume(kU32)},
      {"top_hat", "top_hat(3, z=3, BORDER)", volume(kI16)},
      {"ball", "black_hat(5, shape=disc, z=5, BORDER)", volume(kU8)},
      {"ellipsoid", "erode(15, 7, shape=disc, z=9, BORDER, type=f32)", volume(kU16)},
      {"flat_ellipsoid", "dilate(1, 5, shape=disc, z=7, BORDER)", volume(kF32)},
      {"small_kernel", "correlate(@cube, BORDER)", volume(kU16), true},
      {"even_kernel", "convolve(@brick, anchor=[3, 0, 0], BORDER)", volume(kF32, 3)},
      {"deep_kernel", "convolve(@pillar, BORDER) | correlate(@block, BORDER)", volume(kI32)},
      {"large_kernel", "convolve(@bead, BORDER)", {"zyxc", {kU16, 33, 5, 2}, 4}, true},
      {"deepest_kernel", "convolve(@shaft, border=mirror)", {"zyx", {kU8, 5, 4, 1}, 3}},
      {"largest_median", "median(45, z=31, BORDER)", {"zyx", {kU8, 3, 2, 1}, 2}},
      {"tall_kernel", "correlate(@wall, BORDER)", volume(kF32), true},
      {"neighbours", "map(v(0, 0, 1) - v(1, -1, -9) + @same(0, 0, 2) * z / depth, BORDER)", volume(kU8, 3), true},
      {"measured_neighbours", "m = mean; map(v - m(0, 0, -1) + @dot(1, 0, 1), BORDER)", volume(kU16)},
      {"measured_like_a_kernel", "m = maximum; correlate(@pillar) | map(v - m)", volume(kU8)},
      {"spread_buffer", "@table | box_sum(2, 1, z=3, BORDER) | map(v + z)", volume(kU8)},
      {"names_hide_operands", "z = erode(3); depth = dilate(3); map(depth - z(1, 0))", volume(kU8)},
      {"windows_in_turn", "lut(@table) | erode(3, z=3, BORDER) | map(v + z) | box_mean(1, z=2)", volume(kU8)},
      {"repeated", "repeat(6) { dilate(2, z=2, BORDER) }", volume(kU8)},
      {"one_slice", "median(3, z=3, BORDER) | gaussian(1, z=3, BORDER)", {"zyx", {kU16, 30, 9, 1}, 1}},
  };
}

std::vector<ArrayCase> signal_cases() {
  return {
      {"signal_box", "box_sum(5, BORDER) | box_mean(4, 1, anchor=[0, 0], BORDER)", signal(kU16), true},
      {"signal_gaussian", "gaussian(2, BORDER) | unsharp(1, BORDER)", signal(kF32)},
      {"signal_taps", "separable([1, 2, 1] / 4, BORDER) | convolve(@row, BORDER) | correlate([[1, 3]])", signal(kU8)},
      {"signal_median", "median(3, BORDER) | median(5, BORDER) | median(21, BORDER) | median(255)", signal(kI16)},
      {"signal_morphology", "open(4, BORDER) | top_hat(21, shape=disc, BORDER)", signal(kU8)},
      {"signal_sobel", "a = sobel(x, BORDER); sobel(magnitude, BORDER) | map(v + a(1, 0) + y + height)", signal(kU8)},
      {"signal_geometry", "bin(3) | resize(scale=0.3) | flip(horizontal) | box_sum(3, BORDER)", signal(kU16)},
      {"signal_objects", "threshold(200) | label | objects(input, limit=150) | box_sum(2)", signal(kU8)},
      {"signal_repeated", "crop(3, 0, 40, 1) | repeat(5) { box_mean(3, BORDER) } | erode(2, BORDER)", signal(kU8)},
      {"signal_with_depth", "median(3, z=3, BORDER) | correlate(@sheet, BORDER)", {"zxc", {kU8, 40, 1, 2}, 5}},
      {"signal_beside_an_image", "@psf | box_sum(2, BORDER)", signal(kU8)},
      {"one_row_is_no_signal", "box_sum(3, BORDER)", {"yx", {kU8, 40, 1, 1}}},
  };
}

std::vector<ArrayCase> channel_cases() {
  return {
      {"channels_alike", "gaussian(1, z=0.3, BORDER) | median(3) | gamma(2, white=900) | lut(@curves)", bands(kU16, 6)},
      {"channels_summed", "convert(i32) | box_sum(3, BORDER) | top_hat(13, shape=disc) | bin(2)", bands(kU16, 5)},
      {"channels_moved", "crop(1, 1, 9, 4) | rotate90 | resize(7, 5) | affine([[1, 0, 1], [0, 1, 0]])", bands(kU8, 9)},
      {"channels_remapped", "xs = map(x / 2 + v[0] * 0); remap(xs, xs)", bands(kF32, 5)},
      {"channels_measured", "m = mean; s = std; l = otsu; p = percentile(9); map(m + s - l * p)", bands(kU8, 7)},
      {"channels_counted", "histogram(bins=4, range=[0, 256])", bands(kU8, 5)},
      {"channels_normalized", "normalize", bands(kF32, 70)},
      {"channels_corrected", "flat_field(@dark, @same) | running_mean", bands(kU16, 5)},
      {"channels_picked", "map(v[63] - v(1, 0, 1)[5] + [v[0], c], BORDER)", bands(kU8, 64)},
      {"channels_against_one", "map(v / v[2] + @flat + @pixel)", bands(kU16, 8)},
      {"channels_scaled", "map(v * " + counting(100) + " * $gain + c)", bands(kU8, 100), true},
      {"channels_spread", "map(v * " + counting(6, "N * $gain") + ")", volume(kU8)},
      {"channels_listed", "map(" + counting(30, "v[N] + c") + " + v[0])", bands(kU8, 31)},
      {"channels_from_pixels", "map([v[0], v[1], v[2], v[0] - v[1], c])", volume(kU8, 3)},
      {"channels_from_one_image", "map(v * " + counting(5) + ") | erode(3, BORDER)", {"yx", {kU8, 40, 9, 1}}},
      {"channel_at_the_inputs_size", "map(v[0]) | bin(2) | resize(21, 6)", bands(kU8, 5)},
      {"channels_reordered", "reorder([4, 0, 3, 3, 1, 2]) | reorder([5, 0])", bands(kU8, 5)},
      {"channels_unmixed", "color_matrix(" + counting(5, "[0, N, 1, $gain, -1]") + ")", bands(kF32, 5), true},
      {"channels_to_rgb", "color_matrix(@matrix, offset=[1, 2, 3], type=f32)", bands(kU16, 70)},
      {"channels_by_a_matrix", "color_matrix(@square, offset=@offsets, type=f32)", bands(kU8, 64), true},
      {"channels_by_rows", "color_matrix(" + counting(50, "[N % 2, $zero, N]") + ", offset=1)", volume(kF32, 3)},
      {"most_channels", "map(v + c) | box_mean(3)", {"yxc", {kU8, 5, 3, 1024}}},
  };
}

std::vector<ArrayCase> measuring_cases() {
  const auto deep = [](Type type, int channels = 1) { return ArrayShape{"tzcyx", {type, 40, 5, channels}, 70, 2}; };
  return {
      {"projected", "output top = maximum(axis=z); output at = argmax(axis=z); sum(axis=z)", deep(kU16), true},
      {"projected_floats", "output s = std(axis=z); output at = argmin(axis=z); mean(axis=z)", deep(kF32), true},
      {"projected_deeply",
       "output top = minimum(axis=z); output at = argmax(axis=z); output mid = centroid(axis=z); map(v - 9) | "
       "std(axis=z, mask=@mask)",
       {"tzyx", {kU16, 37, 3, 1}, 600, 2},
       true},
      {"projected_planes_deeply",
       "output at = argmin(axis=z, mask=v > y); output mid = map(v - mean) | centroid(axis=z); sum(axis=z)",
       {"zcyx", {kF64, 5, 2, 3}, 513}},
      {"projected_bands_deeply", "output n = count(axis=zc); map(v - mean(axis=z))", {"zcx", {kI64, 9, 1, 5}, 520}},
      {"projected_planes", "output at = centroid(axis=z); minimum(axis=z, mask=@same)", deep(kU8, 4), true},
      {"projected_bands", "output n = count(axis=zc); output at = argmax(axis=zc); std(axis=c)", deep(kI16, 5)},
      {"projected_wide", "output at = centroid(axis=zc, mask=v > z); sum(axis=z)", deep(kI64, 3)},
      {"projection_stays_flat", "maximum(axis=z) | median(7) | previous | repeat(5) { erode(2, z=2) }", deep(kU8)},
      {"projection_spreads", "m = mean(axis=z); output d = m | map(input - v); map(v - m)", volume(kU8), true},
      {"whole_volume", "output s = std(axis=zyx); output at = argmax(axis=zyx); centroid(axis=xyz)", volume(kU16),
       true},
      {"side_views", "output a = maximum(axis=zy); output b = argmin(axis=zx); sum(axis=zx)", volume(kF32), true},
      {"rows_of_slices", "output a = mean(axis=y); output b = argmax(axis=x); sum(axis=x)", bands(kU16, 6), true},
      {"everything", "output a = std(axis=zyxc); output b = argmax(axis=zyxc); minimum(axis=zyxc)", bands(kF64, 40)},
      {"regions", "r = map(x % 6 == c + [0, 0, 0, 0, 0, 0]); output m = maximum(mask=r); sum(mask=r)", volume(kU8),
       true},
      {"volume_counted", "output h = histogram(axis=zyx); output o = otsu(axis=zyx); percentile(9, axis=zyx)",
       volume(kU8, 3), true},
      {"volume_masked", "output o = otsu(axis=zyx, mask=@mask); percentile(60, axis=zyx, mask=@mask)", deep(kF32),
       true},
      {"profiles_spread", "r = mean(axis=x); k = minimum(axis=y); map(v - r * k + r(1, -1) * k(0, 0, 1), BORDER)",
       volume(kU8, 2), true},
      {"profiles_of_bands", "r = mean(axis=x); k = sum(axis=zy); map(v - r + k[3] + k(40, 0), BORDER)", bands(kU8, 5)},
      {"measured_in_place",
       "define flat(along, keep) { map(v - mean(axis=along, mask=keep)) }; flat(y, v > 9) | flat(z, x > 2) | "
       "threshold(percentile(50, axis=zyx, mask=v > minimum(axis=x)))",
       volume(kU8)},
      {"signal_measured", "output at = argmax(axis=x); output p = percentile(50, axis=x); cumsum", signal(kF32), true},
      {"summed_along_z", "cumsum(axis=z)", deep(kU16, 2), true},
      {"summed_along_all", "map(abs(v) < 1e9 ? v : 0.1) | cumsum(axis=zyxc)", {"zcyx", {kF64, 21, 6, 35}, 10}},
  };
}

std::vector<ArrayCase> spectral_cases() {
  const ArrayShape frames{"tzyx", {kU16, 20, 7, 1}, 6, 2};
  return {
      {"fft_of_volumes", "output a = fft(axis=zyx); output b = fft(axis=z); fft(axis=zx) | ifft(axis=zy)", frames,
       true},
      {"fft_of_planes", "fft(axis=zyx)", {"czyx", {kI32, 7, 4, 2}, 11}},
      {"fft_of_signals", "fft | ifft", {"tx", {kI16, 60, 1, 1}, 1, 19}, true},
      {"kernel_by_fft", "convolve(@brick, method=fft, anchor=[3, 0, 0], BORDER)", frames, true},
      {"pillar_by_fft", "correlate(@pillar, method=fft, BORDER)", volume(kU8, 3)},
      {"channels_by_fft", "convolve(@taps, method=fft, BORDER)", bands(kU16, 5)},
      {"signal_by_fft", "convolve(@long, method=fft, BORDER)", signal(kU8)},
      {"own_kernel_by_fft", "k = crop(1, 1, 3, 2); correlate(k, method=fft, BORDER)", {"tyx", {kU8, 20, 7, 1}, 1, 3}},
      {"one_image_by_own_kernels", "k = crop(1, 0, 3, 1); @table | convolve(k, method=fft)", signal(kU8)},
      {"deconvolved", "output small = deconvolve(@cube, 2); deconvolve(@bead, 2)", {"tzyx", {kU16, 6, 2, 1}, 2, 2}},
      {"deconvolved_channels", "deconvolve(@large, 2)", bands(kU8, 5)},
      {"fft_over_time", "state s = fft(axis=x); next s = s | ifft(axis=y); previous | fft | map(v + s)", frames},
      {"fft_repeated", "convert(f32) | repeat(5) { convolve(@psf, method=fft) }", frames},
      {"registered", "first = flip(both); phase_correlate(first)", frames},
  };
}

std::vector<ArrayCase> array_cases() {
  std::vector<ArrayCase> all;
  for (const auto family : {depth_cases, signal_cases, channel_cases, measuring_cases, spectral_cases}) {
    for (const ArrayCase& one : family()) {
      if (one.on_gpu || device() == "cpu" || setting("DWELL_TEST_DEPTH") == "every") all.push_back(one);
    }
  }
  if (is_sample()) all.resize(2);
  return all;
}

class ArrayOperators : public DeviceTestWith<ArrayCase> {};

TEST_P(ArrayOperators, AgreeWithTheReference) {
  const auto& [name, text, input, on_gpu] = GetParam();
  std::vector<std::string> borders{"constant, value=100", "clamp", "mirror", "symmetric", "wrap"};
  if (shared_context().is_gpu()) borders = {borders[seed_from(name) % borders.size()]};
  if (text.find("BORDER") == std::string::npos) borders.resize(1);
  for (const std::string& border : borders) {
    const ArrayTrial trial(replaced(text, "BORDER", "border=" + border), input, seed_from(name + border));
    ASSERT_TRUE(trial.on_device(shared_context()));
    if (shared_context().is_gpu()) continue;
    EXPECT_TRUE(trial.on_device(shared_context(device(), {{"DWELL_FUSE", "0"}}), Spacing::kPart)) << "unfused";
    EXPECT_TRUE(trial.in_place(shared_context()));
  }
}

INSTANTIATE_TEST_SUITE_P(Cases, ArrayOperators, testing::ValuesIn(array_cases()), kByName);

}  // namespace
}  // namespace dwell::test
