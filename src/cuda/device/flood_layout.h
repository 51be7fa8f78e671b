// What the host tells the kernels of a flood. The host and NVRTC both compile this file.
#pragma once

#include "base/portable/flood.h"

namespace dwell::device {

constexpr int kFloodThreads = 256;
constexpr int kFloodRows = 4;  // of a thread

template <bool kDeep>
struct FloodTile {
  static constexpr int kWidth = kDeep ? 16 : 32;
  static constexpr int kHeight = kDeep ? 8 : 32;
  static constexpr int kDepth = kDeep ? 8 : 1;
  static constexpr int kRow = kWidth + 2;
  static constexpr int kSlice = kRow * (kHeight + 2);
  static constexpr int kCells = kSlice * (kDeep ? kDepth + 2 : 1);
  static_assert(kWidth * kHeight * kDepth == kFloodThreads * kFloodRows);

  flood::Cost costs[kCells];  // with a halo
  int tile;                   // negative once all is done
  unsigned calls;             // that this visit answers
  unsigned touched;           // a bit for each of the 27 tiles round it whose halo has changed
  unsigned changed[3];        // in a round, by its number
};

// Tiles that wait for a visit. Each is there at most once, and not during a visit.
struct TileQueue {
  struct Counters {
    unsigned long long taken, added;
    unsigned unfinished;  // tiles that wait or are being visited
  };

  Counters* counters;
  unsigned* slots;  // a ring of a tile's number plus 1, or 0
  unsigned* calls;  // for each tile, how often it was asked for and has not answered
};

struct FloodArguments {
  flood::Job job;
  flood::Cost* costs;
  flood::Cost* floors;  // once a watershed's costs are final, the index of the pixel that each takes its label from
  voxels::Extents tiles;
  TileQueue queue;
};

}  // namespace dwell::device
