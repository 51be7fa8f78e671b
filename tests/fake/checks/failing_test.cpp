// Each driver call of a job fails in turn.
#include <optional>

#include "checks/user_jobs.h"
#include "driver/api.h"
#include "support/feed.h"
#include "support/host_frame.h"

namespace dwell::fake {
namespace {

using test::AbiError;
using test::Context;
using test::HostFrame;
using test::Memory;
using testing::AnyOf;
using testing::ContainsRegex;
using testing::HasSubstr;

constexpr test::Shape kFrame{test::Type::kU8, 8, 48, 1};
constexpr test::Shape kColours{test::Type::kU8, 6, 5, 3};

test::Image frame(int64_t number) { return test::noise(kFrame, number); }
test::Image eroded(int64_t number) { return reference::evaluate({kErode}, frame(number)).image; }

// However `call` ends, the memory is then the caller's again.
void lend(std::initializer_list<const HostFrame*> frames, const std::function<void()>& call) {
  const AbiError outcome = error_of(call);
  for (const HostFrame* lent : frames) EXPECT_FALSE(queued_work_uses(lent->data(), lent->bytes())) << outcome.what();
  if (outcome.status() != DWELL_OK) throw AbiError(outcome);
}

void transfer(const Context& gpu, Memory from, Memory to) {
  const HostFrame src(gpu, frame(1), {from});
  const HostFrame dst(gpu, frame(2), {to, 1});
  const test::Buffer buffer(gpu, kFrame);
  lend({&src, &dst}, [&] { src.process_into(dst, test::Pipeline(gpu, kErode)); });
  EXPECT_TRUE(test::same_bits(dst.image(), eroded(1)));
  lend({&src}, [&] { src.upload_to(buffer); });
  lend({&dst}, [&] { dst.download_from(buffer); });
  EXPECT_TRUE(test::same_bits(dst.image(), frame(1)));
}

// After an error the feed is still drained: that must end, and any frame that it gives must be right.
void use_feed(const Context& gpu, int32_t when_full) {
  const test::Feed feed(test::Pipeline(gpu, kErode), kFrame, 2, when_full);
  const HostFrame pinned(gpu, frame(2), {Memory::kCreated});
  const auto pop = [&] {
    const int64_t tag = feed.pop();
    lend({&pinned}, [&] { test::check(dwell_feed_read(feed.id(), "", DWELL_U8, pinned.data(), pinned.bytes(), 0)); });
    EXPECT_TRUE(test::same_bits(pinned.image(), eroded(tag)));
  };
  const AbiError outcome = error_of([&] {
    feed.submit(feed.acquire_holding(frame(1)), 1);
    lend({&pinned}, [&] { test::check(dwell_feed_push(feed.id(), DWELL_U8, pinned.data(), pinned.bytes(), 0, 2, 0)); });
    pop();
    feed.push(frame(3), 3);
    pop();
  });
  if (outcome.status() == DWELL_OK) return;  // with a frame in flight
  feed.finish();
  while (error_of(pop).status() == DWELL_OK) continue;
  throw AbiError(outcome);
}

// A call that the driver failed must work when it is made again on the same objects.
void retried(const std::function<void()>& call) {
  const AbiError outcome = error_of(call);
  if (outcome.status() == DWELL_OK) return;
  if (outcome.status() == DWELL_ERROR_DRIVER) {
    EXPECT_NO_THROW(call());
  }
  throw AbiError(outcome);
}

void compute(const Context& gpu, const std::string& text, const test::Image& input) {
  const test::Pipeline pipeline(gpu, text);
  const test::Image expected = reference::evaluate({text}, input).image;
  retried([&] { EXPECT_TRUE(test::same_bits(pipeline.process(input), expected)); });
}

// The frame of a call that failed is counted or not, but never in part.
void accumulate(const Context& gpu) {
  const test::Pipeline pipeline(gpu, "running_sum");
  const test::Image ones(kFrame, 1);
  for (const int frames : {1, 2, 1}) {
    if (frames == 1) test::check(dwell_pipeline_reset_state(pipeline.id()));
    int calls = 0;
    retried([&] {
      ++calls;
      const test::Image sums = pipeline.process(ones);
      EXPECT_THAT(sums.samples(), AnyOf(testing::Each(frames), testing::Each(frames + calls - 1)));
    });
  }
}

// The same for two states. With `copies`, an output is copied into place last.
void accumulate_in_a_buffer(const Context& gpu, bool copies) {
  const test::Pipeline pipeline(gpu, "output flipped = flip(both); previous | running_sum");
  const test::Buffer source(gpu, kFrame);
  const test::Buffer sums(gpu, pipeline.output_shape(kFrame));
  if (copies) pipeline.bind("flipped", source);
  const auto add = [&](int value) {
    source.upload(test::Image(kFrame, value));
    pipeline.run(source, sums);
  };
  add(1);
  add(10);
  const AbiError outcome = error_of([&] { add(100); });
  add(200);
  const double sum = sums.download().at(0, 0, 0);
  EXPECT_TRUE(sum == 1 + 1 + 10 + 100 || (outcome.status() != DWELL_OK && sum == 1 + 1 + 10)) << sum;
  if (outcome.status() != DWELL_OK) throw AbiError(outcome);
}

// A user's kernel, resampling, a measurement and state, with a second output, through one feed.
void stream_everything(const Context& gpu) {
  const UserKernel step(gpu, kStep, "step");
  const int32_t scale = 2;
  test::check(dwell_kernel_set_variable(step.id(), "kScale", &scale, sizeof scale));
  const test::Pipeline pipeline(gpu, "output peaks = kernel(step, [5]) | flip(both) | running_max; peaks | maximum");
  test::check(dwell_pipeline_bind_kernel(pipeline.id(), "step", step.id()));
  const test::Feed feed(pipeline, row_of(2), 2);
  feed.push(test::Image(row_of(2), std::vector{1.0, 4.0}), 1);
  feed.push(test::Image(row_of(2), std::vector{3.0, 2.0}), 2);
  for (const double second : {7, 11}) {
    std::ignore = feed.pop();
    EXPECT_THAT(feed.read(row_of(2), "peaks").samples(), testing::ElementsAre(13, second));
    EXPECT_THAT(feed.read(row_of(1)).samples(), testing::ElementsAre(13));
  }
}

struct Job {
  const char* name;
  const char* piece_bytes;
  const char* threads;
  void (*run)(const Context&);
  const char* made_good = "none";  // functions whose failure dwell may work round
  const char* debug = "";
};

void PrintTo(const Job& job, std::ostream* out) { *out << job.name; }

class FailingDriver : public FakeGpu, public testing::WithParamInterface<Job> {
 protected:
  // Has each driver call of the job return `error` in turn. `judge` sees what dwell made of it, and the
  // context if that opened.
  static void fail_each_call(Result error,
                             const std::function<void(const AbiError&, const std::optional<Context>&)>& judge) {
    const Job& job = GetParam();
    const test::Settings settings{
        {"DWELL_PIECE_BYTES", job.piece_bytes}, {"DWELL_THREADS", job.threads}, {"DWELL_DEBUG", job.debug}};
    for (int64_t turn = 0; !HasFailure(); ++turn) {
      restart();
      fail_driver_call(turn, error);
      std::optional<Context> gpu;
      const AbiError outcome = error_of([&] { job.run(gpu.emplace("cuda", settings)); });
      SCOPED_TRACE("call " + std::to_string(turn) + ", " + failed_driver_call() + ": " + outcome.what());
      if (!failed_driver_call().empty()) judge(outcome, gpu);
      gpu.reset();
      EXPECT_EQ(dwell_release_all(), DWELL_OK);
      const std::string failed = failed_driver_call();
      if (failed == "cuCtxPushCurrent_v2" && outcome.status() == DWELL_OK) {
        // A clean-up that is refused its context cannot be made. That one resource goes with the context.
        const Resources live = live_resources();
        EXPECT_LE(live.blocks + live.pinned_blocks + live.registrations + live.streams + live.events + live.modules, 1);
        EXPECT_EQ(live.retains + live.pushes, 0);
      } else {
        EXPECT_EQ(live_resources(), Resources{}) << failed;
      }
      if (failed.empty()) {
        EXPECT_EQ(outcome.status(), DWELL_OK);
        EXPECT_GT(turn, 50) << "the job is smaller than it should be";
        return;
      }
    }
  }
};

TEST_P(FailingDriver, EachCallGivesANamedErrorAndLeaksNothing) {
  fail_each_call(kUnknown, [](const AbiError& outcome, const std::optional<Context>& gpu) {
    if (outcome.status() == DWELL_OK) {
      EXPECT_THAT(failed_driver_call(),
                  AnyOf(ContainsRegex("Push|Pop|Free|Destroy|Unload|Unregister"), ContainsRegex(GetParam().made_good)))
          << "only clean-up may fail unsaid";
      return;
    }
    EXPECT_THAT(outcome.what(), HasSubstr("CUDA_ERROR_UNKNOWN"));
    if (gpu) {
      EXPECT_EQ(outcome.status(), DWELL_ERROR_DRIVER);
      EXPECT_NO_THROW(GetParam().run(*gpu)) << "the context has to stay usable";
    } else {
      EXPECT_THAT(outcome.status(), AnyOf(DWELL_ERROR_DRIVER, DWELL_ERROR_NO_DEVICE));
    }
  });
}

TEST_P(FailingDriver, AStickyErrorLosesTheDeviceButLeaksNothing) {
  fail_each_call(kIllegalAddress, [](const AbiError& /*outcome*/, const std::optional<Context>& gpu) {
    if (!gpu) return;
    const AbiError later = error_of([&] { GetParam().run(*gpu); });
    EXPECT_EQ(later.status(), DWELL_ERROR_DEVICE_LOST);
    EXPECT_THAT(later.what(), HasSubstr("CUDA_ERROR_ILLEGAL_ADDRESS"));
    EXPECT_THAT(later.what(), HasSubstr("restart"));
    EXPECT_TRUE(computes(Context("cpu"), kErode));
  });
}

// A feed that is released waits if it cannot order its streams. One that drops starts a frame again in its pop.
// The wait in the release of a wrapped buffer is clean-up.
const std::array kJobs{
    Job{"Varied", "", "", [](const Context& gpu) { EXPECT_TRUE(does_varied_job(gpu)); }},
    Job{"Feed", "", "", [](const Context& gpu) { use_feed(gpu, DWELL_FULL_WAIT); }, "EventRecord|WaitEvent"},
    Job{"FeedThatDrops", "", "", [](const Context& gpu) { use_feed(gpu, DWELL_FULL_DROP_OLDEST); },
        "EventRecord|WaitEvent|Memcpy|Launch"},
    Job{"States", "", "", [](const Context& gpu) { accumulate_in_a_buffer(gpu, false); }},
    Job{"StatesWithACopy", "", "", [](const Context& gpu) { accumulate_in_a_buffer(gpu, true); }},
    Job{"StatesInDebugMode", "", "", [](const Context& gpu) { accumulate_in_a_buffer(gpu, false); }, "none", "1"},
    Job{"StagedBands", "128", "4", [](const Context& gpu) { transfer(gpu, Memory::kOrdinary, Memory::kOrdinary); }},
    Job{"PinnedBands", "128", "4", [](const Context& gpu) { transfer(gpu, Memory::kRegistered, Memory::kCreated); }},
    Job{"StagedByTheDriver", "128", "2",
        [](const Context& gpu) { transfer(gpu, Memory::kOrdinary, Memory::kOrdinary); }},
    Job{"Kernel", "", "", do_kernel_job},
    Job{"KernelInDebugMode", "", "", do_kernel_job, "none", "1"},
    Job{"Sharing", "", "", do_sharing_job, "StreamSynchronize"},
    Job{"Measuring", "", "",
        [](const Context& gpu) { compute(gpu, "histogram(bins=100, range=[0, 200])", test::noise(kColours, 1)); }},
    Job{"Labels", "", "",
        [](const Context& gpu) { compute(gpu, "label | objects(limit=900)", test::noise_between(kFrame, 0, 0.7, 1)); }},
    Job{"Resampling", "", "",
        [](const Context& gpu) {
          compute(gpu, "rotate90 | crop(1, 1, 3, 4) | resize(7, 5)", test::noise(kColours, 1));
        }},
    Job{"State", "", "", accumulate},
    Job{"EverythingInAFeed", "", "", stream_everything, "EventRecord|WaitEvent"},
};

INSTANTIATE_TEST_SUITE_P(Each, FailingDriver, testing::ValuesIn(kJobs),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace dwell::fake
