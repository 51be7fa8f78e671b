// What the host tells a kernel at each launch. The host and NVRTC both compile this file.
#pragma once

namespace dwell::device {

constexpr int kWarp = 32;
constexpr int kBlockThreads = 128;
constexpr int kBlockWarps = kBlockThreads / kWarp;
// Dividing by a reciprocal neither overflows nor underflows for a dividend from 1 over this up to this.
constexpr float kLargestDividend = 0x1p96F;

constexpr int kTileGrids = 4;

// Of a pass that measures. They bound what a thread adds up, which proves narrow sums exact.
constexpr int kMostTalliedRows = 256;
constexpr int kMostLanePixels = 16;

// A strip body keeps this many entries of a table in shared memory, when no index can be larger.
constexpr int kSharedEntries = 256;

// The shared memory of the run body, for runs of `length`. Each of a warp's rows has whole turns of 32 samples,
// and starts in the bank where its first lane would if the warp had one long row.
constexpr int row_run_chunks(int length, int window, int rows) {
  return (kWarp / rows + window / length + kWarp / length) / (kWarp / length) * (kWarp / length);
}
constexpr int row_run_cells(int length, int window, int rows) {
  const int chunks = row_run_chunks(length, window, rows);
  return chunks * (length + 1) + (rows == 1 ? 0 : (kWarp - (chunks - kWarp / rows) * (length + 1) % kWarp) % kWarp);
}
constexpr int column_run_chunks(int length, int window, int runs) { return runs + window / length + 1; }
constexpr int median_plane_rows(int length, int window) { return (kBlockWarps * length + window + 2) | 1; }

struct Image {
  unsigned char* data;
  long long stride;  // bytes
  int width;
  int height;
};

// The same image of each slice of a stack.
struct Images {
  Image first;
  long long t, z, c;  // bytes from one to the next
};

// The way to another slice. It is an argument, so that the passes of a deep window share their kernel.
struct SliceShift {
  short dz;
  short border;
};

// A grid's y counts slices. Its z counts frames and their planes, or only planes where a kernel loops over frames.
struct StackLayout {
  static constexpr int kMostBlocks = 65535;  // along either
  static constexpr int kInverseBits = 26;    // make the quotient exact for that many blocks and 1024 planes

  int first_frame, frames;  // the first of this launch, and all
  int first_z, depth;
  unsigned planes;
  unsigned inverse_planes;  // rounded up
};

// What the pointers of a procedure's kernel lead to. There are at most three inputs.
enum Operand { kFirstInput, kSecondInput, kLastInput, kResult, kWorkspace, kTotals, kOperands };

struct SliceSteps {
  StackLayout stack;
  struct {
    long long t, z, c;  // bytes
  } steps[kOperands];
};

// The one parameter of a procedure's kernel for a stack. Each kind of `Arguments` has a function for_each_pointer,
// which visits those that differ from slice to slice, with their Operand.
template <class Arguments>
struct Stacked {
  Arguments first;
  SliceSteps slices;
};

// Divides numbers below 2^31 by a multiplication.
struct Divider {
  unsigned divisor, factor, shift;

  static constexpr Divider by(unsigned divisor) {
    unsigned shift = 31;
    while (1ULL << (shift - 31) < divisor) ++shift;
    return {divisor, static_cast<unsigned>(((1ULL << shift) + divisor - 1) / divisor), shift};
  }
};

// A rectangle of the output, cut into tiles.
struct TileGrid {
  int x0, y0, x1, y1;
  int tile_width, tile_height;
  int across;
  int first_block;
};

// In the first blocks, each warp takes one strip of one band. Each later block takes a tile: tiles are
// short, so they fill the gaps that strips leave. A group is the pixels of one lane in one row.
struct Layout {
  int width, height;  // of the whole image
  StackLayout stack;

  TileGrid tiles[kTileGrids];

  int plane_cells;            // room for each plane of a tile; even
  int map_columns, map_rows;  // room for each border's maps

  int first_group, end_group;  // that are written
  int y0, y1;
  Divider strips;
  int band_rows;
};

// For strips that know the border. The slices of a stack lie side by side as one wide image, whose groups are dealt
// to the lanes in order.
struct LaneLayout {
  Divider groups;  // of a slice's row
  Divider planes, depth;
  Divider minor;     // the strips of a band, or with `bands_first` the bands of a strip
  bool bands_first;  // for the warps that follow each other, so that they lie close together in memory
  int all_groups;
  int left_lanes, writing_lanes;  // a warp needs no halo if it holds whole rows
  unsigned address_bits;          // all the bits that the start of any row can have
};

}  // namespace dwell::device
