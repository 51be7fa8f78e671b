#include <array>

#include "suite/cases.h"
#include "suite/depth.h"
#include "suite/jobs.h"
#include "support/data.h"

namespace dwell::test {
namespace {

using enum Type;

// For an operator that takes only widths that are a multiple of `step`.
Case in_steps(const std::string& name, const std::string& text, int channels, int step) {
  Case item{name, text, {kU8, 1, 1, channels}};
  item.fit = [step](const std::string& own, Image& input, uint64_t seed) {
    Shape shape = input.shape();
    shape.width = (shape.width + step - 1) / step * step;
    input = noise(shape, seed);
    return make_job(own, shape, seed);
  };
  return item;
}

}  // namespace

std::vector<Case> sensor_cases() {
  std::vector<Case> cases{
      in_steps("unpack_10p", "unpack(Mono10p)", 1, 5),
      in_steps("unpack_and_demosaic", "unpack(BayerRG12Packed) | demosaic(rggb, method=malvar)", 1, 3),
      in_steps("yuyv", "yuv_to_rgb", 2, 2),
      {"flat_field_scaled", "flat_field(@dark, @flat, scale=$gain, type=u16)", {kU16, 1, 1, 1}},
      {"hot_pixels_in_a_mosaic", "hot_pixels($level, step=2)", {kU16, 1, 1, 1}},
      {"reorder_bgra", "reorder(bgra)", {kU8, 1, 1, 3}},
  };
  if (is_sample()) return cases;
  cases.insert(cases.end(), {in_steps("unpack_12p", "unpack(Mono12p)", 1, 3),
                             in_steps("unpack_raw10", "unpack(RAW10)", 1, 5),
                             in_steps("unpack_raw12", "unpack(RAW12, type=f32)", 1, 3),
                             in_steps("unpack_10packed", "unpack(Mono10Packed, type=f64)", 1, 3),
                             in_steps("unpack_12packed", "unpack(Mono12Packed, type=u8)", 1, 3),
                             in_steps("unpack_a_computed_image", "dilate(3) | unpack(BayerGB10p) | median(3)", 1, 5),
                             in_steps("uyvy", "yuv_to_rgb(uyvy, matrix=bt709, type=f32)", 2, 2),
                             in_steps("yuyv_full", "yuv_to_rgb(range=full, type=f64) | gray", 2, 2),
                             {"reorder_list", "reorder([3, 0, 0], type=u8)", {kF32, 1, 1, 4}},
                             {"flat_field_black_level", "flat_field(16, @same)", {kU8, 1, 1, 3}}});
  for (int i = 0; i < std::ssize(reference::kTypes); ++i) {
    const Type type = reference::kTypes.at(i);
    const auto add = [&](const std::string& name, const std::string& text, int channels) {
      cases.push_back({name + "_" + info(type).name, text, {type, 1, 1, channels}, MoreBorders::kNone, i});
    };
    add("malvar", std::string("demosaic(") + std::array{"rggb", "grbg", "gbrg", "bggr"}.at(i % 4) + ", method=malvar)",
        1);
    add("hot_pixels", std::string("hot_pixels(3, kind=") + std::array{"hot", "cold", "both"}.at(i % 3) + ")",
        1 + i % 4);
    add("reorder", i % 2 == 0 ? "reorder(abgr)" : "reorder(ga)", 1 + (i + 1) % 4);
    add("flat_field", "flat_field(@dark, @same)", 1 + (i + 2) % 4);
  }
  return cases;
}

}  // namespace dwell::test
