// Transposes. Threads move whole words, and put the pixels in order in registers.
#pragma once

#include "cuda/device/pixel_run.cuh"

namespace dwell::device {

// For what is left at the result's right and bottom, where a run does not fit.
template <class T, int kChannels, bool kMirrorX, bool kMirrorY>
DWELL_INLINE void move_singly(const OrientJob& job, int x0, int y0, int columns, int rows) {
#pragma unroll 1
  for (int y = y0; y < min(y0 + rows, job.result.height); ++y) {
#pragma unroll 1
    for (int x = x0; x < min(x0 + columns, job.result.width); ++x) {
      const long long column = kMirrorX ? job.source.width - 1 - y : y;
      const T* from = job.source.row<T>(kMirrorY ? job.source.height - 1 - x : x) + column * kChannels;
      for (int c = 0; c < kChannels; ++c) job.result.row<T>(y)[static_cast<long long>(x) * kChannels + c] = from[c];
    }
  }
}

// Lanes run down the tile's cells to read and across them to write. Shared memory has a plane for each word of a cell.
template <class T, int kChannels, bool kMirrorX, bool kMirrorY>
DWELL_INLINE void transpose(const Tiled<OrientJob>& job) {
  constexpr int kPixel = sizeof(T) * kChannels;
  constexpr int N = cell_side(kPixel);
  constexpr int kSide = tile_cells(kPixel);
  constexpr int kStep = kOrientThreads / kSide;
  constexpr int kTurns = kSide / kStep;
  using Run = PixelRun<T, kChannels, N>;
  constexpr int kWords = Run::kWords;
  const auto shared = [](int word, int across, int down) -> unsigned& {
    return reinterpret_cast<unsigned*>(
        shared_memory())[word * transpose_plane_words(kPixel) + across * (kSide + 1) + down];
  };
  const int x0 = static_cast<int>(blockIdx.x % job.tiles_across) * kSide * N;
  const int y0 = static_cast<int>(blockIdx.x / job.tiles_across) * kSide * N;
  const int fast = static_cast<int>(threadIdx.x % kSide);
  const int slow = static_cast<int>(threadIdx.x / kSide);
  const sampling::Raster& source = job.source;

  if (y0 + (fast + 1) * N <= source.width) {
    const int column = kMirrorX ? source.width - y0 - (fast + 1) * N : y0 + fast * N;
    typename Run::Row rows[kTurns * N];
    Run::read(rows, Run::aligned(source, column), [&](int i) {
      const int row = min(x0 + (slow + i / N * kStep) * N + i % N, source.height - 1);
      return Run::address(source, column, kMirrorY ? source.height - 1 - row : row);
    });
#pragma unroll
    for (int i = 0; i < kTurns * N * kWords; ++i)
      shared(i % (N * kWords), slow + i / (N * kWords) * kStep, fast) = rows[i / kWords].words[i % kWords];
  }
  __syncthreads();

#pragma unroll
  for (int turn = 0; turn < kTurns; ++turn) {
    const int down = slow + turn * kStep;
    const int x = x0 + fast * N;
    const int y = y0 + down * N;
    if (x + N > job.result.width || y + N > job.result.height) {
      if constexpr (N > 1) move_singly<T, kChannels, kMirrorX, kMirrorY>(job, x, y, N, N);
      continue;
    }
    unsigned cell[N * kWords];
#pragma unroll
    for (int w = 0; w < N * kWords; ++w) cell[w] = shared(w, fast, down);
#pragma unroll
    for (int i = 0; i < N; ++i)
      Run::write(Run::collect(cell, [&](int pixel) { return pixel * N + (kMirrorX ? N - 1 - i : i); }), job.result, x,
                 y + i);
  }
}

}  // namespace dwell::device
