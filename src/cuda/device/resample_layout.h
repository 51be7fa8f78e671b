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
  if constexpr (requires { job.totals; }) visit(job.totals, kTotals);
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

// A lane adds up some columns. A warp's line of them has a gap after every 32, against bank conflicts.
constexpr int kAreaRun = 8;
constexpr int kAreaLine = (kWarp + 1) * kAreaRun;

// Rectangles this tall or wide are shared among the threads of a block.
constexpr int kLongSide = 48;

struct LargeAreaJob : sampling::AreaJob {
  double* sums;  // of the source's columns, for each row of the result
  bool tall;
  int longest;  // columns under one result
};

// A thread has loads in flight for some rows of a run of samples, or for some columns.
constexpr int kTallThreads = 256;
constexpr int kTallRows = 4;
constexpr int kWideColumns = 8;
constexpr int kTallRun = 4;

// Shared memory has a plane for each sample of a run, with a gap against bank conflicts.
constexpr int tall_plane(int lanes) { return kTallRows * kTallThreads + lanes; }

// How one axis of sums in integers is shared out. Lengths are in units, of which a pixel of the source has `unit`, and
// a result `step`. A piece is some whole results, or a part of one.
struct AreaAxis {
  Divider unit;
  Divider pieces;  // of a result
  int step;
  int piece_pixels;  // at most
  int results;       // of a piece
};

struct WholeAreaJob : sampling::AreaJob {
  AreaAxis x{}, y{};
  Divider strips{};
  long long area = 0;  // in units
  float inverse_area = 0;
  unsigned blocks = 0;  // that add to each result
  int total_bits = 0;
  unsigned long long* totals = nullptr;  // of each sample, if several blocks do
};

// A lane's pixels, and the sums that a warp keeps of one channel.
constexpr int whole_area_pixels(int sample_bytes, int channels) { return (channels == 1 ? 16 : 8) / sample_bytes; }
constexpr int whole_area_plane(int pixels) { return kWarp * (pixels + 1); }

// The pixels of one column that a thread warps.
constexpr int warp_turns(int channels, int sample_bytes) { return channels == 1 && sample_bytes <= 4 ? 8 : 4; }

// Stores that each fill a part of a sector are slow, so pixels of several channels leave through shared memory.
constexpr bool warp_is_staged(int channels) { return channels > 1; }

}  // namespace dwell::device
