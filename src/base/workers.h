#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "base/interrupt.h"

namespace dwell {

// Threads that sleep until there are tasks. They start when first needed, and end with this object.
class Workers {
 public:
  using Task = std::function<void(int64_t task, int worker)>;  // must not throw

  // DWELL_THREADS, or else the cores that this process may use.
  static int allowed_threads();

  Workers() = default;
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  // Does tasks 0 to count - 1 on up to `threads` threads, the caller being worker 0, and returns when all are done.
  void run(int64_t count, int threads, const Task& task);

  // The same, but if the call is interrupted it skips the tasks not yet begun, and throws. `work` is theirs together.
  void run_interruptibly(int64_t count, int threads, double work, const Task& task);

 private:
  void serve(int worker);
  void drain(int worker);

  std::mutex turn_;  // one job at a time
  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable finished_;
  std::vector<std::thread> threads_;
  const Task* task_ = nullptr;
  interrupt::Flag interrupted_ = nullptr;
  int64_t count_ = 0;
  std::atomic<int64_t> next_{0};
  uint64_t job_ = 0;
  int invited_ = 0;  // workers below this number may join
  int busy_ = 0;
  bool stopping_ = false;
};

}  // namespace dwell
