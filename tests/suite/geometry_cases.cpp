// Each operator alone. geometry_test.cpp has them among other stages.
#include <algorithm>
#include <array>

#include "suite/cases.h"
#include "suite/depth.h"
#include "suite/jobs.h"
#include "support/data.h"

namespace dwell::test {
namespace {

using enum Type;

// Positions in and round `input`, with ties and near ones, and a tenth of them harsh.
Image positions(const Shape& shape, const Shape& input, uint64_t seed) {
  Random random(seed);
  const Image wild = harsh(shape, seed);
  return reference::generate(shape, [&](int64_t x, int64_t y, int c) {
    if (random.one_in(10)) return wild.at(x, y, c);
    const auto side = static_cast<double>(random.one_in(2) ? input.width : input.height);
    if (random.one_in(10)) return random.between(-2, 3) + 0.5 - random.between(0, 3) * 0x1p-22;
    return random.one_in(4) ? random.between(-6, 40) * 0.5 : random.real(-0.2 * side - 1, 1.2 * side + 1);
  });
}

// WIDTH and HEIGHT become a size of up to `most` times the input's, and $left and $top a place for it. The maps have
// that size and the type `maps`.
auto fitting(double most, Type maps = kF32) {
  return [=](const std::string& form, Image& input, uint64_t seed) {
    Random random(seed);
    const auto side = [&](int64_t own) {
      return random.between(1, std::max(1, static_cast<int>(most * static_cast<double>(own))));
    };
    const int width = side(input.width());
    const int height = side(input.height());
    Job job{replaced(replaced(form, "WIDTH", std::to_string(width)), "HEIGHT", std::to_string(height))};
    const auto uses = [&](const std::string& name) { return form.find(name) != std::string::npos; };
    if (uses("$left")) job.values["left"] = random.between(0, static_cast<int>(input.width()) - width);
    if (uses("$top")) job.values["top"] = random.between(0, static_cast<int>(input.height()) - height);
    const reference::TypeInfo& type = info(input.type());
    if (uses("$fill")) job.values["fill"] = random.real(std::max(-40.0, type.lowest), std::min(255.0, type.highest));
    if (uses("$shear")) job.values["shear"] = random.one_in(3) ? 0.5 : random.real(-1.5, 1.5);
    for (const std::string name : {"xs", "ys", "xy"}) {
      if (uses("@" + name))
        job.inputs[name] = positions({maps, width, height, name == "xy" ? 2 : 1}, input.shape(), ++seed);
    }
    return job;
  };
}

// For text whose result would have no pixels if the input were narrower or lower than `side`.
auto at_least(int64_t side) {
  return [=](const std::string& text, Image& input, uint64_t seed) {
    input =
        harsh({input.type(), std::max(input.width(), side), std::max(input.height(), side), input.channels()}, seed);
    return Job{text};
  };
}

struct Form {
  const char* name;
  const char* text;
  decltype(Case::fit) fit;
  Shape sample{.channels = 0};  // if it is in the sample
};

std::vector<Form> forms() {
  return {
      {"crop", "crop($left, $top, WIDTH, HEIGHT)", fitting(1), {kU8, 1, 1, 1}},
      {"crop_typed", "crop(0, 0, WIDTH, HEIGHT, type=i16)", fitting(1)},
      {"crop_measured",
       "at = @xy | crop(0, 0, 1, 1); crop(at[0] > 1 ? $left - 0.4 : 0, at[1] > 1 ? $top : 0.5, WIDTH, HEIGHT)",
       fitting(1)},
      {"pad", "pad(3, top=1, value=$fill)", fitting(1), {kU8, 1, 1, 3}},
      {"pad_bordered", "pad(WIDTH, left=40, bottom=9, BORDER)", fitting(1)},
      {"pad_to_size", "pad(size=[width + WIDTH, height + 3], right=1, value=-7.5, type=f32)", fitting(1)},
      {"join_itself", "join(input, y)", {}, {kU8, 1, 1, 1}},
      {"join_across", "part = crop(0, 0, WIDTH, height); join([part, input], axis=x)", fitting(1), {kU8, 1, 1, 1}},
      {"join_down", "other = map(v / 2) | crop(0, 0, width, HEIGHT); join(other, y, type=f32)", fitting(1)},
      {"join_channels", "a = map(v[0]); join([a, input], axis=c, type=i16) | map([v[1], v[0]])", {}},
      {"flip_both", "flip(both)", {}, {kU8, 1, 1, 3}},
      {"flip_horizontal", "flip(horizontal)", {}},
      {"flip_vertical", "flip(vertical, type=f32)", {}},
      {"transpose", "transpose", {}, {kU16, 1, 1, 1}},
      {"rotate90", "rotate90", {}, {kU8, 1, 1, 3}},
      {"rotate90_back", "rotate90(-5)", {}},
      {"rotate90_others", "rotate90(2) | rotate90(8, type=u16)", {}},
      {"bin", "bin(2)", at_least(2), {kU8, 1, 1, 1}},
      {"bin_of_four", "bin(4, 2)", at_least(4)},
      {"bin_of_three", "bin(3)", at_least(3), {kU16, 1, 1, 3}},
      {"bin_small_sum", "bin(1, 4, method=sum)", at_least(4)},
      {"bin_small_typed", "bin(3, 2, type=i16) | bin(2, 1, type=f64)", at_least(6)},
      {"bin_sum", "bin(3, 5, method=sum)", at_least(5)},
      {"bin_typed", "bin(7, 1, type=f32)", at_least(7)},
      {"resize", "resize(WIDTH, HEIGHT)", fitting(2), {kU8, 1, 1, 3}},
      {"resize_typed", "resize(scale=0.75, type=f64) | resize(scale=1.5, type=i16)", at_least(1)},
      {"resize_nearest", "resize(WIDTH, HEIGHT, method=nearest)", fitting(2)},
      {"resize_area", "resize(WIDTH, HEIGHT, method=area)", fitting(1.5), {kF64, 1, 1, 3}},
      {"resize_thumbnail", "resize(WIDTH, HEIGHT, method=area, type=u16)", fitting(0.02)},
      {"affine", "affine([[0.9, $shear / 8, -3.25], [-$shear / 8, 1.1, 2]], BORDER)", fitting(1), {kU16, 1, 1, 3}},
      {"affine_forward",
       "affine([[2, $shear, 1], [-$shear, 1, -4]], size=[WIDTH, HEIGHT], direction=forward, type=f32)", fitting(1.5)},
      {"affine_nearest", "affine([[0.5, 0, 0.5], [$shear, -1, 9]], method=nearest, BORDER)", fitting(1)},
      {"affine_measured",
       "at = @xy | crop(0, 0, 1, 1) | map(v > 0); affine([[0.9, $shear, at[0]], [0, 1.1, -at[1] / 3]], "
       "direction=forward, BORDER)",
       fitting(1)},
      {"affine_named",
       "m = @xs | resize(3, 2, method=nearest) | map(v > 1 ? 0.75 : x - y); affine(m, method=nearest, BORDER)",
       fitting(1)},
      {"affine_cubic", "affine([[0.9, $shear, -3.25], [-0.25, 1, 2]], method=cubic, BORDER)", fitting(1)},
      {"resize_cubic", "resize(WIDTH, HEIGHT, method=cubic)", fitting(2)},
      {"letterbox", "letterbox(WIDTH, HEIGHT, value=$fill)", fitting(1.5), {kU8, 1, 1, 3}},
      {"perspective",
       "perspective([[1.1, $shear, -3], [0.1, 2, 1], [0.001, -0.002, 1]], direction=forward, size=[WIDTH, HEIGHT], "
       "BORDER)",
       fitting(1.2),
       {kU8, 1, 1, 1}},
      {"undistort",
       "undistort([[90, 0, 30], [0, 80, 11], [0, 0, 1]], [$shear, 0.2, 0.01, -0.02, 0.1, 0.3, 0.2, 0.1, 0.01, 0.02, "
       "0.03, 0.04])",
       fitting(1),
       {kU8, 1, 1, 3}},
      {"remap", "remap(@xy, BORDER)", fitting(1.2), {kF32, 1, 1, 1}},
      {"remap_apart", "remap(@xs, @ys, border=mirror, type=i32)", fitting(1.2, kF64)},
      {"remap_nearest", "remap(@xs, @ys, method=nearest)", fitting(1.2), {kU8, 1, 1, 2}},
      {"remap_nearest_f64", "remap(@xy, method=nearest, type=f32)", fitting(1.2, kF64)},
      {"remap_whole", "remap(@xy, method=nearest, BORDER)", fitting(1.2, kI16)},
  };
}

}  // namespace

// Each form takes each type once, and the channel counts in turn. Those that only move bytes take every size of pixel.
std::vector<Case> geometry_cases() {
  std::vector<Case> cases;
  const auto add = [&](const Form& form, const Shape& shape) {
    const std::string name = form.name + ("_" + (info(shape.type).name + ("x" + std::to_string(shape.channels))));
    cases.push_back({name, form.text, shape, MoreBorders::kBoth, static_cast<int>(cases.size()), form.fit});
  };
  int dealt = 0;
  for (const Form& form : forms()) {
    if (is_sample() && form.sample.channels > 0) add(form, form.sample);
    if (is_sample()) continue;
    const bool every_size = form.name == std::string("flip_both") || form.name == std::string("rotate90");
    for (const Type type : reference::kTypes) {
      if (every_size && (type == kI16 || type == kI32 || type == kU32)) continue;
      for (int i = 0; i < (every_size ? 4 : 1); ++i) add(form, {type, 1, 1, 1 + dealt++ % 4});
    }
  }
  return cases;
}

}  // namespace dwell::test
