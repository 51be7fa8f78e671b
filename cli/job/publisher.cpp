#include "cli/job/publisher.h"

#include <system_error>

#include "cli/errors.h"
#include "cli/resume/stamp.h"

namespace dwell::cli {

Publisher::Publisher(const Journal& journal, std::function<void()> on_failure)
    : journal_(journal), on_failure_(std::move(on_failure)) {}

void Publisher::publish(Written written) {
  std::unique_lock lock(mutex_);
  done_.wait(lock, [&] { return under_way_ < kMostThreads; });
  if (failure_) std::rethrow_exception(failure_);
  try {
    if (under_way_ == threads_.size()) threads_.emplace_back([this] { work(); });
  } catch (const std::system_error&) {
    if (threads_.empty()) throw;  // or else fewer threads do the same job
  }
  queue_.push_back(std::move(written));
  ++under_way_;
  lock.unlock();
  queued_.notify_one();
}

void Publisher::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    queued_.wait(lock, [&] { return closed_ || !queue_.empty(); });
    if (queue_.empty()) return;
    Written written = std::move(queue_.front());
    queue_.pop_front();
    const int64_t ticket = next_ticket_++;
    lock.unlock();
    carry(ticket, written);
    written.file.reset();
    lock.lock();
    --under_way_;
    done_.notify_one();
  }
}

void Publisher::carry(int64_t ticket, const Written& written) {
  OutputFile& file = *written.file;
  std::exception_ptr error = failure_of([&] { file.seal(); });
  bool named = false;
  naming_.pass(ticket, [&] {
    if (failure_) return;
    if (!error) error = failure_of([&] { file.take_name(folders_); });
    named = !error;
    if (named) {
      ++named_[written.destination];
      return;
    }
    on_failure_();
    const std::scoped_lock lock(mutex_);
    failure_ = error;
  });
  if (!named || !written.recipe) return;
  const std::optional<Digest> stamp = stamp_of(file.target());
  if (stamp && file.has_name()) journal_.record(*written.recipe, *stamp);
}

void Publisher::join() {
  {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
  }
  queued_.notify_all();
  for (std::thread& thread : threads_) thread.join();
  threads_.clear();
}

void Publisher::finish() {
  join();
  sync_folders(folders_);
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace dwell::cli
