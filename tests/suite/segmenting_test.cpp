// Of segmenting_cases.cpp, what the matrix cannot say: volumes and batches, the worst inputs, and refusals.
#include <gmock/gmock.h>

#include "suite/array_trial.h"
#include "suite/device.h"
#include "suite/trial.h"
#include "support/data.h"

namespace dwell::test {
namespace {

class Segmenting : public DeviceTest {
 protected:
  static Image drawn(int64_t width, int64_t height, const std::function<bool(int64_t x, int64_t y)>& is_set) {
    return reference::generate({Type::kU8, width, height, 1},
                               [&](int64_t x, int64_t y, int) { return is_set(x, y) ? 9 : 0; });
  }

  // One corridor, a pixel wide, from the first pixel to the middle.
  static Image spiral(int64_t side) {
    return drawn(side, side, [side](int64_t x, int64_t y) {
      const int64_t ring = std::min({x, y, side - 1 - x, side - 1 - y});
      return (ring % 2 == 0) != (x == ring && y == ring + 1);
    });
  }
};

TEST_F(Segmenting, TakesVolumesInBatches) {
  const ArrayShape deep{"tzyx", {Type::kU8, 5, 3, 1}, 70, 2};
  const ArrayShape wide{"tzyx", {Type::kU8, 18, 9, 1}, 9, 2};
  const std::string sparse = "few = map(v > 250 ? x + 9 * y + 1 : 0, type=u8); ";
  for (const auto& [text, shape] : std::vector<std::pair<std::string, ArrayShape>>{
           {"output flat = distance; distance(axis=zyx, spacing=[0.3, 1, 1.1])", deep},
           {sparse + "output flat = few | expand_labels(2); few | expand_labels(9, axis=zyx)", deep},
           {sparse + "output flat = watershed(few); watershed(few, mask=@mask, connectivity=6)", wide},
           {sparse + "watershed(few, connectivity=18)", wide},
           {sparse + "few | reconstruct(input, connectivity=26)", wide},
           {"map(v / 64, type=u8) | peaks(2, z=3)", wide},
           {sparse + "output a = distance; output b = peaks(2); watershed(few)",
            {"tx", {Type::kU8, 70, 1, 1}, 1, 3}}}) {
    const ArrayTrial trial(text, filled(shape, noise, 1), shape.axes, 2);
    EXPECT_TRUE(trial.on_device(shared_context(), Spacing::kPart)) << text;
  }
}

TEST_F(Segmenting, FloodsTheWorstInputsToTheEnd) {
  const int64_t side = shared_context().is_gpu() ? 37 : 67;
  const Image markers = reference::generate({Type::kU8, side, side, 1}, [&](int64_t x, int64_t y, int) {
    return y > 0 ? 0 : (x == 0 ? 7 : (x == 4 ? 3 : 0));
  });
  const Image flat = drawn(side, side, [](int64_t, int64_t) { return true; });
  const Image checkerboard = drawn(side, side, [](int64_t x, int64_t y) { return (x + y) % 2 == 0; });
  const std::string text =
      "output basins = watershed(@markers); output paths = watershed(@markers, mask=input); output tops = peaks; "
      "@markers | reconstruct(input)";
  for (const Image& image : {spiral(side), flat, checkerboard})
    EXPECT_TRUE(Trial({text, {}, {{"markers", markers}}}, image).packed(shared_context()));
  const Trial corridor({"watershed(@markers, mask=input)", {}, {{"markers", markers}}}, spiral(side));
  EXPECT_GT(std::ranges::count(corridor.expected().samples(), 3), side * side * 0.45);
}

// In each, one site hides those of many bands, or many lie equally far.
TEST_F(Segmenting, MeasuresLongEnvelopes) {
  const auto ring = [](int64_t x, int64_t y) { return std::abs(x * x + (y - 150) * (y - 150) - 140 * 140) > 140; };
  const auto wall_and_dot = [](int64_t x, int64_t y) { return x != 149 && (x != 0 || y != 200); };
  const auto slope = [](int64_t x, int64_t y) { return 2 * x != y; };
  for (const Image& image : {drawn(150, 300, ring), drawn(150, 300, wall_and_dot), drawn(40, 300, slope)})
    EXPECT_TRUE(Trial("distance", image).packed(shared_context()));
}

TEST_F(Segmenting, MeasuresBeyondThirtyTwoBits) {
  const Image tall = drawn(2, 70000, [](int64_t x, int64_t y) { return y != 69999 * x && y != 9; });
  EXPECT_TRUE(Trial("distance(spacing=[1, 1.1], type=f64)", tall).packed(shared_context()));
}

TEST_F(Segmenting, RefusesByName) {
  const auto refuses = [](const std::string& text, const std::string& message) {
    const auto run = [&] { return Pipeline(shared_context(), text).process(Image({Type::kU8, 8, 6, 1})); };
    EXPECT_THAT(run, testing::ThrowsMessage<AbiError>(testing::HasSubstr(message))) << text;
  };
  refuses("map([v, v]) | distance", "distance's input must have one channel");
  refuses("distance(axis=zyx)", "no z axis");
  refuses("distance(spacing=[1, 2, 3])", "axis=zyx adds z");
  refuses("distance(spacing=[1, 0])", "a spacing is 0");
  refuses("distance(spacing=-1)", "spacing is -1");
  refuses("distance(spacing=[1, 1e300])", "the spacings differ too much");
  refuses("pad(size=[65536, 32768]) | distance", "at most 2147483647 samples");
  refuses("expand_labels(-1)", "0 or more");
  refuses("convert(f32) | expand_labels(1)", "must be integer labels, not f32");
  refuses("convert(f64) | watershed(input)", "put convert(f32) before it");
  refuses("m = convert(f32); watershed(m)", "watershed's markers must be integer labels");
  refuses("m = bin(2); watershed(input, mask=m)", "must have the size of the input, 8x6");
  refuses("watershed(input, connectivity=1)", "4 or 8, or for a volume 6, 18 or 26");
  refuses("reconstruct(input, connectivity=26)", "no z axis");
  refuses("peaks(0)", "min_distance is 0");
  refuses("peaks(z=1)", "no z axis");
}

}  // namespace
}  // namespace dwell::test
