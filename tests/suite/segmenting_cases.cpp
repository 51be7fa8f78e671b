#include "suite/cases.h"
#include "suite/depth.h"
#include "suite/jobs.h"
#include "support/data.h"

namespace dwell::test {
namespace {

// From a few pixels to some hundreds are sites, so that the reference can try them all.
auto with_few_sites(bool sites_are_zeros) {
  return [sites_are_zeros](const std::string& text, Image& input, uint64_t seed) {
    Random random(seed);
    const int rarity = std::max(2, static_cast<int>(input.samples().size()) / random.pick({2, 20, 300}));
    for (double& sample : input.samples())
      sample = random.one_in(rarity) == sites_are_zeros ? 0 : (sample == 0 ? 1 : sample);
    return make_job(text, input.shape(), seed);
  };
}

auto with_markers(Type type) {
  return [type](const std::string& text, Image& input, uint64_t seed) {
    Job job = make_job(replaced(text, "@markers", ""), input.shape(), seed);
    job.text = text;
    with_few_sites(false)("", job.inputs["markers"] = noise(with_type(input.shape(), type), seed), seed);
    return job;
  };
}

}  // namespace

std::vector<Case> segmenting_cases() {
  using enum Type;
  const auto zeros = with_few_sites(true);
  const auto labels = with_few_sites(false);
  // The primitives' kernels serve every type.
  std::vector<Case> cases = {
      {.name = "distance", .text = "distance", .shape = {kU8}, .fit = zeros},
      {.name = "expand_labels", .text = "expand_labels(9)", .shape = {kI32}, .fit = labels},
      {.name = "watershed", .text = "watershed(@markers, mask=@mask)", .shape = {kF32}, .fit = with_markers(kI32)},
      {"reconstruct", "reconstruct(@same)", {kU16}},
      {"peaks", "peaks", {kU8}},
  };
  if (!is_sample()) {
    cases.insert(
        cases.end(),
        {
            {.name = "distance_spaced",
             .text = "distance(spacing=[$gain, 0.3], type=f64)",
             .shape = {kF32},
             .fit = zeros},
            {.name = "distance_typed", .text = "distance(spacing=2.5, type=u16)", .shape = {kI16}, .fit = zeros},
            {.name = "expand_spaced", .text = "expand_labels($level, spacing=[2, 3])", .shape = {kU16}, .fit = labels},
            {.name = "expand_i64", .text = "expand_labels(1e9)", .shape = {kI64}, .fit = labels},
            {.name = "watershed_8",
             .text = "watershed(@markers, connectivity=8)",
             .shape = {kU8},
             .fit = with_markers(kU8)},
            {.name = "watershed_i32", .text = "watershed(@markers)", .shape = {kI32}, .fit = with_markers(kI16)},
            {"reconstruct_f64", "reconstruct(@same, connectivity=4)", {kF64}},
            {"reconstruct_f32", "reconstruct(@same, method=erosion)", {kF32}},
            {"reconstruct_mixed", "reconstruct(@counts)", {kF32}},
            {"peaks_apart", "peaks(3, level=$offset)", {kF32}},
        });
  }
  for (size_t i = 0; i < cases.size(); ++i) cases[i].turn = static_cast<int>(i);
  return cases;
}

}  // namespace dwell::test
