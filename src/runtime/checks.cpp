#include "runtime/checks.h"

#include <algorithm>
#include <utility>

#include "base/error.h"

namespace dwell::runtime {
namespace {

// A wait after this many costs a loop little, and keeps the lists short.
constexpr size_t kMostOpen = 256;

// A graph has fewer checks than images.
constexpr size_t kWords = kMostOpen + 4096;

// Of failures that nobody has asked about.
constexpr size_t kMostUntold = 64;

}  // namespace

void Checks::prune() {
  bool has_failed = false;
  std::erase_if(all_, [&](const std::shared_ptr<Check>& check) {
    return check->passed() || (check->failed() && std::exchange(has_failed, true));
  });
}

void Checks::add(const std::shared_ptr<Check>& check) {
  all_.push_back(check);
  prune();
}

void Checks::add(const Checks& other) {
  if (other.empty()) return;
  const auto own = std::ssize(all_);
  for (const std::shared_ptr<Check>& check : other) {
    if (std::count(all_.begin(), all_.begin() + own, check) == 0) all_.push_back(check);
  }
  prune();
}

void CheckLog::reserve() {
  if (!words_) words_ = device_.allocate(kWords * sizeof(uint32_t), backend::Space::kPinned);
  if (!words_) fail(DWELL_ERROR_MEMORY, "out of pinned host memory; release feeds or pinned memory");
}

std::vector<std::shared_ptr<Check>> CheckLog::open(std::span<const ir::Check> checks) {
  if (checks.empty()) return {};
  reserve();
  if (open_.size() >= kMostOpen) read_words();
  if (open_.size() + checks.size() > kWords) bug("too many checks");
  for (const ir::Check& check : checks) {
    uint32_t& word = reinterpret_cast<uint32_t*>(words_->address())[open_.size()];
    word = 0;
    open_.push_back(std::make_shared<Check>(check.message, word));
  }
  return {open_.end() - std::ssize(checks), open_.end()};
}

void CheckLog::read_words() {
  queue_.synchronize();
  const std::lock_guard lock(mutex_);
  for (const std::shared_ptr<Check>& check : open_) check->report_ = *check->word_;
  open_.clear();
  std::erase_if(watched_, [](const std::shared_ptr<Check>& check) { return check->passed() || check->told_; });
  if (watched_.size() > kMostUntold) watched_.erase(watched_.begin(), watched_.end() - kMostUntold);
}

void CheckLog::tell(Check& check) {
  check.told_ = true;
  fail(DWELL_ERROR_RESULT, "the result cannot be right: {}",
       fmt::format(fmt::runtime(check.message_), check.report_.load()));
}

void CheckLog::require(const Checks& checks) {
  if (std::ranges::any_of(checks, [](const auto& check) { return check->report_ < 0; })) read_words();
  require_finished(checks);
}

void CheckLog::require_finished(const Checks& checks) {
  for (const std::shared_ptr<Check>& check : checks) {
    const std::lock_guard lock(mutex_);
    if (check->report_ < 0) check->report_ = *check->word_;
    if (check->failed()) tell(*check);
  }
}

void CheckLog::watch(const Checks& checks) {
  for (const std::shared_ptr<Check>& check : checks) {
    if (!std::exchange(check->watched_, true)) watched_.push_back(check);
  }
}

void CheckLog::require_told() {
  if (watched_.empty()) return;
  read_words();
  if (watched_.empty()) return;
  const std::vector<std::shared_ptr<Check>> untold = std::exchange(watched_, {});
  tell(*untold.front());
}

}  // namespace dwell::runtime
