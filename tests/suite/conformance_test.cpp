// dwell against the reference, byte for byte.
#include <array>
#include <map>
#include <set>

#include "suite/cases.h"
#include "suite/device.h"
#include "suite/trial.h"
#include "support/compare.h"
#include "support/data.h"

namespace dwell::test {
namespace {

struct Size {
  int64_t width;
  int64_t height;
};

// All edge, and smaller than most windows.
constexpr std::array<Size, 11> kTiny = {
    {{1, 1}, {2, 1}, {1, 2}, {2, 2}, {3, 3}, {1, 37}, {41, 1}, {5, 4}, {7, 9}, {32, 16}, {33, 17}}};
// Wide enough for a GPU strip.
constexpr std::array<Size, 3> kMedium = {{{150, 40}, {290, 21}, {192, 27}}};
// Several strips across or down, on the CPU too; rows aligned and not.
constexpr std::array<Size, 5> kLarge = {{{641, 103}, {1153, 41}, {1280, 36}, {256, 131}, {607, 70}}};

template <size_t N>
Shape sized(Shape shape, const std::array<Size, N>& sizes, int turn) {
  shape.width = sizes.at(turn % N).width;
  shape.height = sizes.at(turn % N).height;
  return shape;
}

std::vector<std::string> with_each_border(const Case& item) {
  if (item.text.find("BORDER") == std::string::npos) return {item.text};
  using enum MoreBorders;
  std::vector<std::string> texts = {"clamp", "mirror", "symmetric"};
  if (item.more_borders == kWrap || item.more_borders == kBoth) texts.emplace_back("wrap");
  if (item.more_borders == kConstant || item.more_borders == kBoth) texts.emplace_back("constant, value=$fill");
  for (std::string& text : texts) text = replaced(item.text, "BORDER", "border=" + text);
  return texts;
}

// Each instruction set has code of its own. On a machine that lacks one, the next below it runs again.
void expect_on_every_cpu_target(const Trial& trial) {
  if (shared_context().is_gpu()) return;
  for (const char* target : {"avx3", "avx2", "sse4", "baseline"}) {
    EXPECT_TRUE(trial.packed(shared_context("cpu", {{"DWELL_CPU_TARGET", target}, {"DWELL_THREADS", "1"}})))
        << "with DWELL_CPU_TARGET=" << target;
  }
}

void expect_in_any_memory(const Trial& trial, const Case& item) {
  const Context& context = shared_context();
  // Only single bytes can start at all 16 alignments; other cases share the offsets out among themselves.
  const int step = item.shape.type == Type::kU8 && item.shape.channels == 1 && !is_sample() ? 1 : 5;
  for (int offset = item.turn % step; offset < 16; offset += step) ASSERT_TRUE(trial.on_views(context, offset));
  if (!trial.keeps_shape()) return;
  ASSERT_TRUE(trial.overlapping(context, 0, 0));
  ASSERT_TRUE(trial.overlapping(context, item.turn % 2 == 0 ? 3 : -1, item.turn % 3 - 1));
}

// The first word, or the first after the images that the text names for it.
std::string operator_of(const Case& item) {
  std::string text = item.text;
  const auto first_word = [&] { return text.substr(0, text.find_first_of("( ")); };
  while (text.starts_with(first_word() + " = ")) text.erase(0, text.find("; ") + 2);
  return first_word();
}

class Conformance : public DeviceTestWith<Case> {};

TEST_P(Conformance, MatchesTheReference) {
  const Case& item = GetParam();
  const std::vector<std::string> texts = with_each_border(item);
  Random random(seed_from(item.name));
  const auto trial_on = [&](const std::string& text, const Shape& shape) {
    const uint64_t seed = random.next();
    Image input = harsh(shape, seed);
    Job job = item.fit ? item.fit(text, input, seed) : make_job(text, shape, seed);
    return Trial(std::move(job), std::move(input));
  };
  // The borders share out the tiny sizes, and one of them also gets the costly checks.
  const int count = static_cast<int>(texts.size());
  for (int i = 0; i < std::ssize(kTiny); ++i) {
    const std::string& text = texts[(i + item.turn) % count];
    ASSERT_TRUE(trial_on(text, sized(item.shape, kTiny, i)).packed(shared_context()));
  }
  for (int i = 0; i < count; ++i) {
    const Trial trial = trial_on(texts[i], sized(item.shape, kMedium, item.turn + i));
    ASSERT_TRUE(trial.packed(shared_context()));
    if (i != item.turn % count) continue;
    expect_in_any_memory(trial, item);
    expect_on_every_cpu_target(trial);
  }
  if (is_sample()) return;
  EXPECT_TRUE(trial_on(random.pick(texts), sized(item.shape, kLarge, item.turn)).packed(shared_context()));
}

INSTANTIATE_TEST_SUITE_P(Operators, Conformance, testing::ValuesIn(operator_cases()), kByName);
INSTANTIATE_TEST_SUITE_P(Families, Conformance, testing::ValuesIn(family_cases()), kByName);
INSTANTIATE_TEST_SUITE_P(Features, Conformance, testing::ValuesIn(feature_cases()), kByName);

class LargeConformance : public DeviceTestWith<Case> {};

TEST_P(LargeConformance, MatchesTheReference) {
  const Case& item = GetParam();
  const std::vector<std::string> texts = with_each_border(item);
  const Shape tiny{item.shape.type, 5, 3, item.shape.channels};
  uint64_t seed = seed_from(item.name);
  for (const std::string& text : texts) {
    ++seed;
    // One NaN would swamp a wide sum, so most of these get plain noise.
    const Trial trial(
        text, text.find("symmetric") == std::string::npos ? noise(item.shape, seed) : harsh(item.shape, seed), seed);
    ASSERT_TRUE(trial.packed(shared_context()));
    ASSERT_TRUE(Trial(text, harsh(tiny, seed), seed).packed(shared_context()));
    if (text != texts.front()) continue;
    ASSERT_TRUE(trial.on_views(shared_context(), static_cast<int>(seed % 16)));
    if (trial.keeps_shape()) {
      ASSERT_TRUE(trial.overlapping(shared_context(), 0, 0));
    }
    // Without a fused multiply-add in hardware, the largest images would take seconds.
    if (sample_count(item.shape) < 30000) expect_on_every_cpu_target(trial);
  }
}

INSTANTIATE_TEST_SUITE_P(Large, LargeConformance, testing::ValuesIn(large_cases()), kByName);

class Operators : public DeviceTest {};

TEST_F(Operators, AreAllInTheMatrix) {
  // The reference cannot run CUDA, so kernel_stage_test.cpp checks that operator against plain loops.
  std::set<std::string> tested = {"kernel"};
  for (const std::vector<Case>& cases : {operator_cases(), family_cases()}) {
    for (const Case& item : cases) tested.insert(operator_of(item));
  }
  std::set<std::string> listed;
  int32_t count = 0;
  check(dwell_operator_count(&count));
  for (int32_t i = 0; i < count; ++i) {
    listed.insert(read_text([&](auto... text) { return dwell_operator_info(i, "name", text...); }));
  }
  EXPECT_EQ(listed, tested);
}

#ifdef __x86_64__
// Without this, the comparisons on each target could all be running the same code.
TEST_F(Operators, RunOnTheCpuTargetThatIsAskedFor) {
  if (!__builtin_cpu_supports("avx2")) GTEST_SKIP() << "this CPU has few targets";
  std::set<std::string> names;
  for (const char* target : {"avx2", "sse4", "baseline"}) {
    names.insert(Context("cpu", {{"DWELL_CPU_TARGET", target}}).info("name"));
  }
  EXPECT_EQ(names.size(), 3U);
}
#endif

TEST_F(Operators, AveragesKeepAFlatImageFlat) {
  if (is_sample()) GTEST_SKIP() << "not in the sample";
  for (const Type type : {Type::kU8, Type::kU16}) {
    for (const char* text :
         {"gaussian(0.9)", "gaussian(250)", "box_mean(3, 4)", "box_mean(101)", "separable([1, 1, 1] / 3)",
          "correlate([[1, 2, 1], [2, 3, 2]] / 11)", "unsharp(250, amount=3)", "bilateral(3, 10)",
          "nl_means(10, search=7)", "demosaic(rggb) | gray", "demosaic(grbg, method=malvar)", "resize(41, 97)",
          "resize(41, 97, method=area)", "bin(3, 7)", "affine([[0.3, 0.7, -9], [1.1, -0.2, 0.1]])", "mean",
          "running_mean", "running_mean(weight=0.1)"}) {
      for (const double level : {1.0, 127.0, info(type).highest}) {
        const Pipeline pipeline(shared_context(), text);
        for (int frame = 0; frame < 3; ++frame) {
          const Image result = pipeline.process(Image({type, 150, 40, 1}, level));
          EXPECT_TRUE(same_bits(result, Image(result.shape(), level))) << text << " on " << info(type).name;
        }
      }
    }
  }
}

// Each operator's case with the smallest pixel, since single bytes can start at every alignment.
std::vector<Case> one_case_each() {
  std::map<std::string, Case> chosen;
  for (const std::vector<Case>& cases : {operator_cases(), family_cases()}) {
    for (Case item : cases) {
      item.name = operator_of(item);
      item.text = with_each_border(item).front();
      const auto [entry, added] = chosen.try_emplace(item.name, item);
      if (row_bytes(item.shape) < row_bytes(entry->second.shape)) entry->second = item;
    }
  }
  std::vector<Case> all;
  all.reserve(chosen.size());
  for (const auto& entry : chosen) all.push_back(entry.second);
  return all;
}

class EveryOperator : public DeviceTestWith<Case> {
 protected:
  struct Task {
    Job job;
    Image input;

