// Finds the runs of nodes that one instruction can do: a whole tap sum, its scaling and its rounding, or
// a chain of minima or maxima.
#pragma once

#include <optional>
#include <vector>

#include "cpu/program.h"

namespace dwell::cpu {

struct Sum {
  struct Term {
    ir::NodeId value;
    Weight weight;
    int dy = 0;  // if not 0, the value is a shift along x, and is read this many rows away by the same border
  };

  std::optional<ir::NodeId> window;  // a tap sum that comes before `terms`
  std::vector<Term> terms;
  std::optional<Weight> scale;
  std::optional<ir::NodeId> store;
};

struct Runs {
  std::vector<bool> absorbed;  // part of a later node's instruction
  std::vector<std::optional<Sum>> sums;
  std::vector<std::vector<ir::NodeId>> extremes;  // all that a kMin or kMax node picks from
};

// A comparison whose one reader selects by it is absorbed too.
Runs find_runs(const plan::Pass& pass);

// Whether a window's sum, minimum or maximum is long enough to share work with its neighbours, and can do so exactly.
bool slides(const ir::Nodes& nodes, const ir::Node& node);

inline bool is_comparison(ir::Op op) { return traits_of(op).has(ir::OpTraits::kCompares); }

}  // namespace dwell::cpu
