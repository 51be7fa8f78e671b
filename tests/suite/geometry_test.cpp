// Parts, gathers and other sizes among the rest of the language, and what the geometry operators refuse.
#include <cmath>

#include "suite/array_trial.h"
#include "suite/feed_fixture.h"
#include "suite/kernel_fixture.h"
#include "suite/trial.h"

namespace dwell::test {
namespace {

using enum Type;

struct Setting {
  const char* name;
  std::string text;  // GATHER stands for one at the positions xy
};

void PrintTo(const Setting& setting, std::ostream* out) { *out << setting.name; }

std::vector<Setting> settings() {
  std::vector<Setting> all{
      {"parts_before_a_loop",
       "output part = crop($n, 2, 140, 60) | crop(3, $n, 131, 55); part | repeat($n) { flip(both) }"},
      {"gather_between_windows", "soft = box_mean(3); xy = map([width - 1 - x, y / 2]); soft | GATHER | dilate(5, 3)"},
      {"gather_in_place", "xy = map([width - 1 - x, height - 1 - y]); GATHER"},
      {"gather_in_repeat", "xy = map([x + 1, y - 2]); repeat(7) { GATHER | map(v + 1, type=u8) }"},
      {"gather_positions_in_repeat", "repeat($n) { xy = map([v, y]); GATHER }"},
      {"gather_at_neighbours", "xy = map([v(1, 0) / 2, v(0, -1) / 4]); output moved = GATHER; moved | erode(3)"},
      {"gather_at_one_place", "xy = map([$n, 7]); moved = GATHER; map(moved - v, type=u8)"},
      {"gather_from_bound", "xy = map([v, v(0, 1)], type=u8); @colours | GATHER | gaussian(1)"},
      {"gather_from_part", "xy = map([x, y]); crop(5, 6, 70, 30) | GATHER"},
      {"gather_before_long_window", "xy = map([y, x]); GATHER | box_mean(41, 1)"},
      {"gather_after_long_window", "xy = box_mean(41, 1) | map([v, y]); GATHER"},
      {"part_under_windows", "gaussian(1) | crop($n, $n, 99, 41) | median(3) | box_sum(41, 3, border=wrap)"},
      {"part_of_full_size", "crop($zero, 0, 150, 64) | map(v + input, type=u8)"},
      {"parts_side_by_side",
       "soft = erode(3); a = soft | crop(0, 0, 149, 64); soft | crop(1, 0, 149, 64) | map(v - a)"},
      {"part_of_an_output", "output soft = box_mean(3); output again = soft | crop(1, 1, 9, 9); again"},
      {"part_outlives_temporaries",
       "a = median(7) | crop(1, 1, 100, 50); flip(both) | flip(vertical) | crop(2, 2, 100, 50) | map(v - a)"},
      {"part_in_repeat", "repeat(5) { crop($n, 1, 140, 60) | resize(150, 64) }"},
      {"part_ends_repeat", "repeat($n) { resize(160, 70) | crop(4, 3, 150, 64) }"},
      {"part_repeated_no_times", "crop(1, 2, 30, 40) | repeat($zero) { dilate(3) }"},
      {"part_beside_repeat",
       "a = box_mean(3) | crop(1, 1, 90, 60); crop(0, 0, 90, 60) | repeat(9) { map(max(v(1, 0), a), type=u8) }"},
      {"one_pixel_in_map", "level = crop($n, 5, 1, 1); map(v - level + 9, type=u8)"},
      {"computed_pixel_in_threshold", "soft = box_mean(5); level = soft | crop(70, $n, 1, 1); soft | threshold(level)"},
      {"part_of_bound", "a = @same | crop($n, 9, 1, 1); gaussian(1) | map(v + a, type=u8)"},
      {"outputs_of_many_sizes",
       "output small = bin(4); output turned = rotate90; output wide = resize(214, 1); turned | rotate90(-1) | map(v + "
       "input)"},
      {"turns_in_repeat", "crop(0, 0, 64, 64) | repeat(7) { rotate90 | box_mean(2) }"},
      {"warps_in_place", "xy = map([x + sin(y), y + v / 100]); affine([[1, 0, $gain], [0, 1, 0]]) | remap(xy)"},
      {"part_as_map", "xy = map([x / 3, y / 2]) | crop(7, 3, 100, 50); remap(xy, border=wrap)"},
      {"remembered_part", "crop($n, 1, 80, 40) | running_max | bin(2) | previous"},
  };
  if (is_sample()) all.resize(2);
  return all;
}

class GeometryAmong : public DeviceTestWith<Setting> {};

TEST_P(GeometryAmong, OtherStages) {
  const Shape shape{kU8, 150, 64, 1};
  const Image input = noise(shape, 1);
  const Job job = make_job(replaced(GetParam().text, "GATHER", "remap(xy, method=nearest)"), shape, 2);
  const Trial trial(job, input);
  EXPECT_TRUE(trial.packed(shared_context()));
  EXPECT_TRUE(trial.on_views(shared_context(), 3));
  if (trial.keeps_shape()) {
    EXPECT_TRUE(trial.overlapping(shared_context(), 0, 0));
    EXPECT_TRUE(trial.overlapping(shared_context(), 2, -1));
  }
  const Context& in_pieces = shared_context(device(), {{"DWELL_PIECE_BYTES", "1024"}, {"DWELL_THREADS", "4"}});
  for (const Memory memory : {Memory::kOrdinary, Memory::kCreated}) {
    EXPECT_TRUE(trial.from_host(shared_context(), {memory}, {memory}));
    EXPECT_TRUE(trial.from_host(in_pieces, {memory}, {memory}));
  }
  if (!is_sample()) {
    EXPECT_TRUE(trial.packed(shared_context(device(), {{"DWELL_FUSE", "0"}})));
  }

  const Pipeline pipeline(shared_context(), job.text);
  for (const auto& [name, value] : job.values) pipeline.set(name, value);
  for (const auto& [name, image] : job.inputs) pipeline.bind(name, Buffer(shared_context(), image));
  const std::vector<Image> frames{input, noise(shape, 3)};
  const std::vector<reference::Result> expected = reference::evaluate_each(job, frames);
  const Feed feed(pipeline, shape, 2);
  for (const int i : {0, 1}) feed.push(frames[i], i);
  for (const int i : {0, 1}) EXPECT_TRUE(FeedScene::pops(feed, i, expected[i]));
}

INSTANTIATE_TEST_SUITE_P(Settings, GeometryAmong, testing::ValuesIn(settings()), kByName);

class Geometry : public DeviceTest {
 protected:
  // The status of creating `text`, or else of running it.
  static dwell_status status_of(const std::string& text, const Shape& shape = {kU8, 40, 30, 1}, double value = 0) {
    try {
      const Pipeline pipeline(shared_context(), text);
      if (text.find("$k") != std::string::npos) pipeline.set("k", value);
      (void)pipeline.process(Image(shape));
      return DWELL_OK;
    } catch (const AbiError& error) {
      message = error.what();
      return error.status();
    }
  }

