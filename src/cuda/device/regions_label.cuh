// Labels by union-find over runs, in five kernels. Runs are indexed in raster order and a parent is never later than
// its child, so a region's root is its first run, whatever the order in which threads join them.
#pragma once

#include "cuda/device/regions_layout.h"
#include "cuda/device/scalar.cuh"

namespace dwell::device {

// Parents that other threads are changing. That of a root is the root itself, or negative; any other only ever falls.
struct Forest {
  int* parents;

  DWELL_INLINE int parent(int run) const { return static_cast<const volatile int*>(parents)[run]; }

  // Halves the path as it goes.
  DWELL_INLINE int find(int run) const {
    for (int above = parent(run); is_link(run, above); above = parent(run)) {
      const int further = parent(above);
      if (!is_link(above, further)) return above;
      atomicMin(parents + run, further);
      run = further;
    }
    return run;
  }

  // If the later root has been given a parent meanwhile, one of its two links is lost, so those two are joined next.
  // Both are earlier than it, which is why the loop ends, and why no later change to its parent can part them.
  DWELL_INLINE void join(int a, int b) const {
    for (;;) {
      a = find(a);
      b = find(b);
      if (a == b) return;
      const int later = a < b ? b : a;
      a = a < b ? a : b;
      b = atomicMin(parents + later, a);
      if (b == later) return;
    }
  }

 private:
  DWELL_INLINE static bool is_link(int run, int above) {
    return static_cast<unsigned>(above) < static_cast<unsigned>(run);
  }
};

DWELL_INLINE unsigned run_starts(unsigned pixels) { return pixels & ~(pixels << 1); }
DWELL_INLINE int run_count(unsigned pixels) { return __popc(run_starts(pixels)); }
DWELL_INLINE int run_at(unsigned pixels, int bit) { return __popc(run_starts(pixels) << (kWordPixels - 1 - bit)) - 1; }

template <class Function>
DWELL_INLINE void for_each_bit(unsigned bits, const Function& function) {
  for (; bits != 0; bits &= bits - 1) function(__ffs(bits) - 1);
}

// Calls join(run, dx, dy, other run) where a word's runs touch those of the words before it, unless other links imply
// it. `word(dx, dy)` gives the pixels of a neighbour.
template <class Word, class Join>
DWELL_INLINE void for_each_link(unsigned own, const Word& word, bool diagonals, bool upwards, const Join& join) {
  constexpr int kLast = kWordPixels - 1;
  const unsigned up = word(0, -1);
  const unsigned left = word(-1, 0);
  const unsigned up_left = word(-1, -1);
  const unsigned up_right = word(1, -1);
  const auto join_up = [&](unsigned bits, int offset) {
    for_each_bit(bits, [&](int bit) { join(run_at(own, bit), 0, -1, run_at(up, bit + offset)); });
  };
  if ((own & left >> kLast & ~(up & up_left >> kLast)) != 0) join(0, -1, 0, run_count(left) - 1);
  if (upwards) join_up(run_starts(own & up), 0);
  if (!diagonals) return;
  const unsigned uncovered = own & ~up;
  if (upwards) {
    join_up(uncovered & up << 1 & ~(own << 1), -1);
    join_up(uncovered & up >> 1 & ~(own >> 1), 1);
  }
  if ((uncovered & (up_left & ~left) >> kLast) != 0) join(0, -1, -1, run_count(up_left) - 1);
  if ((uncovered >> kLast & up_right) != 0) join(run_count(own) - 1, 1, -1, 0);
}

// A thread's word, in its block's tile.
struct TileWord {
  int columns;
  int column, row;  // in the tile
  int x, y;         // in the image
  bool exists;

  DWELL_INLINE explicit TileWord(const LabelArguments& arguments)
      : columns(1 << arguments.tile_shift),
        column(threadIdx.x & (columns - 1)),
        row(threadIdx.x >> arguments.tile_shift),
        x(blockIdx.x % arguments.tiles_across * columns + column),
        y(blockIdx.x / arguments.tiles_across * (kBlockThreads >> arguments.tile_shift) + row),
        exists(x < arguments.words_across && y < arguments.input.height) {}

  DWELL_INLINE bool shares_tile(int dx, int dy) const {
    return column + dx >= 0 && column + dx < columns && row + dy >= 0;
  }

