// The run body for a median. A block turns its samples into bit planes. A thread then finds each result's key
// from the top bit down, and keeps as a mask of bits the samples that could still be the median.
#pragma once

#include "base/rank_search.h"
#include "cuda/device/runs.cuh"

namespace dwell::device {

// `Sample` holds every value in the window, and their keys have kBits.
template <class Sample, int kBits>
struct Median {};

// Lane i gets bit i of each lane's word.
DWELL_INLINE unsigned transposed(unsigned word, int lane) {
  unsigned low = 0x0000FFFF;
#pragma unroll
  for (int shift = kWarp / 2; shift > 0; shift /= 2, low ^= low << shift) {
    const unsigned other = __shfl_sync(kAllLanes, word, lane ^ shift);
    word = (lane & shift) != 0 ? (word & ~low) | (other >> shift & low) : (word & low) | (other << shift & ~low);
  }
  return word;
}

// A block takes 32 columns, and each warp a run down them. The window is at most 32 wide.
template <class T, int R, class W>
class MedianRuns {
 public:
  DWELL_INLINE MedianRuns(const Layout& layout, Border border)
      : layout_(layout),
        border_(border),
        lane_(static_cast<int>(threadIdx.x % kWarp)),
        warp_(static_cast<int>(threadIdx.x / kWarp)) {
    const TileGrid& grid = layout.tiles[0];
    x_ = grid.x0 + static_cast<int>(blockIdx.x % grid.across) * kWarp + lane_;
    y0_ = grid.y0 + static_cast<int>(blockIdx.x / grid.across) * kBlockWarps * R;
  }

  // Every warp has to reach the barriers.
  DWELL_INLINE bool valid() const { return !done_; }
  DWELL_INLINE void advance() { done_ = true; }
  DWELL_INLINE int x(int /*i*/) const { return x_; }
  DWELL_INLINE int y(int i) const { return y0_ + warp_ * R + i; }
  DWELL_INLINE bool wants(int i) const { return x_ < layout_.tiles[0].x1 && y(i) < layout_.tiles[0].y1; }

  template <class Source, class Sample, int kBits>
  DWELL_INLINE void compute(T (&results)[R], const Source& source, T fill, Median<Sample, kBits> /*kind*/) const {
    __syncthreads();
    fill_planes<Sample, kBits>(source, fill);
    __syncthreads();
    unsigned candidates[R][kWords];
    int rank[R];
    unsigned key[R];
#pragma unroll
    for (int i = 0; i < R; ++i) {
#pragma unroll
      for (int w = 0; w < kWords; ++w)
        candidates[i][w] = ~0U << (32 - W::width * min(kRowsPerWord, W::height - w * kRowsPerWord));
      rank[i] = W::width * W::height / 2;
      key[i] = 0;
    }
#pragma unroll 1
    for (int bit = kBits - 1; bit >= 0; --bit) {
      unsigned ones[R + W::height - 1];  // from the top: the window's bits in one row, then in the rows above
#pragma unroll
      for (int j = 0; j < R + W::height - 1; ++j) {
        const Row row = plane(bit)[warp_ * R + j];
        ones[j] =
            __funnelshift_r(j > 0 ? ones[j - 1] : 0, __funnelshift_r(row.words[0], row.words[1], lane_), W::width);
      }
#pragma unroll
      for (int i = 0; i < R; ++i) {
        const auto word = [&](int w) { return ones[i + min((w + 1) * kRowsPerWord, W::height) - 1]; };
        int zeros = 0;
#pragma unroll
        for (int w = 0; w < kWords; ++w) zeros += __popc(candidates[i][w] & ~word(w));
        const auto is_zero = static_cast<unsigned>((rank[i] - zeros) >> 31);  // all bits or none
#pragma unroll
        for (int w = 0; w < kWords; ++w) candidates[i][w] &= word(w) ^ is_zero;
        rank[i] -= static_cast<int>(zeros & ~is_zero);
        key[i] = 2 * key[i] + 1 + is_zero;
      }
    }
#pragma unroll
    for (int i = 0; i < R; ++i) results[i] = static_cast<T>(RankKey<Sample>::value(key[i]));
  }

 private:
  static constexpr int kRowsPerWord = 32 / W::width;
  static constexpr int kWords = (W::height + kRowsPerWord - 1) / kRowsPerWord;
  static constexpr int kRows = kBlockWarps * R + W::height - 1;

  struct alignas(8) Row {
    unsigned words[2];
  };

  DWELL_INLINE static Row* plane(int bit) {
    return reinterpret_cast<Row*>(shared_memory()) + bit * median_plane_rows(R, W::height);
  }

  // Narrow keys of several rows share one transposition.
  template <class Sample, int kBits, class Source>
  DWELL_INLINE void fill_planes(const Source& source, T fill) const {
    constexpr int kTogether = kBits <= 8 ? 4 : (kBits <= 16 ? 2 : 1);
    constexpr int kField = 32 / kTogether;
    const int side = warp_ % 2;
    const int x = fold(x_ + W::x + side * kWarp, layout_.width, border_);
#pragma unroll(8 / kTogether)
    for (int row = warp_ / 2 * kTogether; row < kRows; row += kBlockWarps / 2 * kTogether) {
      unsigned keys = 0;
#pragma unroll
      for (int i = 0; i < kTogether; ++i) {
        const int y = fold(y0_ + W::y + row + i, layout_.height, border_);
        const T sample = W::constant ? read_or(source, x, y, fill) : static_cast<T>(source(x, y));
        keys |= (RankKey<Sample>::key(static_cast<Sample>(sample)) & ~0U >> (32 - kField)) << (i * kField);
      }
      const unsigned bits = transposed(keys, lane_);
      if (lane_ % kField < kBits) plane(lane_ % kField)[row + lane_ / kField].words[side] = bits;
    }
  }

  const Layout& layout_;
  Border border_;
  int lane_, warp_;
  int x_, y0_;
  bool done_ = false;
};

}  // namespace dwell::device
