// A wrong call gives a status and a message that names the cause, and changes nothing.
#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <optional>

#include "reference/syntax.h"
#include "suite/device.h"
#include "suite/trial.h"
#include "support/compare.h"
#include "support/data.h"
#include "support/feed.h"

namespace dwell::test {
namespace {

using enum Type;
using testing::HasSubstr;
using testing::StartsWith;

constexpr Shape kRefusedFrame{kU8, 30, 20, 1};
constexpr int64_t kRefusedBytes = 600;

// Everything that a wrong call could spoil.
struct Scene {
  Context context = fresh_context();
  Image image = noise(kRefusedFrame, 1);
  Buffer src{context, image};
  Buffer dst{context, Image(kRefusedFrame, 5)};
  Pipeline blur{context, "box_mean(3)"};
  Handle timer;
  std::optional<Feed> feed;
  Bytes host = Bytes(4 * kRefusedBytes, 7);
  // For out arguments.
  dwell_handle handle = 11;
  int32_t small = 12;
  int64_t large = 13;
  double real = 14;
  std::array<char, 4> text = {'a', 'b', 'c', 0};
};

class Refusals : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (IsSkipped()) return;
    s_ = std::make_unique<Scene>();
    check(dwell_timer_create(s_->context.id(), s_->timer.out()));
  }

  // The message must start with `function`, and hold each of `words` in any case.
  void expect_refused(const std::string& function, dwell_status status, const std::vector<std::string>& words,
                      const std::function<dwell_status()>& call) {
    const auto before = state();
    const dwell_status got = call();
    const std::string message = last_error();
    SCOPED_TRACE(function + " with " + testing::PrintToString(words));
    ASSERT_EQ(got, status) << message;
    EXPECT_THAT(message, StartsWith(function + ": "));
    for (const std::string& word : words) EXPECT_THAT(reference::lower_case(message), HasSubstr(word));
    EXPECT_TRUE(state() == before);
    EXPECT_TRUE(same_bits(s_->src.download(), s_->image));
    EXPECT_TRUE(same_bits(s_->dst.download(), Image(kRefusedFrame, 5)));
  }

  std::unique_ptr<Scene> s_;

 private:
  [[nodiscard]] std::pair<std::vector<double>, Bytes> state() const {
    std::vector<double> numbers = {static_cast<double>(s_->handle), static_cast<double>(s_->small),
                                   static_cast<double>(s_->large), s_->real};
    numbers.insert(numbers.end(), s_->text.begin(), s_->text.end());
    for (const char* name :
         {"live_handles", "bytes_in_use", "pinned_bytes_in_use", "launches", "bytes_uploaded", "bytes_downloaded"}) {
      numbers.push_back(static_cast<double>(s_->context.counter(name)));
    }
    if (s_->feed) {
      for (const int64_t count : s_->feed->counters()) numbers.push_back(static_cast<double>(count));
    }
    return {numbers, s_->host};
  }
};

