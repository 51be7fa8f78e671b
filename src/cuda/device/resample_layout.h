// How the resampling kernels share out a result. The host and NVRTC both compile this file.
#pragma once

#include "base/portable/sampling.h"
#include "cuda/device/layout.h"

namespace dwell::device {

// Blocks take the result's tiles in reading order.
template <class Job>
struct Tiled : Job {
  unsigned tiles_across;
  int detail;  // each kernel says what
};

// The tables of columns and rows serve all slices.
template <class Job, class Visit>
constexpr void for_each_pointer(Tiled<Job>& job, const Visit& visit) {
  visit(job.source.data, kFirstInput);
  visit(job.result.data, kResult);
  if constexpr (requires { job.sums; }) visit(job.sums, kWorkspace);
  if constexpr (requires { job.xs; }) {
    visit(job.xs.data, kSecondInput);
    visit(job.ys.data, kLastInput);
  }
}

struct OrientJob {
  sampling::Raster source, result;
};

constexpr int kOrientThreads = 256;

// A thread transposes square cells of pixels whose rows are whole words, and a block a square of those.
constexpr int cell_side(int pixel_bytes) { return pixel_bytes % 4 == 0 ? 1 : (pixel_bytes % 2 == 0 ? 2 : 4); }
constexpr int cell_words(int pixel_bytes) { return cell_side(pixel_bytes) * cell_side(pixel_bytes) * pixel_bytes / 4; }
constexpr int tile_cells(int pixel_bytes) { return cell_words(pixel_bytes) <= 4 ? 32 : 16; }
constexpr int transpose_plane_words(int pixel_bytes) { return tile_cells(pixel_bytes) * (tile_cells(pixel_bytes) + 1); }

constexpr int samples_in_word(int sample_bytes) { return sample_bytes < 4 ? 4 / sample_bytes : 1; }

// A thread scales the samples of some words, in each of some rows. To blend them, it holds some lines of the source.
constexpr int scale_words(int sample_bytes) { return sample_bytes == 1 ? 1 : 2; }
constexpr int nearest_rows(int sample_bytes) { return sample_bytes < 4 ? 8 : 4; }
constexpr int linear_lines(int sample_bytes) { return sample_bytes == 1 ? 10 : 7; }
constexpr bool shares_no_lines(int source_rows, int result_rows) { return source_rows / 2 >= result_rows; }

// A thread adds up rectangles that fit a small square on its own, for some words of samples in some rows.
constexpr int kLargestSquare = 4;
constexpr int kSquareRows = 6;
constexpr int square_words(int sample_bytes, int side) {
  return sample_bytes == 1 ? 1 : (sample_bytes == 2 ? (side < 4 ? 2 : 1) : (side < 4 ? 3 : 2));
}

// A lane adds up 64 bytes' worth of columns. A warp's line of them has a gap after every 32, against bank conflicts.
constexpr int area_run(int sum_bytes) { return 64 / sum_bytes; }
constexpr int area_line(int sum_bytes) { return (kWarp + 1) * area_run(sum_bytes); }

// Rectangles this tall, and sums in f64 that are this wide, are shared among the threads of a block.
constexpr int kLongSide = 48;

struct LargeAreaJob : sampling::AreaJob {
  void* sums;  // of the source's columns, for each row of the result
  bool tall;
  int longest;  // columns under one result
};

// A thread has loads in flight for some rows of a run of samples, or for some columns.
constexpr int kTallThreads = 256;
constexpr int kTallRows = 4;
constexpr int kWideColumns = 8;
constexpr int tall_run(int sample_bytes, bool ordered) { return ordered ? 4 : 16 / sample_bytes; }

// Shared memory has a plane for each sample of a run, with a gap against bank conflicts.
constexpr int tall_plane(bool ordered, int lanes) { return (ordered ? kTallRows : 1) * kTallThreads + lanes; }

// The pixels of one column that a thread warps.
constexpr int warp_turns(int channels, int sample_bytes) { return channels == 1 && sample_bytes <= 4 ? 8 : 4; }

// Stores that each fill a part of a sector are slow, so pixels of several channels leave through shared memory.
constexpr bool warp_is_staged(int channels) { return channels > 1; }

}  // namespace dwell::device
