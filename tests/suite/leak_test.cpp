// Labels, the list of live objects, and its report at exit.
#include <chrono>
#include <cstdlib>
#include <sstream>
#include <thread>

#include "suite/kernel_fixture.h"
#include "support/child.h"
#include "support/feed.h"

namespace dwell::test {
namespace {

using enum Type;
using testing::_;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr Shape kLeakedFrame{kU16, 30, 20, 3};

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::vector<std::vector<std::string>> live_objects(dwell_context context) {
  std::vector<std::vector<std::string>> rows;
  for (const std::string& line :
       split(read_text([&](auto... text) { return dwell_live_objects(context, text...); }), '\n')) {
    rows.push_back(split(line + '\t', '\t'));
  }
  return rows;
}

using Text = testing::Matcher<std::string>;

testing::Matcher<std::vector<std::string>> row(const Handle& handle, const char* kind, const Text& bytes,
                                               const std::string& description, const char* label) {
  std::ostringstream id;
  id << "0x" << std::hex << handle.id();
  return ElementsAre(id.str(), kind, bytes, HasSubstr(description), label);
}

class LiveObjects : public DeviceTest {};

TEST_F(LiveObjects, AreListedOldestFirstWithKindSizeAndLabel) {
  const Context context = fresh_context();
  Buffer early(context, kLeakedFrame);
  const Pipeline pipeline(context, "soft = box_mean(3)\n\tsoft");
  Handle timer;
  check(dwell_timer_create(context.id(), timer.out()));
  early.release();  // so that a later handle can take its place
  const Buffer buffer(context, kLeakedFrame);
  const Buffer view = buffer.view(1, 1, 2, 2);
  const Pinned pinned(context, 1000);
  const Pipeline copy(context, "identity");
  const Feed feed(copy, {kU8, 37, 11, 1}, 2);
  for (const auto& [handle, label] : std::initializer_list<std::pair<const Handle*, const char*>>{
           {&context, "rig"}, {&timer, "lap"}, {&buffer, "old"}, {&buffer, "dunkel µ"}, {&feed, "camera"}}) {
    check(dwell_set_label(handle->id(), label));
  }
  EXPECT_THAT(live_objects(context.id()),
              ElementsAre(row(context, "context", _, context.info("id"), "rig"),
                          row(pipeline, "pipeline", _, "box_mean(3)", ""), row(timer, "timer", _, "", "lap"),
                          row(buffer, "buffer", "3600", "u16", "dunkel µ"), row(view, "buffer", _, "view", ""),
                          row(pinned, "pinned range", "1000", "", ""), row(copy, "pipeline", _, "identity", ""),
                          row(feed, "feed", Not("0"), "37x11", "camera")));
}

TEST_F(LiveObjects, IncludeKernelsAndWrappedMemory) {
  if (!shared_context().is_gpu()) GTEST_SKIP() << "it needs a GPU";
  const Buffer owner(shared_context(), kLeakedFrame);
  const Context context = fresh_context();
  const Kernel add(context, kAdd);
  const Buffer wrapped = Buffer::wrap(context, device_address(owner), kLeakedFrame);
  check(dwell_set_label(add.id(), "offset"));
  EXPECT_THAT(live_objects(context.id()), ElementsAre(_, row(add, "kernel", _, "add(float*, float, int)", "offset"),
                                                      row(wrapped, "buffer", "3600", "wrapped", "")));
}

TEST_F(LiveObjects, OfEveryContextAreListedForZeroUntilReleased) {
  const Context first = fresh_context();
  const Context second("cpu");
  const Buffer mine(first, kLeakedFrame);
  const Buffer theirs(second, kLeakedFrame);
  const auto is_mine = row(mine, "buffer", _, "", "");
  const auto is_theirs = row(theirs, "buffer", _, "", "");
  EXPECT_THAT(live_objects(0), testing::AllOf(Contains(is_mine), Contains(is_theirs)));
  EXPECT_THAT(live_objects(first.id()), ElementsAre(_, is_mine));
  check(dwell_release(first.id()));
  EXPECT_THAT(live_objects(0), testing::AllOf(Not(Contains(is_mine)), Contains(is_theirs)));
  release_everything();
  EXPECT_THAT(live_objects(0), testing::IsEmpty());
}

TEST_F(LiveObjects, LabelCannotBreakALineOrOutliveItsHandle) {
  const Context context = fresh_context();
  Buffer buffer(context, kLeakedFrame);
  const dwell_buffer id = buffer.id();
  check(dwell_set_label(id, "a\tb\nc"));
  EXPECT_TRUE(refused(dwell_set_label(id, nullptr), DWELL_ERROR_ARGUMENT, {"label"}));
  EXPECT_THAT(live_objects(context.id()), ElementsAre(_, row(buffer, "buffer", _, "", "a b c")));
  std::array<char, 4> small{};
  EXPECT_TRUE(refused(dwell_live_objects(context.id(), small.data(), 4, nullptr), DWELL_ERROR_SIZE, {"text_bytes"}));
  EXPECT_TRUE(refused(dwell_live_objects(id, nullptr, 0, nullptr), DWELL_ERROR_HANDLE, {"a context"}));
  buffer.release();
  EXPECT_TRUE(refused(dwell_set_label(id, "late"), DWELL_ERROR_HANDLE, {"released"}));
  EXPECT_TRUE(refused(dwell_set_label(0, "none"), DWELL_ERROR_HANDLE, {"zero"}));
  const Buffer next(context, kLeakedFrame);
  EXPECT_THAT(live_objects(context.id()), ElementsAre(_, row(next, "buffer", _, "", "")));
}

class Listing : public DeviceTest {};

TEST_F(Listing, DoesNotPutOffAnotherThreadsRelease) {
  const Context context = fresh_context();
  std::vector<Buffer> others;  // so that a listing takes a while
  while (others.size() < 200) others.emplace_back(context, Shape{});
  const std::jthread lister([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      dwell_live_objects(context.id(), nullptr, 0, nullptr);
      std::this_thread::sleep_for(std::chrono::microseconds(20));  // or it could keep the lock to itself for minutes
    }
  });
  Bytes memory(64);
  for (int round = 0; round < 50; ++round) {
    dwell_pinned pinned = 0;
    ASSERT_EQ(dwell_pinned_register(context.id(), memory.data(), std::ssize(memory), &pinned), DWELL_OK)
        << last_error();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));  // for a listing to begin
    check(dwell_release(pinned));
  }
}

