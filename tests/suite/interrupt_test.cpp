// Ending a long call through the thread's check.
#include <array>

#include "dwell.h"
#include "suite/device.h"

namespace dwell::test {
namespace {

class Interrupt : public DeviceTest {
 protected:
  void TearDown() override { dwell_set_interrupt_check(0, 0); }
};

int32_t count_down(uint64_t address) { return --*reinterpret_cast<int*>(address) == 0 ? 1 : 0; }

TEST_F(Interrupt, TheCheckEndsACallWhoseFrameThenDoesNotCount) {
  const Pipeline pipeline(shared_context(), "repeat($n) { box_mean(3) } | running_mean");
  std::array<float, 4> result{};
  const auto process = [&](uint8_t level, double rounds) {
    const std::array frame{level, level, level, level};
    dwell_pipeline_set(pipeline.id(), "n", rounds);
    return dwell_process(pipeline.id(), DWELL_U8, 2, 2, 1, frame.data(), sizeof frame, 0, DWELL_F32, result.data(),
                         sizeof result, 0);
  };
  ASSERT_EQ(process(10, 1), DWELL_OK);
  int left = 3;
  ASSERT_EQ(dwell_set_interrupt_check(reinterpret_cast<uintptr_t>(&count_down), reinterpret_cast<uintptr_t>(&left)),
            DWELL_OK);
  EXPECT_EQ(process(200, 1e9), DWELL_ERROR_INTERRUPTED);
  EXPECT_EQ(left, 0);
  ASSERT_EQ(process(30, 1), DWELL_OK);
  EXPECT_EQ(result[0], 20);
}

TEST_F(Interrupt, ABoundStateIsLostOnlyOnceItIsBeingWritten) {
  using enum Type;
  const Pipeline pipeline(shared_context(), R"(
      peak = repeat($before) { map(v(1, 0), border=wrap, type=u8) } | running_max
      output later = peak | repeat($after) { map(v(1, 0), border=wrap, type=u8) }
      peak)");
  const Shape shape{kU8, 2, 2, 1};
  const Buffer state(shared_context(), shape);
  check(dwell_pipeline_bind_state(pipeline.id(), state.id()));
  int left = 0;
  check(dwell_set_interrupt_check(reinterpret_cast<uintptr_t>(&count_down), reinterpret_cast<uintptr_t>(&left)));
  const auto run = [&](double level, double before, double after) {
    left = before + after > 0 ? 1 : 0;
    pipeline.set("before", before);
    pipeline.set("after", after);
    return dwell_run(pipeline.id(), Buffer(shared_context(), Image(shape, level)).id(), state.id());
  };
  ASSERT_EQ(run(10, 0, 0), DWELL_OK);
  EXPECT_EQ(run(99, 1e9, 0), DWELL_ERROR_INTERRUPTED);
  ASSERT_EQ(run(5, 0, 0), DWELL_OK);
  EXPECT_EQ(state.download().at(0, 0, 0), 10);
  EXPECT_EQ(run(99, 0, 1e9), DWELL_ERROR_INTERRUPTED);
  EXPECT_EQ(run(5, 0, 0), DWELL_ERROR_RESULT);
  check(dwell_pipeline_reset_state(pipeline.id()));
  ASSERT_EQ(run(5, 0, 0), DWELL_OK);
  EXPECT_EQ(state.download().at(0, 0, 0), 5);
}

TEST_F(Interrupt, InvariantWorkThatWasCutShortIsDoneAgain) {
  const Pipeline pipeline(shared_context(), "b = @b | repeat($n) { map(v(1, 0) + 1, border=wrap) }; map(v + b)");
  const Image zeros({Type::kF32, 2, 2, 1});
  pipeline.bind("b", Buffer(shared_context(), zeros));
  pipeline.set("n", 1e9);
  pipeline.prepare(zeros.shape());
  int left = 0;
  check(dwell_set_interrupt_check(reinterpret_cast<uintptr_t>(&count_down), reinterpret_cast<uintptr_t>(&left)));
  for (int attempt = 0; attempt < 2; ++attempt) {
    left = 1;
    EXPECT_THROW(static_cast<void>(pipeline.process(zeros)), AbiError);
  }
}

TEST_F(Interrupt, TheCheckEndsALoopThatNeverSettles) {
  const Pipeline pipeline(shared_context(), "repeat(stable, limit=2e9) { map(v > 99 ? 300 - v : v, type=u8) }");
  pipeline.prepare({Type::kU8, 1, 1, 1});
  int left = 2;
  ASSERT_EQ(dwell_set_interrupt_check(reinterpret_cast<uintptr_t>(&count_down), reinterpret_cast<uintptr_t>(&left)),
            DWELL_OK);
  const auto process = [&](uint8_t sample) {
    return dwell_process(pipeline.id(), DWELL_U8, 1, 1, 1, &sample, 1, 0, DWELL_U8, &sample, 1, 0);
  };
  EXPECT_EQ(process(100), DWELL_ERROR_INTERRUPTED);
  EXPECT_EQ(process(255), DWELL_OK);
}

}  // namespace
}  // namespace dwell::test
