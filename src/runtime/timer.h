#pragma once

#include <memory>
#include <mutex>
#include <utility>

#include "base/error.h"
#include "runtime/context.h"
#include "runtime/pacing.h"

namespace dwell::runtime {

// Device time between two points in a context's order of work.
class Timer {
 public:
  explicit Timer(std::shared_ptr<Context> context)
      : context_(std::move(context)),
        start_(context_->device().make_event(backend::Event::Use::kTiming)),
        stop_(context_->device().make_event(backend::Event::Use::kTiming)) {}

  void start() {
    const std::lock_guard lock(mutex_);
    record(*start_);
    state_ = State::kRunning;
  }

  void stop() {
    const std::lock_guard lock(mutex_);
    if (state_ == State::kNew)
      fail(DWELL_ERROR_ARGUMENT, call_first("dwell_timer_start"), "the timer was never started");
    record(*stop_);
    state_ = State::kStopped;
  }

  double milliseconds() {
    const std::lock_guard lock(mutex_);
    if (state_ != State::kStopped) {
      fail(DWELL_ERROR_ARGUMENT, advice("; call dwell_timer_start, then ", "dwell_timer_stop"),
           "the timer has not been stopped");
    }
    await_interruptibly(*stop_);
    return stop_->milliseconds_since(*start_);
  }

 private:
  enum class State { kNew, kRunning, kStopped };

  void record(backend::Event& event) {
    const std::lock_guard lock(context_->order());
    context_->queue().record(event);
  }

  std::shared_ptr<Context> context_;
  std::unique_ptr<backend::Event> start_;
  std::unique_ptr<backend::Event> stop_;
  std::mutex mutex_;
  State state_ = State::kNew;
};

}  // namespace dwell::runtime