  static inline std::string message;
};

TEST_F(Geometry, RefusesBadArgumentsByName) {
  const std::vector<std::pair<const char*, const char*>> mistakes{
      {"crop(31, 0, 10, 10)", "a 10x10 crop at (31, 0) leaves the 40x30 image; x may be at most 30"},
      {"crop(0, 0, 10, 31)", "larger than the 40x30 image"},
      {"crop(-1, 0, 10, 10)", "crop's x is -1"},
      {"crop(0, 0, 10, 0)", "crop's h is 0"},
      {"flip(x)", "horizontal, vertical or both"},
      {"rotate90(180)", "not degrees"},
      {"rotate90(0.5)", "rotate90's turns is 0.5"},
      {"bin(2, 31)", "the 40x30 image is smaller than one 2x31 bin"},
      {"resize(20)", "both w and h"},
      {"resize(20, 20, scale=2)", "both w and h"},
      {"resize(scale=0.01)", "turns a side of 40 into 0"},
      {"resize(scale=1e300)", "from 1 to 16777216"},
      {"affine([[1, 0], [0, 1]])", "two rows of three"},
      {"crop(x, 0, 2, 2)", "crop's place must be one number"},
      {"crop(0, centroid, 2, 2)", "needs one channel of a 1x1 image"},
      {"pad", "pad takes amounts"},
      {"pad(2, size=[50, 50])", "at most one side"},
      {"pad(-1)", "pad's w is -1"},
      {"pad(size=[50, 32], top=3)", "has 32 rows, but 33 are needed"},
      {"pad(1, value=256)", "holds 0 to 255"},
      {"pad(1, value=[1, 2])", "pad has 2 values"},
      {"pad(1, value=3, border=wrap)", "value= needs border=constant"},
      {"join(3, axis=x)", "an image or a list"},
      {"a = map(v); join(a, axis=y)", "give type="},
      {"join(input, axis=z)", "no z axis"},
      {"affine([[1, 2, 0], [2, 4, 0]], direction=forward)", "not singular"},
      {"affine([[1, 0, 1 / 0], [0, 1, 0]])", "must be finite"},
      {"affine([[1, 0, 0], [0, 1, 0]], size=9)", "affine's size must be [w, h]"},
      {"remap(v)", "remap's xs is 40x30x1 u8, but without ys it must have two channels"},
      {"ys = reorder(rgb); remap(v, ys)", "its ys is 40x30x3 u8"},
      {"remap(3, 4)", "remap's xs must be an image"},
      {"repeat(9) { transpose }", "turns 40x30x1 u8 into 30x40x1 u8"},
  };
  for (const auto& [text, words] : mistakes) {
    EXPECT_EQ(status_of(text), DWELL_ERROR_PIPELINE) << text;
    EXPECT_THAT(message, testing::HasSubstr(words));
  }
}

TEST_F(Geometry, AnOperandOfTheWrongSizeIsAnErrorOfShape) {
  for (const std::string stage :
       {"map(v + half)", "flat_field(0, half)", "remap(v, half)", "objects(half)", "join(half, x)", "affine(half)"}) {
    EXPECT_EQ(status_of("half = bin(2); " + stage), DWELL_ERROR_SHAPE) << stage;
    EXPECT_THAT(message, testing::HasSubstr("is 20x15"));
  }
}

TEST_F(Geometry, RefusesBadValuesBeforeAnythingRuns) {
  const Shape shape{kU8, 40, 30, 1};
  const int64_t launches = shared_context().counter("launches");
  for (const double value : {21.0, -1.0, 0.5, std::nan("")})
    EXPECT_EQ(status_of("crop(0, $k, 10, 10)", shape, value), DWELL_ERROR_ARGUMENT) << value;
  EXPECT_EQ(status_of("flip(both) | affine([[$k, 0, 0], [0, 1, 0]], direction=forward)", {kU16, 4, 4, 3}, 0),
            DWELL_ERROR_ARGUMENT);
  EXPECT_EQ(shared_context().counter("launches"), launches);
}

TEST_F(Geometry, AMeasurementThatCannotBeUsedFailsTheRun) {
  const std::vector<std::pair<const char*, const char*>> faults{
      {"crop(maximum + 30.6, 0, 10, 10)", "x must be from 0 to 30, and y from 0 to 20"},
      {"crop(0, maximum - 0.6, 10, 10) | resize(3, 3)", "leaves the 40x30 image"},
      {"crop(0, maximum / minimum, 10, 10)", "leaves the 40x30 image"},
      {"affine([[1, 0, 1 / maximum], [0, 1, 0]])", "must be finite"},
      {"m = crop(0, 0, 3, 2); affine(m, direction=forward)", "singular"}};
  for (const auto& [text, words] : faults) {
    EXPECT_EQ(status_of(text), DWELL_ERROR_RESULT) << text;
    EXPECT_THAT(message, testing::HasSubstr(words));
  }
  EXPECT_EQ(status_of("crop(maximum + 30.5, maximum - 0.5, 10, 10)"), DWELL_OK);
}

TEST_F(Geometry, NewSizesAndValuesCompileNothing) {
  const Context context = fresh_context();
  const auto text = [](int side) {
    return replaced("crop($k, $k, SIDE, 20) | rotate90 | resize(SIDE, 31) | flip(both)", "SIDE", std::to_string(side));
  };
  const auto run = [&](const Pipeline& pipeline, int side, int64_t width, double k) {
    const Image input = noise({kU8, width, 40, 3}, 1);
    pipeline.set("k", k);
    EXPECT_TRUE(same_bits(pipeline.process(input), reference::evaluate({text(side), {{"k", k}}}, input).image));
  };
  const Pipeline pipeline(context, text(33));
  run(pipeline, 33, 50, 0);
  const auto before = footprint(context);
  const int64_t table_bytes = context.counter("table_bytes_uploaded");
  for (const double k : {1, 17, 6}) run(pipeline, 33, 50, k);
  EXPECT_EQ(footprint(context), before);
  EXPECT_EQ(context.counter("table_bytes_uploaded"), table_bytes);
  run(Pipeline(context, text(64)), 64, 81, 5);
  EXPECT_EQ(context.counter("compilations"), before.at("compilations"));
}

// A GPU changes its method where the ratio passes a whole number. The rows are wider than one block's share.
TEST_F(Geometry, ResizesAtRatiosRoundEachWholeNumber) {
  for (const Shape& shape : {Shape{kU8, 1200, 60, 3}, {kI16, 2400, 60, 1}, {kF32, 1200, 60, 2}}) {
    const Image image = harsh(shape, 1);
    for (const int rows : {2400, 61, 60, 59, 37, 31, 30, 29, 21, 20, 19, 16, 15, 14}) {
      if (is_sample() && rows % 30 != 1 && rows != 29) continue;
      const std::string size = std::to_string(rows > 61 ? 5 : shape.width * rows / 60) + ", " + std::to_string(rows);
      for (const char* method : {"linear", "area"}) {
        const std::string text = "resize(" + size + ", method=" + method + ")";
        EXPECT_TRUE(Trial(text, image).packed(shared_context())) << text;
      }
    }
    if (is_sample()) break;
  }
}

// One result covers more columns than a line of sums holds, or more rows than narrow sums can add up.
TEST_F(Geometry, AveragesLongRowsAndColumns) {
  EXPECT_TRUE(Trial("resize(2, 2, method=area)", noise({kU8, 9001, 5, 1}, 1)).on_views(shared_context(), 1));
  EXPECT_TRUE(Trial("resize(2, 1, method=area)", noise({kF64, 3001, 3, 3}, 1)).packed(shared_context()));
  if (is_sample()) return;
  for (const int64_t height : {32'768, 70'001})
    EXPECT_TRUE(Trial("resize(1, 1, method=area)", Image({kU16, 2, height, 1}, 65535)).packed(shared_context()));
}

// A GPU shares such rectangles among a block's threads, and must still add floats in order.
TEST_F(Geometry, AveragesTallAndWideRectangles) {
  for (const Shape& shape : {Shape{kU8, 1040, 301, 1}, {kF32, 331, 1100, 1}, {kI16, 267, 130, 3}, {kF64, 130, 67, 2}}) {
    const Image image = noise(shape, 1);
    for (const char* size : {"1, 1", "7, 2", "400, 1", "3, 40", "33, 4", "12, 9"}) {
      const Trial trial(std::string("resize(") + size + ", method=area)", image);
      EXPECT_TRUE(trial.packed(shared_context()));
      if (is_sample()) break;
      EXPECT_TRUE(trial.on_views(shared_context(), 1));
    }
    if (is_sample() && shape.type == kF32) break;
  }
}

// A GPU cuts sums of integers into strips and bands, and several blocks may add to one result.
TEST_F(Geometry, AveragesIntegersAtRandomSizes) {
  Random random(7);
  const auto side = [&](int64_t from) {
    const int whole = static_cast<int>(from);
    return random.pick(
        {1, random.between(1, 9), random.between(1, whole), random.between(whole, 2 * whole), whole / 2 + 1});
  };
  for (int round = 0; round < (is_sample() ? 3 : 90); ++round) {
    Shape shape{random.pick({kU8, kU16, kI16}), random.pick({512, 1024, random.between(1, 1400)}),
                random.between(1, 40), random.pick({1, 1, 2, 3, 4})};
    if (random.one_in(3)) std::swap(shape.width, shape.height);
    const std::string text = "resize(" + std::to_string(side(shape.width)) + ", " + std::to_string(side(shape.height)) +
                             random.pick({", method=area)", ", method=area)", ", method=area, type=f32)"});
    const Trial trial(text, harsh(shape, round));
    EXPECT_TRUE(random.one_in(3) ? trial.on_views(shared_context(), 1) : trial.packed(shared_context()));
  }
}

TEST_F(Geometry, AveragesLargeRectanglesAgainAndInStacks) {
  for (const char* text : {"resize(2, 1, method=area)", "bin(600, 130, method=sum)"}) {
    const ArrayTrial trial(text, {"tzyx", {kU8, 1201, 131, 1}, 2, 3});
    EXPECT_TRUE(trial.in_batches(shared_context(), {1, 2}));
    if (is_sample()) break;
  }
}

TEST_F(Geometry, KeepsAFlatImageFlat) {
  if (is_sample()) GTEST_SKIP() << "not in the sample";
  for (const Type type : {kU8, kU32, kF32, kF64}) {
    const double level = is_float(type) ? store(0.1, type) : info(type).highest;
    for (const char* text :
         {"resize(41, 97)", "resize(41, 97, method=area)", "bin(3, 7)", "affine([[0.3, 0.7, -9], [1.1, -0.2, 0.1]])"}) {
      const Image result = Pipeline(shared_context(), text).process(Image({type, 150, 43, 1}, level));
      EXPECT_TRUE(same_bits(result, Image(result.shape(), level))) << text;
    }
  }
}

TEST_F(Geometry, ReachesPast2To32Bytes) {
  if (is_sample() || !shared_context().is_gpu() || on_fake_gpu())
    GTEST_SKIP() << "takes 9 GB, so it runs only on a GPU";
  const Context context = fresh_context();
  const Shape shape{kU8, 65600, 65600, 1};
  const Image corner = noise({kU8, 300, 300, 1}, 1);
  const Buffer src(context, shape);
  const Buffer dst(context, shape);
  src.view(65300, 65300, 300, 300).upload(corner);
  for (const char* text : {"flip(both)", "affine([[-1, 0, 65599], [0, -1, 65599]])"}) {
    Pipeline(context, text).run(src, dst);
    EXPECT_TRUE(same_bits(dst.view(0, 0, 300, 300).download(), Trial("flip(both)", corner).expected())) << text;
  }
  Pipeline(context, "transpose").run(src, dst);
  EXPECT_TRUE(same_bits(dst.view(65300, 65300, 300, 300).download(), Trial("transpose", corner).expected()));
}

class GeometryAndKernels : public GpuTest {};

TEST_F(GeometryAndKernels, AKernelGetsAPartPacked) {
  const Image input = noise({kU8, 37, 41, 1}, 1);
  const Pipeline pipeline =
      with_kernels(context(), "crop(3, 5, 30, 20) | kernel(roll, [7]) | crop(1, 1, 9, 9)", {kRoll});
  const Image whole = rolled(Trial("crop(3, 5, 30, 20)", input).expected(), 7);
  EXPECT_TRUE(same_bits(pipeline.process(input), Trial("crop(1, 1, 9, 9)", whole).expected()));
}

}  // namespace
}  // namespace dwell::test
