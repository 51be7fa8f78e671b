// The choices for one pass's kernel, and what it is expected to cost.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cuda/codegen/borders.h"
#include "cuda/codegen/run_plan.h"
#include "cuda/codegen/schedule.h"
#include "cuda/codegen/tile_plan.h"

namespace dwell::cuda {

struct Options {
  bool strips = true;
  bool halves = true;  // the GPU does binary16 at full rate

  auto operator<=>(const Options&) const = default;
};

struct StripPlan {
  Schedule schedule;
  std::vector<Form> forms;
  int pixels = 4;      // for each lane
  int batch_rows = 4;  // that are read together, in one turn of the loop
  int left_lanes = 0;  // halo
  int right_lanes = 0;
  int granule = 1;                        // strips start at multiples of this many lanes
  std::optional<int> short_band;          // rows, for a pass that memory limits
  bool streams = false;                   // each sample is touched once, so the caches need not keep it
  int period = 1;                         // batches start at multiples of this many rows
  bool measures = false;                  // so bands are tall, as each ends in atomics
  std::vector<ir::NodeId> shared_tables;  // the first kTable node of each table's channel in shared memory
  std::optional<BorderPlan> borders;      // if strips do the rim too, and there are no tiles
  int registers = 0;                      // estimated
  double work = 0;                        // instructions for one pixel that a lane computes
  double cost = 0;
};

struct Design {
  TilePlan tiles;
  std::optional<StripPlan> strips;
  std::optional<RunPlan> runs;  // in place of both
  std::optional<double> cost;   // see plan::CostModel
  int tally_bytes = 0;          // of shared memory
  bool one_slice = false;       // so its images need no offsets, which take registers

  [[nodiscard]] bool strips_do_all() const { return strips && strips->borders; }
};

// For images of any size.
Design design_kernel(const plan::Pass& pass, const Options& options);

// For the pass's one slice or its stack_width alone, where another design suits that better.
Design design_fitted_kernel(const plan::Pass& pass, const Options& options);

// Whether a kTable node reads its table from shared memory.
bool is_small_look_up(const plan::Pass& pass, const ir::Node& node);

std::string describe(const Design& design);

}  // namespace dwell::cuda
