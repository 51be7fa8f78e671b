#include "cuda/codegen/tile_plan.h"

#include <algorithm>
#include <map>
#include <utility>

namespace dwell::cuda {
namespace {

using ir::Node;
using ir::NodeId;
using ir::Op;

// Windows read inputs straight from global memory, so only computed values need planes. A plane's level is
// the earliest phase that can compute it; other nodes get -1.
std::vector<int> find_levels(const ir::Nodes& nodes) {
  std::vector<int> earliest(nodes.size());
  std::vector<int> levels(nodes.size(), -1);
  for (size_t id = 0; id < nodes.size(); ++id) {
    const Node& node = nodes[id];
    for (const NodeId operand : node.operands) earliest[id] = std::max(earliest[id], earliest[operand]);
    if (node.op != Op::kExtend) continue;
    const NodeId source = node.operands[0];
    if (!nodes[source].varying || nodes[source].op == Op::kLoad) continue;
    levels[source] = earliest[source];
    earliest[id] = earliest[source] + 1;
  }
  return levels;
}

// What `roots` need, short of the planes of earlier phases. Notes that phase `level` reads those.
std::vector<NodeId> collect(const ir::Nodes& nodes, const std::vector<NodeId>& roots, const std::vector<int>& levels,
                            int level, std::vector<int>& last_read) {
  std::vector<bool> needed(nodes.size());
  for (const NodeId root : roots) needed[root] = true;
  std::vector<NodeId> computed;
  for (auto id = static_cast<NodeId>(nodes.size()); id-- > 0;) {
    const Node& node = nodes[id];
    if (!needed[id] || !node.varying) continue;
    if (levels[id] >= 0 && levels[id] < level) {
      last_read[id] = level;
      continue;
    }
    if (node.op != Op::kExtend) computed.push_back(id);
    if (node.op == Op::kExtend && nodes[node.operands[0]].op == Op::kLoad) continue;
    for (const NodeId operand : node.operands) needed[operand] = true;
  }
  std::reverse(computed.begin(), computed.end());
  return computed;
}

// Halos are symmetric, so that a position that a border folds back has been computed.
void find_halos(const ir::Nodes& nodes, const std::vector<int>& levels, TilePlan& plan) {
  int plane_x = 0;
  int plane_y = 0;
  for (auto phase = plan.phases.rbegin(); phase != plan.phases.rend(); ++phase) {
    phase->halo_x = plane_x;
    phase->halo_y = plane_y;
    for (const NodeId id : phase->nodes) {
      const Node& node = nodes[id];
      const double samples = node.reads_window() ? static_cast<double>(node.window.area()) : 0;
      plan.work += plan::work_of(nodes, node) * (node.looped() ? 4 : 1) + 3 * samples;
      if (!node.reads_window() || node.looped()) continue;
      const int reach_x = phase->halo_x + node.window.reach_x();
      const int reach_y = phase->halo_y + node.window.reach_y();
      plan.halo_x = std::max(plan.halo_x, reach_x);
      plan.halo_y = std::max(plan.halo_y, reach_y);
      if (levels[nodes[node.operands[0]].operands[0]] < 0) continue;
      plane_x = std::max(plane_x, reach_x);
      plane_y = std::max(plane_y, reach_y);
    }
    plan.work += 16;  // the cursor
  }
}

// A plane's room is free again after the last phase that reads it.
void place_planes(const ir::Nodes& nodes, const std::vector<int>& last_read, TilePlan& plan) {
  plan.plane_word.assign(nodes.size(), -1);
  std::multimap<int, int> vacant;  // first words by size
  std::multimap<int, NodeId> leases;
  const auto words = [&](NodeId id) { return info(nodes[id].held_as()).bytes / 4; };
  for (int level = 0; std::cmp_less(level, plan.phases.size()); ++level) {
    for (const NodeId id : plan.phases[level].planes) {
      const auto found = vacant.find(words(id));
      plan.plane_word[id] =
          found != vacant.end() ? found->second : std::exchange(plan.plane_words, plan.plane_words + words(id));
      if (found != vacant.end()) vacant.erase(found);
      leases.emplace(last_read[id], id);
    }
    const auto [first, end] = leases.equal_range(level);
    for (auto lease = first; lease != end; ++lease)
      vacant.emplace(words(lease->second), plan.plane_word[lease->second]);
  }
}

void find_borders(const ir::Nodes& nodes, TilePlan& plan) {
  plan.border_slot.assign(nodes.size(), -1);
  for (size_t id = 0; id < nodes.size(); ++id) {
    if (nodes[id].op != Op::kExtend) continue;
    const auto found = std::find(plan.borders.begin(), plan.borders.end(), nodes[id].border);
    plan.border_slot[id] = static_cast<int>(found - plan.borders.begin());
    if (found == plan.borders.end()) plan.borders.push_back(nodes[id].border);
  }
}

}  // namespace

TilePlan plan_tiles(const plan::Pass& pass) {
  const ir::Nodes& nodes = pass.nodes;
  const std::vector<int> levels = find_levels(nodes);
  TilePlan plan;
  plan.phases.resize(*std::max_element(levels.begin(), levels.end()) + 2);
  for (NodeId id = 0; std::cmp_less(id, nodes.size()); ++id) {
    if (levels[id] >= 0) plan.phases[levels[id]].planes.push_back(id);
  }
  const std::vector<NodeId> outputs = pass.roots();
  std::vector<int> last_read(nodes.size());
  for (int level = 0; std::cmp_less(level, plan.phases.size()); ++level) {
    Phase& phase = plan.phases[level];
    phase.nodes = collect(nodes, &phase == &plan.phases.back() ? outputs : phase.planes, levels, level, last_read);
  }
  find_halos(nodes, levels, plan);
  place_planes(nodes, last_read, plan);
  find_borders(nodes, plan);
  return plan;
}

}  // namespace dwell::cuda
