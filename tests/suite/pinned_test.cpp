// Pinned host memory. transfer_test.cpp sends frames through every kind of it.
#include <algorithm>
#include <array>

#include "suite/device.h"
#include "suite/trial.h"
#include "support/compare.h"
#include "support/data.h"
#include "support/feed.h"

namespace dwell::test {
namespace {

constexpr Shape kPinnedFrame{Type::kU8, 70, 120, 1};
constexpr int64_t kBytes = kPinnedFrame.width * kPinnedFrame.height;
constexpr const char* kPinnedBlur = "box_mean(3)";

class PinnedMemory : public DeviceTest {};

TEST_F(PinnedMemory, IsAlignedAndZeroAlsoWhenRecycled) {
  const Context context = fresh_context();
  for (const int64_t bytes : {1, 513, 70'001, 3'000'000}) {
    int64_t allocations = 0;
    for (int round = 0; round < 3; ++round) {
      const Pinned block(context, bytes);
      EXPECT_EQ(address_of(block.bytes().data()) % 64, 0U);
      EXPECT_EQ(std::ranges::count(block.bytes(), 0), bytes);
      std::ranges::fill(block.bytes(), 0xa5);
      if (round == 0) allocations = context.counter("driver_allocations");
    }
    EXPECT_EQ(context.counter("driver_allocations"), allocations);
  }
}

TEST_F(PinnedMemory, IsCountedAndTrimmed) {
  const Context context = fresh_context();
  const Pinned kept(context, 4096);
  Pinned(context, 65536).release();
  Bytes own(1000);
  const Pinned registered(context, own);
  EXPECT_EQ(context.counter("live_handles"), 3);
  EXPECT_EQ(context.counter("bytes_reserved"), 0);
  EXPECT_EQ(context.counter("pinned_bytes_in_use"), 4096);
  EXPECT_EQ(context.counter("pinned_bytes_reserved"), 4096 + 65536);
  check(dwell_pool_trim(context.id(), 0));
  EXPECT_EQ(context.counter("pinned_bytes_reserved"), 4096);
}

// The buffers of the ring touch, and share pages.
TEST_F(PinnedMemory, ARegisteredRingServesEveryContextWithNoStaging) {
  Bytes memory(4 * kBytes);
  const auto slot = [&](int i) { return std::span(memory).subspan(i % 4 * kBytes, kBytes); };
  const Context owner = fresh_context();
  std::vector<Pinned> ring;
  ring.reserve(4);
  for (int i = 0; i < 4; ++i) ring.emplace_back(owner, slot(i));
  const Context other(device(), {{"DWELL_PIECE_BYTES", "2048"}});
  for (const Context* context : {&owner, &other}) {
    const Pipeline pipeline(*context, kPinnedBlur);
    for (int i = 0; i < 6; ++i) {
      const Image input = noise(kPinnedFrame, i);
      std::ranges::copy(to_bytes(input), slot(i).begin());
      check(dwell_process(pipeline.id(), DWELL_U8, kPinnedFrame.width, kPinnedFrame.height, 1, slot(i).data(), kBytes,
                          0, DWELL_U8, slot(i + 1).data(), kBytes, 0));
      EXPECT_TRUE(same_bits(from_bytes(kPinnedFrame, {slot(i + 1).begin(), slot(i + 1).end()}),
                            Trial(kPinnedBlur, input).expected()));
    }
    EXPECT_EQ(context->counter("bytes_staged"), 0);
  }
}

TEST_F(PinnedMemory, OnlyMemoryWhollyInOneRangeSkipsStaging) {
  const Image input = noise(kPinnedFrame, 1);
  for (const char* threads : {"1", "4"}) {
    const Context context(device(), {{"DWELL_PIECE_BYTES", "2048"}, {"DWELL_THREADS", threads}});
    const Buffer buffer(context, kPinnedFrame);
    const Pipeline pipeline(context, kPinnedBlur);
    for (const Memory memory : kEveryMemory) {
      for (const int gap : {0, 3}) {
        const HostFrame src(context, input, {memory, gap});
        const HostFrame dst(context, input, {memory, gap});
        const int64_t before = context.counter("bytes_staged");
        src.upload_to(buffer);
        dst.download_from(buffer);
        src.process_into(dst, pipeline);
        const bool direct = memory == Memory::kCreated || memory == Memory::kRegistered || !context.is_gpu();
        EXPECT_EQ(context.counter("bytes_staged") - before, direct ? 0 : 4 * kBytes)
            << describe(Placement{memory, gap}) << " on " << threads << " threads";
      }
    }
  }
}

TEST_F(PinnedMemory, ARangeIsFreeAgainOnceItsHandleOrContextIsReleased) {
  Bytes memory(kBytes);
  Context first = fresh_context();
  const Context second = fresh_context();
  Pinned(first, memory).release();
  const Pinned orphan(first, memory);
  dwell_pinned refused = 0;
  EXPECT_EQ(dwell_pinned_register(second.id(), &memory[100], 1, &refused), DWELL_ERROR_ARGUMENT);
  first.release();
  Pinned(second, memory).release();

  // The address is ordinary memory again.
  const Image image = noise(kPinnedFrame, 1);
  const Buffer buffer(second, image);
  check(dwell_download(buffer.id(), DWELL_U8, memory.data(), kBytes, 0));
  EXPECT_EQ(memory, to_bytes(image));
}

// The system maps a program's constants from its file, read-only.
TEST_F(PinnedMemory, IsReadOnlyIfItsMappingIs) {
  alignas(4096) static constexpr std::array<uint8_t, kBytes> kConstant{9, 8, 7, 200};
  auto* const memory = const_cast<uint8_t*>(kConstant.data());
  const Context context = fresh_context();
  const Pinned pinned(context, std::span(memory, kBytes));
  const Buffer buffer(context, kPinnedFrame);
  check(dwell_upload(buffer.id(), DWELL_U8, memory, kBytes, 0));
  EXPECT_EQ(context.counter("bytes_staged"), 0);
  EXPECT_EQ(dwell_download(buffer.id(), DWELL_U8, memory, kBytes, 0), DWELL_ERROR_ARGUMENT);
  EXPECT_TRUE(same_bits(buffer.download(), from_bytes(kPinnedFrame, {kConstant.begin(), kConstant.end()})));
}

TEST_F(PinnedMemory, ThatIsReadOnlyServesAsASourceAndIsRefusedAsADestination) {
  alignas(4096) static constexpr std::array<uint8_t, kBytes> kConstant{5, 100, 250};
  auto* const memory = const_cast<uint8_t*>(kConstant.data());
  const Image input = from_bytes(kPinnedFrame, {kConstant.begin(), kConstant.end()});
  const Image expected = Trial(kPinnedBlur, input).expected();
  const Context context = fresh_context();
  const Pinned pinned(context, std::span(memory, kBytes));
  const Pipeline pipeline(context, kPinnedBlur);
  const auto process_into = [&](uint8_t* dst) {
    return dwell_process(pipeline.id(), DWELL_U8, kPinnedFrame.width, kPinnedFrame.height, 1, memory, kBytes, 0,
                         DWELL_U8, dst, kBytes, 0);
  };
  EXPECT_EQ(process_into(memory), DWELL_ERROR_ARGUMENT);
  Bytes result(kBytes);
  check(process_into(result.data()));
  EXPECT_EQ(result, to_bytes(expected));

  const Feed feed(pipeline, kPinnedFrame, 2);
  check(dwell_feed_push(feed.id(), DWELL_U8, memory, kBytes, 0, 1, kForEver));
  EXPECT_EQ(feed.pop(), 1);
  EXPECT_EQ(dwell_feed_read(feed.id(), "", DWELL_U8, memory, kBytes, 0), DWELL_ERROR_ARGUMENT);
  EXPECT_TRUE(same_bits(feed.read(kPinnedFrame), expected));
}

}  // namespace
}  // namespace dwell::test
