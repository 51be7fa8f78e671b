#include "suite/cases.h"
#include "suite/depth.h"
#include "suite/jobs.h"
#include "support/data.h"

namespace dwell::test {
namespace {

using enum Type;

// @places gets nine rectangles of the image, some of them empty. `beyond` lets them leave it by so much.
auto with_places(Type type, int beyond) {
  return [=](const std::string& text, Image& input, uint64_t seed) {
    Random random(seed);
    Image places({type, 4, 9, 1});
    for (int row = 0; row < 9; ++row) {
      for (const int axis : {0, 1}) {
        const auto side = static_cast<int>(axis == 0 ? input.width() : input.height());
        const int first = row == 0 ? 0 : random.between(-beyond, side);
        places.at(axis, row, 0) = first;
        places.at(axis + 2, row, 0) = row == 0 ? side : random.between(0, side - first + beyond);
      }
    }
    if (is_float(input.type()) && random.one_in(2)) input = noise(input.shape(), seed);
    return Job{text, {}, {{"places", places}}};
  };
}

// @part gets a piece of the image, with noise.
Job with_part(const std::string& text, Image& input, uint64_t seed) {
  Random random(seed);
  if (is_float(input.type()) && !random.one_in(4)) input = noise(input.shape(), seed);
  const auto side = [&](int64_t own) { return random.between(1, static_cast<int>(std::min<int64_t>(own, 20))); };
  const int width = side(input.width());
  const Shape shape{input.type(), width, side(input.height()), input.channels()};
  return {text, {}, {{"part", generate(shape, [&](int64_t x, int64_t y, int c) {
                        return input.at(x, y, c) + random.between(0, 3);
                      })}}};
}

// A template is a window, and has kernels of its own size. This one is the same whatever the image's.
Job with_small_part(const std::string& text, Image& input, uint64_t seed) {
  if (input.width() < 3 || input.height() < 3)
    input = noise({input.type(), input.width() + 2, input.height() + 2}, seed);
  return {text, {}, {{"part", noise({input.type(), 2, 3}, seed + 1)}}};
}

Image patches(const Shape& shape, uint64_t seed) {
  return generate(shape,
                  [&](int64_t x, int64_t y, int) { return Random(seed + x / 7 + (y / 5 << 32)).between(-1, 2); });
}

Job with_patches(const std::string& text, Image& input, uint64_t seed) {
  return {text, {}, {{"labels", patches({kI32, input.width(), input.height(), 1}, seed)}}};
}

Job as_patches(const std::string& text, Image& input, uint64_t seed) {
  input = patches(input.shape(), seed);
  return {text};
}

}  // namespace

std::vector<Case> inspection_cases() {
  std::vector<Case> cases{
      {"canny", "canny($level, 700)", {kU8}},
      {"hysteresis", "hysteresis($level, 253)", {kU8}},
      {"clahe", "clahe($gain)", {kU8}},
      {.name = "fill_holes", .text = "fill_holes", .shape = {kF32}, .fit = as_patches},
      {.name = "clear_border", .text = "clear_border", .shape = {kI16}, .fit = as_patches},
      {.name = "match_template", .text = "match_template(@part)", .shape = {kU8}, .fit = with_small_part},
      {.name = "match_template_any", .text = "match_template(@part)", .shape = {kU8}, .fit = with_part},
      {.name = "rectangles", .text = "rectangles(@places)", .shape = {kU16}, .fit = with_places(kI32, 0)},
      {.name = "boxes",
       .text = "boxes(@places, [9, 200, 30], thickness=2)",
       .shape = {kU8},
       .fit = with_places(kF32, 6)},
      {.name = "outlines", .text = "outlines(@labels, [9, 200, 30])", .shape = {kU8, 1, 1, 3}, .fit = with_patches}};
  if (is_sample()) return cases;
  cases.insert(
      cases.end(),
      {{"canny_colour", "canny(900, 300, norm=l2)", {kU8, 1, 1, 3}},
       {"canny_u16", "canny(-1, 200000)", {kU16}},
       {"canny_f32", "canny(100, 600)", {kF32, 1, 1, 2}},
       {"canny_i32", "canny(1e9, 5e9, norm=l2)", {kI32}},
       {"hysteresis_4", "hysteresis(300, 60, connectivity=4)", {kF32}},
       {"hysteresis_measured", "middle = mean; hysteresis(middle, 65000)", {kU16}},
       {"clahe_colour", "clahe(tiles=[3, 1])", {kU8, 1, 1, 3}},
       {"clahe_u16", "clahe(300, tiles=[2, 2])", {kU16}},
       {"clahe_unclipped", "clahe(0, tiles=[1, 1])", {kU16, 1, 1, 2}},
       {"rectangles_written", "rectangles([[0, 0, 1, 1], [0, 0, width, height], [width - 1, 0, 1, height]])", {kU8}},
       {"boxes_measured", "at = argmax; boxes([[at[0] - 2, at[1] - 1, 5, 3], [0, 0, 2, 2]], 9)", {kU8}},
       {"rectangles_of_objects",
        "found = crop(0, 0, min(width, 9), 1) | label | objects(limit=5); rectangles(found)",
        {kU8}},
       {.name = "rectangles_outside", .text = "rectangles(@places)", .shape = {kU8}, .fit = with_places(kI32, 1)},
       {.name = "boxes_f32", .text = "boxes(@places, 0.5)", .shape = {kF32, 1, 1, 2}, .fit = with_places(kI32, 40)},
       {.name = "outlines_thick",
        .text = "outlines(@labels, 7, thickness=2, type=f32)",
        .shape = {kU16},
        .fit = with_patches}});
  for (const auto& [method, shape] : std::map<std::string, Shape>{{"ccoeff_normed", {kF32, 1, 1, 3}},
                                                                  {"ccoeff", {kI16}},
                                                                  {"ccorr_normed", {kU16, 1, 1, 2}},
                                                                  {"ccorr", {kF64}},
                                                                  {"sqdiff_normed", {kI32}},
                                                                  {"sqdiff", {kF32}}}) {
    cases.push_back(
        {.name = method, .text = "match_template(@part, method=" + method + ")", .shape = shape, .fit = with_part});
  }
  for (const Type type : {kI16, kU32, kF16, kF32, kF64}) {
    cases.push_back({.name = std::string("rectangles_") + info(type).name,
                     .text = "rectangles(@places)",
                     .shape = {type},
                     .fit = with_places(kF64, 0)});
  }
  for (size_t i = 0; i < cases.size(); ++i) cases[i].turn = static_cast<int>(i);
  return cases;
}

}  // namespace dwell::test
