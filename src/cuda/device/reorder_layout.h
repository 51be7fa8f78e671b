// What the host tells the kernel that changes an array's order. The host and NVRTC both compile this file.
#pragma once

#include "cuda/device/layout.h"

namespace dwell::device {

constexpr int kReorderTile = 8 * kBlockThreads;  // samples
constexpr int kReorderLoops = 5;

// A block takes a tile of the first two loops, in one turn of the others. Strides are in bytes.
struct ReorderArguments {
  const unsigned char* from;
  unsigned char* to;
  long long first_block;
  long long counts[kReorderLoops];
  long long from_strides[kReorderLoops];
  long long to_strides[kReorderLoops];
  long long tiles[2];
  unsigned tile[2];
};

}  // namespace dwell::device
