// The run body, for a pass with one long window. A thread computes a run of R neighbouring results, which
// share most of their samples. A line is called as line(chunk, i), for sample chunk * R + i from the run's first.
#pragma once

#include "base/border.h"
#include "cuda/device/lanes.cuh"

namespace dwell::device {

// Windows whose samples may be combined in any order. The sums are of whole numbers, and exact.
struct Sum {
  template <class T>
  DWELL_INLINE T operator()(T a, T b) const {
    return a + b;
  }
};
struct Least {
  template <class T>
  DWELL_INLINE T operator()(T a, T b) const {
    return min(a, b);
  }
};
struct Greatest {
  template <class T>
  DWELL_INLINE T operator()(T a, T b) const {
    return max(a, b);
  }
};

// Weights in reading order. With kSkips, -0 marks a tap to skip.
template <class Weights, bool kSkips>
struct Taps {
  Weights weights;
};

// Puts a wide window's weights in shared memory. They need a barrier before their use.
template <int kWidth, int kHeight, bool kReversed, bool kSparse, class T, class Table>
DWELL_INLINE const T* shared_weights(const Table& table, int offset) {
  T* weights = reinterpret_cast<T*>(shared_memory() + offset);
  for (int i = static_cast<int>(threadIdx.x); i < kWidth * kHeight; i += kBlockThreads)
    weights[i] = static_cast<T>(wide_weight<kWidth, kHeight, kReversed, kSparse>(table, i));
  return weights;
}

// Continues each sum by K taps, from weights[first].
template <int K, class T, int R, class Line, class Weights, bool kSkips>
DWELL_INLINE void add_taps(T (&sums)[R], const Line& line, const Taps<Weights, kSkips>& taps, int first) {
  T samples[2 * R];
  const auto add_chunk = [&](int chunk, int count) {
#pragma unroll
    for (int i = 0; i < count; ++i) samples[R + i] = line(chunk + 1, i);
#pragma unroll
    for (int j = 0; j < count; ++j) {
      const T weight = taps.weights[first + chunk * R + j];
      if (kSkips && math::to_bits(weight) == math::to_bits(-T{0})) continue;
#pragma unroll
      for (int i = 0; i < R; ++i) sums[i] = fma(samples[i + j], weight, sums[i]);
    }
#pragma unroll
    for (int i = 0; i < count; ++i) samples[i] = samples[R + i];
  };
#pragma unroll
  for (int i = 0; i < R; ++i) samples[i] = line(0, i);
  constexpr bool kInRegisters = sizeof(Weights) > sizeof(void*);
#pragma unroll(kInRegisters ? K : 1)
  for (int chunk = 0; chunk < K / R; ++chunk) add_chunk(chunk, R);
  add_chunk(K / R, K % R);
}

template <int R, class Line, class Combine>
DWELL_INLINE auto combine_chunk(const Line& line, int chunk, Combine combine) {
  auto whole = line(chunk, 0);
#pragma unroll
  for (int i = 1; i < R; ++i) whole = combine(whole, line(chunk, i));
  return whole;
}

// A window of K > R samples is the end of the run's own chunk, some whole chunks, and the start of what follows.
template <int K, class T, int R, class Line, class Whole, class Combine>
DWELL_INLINE void combine_windows(T (&results)[R], const Line& line, const Whole& whole, Combine combine) {
  constexpr int kLastChunk = (K - 1) / R;
  constexpr int kLastSample = (K - 1) % R;
  results[R - 1] = line(0, R - 1);
#pragma unroll
  for (int i = R - 2; i >= 0; --i) results[i] = combine(line(0, i), results[i + 1]);
  T rest = line(kLastChunk, 0);
#pragma unroll 2
  for (int chunk = 1; chunk < kLastChunk; ++chunk) rest = combine(rest, whole(chunk));
#pragma unroll
  for (int i = 0; i < kLastSample + R; ++i) {
    if (i > 0) rest = combine(rest, line(kLastChunk + i / R, i % R));
    if (i >= kLastSample) results[i - kLastSample] = combine(results[i - kLastSample], rest);
  }
}

// Offsets kX to kX + kWidth - 1, and the same down.
template <int kX, int kY, int kWidth, int kHeight, bool kConstantBorder>
struct Window {
  static constexpr int x = kX, y = kY, width = kWidth, height = kHeight;
  static constexpr bool constant = kConstantBorder;
};

// Runs along a row. A warp takes 32 of them, and passes samples and results through a panel in shared memory,
// so that it reads and writes global memory in order. A cell after each chunk parts the lanes' banks, and can
// hold the whole chunk combined. Where rows are short, the runs lie in kRows rows.
template <class T, int R, class W, int kRows>
class RowRuns {
 public:
  DWELL_INLINE RowRuns(const Layout& layout, Border border)
      : layout_(layout), border_(border), lane_(static_cast<int>(threadIdx.x % kWarp)) {
    T* panel = reinterpret_cast<T*>(shared_memory()) + threadIdx.x / kWarp * kRows * kRowCells;
    own_cells_ = panel + lane_ / kRowLanes * kRowCells + own_chunk() * (R + 1);
    lanes_cells_ = panel + lane_ / R * (R + 1) + lane_ % R;
    const TileGrid& grid = layout.tiles[0];
    const unsigned warp = blockIdx.x * kBlockWarps + threadIdx.x / kWarp;
    x0_ = grid.x0 + static_cast<int>(warp % grid.across) * kRowLanes * R;
    y_ = grid.y0 + static_cast<int>(warp / grid.across) * kRows;
  }

