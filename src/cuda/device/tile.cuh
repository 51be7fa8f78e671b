// The tile body: a block computes a small rectangle stage by stage in shared memory, a pixel a thread. It
// knows every border, so it does the image's edges, and all of a pass that strips cannot do.
#pragma once

#include "base/border.h"
#include "base/rank_search.h"
#include "cuda/device/scalar.cuh"

namespace dwell::device {

// Values near a tile, by their position in the image.
template <class T>
struct Plane {
  T* cells;
  unsigned pitch;
  unsigned origin;  // wraps round in a large image, and so does the sum that it is taken from

  DWELL_INLINE T& operator()(int x, int y) const { return cells[y * pitch + x - origin]; }
};

// A value that is the same everywhere.
template <class T>
struct Everywhere {
  T value;

  DWELL_INLINE T operator()(int /*x*/, int /*y*/) const { return value; }
};

// `fold`, worked out for each position near a tile.
struct Map {
  const int* folded;
  int first;

  DWELL_INLINE int operator()(int position) const { return folded[position - first]; }
};

// Steps a block's threads over a rectangle, in reading order.
class Cursor {
 public:
  DWELL_INLINE Cursor(int x0, int y0, int x1, int y1)
      : x0_(x0),
        y0_(y0),
        width_(x1 - x0),
        count_((x1 - x0) * (y1 - y0)),
        inverse_(1.0F / static_cast<float>(x1 - x0)) {}

  DWELL_INLINE bool valid() const { return index_ < count_; }
  DWELL_INLINE void advance() { index_ += kBlockThreads; }
  DWELL_INLINE int x() const { return x0_ + index_ - row() * width_; }
  DWELL_INLINE int y() const { return y0_ + row(); }

 private:
  // Exact, since a tile has far fewer than 2^21 cells.
  DWELL_INLINE int row() const { return static_cast<int>((static_cast<float>(index_) + 0.5F) * inverse_); }

  int x0_, y0_, width_, count_;
  float inverse_;
  int index_ = static_cast<int>(threadIdx.x);
};

// Shared memory holds kPlaneWords words for each cell, and then the maps.
template <int kHaloX, int kHaloY, int kPlaneWords>
class Tile {
 public:
  DWELL_INLINE explicit Tile(const Layout& layout) : layout_(layout) {
    const int block = static_cast<int>(blockIdx.x);
    TileGrid grid = layout.tiles[0];
#pragma unroll
    for (int part = 1; part < kTileGrids; ++part) {
      if (block >= layout.tiles[part].first_block) grid = layout.tiles[part];
    }
    x0_ = grid.x0 + (block - grid.first_block) % grid.across * grid.tile_width;
    y0_ = grid.y0 + (block - grid.first_block) / grid.across * grid.tile_height;
    x1_ = min(x0_ + grid.tile_width, grid.x1);
    y1_ = min(y0_ + grid.tile_height, grid.y1);
  }

  // The tile and a halo round it, within the image.
  DWELL_INLINE Cursor cursor(int halo_x, int halo_y) const {
    return {max(x0_ - halo_x, 0), max(y0_ - halo_y, 0), min(x1_ + halo_x, layout_.width),
            min(y1_ + halo_y, layout_.height)};
  }

  template <class T>
  DWELL_INLINE Plane<T> plane(int word) const {
    const unsigned left = max(x0_ - kHaloX, 0);
    const unsigned pitch = min(x1_ + kHaloX, layout_.width) - left;
    return {reinterpret_cast<T*>(words() + word * layout_.plane_cells), pitch, max(y0_ - kHaloY, 0) * pitch + left};
  }

  // These two need a barrier before their use.
  DWELL_INLINE Map columns(int slot, Border border) const {
    return make_map(maps(slot), x0_ - kHaloX, x1_ + kHaloX, layout_.width, border);
  }

  DWELL_INLINE Map rows(int slot, Border border) const {
    return make_map(maps(slot) + layout_.map_columns, y0_ - kHaloY, y1_ + kHaloY, layout_.height, border);
  }

 private:
  DWELL_INLINE static int* words() { return reinterpret_cast<int*>(shared_memory()); }

