// Floods: see base/portable/flood.h. One launch lowers the costs until none can fall. Its blocks take tiles from a
// queue, settle each in shared memory, and queue the neighbours whose halo has changed. A block waits only for others
// that have taken a tile, and so are running; any number of blocks will do.
#pragma once

#include "cuda/device/flood_layout.h"
#include "cuda/device/integers.cuh"

namespace dwell::device::flooding {

using flood::Cost;
using flood::kDry;
using voxels::Position;

// What other blocks write must not come from this multiprocessor's cache, nor from a register.
template <class T>
DWELL_INLINE volatile T& live(T& place) {
  return place;
}

// Negative for a thread that has no pixel.
DWELL_INLINE int own_pixel(const FloodArguments& arguments) {
  const unsigned number = blockIdx.x * kFloodThreads + threadIdx.x;
  return number < static_cast<unsigned>(arguments.job.extents.count()) ? static_cast<int>(number) : -1;
}

// Every tile starts in the queue.
DWELL_INLINE void start(const FloodArguments& arguments) {
  const int index = own_pixel(arguments);
  if (index < 0) return;
  const flood::Cell cell = arguments.job.first_cell(arguments.job.extents.position_of(index));
  arguments.costs[index] = cell.cost;
  arguments.floors[index] = cell.floor;
  if (index >= arguments.tiles.count()) return;
  arguments.queue.slots[index] = index + 1;
  arguments.queue.calls[index] = 1;
  const unsigned tiles = arguments.tiles.count();
  if (index == 0) *arguments.queue.counters = {0, tiles, tiles};
}

// A slot that is still full belongs to a block that is about to empty it, as the ring has room for every tile.
DWELL_INLINE void add_tile(const FloodArguments& arguments, int tile) {
  const TileQueue& queue = arguments.queue;
  atomicAdd(&queue.counters->unfinished, 1U);
  __threadfence();
  unsigned* slot = queue.slots + atomicAdd(&queue.counters->added, 1ULL) % arguments.tiles.count();
  while (atomicCAS(slot, 0U, tile + 1U) != 0) {
  }
}

// Negative if there will be none.
DWELL_INLINE int take_tile(const FloodArguments& arguments) {
  constexpr unsigned kLooksAtTheSlot = 16;  // for each at the counter, which all blocks share
  const TileQueue& queue = arguments.queue;
  unsigned& slot = queue.slots[atomicAdd(&queue.counters->taken, 1ULL) % arguments.tiles.count()];
  for (unsigned look = 0;; ++look) {
    const unsigned found = live(slot) != 0 ? atomicExch(&slot, 0U) : 0;
    if (found != 0) return static_cast<int>(found - 1);
    if (look % kLooksAtTheSlot == 0 && live(queue.counters->unfinished) == 0) return -1;
  }
}

template <bool kDeep, int kRank>
class Visit {
 public:
  using Tile = FloodTile<kDeep>;

  DWELL_INLINE Visit(const FloodArguments& arguments, Tile& tile)
      : arguments_(arguments),
        tile_(tile),
        place_(arguments.tiles.position_of(tile.tile)),
        x_(threadIdx.x % Tile::kWidth),
        y_(threadIdx.x / Tile::kWidth * kFloodRows % Tile::kHeight),
        z_(threadIdx.x * kFloodRows / (Tile::kWidth * Tile::kHeight)) {}

  DWELL_INLINE void run() const {
    load();
    Cost floors[kFloodRows];
#pragma unroll
    for (int i = 0; i < kFloodRows; ++i) {
      const int index = index_of(x_, y_ + i, z_);
      floors[i] = index < 0 ? kDry : arguments_.floors[index];
    }
    __syncthreads();
    store(settle(floors));
    __threadfence();
    __syncthreads();
    call_neighbours();
  }

 private:
  // In the array, of a place in the tile; negative outside the array. A sum that wraps round is outside too.
  DWELL_INLINE int index_of(int x, int y, int z) const {
    const auto moved = [](unsigned tile, int side, int own) { return static_cast<int>(tile * side + own); };
    const Position at{moved(place_.x, Tile::kWidth, x), moved(place_.y, Tile::kHeight, y),
                      moved(place_.z, Tile::kDepth, z), place_.t};
    return arguments_.job.extents.holds(at) ? arguments_.job.extents.index_of(at) : -1;
  }

  DWELL_INLINE volatile Cost* own_cost(int row) const {
    return tile_.costs + (kDeep ? z_ + 1 : 0) * Tile::kSlice + (y_ + row + 1) * Tile::kRow + x_ + 1;
  }

  DWELL_INLINE void load() const {
    for (int i = threadIdx.x; i < Tile::kCells; i += kFloodThreads) {
      const int index =
          index_of(i % Tile::kRow - 1, i % Tile::kSlice / Tile::kRow - 1, kDeep ? i / Tile::kSlice - 1 : 0);
      tile_.costs[i] = index < 0 ? kDry : Cost{live(arguments_.costs[index])};
    }
  }

  // Whether the cost of one of the thread's pixels fell. A neighbour's may be old or new, and either is an upper bound.
  DWELL_INLINE bool lower(int row, Cost floor) const {
    volatile Cost* own = own_cost(row);
    const Cost cost = *own;
    if (cost <= floor) return false;
    Cost least = kDry;
#pragma unroll
    for (int i = kDeep ? 0 : 9; i < (kDeep ? 27 : 18); ++i) {
      const int dx = i % 3 - 1, dy = i / 3 % 3 - 1, dz = i / 9 - 1;
      if (!flood::are_neighbours(dx, dy, dz, kRank)) continue;
      const Cost other = own[dz * Tile::kSlice + dy * Tile::kRow + dx];
      least = other < least ? other : least;
    }
    const Cost offered = flood::offer(least + arguments_.job.step(), floor);
    if (offered < cost) *own = offered;
    return offered < cost;
  }

