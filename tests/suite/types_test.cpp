// i8, f16 and i64 at their edges. The conformance cases hold each operator to the reference in these types too.
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "suite/kernel_fixture.h"
#include "suite/trial.h"
#include "support/data.h"

namespace dwell::test {
namespace {

using enum Type;
using testing::ElementsAre;
using testing::ElementsAreArray;
using Longs = std::vector<int64_t>;

constexpr int64_t kEdge = int64_t{1} << 53;

class StorageTypes : public DeviceTest {
 protected:
  // A row of samples as they lie in memory. The reference's images hold no i64 that a double does not.
  template <class Out, class In>
  static dwell_status process(const Pipeline& pipeline, Type type, const std::vector<In>& in, std::vector<Out>& out) {
    const Shape result = pipeline.output_shape({type, std::ssize(in), 1, 1});
    out.resize(byte_count(result) / sizeof(Out));
    return dwell_process(pipeline.id(), code(type), std::ssize(in), 1, 1, in.data(), std::ssize(in) * sizeof(In), 0,
                         code(result.type), out.data(), byte_count(result), 0);
  }

  template <class Out, class In>
  static std::vector<Out> result_of(const std::string& text, Type type, const std::vector<In>& in) {
    std::vector<Out> out;
    check(process(Pipeline(shared_context(), text), type, in, out));
    return out;
  }

  static Longs of_i64(const std::string& text, const Longs& in) { return result_of<int64_t>(text, kI64, in); }

