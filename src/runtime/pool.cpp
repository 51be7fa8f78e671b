#include "runtime/pool.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/error.h"
#include "base/platform.h"

namespace dwell::runtime {
namespace {

constexpr int64_t kSmallestBlock = 512;
constexpr int64_t kWord = 4;  // kernels read whole aligned words

// Eight classes to each doubling, so a block is less than an eighth larger than was asked for.
int64_t class_bytes(int64_t bytes) {
  if (bytes <= kSmallestBlock) return kSmallestBlock;
  return round_up(bytes, static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(bytes))) / 8);
}

}  // namespace

Pool::Block::Block(Pool& pool, SizeClass size, std::unique_ptr<backend::Memory> memory)
    : pool_(&pool), size_(size), memory_(std::move(memory)) {}

Pool::Block::~Block() {
  if (!memory_) return;
  if (pool_->guards_ != nullptr) pool_->guards_->remove(address());
  pool_->give_back(size_, std::move(memory_));
}

Pool::Pool(backend::Device& device, backend::Queue& queue, backend::Space space, bool reuse, Guards* guards)
    : device_(device),
      queue_(queue),
      space_(space),
      reuse_(reuse),
      guards_(guards),
      cap_(space == backend::Space::kDevice ? device.total_memory() : platform::usable_memory()) {}

Pool::Block Pool::take(int64_t bytes, Use use) {
  Block block = take_as_it_is(guards_ != nullptr ? bytes + 2 * Guards::kBytes : bytes, use);
  if (guards_ != nullptr) guards_->add(block.address(), bytes);
  if (const uint64_t returns = busy_returns_; returns != settled_returns_) {
    queue_.synchronize();
    settled_returns_ = returns;
  }
  return block;
}

void Pool::inherit(std::optional<Block>& block) {
  if (block->pool_ == this) return;
  const std::lock_guard lock(mutex_);
  Shelf& shelf = shelves_[block->size_];
  shelf.blocks.reserve(std::bit_ceil(shelf.blocks.size() + shelf.lent + 1));
  block.emplace(lend(block->size_, std::move(block->memory_)));
}

Pool::Block Pool::take_as_it_is(int64_t bytes, Use use) {
  const SizeClass size{reuse_ ? class_bytes(bytes) : round_up(bytes, kWord), use};
  if (reuse_) {
    const std::lock_guard lock(mutex_);
    if (const auto shelf = shelves_.find(size); shelf != shelves_.end() && !shelf->second.blocks.empty()) {
      std::unique_ptr<backend::Memory> memory = std::move(shelf->second.blocks.back());
      shelf->second.blocks.pop_back();
      idle_ -= size.bytes;
      return lend(size, std::move(memory));
    }
  }
  const std::lock_guard growing(growing_);
  std::unique_ptr<backend::Memory> memory = allocate(size.bytes);
  const std::lock_guard lock(mutex_);
  Shelf& shelf = shelves_[size];
  shelf.blocks.reserve(std::bit_ceil(shelf.blocks.size() + shelf.lent + 1));
  return lend(size, std::move(memory));
}

std::unique_ptr<backend::Memory> Pool::allocate(int64_t bytes) {
  const auto refuse_pinned = [&] {
    fail(DWELL_ERROR_MEMORY,
         "out of pinned host memory: {} bytes are wanted, and this context uses {}; release feeds or pinned memory, or "
         "use a smaller depth",
         bytes, bytes_in_use());
  };
  // Another thread may take an idle block that was about to be freed, and then there is less room.
  do {
    const int64_t room = cap_ - bytes_in_use();
    if (bytes > room) {
      if (space_ == backend::Space::kPinned) refuse_pinned();
      const bool capped = cap_ != device_.total_memory();
      fail(DWELL_ERROR_MEMORY, capped ? advice(", or raise it with ", "dwell_pool_set_cap") : Error::Parts{},
           "out of memory: {} bytes are wanted, but {} are free under {} of {}; release buffers{}", bytes, room,
           capped ? "the pool's cap" : "the device's total", cap_, capped ? "" : ", or use smaller images");
    }
    shrink(reuse_ ? room - bytes : 0);
  } while (bytes > cap_ - bytes_reserved());
  if (std::unique_ptr<backend::Memory> memory = device_.allocate(bytes, space_)) return memory;
  shrink(0);
  if (std::unique_ptr<backend::Memory> memory = device_.allocate(bytes, space_)) return memory;
  if (space_ == backend::Space::kPinned) refuse_pinned();
  const std::optional<int64_t> available = device_.free_memory();
  fail(DWELL_ERROR_MEMORY,
       "out of memory on {}: {} bytes are wanted, {}and this context uses {}; release buffers, or trim other contexts",
       device_.description().id, bytes, available ? fmt::format("{} are free, ", *available) : "", bytes_in_use());
}

Pool::Block Pool::lend(SizeClass size, std::unique_ptr<backend::Memory> memory) {
  Shelf& shelf = shelves_[size];
  ++shelf.lent;
  shelf.last_used = ++clock_;
  in_use_ += size.bytes;
  return {*this, size, std::move(memory)};
}

void Pool::give_back(SizeClass size, std::unique_ptr<backend::Memory> memory) noexcept {
  const std::lock_guard lock(mutex_);
  Shelf& shelf = shelves_.find(size)->second;
  --shelf.lent;
  shelf.blocks.push_back(std::move(memory));
  in_use_ -= size.bytes;
  idle_ += size.bytes;
}

// Frees from the classes that were used longest ago.
void Pool::shrink(int64_t keep_bytes) {
  std::vector<std::unique_ptr<backend::Memory>> leaving;
  {
    const std::lock_guard lock(mutex_);
    while (idle_ > keep_bytes) {
      const auto age = [](const auto& shelf) {
        return shelf.second.blocks.empty() ? UINT64_MAX : shelf.second.last_used;
      };
      const auto oldest =
          std::min_element(shelves_.begin(), shelves_.end(), [&](auto& a, auto& b) { return age(a) < age(b); });
      leaving.push_back(std::move(oldest->second.blocks.back()));
      oldest->second.blocks.pop_back();
      idle_ -= oldest->first.bytes;
      if (oldest->second.blocks.empty() && oldest->second.lent == 0) shelves_.erase(oldest);
    }
  }
  if (!leaving.empty()) queue_.synchronize();
}

void Pool::set_cap(int64_t bytes) {
  const std::lock_guard growing(growing_);
  const int64_t cap = bytes == 0 ? device_.total_memory() : std::min(bytes, device_.total_memory());
  const int64_t used = bytes_in_use();
  if (cap < used) fail(DWELL_ERROR_ARGUMENT, "bytes is {}, but {} are in use; release buffers first", bytes, used);
  shrink(cap - used);
  cap_ = cap;
}

void Pool::trim(int64_t keep_bytes) {
  const std::lock_guard growing(growing_);
  shrink(keep_bytes);
}

int64_t Pool::bytes_in_use() const {
  const std::lock_guard lock(mutex_);
  return in_use_;
}

int64_t Pool::bytes_reserved() const {
  const std::lock_guard lock(mutex_);
  return in_use_ + idle_;
}

}  // namespace dwell::runtime
