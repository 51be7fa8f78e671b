// The ways in which a GPU could run a pass. Each is a value with a cost, and the cheapest is written as a kernel.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cuda/codegen/run_plan.h"
#include "cuda/codegen/strip_plan.h"
#include "cuda/codegen/tile_plan.h"

namespace dwell::cuda {

struct Schedule {
  // Tiles compute what the body leaves: all of the image, the edges that strips without borders leave, or nothing.
  std::variant<std::monostate, StripPlan, RunPlan> body;
  TilePlan tiles;
  double cost = 0;
  bool oversized = false;  // it would take too long to compile, so it is only for a stage that cannot be cut
  int tally_bytes = 0;     // of shared memory
  bool one_slice = false;  // so its images need no offsets, which take registers

  [[nodiscard]] const StripPlan* strips() const { return std::get_if<StripPlan>(&body); }
  [[nodiscard]] const RunPlan* runs() const { return std::get_if<RunPlan>(&body); }
  [[nodiscard]] bool strips_do_all() const { return strips() != nullptr && strips()->borders; }

  // See plan::CostModel.
  [[nodiscard]] std::optional<double> affordable_cost() const { return oversized ? std::nullopt : std::optional(cost); }

  // The better one is less.
  bool operator<(const Schedule& other) const {
    return std::pair(oversized, cost) < std::pair(other.oversized, other.cost);
  }
};

// For images of any size; the best first.
std::vector<Schedule> schedules_for(const plan::Pass& pass, const Options& options);
Schedule cheapest_schedule(const plan::Pass& pass, const Options& options);

// For the pass's one slice or its stack_width alone, where another schedule suits that better.
Schedule fitted_schedule(const plan::Pass& pass, const Options& options);

std::string describe(const Schedule& schedule);

}  // namespace dwell::cuda
