// Keeps the regions that have a seed. These two kernels follow the first two of regions_label.cuh, with a thread for
// each word.
#pragma once

#include "cuda/device/regions_label.cuh"

namespace dwell::device {

struct OwnWord {
  unsigned number;
  int x, y;
  unsigned pixels;

  DWELL_INLINE explicit OwnWord(const LabelArguments& arguments)
      : number(blockIdx.x * kBlockThreads + threadIdx.x),
        x(number % arguments.words_across * kWordPixels),
        y(number / arguments.words_across),
        pixels(number < arguments.word_count ? arguments.words[number].pixels : 0) {}

  DWELL_INLINE int root(const LabelArguments& arguments, int run) const {
    return Forest{arguments.parents}.find(static_cast<int>(number << arguments.run_shift) + run);
  }
};

// A root whose region has a seed gets a negative parent.
DWELL_INLINE void mark_seeded(const LabelArguments& arguments) {
  const OwnWord word(arguments);
  if (word.pixels == 0) return;
  for_each_bit(run_starts(foreground_bits<u8, true>(arguments.input, word.x, word.y)), [&](int bit) {
    static_cast<volatile int*>(arguments.parents)[word.root(arguments, run_at(word.pixels, bit))] = -1;
  });
}

DWELL_INLINE void paint_seeded(const LabelArguments& arguments) {
  const OwnWord word(arguments);
  if (word.number >= arguments.word_count) return;
  unsigned kept = 0;
  int run = 0;
  for_each_bit(run_starts(word.pixels), [&](int bit) {
    // The carry clears the run.
    if (arguments.parents[word.root(arguments, run++)] < 0) kept |= word.pixels & ~(word.pixels + (1U << bit));
  });
  struct alignas(16) Bytes {
    unsigned fours[kWordPixels / 4];
  };
  unsigned char* mask = arguments.result.data + word.y * arguments.result.stride + word.x;
  const int count = arguments.result.width - word.x;
  if (count >= kWordPixels && reinterpret_cast<unsigned long long>(mask) % alignof(Bytes) == 0) {
    Bytes bytes;
    // The product has each of four bits at the foot of a byte.
#pragma unroll
    for (int i = 0; i < kWordPixels / 4; ++i) bytes.fours[i] = ((kept >> 4 * i & 15) * 0x204081 & 0x1010101) * 255;
    *reinterpret_cast<Bytes*>(mask) = bytes;
  } else {
    for (int i = 0; i < count && i < kWordPixels; ++i) mask[i] = (kept >> i & 1) * 255;
  }
}

}  // namespace dwell::device
