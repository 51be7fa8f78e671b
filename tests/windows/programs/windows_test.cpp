// What the suite cannot check on Windows, or need not on Linux.
#include <windows.h>
#include <xmmintrin.h>

#include <clocale>
#include <fstream>
#include <set>

#include "suite/device.h"
#include "support/compare.h"
#include "support/data.h"
#include "windows/recording.h"

namespace dwell::test {
namespace {

constexpr std::array kTargets = {"avx3", "avx2", "sse4", "baseline"};

const Context& on_target(const char* target) { return shared_context("cpu", {{"DWELL_CPU_TARGET", target}}); }

TEST(Windows, EveryOperatorGivesTheBytesOfLinuxOnEveryTarget) {
  std::ifstream file(setting("DWELL_TEST_RECORDING"), std::ios::binary);
  std::set<std::string> played = {"kernel"};  // which needs a GPU
  int jobs = 0;
  for (; const std::optional<Recording> recording = read_recording(file); ++jobs) {
    const std::string& text = recording->job.text;
    if (!recording->outputs.empty()) played.insert(text.substr(0, text.find_first_of("( ")));
    for (const char* target : kTargets) {
      const std::map<std::string, Image> outputs = play(on_target(target), *recording);
      ASSERT_EQ(outputs.size(), recording->outputs.size()) << text << "\nwith DWELL_CPU_TARGET=" << target;
      for (const auto& [name, image] : recording->outputs) {
        EXPECT_TRUE(same_bits(outputs.at(name), image))
            << text << "\non " << describe(recording->input.shape()) << " with DWELL_CPU_TARGET=" << target;
      }
    }
  }
  RecordProperty("jobs", jobs);
  int32_t count = 0;
  check(dwell_operator_count(&count));
  for (int32_t i = 0; i < count; ++i) {
    const std::string name = read_text([&](auto... text) { return dwell_operator_info(i, "name", text...); });
    EXPECT_TRUE(played.contains(name)) << name << " was not recorded";
  }
}

TEST(Windows, EachTargetThatTheProcessorHasIsUsed) {
  std::set<std::string> names;
  for (const char* target : kTargets) names.insert(on_target(target).info("name"));
  const auto has = [](int feature) { return feature != 0 ? 1U : 0U; };
  EXPECT_EQ(names.size(), 1 + has(__builtin_cpu_supports("aes")) + has(__builtin_cpu_supports("avx2")) +
                              has(__builtin_cpu_supports("avx512bw")));
}

struct FloatMode {
  unsigned sse;
  uint16_t x87;

  bool operator==(const FloatMode&) const = default;

  static FloatMode now() {
    FloatMode mode{_mm_getcsr() & ~0x3fU, 0};
    asm volatile("fnstcw %0" : "=m"(mode.x87));
    return mode;
  }

  void set() const {
    _mm_setcsr(sse);
    asm volatile("fnclex; fldcw %0" : : "m"(x87));
  }
};

// Upward, with traps for invalid operations, division by zero and overflow. SSE flushes, and x87 keeps 24 bits.
constexpr FloatMode kOddMode{0xd940, 0x0872};

TEST(Windows, CallersFloatingPointModeChangesNothingAndIsKept) {
  const Image image = harsh({Type::kF64, 64, 20, 1}, 1);
  const Bytes src = to_bytes(image);
  const auto run = [&](const FloatMode& mode) {
    const FloatMode earlier = FloatMode::now();
    Bytes dst(src.size());
    mode.set();
    const Pipeline pipeline(on_target("baseline"), "map(v % v(1, 0) + round($half) + round(2.5) + v * 1e-310)");
    pipeline.set("half", 0.5);
    check(dwell_process(pipeline.id(), DWELL_F64, image.width(), image.height(), 1, src.data(), std::ssize(src), 0,
                        DWELL_F64, dst.data(), std::ssize(dst), 0));
    asm volatile("fwait");  // traps if dwell left an exception pending
    EXPECT_TRUE(FloatMode::now() == mode);
    earlier.set();
    return dst;
  };
  const Bytes in_odd_mode = run(kOddMode);
  EXPECT_TRUE(in_odd_mode == run(FloatMode::now()));
}

// The DLL shares msvcrt.dll, and so its locale, with this program.
TEST(Windows, DecimalCommaLocaleChangesNothing) {
  ASSERT_NE(std::setlocale(LC_ALL, "German_Germany"), nullptr);
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
  const Pipeline pipeline(shared_context(), "convert(f32, scale=1.5, offset=1234.25)");
  EXPECT_EQ(pipeline.process(Image({}, 1)).at(0, 0, 0), 1235.75);
  std::setlocale(LC_ALL, "C");
}

TEST(Windows, SettingsMadeBehindTheCLibrarysBackAreSeen) {
  SetEnvironmentVariableW(L"DWELL_CPU_TARGET", L"größe-日本");
  EXPECT_EQ(dwell_open("cpu", Handle().out()), DWELL_ERROR_ARGUMENT);
  EXPECT_NE(last_error().find("'größe-日本'"), std::string::npos) << last_error();
  SetEnvironmentVariableW(L"DWELL_CPU_TARGET", nullptr);
}

}  // namespace
}  // namespace dwell::test