  DWELL_INLINE int* maps(int slot) const {
    return words() + kPlaneWords * layout_.plane_cells + slot * (layout_.map_columns + layout_.map_rows);
  }

  DWELL_INLINE static Map make_map(int* folded, int first, int end, int size, Border border) {
#pragma unroll 1
    for (int i = static_cast<int>(threadIdx.x); i < end - first; i += kBlockThreads)
      folded[i] = fold(first + i, size, border);
    return {folded, first};
  }

  const Layout& layout_;
  int x0_, y0_, x1_, y1_;
};

// A window that is too wide for maps. It is looped over, straight from global memory.
template <class T, class Source, int kWidth, int kHeight>
struct WideWindow {
  static constexpr int kSamples = kWidth * kHeight;

  const Source& source;
  const Layout& layout;
  int x0, y0;
  Border border;
  T fill;

  // Calls visit(index, sample) in reading order.
  template <class Visit>
  DWELL_INLINE void each(Visit visit) const {
    const bool inside = x0 >= 0 && y0 >= 0 && x0 + kWidth <= layout.width && y0 + kHeight <= layout.height;
    if (inside) {
#pragma unroll(kWidth == 1 ? 8 : 1)
      for (int j = 0; j < kHeight; ++j) {
#pragma unroll 8
        for (int i = 0; i < kWidth; ++i) visit(j * kWidth + i, static_cast<T>(source(x0 + i, y0 + j)));
      }
      return;
    }
#pragma unroll 1
    for (int j = 0; j < kHeight; ++j) {
      const int y = fold(y0 + j, layout.height, border);
#pragma unroll 1
      for (int i = 0; i < kWidth; ++i)
        visit(j * kWidth + i, read_or(source, fold(x0 + i, layout.width, border), y, fill));
    }
  }

  template <class Combine>
  DWELL_INLINE T reduce(T start, Combine combine) const {
    each([&](int /*index*/, T sample) { start = combine(start, sample); });
    return start;
  }

  DWELL_INLINE T first() const {
    return read_or(source, fold(x0, layout.width, border), fold(y0, layout.height, border), fill);
  }

  DWELL_INLINE T window_sum() const {
    return reduce(T{0}, [](T a, T b) { return a + b; });
  }
  DWELL_INLINE T window_min() const {
    return reduce(first(), [](T a, T b) { return min(a, b); });
  }
  DWELL_INLINE T window_max() const {
    return reduce(first(), [](T a, T b) { return max(a, b); });
  }

  // Continues `sum`. With kSparse, -0 marks a tap to skip.
  template <bool kReversed, bool kSparse, class Weights>
  DWELL_INLINE T taps(const Weights& weights, T sum) const {
    each([&](int index, T sample) {
      const auto weight = static_cast<T>(wide_weight<kWidth, kHeight, kReversed, kSparse>(weights, index));
      if (!kSparse || math::to_bits(weight) != math::to_bits(-T{0})) sum = fma(sample, weight, sum);
    });
    return sum;
  }

  DWELL_INLINE int count_below(T level) const {
    int count = 0;
    each([&](int /*index*/, T sample) { count += sample < level ? 1 : 0; });
    return count;
  }
};

// Of the samples of all the windows. `Sample` is a type that holds each of them.
template <class Sample, class T, class... Windows>
DWELL_INLINE T median_of(const Windows&... windows) {
  typename RankKey<Sample>::Key key = 0;
#pragma unroll 1
  for (auto bit = RankKey<Sample>::kTopBit; bit != 0; bit >>= 1) {
    const auto trial = static_cast<T>(RankKey<Sample>::value(key | bit));
    if ((windows.count_below(trial) + ...) <= (Windows::kSamples + ...) / 2) key |= bit;
  }
  return static_cast<T>(RankKey<Sample>::value(key));
}

template <int kWidth, int kHeight, class T, class Source>
DWELL_INLINE WideWindow<T, Source, kWidth, kHeight> wide_window(const Source& source, const Layout& layout, int x0,
                                                                int y0, Border border, T fill) {
  return {source, layout, x0, y0, border, fill};
}

}  // namespace dwell::device
