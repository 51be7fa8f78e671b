// Geometry fuses with the stages round it, and that changes no byte.
#include <gmock/gmock.h>

#include "suite/array_trial.h"
#include "suite/device.h"
#include "suite/jobs.h"

namespace dwell::test {
namespace {

using enum Type;

// Writes a pipeline that is valid for one shape.
class GeometryWriter {
 public:
  explicit GeometryWriter(uint64_t seed) : random_(seed) {
    const std::string axes = random_.pick({"yxc", "yxc", "yxc", "tyxc", "tcyx", "zyxc"});
    const Type type = random_.one_in(2) ? kU8 : random_.pick(reference::kTypes);
    width_ = random_.one_in(4) ? random_.between(1, 9) : random_.between(10, axes == "yxc" ? 330 : 70);
    height_ = random_.one_in(4) ? random_.between(1, 5) : random_.between(6, 40);
    channels_ = random_.pick({1, 1, 1, 2, 3, 3, 4, 5});
    input = {axes, {type, width_, height_, channels_}, axes[0] == 'z' ? 3 : 1, axes[0] == 't' ? 3 : 1};
    const bool gathers = !random_.one_in(3);
    for (int count = random_.between(2, 6); count > 0; --count) {
      const int kind = random_.between(0, 9);
      const std::string next = kind < 3 ? regular()
                                        : (kind < 6 ? (gathers ? gathering() : (kind < 5 ? regular() : window()))
                                                    : (kind < 8 ? arithmetic() : window()));
      text += (text.empty() ? "" : " | ") + next;
      if (count > 1 && random_.one_in(12)) name_so_far("output ");
    }
    if (random_.one_in(6)) text += random_.pick({" | maximum", " | convert(u8) | sum", " | map(v[0] > 99) | centroid"});
    text = statements_ + text;
  }

  std::string text;
  ArrayShape input;

 private:
  static std::string numbers(std::initializer_list<int> all) {
    std::string list;
    for (const int one : all) list += (list.empty() ? "" : ", ") + std::to_string(one);
    return list;
  }

  std::string name_so_far(const std::string& prefix = "") {
    const std::string name = "n" + std::to_string(statements_.size());
    statements_ += prefix + name + " = " + (text.empty() ? "identity" : text) + "; ";
    return text = name;
  }

  std::string border() {
    return std::string("border=") +
           random_.pick({"clamp", "mirror", "symmetric", "wrap", "constant", "constant, value=9"});
  }

  std::string method() { return random_.one_in(3) ? "method=nearest" : "method=linear"; }

  std::string flip() { return std::string("flip(") + random_.pick({"horizontal", "vertical", "both"}) + ")"; }

  std::string regular() {
    const int kind = random_.between(0, 5);
    if (kind < 2) return flip();
    if (kind == 2) {
      const int x = random_.between(0, (width_ - 1) / 3);
      const int y = random_.between(0, (height_ - 1) / 3);
      width_ -= x + random_.between(0, (width_ - 1) / 3);
      height_ -= y + random_.between(0, (height_ - 1) / 3);
      return "crop(" + numbers({x, y, width_, height_}) + ")";
    }
    const int across = std::min(random_.pick({1, 2, 2, 2, 3, 4}), width_);
    const int down = std::min(random_.pick({1, 2, 2, 2, 3, 4}), height_);
    width_ /= across;
    height_ /= down;
    return "bin(" + numbers({across, down}) + random_.pick({"", "", ", method=sum, type=f32", ", type=u16"}) + ")";
  }

  std::string gathering() {
    const int kind = random_.between(0, 7);
    if (kind < 2) {
      width_ = random_.between(1, 200);
      height_ = random_.between(1, 40);
      return "resize(" + numbers({width_, height_}) + ", " + method() + ")";
    }
    if (kind < 4) {
      const int across = random_.between(0, 11);
      const int top = random_.between(0, 7);
      width_ += 2 * across;
      height_ += top;
      return "pad(" + numbers({across, 0}) + ", top=" + numbers({top}) + ", " + border() + ")";
    }
    if (kind == 4) return "affine([[0.9, $gain / 4, -2.5], [-0.2, $gain, 1]], " + method() + ", " + border() + ")";
    const std::string own = name_so_far();
    if (kind == 5) {
      statements_ += own + "_xy = " + own + " | map([x * 1.25 - y / 3, y + v[0] / 100]); ";
      return "remap(" + own + "_xy, " + method() + ", " + border() + ")";
    }
    if (kind == 6 && width_ > 2 && height_ > 1) {
      statements_ += own + "_at = " + own + " | crop(0, 0, 1, 1) | map(v[0] > 50); ";
      width_ -= 2;
      --height_;
      return "crop(" + own + "_at + 1, " + own + "_at, " + numbers({width_, height_}) + ")";
    }
    statements_ += own + "_other = " + own + " | " + flip() + "; ";
    const char* axis = random_.pick({"x", "y", channels_ < 4 ? "c" : "x"});
    (*axis == 'x' ? width_ : (*axis == 'y' ? height_ : channels_)) *= 2;
    return "join(" + own + "_other, axis=" + axis + ")";
  }

