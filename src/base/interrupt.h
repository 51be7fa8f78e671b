// Ending a long call early. A thread may set a check, which its calls ask now and then once they have lasted a while.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

namespace dwell::interrupt {

using Check = int32_t (*)(uint64_t argument);

// Work is counted in samples times operations. This much takes about a millisecond, and repays a look at the clock.
constexpr int64_t kQuantum = int64_t{1} << 22;

// The time between two checks.
constexpr std::chrono::milliseconds kPeriod{50};

// For this thread. Null removes it.
void set_check(Check check, uint64_t argument);

void begin_call() noexcept;

// Whether this thread has a check, and so must not sleep for long.
bool has_check() noexcept;

// Whether the call should end. `work` is what has been done, or is about to be, since this thread last asked.
bool requested(int64_t work = kQuantum) noexcept;

// The same, as DWELL_ERROR_INTERRUPTED.
void throw_if_requested(int64_t work = kQuantum);

// Set once the check has said to end the call that this thread works for. Null if that call has no check.
using Flag = const std::atomic<bool>*;
Flag flag() noexcept;

// This thread now works for another thread's call, or with null for none.
void follow(Flag leader) noexcept;

}  // namespace dwell::interrupt
