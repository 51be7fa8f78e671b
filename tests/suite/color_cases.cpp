#include "suite/cases.h"
#include "suite/depth.h"
#include "suite/jobs.h"
#include "support/data.h"

namespace dwell::test {
namespace {

using enum Type;

// For an operator that takes only even widths, and heights that are a multiple of `rows`.
Case in_blocks(const std::string& name, const std::string& text, int channels, int rows) {
  const auto fit = [rows](const std::string& own, Image& input, uint64_t seed) {
    input = noise({kU8, input.width() + input.width() % 2, (input.height() + rows - 1) / rows * rows, input.channels()},
                  seed);
    return Job{own};
  };
  return {.name = name, .text = text, .shape = {kU8, 1, 1, channels}, .fit = fit};
}

}  // namespace

std::vector<Case> color_cases() {
  std::vector<Case> cases{in_blocks("from_nv12", "yuv_to_rgb(nv12)", 1, 3),
                          in_blocks("to_nv12", "rgb_to_yuv(nv12)", 3, 2),
                          {"to_hsv", "rgb_to_hsv", {kU8, 1, 1, 3}},
                          {"from_hsv", "hsv_to_rgb", {kU8, 1, 1, 3}},
                          {"to_lab", "rgb_to_lab", {kU8, 1, 1, 4}},
                          {"from_lab", "lab_to_rgb", {kU8, 1, 1, 3}},
                          {"colormap", "colormap(jet, low=$offset, high=$white)", {kU16}}};
  if (is_sample()) return cases;
  cases.insert(cases.end(),
               {in_blocks("from_nv21", "yuv_to_rgb(nv21, range=full, type=f64)", 1, 3),
                in_blocks("from_i420", "yuv_to_rgb(i420, matrix=bt709, type=f32)", 1, 3),
                in_blocks("from_yv12_computed", "map(255 - v, type=u8) | yuv_to_rgb(yv12) | box_mean(3)", 1, 3),
                in_blocks("from_nv12_shrunk", "yuv_to_rgb(nv12) | letterbox(20, 16, value=114)", 1, 3),
                in_blocks("to_nv21", "rgb_to_yuv(nv21, range=full)", 4, 2),
                in_blocks("to_i420", "rgb_to_yuv(i420, matrix=bt709)", 3, 2),
                in_blocks("to_yv12_computed", "dilate(3) | rgb_to_yuv(yv12)", 3, 2),
                in_blocks("to_yuyv", "rgb_to_yuv", 3, 1),
                in_blocks("to_uyvy", "rgb_to_yuv(uyvy)", 4, 1),
                {"colormap_u8", "colormap(gray)", {kU8}},
                {"colormap_measured", "top = maximum; colormap(jet, low=1, high=top)", {kF32}},
                {"colormap_f64", "colormap(jet, low=$level, high=-3)", {kF64}}});
  for (const std::string space : {"hsv", "lab"}) {
    const std::string there = "rgb_to_" + space;
    const std::string back = space + "_to_rgb";
    cases.insert(cases.end(), {{there + "_natural", there + "(type=f32)", {kU8, 1, 1, 3}},
                               {there + "_u16", there + "(white=$white, units=bytes)", {kU16, 1, 1, 3}},
                               {there + "_f32", there, {kF32, 1, 1, 4}},
                               {there + "_f64", there + "(white=255)", {kF64, 1, 1, 3}},
                               {back + "_f32", back, {kF32, 1, 1, 3}},
                               {back + "_f64", back + "(white=4095, type=u16)", {kF64, 1, 1, 3}},
                               {back + "_i16", back + "(units=bytes, type=f16)", {kI16, 1, 1, 3}}});
  }
  for (size_t i = 0; i < cases.size(); ++i) cases[i].turn = static_cast<int>(i);
  return cases;
}

}  // namespace dwell::test
