// When a strip computes each value. At step t, a value of lag L is computed for row t - L. Each is computed
// as late as its readers allow, and kept for as many steps as they need.
#pragma once

#include <vector>

#include "cuda/codegen/forms.h"

namespace dwell::cuda {

struct Instance {
  int lag = 0;
  int history = 0;  // earlier rows that are kept
};

struct Lags {
  // For each node, by rising lag. A cheap value that is needed again much later is computed again.
  std::vector<std::vector<Instance>> instances;
  std::vector<bool> by_column;  // for each node: it depends on x alone, so it is computed once, before the first row
  ir::Reach reach;              // the outputs' lag is reach.down

  // The place in instances[node] of the one that serves `lag`.
  [[nodiscard]] size_t serving(ir::NodeId node, int lag) const;
};

Lags find_lags(const plan::Pass& pass);

}  // namespace dwell::cuda
