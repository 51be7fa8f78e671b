// A priority queue for keys that are never less than the last one taken. It works in memory that it is lent.
//
// An entry's bucket is the highest byte in which its key differs from that last one, and the value of that byte. When a
// bucket's turn comes, its entries move to those of lower bytes, so each moves at most seven times.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>

namespace dwell::cpu {

class RadixHeap {
 public:
  struct Entry {
    uint64_t key;
    int64_t value;
  };

  static int64_t bytes(int64_t most_entries) {
    return (most_entries / kChunkEntries + std::min<int64_t>(most_entries, kBuckets) + 2) * int64_t{sizeof(Chunk)};
  }

  explicit RadixHeap(void* memory) : unused_(static_cast<Chunk*>(memory)) {}

  [[nodiscard]] bool empty() const { return filled_words_ == 0; }

  void push(const Entry& entry) {
    const int shift = (63 - std::countl_zero((entry.key ^ last_) | 1)) & ~7;
    const auto bucket = static_cast<int>(shift / 8 * kDigits + (entry.key >> shift) % kDigits);
    Chunk*& top = buckets_[bucket];
    if (top == nullptr || top->count == kChunkEntries) {
      Chunk* added = spare_ != nullptr ? std::exchange(spare_, spare_->next) : unused_++;
      added->next = std::exchange(top, added);
      added->count = 0;
      filled_[bucket / 64] |= uint64_t{1} << bucket % 64;
      filled_words_ |= uint32_t{1} << bucket / 64;
    }
    top->entries[top->count++] = entry;
  }

  // Calls visit(some entries), which all have the least key. It may push others.
  template <class Visit>
  void take_least(const Visit& visit) {
    const int word = std::countr_zero(filled_words_);
    const int bucket = 64 * word + std::countr_zero(filled_[word]);
    Chunk* chunk = buckets_[bucket];
    const bool all_least = bucket < kDigits || (chunk->count == 1 && chunk->next == nullptr);
    buckets_[bucket] = all_least ? std::exchange(chunk->next, nullptr) : nullptr;
    if (buckets_[bucket] == nullptr && (filled_[word] &= filled_[word] - 1) == 0) filled_words_ &= filled_words_ - 1;
    last_ = all_least ? chunk->entries[0].key : least_in(chunk);
    while (chunk != nullptr) {
      if (all_least) {
        visit(chunk->held());
      } else {
        for (const Entry& entry : chunk->held()) push(entry);
      }
      Chunk* next = std::exchange(chunk->next, spare_);
      spare_ = std::exchange(chunk, next);
    }
  }

 private:
  static constexpr int kDigits = 256;
  static constexpr int kBuckets = 8 * kDigits;
  static constexpr int kChunkEntries = 31;

  struct Chunk {
    Chunk* next;
    int64_t count;
    std::array<Entry, kChunkEntries> entries;

    [[nodiscard]] std::span<const Entry> held() const { return std::span(entries).first(count); }
  };

  static uint64_t least_in(const Chunk* chunk) {
    uint64_t least = UINT64_MAX;
    for (; chunk != nullptr; chunk = chunk->next) {
      for (const Entry& entry : chunk->held()) least = std::min(least, entry.key);
    }
    return least;
  }

  std::array<Chunk*, kBuckets> buckets_{};  // of each, only the first chunk may have room
  std::array<uint64_t, kBuckets / 64> filled_{};
  uint32_t filled_words_ = 0;
  uint64_t last_ = 0;
  Chunk* spare_ = nullptr;
  Chunk* unused_;
};

}  // namespace dwell::cpu