class LeakReport : public DeviceTest {};

TEST_F(LeakReport, ListsWhatIsLeftAtExitOnlyWhenAsked) {
  if (is_child()) {
    const Context context = fresh_context();
    const Buffer kept(context, noise(kLeakedFrame, 1));
    check(dwell_set_label(kept.id(), "forgotten"));
    check(dwell_set_label(Buffer(context, kLeakedFrame).id(), "tidied"));
    std::exit(0);  // which destroys no local
  }
  const Child asked = run_in_child({{"DWELL_LEAK_REPORT", "1"}});
  EXPECT_EQ(asked.wait_status, 0) << asked.output;
  EXPECT_THAT(asked.output, testing::ContainsRegex("\tbuffer\t3600\t[^\t]*u16[^\t]*\tforgotten\n"));
  EXPECT_THAT(asked.output, testing::AllOf(HasSubstr("dwell:"), HasSubstr("\tcontext\t"), Not(HasSubstr("tidied"))));
  const Child unasked = run_in_child({{"DWELL_LEAK_REPORT", ""}});
  EXPECT_EQ(unasked.wait_status, 0) << unasked.output;
  EXPECT_THAT(unasked.output, Not(HasSubstr("dwell:")));
}

TEST_F(LeakReport, IsSilentWhenNothingIsLeft) {
  if (is_child()) return Buffer(shared_context(), kLeakedFrame).release();
  const Child child = run_in_child({{"DWELL_LEAK_REPORT", "1"}});
  EXPECT_EQ(child.wait_status, 0) << child.output;
  EXPECT_THAT(child.output, testing::AllOf(HasSubstr("[  PASSED  ] 1 test"), Not(HasSubstr("dwell:"))));
}

}  // namespace
}  // namespace dwell::test
