// Faults that show only on the device, such as a sum that overflows. A run does not wait to learn of them. It has a
// word of pinned memory for each of its checks, and what it writes carries those checks on, into later runs too.
// Whatever hands a result to the caller looks at them first.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "backend/device.h"

namespace dwell::runtime {

// One check of one run.
class Check {
 public:
  Check(std::string message, uint32_t& word) : message_(std::move(message)), word_(&word) {}

  // For backend::Launch::report.
  [[nodiscard]] uint64_t address() const { return reinterpret_cast<uintptr_t>(word_); }

  // For a fault that the host has found, in the run that opened the check.
  void raise(uint32_t report) { *word_ = report; }

  // Neither holds until the log has read the word.
  [[nodiscard]] bool passed() const { return report_ == 0; }
  [[nodiscard]] bool failed() const { return report_ > 0; }

 private:
  friend class CheckLog;

  std::string message_;
  uint32_t* word_;
  std::atomic<int64_t> report_{-1};
  std::atomic<bool> told_{false};  // the caller has had its error
  bool watched_ = false;
};

// The checks that some samples depend on. Usually there are none.
class Checks {
 public:
  [[nodiscard]] bool empty() const { return all_.empty(); }
  [[nodiscard]] auto begin() const { return all_.begin(); }
  [[nodiscard]] auto end() const { return all_.end(); }

  // These forget what has passed, and all but the first that has failed.
  void add(const std::shared_ptr<Check>& check);
  void add(const Checks& other);

 private:
  void prune();

  std::vector<std::shared_ptr<Check>> all_;
};

// A context's checks. All but `require_finished` need its order().
class CheckLog {
 public:
  CheckLog(backend::Device& device, backend::Queue& queue) : device_(device), queue_(queue) {}

  // Takes the memory for the words, once.
  void reserve();

  // For a run, before its launches. Now and then it waits for the queue, to use the words again.
  std::vector<std::shared_ptr<Check>> open(std::span<const ir::Check> checks);

  // Throws DWELL_ERROR_RESULT if one has failed. It waits for the queue unless they are all known.
  void require(const Checks& checks);

  // The same where the caller knows that their runs have finished.
  void require_finished(const Checks& checks);

  // These go with results in the caller's buffers. `require_told` throws if any has failed since it was last
  // called, and the caller has not had that error.
  void watch(const Checks& checks);
  void require_told();

 private:
  void read_words();
  [[noreturn]] static void tell(Check& check);

  backend::Device& device_;
  backend::Queue& queue_;
  std::unique_ptr<backend::Memory> words_;
  std::mutex mutex_;                          // a word is not read while it goes to another check
  std::vector<std::shared_ptr<Check>> open_;  // in the order of their words
  std::vector<std::shared_ptr<Check>> watched_;
};

}  // namespace dwell::runtime
