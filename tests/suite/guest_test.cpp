// dwell inside somebody else's process: threads, release in any order, fork, floating-point modes and locales.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cfenv>
#include <clocale>
#include <filesystem>
#include <fstream>
#include <future>
#include <locale>
#include <thread>

#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#include "suite/device.h"
#include "suite/trial.h"
#include "support/compare.h"
#include "support/data.h"

namespace dwell::test {
namespace {

using enum Type;
using testing::AnyOf;
using testing::HasSubstr;

constexpr Shape kFrame{kU8, 150, 40, 1};
constexpr const char* kSmoothing = "box_mean(3)";

// Runs work(0) to work(count - 1) at once, each on a thread of its own, and passes on what they throw.
void on_threads(int count, const std::function<void(int)>& work) {
  std::vector<std::future<void>> threads;
  threads.reserve(count);
  for (int i = 0; i < count; ++i) threads.push_back(std::async(std::launch::async, work, i));
  for (std::future<void>& thread : threads) thread.get();
}

void on_new_thread(const std::function<void()>& work) {
  on_threads(1, [&](int) { work(); });
}

class Guest : public DeviceTest {
 protected:
  const Image image_ = noise(kFrame, 1);
  const Image blurred_ = Trial(kSmoothing, image_).expected();
};

TEST_F(Guest, EveryCallWorksOnAFreshThread) {
  std::optional<Context> context;
  std::optional<Buffer> buffer;
  std::optional<Pipeline> pipeline;
  Handle timer;
  double milliseconds = 0;
  on_new_thread([&] { context.emplace(device()); });
  on_new_thread([&] { buffer.emplace(*context, kFrame); });
  on_new_thread([&] { pipeline.emplace(*context, kSmoothing); });
  on_new_thread([&] { pipeline->prepare(kFrame); });
  on_new_thread([&] { check(dwell_timer_create(context->id(), timer.out())); });
  on_new_thread([&] { check(dwell_timer_start(timer.id())); });
  on_new_thread([&] { buffer->upload(image_); });
  on_new_thread([&] { pipeline->run(*buffer, *buffer); });
  on_new_thread([&] { check(dwell_timer_stop(timer.id())); });
  on_new_thread([&] { check(dwell_timer_elapsed(timer.id(), &milliseconds)); });
  on_new_thread([&] { check(dwell_copy(Buffer(*context, kFrame).id(), Buffer(*context, kFrame).id())); });
  on_new_thread([&] { check(dwell_sync(context->id())); });
  on_new_thread([&] { check(dwell_pool_trim(context->id(), 0)); });
  on_new_thread([&] { EXPECT_TRUE(same_bits(buffer->download(), blurred_)); });
  on_new_thread([&] { EXPECT_TRUE(same_bits(pipeline->process(image_), blurred_)); });
  on_new_thread([&] { buffer->release(); });
  on_new_thread([&] { pipeline->release(); });
  on_new_thread([&] { timer.release(); });
  on_new_thread([&] { context->release(); });
}

// Each result holds the state until the next frame has read it.
TEST_F(Guest, AnotherThreadReleasesResultsWhileFramesRun) {
  const Context context = fresh_context();
  const Pipeline pipeline(context, "running_sum");
  const Buffer ones(context, Image(kFrame, 1));
  const Shape sums = pipeline.output_shape(kFrame);
  const int frames = is_sample() ? 20 : 500;
  std::future<void> releasing;
  for (int frame = 0; frame < frames; ++frame) {
    Buffer result(context, sums);
    pipeline.run(ones, result);
    releasing = std::async(std::launch::async, [own = std::move(result)]() mutable { own.release(); });
  }
  EXPECT_TRUE(same_bits(pipeline.process(Image(kFrame, 1)), Image(sums, frames + 1)));
}

TEST_F(Guest, ThreadsOnOneContextGetSerialResults) {
  const char* text = "gamma($g, white=$white)";
  const Context context = fresh_context();
  const Pipeline original(context, text);
  const Pipeline common(context, kSmoothing);
  original.set("white", 255);
  on_threads(6, [&](int thread) {
    const Image image = noise({kU8, 150 + thread, 40, 3}, thread);
    const Image expected = reference::evaluate({text, {{"g", 1 + thread}, {"white", 255}}}, image).image;
    const Pipeline own = original.clone();
    own.set("g", 1 + thread);
    for (int i = 0; i < (is_sample() ? 2 : 40); ++i) {
      const Buffer buffer(context, image);
      own.run(buffer, buffer);
      ASSERT_TRUE(same_bits(common.process(image_), blurred_));
      ASSERT_TRUE(same_bits(buffer.download(), expected));
    }
  });
  EXPECT_LE(context.counter("compilations"), 2);
}

TEST_F(Guest, ThreadsOpenContextsAndCopyBothWaysBetweenThem) {
  const std::array<Context, 2> contexts = {fresh_context(), fresh_context()};
  on_threads(4, [&](int thread) {
    const Context own(device());
    const Buffer from(contexts.at(thread % 2), image_);
    const Buffer to(contexts.at(1 - thread % 2), kFrame);
    for (int i = 0; i < (is_sample() ? 5 : 100); ++i) check(dwell_copy(from.id(), to.id()));
    EXPECT_TRUE(same_bits(Pipeline(own, kSmoothing).process(to.download()), blurred_));
  });
}

TEST_F(Guest, HandlesAreReleasedInAnyOrder) {
  std::array<int, 5> order = {0, 1, 2, 3, 4};
  int tried = 0;
  do {
    if (is_sample() && tried++ % 17 != 0) continue;
    Context context(device());
    Buffer buffer(context, image_);
    Buffer view = buffer.view(1, 1, 20, 20);
    Pipeline pipeline(context, "@image | box_mean(3)");
    Handle timer;
    check(dwell_timer_create(context.id(), timer.out()));
    check(dwell_timer_start(timer.id()));
    pipeline.bind("image", view);
    pipeline.run(buffer, view);
    const std::array<Handle*, 5> handles = {&context, &buffer, &view, &pipeline, &timer};
    for (const int i : order) ASSERT_NO_THROW(handles.at(i)->release());
  } while (std::ranges::next_permutation(order).found);
}

TEST_F(Guest, ReleasingAContextInUseStopsItsUsersCleanly) {
  for (int round = 0; round < (is_sample() ? 2 : 20); ++round) {
    const Context context = fresh_context();
    const Pipeline pipeline(context, kSmoothing);
    std::promise<void> busy;
    on_threads(3, [&](int thread) {
      if (thread == 0) {
        busy.get_future().wait_for(std::chrono::minutes(1));
        return check(dwell_release(context.id()));
      }
      try {
        for (bool first = thread == 1;; first = false) {
          const Buffer buffer(context, image_);
          pipeline.run(buffer, buffer);
          if (first) busy.set_value();
          EXPECT_TRUE(same_bits(buffer.download(), blurred_));
        }
      } catch (const AbiError& error) {
        EXPECT_EQ(error.status(), DWELL_ERROR_HANDLE) << error.what();
      }
    });
  }
}

TEST_F(Guest, EachThreadHasItsOwnLastError) {
  int64_t value = 0;
  EXPECT_EQ(dwell_counter(shared_context().id(), "first_mistake", &value), DWELL_ERROR_ARGUMENT);
  on_new_thread([&] {
    EXPECT_EQ(last_error(), "");
    EXPECT_EQ(dwell_counter(shared_context().id(), "second_mistake", &value), DWELL_ERROR_ARGUMENT);
  });
  Buffer(shared_context(), image_).release();
  EXPECT_THAT(last_error(), HasSubstr("first_mistake"));
  std::array<char, 1000> text{};
  check(dwell_recent_error(DWELL_ERROR_ARGUMENT, text.data(), text.size()));
  EXPECT_THAT(text.data(), HasSubstr("second_mistake"));
  text.fill('?');
  dwell_last_error(text.data(), 6);
  EXPECT_EQ(std::string(text.data(), 7), std::string("dwell\0?", 7));
}

#ifndef _WIN32
int64_t thread_count() {
  const std::filesystem::directory_iterator tasks("/proc/self/task");
  return std::distance(begin(tasks), end(tasks));
}

// GCC 12's sanitizers, which the fake GPU runs under, do not hold their allocator's locks across a fork. A thread that
// is just starting may have one, and the child would wait for it for ever.
void await_other_threads_asleep() {
  const auto is_awake = [](const std::filesystem::directory_entry& task) {
    std::string stat;  // pid (name) state ...
    std::getline(std::ifstream(task.path() / "stat"), stat);
    return !stat.empty() && stat[stat.rfind(')') + 2] != 'S';
  };
  for (int quiet = 0, turn = 0; quiet < 3 && turn < 10'000; ++turn) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    const std::filesystem::directory_iterator tasks("/proc/self/task");
    quiet = std::count_if(begin(tasks), end(tasks), is_awake) == 1 ? quiet + 1 : 0;
  }
}

TEST_F(Guest, ReleaseAllEndsEveryHandleAndThread) {
  // A sanitizer starts a thread of its own along with the process's first.
  on_new_thread([] {});
  release_everything();
  const int64_t threads = thread_count();
  const Context context(device(), {{"DWELL_THREADS", "4"}});
  const bool on_gpu = context.is_gpu();
  const Buffer buffer(context, Shape{kU8, 641, is_sample() ? 40 : 480, 1});
  Pipeline(context, kSmoothing).run(buffer, buffer);
  release_everything();
  EXPECT_EQ(dwell_sync(context.id()), DWELL_ERROR_HANDLE);
  EXPECT_EQ(dwell_copy(buffer.id(), buffer.id()), DWELL_ERROR_HANDLE);
  // The driver keeps threads of its own. One that was joined can stay listed for a moment.
  if (!on_gpu) {
    for (int i = 0; i < 500 && thread_count() > threads; ++i)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    EXPECT_LE(thread_count(), std::min<int64_t>(threads, 2));
  }
  const Context again = fresh_context();
  EXPECT_TRUE(same_bits(Pipeline(again, kSmoothing).process(image_), blurred_));
}

TEST_F(Guest, ForkedChildGetsANamedErrorAndCanUseTheCpu) {
  const bool on_gpu = shared_context().is_gpu();
  const Buffer buffer(shared_context(), image_);
  const Pipeline pipeline(shared_context(), kSmoothing);
  pipeline.run(buffer, buffer);
  const Image large = noise({kU8, 641, 480, 1}, 1);
  const Image expected = Pipeline(shared_context("cpu"), kSmoothing).process(large);

  const auto in_child = [&] {
    const dwell_status inherited = on_gpu ? DWELL_ERROR_FORKED : DWELL_OK;
    if (on_gpu) {
      EXPECT_EQ(dwell_open("cuda", Handle().out()), DWELL_ERROR_FORKED);
      EXPECT_THAT(last_error(), HasSubstr("fork"));
    } else {
      EXPECT_TRUE(same_bits(buffer.download(), blurred_));
    }
    EXPECT_EQ(dwell_run(pipeline.id(), buffer.id(), buffer.id()), inherited);
    EXPECT_EQ(dwell_sync(shared_context().id()), inherited);
    EXPECT_THAT(dwell_release(buffer.id()), AnyOf(DWELL_OK, inherited));
    EXPECT_TRUE(same_bits(Pipeline(Context("cpu"), kSmoothing).process(large), expected));
    EXPECT_EQ(dwell_release_all(), DWELL_OK);
  };
  if (on_gpu) await_other_threads_asleep();
  std::fflush(nullptr);
  const pid_t child = fork();
  ASSERT_GE(child, 0);
  if (child == 0) {
    alarm(120);  // turns a deadlock into a failure
    EXPECT_NO_THROW(in_child());
    std::fflush(nullptr);
    _exit(HasFailure() ? 1 : 0);
  }
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
  EXPECT_TRUE(same_bits(buffer.download(), blurred_));
}
#endif

#if defined(__SSE2__) && defined(__GLIBC__)
// Rounds upward, flushes subnormals and traps on invalid operations, as some hosts do.
class OddFloatingPointMode {
 public:
  OddFloatingPointMode() {
    std::fegetenv(&earlier_);
    std::feclearexcept(FE_ALL_EXCEPT);
    std::fesetround(FE_UPWARD);
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    _mm_setcsr(_mm_getcsr() | kFlushToZero | kDenormalsAreZero);
    control_ = control();
  }
  ~OddFloatingPointMode() { std::fesetenv(&earlier_); }
  OddFloatingPointMode(const OddFloatingPointMode&) = delete;
  OddFloatingPointMode& operator=(const OddFloatingPointMode&) = delete;