  // By an image of the same size that took another way.
  std::string lessened() {
    const std::string own = name_so_far();
    return flip() + " | map(v - " + own + " / 2)";
  }

  std::string arithmetic() {
    if (random_.one_in(6)) return lessened();
    if (random_.one_in(8)) return random_.pick({"running_max", "previous"});
    return random_.pick({"map(v * $gain + 3, type=u8)", "map(v / 3 + c)", "map(v + x * 2 - y, type=i16)",
                         "map(v + width - height * 2, type=u16)", "convert(f64)", "convert(f16)",
                         "map(v > 100 ? v : y)"});
  }

  std::string window() {
    if (channels_ == 1 && std::min(width_, height_) > 1 && random_.one_in(3)) {
      channels_ = 3;
      return "demosaic(grbg)";
    }
    if (random_.one_in(8))
      return "repeat(7) { " + flip() +
             random_.pick({"", " | dilate(2, 1)", " | pad(left=1) | crop(0, 0, width - 1, height)"}) + " }";
    if (input.depth > 1 && random_.one_in(2))
      return random_.pick({"erode(1, z=3, ", "dilate(1, z=41, "}) + border() + ")";
    return random_.pick({"gaussian(0.7, ", "erode(71, 1, ", "median(7, ", "erode(3, 2, ", "map(v(1, -2) + v, ",
                         "median(3, ", "dilate(1, 13, ", "convert(u8) | box_mean(9, "}) +
           border() + ")";
  }

  Random random_;
  std::string statements_;
  int width_;
  int height_;
  int channels_;
};

// The CPU compiles nothing, so it can afford many more.
auto geometry_seeds() {
  const int first = std::stoi(setting("DWELL_TEST_SEED", "1"));
  const char* full = device() == "cpu" ? "300" : "20";
  return testing::Range(first, first + std::stoi(setting("DWELL_TEST_RANDOM_COUNT", is_sample() ? "1" : full)));
}

class RandomGeometry : public DeviceTestWith<int> {};

TEST_P(RandomGeometry, AgreesEverywhere) {
  const int seed = GetParam();
  const GeometryWriter writer(seed);
  const ArrayTrial trial(writer.text, writer.input, seed);
  ASSERT_TRUE(trial.on_device(shared_context()));
  EXPECT_TRUE(trial.on_device(shared_context(), Spacing::kPart));
  EXPECT_TRUE(trial.in_place(shared_context()));
  if (!shared_context().is_gpu()) {
    EXPECT_TRUE(trial.in_batches(shared_context(), {1, 2}));
  }
  EXPECT_TRUE(trial.from_host(shared_context(device(), {{"DWELL_PIECE_BYTES", "1024"}, {"DWELL_THREADS", "2"}})));
  if (!shared_context().is_gpu() || seed % 4 == 0) {
    EXPECT_TRUE(trial.on_device(shared_context(device(), {{"DWELL_FUSE", "0"}}))) << "unfused";
  }
  const char* target = Random(seed).pick({"avx2", "sse4", "baseline"});
  EXPECT_TRUE(trial.on_device(shared_context("cpu", {{"DWELL_CPU_TARGET", target}, {"DWELL_THREADS", "5"}}))) << target;
}

INSTANTIATE_TEST_SUITE_P(Seeded, RandomGeometry, geometry_seeds(),
                         [](const auto& test) { return "seed_" + std::to_string(test.param); });

struct Chain {
  const char* name;
  const char* text;
  int channels;
};

void PrintTo(const Chain& chain, std::ostream* out) { *out << chain.name; }

constexpr const char* kForNetwork =
    "resize(64, 64) | map((v / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225], type=f16)";

std::vector<Chain> chains() {
  std::vector<Chain> all{
      {"camera", "demosaic(rggb) | flip(horizontal) | gamma(2.2) | bin(2)", 1},
      {"letterbox", "resize(64, 36) | pad(size=[64, 64], value=[114, 100, 90]) | map(v / 255, type=f16)", 3},
      {"network", kForNetwork, 3},
      {"bins_of_arithmetic", "map(sqrt(v)) | flip(vertical) | bin(3, 2) | threshold(9)", 1},
      {"cropped_arithmetic", "map(v - @dark) | map(sqrt(abs(v))) | crop($n, 3, 90, 20) | gaussian(1)", 1},
      {"window_after_flip", "flip(both) | gaussian(1)", 1},
      {"window_after_pad", "pad(5, border=mirror) | erode(3)", 1},
      {"side_by_side", "dark = map(255 - v, type=u8); join(dark, axis=x) | map(v / 2)", 1},
      {"warp_then_arithmetic", "affine([[0.9, 0.1, 2], [-0.1, 0.9, 3]], border=constant, type=f32) | map(v - input)",
       1},
      {"computed_map", "xy = map([x + y / 8, y * 0.9]); remap(xy)", 1},
      {"tiled_picture", "resize(20, 9, method=nearest) | pad(30, border=wrap)", 3},
      {"bound_place", "crop(@dot > 0, 2, 50, 20) | map(v * 2)", 1},
  };
  if (is_sample()) all.resize(2);
  return all;
}

class GeometryChain : public DeviceTestWith<Chain> {};

TEST_P(GeometryChain, IsOneLaunch) {
  const ArrayTrial trial(GetParam().text, {"yxc", {kU8, 300, 44, GetParam().channels}});
  const int64_t before = shared_context().counter("launches");
  EXPECT_TRUE(trial.on_device(shared_context()));
  EXPECT_EQ(shared_context().counter("launches") - before, 1);
}

INSTANTIATE_TEST_SUITE_P(Chains, GeometryChain, testing::ValuesIn(chains()), kByName);

class GeometryOfArrays : public DeviceTest {
 protected:
  static Array processed(const Pipeline& pipeline, const Array& input, const std::string& axes,
                         const std::string& order) {
    ArrayMemory src(input, axes);
    ArrayMemory dst(filled(prepare(pipeline, src.shape(), order), noise, 0), order);
    const dwell_buffer from = src.move_to(shared_context());
    const dwell_buffer to = dst.move_to(shared_context());
    launches = -shared_context().counter("launches");
    check(dwell_run(pipeline.id(), from, to));
    launches += shared_context().counter("launches");
    return dst.array();
  }

