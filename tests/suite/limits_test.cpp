// Each limit of docs/limits.md is met and then passed.
#include <sstream>

#include "suite/kernel_fixture.h"
#include "suite/trial.h"
#include "support/feed.h"

namespace dwell::test {
namespace {

using enum Type;

// `count` copies of `form`, in which # is the copy's number.
std::string copies(const std::string& form, int64_t count, const std::string& between = "") {
  std::string text;
  for (int64_t i = 0; i < count; ++i) text += (i == 0 ? "" : between) + replaced(form, "#", std::to_string(i));
  return text;
}

// A sum of different neighbours, in brackets of a hundred. With the image and its border it has 2n + 1 operations.
std::string sum_of_neighbours(int64_t count) {
  std::string text = "map((";
  for (int64_t i = 0; i < count; ++i) {
    text += i == 0 ? "" : (i % 100 == 0 ? ") + (" : " + ");
    text += "v(" + std::to_string(i % 64) + ", " + std::to_string(i / 64 + 1) + ")";
  }
  return text + "))";
}

struct Attempt {
  std::string text;
  Shape input{kU8, 8, 8, 1};
  Shape bound = input;  // of each @buffer
};

enum class Extent { kRuns, kPlans };

// Takes the text as far as it may go. A GPU only plans, since compiling would take minutes.
dwell_status status_of(const Attempt& attempt, Extent extent) {
  const Context& context = shared_context();
  const Shape& in = attempt.input;
  try {
    const Pipeline pipeline(context, attempt.text);
    std::istringstream values(pipeline.info("values"));
    for (std::string name; values >> name;) pipeline.set(name, 1);
    std::istringstream inputs(pipeline.info("inputs"));
    for (std::string name; inputs >> name;) pipeline.bind(name, Buffer(context, attempt.bound));
    check(
        dwell_pipeline_explain(pipeline.id(), code(in.type), in.width, in.height, in.channels, 0, nullptr, 0, nullptr));
    if (extent == Extent::kRuns && !context.is_gpu())
      pipeline.run(Buffer(context, in), Buffer(context, pipeline.output_shape(in)));
  } catch (const AbiError& error) {
    return error.status();
  }
  return DWELL_OK;
}

struct Limit {
  const char* name;
  std::function<Attempt(int64_t)> with;
  int64_t most;
  const char* said;
  Extent extent = Extent::kRuns;
  int step = 1;  // to the next value that is wrong in no other way
  dwell_status status = DWELL_ERROR_PIPELINE;
};

void PrintTo(const Limit& limit, std::ostream* out) { *out << limit.name; }

// Text with the number in the place of N.
auto in_text(const std::string& form, const Shape& input = {kU8, 8, 8, 1}) {
  return [=](int64_t n) { return Attempt{replaced(form, "N", std::to_string(n)), input}; };
}

// Text with that many copies of `form` in the place of N.
auto copied(const std::string& whole, const std::string& form, const std::string& between,
            const Shape& input = {kU8, 8, 8, 1}) {
  return [=](int64_t n) { return Attempt{replaced(whole, "N", copies(form, n, between)), input}; };
}

auto of_height(const std::string& text, int64_t width) {
  return [=](int64_t n) { return Attempt{text, {kU8, width, n, 1}}; };
}

std::vector<Limit> image_limits() {
  using enum Extent;
  return {
      {"Side", of_height("identity", 1), 2'000'000'000, "2000000000", kPlans, 1, DWELL_ERROR_SHAPE},
      {"Pixels", of_height("identity", 1 << 26), 1 << 26, "larger than any memory", kPlans, 1, DWELL_ERROR_MEMORY},
      {"PixelsOfAResult", in_text("affine([[1, 0, 0], [0, 1, 0]], size=[67108864, N])"), 1 << 26,
       "larger than any memory", kPlans},
      {"MeasuredPixels", of_height("mean", 65537), 65535, "4294967295", kPlans},
      {"LabelledPixels", of_height("label", 65536), 32767, "2147483647", kPlans},
      {"ResizedFrom", of_height("resize(4, 4)", 1), 1 << 24, "16777216", kPlans},
      {"ResizedTo", in_text("resize(N, 1)"), 1 << 24, "16777216", kPlans},
      {"Bins", in_text("histogram(bins=N)"), 65536, "65536"},
      {"Objects", in_text("objects(limit=N)"), 1 << 24, "16777216", kPlans},
  };
}

Attempt calls_within_calls(int64_t levels) {
  std::string text = "define f1 { erode(3) }\n";
  for (int64_t i = 1; i < levels; ++i) text += "define f" + std::to_string(i + 1) + " { f" + std::to_string(i) + " }\n";
  return {text + "f" + std::to_string(levels)};
}

std::vector<Limit> text_limits() {
  using enum Extent;
  const auto nested = [](const std::string& whole, const char* opener, const char* inmost, const char* closer) {
    return [=](int64_t n) { return Attempt{replaced(whole, "N", copies(opener, n) + inmost + copies(closer, n))}; };
  };
  return {
      {"Bytes", [](int64_t n) { return Attempt{"identity" + std::string(n - 8, ' ')}; }, 1 << 20, "1 MiB"},
      {"Tokens", [](int64_t n) { return Attempt{"identity" + std::string(n - 1, ';')}; }, 1 << 18, "262144"},
      {"Brackets", nested("map(N)", "(", "v", ")"), 100, "100 levels"},
      {"Blocks", nested("N", "repeat(1) { ", "erode(3)", " }"), 100, "100 levels"},
      {"Chain", copied("map(vN)", " + v", ""), 500, "500 operations"},
      {"Operators", copied("N", "flip(both)", " | "), 1024, "1024 operators"},
      {"Definitions", copied("N; f0", "define f# { identity }", "; "), 1024, "1024 definitions"},
      {"Parameters", copied("define f(N) { identity }; identity", "a#", ", "), 64, "64 parameters"},
      {"Calls", calls_within_calls, 100, "100 levels"},
      {"Names", copied("N", "output a# = input", "; "), 1024, "1024 names", kPlans},
      {"Values", copied("lut([N])", "$a#", ", "), 1024, "1024 names"},
      {"ArgumentsOfMax", copied("map(max(N))", "v(#, 0)", ", "), 256, "256"},
      {"WrittenOut", copied("lut([N] * 2 + 1)", "0", ","), 80'000, "400000"},
      {"Rounds", in_text("repeat(N) { erode(3) }"), INT32_MAX, "2147483647", kPlans},
      {"NestedRounds", in_text("repeat(65536) { repeat(N) { erode(3) } }"), 32767, "2147483647", kPlans},
  };
}

std::vector<Limit> window_limits() {
  using enum Extent;
  const auto bound_taps = [](int64_t n) { return Attempt{"correlate(@taps)", {kU8, 2, 2, 1}, {kF32, 1024, n, 1}}; };
  return {
      {"Window", in_text("erode(N)"), 16385, "16385"},
      {"Offset", in_text("map(v(N, -N))"), 16385, "16385"},
      {"Bin", in_text("bin(N, 1)", {kU8, 16386, 1, 1}), 16385, "16385"},
      {"Gaussian", in_text("gaussian(3000, radius=N)"), 8192, "8192"},
      {"Taps", bound_taps, 1024, "1048576"},
      {"BoxOf32Bits", in_text("box_mean(1024, N)", {kI32, 8, 8, 1}), 1024, "1048576"},
      {"Median", in_text("median(N)"), 255, "255", kRuns, 2},
      {"Disc", in_text("erode(N, shape=disc)"), 511, "511", kRuns, 2},
      {"Bilateral", in_text("bilateral(40, 9, radius=N)"), 64, "64"},
      {"Patch", in_text("nl_means(9, patch=N)"), 15, "15", kRuns, 2},
      {"Search", in_text("nl_means(9, patch=1, search=N)"), 129, "129", kRuns, 2},
  };
}

std::vector<Limit> code_limits() {
  using enum Extent;
  const auto large_stages = [](int64_t n) { return Attempt{copies(sum_of_neighbours(1023), n, "|"), {kF32, 8, 8, 4}}; };
  return {
      {"StageOperations", [](int64_t n) { return Attempt{sum_of_neighbours(n)}; }, 4095, "8192 operations"},
      {"StageFunctions", copied("map(N)", "sin(v + #)", " + "), 256, "256 uses"},
      {"StageValues", copied("map(v + N)", "$a#", " + "), 256, "256 $ terms"},
      {"StageImages", copied("map(v + N)", "@a#", " + "), 31, "32 images"},
      {"Stages", copied("repeat(4) { N | erode(3) }", "flip(both)", " | "), 1021, "4096 stages"},
      {"Operations", large_stages, 32, "262144 operations", kPlans},
      {"Tables", copied("N", "gamma(2, white=4095) | flip(both)", " | ", {kU16, 8, 8, 1}), 32, "2097152 entries"},
  };
}

class EachLimit : public DeviceTestWith<Limit> {};

TEST_P(EachLimit, IsMetAndNotPassed) {
  if (is_sample()) GTEST_SKIP() << "not in the sample";
  const Limit& limit = GetParam();
  EXPECT_EQ(status_of(limit.with(limit.most), limit.extent), DWELL_OK) << last_error();
  EXPECT_TRUE(refused(status_of(limit.with(limit.most + limit.step), Extent::kPlans), limit.status, {limit.said}));
}

INSTANTIATE_TEST_SUITE_P(Images, EachLimit, testing::ValuesIn(image_limits()), kByName);
INSTANTIATE_TEST_SUITE_P(Text, EachLimit, testing::ValuesIn(text_limits()), kByName);
INSTANTIATE_TEST_SUITE_P(Windows, EachLimit, testing::ValuesIn(window_limits()), kByName);
INSTANTIATE_TEST_SUITE_P(Code, EachLimit, testing::ValuesIn(code_limits()), kByName);

class FeedLimits : public DeviceTest {};

TEST_F(FeedLimits, AreMetAndNotPassed) {
  const Pipeline pipeline(shared_context(), "identity");
  Handle feed;
  const auto create = [&](int32_t depth) {
    return dwell_feed_create(pipeline.id(), DWELL_U8, 8, 8, 1, depth, feed.out());
  };
  EXPECT_TRUE(refused(create(1025), DWELL_ERROR_ARGUMENT, {"1024"}));
  EXPECT_EQ(create(1024), DWELL_OK) << last_error();
}

class Multiplying : public DeviceTest {};

TEST_F(Multiplying, TextIsRefusedBeforeItGrows) {
  if (is_sample()) GTEST_SKIP() << "not in the sample";
  const std::string list = "[" + copies("1", 20'000, ",") + "]";
  const std::vector<std::pair<Attempt, const char*>> attempts = {
      {{"lut(" + list + copies(" * $a", 400) + ")"}, "400000"},
      {{"lut(" + list + " * max(" + copies("$a", 256, ",") + "))"}, "400000"},
      {{copies("gaussian(2700)", 1000, "|")}, "400000"},
      {{copies("box_mean(16385)", 1000, "|"), {kF32, 8, 8, 1}}, "2097152"},
      {{"repeat(4) {" + copies("open(511, shape=disc)", 1000, "|") + "}"}, "4096 stages"},
      {{"repeat(4) {" + copies("open(16385)", 1000, "|") + "}"}, "4096 stages"},
      {{copies("repeat(2) {", 40) + "identity" + copies("}", 40)}, "2147483647"},
      {{"repeat(4) { map(" + copies("max(" + copies("v", 256, ",") + ")", 200, "+") + ") }", {kF32, 8, 8, 4}},
       "262144 operations"},
      {{sum_of_neighbours(30'000), {kF32, 8, 8, 4}}, "8192 operations"},
  };
  for (const auto& [attempt, said] : attempts)
    EXPECT_TRUE(refused(status_of(attempt, Extent::kPlans), DWELL_ERROR_PIPELINE, {said}))
        << attempt.text.substr(0, 60);
}

TEST_F(Multiplying, NamesThatDoubleAreComputedOnce) {
  std::string text = "a0 = convert(f32)";
  for (int i = 0; i < 100; ++i)
    text +=
        replaced(replaced("; aNEW = aOLD | map(v / 4 + aOLD)", "NEW", std::to_string(i + 1)), "OLD", std::to_string(i));
  if (is_sample()) {
    EXPECT_EQ(status_of({text}, Extent::kPlans), DWELL_OK);
  } else {
    EXPECT_TRUE(Trial(text, noise({kU8, 9, 7, 1}, 1)).packed(shared_context()));
  }
}

TEST_F(Multiplying, NestedCountsAreCheckedWhenTheyAreSet) {
  const Pipeline pipeline(shared_context(), "repeat($n) { repeat($n) { repeat(2) { flip(both) } } }");
  const Buffer image(shared_context(), Shape{kU8, 8, 8, 3});
  EXPECT_TRUE(refused(dwell_pipeline_set(pipeline.id(), "n", 40'000), DWELL_ERROR_ARGUMENT, {"3200000000 times"}));
  pipeline.set("n", 2);
  EXPECT_EQ(dwell_run(pipeline.id(), image.id(), image.id()), DWELL_OK);
}

TEST_F(Multiplying, SizesBeyondTheDeviceTakeNoMemory) {
  const Context context = fresh_context();
  const Buffer image(context, Shape{kU8, 8, 8, 1});
  const int64_t allocations = context.counter("driver_allocations");
  const Pipeline pipeline(context, "resize(16777216, 16777216, method=area) | resize(8, 8)");
  EXPECT_TRUE(refused(dwell_run(pipeline.id(), image.id(), image.id()), DWELL_ERROR_MEMORY, {"the device has"}));
  Handle feed;
  const Pipeline copy(context, "identity");
  EXPECT_TRUE(refused(dwell_feed_create(copy.id(), DWELL_F64, 30'000, 30'000, 1, 1024, feed.out()), DWELL_ERROR_MEMORY,
                      {"smaller depth"}));
  EXPECT_EQ(context.counter("driver_allocations"), allocations);
}

}  // namespace
}  // namespace dwell::test
