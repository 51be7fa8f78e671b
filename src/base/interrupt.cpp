#include "base/interrupt.h"

#include "base/error.h"

namespace dwell::interrupt {
namespace {

using Clock = std::chrono::steady_clock;

// An ordinary frame is over before the first check.
constexpr std::chrono::milliseconds kGrace{200};

struct Watch {
  Check check = nullptr;
  uint64_t argument = 0;
  Flag leader = nullptr;
  std::atomic<bool> ended{false};
  int64_t work = 0;         // since the clock was read
  Clock::time_point due{};  // the epoch until it has been read in this call
};

thread_local Watch this_watch;

// Until then no thread touches its Watch, which on Windows would allocate it.
std::atomic<bool> any_check{false};

Watch* watch() { return any_check.load(std::memory_order_relaxed) ? &this_watch : nullptr; }

}  // namespace

void set_check(Check check, uint64_t argument) {
  any_check = true;
  this_watch.check = check;
  this_watch.argument = argument;
}

void begin_call() noexcept {
  Watch* own = watch();
  if (own == nullptr) return;
  own->ended.store(false, std::memory_order_relaxed);
  own->work = 0;
  own->due = {};
}

bool has_check() noexcept {
  const Watch* own = watch();
  return own != nullptr && own->check != nullptr;
}

bool requested(int64_t work) noexcept {
  Watch* own = watch();
  if (own == nullptr) return false;
  if (own->check == nullptr) return own->leader != nullptr && *own->leader;
  own->work += work;
  if (own->ended || own->work < kQuantum) return own->ended;
  own->work = 0;
  const Clock::time_point now = Clock::now();
  if (own->due == Clock::time_point{}) own->due = now + kGrace;
  if (now < own->due) return false;
  own->ended = own->check(own->argument) != 0;
  own->due = Clock::now() + kPeriod;
  return own->ended;
}

void throw_if_requested(int64_t work) {
  if (requested(work))
    fail(DWELL_ERROR_INTERRUPTED, "the call was interrupted; its frame does not count, and its outputs are unfinished");
}

Flag flag() noexcept {
  const Watch* own = watch();
  if (own == nullptr) return nullptr;
  return own->check != nullptr ? &own->ended : own->leader;
}

void follow(Flag leader) noexcept {
  if (Watch* own = watch()) own->leader = leader;
}

}  // namespace dwell::interrupt
