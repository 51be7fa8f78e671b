#include "base/workers.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include "base/platform.h"

namespace dwell {

int Workers::allowed_threads() {
  constexpr int kMaxThreads = 1024;
  return platform::number_setting("DWELL_THREADS", 1, kMaxThreads).value_or(platform::usable_cores());
}

Workers::~Workers() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  posted_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void Workers::run(int64_t count, int threads, const Task& task) {
  if (threads <= 1) {
    for (int64_t i = 0; i < count; ++i) task(i, 0);
    return;
  }
  const std::lock_guard turn(turn_);
  try {
    while (std::cmp_less(threads_.size() + 1, threads)) {
      threads_.emplace_back(&Workers::serve, this, static_cast<int>(threads_.size()) + 1);
    }
  } catch (const std::system_error&) {
    threads = static_cast<int>(threads_.size()) + 1;  // the system has no more, and fewer will do
  }
  std::unique_lock lock(mutex_);
  task_ = &task;
  interrupted_ = interrupt::flag();
  count_ = count;
  next_ = 0;
  invited_ = threads;
  ++job_;
  lock.unlock();
  posted_.notify_all();
  drain(0);
  lock.lock();
  invited_ = 0;
  const auto done = [&] { return busy_ == 0; };
  while (interrupt::has_check() && !finished_.wait_for(lock, interrupt::kPeriod, done)) {
    lock.unlock();
    interrupt::requested();  // for the others to see
    lock.lock();
  }
  finished_.wait(lock, done);
}

void Workers::run_interruptibly(int64_t count, int threads, double work, const Task& task) {
  if (count <= 1) {
    run(count, 1, task);
  } else {
    const auto share = static_cast<int64_t>(std::min<double>(work / static_cast<double>(count), interrupt::kQuantum));
    run(count, threads, [share, &task](int64_t index, int worker) {
      if (!interrupt::requested(share)) task(index, worker);
    });
  }
  interrupt::throw_if_requested(0);
}

void Workers::serve(int worker) {
  const platform::DefaultFloatMode mode;
  std::unique_lock lock(mutex_);
  for (uint64_t done = 0;;) {
    posted_.wait(lock, [&] { return stopping_ || (job_ != done && worker < invited_); });
    if (stopping_) return;
    done = job_;
    ++busy_;
    interrupt::follow(interrupted_);
    lock.unlock();
    drain(worker);
    lock.lock();
    if (--busy_ == 0) finished_.notify_one();
  }
}

void Workers::drain(int worker) {
  for (int64_t i = next_++; i < count_; i = next_++) (*task_)(i, worker);
}

}  // namespace dwell
