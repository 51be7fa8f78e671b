#include "runtime/pacing.h"

#include <thread>

#include "base/interrupt.h"

namespace dwell::runtime {

void await_interruptibly(const backend::Event& event) {
  using Clock = std::chrono::steady_clock;
  using namespace std::chrono_literals;
  if (interrupt::flag() == nullptr || event.reached()) return;
  for (const Clock::time_point start = Clock::now(); !event.reached();) {
    interrupt::throw_if_requested();
    Clock::now() - start < 100ms ? std::this_thread::yield() : std::this_thread::sleep_for(1ms);
  }
}

void Pacer::before_step(backend::Device& device, backend::Queue& queue) {
  constexpr int64_t kBatch = 16;
  if (++steps_ % 4 != 0) return;  // so a short run never reads the clock
  interrupt::throw_if_requested();
  if (steps_ % kBatch != 0 || device.shares_host_memory() || interrupt::flag() == nullptr) return;
  std::swap(batches_[0], batches_[1]);
  if (!batches_[1]) batches_[1] = device.make_event(backend::Event::Use::kOrdering);
  queue.record(*batches_[1]);
  if (batches_[0]) await_interruptibly(*batches_[0]);
}

void Pacer::catch_up(backend::Device& device, backend::Queue& queue) {
  if (device.shares_host_memory() || interrupt::flag() == nullptr) return;
  if (!latest_) latest_ = device.make_event(backend::Event::Use::kOrdering);
  queue.record(*latest_);
  await_interruptibly(*latest_);
}

}  // namespace dwell::runtime
