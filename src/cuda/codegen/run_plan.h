// How the run body computes a pass: one long window over each of some inputs' channels, then arithmetic on single
// pixels.
#pragma once

#include <optional>
#include <vector>

#include "plan/pass.h"

namespace dwell::cuda {

struct RunPlan {
  enum class Kind { kRow, kColumn, kMedian };

  Kind kind = Kind::kRow;
  std::vector<ir::NodeId> windows;  // alike, but for what they read
  int length = 16;                  // of a run
  int runs = 0;                     // in a tile: along a warp's row, or down a block's columns
  int rows = 1;                     // that a warp takes, if its runs lie along them
  bool shares_chunks = false;       // of columns
  int key_bits = 0;                 // of a median
  SampleType key_type = SampleType::kU8;
  int weights_offset = 0;  // in shared memory
  int shared_bytes = 0;
  double work = 0;  // instructions for one pixel

  [[nodiscard]] Size tile() const;
};

// Nothing if the pass has another form. With a `width`, the plan is for rows of that length alone.
std::optional<RunPlan> plan_runs(const plan::Pass& pass, std::optional<int64_t> width = std::nullopt);

}  // namespace dwell::cuda
