// label and objects on the images that are hard for them, and what they refuse.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "suite/device.h"
#include "suite/trial.h"
#include "support/compare.h"
#include "support/data.h"

namespace dwell::test {
namespace {

using enum Type;
using testing::AllOf;
using testing::HasSubstr;

// The CPU cuts a large image into bands, whatever cores the machine has.
const Context& threaded() { return shared_context(device(), {{"DWELL_THREADS", "5"}}); }

struct Pattern {
  const char* name;
  bool (*is_set)(const Shape& shape, int64_t x, int64_t y);
};

void PrintTo(const Pattern& pattern, std::ostream* out) { *out << pattern.name; }

// Rings, each cut near its top left corner and led into the next.
bool spiral(const Shape& shape, int64_t x, int64_t y) {
  const int64_t ring = std::min({x, y, shape.width - 1 - x, shape.height - 1 - y});
  return (ring % 2 == 0) != (x == ring && y == ring + 1);
}

template <int kPercent>
bool scattered(const Shape& shape, int64_t x, int64_t y) {
  return Random(y * shape.width + x).between(1, 100) <= kPercent;
}

const std::vector<Pattern> kMasks = {
    {"empty", scattered<0>},
    {"full", scattered<100>},
    {"percolating_by_corners", scattered<41>},
    {"percolating_by_edges", scattered<59>},
    {"spiral", spiral},
    {"checkerboard", [](const Shape&, int64_t x, int64_t y) { return (x + y) % 2 == 0; }},
    {"comb", [](const Shape& shape, int64_t x, int64_t y) { return x % 2 == 0 || y == shape.height - 1; }},
    {"rising", [](const Shape&, int64_t x, int64_t y) { return (x + y) % 3 == 0; }},
    {"falling", [](const Shape&, int64_t x, int64_t y) { return (x - y) % 3 == 0; }},
};

Image drawn(const Pattern& pattern, int64_t width, int64_t height) {
  const Shape shape{kU8, width, height, 1};
  return generate(shape, [&](int64_t x, int64_t y, int) { return pattern.is_set(shape, x, y) ? 255 : 0; });
}

class RegionPatterns : public DeviceTestWith<Pattern> {};

TEST_P(RegionPatterns, AreLabelledLikeTheReference) {
  const Image mask = is_sample() ? drawn(GetParam(), 270, 70) : drawn(GetParam(), 701, 600);
  EXPECT_TRUE(Trial("label(4)", mask).packed(threaded()));
  EXPECT_TRUE(Trial("label(8)", mask).packed(threaded()));
}

INSTANTIATE_TEST_SUITE_P(Hard, RegionPatterns, testing::ValuesIn(kMasks), kByName);

class Regions : public DeviceTest {
 protected:
  // Why the pipeline cannot be made ready for `input`.
  static std::string refusal(const std::string& text, const Shape& input, const Shape& intensity = {}) {
    try {
      const Pipeline pipeline(shared_context(), text);
      if (text.find('@') != std::string::npos) pipeline.bind("intensity", Buffer(shared_context(), intensity));
      pipeline.prepare(input);
    } catch (const AbiError& error) {
      return error.what();
    }
    return "";
  }
};

TEST_F(Regions, ThinImagesAreLabelledAndMeasured) {
  const int64_t length = is_sample() ? 1100 : 200000;
  for (const Pattern& pattern : {Pattern{"", scattered<100>}, Pattern{"", scattered<70>}}) {
    for (const Image& mask : {drawn(pattern, 3, length), drawn(pattern, length, 3)})
      EXPECT_TRUE(Trial("output labels = label(4); labels | objects(limit=70000)", mask).packed(threaded()));
  }
}

// A GPU counts roots in groups of words, and this has more groups than a block has threads.
TEST_F(Regions, NumbersGoOnAcrossALongImage) {
  const int64_t height = is_sample() ? 70000 : 300000;
  EXPECT_TRUE(Trial("label", drawn({"", scattered<50>}, 1, height)).packed(threaded()));
}

TEST_F(Regions, ManyObjectsAndOneHugeOneAreMeasured) {
  const Image mask = is_sample() ? drawn({"", scattered<61>}, 200, 90) : drawn({"", scattered<61>}, 700, 600);
  const Job job{
      "label(4) | objects(@intensity, limit=20000)", {}, {{"intensity", noise(with_type(mask.shape(), kU16), 1)}}};
  EXPECT_TRUE(Trial(job, mask).packed(threaded()));
}

// Each sample is there with both signs, so that any rounding on the way would swamp the one that is left.
TEST_F(Regions, FloatSumsAreExactWhateverCancels) {
  const int64_t side = is_sample() ? 70 : 600;
  for (const auto& [labels, type, exponents] : {std::tuple{kI16, kF32, 126}, std::tuple{kU32, kF64, 1022}}) {
    Image intensity({type, side, side, 1});
    std::vector<double>& samples = intensity.samples();
    Random random(1);
    for (size_t i = 1; i < samples.size() / 2; ++i) {
      samples[i] = store(std::ldexp(random.real(1, 2), random.between(-exponents - 20, exponents)), type);
      samples[samples.size() - i] = -samples[i];
    }
    samples[0] = -0x1p-100;
    const Pipeline pipeline(threaded(), "objects(@intensity, limit=1)");
    pipeline.bind("intensity", Buffer(threaded(), intensity));
    const Image table = pipeline.process(Image({labels, side, side, 1}, 1));
    EXPECT_EQ(table.at(8, 0, 0), -0x1p-100 / static_cast<double>(side * side));
  }
}

TEST_F(Regions, AFloatSumIsRoundedOnce) {
  using Limits = std::numeric_limits<double>;
  const double inf = Limits::infinity();
  const double nan = Limits::quiet_NaN();
  const double most = Limits::max();
  const double least = Limits::denorm_min();
  // Four samples, and then their sum.
  const std::vector<std::array<double, 5>> sums = {
      {1, 0x1p-53, 0, 0, 1},
      {1, 0x1p-53, least, 0, 1 + 0x1p-52},
      {-1, -0x1p-52, -0x1p-53, 0, -1 - 0x1p-51},
      {-1, -0x1p-52, -0x1p-53, least, -1 - 0x1p-52},
      {most, most, -most, 0, most},
      {most, 0x1p970, 0, 0, inf},
      {most, 0x1p970, -least, 0, most},
      {9 * least, -least, 1, -1, 8 * least},
      {most, most, -inf, 0, -inf},
      {inf, 1, inf, 1, inf},
      {inf, 1, -inf, 1, nan},
      {1, nan, 1, 1, nan},
  };
  const Shape shape{kF64, 4, std::ssize(sums), 1};
  const Image intensity = generate(shape, [&](int64_t x, int64_t y, int) { return sums[y][x]; });
  const Image labels = generate(with_type(shape, kU32), [](int64_t, int64_t y, int) { return y + 1; });
  const Trial trial({"objects(@intensity)", {}, {{"intensity", intensity}}}, labels);
  EXPECT_TRUE(trial.packed(shared_context()));
  const Shape column{kF64, 1, shape.height, 1};
  EXPECT_TRUE(same_bits(generate(column, [&](int64_t, int64_t y, int) { return trial.expected().at(8, y, 0); }),
                        generate(column, [&](int64_t, int64_t y, int) { return sums[y][4] / 4; })));
}

TEST_F(Regions, TheColumnsAreNamed) {
  EXPECT_THAT(Pipeline(shared_context(), "label | objects(input, columns=[Perimeter, std[1]])").info("columns"),
              HasSubstr("label\tarea\tleft\ttop\twidth\theight\tx\ty\tmean\ttotal\tperimeter\tstd_c1\n"));
}

TEST_F(Regions, LoopsAllocateNothingAndNewSizesCompileNothing) {
  const Context context = fresh_context();
  const Pipeline pipeline(context, "label | objects(limit=900)");
  const auto run = [&](const Image& mask) {
    EXPECT_TRUE(same_bits(pipeline.process(mask), Trial("label | objects(limit=900)", mask).expected()));
  };
  run(drawn({"", scattered<30>}, 90, 40));
  const int64_t allocations = context.counter("driver_allocations");
  const int64_t compilations = context.counter("compilations");
  run(drawn({"", scattered<70>}, 90, 40));
  run(drawn({"", scattered<0>}, 90, 40));
  EXPECT_EQ(context.counter("driver_allocations"), allocations);
  run(drawn({"", spiral}, 7, 150));
  EXPECT_EQ(context.counter("compilations"), compilations);
}

// As many objects as `label` can give, and then as many as there are pixels, with labels that need hashing.
TEST_F(Regions, KeepingNeedsNoLimit) {
  const int64_t side = is_sample() ? 33 : 301;
  const Image board = generate(Shape{kU8, side, side, 1}, [](int64_t x, int64_t y, int) { return (x + y) % 2 == 0; });
  const Image dots = generate(board.shape(), [](int64_t x, int64_t y, int) { return x % 2 + y % 2 == 0; });
  const Image far_apart =
      generate(Shape{kI32, side, side, 1}, [](int64_t x, int64_t y, int) { return 1 + (x << 15) + y * 7; });
  EXPECT_TRUE(Trial("label(4) | keep(label % 3) | relabel", board).packed(threaded()));
  EXPECT_TRUE(Trial("label | keep(label % 3) | relabel", dots).packed(threaded()));
  EXPECT_TRUE(Trial("keep(label % 3) | relabel", far_apart).packed(threaded()));
}

// Squares of these positions, and their sums, are too large for f64 to keep the small differences between them.
TEST_F(Regions, AxesAreExactFarFromTheOrigin) {
  if (is_sample()) GTEST_SKIP() << "not in the sample";
  const Image mask = generate(Shape{kU8, 3'000'000, 2, 1}, [](int64_t x, int64_t y, int) { return x - y > 2'990'000; });
  EXPECT_TRUE(
      Trial("objects(columns=[axis_major_length, axis_minor_length, orientation], limit=1)", mask).packed(threaded()));
}

TEST_F(Regions, KeepingAllocatesNothingWhateverTheObjects) {
  const Context context = fresh_context();
  const std::string text = "label | keep(area > $least) | relabel";
  const Pipeline pipeline(context, text);
  const auto run = [&](const Image& mask, double least) {
    pipeline.set("least", least);
    EXPECT_TRUE(same_bits(pipeline.process(mask), Trial({text, {{"least", least}}}, mask).expected()));
    return std::pair(context.counter("driver_allocations"), context.counter("compilations"));
  };
  const auto first = run(drawn({"", scattered<0>}, 90, 40), 0);
  EXPECT_EQ(run(drawn({"", scattered<30>}, 90, 40), 2), first);
}

TEST_F(Regions, BadColumnsAreRefusedByName) {
  const std::vector<std::pair<std::string, std::string>> refusals = {
      {"objects(columns=[perimetre])", "did you mean 'perimeter'"},
      {"objects(columns=[3])", "choose label, area"},
      {"objects(columns=[area])", "has the column area already"},
      {"objects(v, columns=[mean])", "has the column mean already"},
      {"objects(v, columns=[std[0], std[0]])", "has the column std_c0 already"},
      {"objects(columns=[maximum])", "add intensity="},
      {"objects(columns=[parent])", "parents="},
      {"objects(parents=v)", "not asked for"},
      {"objects(columns=[perimeter[1]])", "has no channel"},
      {"objects(@intensity, columns=[std])", "choose one, as in std[0]"},
      {"objects(@intensity, columns=[std[3]])", "there is no channel 3"},
      {"objects(@intensity, columns=[std[$c]])", "must be a whole number"},
      {"five = map(v * [1, 2, 3, 4, 5]); objects(five, columns=[sum[0], sum[1], sum[2], sum[3], sum[4]])",
       "at most 4 channels"},
      {"keep(parent, parents=@intensity)", "one channel of integer labels"},
      {"keep(v > 3)", "no column of objects"},
      {"keep(mean(input) > 3)", "intensity="},
      {"keep(area > percentile(50))", "reads only columns"},
      {"keep(area & 1)", "&&"},
      {"paint([area, x])", "no column of objects"},
      {"convert(f32) | relabel", "relabel takes integer labels"},
  };
  for (const auto& [text, message] : refusals)
    EXPECT_THAT(refusal(text, {kU8, 30, 20, 1}, {kU8, 30, 20, 3}), HasSubstr(message)) << text;
}

TEST_F(Regions, BadArgumentsAreRefusedByName) {
  const Shape mask{kU8, 30, 20, 1};
  EXPECT_THAT(refusal("label(2)", mask), HasSubstr("label's connectivity is 2, but must be 4"));
  EXPECT_THAT(refusal("objects(limit=0)", mask), HasSubstr("objects's limit"));
  EXPECT_THAT(refusal("objects(3)", mask), HasSubstr("intensity must be an image"));
  EXPECT_THAT(refusal("objects", {kF32, 30, 20, 1}), HasSubstr("objects takes integer labels, but its input is f32"));
  EXPECT_THAT(refusal("objects(@intensity)", mask, {kU8, 30, 20, 3}), HasSubstr("intensity is 3-channel u8"));
  EXPECT_THAT(refusal("objects(@intensity)", mask, {kU8, 20, 30, 1}),
              AllOf(HasSubstr("intensity is 20x30"), HasSubstr("30x20")));
  for (const std::string name : {"label", "objects"}) {
    EXPECT_THAT(refusal(name, {kU8, 30, 20, 2}), HasSubstr(name + " takes one channel"));
    EXPECT_THAT(refusal(name, {kU8, 65536, 32768, 1}), HasSubstr(name + " takes at most 2147483647 pixels"));
  }
}

}  // namespace
}  // namespace dwell::test