  DWELL_INLINE bool valid() const { return y_ < layout_.tiles[0].y1; }
  DWELL_INLINE void advance() { y_ = layout_.tiles[0].y1; }
  DWELL_INLINE int x(int i) const { return x0_ + i % kResultTurns * kWarp + lane_; }
  DWELL_INLINE int y(int i) const { return y_ + i / kResultTurns; }
  DWELL_INLINE bool wants(int i) const {
    return x(i) < layout_.tiles[0].x1 && (kRows == 1 || y(i) < layout_.tiles[0].y1);
  }

  // The sums that taps continue.
  template <class Source>
  DWELL_INLINE void start(T (&results)[R], const Source& sums) const {
    const TileGrid& grid = layout_.tiles[0];
    const int y = min(y_ + lane_ / kRowLanes, grid.y1 - 1);
#pragma unroll
    for (int i = 0; i < R; ++i) results[i] = static_cast<T>(sums(min(x0_ + own_chunk() * R + i, grid.x1 - 1), y));
  }

  template <class Source, class Weights, bool kSkips>
  DWELL_INLINE void compute(T (&results)[R], const Source& source, T fill, const Taps<Weights, kSkips>& taps) const {
#pragma unroll 1
    for (int row = 0; row < W::height; ++row) {
      load(source, fill, row);
      add_taps<W::width>(results, line(), taps, row * W::width);
    }
    spread(results);
  }

  template <class Source, class Combine>
  DWELL_INLINE void compute(T (&results)[R], const Source& source, T fill, Combine combine) const {
    load(source, fill, 0);
    if constexpr (W::width > 2 * R) {
      for (int chunk = 0; own_chunk() + chunk < kChunks - 1; chunk += kRowLanes)
        cell(chunk, R) = combine_chunk<R>(line(), chunk, combine);
      __syncwarp();
    }
    combine_windows<W::width>(
        results, line(), [&](int chunk) { return cell(chunk, R); }, combine);
    spread(results);
  }

 private:
  static constexpr int kRowLanes = kWarp / kRows;
  static constexpr int kResultTurns = R / kRows;  // of 32 results, in a row
  static constexpr int kChunks = row_run_chunks(R, W::width, kRows);
  static constexpr int kRowCells = row_run_cells(R, W::width, kRows);

  DWELL_INLINE int own_chunk() const { return kRows == 1 ? lane_ : lane_ % kRowLanes; }

  // Chunks count from that of the lane's own run.
  DWELL_INLINE T& cell(int chunk, int i) const { return own_cells_[chunk * (R + 1) + i]; }
  DWELL_INLINE T& lanes_cell(int row, int turn) const {
    return lanes_cells_[row * kRowCells + turn * (kWarp / R) * (R + 1)];
  }
  DWELL_INLINE auto line() const {
    return [this](int chunk, int i) { return cell(chunk, i); };
  }

  // The samples for row `tap_row` of the window. All is loaded as for a clamped border, which needs no branch, so that
  // the loads are in flight together. It is then mended where that is wrong.
  template <class Source>
  DWELL_INLINE void load(const Source& source, T fill, int tap_row) const {
    constexpr int kTurns = kChunks * R / kWarp;
    constexpr int kUnrolled = kTurns <= 2 * R ? kTurns : R;
    const auto row_at = [&](int row) {
      const int y = kRows == 1 ? y_ : min(y_ + row, layout_.height - 1);
      return W::y == 0 && W::height == 1 ? y : fold(y + W::y + tap_row, layout_.height, border_);
    };
    const int first = x0_ + W::x + lane_;
    const bool inside = kRows == 1 && x0_ + W::x >= 0 && x0_ + W::x + kTurns * kWarp <= layout_.width &&
                        (!W::constant || row_at(0) >= 0);
    __syncwarp();
    if (inside) {
      const auto* samples = &source.sample(first, row_at(0));
#pragma unroll(kUnrolled)
      for (int turn = 0; turn < kTurns; ++turn)
        lanes_cell(0, turn) = static_cast<T>(Source::value(samples[turn * kWarp * Source::kStep]));
    } else {
#pragma unroll
      for (int row = 0; row < kRows; ++row) {
        const int y = max(row_at(row), 0);
#pragma unroll(kUnrolled)
        for (int turn = 0; turn < kTurns; ++turn)
          lanes_cell(row, turn) = static_cast<T>(source(min(max(first + turn * kWarp, 0), layout_.width - 1), y));
      }
#pragma unroll 1
      for (int cell = 0; border_ != Border::kClamp && cell < kRows * kTurns; ++cell) {
        const int x = first + cell % kTurns * kWarp;
        const int y = row_at(cell / kTurns);
        if (x < 0 || x >= layout_.width || y < 0)
          lanes_cell(cell / kTurns, cell % kTurns) = read_or(source, fold(x, layout_.width, border_), y, fill);
      }
    }
    __syncwarp();
  }

