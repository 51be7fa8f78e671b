#pragma once

#include <algorithm>
#include <cstdint>

#include "cli/frame.h"

// Stored samples that need a change to become a frame's.
namespace dwell::cli {

// Sample `index` of a row that is a stream of bits, most significant first.
inline uint16_t unpack(const uint8_t* row, int64_t index, int bits) {
  const int64_t first = index * bits;
  const int64_t last = first + bits - 1;
  uint32_t window = 0;
  for (int64_t byte = first / 8; byte <= last / 8; ++byte) window = window << 8 | row[byte];
  return (window >> (7 - last % 8)) & ((1U << bits) - 1);
}

// From 0 to `white`, to the nearest of 0 to 255.
inline uint8_t scale_to_u8(uint64_t value, uint64_t white) { return (value * 255 + white / 2) / white; }

inline void swap_byte_order(Frame& frame) {
  const std::span<uint8_t> bytes = frame.bytes();
  const int size = sample_of(frame.shape()).bytes;
  if (size == 1) return;
  for (auto sample = bytes.begin(); sample != bytes.end(); sample += size) std::reverse(sample, sample + size);
}

}  // namespace dwell::cli
