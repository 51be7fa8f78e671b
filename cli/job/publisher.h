#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "cli/job/locks.h"
#include "cli/output/output_file.h"
#include "cli/resume/journal.h"

namespace dwell::cli {

// A file that has all its frames.
struct Written {
  std::unique_ptr<OutputFile> file;
  size_t destination = 0;
  std::optional<Digest> recipe;  // if --resume may skip it
};

// Takes files to the disk, then gives them their names in order, and records them in the journal. Many wait for the
// disk at once, on threads of their own, so the job goes on and the file system can commit them together.
class Publisher {
 public:
  // `on_failure` is called on any thread.
  Publisher(const Journal& journal, std::function<void()> on_failure);
  Publisher(const Publisher&) = delete;
  Publisher& operator=(const Publisher&) = delete;
  ~Publisher() { join(); }

  // For one thread at a time. Throws the failure of an earlier file, after which none gets its name.
  void publish(Written written);

  // Waits for every file, and then for their folders. Throws the first failure.
  void finish();

  // After finish(): how many of a destination's files have their names.
  int64_t named(size_t destination) const { return named_.contains(destination) ? named_.at(destination) : 0; }

 private:
  static constexpr size_t kMostThreads = 32;

  void work();
  void carry(int64_t ticket, const Written& written);
  void join();

  const Journal& journal_;
  const std::function<void()> on_failure_;
  std::vector<std::thread> threads_;

  std::mutex mutex_;
  std::condition_variable queued_;
  std::condition_variable done_;
  std::deque<Written> queue_;
  size_t under_way_ = 0;  // with those in the queue
  int64_t next_ticket_ = 0;
  bool closed_ = false;
  std::exception_ptr failure_;  // set only within naming_

  Turnstile naming_{kMostThreads};
  Folders folders_;
  std::map<size_t, int64_t> named_;
};

}  // namespace dwell::cli