  // From a run for each lane to every 32nd pixel.
  DWELL_INLINE void spread(T (&results)[R]) const {
    __syncwarp();
#pragma unroll
    for (int i = 0; i < R; ++i) cell(0, i) = results[i];
    __syncwarp();
#pragma unroll
    for (int i = 0; i < R; ++i) results[i] = lanes_cell(i / kResultTurns, i % kResultTurns);
  }

  const Layout& layout_;
  Border border_;
  int lane_;
  T* own_cells_;
  T* lanes_cells_;  // when each lane takes every 32nd sample
  int x0_, y_;
};

// Runs down a column, straight from global memory. A block takes 32 columns of kRuns runs each. Shared memory
// holds where each row lies, and then any chunks that are combined once for the whole block.
template <class T, int R, class W, int kRuns>
class ColumnRuns {
 public:
  DWELL_INLINE ColumnRuns(const Layout& layout, Border border)
      : grid_(layout.tiles[0]), run_(static_cast<int>(threadIdx.x / kWarp)) {
    x_ = grid_.x0 + static_cast<int>(blockIdx.x % grid_.across * kWarp + threadIdx.x % kWarp);
    y0_ = grid_.y0 + static_cast<int>(blockIdx.x / grid_.across) * kRuns * R;
    for (int i = static_cast<int>(threadIdx.x); i < kChunks * R; i += kBlockThreads)
      rows()[i] = fold(y0_ + W::y + i, layout.height, border);
    __syncthreads();
  }

  DWELL_INLINE bool valid() const { return run_ < kRuns && y(0) < grid_.y1; }
  DWELL_INLINE void advance() { run_ += kBlockWarps; }
  DWELL_INLINE int x(int /*i*/) const { return x_; }
  DWELL_INLINE int y(int i) const { return y0_ + run_ * R + i; }
  DWELL_INLINE bool wants(int i) const { return x_ < grid_.x1 && y(i) < grid_.y1; }

  // A window's combined chunks. They need a barrier before their use.
  template <class Combine>
  struct Chunks {
    Combine combine;
    const T* wholes;
  };

  template <class Source, class Combine>
  DWELL_INLINE Chunks<Combine> share(int slot, const Source& source, T fill, Combine combine) const {
    T* wholes = reinterpret_cast<T*>(rows() + kChunks * R) + slot * kChunks * kWarp + threadIdx.x % kWarp;
    const int end = min(kRuns, (grid_.y1 - y0_ + R - 1) / R) + (W::height - 1) / R - 1;
#pragma unroll 2
    for (int chunk = 1 + run_; chunk < end; chunk += kBlockWarps)
      wholes[chunk * kWarp] = combine_chunk<R>(line(source, fill, 0), chunk, combine);
    return {combine, wholes};
  }

  // The sums that taps continue.
  template <class Source>
  DWELL_INLINE void start(T (&results)[R], const Source& sums) const {
#pragma unroll
    for (int i = 0; i < R; ++i) results[i] = static_cast<T>(sums(min(x_, grid_.x1 - 1), min(y(i), grid_.y1 - 1)));
  }

  template <class Source, class Weights, bool kSkips>
  DWELL_INLINE void compute(T (&results)[R], const Source& source, T fill, const Taps<Weights, kSkips>& taps) const {
    add_taps<W::height>(results, line(source, fill, run_), taps, 0);
  }

  template <class Source, class Combine>
  DWELL_INLINE void compute(T (&results)[R], const Source& source, T fill, Chunks<Combine> chunks) const {
    const auto whole = [&](int chunk) { return chunks.wholes[(run_ + chunk) * kWarp]; };
    combine_windows<W::height>(results, line(source, fill, run_), whole, chunks.combine);
  }

  template <class Source, class Combine>
  DWELL_INLINE void compute(T (&results)[R], const Source& source, T fill, Combine combine) const {
    const auto own = line(source, fill, run_);
    combine_windows<W::height>(
        results, own, [&](int chunk) { return combine_chunk<R>(own, chunk, combine); }, combine);
  }

 private:
  static constexpr int kChunks = column_run_chunks(R, W::height, kRuns);

  DWELL_INLINE static int* rows() { return reinterpret_cast<int*>(shared_memory()); }

  template <class Source>
  DWELL_INLINE auto line(const Source& source, T fill, int first) const {
    const auto* top = &source.sample(min(x_, grid_.x1 - 1), 0);
    return [top, stride = source.image.stride, fill, own = rows() + first * R](int chunk, int i) {
      const int y = own[chunk * R + i];
      if (W::constant && y < 0) return fill;
      const auto* row = reinterpret_cast<const unsigned char*>(top) + static_cast<unsigned>(y) * stride;
      return static_cast<T>(Source::value(*reinterpret_cast<decltype(top)>(row)));
    };
  }

  const TileGrid& grid_;
  int run_;
  int x_, y0_;
};

}  // namespace dwell::device
