// What the host tells the kernels of bilateral.cuh, nl_means.cuh and chords.cuh. The host and NVRTC both compile it.
#pragma once

#include "base/border.h"
#include "cuda/device/layout.h"

namespace dwell::device {

// Each block computes a tile of the region.
struct TiledWindow {
  Image input;
  Image result;
  int x0, y0, x1, y1;
  int across;  // tiles
  Border border;
  double fill;
};

template <class Visit>
constexpr void for_each_pointer(TiledWindow& arguments, const Visit& visit) {
  visit(arguments.input.data, kFirstInput);
  visit(arguments.result.data, kResult);
}

struct DenoiseArguments {
  TiledWindow window;
  double rate;
  double space_rate;
  double allowance;
};

template <class Visit>
constexpr void for_each_pointer(DenoiseArguments& arguments, const Visit& visit) {
  for_each_pointer(arguments.window, visit);
}

// Samples from one row of a tile to the next. It is odd, so that a column lies in all banks.
constexpr int tile_pitch(int width, int halo) { return (width + 2 * halo) | 1; }

// A bilateral's tables: one entry for each squared distance in the window, and for bytes one for each difference.
constexpr int space_entries(int radius) { return radius * radius + 1; }
constexpr int difference_entries(int channels) { return 255 * channels + 1; }

// Rows of the result take their chords in groups, so some look a little past the footprint's ends.
constexpr int kChordGroup = 8;
constexpr int kMaxChordRadius = 255;
constexpr int kMiddleChord = kMaxChordRadius + kChordGroup;

// A row in shared memory: a cell for each thread that changes no extreme, and then the levels.
constexpr int chord_span(int radius) { return kBlockThreads + 2 * radius; }
constexpr int chord_row_cells(int radius, int levels) { return kBlockThreads + levels * chord_span(radius); }

struct ChordsArguments {
  // Two places in a row, in bytes, that cover one chord between them. They are 0 past the footprint.
  struct Cover {
    unsigned short first;
    unsigned short second;
  };

  TiledWindow window;
  Cover covers[2 * kMiddleChord + 1];
};

template <class Visit>
constexpr void for_each_pointer(ChordsArguments& arguments, const Visit& visit) {
  for_each_pointer(arguments.window, visit);
}

}  // namespace dwell::device
