// A block counts samples in shared memory, and then adds its counts to the grid's. Counter number
// bin * kChannels + channel is a sample's.
#pragma once

#include "cuda/device/sequence.cuh"

namespace dwell::device {

DWELL_INLINE unsigned* cleared_shared_words(int count) {
  auto* words = reinterpret_cast<unsigned*>(shared_memory());
  for (int i = threadIdx.x; i < count; i += kCountThreads) words[i] = 0;
  __syncthreads();
  return words;
}

// Lanes use different copies, which lie in different banks, so a flat image is no slower than any other.
template <int kChannels, int kBins, int kCounters>
class CopiedCounters {
 public:
  DWELL_INLINE explicit CopiedCounters(unsigned* counts) : counts_(counts) {}

  DWELL_INLINE void add(int channel, int bin) { atomicAdd(own_ + bin * (kChannels * kCopies) + channel * kCopies, 1U); }

  // place(bin) is its bin among the grid's counts, or negative if it has none.
  template <class Places>
  DWELL_INLINE void hand_over(const Places& place) {
    __syncthreads();
    for (int i = threadIdx.x; i < kBins * kChannels; i += kCountThreads) {
      unsigned sum = 0;
#pragma unroll 8
      for (int k = 0; k < kCopies; ++k) sum += words_[i * kCopies + (i + k) % kCopies];
      const int bin = sum == 0 ? -1 : place(i / kChannels);
      if (bin >= 0) atomicAdd(counts_ + bin * kChannels + i % kChannels, sum);
    }
  }

 private:
  static constexpr int kCopies = counter_copies(kCounters);

  unsigned* counts_;
  unsigned* words_ = cleared_shared_words(kCounters * kCopies);
  unsigned* own_ = words_ + threadIdx.x % kCopies;
};

// For more counters than shared memory holds. Few images use them all, so it holds the pages that come first, and the
// other pages are counted in global memory. A thread adds equal samples in a row as one, which spares flat areas.
template <int kChannels, int kBins>
class CachedCounters {
 public:
  DWELL_INLINE explicit CachedCounters(unsigned* counts) : counts_(counts) {}

  DWELL_INLINE void add(int channel, unsigned bin) {
    if (bin == kBins) return;
    if (bin != latest_[channel]) {
      settle(channel);
      latest_[channel] = bin;
      repeats_[channel] = 0;
    }
    ++repeats_[channel];
  }

  // Bins keep their places.
  template <class Places>
  DWELL_INLINE void hand_over(const Places& /*place*/) {
#pragma unroll
    for (int c = 0; c < kChannels; ++c) settle(c);
    __syncthreads();
    for (int i = threadIdx.x; i < kSlots * kPage; i += kCountThreads) {
      if (words_[i] != 0) atomicAdd(counts_ + (owners_[i / kPage] - 1) * kPage + i % kPage, words_[i]);
    }
  }

 private:
  static constexpr int kPage = kWarp;
  static constexpr int kSlots = kSharedCounters / (kPage + 1);

  DWELL_INLINE void settle(int channel) {
    if (repeats_[channel] != 0) add_to(counts_, latest_[channel] * kChannels + channel, repeats_[channel]);
  }

  // A copy of this for each sample of a batch would not fit in the instruction cache.
  DWELL_OUTLINE static void add_to(unsigned* counts, unsigned counter, unsigned amount) {
    auto* words = reinterpret_cast<unsigned*>(shared_memory());
    unsigned* owners = words + kSlots * kPage;
    const unsigned page = counter / kPage;
    const unsigned slot = page % kSlots;
    // An owner is set once, so a stale read can only be 0.
    unsigned owner = static_cast<volatile unsigned*>(owners)[slot];
    if (owner == 0) owner = atomicCAS(owners + slot, 0U, page + 1);
    if (owner == 0 || owner == page + 1) {
      atomicAdd(words + slot * kPage + counter % kPage, amount);
    } else {
      atomicAdd(counts + counter, amount);
    }
  }

  unsigned* counts_;
  unsigned* words_ = cleared_shared_words(kSlots * (kPage + 1));
  unsigned* owners_ = words_ + kSlots * kPage;  // each slot's page, from 1
  unsigned latest_[kChannels]{};
  unsigned repeats_[kChannels]{};
};

struct SameBin {
  DWELL_INLINE int operator()(int bin) const { return bin; }
};

// bin_of(channel, sample) is kBins for a sample that is not counted.
template <class T, int kChannels, int kBins, bool kMasked, class BinOf, class Places = SameBin>
DWELL_INLINE void count_samples(const CountArguments& arguments, const BinOf& bin_of, const Places& place = {}) {
  using G = Group<T, kChannels>;
  constexpr int kCounters = block_counters(sizeof(T), kChannels, kBins);
  using Counters = measure::Either<kCounters <= kSharedCounters, CopiedCounters<kChannels, kBins, kCounters>,
                                   CachedCounters<kChannels, kBins>>;
  Counters counters(arguments.counts);
  for_each_batch<G, kCountThreads>(arguments.input, [&](Unsigned first, unsigned step) {
    visit_batch<G>(arguments.input, first, step, [&](const G& group, unsigned start, int count) {
      const Unsigned flags = kMasked ? flags_of<kChannels>(arguments.mask, start, count) : 0;
#pragma unroll
      for (int i = 0; i < G::kPixels * kChannels; ++i) {
        const int c = i % kChannels;
        if (kMasked ? (flags >> i & 1) != 0 : i / kChannels < count)
          counters.add(c, bin_of(c, group.sample(i / kChannels, c)));
      }
    });
  });
  counters.hand_over(place);
}

}  // namespace dwell::device