  static testing::AssertionResult fails(const std::string& text, const Longs& in, const std::string& word) {
    Bytes out;
    return refused(process(Pipeline(shared_context(), text), kI64, in, out), DWELL_ERROR_RESULT, {word}) << text;
  }
};

TEST_F(StorageTypes, EveryHalfIsReadAndWrittenExactly) {
  std::vector<uint16_t> halves(0x7C01);  // up to infinity
  std::iota(halves.begin(), halves.end(), 0);
  const auto negated = result_of<double>("map(-v, type=f64)", kF16, halves);
  for (const int bits : halves) {
    const double value = bits < 2048 ? std::ldexp(bits, -24) : std::ldexp(1024 + bits % 1024, bits / 1024 - 25);
    ASSERT_EQ(-negated[bits], bits == 0x7C00 ? INFINITY : value) << bits;
  }
  EXPECT_TRUE(result_of<uint16_t>("map(abs(v), type=f16)", kF64, negated) == halves);
  EXPECT_TRUE(std::isnan(result_of<float>("convert(f32)", kF16, std::vector<uint16_t>{0xFC01}).front()));
}

TEST_F(StorageTypes, AHalfIsRoundedOnce) {
  // By way of f32, the second and the fourth would fall on a tie, and the last would overflow.
  const std::vector<double> in{1 + 0x1p-11, 1 + 0x1p-11 + 0x1p-40, 1 + 0x3p-11, 0x1p-25 + 0x1p-70, 0x1p-25, -1e300,
                               65520,       65520 - 0x1p-30};
  const std::vector<uint16_t> halves{0x3C00, 0x3C01, 0x3C02, 1, 0, 0xFC00, 0x7C00, 0x7BFF};
  for (const char* text : {"convert(f16)", "affine([[1, 0, 0], [0, 1, 0]], type=f16)", "bin(1, type=f16)"})
    EXPECT_THAT(result_of<uint16_t>(text, kF64, in), ElementsAreArray(halves)) << text;
  EXPECT_THAT(result_of<float>("convert(f16) | convert(f32)", kF64, in),
              ElementsAre(1, 1 + 0x1p-10, 1 + 0x1p-9, 0x1p-24, 0, -INFINITY, INFINITY, 65504));
  const std::vector<float> terms{2 + 0x1p-10, 0x1p-39};
  for (const char* text : {"mean(type=f16)", "bin(2, 1, type=f16)"})
    EXPECT_THAT(result_of<uint16_t>(text, kF32, terms), ElementsAre(0x3C01)) << text;
}

TEST_F(StorageTypes, ANeighbourIsStoredAsItIs) {
  const Image image = noise({kU8, 37, 5, 1}, 1);
  for (const std::string type : {"i8", "f16", "i64"}) {
    for (const std::string border : {"clamp", "mirror", "wrap", "constant, value=3"}) {
      const std::string text = "map(v / 3, type=u8) | map(v(2, -1), type=" + type + ", border=" + border + ")";
      EXPECT_TRUE(Trial(text, image).packed(shared_context("cpu")));
      EXPECT_TRUE(Trial(text.substr(text.find('|') + 1), image).packed(shared_context("cpu")));
    }
  }
}

TEST_F(StorageTypes, LoadsAndStoresCostNoPass) {
  for (const auto& [type, text] :
       {std::pair{kU8, "map(v / 255, type=f16)"}, {kF16, "gaussian(0.6)"}, {kI8, "erode(3)"}}) {
    const Image input = noise({type, 300, 40, 3}, 1);
    const Context context = fresh_context();
    const Pipeline pipeline(context, text);
    const Buffer src(context, input);
    const Buffer dst(context, pipeline.output_shape(input.shape()));
    const int64_t before = context.counter("launches");
    pipeline.run(src, dst);
    EXPECT_EQ(context.counter("launches") - before, 1) << text;
  }
}

TEST_F(StorageTypes, ALongWindowSeesABorderThatItsInputCannotHold) {
  for (const Type type : {kF16, kI8}) {
    const Trial trial("convert(f32) | median(7, border=constant, value=2049)", noise({type, 40, 9, 1}, 1));
    EXPECT_TRUE(trial.packed(shared_context()));
  }
}

TEST_F(StorageTypes, MovingAnI64KeepsEveryBit) {
  const Longs in{INT64_MIN, INT64_MAX, kEdge + 1, -1};
  EXPECT_EQ(of_i64("identity", in), in);
  EXPECT_EQ(of_i64("input", in), in);
  EXPECT_EQ(of_i64("transpose", in), in);
  EXPECT_THAT(of_i64("crop(1, 0, 2, 1)", in), ElementsAre(INT64_MAX, kEdge + 1));
  EXPECT_THAT(of_i64("flip(horizontal)", in), ElementsAre(-1, kEdge + 1, INT64_MAX, INT64_MIN));
  EXPECT_THAT(of_i64("crop(3, 0, 1, 1) | map(v * 2, type=i64)", in), ElementsAre(-2));
}

TEST_F(StorageTypes, AnI64ThatF64HoldsIsExact) {
  EXPECT_THAT(of_i64("map(v - 1, type=i64)", {kEdge, 2 - kEdge, 0}), ElementsAre(kEdge - 1, 1 - kEdge, -1));
  EXPECT_THAT(of_i64("dilate(2, 1)", {INT64_MIN, kEdge, 5, 64 * kEdge}),
              ElementsAre(INT64_MIN, kEdge, kEdge, 64 * kEdge));
  EXPECT_THAT(of_i64("maximum", {1, kEdge}), ElementsAre(kEdge));
  EXPECT_THAT(of_i64("box_sum(2, 1)", {kEdge / 2 - 1, kEdge / 2 - 2}), ElementsAre(kEdge - 2, kEdge - 3));
  EXPECT_THAT(of_i64("sum(type=i64)", {kEdge, 1, -kEdge}), ElementsAre(1));
  EXPECT_THAT(of_i64("sum(type=i64)", {kEdge - 2, 1}), ElementsAre(kEdge - 1));
  EXPECT_THAT(result_of<int64_t>("convert(i64)", kF64, std::vector<double>{0x1p52 - 0.5, 0x1p52 + 1, -2.5, NAN}),
              ElementsAre(kEdge / 2, kEdge / 2 + 1, -2, 0));
}

TEST_F(StorageTypes, AnI64ThatF64CannotHoldFails) {
  for (const int64_t sample : {kEdge + 1, -kEdge - 1, INT64_MAX}) {
    Longs in(200, 1);
    in[100] = sample;
    for (const char* text : {"map(v > 0)", "erode(3, 1)", "mean", "flip(horizontal) | convert(u8)", "previous",
                             "repeat(5) { erode(3, 1) }"})
      EXPECT_TRUE(fails(text, in, "cannot hold it exactly"));
  }
}

TEST_F(StorageTypes, AnI64ResultThatMayBeRoundedFails) {
  EXPECT_TRUE(fails("map(v + 1, type=i64)", {kEdge}, "2^53"));
  EXPECT_TRUE(fails("map(v * v) | convert(i64)", {94906267}, "2^53"));
  EXPECT_TRUE(fails("map(1 / v, type=i64)", {0}, "2^53"));
  EXPECT_TRUE(fails("repeat(5) { map(v * 2 + 1, type=i64) }", {kEdge / 32}, "2^53"));
  for (const char* text : {"box_sum(3, 1, border=wrap)", "bin(3, 1)"})
    EXPECT_TRUE(fails(text, {kEdge, 1, -kEdge}, "convert(f64)"));
  EXPECT_TRUE(fails("sum", {kEdge, 1}, "convert(f64)"));
  EXPECT_TRUE(fails("objects", {(int64_t{1} << 32) + 1}, "label"));
}

TEST_F(StorageTypes, ATableOfI64IsCheckedWholeForEachBandOfAFrame) {
  const Shape shape{kU16, 301, 90, 1};
  const Trial trial({"lut(@table)", {}, {{"table", noise({kI64, 70000, 1, 1}, 1)}}}, noise(shape, 2));
  EXPECT_TRUE(trial.from_host(shared_context(device(), {{"DWELL_PIECE_BYTES", "16384"}, {"DWELL_THREADS", "4"}})));
}

TEST_F(StorageTypes, ABoundI64IsCheckedToo) {
  const Buffer offset(shared_context(), Shape{kI64});
  const int64_t odd = kEdge + 1;
  check(dwell_upload(offset.id(), DWELL_I64, &odd, sizeof odd, 0));
  const Pipeline pipeline(shared_context(), "map(v - @offset)");
  pipeline.bind("offset", offset);
  std::vector<double> out;
  EXPECT_TRUE(refused(process(pipeline, kI64, Longs{kEdge, 2}, out), DWELL_ERROR_RESULT, {"map", "i64"}));
  offset.upload(Image({kI64}, 0x1p53));
  check(process(pipeline, kI64, Longs{kEdge, 2}, out));
  EXPECT_THAT(out, ElementsAre(0, 2 - 0x1p53));
}

}  // namespace
}  // namespace dwell::test