// Names the function once, for the call and for its message.
#define EXPECT_REFUSED(function, arguments, status, ...) \
  expect_refused(#function, DWELL_ERROR_##status, {__VA_ARGS__}, [&] { return function arguments; })

TEST_F(Refusals, BadHandlesInEveryPosition) {
  Scene& s = *s_;
  const auto as_context = [&](dwell_handle h, const std::string& why) {
    EXPECT_REFUSED(dwell_sync, (h), HANDLE, why);
    EXPECT_REFUSED(dwell_context_info, (h, "id", s.text.data(), 4, &s.large), HANDLE, why);
    EXPECT_REFUSED(dwell_counter, (h, "launches", &s.large), HANDLE, why);
    EXPECT_REFUSED(dwell_pool_set_cap, (h, 0), HANDLE, why);
    EXPECT_REFUSED(dwell_pool_trim, (h, 0), HANDLE, why);
    EXPECT_REFUSED(dwell_buffer_create, (h, DWELL_U8, 1, 1, 1, &s.handle), HANDLE, why);
    EXPECT_REFUSED(dwell_pipeline_create, (h, "identity", &s.handle), HANDLE, why);
    EXPECT_REFUSED(dwell_timer_create, (h, &s.handle), HANDLE, why);
    EXPECT_REFUSED(dwell_pinned_create, (h, 1, &s.handle, &s.handle), HANDLE, why);
    EXPECT_REFUSED(dwell_pinned_register, (h, s.host.data(), 1, &s.handle), HANDLE, why);
  };
  const Pipeline bindable(s.context, "map(v + @dark)");
  const auto as_buffer = [&](dwell_handle h, const std::string& why) {
    EXPECT_REFUSED(dwell_buffer_view, (h, 0, 0, 1, 1, &s.handle), HANDLE, why, "parent");
    EXPECT_REFUSED(dwell_buffer_shape, (h, &s.small, &s.large, nullptr, nullptr), HANDLE, why);
    EXPECT_REFUSED(dwell_upload, (h, DWELL_U8, s.host.data(), kRefusedBytes, 0), HANDLE, why);
    EXPECT_REFUSED(dwell_download, (h, DWELL_U8, s.host.data(), kRefusedBytes, 0), HANDLE, why);
    EXPECT_REFUSED(dwell_copy, (h, s.dst.id()), HANDLE, why, "src");
    EXPECT_REFUSED(dwell_copy, (s.src.id(), h), HANDLE, why, "dst");
    EXPECT_REFUSED(dwell_run, (s.blur.id(), h, s.dst.id()), HANDLE, why, "src");
    EXPECT_REFUSED(dwell_run, (s.blur.id(), s.src.id(), h), HANDLE, why, "dst");
    if (h == 0) return;  // which unbinds
    EXPECT_REFUSED(dwell_pipeline_bind, (bindable.id(), "dark", h), HANDLE, why);
  };
  const auto as_pipeline = [&](dwell_handle h, const std::string& why) {
    EXPECT_REFUSED(dwell_pipeline_clone, (h, &s.handle), HANDLE, why);
    EXPECT_REFUSED(dwell_pipeline_info, (h, "values", s.text.data(), 4, &s.large), HANDLE, why);
    EXPECT_REFUSED(dwell_pipeline_set, (h, "gain", 1), HANDLE, why);
    EXPECT_REFUSED(dwell_pipeline_bind, (h, "dark", s.src.id()), HANDLE, why);
    EXPECT_REFUSED(dwell_pipeline_prepare, (h, DWELL_U8, 1, 1, 1, "", &s.small, &s.large, nullptr, nullptr), HANDLE,
                   why);
    EXPECT_REFUSED(dwell_pipeline_explain, (h, DWELL_U8, 1, 1, 1, 0, nullptr, 0, &s.large), HANDLE, why);
    EXPECT_REFUSED(dwell_run, (h, s.src.id(), s.dst.id()), HANDLE, why);
    EXPECT_REFUSED(dwell_process, (h, DWELL_U8, 1, 1, 1, s.host.data(), 1, 0, DWELL_U8, s.host.data(), 1, 0), HANDLE,
                   why);
    EXPECT_REFUSED(dwell_feed_create, (h, DWELL_U8, 1, 1, 1, 1, &s.handle), HANDLE, why);
  };
  const auto as_feed = [&](dwell_handle h, const std::string& why) {
    EXPECT_REFUSED(dwell_feed_set_when_full, (h, DWELL_FULL_WAIT), HANDLE, why);
    EXPECT_REFUSED(dwell_feed_push, (h, DWELL_U8, s.host.data(), kRefusedBytes, 0, 0, 0), HANDLE, why);
    EXPECT_REFUSED(dwell_feed_acquire, (h, 0, &s.handle, &s.large), HANDLE, why);
    EXPECT_REFUSED(dwell_feed_submit, (h, 64, 0), HANDLE, why);
    EXPECT_REFUSED(dwell_feed_cancel, (h, 64), HANDLE, why);
    EXPECT_REFUSED(dwell_feed_finish, (h), HANDLE, why);
    EXPECT_REFUSED(dwell_feed_pop, (h, 0, &s.large), HANDLE, why);
    EXPECT_REFUSED(dwell_feed_read, (h, "", DWELL_U8, s.host.data(), kRefusedBytes, 0), HANDLE, why);
    EXPECT_REFUSED(dwell_feed_borrow, (h, "", &s.handle, &s.large), HANDLE, why);
    EXPECT_REFUSED(dwell_feed_counter, (h, "frames_held", &s.large), HANDLE, why);
  };
  const auto as_timer = [&](dwell_handle h, const std::string& why) {
    EXPECT_REFUSED(dwell_timer_start, (h), HANDLE, why);
    EXPECT_REFUSED(dwell_timer_stop, (h), HANDLE, why);
    EXPECT_REFUSED(dwell_timer_elapsed, (h, &s.real), HANDLE, why);
  };

  // Each of these is released at the end of its line.
  const dwell_handle old_context = fresh_context().id();
  const dwell_handle old_buffer = Buffer(s.context, kRefusedFrame).id();
  const dwell_handle old_pipeline = s.blur.clone().id();
  const dwell_handle orphan = Buffer(fresh_context(), kRefusedFrame).id();
  const dwell_handle old_feed = Feed(s.blur, kRefusedFrame, 1).id();
  dwell_handle old_timer = 0;
  check(dwell_timer_create(s.context.id(), &old_timer));
  check(dwell_release(old_timer));
  as_context(old_context, "released");
  as_buffer(old_buffer, "released");
  as_buffer(orphan, "released");
  as_pipeline(old_pipeline, "released");
  as_timer(old_timer, "released");
  as_feed(old_feed, "released");

  as_context(s.src.id(), "a buffer");
  as_buffer(s.blur.id(), "a pipeline");
  as_pipeline(s.timer.id(), "a timer");
  as_timer(s.context.id(), "a context");
  as_feed(Pinned(s.context, 1).id(), "pinned");
  as_pipeline(Feed(s.blur, kRefusedFrame, 1).id(), "a feed");

  for (const auto& [h, why] : {std::pair<dwell_handle, const char*>(0, " 0"), {12345, "foreign"}, {~0ULL, "foreign"}}) {
    as_context(h, why);
    as_buffer(h, why);
    as_pipeline(h, why);
    as_timer(h, why);
    as_feed(h, why);
  }

  EXPECT_REFUSED(dwell_release, (old_buffer), HANDLE, "released");
  EXPECT_REFUSED(dwell_release, (12345), HANDLE, "foreign");
  EXPECT_EQ(dwell_release(0), DWELL_OK);
  EXPECT_EQ(dwell_release(orphan), DWELL_OK);
}

TEST_F(Refusals, AStaleHandleNeverComesBackToLife) {
  const dwell_handle old = Buffer(s_->context, kRefusedFrame).id();
  for (int i = 0; i < (is_sample() ? 300 : 70'000); ++i) {
    const Buffer view = s_->src.view(0, 0, 1, 1);
    ASSERT_NE(view.id(), old);
  }
}

TEST_F(Refusals, HostMemory) {
  Scene& s = *s_;
  uint8_t* host = s.host.data();
  struct Mistake {
    int32_t type;
    uint8_t* memory;
    int64_t bytes;
    int64_t stride;
    dwell_status status;
    std::vector<std::string> words;
  };
  const std::vector<Mistake> mistakes = {
      {DWELL_U8, host, 599, 0, DWELL_ERROR_SIZE, {"_bytes", "599", "600"}},
      {DWELL_U8, host, 601, 0, DWELL_ERROR_SIZE, {"_bytes", "601", "600"}},
      {DWELL_U8, host, -1, 0, DWELL_ERROR_SIZE, {"_bytes", "-1"}},
      {DWELL_U8, host, 637, 32, DWELL_ERROR_SIZE, {"_bytes", "637", "638"}},
      {DWELL_U8, host, 600, 29, DWELL_ERROR_SIZE, {"_stride", "29", "30"}},
      {DWELL_U8, host, 600, -30, DWELL_ERROR_SIZE, {"_stride", "-30"}},
      {DWELL_U8, host, 600, INT64_MAX / 2, DWELL_ERROR_SIZE, {"600"}},
      {DWELL_U8, nullptr, 600, 0, DWELL_ERROR_ARGUMENT, {"null"}},
      {DWELL_F32, host, 2400, 0, DWELL_ERROR_TYPE, {"_type", "f32", "u8"}},
  };
  const Feed& feed = s.feed.emplace(s.blur, kRefusedFrame, 2, DWELL_FULL_DROP_OLDEST);
  feed.push(s.image, 0);
  ASSERT_EQ(feed.pop(), 0);
  for (const int tag : {1, 2}) feed.push(s.image, tag);  // full, so a push that got far would drop a frame
  for (const Mistake& m : mistakes) {
    expect_refused("dwell_feed_push", m.status, m.words,
                   [&] { return dwell_feed_push(feed.id(), m.type, m.memory, m.bytes, m.stride, 0, 0); });
    expect_refused("dwell_feed_read", m.status, m.words,
                   [&] { return dwell_feed_read(feed.id(), "", m.type, m.memory, m.bytes, m.stride); });
    expect_refused("dwell_upload", m.status, m.words,
                   [&] { return dwell_upload(s.dst.id(), m.type, m.memory, m.bytes, m.stride); });
    expect_refused("dwell_download", m.status, m.words,
                   [&] { return dwell_download(s.src.id(), m.type, m.memory, m.bytes, m.stride); });
    expect_refused("dwell_process", m.status, m.words, [&] {
      return dwell_process(s.blur.id(), DWELL_U8, 30, 20, 1, host, kRefusedBytes, 0, m.type, m.memory, m.bytes,
                           m.stride);
    });
    if (m.type != DWELL_U8) continue;
    expect_refused("dwell_process", m.status, m.words, [&] {
      return dwell_process(s.blur.id(), DWELL_U8, 30, 20, 1, m.memory, m.bytes, m.stride, DWELL_U8, host, kRefusedBytes,
                           0);
    });
  }
}

TEST_F(Refusals, Shapes) {
  Scene& s = *s_;
  const dwell_context context = s.context.id();
  EXPECT_REFUSED(dwell_buffer_create, (context, DWELL_U8, 0, 1, 1, &s.handle), SHAPE, "width", "0");
  EXPECT_REFUSED(dwell_buffer_create, (context, DWELL_U8, 1, -3, 1, &s.handle), SHAPE, "height", "-3");
  EXPECT_REFUSED(dwell_buffer_create, (context, DWELL_U8, 1, 1, 5, &s.handle), SHAPE, "channels", "5");
  EXPECT_REFUSED(dwell_buffer_create, (context, DWELL_U8, INT64_MAX, 2, 1, &s.handle), SHAPE, "width");
  EXPECT_REFUSED(dwell_buffer_create, (context, 11, 1, 1, 1, &s.handle), ARGUMENT, "type", "11");
  EXPECT_REFUSED(dwell_buffer_create, (context, DWELL_U8, 100'000'000, 100'000'000, 1, &s.handle), MEMORY, "100000000");
  EXPECT_NE(dwell_buffer_create(context, DWELL_F64, 2'000'000'000, 2'000'000'000, 4, &s.handle), DWELL_OK);
  EXPECT_REFUSED(dwell_buffer_view, (s.src.id(), 25, 0, 6, 1, &s.handle), SHAPE, "25", "30");
  EXPECT_REFUSED(dwell_buffer_view, (s.src.id(), 0, -1, 1, 1, &s.handle), SHAPE, "-1");
  EXPECT_REFUSED(dwell_buffer_view, (s.src.id(), 0, 0, 1, 0, &s.handle), SHAPE, "0");
  EXPECT_REFUSED(dwell_buffer_view, (s.src.id(), INT64_MAX, 0, 2, 1, &s.handle), SHAPE, "30");
  EXPECT_REFUSED(dwell_pipeline_prepare, (s.blur.id(), DWELL_U8, 1, 1, 0, "", &s.small, nullptr, nullptr, nullptr),
                 SHAPE, "channels");

  const Buffer wider(s.context, Shape{kU8, 31, 20, 1});
  const Buffer colour(s.context, Shape{kU8, 30, 20, 3});
  const Buffer deeper(s.context, Shape{kU16, 30, 20, 1});
  EXPECT_REFUSED(dwell_copy, (wider.id(), s.dst.id()), SHAPE, "31", "30");
  EXPECT_REFUSED(dwell_copy, (colour.id(), s.dst.id()), SHAPE, "3");
  EXPECT_REFUSED(dwell_copy, (deeper.id(), s.dst.id()), TYPE, "u16", "u8");
  EXPECT_REFUSED(dwell_run, (s.blur.id(), wider.id(), s.dst.id()), SHAPE, "dst", "31", "30");
  EXPECT_REFUSED(dwell_run, (s.blur.id(), s.src.id(), colour.id()), SHAPE, "dst");
  EXPECT_REFUSED(dwell_run, (s.blur.id(), s.src.id(), deeper.id()), TYPE, "dst", "u16", "u8");
}

TEST_F(Refusals, ValuesAndBindings) {
  Scene& s = *s_;
  const Pipeline p(s.context, "output soft = box_mean(3); soft | map(v * $gain + @dark(1, 0), type=u8)");
  const dwell_buffer src = s.src.id();
  const dwell_buffer dst = s.dst.id();
  EXPECT_REFUSED(dwell_pipeline_set, (p.id(), "gian", 1), ARGUMENT, "gian", "gain");
  EXPECT_REFUSED(dwell_pipeline_set, (p.id(), nullptr, 1), ARGUMENT, "name", "null");
  EXPECT_REFUSED(dwell_pipeline_bind, (p.id(), "drak", src), ARGUMENT, "drak", "dark");
  EXPECT_REFUSED(dwell_pipeline_prepare, (p.id(), DWELL_U8, 30, 20, 1, "", &s.small, nullptr, nullptr, nullptr), UNSET,
                 "@dark");
  p.bind("dark", s.src);
  EXPECT_REFUSED(dwell_pipeline_prepare, (p.id(), DWELL_U8, 30, 20, 1, "sfot", &s.small, nullptr, nullptr, nullptr),
                 ARGUMENT, "sfot");
  EXPECT_REFUSED(dwell_run, (p.id(), src, dst), UNSET, "$gain");
  p.set("gain", 1);

  const Buffer foreign(shared_context(), kRefusedFrame);
  EXPECT_REFUSED(dwell_pipeline_bind, (p.id(), "dark", foreign.id()), ARGUMENT, "context");
  EXPECT_REFUSED(dwell_run, (p.id(), foreign.id(), dst), ARGUMENT, "src", "context");
  EXPECT_REFUSED(dwell_run, (p.id(), src, foreign.id()), ARGUMENT, "dst", "context");

  p.bind("dark", s.src.view(0, 0, 29, 20));
  EXPECT_REFUSED(dwell_run, (p.id(), src, dst), SHAPE, "@dark", "29", "30");
  p.bind("dark", s.src);
  p.bind("soft", s.dst);
  EXPECT_REFUSED(dwell_run, (p.id(), src, dst), ARGUMENT, "soft", "overlap");
  p.bind("soft", s.src.view(0, 0, 29, 20));
  EXPECT_REFUSED(dwell_run, (p.id(), src, dst), SHAPE, "soft", "29", "30");
  p.bind("soft", Buffer(s.context, with_type(kRefusedFrame, kF32)));
  EXPECT_REFUSED(dwell_run, (p.id(), src, dst), TYPE, "soft", "f32", "u8");
}

TEST_F(Refusals, ValuesThatTheTextRulesOut) {
  const std::vector<std::pair<std::string, std::vector<double>>> mistakes = {
      {"repeat($n) { map(v(1, 0) + 1, type=u8) }", {-1, 2.5, 0x1p31, NAN}},
      {"gaussian($n, radius=3)", {0, -1, NAN}},
      {"gamma($n)", {0, -2.2}},
      {"gamma(2, white=$n)", {0}},
      {"gamma($n * $n - 1)", {1}},
      {"map(v * $n, type=u8) | percentile($n)", {101, NAN}},
      {"crop($n, 0, 2, 2)", {-1, 0.5}},
      {"running_mean(weight=$n)", {2}},
      {"histogram(range=[5, $n])", {5, INFINITY}},
      {"histogram(range=[$n, $top])", {NAN}},
      {"affine([[$n, 0, $dx], [0, 1, 0]])", {NAN, INFINITY}},
      {"affine([[$n, 0, 0], [0, $n, 0]], direction=forward)", {0}}};
  for (const auto& [text, values] : mistakes) {
    const Pipeline pipeline(s_->context, text);
    for (const double value : values) {
      SCOPED_TRACE(text + " with " + describe(value));
      EXPECT_REFUSED(dwell_pipeline_set, (pipeline.id(), "n", value), ARGUMENT, "$n", describe(value));
    }
  }
}

TEST_F(Refusals, ValuesThatAreWrongOnlyTogetherWaitForTheRun) {
  const Pipeline pipeline(s_->context, "gamma($a - $b)");
  pipeline.prepare(kRefusedFrame);
  pipeline.set("a", 2);
  pipeline.set("b", 5);
  EXPECT_REFUSED(dwell_run, (pipeline.id(), s_->src.id(), s_->dst.id()), ARGUMENT, "-3");
  pipeline.set("a", 7);
  EXPECT_TRUE(same_bits(pipeline.process(s_->image), Trial("gamma(2)", s_->image).expected()));
}

TEST_F(Refusals, PinnedMemory) {
  Scene& s = *s_;
  const dwell_context context = s.context.id();
  uint8_t* host = s.host.data();
  EXPECT_REFUSED(dwell_pinned_create, (context, 0, &s.handle, &s.handle), SIZE, "bytes", "0");
  EXPECT_REFUSED(dwell_pinned_create, (context, -1, &s.handle, &s.handle), SIZE, "bytes", "-1");
  EXPECT_REFUSED(dwell_pinned_create, (context, INT64_MAX, &s.handle, &s.handle), MEMORY, "memory");
  EXPECT_REFUSED(dwell_pinned_create, (context, 1, nullptr, &s.handle), ARGUMENT, "null");
  EXPECT_REFUSED(dwell_pinned_create, (context, 1, &s.handle, nullptr), ARGUMENT, "null");
  EXPECT_REFUSED(dwell_pinned_register, (context, nullptr, 1, &s.handle), ARGUMENT, "null");
  EXPECT_REFUSED(dwell_pinned_register, (context, host, 0, &s.handle), SIZE, "host_bytes", "0");
  EXPECT_REFUSED(dwell_pinned_register, (context, host, 1, nullptr), ARGUMENT, "null");

  const Pinned registered(s.context, std::span(s.host).subspan(100, 100));
  for (const auto& range : {std::pair(100, 100), {0, 101}, {199, 50}, {150, 1}, {0, 300}}) {
    EXPECT_REFUSED(dwell_pinned_register, (context, host + range.first, range.second, &s.handle), ARGUMENT, "overlap");
  }
  const Pinned created(s.context, 100);
  EXPECT_REFUSED(dwell_pinned_register, (context, created.bytes().data(), 100, &s.handle), ARGUMENT, "overlap");
}

TEST_F(Refusals, FeedsThatCannotBeMade) {
  Scene& s = *s_;
  const Pipeline unbound(s.context, "map(v + @dark)");
  for (const int32_t depth : {0, -1, 1025}) {
    EXPECT_REFUSED(dwell_feed_create, (s.blur.id(), DWELL_U8, 30, 20, 1, depth, &s.handle), ARGUMENT, "depth", "1024");
  }
  EXPECT_REFUSED(dwell_feed_create, (s.blur.id(), DWELL_U8, 0, 20, 1, 2, &s.handle), SHAPE, "width");
  EXPECT_REFUSED(dwell_feed_create, (s.blur.id(), 11, 30, 20, 1, 2, &s.handle), ARGUMENT, "type");
  EXPECT_REFUSED(dwell_feed_create, (s.blur.id(), DWELL_U8, 30, 20, 1, 2, nullptr), ARGUMENT, "null");
  EXPECT_REFUSED(dwell_feed_create, (unbound.id(), DWELL_U8, 30, 20, 1, 2, &s.handle), UNSET, "@dark");
  check(dwell_pool_set_cap(s.context.id(), 10 * kRefusedBytes));
  EXPECT_REFUSED(dwell_feed_create, (s.blur.id(), DWELL_U8, 30, 20, 1, 100, &s.handle), MEMORY, "cap");
}

TEST_F(Refusals, FeedCallsOutOfTurn) {
  Scene& s = *s_;
  const Feed shallow(s.blur, kRefusedFrame, 1);
  const Feed& feed = s.feed.emplace(s.blur, kRefusedFrame, 3);
  const dwell_feed id = feed.id();
  uint8_t* host = s.host.data();
  EXPECT_REFUSED(dwell_feed_read, (id, "", DWELL_U8, host, kRefusedBytes, 0), ARGUMENT, "pop");
  EXPECT_REFUSED(dwell_feed_borrow, (id, "", &s.handle, &s.large), ARGUMENT, "pop");
  EXPECT_REFUSED(dwell_feed_set_when_full, (id, 2), ARGUMENT, "policy", "2");
  EXPECT_REFUSED(dwell_feed_set_when_full, (shallow.id(), DWELL_FULL_DROP_OLDEST), ARGUMENT, "depth");
  EXPECT_REFUSED(dwell_feed_counter, (id, "frames_lost", &s.large), ARGUMENT, "frames_lost");
  EXPECT_REFUSED(dwell_feed_counter, (id, "frames_held", nullptr), ARGUMENT, "null");
  EXPECT_REFUSED(dwell_feed_acquire, (id, 0, nullptr, &s.large), ARGUMENT, "null");
  EXPECT_REFUSED(dwell_feed_acquire, (id, -2, &s.handle, &s.large), ARGUMENT, "timeout", "-2");
  EXPECT_REFUSED(dwell_feed_push, (id, DWELL_U8, host, kRefusedBytes, 0, 0, -2), ARGUMENT, "timeout", "-2");

  const Feed::Slot submitted = feed.acquire_holding(s.image);
  const Feed::Slot cancelled = feed.acquire();
  const Feed::Slot lent = feed.acquire_holding(s.image);
  feed.submit(submitted, 1);
  feed.cancel(cancelled);
  for (const uint8_t* wrong : {submitted.data(), cancelled.data(), &lent[1], shallow.acquire().data(), host}) {
    EXPECT_REFUSED(dwell_feed_submit, (id, address_of(wrong), 0), ARGUMENT, "address");
    EXPECT_REFUSED(dwell_feed_cancel, (id, address_of(wrong)), ARGUMENT, "address");
  }
  EXPECT_REFUSED(dwell_feed_set_when_full, (id, DWELL_FULL_DROP_OLDEST), ARGUMENT, "empty");
  EXPECT_REFUSED(dwell_feed_pop, (id, -2, &s.large), ARGUMENT, "timeout", "-2");

  feed.submit(lent, 2);
  EXPECT_EQ(feed.pop(), 1);
  EXPECT_REFUSED(dwell_feed_read, (id, "mask", DWELL_U8, host, kRefusedBytes, 0), ARGUMENT, "mask");
  EXPECT_REFUSED(dwell_feed_borrow, (id, "mask", &s.handle, &s.large), ARGUMENT, "mask");
  EXPECT_REFUSED(dwell_feed_borrow, (id, "", nullptr, &s.large), ARGUMENT, "null");
  EXPECT_EQ(feed.pop(), 2);
  EXPECT_TRUE(same_bits(feed.read(kRefusedFrame), Trial("box_mean(3)", s.image).expected()));
}

TEST_F(Refusals, FramesThatTheirValuesOrBindingsDoNotSuit) {
  Scene& s = *s_;
  const Job job{"map(v + @dark) | gamma($g * $one, white=255)", {{"g", 2}, {"one", 1}}, {{"dark", s.image}}};
  for (const int32_t policy : {DWELL_FULL_WAIT, DWELL_FULL_DROP_OLDEST}) {
    const Pipeline pipeline(s.context, job.text);
    pipeline.bind("dark", s.src);
    pipeline.set("one", 1);
    const Feed& feed = s.feed.emplace(pipeline, kRefusedFrame, 3, policy);
    const Feed::Slot slot = feed.acquire_holding(s.image);
    const auto expect_both_refused = [&](dwell_status status, const std::string& word) {
      expect_refused("dwell_feed_push", status, {word}, [&] { return feed.try_push(s.image, 0, 0); });
      expect_refused("dwell_feed_submit", status, {word},
                     [&] { return dwell_feed_submit(feed.id(), address_of(slot.data()), 0); });
    };
    expect_both_refused(DWELL_ERROR_UNSET, "$g");
    pipeline.set("g", 2);
    // Under drop-oldest the feed is now full, and a push would drop the second of these.
    if (policy == DWELL_FULL_DROP_OLDEST) {
      for (const int tag : {1, 2}) feed.push(s.image, tag);
    }
    pipeline.set("g", -1);
    expect_both_refused(DWELL_ERROR_ARGUMENT, "-1");
    pipeline.set("g", 2);
    pipeline.bind("dark", Buffer(s.context, Image({kU8, 30, 20, 3})));
    expect_both_refused(DWELL_ERROR_SHAPE, "3");
    pipeline.bind("dark", Buffer(s.context, Image({kF64, 30, 20, 1})));
    expect_both_refused(DWELL_ERROR_TYPE, "f64");

    pipeline.bind("dark", s.src);
    feed.submit(slot, 3);
    const Image expected = reference::evaluate(job, s.image).image;
    for (int tag = policy == DWELL_FULL_WAIT ? 3 : 1; tag <= 3; ++tag) {
      EXPECT_EQ(feed.pop(), tag);
      EXPECT_TRUE(same_bits(feed.read(expected.shape()), expected));
    }
  }
}

TEST_F(Refusals, OtherArguments) {
  Scene& s = *s_;
  const dwell_context context = s.context.id();
  EXPECT_REFUSED(dwell_open, ("gpu", &s.handle), ARGUMENT, "gpu", "is called cuda");
  EXPECT_REFUSED(dwell_open, ("cdua", &s.handle), ARGUMENT, "cdua", "did you mean");
  EXPECT_REFUSED(dwell_open, ("cuda:x", &s.handle), ARGUMENT, "cuda:x");
  EXPECT_REFUSED(dwell_open, ("cuda:999", &s.handle), NO_DEVICE, "cuda");
  EXPECT_REFUSED(dwell_open, ("cpu", nullptr), ARGUMENT, "out", "null");
  EXPECT_REFUSED(dwell_buffer_create, (context, DWELL_U8, 1, 1, 1, nullptr), ARGUMENT, "out", "null");
  EXPECT_REFUSED(dwell_buffer_view, (s.src.id(), 0, 0, 1, 1, nullptr), ARGUMENT, "out", "null");
  EXPECT_REFUSED(dwell_pipeline_create, (context, nullptr, &s.handle), ARGUMENT, "text", "null");
  EXPECT_REFUSED(dwell_pipeline_create, (context, "identity", nullptr), ARGUMENT, "out", "null");
  EXPECT_REFUSED(dwell_pipeline_clone, (s.blur.id(), nullptr), ARGUMENT, "out", "null");
  EXPECT_REFUSED(dwell_timer_create, (context, nullptr), ARGUMENT, "out", "null");
  EXPECT_REFUSED(dwell_counter, (context, "lanches", &s.large), ARGUMENT, "lanches", "launches");
  EXPECT_REFUSED(dwell_counter, (context, "launches", nullptr), ARGUMENT, "out", "null");
  EXPECT_REFUSED(dwell_context_info, (context, "colour", s.text.data(), 4, &s.large), ARGUMENT, "colour");
  EXPECT_REFUSED(dwell_context_info, (context, "id", s.text.data(), 3, &s.large), SIZE, "text_bytes", "3");
  EXPECT_REFUSED(dwell_device_info, (-1, "id", s.text.data(), 4, &s.large), ARGUMENT, "index", "-1");
  EXPECT_REFUSED(dwell_operator_info, (999, "name", s.text.data(), 4, &s.large), ARGUMENT, "index", "999");
  EXPECT_REFUSED(dwell_pool_set_cap, (context, -1), ARGUMENT, "bytes", "-1");
  EXPECT_REFUSED(dwell_pool_trim, (context, -1), ARGUMENT, "keep_bytes", "-1");
  EXPECT_REFUSED(dwell_timer_elapsed, (s.timer.id(), &s.real), ARGUMENT, "stop");
}

TEST_F(Refusals, BadTextShowsWhere) {
  EXPECT_REFUSED(dwell_pipeline_create, (s_->context.id(), "a = erode(3)\na | gausian(2)\n", &s_->handle), PIPELINE,
                 "line 2, column 5", "did you mean 'gaussian'?");
  const std::string message = last_error();
  const size_t shown = message.find("a | gausian(2)\n");
  ASSERT_NE(shown, std::string::npos) << message;
  const size_t indent = shown - message.rfind('\n', shown) - 1;
  EXPECT_THAT(message, HasSubstr("a | gausian(2)\n" + std::string(indent + 4, ' ') + "^"));
}

TEST_F(Refusals, BadText) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"", "empty"},
      {"# only a comment", "empty"},
      {"erode(3", ")"},
      {"erode(3) |", "column"},
      {"erode(3) dilate(3)", "column 10"},
      {"map(v +)", "column 8"},
      {"map(v ~ 2)", "column 7"},
      {"map(1e)", "column"},
      {"map(v > 1 and v < 9)", "write && and ||"},
      {"gamma(2, white=maximum)", "use map"},
      {"correlate([[1, 2, 1]] * [1, 2, 1])", "differ in shape"},
      {"blur(3)", "'dwell ops' lists"},
      {"threshold(histogram)", "a = histogram;"},
      {"map(v - gaussian(3))", "'gaussian' is an operator"},
      {"max = maximum; map(max(v, 0))", "hides the function"},
      {"output count = count; erode(3) | count", "hides the operator"},
      {"convert(float32)", "did you mean 'f32'?"},
      {"erode(3) |\r erod(3)", "line 2"},
      {"repeat(2) { erode(3)", "}"},
      {"repeat(2)", "{"},
      {"gaussian(1,5)", "column 12"},
      {"gaussian", "sigma"},
      {"gaussian(1, sigma=2)", "sigma"},
      {"gaussian(1, radus=2)", "did you mean 'radius'?"},
      {"gaussian(0)", "sigma"},
      {"gaussian(1, radius=1.5)", "radius"},
      {"erode(3, border=reflect)", "mirror"},
      {"erode(3, border=reflect)", "symmetric"},
      {"erode(3, border=miror)", "did you mean 'mirror'?"},
      {"erode(3, value=1)", "constant"},
      {"erode(3, anchor=[3, 0])", "anchor"},
      {"erode(3, anchor=[-1, 0])", "anchor"},
      {"erode(0)", "0"},
      {"erode(2.5)", "2.5"},
      {"erode(16386)", "16385"},
      {"median(4)", "odd"},
      {"median(257)", "255"},
      {"demosaic(rg)", "rggb"},
      {"demosaic(rggb, border=wrap)", "border"},
      {"unpack(Mono14p)", "mono12p"},
      {"reorder(bgx)", "letters"},
      {"reorder(rgbar)", "1 to 4"},
      {"flat_field(@dark, 100)", "image"},
      {"hot_pixels(-1)", "-1"},
      {"running_mean(8)", "weight="},
      {"running_mean(weight=1.5)", "1.5"},
      {"repeat(2) { previous }", "repeat"},
      {"convert(u64)", "u64"},
      {"identity(type=u8)", "identity"},
      {"gamma(0)", "0"},
      {"sobel(z)", "magnitude"},
      {"correlate([1, 2, 1])", "rows"},
      {"correlate([[1, 2], [3]])", "row"},
      {"map(w)", "'w'"},
      {"map(V)", "did you mean 'v'?"},
      {"map(sqr(v))", "did you mean 'sqrt'?"},
      {"map(pow(v))", "pow"},
      {"map(v(0.5, 0))", "whole"},
      {"map(v(x, 0))", "column 7"},
      {"map(v(16386, 0))", "16385"},
      {"map(v[1024])", "0 to 1023"},
      {"blur = erode(3); map(v - blurr)", "did you mean 'blur'?"},
      {"map(v - late); late = erode(3)", "late"},
      {"spare = erode(3); dilate(3)", "used"},
      {"erode(3); dilate(3)", "used"},
      {"a = erode(3); a = a | dilate(3); a", "'a'"},
      {"a = erode(3); repeat(2) { a = dilate(3); a } | map(a)", "'a'"},
      {"r = repeat(2) { inner = erode(3); inner }; r | map(inner)", "inner"},
      {"a = erode(3); dilate(3) | a", "start a statement"},
      {"width = erode(3); width", "reserved"},
      {"repeat(2) { output o = erode(3); o }", "output"},
      {"output dark = map(v - @dark)", "dark"},
      {"repeat(-1) { erode(3) }", "-1"},
      {"repeat(1.5) { erode(3) }", "1.5"},
      {"map(" + std::string(200, '(') + "v" + std::string(201, ')'), "100"},
      {"identity" + std::string(1 << 20, ' '), "text"},
  };
  for (const auto& mistake : mistakes) {
    SCOPED_TRACE(mistake.first.substr(0, 80));
    EXPECT_REFUSED(dwell_pipeline_create, (s_->context.id(), mistake.first.c_str(), &s_->handle), PIPELINE,
                   mistake.second);
  }
}

