// Runs a grid a block at a time. Each warp goes as far as it can before another starts, so a missing
// barrier shows; and the order of blocks, warps and lanes varies, so that no result can rest on it.
#include <algorithm>
#include <array>
#include <cfenv>
#include <cstdlib>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "garbage.h"
#include "poison.h"
#include "violation.h"
#include "warp/fiber.h"
#include "warp/segfault.h"
#include "warp/warp.h"

namespace dwell::warp {
namespace {

// At one address for good, since a kernel's `extern __shared__` arrays are bound to it once. Only the part that
// a launch has asked for is allowed, so the sanitizer sees one byte too far.
unsigned char* make_block_memory() {
  constexpr size_t kMargin = 16384;
  constexpr size_t kBytes = kMostSharedBytes + 2 * kMargin;
  auto* first = static_cast<std::byte*>(std::aligned_alloc(1024, kBytes));
  fake::forbid({first, kBytes});
  return reinterpret_cast<unsigned char*>(first + kMargin);
}

}  // namespace

Index thread_index;
Index block_index;
Index block_size;
Index grid_size;
unsigned char* const block_memory = make_block_memory();

namespace {

// Where a thread is waiting.
struct Stop {
  enum Kind { kReady, kShuffle, kBarrier, kEnd } kind = kEnd;
  int line = 0;
  unsigned mask = 0;  // the lanes that a shuffle waits for

  bool operator==(const Stop&) const = default;
};

struct Thread {
  Fiber fiber;
  Index index{};
  unsigned lane = 0;
  Stop stop;
  unsigned long long offered = 0;
};

using Lanes = std::span<const std::unique_ptr<Thread>>;

// The grid that is running.
const Launch* running = nullptr;
Thread* running_thread = nullptr;
Fault running_fault = kNoFault;
unsigned long blocks_started = 0;
std::array<unsigned long long, kLanes> offers;  // at the running warp's latest shuffle

unsigned long volume(Index size) { return 1UL * size.x * size.y * size.z; }

Index position_in(Index size, unsigned long number) {
  return {static_cast<unsigned>(number % size.x), static_cast<unsigned>(number / size.x % size.y),
          static_cast<unsigned>(number / size.x / size.y)};
}

// Never destroyed, since work may still be run as the process exits.
Lanes threads_for(Index size) {
  static auto& threads = *std::make_unique<std::vector<std::unique_ptr<Thread>>>().release();
  for (unsigned number = 0; number < volume(size); ++number) {
    if (number == threads.size()) threads.push_back(std::make_unique<Thread>());
    threads[number]->index = position_in(size, number);
    threads[number]->lane = number % kLanes;
  }
  return Lanes(threads).first(volume(size));
}

void wait_at(Stop stop) {
  running_thread->stop = stop;
  running_thread->fiber.suspend();
}

void thread_body() {
  const std::array shared{block_index, block_size, grid_size};
  if (running->prologue == nullptr || running->prologue->run()) running->entry->run(running->arguments);
  block_index = shared[0];
  block_size = shared[1];
  grid_size = shared[2];
  wait_at({Stop::kEnd});
}

void offer(unsigned mask, unsigned long long value, int line) {
  fake::require(running->is_users || mask == ~0U, "a shuffle does not name the whole warp");
  fake::require((mask >> lane() & 1) != 0, "a shuffle does not name its own lane");
  running_thread->offered = value;
  wait_at({Stop::kShuffle, line, mask});
}

std::string describe(Stop stop) {
  if (stop.kind == Stop::kEnd) return "the kernel's end";
  return std::string(stop.kind == Stop::kShuffle ? "the shuffle" : "the barrier") + " on line " +
         std::to_string(stop.line);
}

void require_same(Stop a, Stop b) {
  if (a == b) return;
  fake::violation("in block " + std::to_string(block_index.x) + "," + std::to_string(block_index.y) + "," +
                  std::to_string(block_index.z) + " some threads reached " + describe(a) + " and others " +
                  describe(b));
}

// Lets the lanes of `shuffle` go on, if all of them that still run have come to one with its mask.
bool completes(Stop shuffle, Lanes lanes) {
  const auto is_named = [&](const Thread& thread) { return (shuffle.mask >> thread.lane & 1) != 0; };
  for (const auto& thread : lanes) {
    if (is_named(*thread) && thread->stop.kind != Stop::kEnd && thread->stop.mask != shuffle.mask) return false;
  }
  std::fill(offers.begin() + std::ssize(lanes), offers.end(), 0);
  for (const auto& thread : lanes) {
    if (!is_named(*thread)) continue;
    const bool ended = thread->stop.kind == Stop::kEnd;
    offers[thread->lane] = ended ? 0 : thread->offered;
    if (!ended) thread->stop = {Stop::kReady};
  }
  return true;
}

// Runs a warp through its shuffles, to a barrier or its end.
Stop run_warp(Lanes lanes, bool backwards) {
  for (bool moved = true; moved;) {
    for (size_t turn = 0; turn < lanes.size(); ++turn) {
      running_thread = lanes[backwards ? lanes.size() - 1 - turn : turn].get();
      if (running_thread->stop.kind != Stop::kReady) continue;
      thread_index = running_thread->index;
      running_thread->fiber.resume();
      if (running_fault != kNoFault) return {};
    }
    if (!running->is_users) {
      for (const auto& thread : lanes) require_same(lanes[0]->stop, thread->stop);
    }
    moved = false;
    for (const auto& thread : lanes) moved |= thread->stop.kind == Stop::kShuffle && completes(thread->stop, lanes);
  }
  Stop common;
  for (const auto& thread : lanes) {
    if (thread->stop.kind == Stop::kEnd) continue;
    if (common.kind != Stop::kEnd) require_same(common, thread->stop);
    common = std::exchange(thread->stop, {Stop::kReady});
  }
  return common;
}

void run_block(Lanes threads, bool backwards) {
  ++blocks_started;
  for (const auto& thread : threads) {
    thread->fiber.restart(thread_body);
    thread->stop = {Stop::kReady};
  }
  const size_t warps = (threads.size() + kLanes - 1) / kLanes;
  Stop barrier;
  do {
    barrier = {};
    for (size_t turn = 0; turn < warps; ++turn) {
      const Lanes rest = threads.subspan((backwards ? warps - 1 - turn : turn) * kLanes);
      const Stop stop = run_warp(rest.first(std::min<size_t>(rest.size(), kLanes)), backwards);
      if (running_fault != kNoFault) return;
      if (stop.kind == Stop::kEnd) continue;
      if (barrier.kind == Stop::kBarrier) require_same(barrier, stop);
      barrier = stop;
    }
  } while (barrier.kind == Stop::kBarrier);
}

// A GPU does not see the host thread's rounding and subnormal modes.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatingPoint() { std::fesetenv(&saved_); }
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;