  // Gives a bit for each of the thread's pixels that changed. With three flags, a round needs one barrier.
  DWELL_INLINE unsigned settle(const Cost (&floors)[kFloodRows]) const {
    unsigned lowered = 0;
    for (int round = 0;; round = (round + 1) % 3) {
      unsigned now = 0;
#pragma unroll
      for (int i = 1 - kFloodRows; i < kFloodRows; ++i) {
        const int row = i < 0 ? -i : i;
        if (lower(row, floors[row])) now |= 1U << row;
      }
      lowered |= now;
      if (now != 0) tile_.changed[round] = 1;
      if (threadIdx.x == 0) tile_.changed[(round + 1) % 3] = 0;
      __syncthreads();
      if (tile_.changed[round] == 0) return lowered;
    }
  }

  // Of three tiles in a row, each `step` bits after the last, those that see a place in the middle one.
  DWELL_INLINE static unsigned seeing(int place, int side, int step) {
    return (place == 0 ? 1U : 0) | 1U << step | (place == side - 1 ? 1U << 2 * step : 0);
  }

  DWELL_INLINE void store(unsigned lowered) const {
    unsigned touched = 0;
#pragma unroll
    for (int i = 0; i < kFloodRows; ++i) {
      if ((lowered >> i & 1) == 0) continue;
      live(arguments_.costs[index_of(x_, y_ + i, z_)]) = Cost{*own_cost(i)};
      touched |= seeing(x_, Tile::kWidth, 1) * seeing(y_ + i, Tile::kHeight, 3) *
                 (kDeep ? seeing(z_, Tile::kDepth, 9) : 1U << 9);
    }
    if (touched != 0) atomicOr(&tile_.touched, touched);
  }

  // A tile that already has calls waits in the queue, or is put back by the block that has it.
  DWELL_INLINE void call_neighbours() const {
    const int i = threadIdx.x;
    if (i >= 27 || (tile_.touched >> i & 1) == 0) return;
    const int dx = i % 3 - 1, dy = i / 3 % 3 - 1, dz = i / 9 - 1;
    const Position other{place_.x + dx, place_.y + dy, place_.z + dz, place_.t};
    if (!flood::are_neighbours(dx, dy, dz, kRank) || !arguments_.tiles.holds(other)) return;
    const int tile = arguments_.tiles.index_of(other);
    if (atomicAdd(arguments_.queue.calls + tile, 1U) == 0) add_tile(arguments_, tile);
  }

  const FloodArguments& arguments_;
  Tile& tile_;
  Position place_;  // among the tiles
  int x_, y_, z_;   // of the thread's first pixel in the tile
};

template <bool kDeep, int kRank>
DWELL_INLINE void relax(const FloodArguments& arguments) {
  auto& tile = *reinterpret_cast<FloodTile<kDeep>*>(shared_memory());
  const TileQueue& queue = arguments.queue;
  for (;;) {
    if (threadIdx.x == 0) {
      tile.tile = take_tile(arguments);
      __threadfence();
      if (tile.tile >= 0) tile.calls = live(queue.calls[tile.tile]);
      tile.touched = tile.changed[0] = 0;
      __threadfence();
    }
    __syncthreads();
    if (tile.tile < 0) return;
    Visit<kDeep, kRank>(arguments, tile).run();
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) {
      if (atomicSub(queue.calls + tile.tile, tile.calls) != tile.calls) add_tile(arguments, tile.tile);
      atomicSub(&queue.counters->unfinished, 1U);
    }
  }
}

DWELL_INLINE void finish(const FloodArguments& arguments) {
  const int index = own_pixel(arguments);
  if (index >= 0) arguments.job.finish(arguments.job.extents.position_of(index), arguments.costs[index]);
}

// A marker, and a pixel that stayed dry, point to themselves.
DWELL_INLINE void point_downhill(const FloodArguments& arguments) {
  const int index = own_pixel(arguments);
  if (index < 0) return;
  const flood::Job& job = arguments.job;
  const Position at = job.extents.position_of(index);
  Cost least = arguments.costs[index];
  int parent = index;
  if (least != kDry && arguments.floors[index] != kDry) {
#pragma unroll
    for (int i = 0; i < 27; ++i) {
      const int dx = i % 3 - 1, dy = i / 3 % 3 - 1, dz = i / 9 - 1;
      const Position other{at.x + dx, at.y + dy, at.z + dz, at.t};
      if ((dz != 0 && !job.deep) || !flood::are_neighbours(dx, dy, dz, job.rank) || !job.extents.holds(other)) continue;
      const Cost cost = arguments.costs[job.extents.index_of(other)];
      if (cost < least) parent = job.extents.index_of(other);
      least = cost < least ? cost : least;
    }
  }
  arguments.floors[index] = parent;
}

// Threads shorten each other's paths as they go. Whatever one of them writes is an ancestor.
DWELL_INLINE void paint_labels(const FloodArguments& arguments) {
  const int index = own_pixel(arguments);
  if (index < 0) return;
  const flood::Job& job = arguments.job;
  Cost* parents = arguments.floors;
  Cost root = live(parents[index]);
  for (Cost above = live(parents[root]); above != root; above = live(parents[root])) {
    const Cost next = live(parents[above]);
    if (next != above) live(parents[root]) = next;
    root = next;
  }
  live(parents[index]) = root;
  const bool dry = arguments.costs[index] == kDry;
  job.result.write(job.extents.position_of(index),
                   dry ? 0 : job.second.read(job.extents.position_of(static_cast<int>(root))));
}

}  // namespace dwell::device::flooding
