// Chooses which of a pool's blocks serves a request. The pool's lock guards it.
//
// Each size has blocks of its own until the pool is crowded, which frames of varied size soon make it. From then on a
// request borrows a larger block, and a new block replaces a smaller one. So blocks only grow, and a loop that is given
// the blocks of its first pass again needs no new one.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <utility>
#include <vector>

#include "backend/device.h"

namespace dwell::runtime {

class Shelves {
 public:
  // A pipeline keeps its tables and invariant images, so they must not take blocks that the caller's loop counts on
  // reusing.
  enum class Use { kImage, kKept };

  struct SizeClass {
    Use use = Use::kImage;
    int64_t bytes = 0;

    auto operator<=>(const SizeClass&) const = default;
  };

  using Memory = std::unique_ptr<backend::Memory>;
  using Tag = uint64_t;  // random, so that their sum tells one set of blocks from another

  struct Stored {
    Memory memory;
    uint64_t last_used = 0;
  };

  using Idle = std::map<std::pair<SizeClass, Tag>, Stored>;

  struct Loan {
    Idle::node_type block;  // so that putting it back cannot fail
    SizeClass asked;
  };

  // Without `mix`, a block serves only its own size.
  std::optional<Loan> lend(SizeClass size, bool mix);

  // Lends `memory` as a new block, and leaves in its place that of the block which it replaces, if any.
  Loan add(SizeClass size, Memory& memory, bool mix);

  void put_back(Loan loan) noexcept;

  // Gives up idle blocks, those used longest ago first.
  std::vector<Memory> remove(int64_t keep_bytes);

  [[nodiscard]] int64_t bytes_in_use() const { return bytes_in_use_; }
  [[nodiscard]] int64_t bytes_reserved() const { return bytes_in_use_ + bytes_idle_; }

 private:
  struct Demand {
    int64_t now = 0;
    int64_t most = 0;
  };

  // A request, and the sum of the tags that are lent meanwhile.
  using Situation = std::pair<SizeClass, Tag>;

  [[nodiscard]] Situation situation(SizeClass size) const { return {size, lent_tags_[static_cast<int>(size.use)]}; }
  [[nodiscard]] bool is_crowded_by(int64_t bytes) const;
  Idle::iterator next_smaller(SizeClass size);
  Idle::iterator choose(SizeClass size, bool mix);
  Loan take_out(Idle::iterator block, SizeClass asked);

  Idle idle_;
  std::map<Tag, int64_t> bytes_of_;
  std::map<Situation, Tag> choices_;
  std::map<SizeClass, Demand> blocks_asked_;
  Demand bytes_asked_;
  std::array<Tag, 2> lent_tags_{};  // for each Use
  std::mt19937_64 next_tag_;        // NOLINT(cert-msc32-c,cert-msc51-cpp): each run should choose alike
  int64_t bytes_in_use_ = 0;
  int64_t bytes_idle_ = 0;
  int64_t most_bytes_idle_ = 0;
  uint64_t clock_ = 0;
};

}  // namespace dwell::runtime
