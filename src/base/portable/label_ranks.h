// Numbers labels from 1 in their order, by a bit for each. NVRTC compiles this file too.
#pragma once

#include "base/portable/objects.h"

namespace dwell::objects {

struct RankWord {
  static constexpr unsigned kLabels = 32;

  unsigned present;
  unsigned before;  // how many are present in earlier words

  [[nodiscard]] DWELL_MATH unsigned count(unsigned among = ~0U) const {
#ifdef __CUDACC_RTC__
    return __popc(present & among);
#else
    return __builtin_popcount(present & among);
#endif
  }
};

// A call's workspace: a Summary, and then the words, of which only those up to the highest label are used.
struct Ranks {
  unsigned char* memory;
  unsigned room;  // labels above this count as background

  DWELL_MATH static long long bytes(long long room) {
    return sizeof(Summary) + (room / RankWord::kLabels + 1) * sizeof(RankWord);
  }

  [[nodiscard]] DWELL_MATH Summary& summary() const { return *reinterpret_cast<Summary*>(memory); }
  [[nodiscard]] DWELL_MATH RankWord* words() const { return reinterpret_cast<RankWord*>(memory + sizeof(Summary)); }
  [[nodiscard]] DWELL_MATH unsigned used_words() const {
    return (summary().highest < room ? summary().highest : room) / RankWord::kLabels + 1;
  }

  template <class Atomics>
  DWELL_MATH void mark(unsigned label) const {
    if (label - 1 >= room) return;
    unsigned& present = words()[label / RankWord::kLabels].present;
    const unsigned bit = 1U << label % RankWord::kLabels;
    if ((Atomics::peek(present) & bit) == 0) Atomics::set_bits(present, bit);
  }

  [[nodiscard]] DWELL_MATH unsigned rank(unsigned label) const {
    if (label - 1 >= room) return 0;
    const RankWord word = words()[label / RankWord::kLabels];
    return word.before + word.count(~0U >> (RankWord::kLabels - 1 - label % RankWord::kLabels));
  }
};

}  // namespace dwell::objects
