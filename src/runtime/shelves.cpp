#include "runtime/shelves.h"

#include <algorithm>
#include <iterator>

namespace dwell::runtime {
namespace {

// Times the most that was asked for at one time: without a new block, and with it. The way from there to twice is for
// blocks that grow, and for sizes that are too far from any other to share.
constexpr double kCrowded = 1.1;
constexpr double kOverfull = 1.7;

constexpr int64_t kMostRatio = 8;  // between sizes that begin to share a block
constexpr int64_t kNearRatio = 2;

constexpr size_t kMostChoices = 1 << 16;

}  // namespace

// What borrowers waste does not count, or each buffer that is kept would make the next one borrow too.
bool Shelves::is_crowded_by(int64_t bytes) const {
  const auto most = static_cast<double>(std::max(bytes_asked_.most, bytes_asked_.now + bytes));
  const auto held = static_cast<double>(bytes_asked_.now + bytes_idle_);
  return held > kCrowded * most || held + static_cast<double>(bytes) > kOverfull * most;
}

Shelves::Idle::iterator Shelves::next_smaller(SizeClass size) {
  const auto larger = idle_.lower_bound({size, 0});
  return larger != idle_.lower_bound({{size.use, size.bytes / kMostRatio}, 0}) ? std::prev(larger) : idle_.end();
}

Shelves::Idle::iterator Shelves::choose(SizeClass size, bool mix) {
  // The best fit can change as blocks grow, and then take the block that a later request of the loop counts on.
  if (const auto earlier = choices_.find(situation(size)); mix && earlier != choices_.end()) {
    const Tag tag = earlier->second;
    if (const auto same = idle_.find({{size.use, bytes_of_.at(tag)}, tag}); same != idle_.end()) return same;
  }
  const auto best = idle_.lower_bound({size, 0});
  if (best == idle_.end() || best->first.first.use != size.use) return idle_.end();
  const int64_t bytes = best->first.first.bytes;
  if (bytes == size.bytes) return best;
  const auto demand = blocks_asked_.find(size);
  const bool served_before = demand != blocks_asked_.end() && demand->second.now < demand->second.most;
  // A much larger block will be missed by its own size, so it is the last resort, and only where sizes do vary.
  const bool sizes_vary = most_bytes_idle_ > bytes_asked_.most;
  const int64_t ratio = sizes_vary && next_smaller(size) == idle_.end() ? kMostRatio : kNearRatio;
  const bool borrows = served_before || (is_crowded_by(size.bytes) && bytes / ratio <= size.bytes);
  return mix && borrows ? best : idle_.end();
}

Shelves::Loan Shelves::take_out(Idle::iterator block, SizeClass asked) {
  const auto [size, tag] = block->first;
  if (choices_.size() >= kMostChoices) choices_.clear();
  choices_[situation(asked)] = tag;
  for (const auto& [demand, more] : {std::pair{&blocks_asked_[asked], int64_t{1}}, {&bytes_asked_, asked.bytes}})
    demand->most = std::max(demand->most, demand->now += more);
  lent_tags_[static_cast<int>(size.use)] += tag;
  bytes_idle_ -= size.bytes;
  bytes_in_use_ += size.bytes;
  block->second.last_used = ++clock_;
  return {idle_.extract(block), asked};
}

std::optional<Shelves::Loan> Shelves::lend(SizeClass size, bool mix) {
  const auto block = choose(size, mix);
  return block != idle_.end() ? std::optional(take_out(block, size)) : std::nullopt;
}

Shelves::Loan Shelves::add(SizeClass size, Memory& memory, bool mix) {
  const auto replaced = mix && is_crowded_by(size.bytes) ? next_smaller(size) : idle_.end();
  const Tag tag = replaced != idle_.end() ? replaced->first.second : next_tag_();
  int64_t& bytes = bytes_of_[tag];
  const auto block = idle_.try_emplace({size, tag}, Stored{std::move(memory)}).first;
  bytes_idle_ += size.bytes - std::exchange(bytes, size.bytes);
  if (replaced != idle_.end()) memory = std::move(idle_.extract(replaced).mapped().memory);
  return take_out(block, size);
}

void Shelves::put_back(Loan loan) noexcept {
  const auto [size, tag] = loan.block.key();
  --blocks_asked_.find(loan.asked)->second.now;
  bytes_asked_.now -= loan.asked.bytes;
  lent_tags_[static_cast<int>(size.use)] -= tag;
  bytes_in_use_ -= size.bytes;
  bytes_idle_ += size.bytes;
  most_bytes_idle_ = std::max(most_bytes_idle_, bytes_idle_);
  idle_.insert(std::move(loan.block));
}

std::vector<Shelves::Memory> Shelves::remove(int64_t keep_bytes) {
  std::vector<Memory> leaving;
  if (bytes_idle_ <= keep_bytes) return leaving;
  leaving.reserve(idle_.size());
  std::map<uint64_t, Idle::iterator> by_age;
  for (auto block = idle_.begin(); block != idle_.end(); ++block) by_age.emplace(block->second.last_used, block);
  for (const auto& [age, block] : by_age) {
    if (bytes_idle_ <= keep_bytes) break;
    bytes_idle_ -= block->first.first.bytes;
    bytes_of_.erase(block->first.second);
    leaving.push_back(std::move(idle_.extract(block).mapped().memory));
  }
  // What was served before may have had those blocks.
  choices_.clear();
  std::erase_if(blocks_asked_, [](const auto& one) { return one.second.now == 0; });
  for (auto& [size, demand] : blocks_asked_) demand.most = demand.now;
  bytes_asked_.most = bytes_asked_.now + bytes_idle_;
  most_bytes_idle_ = bytes_idle_;
  return leaving;
}

}  // namespace dwell::runtime
