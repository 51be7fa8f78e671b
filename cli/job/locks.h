#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <vector>

// What holds a job's threads back. A thread that waits at one sleeps.
namespace dwell::cli {

// Lets threads through one at a time, in the order of their tickets. Every ticket from 0 up must pass.
class Turnstile {
 public:
  explicit Turnstile(int threads) : called_(threads) {}

  // `step` must not throw.
  template <class Step>
  void pass(int64_t ticket, Step step) {
    std::unique_lock lock(mutex_);
    called_[ticket % called_.size()].wait(lock, [&] { return next_ == ticket; });
    lock.unlock();
    step();
    lock.lock();
    ++next_;
    lock.unlock();
    called_[(ticket + 1) % called_.size()].notify_all();
  }

 private:
  std::mutex mutex_;
  std::vector<std::condition_variable> called_;  // one for each ticket that can be out, so that only it is woken
  int64_t next_ = 0;
};

// A lock that several threads may hold. The standard's semaphore spins, and in libstdc++ 12 it can miss a release.
class Permits {
 public:
  explicit Permits(int count) : free_(count) {}

  void lock() {
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [&] { return free_ > 0; });
    --free_;
  }

  void unlock() {
    const std::scoped_lock lock(mutex_);
    ++free_;
    returned_.notify_one();
  }

 private:
  std::mutex mutex_;
  std::condition_variable returned_;
  int free_;
};

}  // namespace dwell::cli
