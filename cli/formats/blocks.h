// The axes of the frames that have gone into a file, which only their end shows.
#pragma once

#include <vector>

#include "cli/formats/file.h"
#include "cli/formats/series.h"

namespace dwell::cli {

// Frames that make one array: so many times, each of so many slices.
struct Block {
  Shape shape;
  Metadata metadata;  // of the first
  int samples;        // for each pixel of a plane; the other channels are further planes
  int64_t times = 1;
  int64_t slices = 1;
  int64_t arrays = 1;  // it stands for so many of one series, whose stage positions are evenly spaced
  int64_t position_step = 0;

  int64_t position(int64_t array) const { return metadata.at.position + array * position_step; }
  int64_t planes_per_frame() const { return shape.channels / samples; }
  int64_t planes() const { return times * slices * planes_per_frame(); }  // of each array
  Shape plane() const { return {shape.type, shape.width, shape.height, samples}; }
  bool had(char axis) const { return metadata.series && metadata.series->has(axis); }

  // One for each channel, or none.
  std::span<const std::string> channel_names() const;
};

// Writes frames' samples one after another, and sorts the frames into blocks. Memory grows only where they differ.
class BlockWriter {
 public:
  explicit BlockWriter(const File& file) : file_(file) {}

  // As planes of that many samples a pixel.
  void write(const Frame& frame, int samples);

  // For frames that are no slices, and all alike.
  void forget(int64_t count);

  // For after the last frame. The last block is one array.
  const std::vector<Block>& blocks();

 private:
  void end_time();
  void fold_last_block();

  const File& file_;
  std::vector<Block> blocks_;
  std::optional<Block> time_;  // the slices of the newest time
  Coordinates newest_;
  std::vector<uint8_t> plane_;
};

}  // namespace dwell::cli