TEST_F(Refusals, TextThatDoesNotSuitItsInput) {
  struct Mistake {
    const char* text;
    Shape input;
    const char* word;
    dwell_status status = DWELL_ERROR_PIPELINE;
  };
  const std::vector<Mistake> mistakes = {
      {"demosaic(rggb)", {kU8, 8, 8, 3}, "channel"},
      {"unpack(Mono12p)", {kU8, 8, 8, 1}, "whole packed pixels"},
      {"unpack(Mono10p)", {kU8, 9, 8, 1}, "4 pixels in 5 bytes"},
      {"unpack(Mono12p)", {kU16, 9, 8, 1}, "u8"},
      {"flat_field(@psf, @flat)", {kU16, 8, 8, 1}, "5x3", DWELL_ERROR_SHAPE},
      {"threshold(@psf)", {kU16, 8, 8, 1}, "5x3", DWELL_ERROR_SHAPE},
      {"reorder([2, 1, 0])", {kU8, 8, 8, 2}, "channel 2"},
      {"yuv_to_rgb", {kU8, 7, 8, 2}, "even"},
      {"yuv_to_rgb", {kU8, 8, 8, 1}, "2-channel"},
      {"gamma(2.2)", {kU16, 8, 8, 1}, "white"},
      {"color_matrix([[1, 2]])", {kU8, 8, 8, 3}, "channel"},
      {"color_matrix(@row)", {kU8, 8, 8, 3}, "channel", DWELL_ERROR_SHAPE},
      {"lut([[1, 2], [3, 4]])", {kU8, 8, 8, 3}, "channel"},
      {"lut(@psf)", {kU8, 8, 8, 1}, "one row", DWELL_ERROR_SHAPE},
      {"separable(@psf)", {kU8, 8, 8, 1}, "one row", DWELL_ERROR_SHAPE},
      {"correlate(@colours)", {kU8, 8, 8, 1}, "channel", DWELL_ERROR_SHAPE},
      {"correlate(@psf, anchor=[0, 3])", {kU8, 8, 8, 1}, "anchor"},
      {"map(v[2])", {kU8, 8, 8, 2}, "channel"},
      {"map(v + [1, 2])", {kU8, 8, 8, 3}, "channel"},
      {"map(v + @colours)", {kU8, 8, 8, 2}, "channel"},
      {"map(x)", {kU8, 20'000'001, 1, 1}, "type=f64"},
      {"box_mean(1025, 1024)", {kI32, 8, 8, 1}, "window"},
      {"repeat(2) { map(v + 1) }", {kU8, 8, 8, 1}, "f32"},
      {"repeat(0) { gray }", {kU8, 8, 8, 3}, "repeat"},
  };
  for (const Mistake& mistake : mistakes) {
    SCOPED_TRACE(mistake.text);
    const Shape& in = mistake.input;
    const Pipeline pipeline(s_->context, mistake.text);
    for (const auto& [name, image] : make_job(mistake.text, in, 0).inputs)
      pipeline.bind(name, Buffer(s_->context, image));
    expect_refused("dwell_pipeline_prepare", mistake.status, {mistake.word, "line 1, column"}, [&] {
      return dwell_pipeline_prepare(pipeline.id(), code(in.type), in.width, in.height, in.channels, "", &s_->small,
                                    &s_->large, nullptr, nullptr);
    });
  }
}

}  // namespace
}  // namespace dwell::test
