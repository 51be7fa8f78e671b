// What a strip must do to get the clamped border right by itself. To the sides, a shuffle gives way to the edge's
// pixel. Rows come one after another, so a value's first row is copied back over those above it, and its last is kept
// for those below.
#pragma once

#include <optional>
#include <set>

#include "cuda/codegen/lags.h"

namespace dwell::cuda {

// Loads clamp their own rows, so what is made from one row of them is in none of these.
struct BorderPlan {
  std::set<ir::NodeId> read_above;  // values whose earlier rows are read through a shift
  std::set<ir::NodeId> read_below;
  std::set<ir::NodeId> windows;  // whose running results start from the first row
};

// Nothing if a border is not clamped, or two clamps follow each other with no value between them. It gives `schedule`
// the rows that this needs kept.
std::optional<BorderPlan> plan_borders(const plan::Pass& pass, Lags& lags);

}  // namespace dwell::cuda
