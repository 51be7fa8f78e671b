// Memory that is kept for reuse. A device block that comes back can go out again at once, because all
// work on it is in one queue, and so in order. A pinned one must be idle, since the host writes to it.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "backend/device.h"
#include "runtime/guards.h"
#include "runtime/shelves.h"

namespace dwell::runtime {

// More bytes than this are refused, and sums of a few such counts do not overflow.
constexpr int64_t kBeyondAnyDevice = int64_t{1} << 60;

class Pool {
 public:
  using Use = Shelves::Use;

  // Goes back to its pool, which must outlive it, without waiting for the device.
  class Block {
   public:
    Block(Pool& pool, Shelves::Loan loan) : pool_(&pool), loan_(std::move(loan)) {}
    Block(Block&&) noexcept = default;
    Block& operator=(Block&&) = delete;
    ~Block();

    [[nodiscard]] uint64_t address() const {
      return loan_.block.mapped().memory->address() + (pool_->guards_ != nullptr ? Guards::kBytes : 0);
    }

   private:
    friend class Pool;

    Pool* pool_;
    Shelves::Loan loan_;
  };

  // Without `reuse`, blocks have the size asked for and serve once, so that memory checkers see overruns.
  Pool(backend::Device& device, backend::Queue& queue, backend::Space space, bool reuse, Guards* guards = nullptr);

  // The contents are whatever was left there.
  Block take(int64_t bytes, Use use = Use::kImage);

  // Pinned blocks are about to come back that the queue's work still uses. The next take waits for that work.
  void expect_busy_blocks() noexcept { ++busy_returns_; }

  // In a forked child: these take over from a pool of the parent's, without using it.
  void inherit(std::optional<Block>& block);
  void inherit_cap(const Pool& parents);

  void set_cap(int64_t bytes);
  void trim(int64_t keep_bytes);

  [[nodiscard]] int64_t bytes_in_use() const;
  [[nodiscard]] int64_t bytes_reserved() const;

 private:
  Block take_as_it_is(int64_t bytes, Use use);

  // These two need growing_.
  std::unique_ptr<backend::Memory> allocate(int64_t bytes);
  void shrink(int64_t keep_bytes);

  void give_back(Shelves::Loan loan) noexcept;

  backend::Device& device_;
  backend::Queue& queue_;
  backend::Space space_;
  bool reuse_;
  Guards* guards_;
  std::atomic<uint64_t> busy_returns_{0};
  std::atomic<uint64_t> settled_returns_{0};
  std::mutex growing_;        // held while the driver is asked; before mutex_
  mutable std::mutex mutex_;  // never held while waiting for the device
  Shelves shelves_;
  int64_t cap_;
  std::atomic<bool> capped_{false};  // a borrowed block would then take room that the caller counts on
};

}  // namespace dwell::runtime
