#pragma once

#include "cli/inputs.h"

namespace dwell::cli {

// The frames that a job takes from one input, numbered through all the inputs.
struct Task {
  Input input;
  int64_t first = 0;  // the number of the input's frame 0
  FrameRange frames;
  bool only_last = false;  // only the last frame of each stage position has its results written
  int64_t positions = 1;   // that have some of the frames

  // At most this many; nothing if a stream decides.
  std::optional<int64_t> count() const {
    return frames.stop == FrameRange::kNoEnd ? std::nullopt : std::optional(frames.count());
  }

  // The same for the frames whose results are written.
  std::optional<int64_t> written() const { return only_last ? positions : count(); }

  // That of a frame, with the distances to the next slice and time that are taken.
  Scale scale_of(const Metadata& frame) const;
};

std::vector<Task> select_frames(const std::vector<Input>& inputs, const FrameRange& range, bool only_last);

}  // namespace dwell::cli
