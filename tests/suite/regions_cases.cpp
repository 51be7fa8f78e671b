#include "suite/cases.h"
#include "suite/depth.h"
#include "suite/jobs.h"
#include "support/data.h"

namespace dwell::test {
namespace {

using enum Type;

// Clears a share of the samples, which is different for each image.
Job with_gaps(const std::string& text, Image& input, uint64_t seed) {
  Random random(seed);
  const double share = random.real(0.1, 0.7);
  for (double& sample : input.samples()) {
    if (random.real(0, 1) < share) sample = 0;
  }
  return {text};
}

// Patches of low labels, some of them missing, with specks of others. Now and then one is past the limit.
Case on_patches(std::string name, std::string pipeline, Type labels, Type intensity = kU8, int channels = 1) {
  const auto fit = [=](const std::string& text, Image& input, uint64_t seed) {
    Random random(seed);
    const int specks = random.pick({3, 50, 100000});
    const int side = random.pick({2, 7, 45});
    const double highest = random.one_in(8) ? 1e10 : 70;
    input = generate(input.shape(), [&](int64_t x, int64_t y, int) -> double {
      if (random.one_in(specks)) return std::min(input.at(x, y, 0), highest);
      return Random(seed + (x + y) / side + (y / side << 32)).between(-3, 70);
    });
    Job job{text};
    Shape shape = with_type(input.shape(), kI16);
    if (text.find("@parents") != std::string::npos) job.inputs.emplace("parents", harsh(shape, seed + 1));
    shape.type = intensity;
    shape.channels = channels;
    if (text.find("@intensity") != std::string::npos) job.inputs.emplace("intensity", harsh(shape, seed));
    if (text.find("$least") != std::string::npos) job.values.emplace("least", random.between(1, 40));
    return job;
  };
  return {.name = std::move(name), .text = std::move(pipeline), .shape = {labels}, .fit = fit};
}

Case measuring(Type labels, Type intensity) {
  return on_patches(std::string("objects_") + info(labels).name + "_" + info(intensity).name,
                    "objects(@intensity, limit=70)", labels, intensity);
}

Case with_statistics(Type intensity) {
  return on_patches(std::string("objects_statistics_") + info(intensity).name,
                    "objects(@intensity, columns=[minimum, maximum, sum, std, weighted_x, weighted_y], limit=70)", kI32,
                    intensity);
}

}  // namespace

std::vector<Case> regions_cases() {
  std::vector<Case> cases = {
      {.name = "label", .text = "label", .shape = {kU8}, .fit = with_gaps},
      {.name = "label_4", .text = "label(4)", .shape = {kF32}, .fit = with_gaps},
      {"objects", "objects", {kU8}},
      measuring(kI32, kU16),
      measuring(kI16, kF32),
      measuring(kU32, kF64),
      on_patches("objects_shapes",
                 "objects(columns=[perimeter, roundness, axis_major_length, axis_minor_length, orientation, "
                 "eccentricity], limit=70)",
                 kI32),
      on_patches("keep", "keep(area >= $least && roundness > 0.5 || maximum[2] < 250, intensity=@intensity)", kI32, kU8,
                 3),
      on_patches("paint", "paint(parent - label / 2, parents=@parents, type=i16)", kI32),
      {"relabel", "relabel", {kU16}}};
  if (!is_sample()) {
    for (const Type type : reference::kTypes) {
      for (const std::string connectivity : {"4", "8"}) {
        cases.push_back({.name = "label_" + connectivity + "_" + info(type).name,
                         .text = "label(connectivity=" + connectivity + ")",
                         .shape = {type},
                         .fit = with_gaps});
      }
      cases.push_back(measuring(kU16, type));
      cases.push_back(with_statistics(type));
    }
    cases.insert(cases.end(),
                 {{"objects_of_themselves", "objects(v, limit=300)", {kU8}},
                  on_patches("objects_channels",
                             "six = @intensity | map([v, 1, 2, 3, 4, v * x]); "
                             "objects(six, columns=[mean[5], parent, std[0], sum[5]], parents=@parents, limit=70)",
                             kU8, kF32),
                  on_patches("keep_u8", "keep(perimeter > width + height)", kU8),
                  on_patches("keep_i8", "keep(label % 3)", kI8),
                  on_patches("paint_f64", "paint(-log(mean) * x + hypot(y, top) - left / total, intensity=@intensity)",
                             kU32, kF64),
                  on_patches("paint_f32", "paint(eccentricity, type=f32)", kU16),
                  on_patches("paint_f16", "paint(area / 3, type=f16)", kI16),
                  on_patches("paint_saturated", "paint(sqrt(area - $least) * 20, type=u8)", kI32),
                  on_patches("relabel_i32", "relabel", kI32)});
  }
  for (size_t i = 0; i < cases.size(); ++i) cases[i].turn = static_cast<int>(i);
  return cases;
}

}  // namespace dwell::test