    [[nodiscard]] Trial trial() const { return {job, input}; }

    [[nodiscard]] Pipeline pipeline(const Context& context) const {
      Pipeline made(context, job.text);
      for (const auto& [name, value] : job.values) made.set(name, value);
      for (const auto& [name, image] : job.inputs) made.bind(name, Buffer(context, image));
      return made;
    }
  };

  static Task task(int64_t width, int64_t height) {
    const Case& item = GetParam();
    const uint64_t seed = seed_from(item.name) + width;
    Image input = noise({item.shape.type, width, height, item.shape.channels}, seed);
    Job job = item.fit ? item.fit(item.text, input, seed) : make_job(item.text, input.shape(), seed);
    return {std::move(job), std::move(input)};
  }
};

TEST_P(EveryOperator, TakesViewsAtEveryOffsetWithOddStrides) {
  if (is_sample()) GTEST_SKIP() << "the sample has some offsets of each";
  const Trial trial = task(290, 21).trial();
  for (int offset = 0; offset < 16; ++offset) ASSERT_TRUE(trial.on_views(shared_context(), offset));
}

TEST_P(EveryOperator, MayOverwriteItsSource) {
  const Task own = is_sample() ? task(41, 9) : task(290, 67);
  const Trial trial = own.trial();
  const Shape& from = own.input.shape();
  const Shape& to = trial.expected().shape();
  if (from.type == to.type && from.channels == to.channels) {
    for (const auto& [dx, dy] : {std::pair{0, 0}, {3, -1}, {-1, 1}})
      ASSERT_TRUE(trial.overlapping(shared_context(), dx, dy));
  }
  // In host memory, images of any two types can overlap.
  const Bytes source = to_bytes(own.input);
  for (const auto& [src, dst] : {std::pair{0, 0}, {0, 8}, {8, 0}}) {
    Bytes memory(8 + std::max(byte_count(from), byte_count(to)));
    std::copy(source.begin(), source.end(), &memory[src]);
    check(dwell_process(own.pipeline(shared_context()).id(), code(from.type), from.width, from.height, from.channels,
                        &memory[src], byte_count(from), 0, code(to.type), &memory[dst], byte_count(to), 0));
    const Bytes result(memory.begin() + dst, memory.begin() + dst + byte_count(to));
    ASSERT_TRUE(same_bits(from_bytes(to, result), trial.expected())) << "from byte " << src << " to byte " << dst;
  }
}

// The limit that this is about is a GPU's. The reference is slow, so the CPU is usually tried only just past it.
TEST_P(EveryOperator, TakesAnImageTallerThanAGrid) {
  if (is_sample()) GTEST_SKIP() << "not in the sample";
  const bool whole = shared_context().is_gpu() || setting("DWELL_TEST_EXTREMES") == "1";
  EXPECT_TRUE(task(3, whole ? 600'000 : 66'000).trial().packed(shared_context()));
}

TEST_P(EveryOperator, CompilesNothingForOtherSizesAndValues) {
  if (!shared_context().is_gpu()) GTEST_SKIP() << "the CPU compiles nothing";
  const Context context(device(), {{"DWELL_CACHE_BYTES", "0"}});  // what came from the cache would not be counted
  const auto compilations_after = [&](const Task& own) {
    std::ignore = own.pipeline(context).process(own.input);
    return context.counter("compilations");
  };
  const int64_t first = compilations_after(task(41, 9));
  EXPECT_GT(first, 0);
  for (const Size& size : {Size{2, 3}, Size{7, 33}, Size{150, 8}})
    EXPECT_EQ(compilations_after(task(size.width, size.height)), first) << size.width << "x" << size.height;
}

INSTANTIATE_TEST_SUITE_P(Each, EveryOperator, testing::ValuesIn(one_case_each()), kByName);

}  // namespace
}  // namespace dwell::test
