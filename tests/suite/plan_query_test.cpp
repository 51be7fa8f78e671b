// What a plan tells as data, and unbinding.
#include <array>
#include <tuple>

#include "suite/kernel_fixture.h"

namespace dwell::test {
namespace {

using testing::FieldsAre;
using testing::HasSubstr;
using testing::Pair;

// No device holds it.
constexpr std::array<int64_t, 3> kHugeVolume{100'000, 60'000, 50'000};

std::tuple<int64_t, int64_t, std::string> planned_reach(const Pipeline& pipeline, const char* axis) {
  int64_t before = 0;
  int64_t after = 0;
  const std::string cause = read_text([&](char* text, int64_t text_bytes, int64_t* out_bytes) {
    return dwell_pipeline_plan_reach(pipeline.id(), DWELL_U8, "zyx", kHugeVolume.data(), 3, axis, &before, &after, text,
                                     text_bytes, out_bytes);
  });
  return {before, after, cause};
}

// By pixel, and as a whole.
std::pair<int32_t, int32_t> planned_reading(const Pipeline& pipeline, const char* name, const char* axis) {
  std::pair<int32_t, int32_t> found;
  check(dwell_pipeline_plan_input(pipeline.id(), DWELL_U8, "zyx", kHugeVolume.data(), 3, name, axis, &found.first,
                                  &found.second));
  return found;
}

class PlanQuery : public DeviceTest {};

TEST_F(PlanQuery, TellsAShapeWithoutCompilingOrMemory) {
  const Context context = fresh_context();
  const Pipeline pipeline(context, "output top = maximum; demosaic(rggb) | flip(horizontal)");
  const auto planned = [&](const char* output, const char* order) {
    int32_t type = 0;
    int32_t aligned = 0;
    std::array<char, DWELL_MAX_AXES + 1> axes{};
    std::array<int64_t, DWELL_MAX_AXES> extents{};
    check(dwell_pipeline_plan_output(pipeline.id(), DWELL_U16, "zyx", kHugeVolume.data(), 3, order, output, &type,
                                     axes.data(), axes.size(), extents.data(), extents.size(), &aligned));
    return std::tuple(type, std::string(axes.data()), extents, aligned);
  };
  using Extents = std::array<int64_t, DWELL_MAX_AXES>;
  EXPECT_THAT(planned("", nullptr), FieldsAre(DWELL_U16, "zyxc", Extents{100'000, 60'000, 50'000, 3}, 0b0011));
  EXPECT_THAT(planned("", "cxyz"), FieldsAre(DWELL_U16, "cxyz", Extents{3, 50'000, 60'000, 100'000}, 0b1100));
  EXPECT_THAT(planned("top", "cxyz"), FieldsAre(DWELL_U16, "zyx", Extents{100'000, 1, 1}, 0b001));
  EXPECT_EQ(context.counter("compilations"), 0);
  EXPECT_EQ(context.counter("bytes_reserved"), 0);
}

TEST_F(PlanQuery, TellsTheReachAlongEachAxis) {
  const Pipeline windows(shared_context(),
                         "output side = box_mean(5, 1); repeat(3) { map(v(1, -2, 1), type=u8) } | median(3)");
  EXPECT_THAT(planned_reach(windows, "x"), FieldsAre(2, 4, ""));
  EXPECT_THAT(planned_reach(windows, "y"), FieldsAre(7, 1, ""));
  EXPECT_THAT(planned_reach(windows, "z"), FieldsAre(0, 3, ""));

  const Pipeline ramp(shared_context(), "map(v + x)");
  EXPECT_THAT(planned_reach(ramp, "x"), FieldsAre(-1, -1, HasSubstr("map goes by position")));
  EXPECT_THAT(planned_reach(ramp, "y"), FieldsAre(0, 0, ""));
  EXPECT_THAT(planned_reach(Pipeline(shared_context(), "mean"), "z"), FieldsAre(0, 0, ""));
  EXPECT_THAT(planned_reach(Pipeline(shared_context(), "previous"), "t"), FieldsAre(-1, -1, HasSubstr("previous")));
  const auto try_axis = [&](const char* axis) {
    return dwell_pipeline_plan_reach(ramp.id(), DWELL_U8, "zyx", kHugeVolume.data(), 3, axis, nullptr, nullptr, nullptr,
                                     0, nullptr);
  };
  EXPECT_EQ(try_axis("x"), DWELL_OK);
  for (const char* axis : {"c", "yx", ""}) EXPECT_TRUE(refused(try_axis(axis), DWELL_ERROR_ARGUMENT, {"t, z, y or x"}));
}

TEST_F(PlanQuery, TellsHowEachInputIsReadWhichNeedOnlyBeDeclared) {
  const Pipeline pipeline(shared_context(), "map(v - @dark) | correlate(@taps)");
  pipeline.bind("taps", Buffer(shared_context(), Shape{Type::kF32, 3, 5, 1}));
  EXPECT_THROW(planned_reach(pipeline, "x"), AbiError);
  check(dwell_pipeline_declare_input(pipeline.id(), "dark", DWELL_U8, "zyx", kHugeVolume.data(), 3));
  EXPECT_THAT(planned_reading(pipeline, "dark", "x"), Pair(1, 0));
  EXPECT_THAT(planned_reading(pipeline, "dark", "z"), Pair(1, 0));
  EXPECT_THAT(planned_reading(pipeline, "taps", "y"), Pair(0, 1));
  EXPECT_THAT(planned_reach(pipeline, "y"), FieldsAre(2, 2, ""));

  const Buffer image(shared_context(), Shape{Type::kF32, 8, 8, 1});
  EXPECT_TRUE(refused(dwell_run(pipeline.id(), image.id(), image.id()), DWELL_ERROR_UNSET, {"@dark"}));
  check(dwell_pipeline_bind(pipeline.id(), "dark", 0));
  EXPECT_THROW(planned_reach(pipeline, "x"), AbiError);
}

TEST_F(PlanQuery, UnbindingAnInputGivesItsMemoryBack) {
  const Context context = fresh_context();
  const Pipeline pipeline(context, "map(v - @dark)");
  const Shape shape{Type::kF32, 8, 8, 1};
  const Buffer image(context, shape);
  const int64_t before = context.counter("bytes_in_use");
  pipeline.bind("dark", Buffer(context, shape));
  EXPECT_GT(context.counter("bytes_in_use"), before);
  check(dwell_pipeline_bind(pipeline.id(), "dark", 0));
  EXPECT_EQ(context.counter("bytes_in_use"), before);
  EXPECT_TRUE(refused(dwell_run(pipeline.id(), image.id(), image.id()), DWELL_ERROR_UNSET, {"@dark"}));
  EXPECT_TRUE(refused(dwell_pipeline_bind(pipeline.id(), "drak", 0), DWELL_ERROR_ARGUMENT, {"dark"}));
}

}  // namespace
}  // namespace dwell::test
