// Of sharpen_cases.cpp and denoise_cases.cpp, what the matrix cannot say: wide windows, bands, launches and refusals.
#include <gmock/gmock.h>

#include <cmath>

#include "suite/cases.h"
#include "suite/device.h"
#include "suite/trial.h"
#include "support/compare.h"
#include "support/data.h"

namespace dwell::test {
namespace {

using enum Type;
using testing::HasSubstr;

std::vector<Case> wide_cases() {
  // The first two loop over their windows, and the second's tile is too large for a GPU's shared memory.
  std::vector<Case> cases = {{"bilateral_looped", "bilateral(4, 9000, BORDER)", {kU16, 70, 75, 1}},
                             {"bilateral_unshared", "bilateral(7.5, 300, BORDER)", {kF64, 35, 11, 4}}};
  if (is_sample()) return cases;
  cases.insert(cases.end(), {{"bilateral_widest", "bilateral(40, 50, radius=64, BORDER)", {kU8, 9, 5, 1}},
                             {"nl_means_defaults", "nl_means(70, BORDER)", {kU8, 21, 9, 1}},
                             {"nl_means_widest_patch", "nl_means(150, patch=15, search=3, BORDER)", {kF32, 70, 39, 1}},
                             {"nl_means_unshared", "nl_means(99, patch=3, search=27, BORDER)", {kF64, 11, 5, 3}},
                             {"disc_101", "erode(101, shape=disc, BORDER)", {kU16, 40, 30, 1}},
                             {"disc_widest", "dilate(511, 5, shape=disc, BORDER)", {kF64, 530, 3, 1}},
                             {"disc_tallest", "erode(5, 511, shape=disc, BORDER)", {kF32, 3, 530, 1}},
                             {"disc_in_tiles", "dilate(15, 7, shape=disc, BORDER)", {kI16, 270, 70, 4}}});
  return cases;
}

class WideFilters : public DeviceTestWith<Case> {};

TEST_P(WideFilters, MatchTheReference) {
  const Case& item = GetParam();
  const Context& context = shared_context(device(), {{"DWELL_THREADS", "3"}});
  uint64_t seed = seed_from(item.name);
  for (const std::string border : {"clamp", "mirror", "symmetric", "wrap", "constant, value=$fill"}) {
    ++seed;
    const std::string text = replaced(item.text, "BORDER", "border=" + border);
    ASSERT_TRUE(
        Trial(text, border == "wrap" ? harsh(item.shape, seed) : noise(item.shape, seed), seed).packed(context));
    if (is_sample()) break;
  }
}

INSTANTIATE_TEST_SUITE_P(Filters, WideFilters, testing::ValuesIn(wide_cases()), kByName);

class Filters : public DeviceTest {};

// Each kernel is one that the matrix has compiled.
TEST_F(Filters, GiveTheSameInBands) {
  const Context& context = shared_context(device(), {{"DWELL_PIECE_BYTES", "1024"}});
  for (const auto& [text, shape] : std::initializer_list<std::pair<const char*, Shape>>{
           {"bilateral(1, 80, radius=2, border=mirror) | dilate(3, 17, shape=disc)", {kF32, 40, 250, 1}},
           {"bilateral(1, 80, radius=2, border=wrap)", {kF32, 40, 90, 1}},
           {"dilate(3, 17, shape=disc, border=wrap)", {kF32, 40, 90, 1}},
           {"nl_means(20000, patch=3, search=3)", {kU16, 40, 130, 1}}}) {
    EXPECT_TRUE(Trial(text, noise(shape, 1)).from_host(context));
  }
}

TEST_F(Filters, TakeNewValuesAndSizesWithoutCompiling) {
  const Context context = fresh_context();
  const Pipeline pipeline(context, "bilateral($sigma, $level, radius=2) | dilate(3, 17, shape=disc)");
  const auto run = [&](int side) {
    const Buffer src(context, noise({kF32, side, side, 1}, 1));
    pipeline.set("sigma", side / 20.0);
    pipeline.set("level", side);
    pipeline.run(src, src);
    return src.download();
  };
  const Image first = run(40);
  const int64_t compilations = context.counter("compilations");
  run(30);
  const int64_t allocations = context.counter("driver_allocations");
  EXPECT_TRUE(same_bits(run(40), first));
  EXPECT_EQ(context.counter("compilations"), compilations);
  EXPECT_EQ(context.counter("driver_allocations"), allocations);
}

TEST_F(Filters, TakeFewLaunches) {
  if (is_sample()) GTEST_SKIP() << "not in the sample";
  const Context context = fresh_context();
  const Buffer src(context, noise({kU16, 60, 40, 1}, 1));
  const Buffer dst(context, src.shape());
  for (const auto& [text, most] : {std::pair{"unsharp(1) | gamma(2, white=4095)", 1},
                                   {"top_hat(5, shape=disc) | gamma(2, white=4095)", 1},
                                   {"top_hat(101, shape=disc, border=wrap)", 3}}) {
    const int64_t before = context.counter("launches");
    Pipeline(context, text).run(src, dst);
    EXPECT_LE(context.counter("launches") - before, most) << text;
  }
}

TEST_F(Filters, DenoisingNeitherChangesNorSpreadsWhatIsNotFinite) {
  if (is_sample()) GTEST_SKIP() << "not in the sample";
  Image image({kF32, 20, 20, 1}, 0.1F);
  image.at(5, 5, 0) = std::nan("");
  image.at(12, 9, 0) = -HUGE_VAL;
  for (const char* text : {"bilateral(2, 1e15)", "nl_means(1e15, search=5, sigma=1e15)", "nl_means(1e-15, search=5)"})
    EXPECT_TRUE(same_bits(Pipeline(shared_context(), text).process(image), image)) << text;
}

std::string refusal(const std::function<void()>& call) {
  try {
    call();
  } catch (const AbiError& error) {
    return error.what();
  }
  return "not refused";
}

TEST_F(Filters, RefuseBadTextByName) {
  for (const auto& [text, words] : std::initializer_list<std::pair<std::string, const char*>>{
           {"unsharp(0)", "unsharp's sigma is 0"},
           {"unsharp(1, amount=1/0)", "amount is inf"},
           {"unsharp(1, threshold=-1)", "threshold is -1"},
           {"erode(4, shape=disc)", "w is 4, but a disc's must be odd"},
           {"top_hat(5, 513, shape=disc)", "h is 513, but a disc's must be odd and at most 511"},
           {"open(5, shape=disc, anchor=[0, 0])", "leave anchor= out"},
           {"close(5, shape=disk)", "did you mean 'disc'"},
           {"bilateral(2)", "sigma_color is missing"},
           {"bilateral(2, 0)", "sigma_color is 0"},
           {"bilateral(75, 75)", "over the limit of 64; give radius="},
           {"bilateral(2, 9, radius=0)", "radius"},
           {"nl_means(-1)", "h is -1"},
           {"nl_means(9, patch=4)", "patch is 4, but must be odd"},
           {"nl_means(9, patch=17)", "patch"},
           {"nl_means(9, search=1)", "search"},
           {"nl_means(9, sigma=-2)", "sigma is -2"}}) {
    EXPECT_THAT(refusal([&text = text] { const Pipeline pipeline(shared_context(), text); }), HasSubstr(words));
  }
}

TEST_F(Filters, ARefusedValueLeavesTheOneBefore) {
  const Image image = noise({kF32, 9, 9, 1}, 1);
  const Pipeline pipeline(shared_context(), "bilateral(1, $level, radius=2)");
  pipeline.set("level", 3);
  const Image before = pipeline.process(image);
  EXPECT_THAT(refusal([&] { pipeline.set("level", 0); }), HasSubstr("sigma_color is 0"));
  EXPECT_TRUE(same_bits(pipeline.process(image), before));
}

}  // namespace
}  // namespace dwell::test
