#include "runtime/history.h"

#include "base/error.h"
#include "base/per_process.h"

namespace dwell::runtime {

void History::check(std::span<const Shape> shapes) const {
  if (frames_ > 0 && 2 * shapes.size() != homes_.size()) {
    fail(DWELL_ERROR_TYPE,
         "the pipeline remembers frames of another type than this one; call dwell_pipeline_reset_state first");
  }
  for (size_t i = 0; frames_ > 0 && i < shapes.size(); ++i) {
    const Shape held = before(i).shape;
    if (held == shapes[i]) continue;
    fail(
        held.format.type != shapes[i].format.type ? DWELL_ERROR_TYPE : DWELL_ERROR_SHAPE,
        "the pipeline remembers {} from earlier frames, but this frame gives {}; call dwell_pipeline_reset_state first",
        to_string(held), to_string(shapes[i]));
  }
}

void History::reserve(Pool& pool, std::span<const Shape> shapes, std::optional<size_t> may_lodge) {
  check(shapes);
  if (frames_ > 0) return;
  blocks_.clear();
  homes_.clear();
  std::vector<std::optional<Pool::Block>> blocks;
  std::vector<backend::View> homes;
  for (size_t i = 0; i < 2 * shapes.size(); ++i) {
    Scratch home(pool, shapes[i / 2], i / 2 == may_lodge ? Scratch::kPacked : Scratch::kPadded);
    homes.push_back(home.view);
    blocks.emplace_back(std::move(home.block));
  }
  blocks_ = std::move(blocks);
  homes_ = std::move(homes);
}

backend::View History::before(size_t image) const {
  const std::lock_guard lock(fork_lock());
  return lodging_ && lodging_->image == image ? lodging_->view : homes_[latest(image)];
}

backend::View History::after(size_t image) const {
  const std::lock_guard lock(fork_lock());
  return homes_[latest(image) ^ 1];
}

void History::advance(const std::optional<Lodging>& lodging, std::vector<Checks> checks) {
  const std::lock_guard lock(fork_lock());
  lodging_ = lodging;
  checks_ = std::move(checks);
  ++frames_;
}

bool History::has(const Lodging& lodging) const {
  const std::lock_guard lock(fork_lock());
  return lodging_ == lodging;
}

void History::evict(uint64_t address, backend::Queue& queue) {
  std::unique_lock lock(fork_lock());
  if (!lodging_ || lodging_->view.address != address) return;
  const backend::View from = lodging_->view;
  const backend::View to = homes_[latest(lodging_->image)];
  lock.unlock();  // a release must not wait for the copy
  queue.copy(from, to);
  lock.lock();
  lodging_.reset();
  stop_lodging();
}

void History::move_to(Context& heir) {
  for (std::optional<Pool::Block>& block : blocks_) heir.pool().inherit(block);
  if (lodging_) evict(lodging_->view.address, heir.queue());
}

void History::inherit(Pool::Block block) noexcept {
  std::optional<Pool::Block> replaced;  // it goes after the lock, as its pool may wait for the device
  const std::lock_guard lock(fork_lock());
  if (!lodging_ || lodging_->view.address != block.address()) return;
  const size_t home = latest(lodging_->image);
  replaced.emplace(std::move(*blocks_[home]));
  blocks_[home].emplace(std::move(block));
  homes_[home] = lodging_->view;
  lodging_.reset();
}

}  // namespace dwell::runtime
