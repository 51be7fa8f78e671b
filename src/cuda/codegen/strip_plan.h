// How the strip body computes a pass: how many pixels a lane has, how many rows a batch, and what that costs.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "cuda/codegen/borders.h"
#include "cuda/codegen/cost.h"
#include "cuda/codegen/lags.h"

namespace dwell::cuda {

struct StripPlan {
  Lags lags;
  std::vector<SampleType> forms;
  int pixels = 4;      // for each lane
  int batch_rows = 4;  // that are read together, in one turn of the loop
  int left_lanes = 0;  // halo
  int right_lanes = 0;
  int granule = 1;                        // strips start at multiples of this many lanes
  std::optional<int> short_band;          // rows, for a pass that memory limits
  bool streams = false;                   // each sample is touched once, so the caches need not keep it
  bool prefetches = false;                // the next batch
  int period = 1;                         // batches start at multiples of this many rows
  bool measures = false;                  // so bands are tall, as each ends in atomics
  bool stacked_bands = false;             // a block's warps have the same columns, so that they can merge their tallies
  std::vector<ir::NodeId> shared_tables;  // the first kTable node of each table's channel in shared memory
  std::map<ir::NodeId, ir::NodeId> minima;  // of the same operands, for each maximum that is found from one by sums
  bool converts_to_bytes = false;           // see Options::bytes
  std::optional<BorderPlan> borders;        // if strips do the edges too, and there are no tiles
  int registers = 0;                        // estimated
  double work = 0;                          // instructions for one pixel that a lane computes
  double cost = 0;

  int most_blocks = 32;  // that a multiprocessor is given at once
};

// One for each number of pixels that fits. With a `width` they are for slices that wide, and do the borders too,
// unless the pass is a scan, measures or moves its results.
std::vector<StripPlan> plan_strips(const plan::Pass& pass, const Options& options,
                                   std::optional<int64_t> width = std::nullopt);

// Whether a kTable node reads its table from shared memory.
bool is_small_look_up(const plan::Pass& pass, const ir::Node& node);

}  // namespace dwell::cuda
