// Memory that is kept for reuse. A device block that comes back can go out again at once, because all
// work on it is in one queue, and so in order. A pinned one must be idle, since the host writes to it.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "backend/device.h"
#include "runtime/guards.h"

namespace dwell::runtime {

// More bytes than this are refused, and sums of a few such counts do not overflow.
constexpr int64_t kBeyondAnyDevice = int64_t{1} << 60;

class Pool {
 public:
  // A pipeline keeps its tables and invariant images, so they must not take blocks that the caller's loop counts on
  // reusing.
  enum class Use { kImage, kKept };

  struct SizeClass {
    int64_t bytes = 0;
    Use use = Use::kImage;

    auto operator<=>(const SizeClass&) const = default;
  };

  // Goes back to its pool, which must outlive it, without waiting for the device.
  class Block {
   public:
    Block(Pool& pool, SizeClass size, std::unique_ptr<backend::Memory> memory);
    Block(Block&&) noexcept = default;
    Block& operator=(Block&&) = delete;
    ~Block();

    [[nodiscard]] uint64_t address() const {
      return memory_->address() + (pool_->guards_ != nullptr ? Guards::kBytes : 0);
    }

   private:
    friend class Pool;

    Pool* pool_;
    SizeClass size_;
    std::unique_ptr<backend::Memory> memory_;
  };

  // Without `reuse`, blocks have the size asked for and serve once, so that memory checkers see overruns.
  Pool(backend::Device& device, backend::Queue& queue, backend::Space space, bool reuse, Guards* guards = nullptr);

  // The contents are whatever was left there.
  Block take(int64_t bytes, Use use = Use::kImage);

  // Pinned blocks are about to come back that the queue's work still uses. The next take waits for that work.
  void expect_busy_blocks() noexcept { ++busy_returns_; }

  // In a forked child: these take over from a pool of the parent's, without using it.
  void inherit(std::optional<Block>& block);
  void inherit_cap(const Pool& parents) { cap_ = parents.cap_; }

  void set_cap(int64_t bytes);
  void trim(int64_t keep_bytes);

  [[nodiscard]] int64_t bytes_in_use() const;
  [[nodiscard]] int64_t bytes_reserved() const;

 private:
  struct Shelf {
    std::vector<std::unique_ptr<backend::Memory>> blocks;
    size_t lent = 0;  // `blocks` has room for these, so that giving one back cannot fail
    uint64_t last_used = 0;
  };

  Block take_as_it_is(int64_t bytes, Use use);

  // These two need growing_.
  std::unique_ptr<backend::Memory> allocate(int64_t bytes);
  void shrink(int64_t keep_bytes);

  // This needs mutex_.
  Block lend(SizeClass size, std::unique_ptr<backend::Memory> memory);

  void give_back(SizeClass size, std::unique_ptr<backend::Memory> memory) noexcept;

  backend::Device& device_;
  backend::Queue& queue_;
  backend::Space space_;
  bool reuse_;
  Guards* guards_;
  std::atomic<uint64_t> busy_returns_{0};
  std::atomic<uint64_t> settled_returns_{0};
  std::mutex growing_;        // held while the driver is asked; before mutex_
  mutable std::mutex mutex_;  // never held while waiting for the device
  std::map<SizeClass, Shelf> shelves_;
  int64_t cap_;
  int64_t in_use_ = 0;
  int64_t idle_ = 0;
  uint64_t clock_ = 0;
};

}  // namespace dwell::runtime