 private:
  std::fenv_t saved_{};
};

}  // namespace

unsigned lane() { return running_thread->lane; }

unsigned long long shuffle(unsigned mask, unsigned long long value, int offset, int line) {
  offer(mask, value, line);
  const unsigned source = lane() + offset;
  return source < kLanes ? offers[source] : value;
}

unsigned ballot(unsigned mask, bool vote, int line) {
  offer(mask, vote ? 1 : 0, line);
  unsigned votes = 0;
  for (unsigned i = 0; i < kLanes; ++i) votes |= static_cast<unsigned>(offers[i] & 1) << i;
  return votes & mask;
}

void barrier(int line) { wait_at({Stop::kBarrier, line}); }

void stop_grid(Fault fault) {
  running_fault = fault;
  wait_at({Stop::kEnd});
  fake::violation("a thread went on after its fault");
}

bool declare_shared(const volatile void* variable, unsigned long bytes, unsigned long& last_block) {
  if (std::exchange(last_block, blocks_started) == blocks_started) return false;
  fake::fill_with_garbage({static_cast<std::byte*>(const_cast<void*>(variable)), bytes}, blocks_started);
  return true;
}

Fault run_grid(const Launch& launch) {
  const DefaultFloatingPoint mode;
  std::optional<SegfaultCatcher> catcher;
  if (launch.is_users) catcher.emplace([] { stop_grid(kIllegalAddress); });
  const std::span shared(reinterpret_cast<std::byte*>(block_memory), launch.shared_bytes);
  fake::allow(shared);
  running = &launch;
  running_fault = kNoFault;
  grid_size = launch.blocks;
  block_size = launch.threads;
  const Lanes threads = threads_for(block_size);
  const unsigned long blocks = volume(grid_size);
  for (unsigned long turn = 0; turn < blocks && running_fault == kNoFault; ++turn) {
    const bool odd = turn % 2 != 0;
    block_index = position_in(grid_size, odd ? turn / 2 : blocks - 1 - turn / 2);
    fake::fill_with_garbage(shared, turn);
    run_block(threads, odd);
  }
  fake::forbid(shared);
  return running_fault;
}

}  // namespace dwell::warp
