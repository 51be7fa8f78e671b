// What the host tells the kernels that label regions. The host and NVRTC both compile this file.
#pragma once

#include "cuda/device/layout.h"

namespace dwell::device {

// A row of the mask is cut into words, and a run is a stretch of foreground within one word.
constexpr int kWordPixels = 32;
constexpr int kWordRuns = kWordPixels / 2;

// Shared memory has this many places for each thread's runs. An odd number spreads them over the banks.
constexpr int kSharedRuns = kWordRuns + 1;

// Roots are counted in groups of consecutive words, a block to a group.
constexpr int kGroupWordsPerThread = 4;
constexpr int kGroupWords = kGroupWordsPerThread * kBlockThreads;

struct alignas(8) MaskWord {
  unsigned pixels;
  unsigned heads;  // bit i: the word's run i is the first of its region within the tile
};

// Where a word's labels go.
struct alignas(16) WordTarget {
  int* labels;
  unsigned pixels;
  int count;
};

struct LabelArguments {
  Image input;
  Image result;

  MaskWord* words;  // in raster order
  int* parents;     // of run i of word w, at (w << run_shift) + i
  int* groups;      // the roots in each, and later those before it

  int words_across;
  unsigned word_count;
  int group_count;
  int run_shift;
  int tile_shift;  // a tile is 1 << tile_shift words wide, and has a word for each thread of a block
  int tiles_across;
  bool diagonals;
};

template <class Visit>
constexpr void for_each_pointer(LabelArguments& arguments, const Visit& visit) {
  visit(arguments.input.data, kFirstInput);
  visit(arguments.result.data, kResult);
  visit(arguments.words, kWorkspace);
  visit(arguments.parents, kWorkspace);
  visit(arguments.groups, kWorkspace);
}

}  // namespace dwell::device
