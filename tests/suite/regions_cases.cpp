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
Case measuring(Type labels, Type intensity) {
  const auto fit = [intensity](const std::string& text, Image& input, uint64_t seed) {
    Random random(seed);
    const int specks = random.pick({3, 50, 100000});
    const int side = random.pick({2, 7, 45});
    const double highest = random.one_in(8) ? 1e10 : 70;
    input = generate(input.shape(), [&](int64_t x, int64_t y, int) -> double {
      if (random.one_in(specks)) return std::min(input.at(x, y, 0), highest);
      return Random(seed + (x + y) / side + (y / side << 32)).between(-3, 70);
    });
    return Job{text, {}, {{"intensity", harsh(with_type(input.shape(), intensity), seed)}}};
  };
  return {.name = std::string("objects_") + info(labels).name + "_" + info(intensity).name,
          .text = "objects(@intensity, limit=70)",
          .shape = {labels},
          .fit = fit};
}

}  // namespace

std::vector<Case> regions_cases() {
  std::vector<Case> cases = {{.name = "label", .text = "label", .shape = {kU8}, .fit = with_gaps},
                             {.name = "label_4", .text = "label(4)", .shape = {kF32}, .fit = with_gaps},
                             {"objects", "objects", {kU8}},
                             measuring(kI32, kU16),
                             measuring(kI16, kF32),
                             measuring(kU32, kF64)};
  if (!is_sample()) {
    for (const Type type : reference::kTypes) {
      for (const std::string connectivity : {"4", "8"}) {
        cases.push_back({.name = "label_" + connectivity + "_" + info(type).name,
                         .text = "label(connectivity=" + connectivity + ")",
                         .shape = {type},
                         .fit = with_gaps});
      }
      cases.push_back(measuring(kU16, type));
    }
    cases.push_back({"objects_of_themselves", "objects(v, limit=300)", {kU8}});
  }
  for (size_t i = 0; i < cases.size(); ++i) cases[i].turn = static_cast<int>(i);
  return cases;
}

}  // namespace dwell::test