  DWELL_INLINE int index(const LabelArguments& arguments, int dx = 0, int dy = 0) const {
    return (y + dy) * arguments.words_across + x + dx;
  }
};

// Of the samples that are not 0, or with `kSeeds` above 1.
template <class T, bool kSeeds = false>
DWELL_INLINE unsigned foreground_bits(const Image& image, int x, int y) {
  const auto is_set = [](T sample) { return kSeeds ? sample > 1 : sample != 0; };
  constexpr int kSamples = 16 / sizeof(T);
  struct alignas(16) Vector {
    T samples[kSamples];
  };
  const T* samples = reinterpret_cast<const T*>(image.data + y * image.stride) + x;
  const int count = image.width - x;
  unsigned bits = 0;
  if (count >= kWordPixels && reinterpret_cast<unsigned long long>(samples) % sizeof(Vector) == 0) {
#pragma unroll
    for (int first = 0; first < kWordPixels; first += kSamples) {
      const Vector vector = *reinterpret_cast<const Vector*>(samples + first);
#pragma unroll
      for (int i = 0; i < kSamples; ++i) bits |= (is_set(vector.samples[i]) ? 1U : 0U) << (first + i);
    }
  } else {
#pragma unroll
    for (int i = 0; i < kWordPixels; ++i) bits |= (i < count && is_set(samples[i]) ? 1U : 0U) << i;
  }
  return bits;
}

// 1. Each block finds the regions of its tile in shared memory, and makes each region's head the parent of its runs.
template <class T>
DWELL_INLINE void join_in_tiles(const LabelArguments& arguments) {
  const Forest forest{reinterpret_cast<int*>(shared_memory())};
  unsigned* words = reinterpret_cast<unsigned*>(forest.parents + kBlockThreads * kSharedRuns);
  const TileWord word(arguments);
  const int thread = threadIdx.x;
  const int first = thread * kSharedRuns;
  const unsigned own = word.exists ? foreground_bits<T>(arguments.input, word.x * kWordPixels, word.y) : 0;
  const int runs = run_count(own);
  words[thread] = own;
  for (int run = first; run < first + runs; ++run) forest.parents[run] = run;
  __syncthreads();

  for_each_link(
      own, [&](int dx, int dy) { return word.shares_tile(dx, dy) ? words[thread + dy * word.columns + dx] : 0; },
      arguments.diagonals, true,
      [&](int run, int dx, int dy, int other) {
        forest.join(first + run, first + (dy * word.columns + dx) * kSharedRuns + other);
      });
  __syncthreads();

  if (!word.exists) return;
  unsigned heads = 0;
  for (int run = 0; run < runs; ++run) {
    const int head = forest.find(first + run);
    if (head == first + run) heads |= 1U << run;
    const int owner = head / kSharedRuns;
    const int owner_word =
        word.index(arguments, (owner & (word.columns - 1)) - word.column, (owner >> arguments.tile_shift) - word.row);
    arguments.parents[(word.index(arguments) << arguments.run_shift) + run] =
        (owner_word << arguments.run_shift) + head % kSharedRuns;
  }
  arguments.words[word.index(arguments)] = {own, heads};
}

// 2. Joins the heads of regions that touch across the edge of a tile. No other run's parent changes.
DWELL_INLINE void join_tiles(const LabelArguments& arguments) {
  const TileWord word(arguments);
  if (!word.exists || (word.shares_tile(-1, -1) && word.shares_tile(1, -1))) return;
  const auto pixels = [&](int dx, int dy) {
    const bool exists = word.x + dx >= 0 && word.x + dx < arguments.words_across && word.y + dy >= 0;
    return exists ? arguments.words[word.index(arguments, dx, dy)].pixels : 0;
  };
  const Forest forest{arguments.parents};
  const auto head = [&](int dx, int dy, int run) {
    return forest.parent((word.index(arguments, dx, dy) << arguments.run_shift) + run);
  };
  for_each_link(pixels(0, 0), pixels, arguments.diagonals, word.row == 0, [&](int run, int dx, int dy, int other) {
    if (!word.shares_tile(dx, dy)) forest.join(head(0, 0, run), head(dx, dy, other));
  });
}

// The sum of `value` over the block's earlier threads. A kernel may call it once.
DWELL_INLINE int sum_before(int value) {
  int* warp_sums = reinterpret_cast<int*>(shared_memory());
  const int lane = threadIdx.x % kWarp;
  const int warp = threadIdx.x / kWarp;
  int sum = value;
#pragma unroll
  for (int step = 1; step < kWarp; step *= 2) {
    const int earlier = __shfl_up_sync(~0U, sum, step);
    if (lane >= step) sum += earlier;
  }
  if (lane == kWarp - 1) warp_sums[warp] = sum;
  __syncthreads();
  for (int earlier = 0; earlier < warp; ++earlier) sum += warp_sums[earlier];
  return sum - value;
}

// 3. Makes each head's root its parent. A root's parent becomes its number within its group, negated.
DWELL_INLINE void number_roots(const LabelArguments& arguments) {
  const Forest forest{arguments.parents};
  const unsigned first_word = blockIdx.x * kGroupWords + threadIdx.x * kGroupWordsPerThread;
  const auto run_of = [&](int word, int run) {
    return static_cast<int>((first_word + word) << arguments.run_shift) + run;
  };
  unsigned roots[kGroupWordsPerThread];
#pragma unroll
  for (int i = 0; i < kGroupWordsPerThread; ++i)
    roots[i] = first_word + i < arguments.word_count ? arguments.words[first_word + i].heads : 0;
  int count = 0;
#pragma unroll
  for (int i = 0; i < kGroupWordsPerThread; ++i) {
    for_each_bit(roots[i], [&](int run) {
      const int root = forest.find(run_of(i, run));
      if (root == run_of(i, run)) return;
      atomicMin(forest.parents + run_of(i, run), root);
      roots[i] &= ~(1U << run);
    });
    count += __popc(roots[i]);
  }
  int number = sum_before(count);
#pragma unroll
  for (int i = 0; i < kGroupWordsPerThread; ++i)
    for_each_bit(roots[i], [&](int run) { static_cast<volatile int*>(forest.parents)[run_of(i, run)] = -++number; });
  if (threadIdx.x == kBlockThreads - 1) arguments.groups[blockIdx.x] = number;
}

// 4. One block turns each group's count into that of the groups before it.
DWELL_INLINE void count_earlier_roots(const LabelArguments& arguments) {
  const int share = (arguments.group_count + kBlockThreads - 1) / kBlockThreads;
  const int first = threadIdx.x * share;
  const int end = first + share < arguments.group_count ? first + share : arguments.group_count;
  int count = 0;
  for (int group = first; group < end; ++group) count += arguments.groups[group];
  int before = sum_before(count);
  for (int group = first; group < end; ++group) {
    const int own = arguments.groups[group];
    arguments.groups[group] = before;
    before += own;
  }
}

// 5. Each thread looks up the labels of a word's runs. Then each warp writes its words, a pixel to a lane.
DWELL_INLINE void paint_labels(const LabelArguments& arguments) {
  WordTarget* targets = reinterpret_cast<WordTarget*>(shared_memory());
  int* labels = reinterpret_cast<int*>(targets + kBlockThreads);
  const unsigned word = blockIdx.x * kBlockThreads + threadIdx.x;
  WordTarget own{};
  if (word < arguments.word_count) {
    const Image& result = arguments.result;
    const int x = word % arguments.words_across * kWordPixels;
    own = {reinterpret_cast<int*>(result.data + word / arguments.words_across * result.stride) + x,
           arguments.words[word].pixels, result.width - x};
  }
  targets[threadIdx.x] = own;
  for (int run = 0; run < run_count(own.pixels); ++run) {
    int root = (word << arguments.run_shift) + run;
    int above = arguments.parents[root];
    for (; above >= 0; above = arguments.parents[root]) root = above;
    labels[threadIdx.x * kSharedRuns + run] = arguments.groups[(root >> arguments.run_shift) / kGroupWords] - above;
  }
  __syncwarp();

  const int lane = threadIdx.x % kWarp;
#pragma unroll 8
  for (int i = 0; i < kWarp; ++i) {
    const int owner = threadIdx.x - lane + i;
    const WordTarget target = targets[owner];
    const bool set = (target.pixels >> lane & 1) != 0;
    const int label = set ? labels[owner * kSharedRuns + run_at(target.pixels, lane)] : 0;
    if (lane < target.count) target.labels[lane] = label;
  }
}

}  // namespace dwell::device