  [[nodiscard]] bool is_intact() const { return control() == control_ && std::fegetround() == FE_UPWARD; }

 private:
  static constexpr unsigned kFlushToZero = 0x8000;
  static constexpr unsigned kDenormalsAreZero = 0x40;

  static unsigned control() { return _mm_getcsr() & ~0x3fU; }

  std::fenv_t earlier_{};
  unsigned control_ = 0;
};

TEST_F(Guest, CallersFloatingPointModeChangesNothingAndIsKept) {
  const Job job{"gaussian(0.7, radius=1) | map(v * 0.3 / v(1, 0) * v + 1e-42 * $gain + v * (1 / 3))", {{"gain", 0.7}}};
  const Image image = harsh({kF32, 641, is_sample() ? 20 : 200, 1}, 1);
  const Bytes src = to_bytes(image);
  Bytes dst(src.size());
  {
    const OddFloatingPointMode mode;
    const Context context = fresh_context();
    const Pipeline pipeline(context, job.text);
    pipeline.set("gain", 0.7);
    check(dwell_process(pipeline.id(), DWELL_F32, image.width(), image.height(), 1, src.data(), std::ssize(src), 0,
                        DWELL_F32, dst.data(), std::ssize(dst), 0));
    EXPECT_EQ(dwell_pipeline_create(context.id(), "gaussian(0 / 0)", Handle().out()), DWELL_ERROR_PIPELINE);
    EXPECT_TRUE(mode.is_intact());
  }
  EXPECT_TRUE(same_bits(from_bytes(image.shape(), dst), reference::evaluate(job, image).image));
}
#endif

#ifndef _WIN32
TEST_F(Guest, DecimalCommaLocaleChangesNothing) {
  const Trial trial("convert(f32, scale=1.5, offset=1234.25) | map(v * 2.5e-1 + 10000)", image_);
  const char* name = nullptr;
  for (const char* candidate : {"de_DE", "de_DE.UTF-8"}) {
    if (std::setlocale(LC_ALL, candidate) != nullptr) name = candidate;
  }
  if (name == nullptr) GTEST_SKIP() << "no German locale is installed";
  std::locale::global(std::locale(name));
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
  EXPECT_TRUE(trial.packed(fresh_context()));
  std::locale::global(std::locale::classic());
}
#endif

TEST_F(Guest, NothingIsPrinted) {
  const Trial trial(kSmoothing, image_);
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const bool worked = trial.packed(fresh_context());
  const dwell_status bad_text = dwell_pipeline_create(shared_context().id(), "blur(", Handle().out());
  const dwell_status bad_device = dwell_open("cuda:999", Handle().out());
  EXPECT_EQ(testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr(), "");
  EXPECT_TRUE(worked);
  EXPECT_EQ(bad_text, DWELL_ERROR_PIPELINE);
  EXPECT_EQ(bad_device, DWELL_ERROR_NO_DEVICE);
}

TEST_F(Guest, AutoTakesTheDeviceThatTheEnvironmentNames) {
  for (const char* word : {"auto", ""}) {
    const Context context(word, {{"DWELL_DEVICE", device()}});
    EXPECT_EQ(context.info("id"), shared_context().info("id"));
    EXPECT_THAT(context.info("reason"), HasSubstr("DWELL_DEVICE"));
  }
  EXPECT_EQ(shared_context().is_gpu(), device().starts_with("cuda"));
  EXPECT_EQ(Context("cpu", {{"DWELL_DEVICE", "cuda:999"}}).info("id"), "cpu");
}

TEST_F(Guest, AContextTellsTheThreadsAndHostMemoryThatItMayUse) {
  const Context context(device(), {{"DWELL_THREADS", "37"}});
  EXPECT_EQ(context.info("threads"), "37");
  dwell_pinned pinned = 0;
  uint64_t address = 0;
  const int64_t memory = std::stoll(context.info("host_memory"));
  EXPECT_GT(memory, 64 << 20);
  EXPECT_EQ(dwell_pinned_create(context.id(), memory + 1, &pinned, &address), DWELL_ERROR_MEMORY);
}

TEST_F(Guest, ListedDevicesOpenUnlessTheyNameAProblem) {
  int32_t count = 0;
  check(dwell_device_count(&count));
  ASSERT_GE(count, 2);
  for (int32_t i = 0; i < count; ++i) {
    const auto about = [&](const char* key) {
      return read_text([&](auto... text) { return dwell_device_info(i, key, text...); });
    };
    EXPECT_EQ(about("id") == "cpu", i == 0);
    EXPECT_EQ(dwell_open(about("id").c_str(), Handle().out()),
              about("problem").empty() ? DWELL_OK : DWELL_ERROR_NO_DEVICE);
  }
}

}  // namespace
}  // namespace dwell::test
