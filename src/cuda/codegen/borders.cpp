#include "cuda/codegen/borders.h"

#include <algorithm>
#include <utility>

namespace dwell::cuda {
namespace {

using ir::Node;
using ir::NodeId;
using ir::Op;

// Two steps along one axis are not their sum if the first was clamped.
bool clamps_once(const ir::Nodes& nodes, const Node& reader) {
  int across = 0;
  int down = 0;
  for (const Node* step = &reader; step->reads_window() && (step == &reader || is_alias(*step));) {
    const Node& extension = nodes[step->operands[0]];
    if (extension.border != Border::kClamp) return false;
    across += step->window.reach_x() > 0 ? 1 : 0;
    down += step->window.reach_y() > 0 ? 1 : 0;
    step = &nodes[extension.operands[0]];
  }
  return across <= 1 && down <= 1;
}

// Whether each node, computed for a row outside the image, is what it is in the nearest row inside.
std::vector<bool> clamped_by_loads(const ir::Nodes& nodes) {
  std::vector<bool> clamped;
  for (const Node& node : nodes) {
    const bool by_row =
        node.op == Op::kY || node.op == Op::kParity || (node.reads_window() && node.window.reach_y() > 0);
    clamped.push_back(!by_row && std::ranges::all_of(node.operands, [&](NodeId id) { return clamped[id]; }));
  }
  return clamped;
}

}  // namespace

std::optional<BorderPlan> plan_borders(const plan::Pass& pass, Lags& lags) {
  const ir::Nodes& nodes = pass.nodes;
  if (!std::ranges::all_of(nodes, [&](const Node& node) { return clamps_once(nodes, node); })) return std::nullopt;
  const std::vector<bool> clamped = clamped_by_loads(nodes);
  BorderPlan plan;
  bool in_time = true;
  const auto read = [&](NodeId operand, int lag, int last_dy) {
    const Offset source = see_through(nodes, operand);
    if (clamped[source.node]) return false;
    if (source.dy + last_dy > 0) plan.read_below.insert(source.node);
    if (source.dy >= 0) return true;
    plan.read_above.insert(source.node);
    const Instance& serving = lags.instances[source.node][lags.serving(source.node, lag - source.dy)];
    in_time = in_time && serving.lag <= lag;  // or the first row would be needed before it is computed
    return true;
  };
  for (NodeId id = 0; std::cmp_less(id, nodes.size()); ++id) {
    const Node& node = nodes[id];
    for (const Instance& instance : lags.instances[id]) {
      for (const NodeId operand : node.operands) {
        const bool window = node.reads_window() && operand == node.operands[0];
        if (read(operand, instance.lag, window ? node.window.last_y() : 0) && window && node.window.y < 0)
          plan.windows.insert(id);
      }
    }
  }
  for (const NodeId root : pass.roots()) read(root, static_cast<int>(lags.reach.down), 0);
  if (!in_time) return std::nullopt;
  for (const NodeId id : plan.read_below) {
    for (Instance& instance : lags.instances[id]) instance.history = std::max(instance.history, 1);
  }
  return plan;
}

}  // namespace dwell::cuda
