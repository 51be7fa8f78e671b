// Pipelines that are too long for the planner to try every cut.
#include <array>

#include "suite/array_trial.h"
#include "suite/device.h"
#include "support/data.h"

namespace dwell::test {
namespace {

TEST(LongText, EveryKindOfStepStillGivesTheReferencesBytes) {
  constexpr std::array kSteps{"median(3)",
                              "gaussian(0.5)",
                              "map(v * 3 % 251, type=u8)",
                              "flip(horizontal)",
                              "erode(2, border=wrap)",
                              "map(v + x - minimum, type=u8)",
                              "repeat(5) { map(v(1, 0) + 1, type=u8) }",
                              "resize(17, 9) | resize(13, 7)",
                              "running_max",
                              "transpose | transpose",
                              "map(abs(v - input), type=u8)"};
  for (uint64_t seed = 0; seed < 6; ++seed) {
    Random random(seed);
    std::string text = "identity";
    for (int i = 0; i < 50; ++i) text += " | map(255 - v(0, 1), type=u8)";  // these use up the full search
    for (int i = 0; i < 40; ++i) (text += " | ") += kSteps.at(random.between(0, kSteps.size() - 1));
    text += " | map(abs(v - input), type=u8)";
    EXPECT_TRUE(ArrayTrial(text, {"tyx", {Type::kU8, 13, 7, 1}, 1, 3}, seed).on_device(shared_context("cpu"))) << text;
  }
}

}  // namespace
}  // namespace dwell::test