  static inline int64_t launches = 0;
};

TEST_F(GeometryOfArrays, ABatchBecomesPlanesInOneLaunch) {
  const Array frames = filled({"tyxc", {kU8, 192, 108, 3}, 1, 3}, noise, 1);
  EXPECT_TRUE(same_bits(processed(Pipeline(shared_context(), kForNetwork), frames, "tyxc", "tcyx"),
                        reference::evaluate(reference::ArrayJob{kForNetwork}, frames).array));
  EXPECT_EQ(launches, 1);
}

TEST_F(GeometryOfArrays, JoinsSlices) {
  for (const int channels : {1, 3, 6}) {
    const Array frames = filled({"tzyxc", {kU16, 21, 5, channels}, 3, 2}, noise, 1);
    const Array cover = filled({"zyxc", {kU8, 21, 5, channels}, 2}, noise, 2);
    const Pipeline pipeline(shared_context(), "join([@cover, input], axis=z, type=u16)");
    ArrayMemory bound(cover, "zyxc");
    check(dwell_pipeline_bind(pipeline.id(), "cover", bound.move_to(shared_context())));
    Array expected = frames;
    for (size_t t = 0; t < frames.size(); ++t) {
      for (const Image& slice : cover[0].slices) expected[t].slices.push_back(slice.stored(kU16));
      for (const Image& slice : frames[t].slices) expected[t].slices.push_back(slice);
    }
    EXPECT_TRUE(same_bits(processed(pipeline, frames, "tzyxc", "tczyx"), expected));
  }
}

TEST_F(GeometryOfArrays, EachFrameHasItsOwnPlaceAndEachPlaneItsValue) {
  for (const char* text : {"at = crop(0, 0, 1, 1) | map(v[5] / 64); crop(at, 4 - at, 9, 3)",
                           "level = mean; pad(2, value=[1, 2, level[0], 4, $fill, 6])",
                           "m = map(v[1] / 200) | crop(1, 1, 3, 2); affine(m, border=wrap)"})
    EXPECT_TRUE(ArrayTrial(text, {"tcyx", {kU8, 21, 7, 6}, 1, 3}).on_device(shared_context()));
  EXPECT_TRUE(
      ArrayTrial("pad(4, border=symmetric) | join(input, x) | resize(scale=0.7)", {"tx", {kI16, 33, 1, 1}, 1, 5})
          .on_device(shared_context()));
}

}  // namespace
}  // namespace dwell::test
