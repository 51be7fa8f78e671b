#include "cuda/codegen/lags.h"

#include <algorithm>
#include <set>

namespace dwell::cuda {
namespace {

using ir::Node;
using ir::NodeId;

constexpr double kCheapWork = 10;
constexpr int kLongestWait = 2;  // rows that a cheap value is kept unused

// The work of computing each node afresh from the inputs; infinite if that takes a window.
std::vector<double> fresh_work(const ir::Nodes& nodes) {
  std::vector<double> work;
  work.reserve(nodes.size());
  for (const Node& node : nodes) {
    double total = node.reads_window() ? kInfinity : plan::work_of(nodes, node);
    for (const NodeId operand : node.operands) total += work[operand];
    work.push_back(total);
  }
  return work;
}

std::vector<bool> depend_on_x_alone(const ir::Nodes& nodes) {
  std::vector<bool> alone;
  for (const Node& node : nodes) {
    const bool by_operands = node.arithmetic() || node.traits().kind == ir::OpKind::kLookUp;
    const auto is_steady = [&](NodeId id) { return alone[id] || !nodes[id].varying; };
    alone.push_back(node.op == ir::Op::kX ||
                    (node.varying && by_operands && std::ranges::all_of(node.operands, is_steady)));
  }
  return alone;
}

}  // namespace

size_t Lags::serving(NodeId node, int lag) const {
  size_t place = 0;
  while (place + 1 < instances[node].size() && instances[node][place + 1].lag <= lag) ++place;
  return place;
}

Lags find_lags(const plan::Pass& pass) {
  const ir::Nodes& nodes = pass.nodes;
  Lags lags{std::vector<std::vector<Instance>>(nodes.size()), depend_on_x_alone(nodes), ir::reach_of(nodes)};
  std::vector<std::set<int>> wanted(nodes.size());
  const auto want = [&](NodeId id, int lag) {
    const Offset source = see_through(nodes, id);
    if (nodes[source.node].varying) wanted[source.node].insert(lags.by_column[source.node] ? 0 : lag - source.dy);
  };
  for (const NodeId root : pass.roots()) want(root, static_cast<int>(lags.reach.down));
  const std::vector<double> work = fresh_work(nodes);
  for (auto id = static_cast<NodeId>(nodes.size()); id-- > 0;) {
    std::vector<Instance>& instances = lags.instances[id];
    for (const int lag : wanted[id]) {
      const bool again = !instances.empty() && work[id] <= kCheapWork &&
                         lag > instances.back().lag + instances.back().history + kLongestWait;
      if (instances.empty() || again) instances.push_back({lag, 0});
      instances.back().history = lag - instances.back().lag;
    }
    // A window takes in its last row, and carries the others as running results.
    const int ahead = nodes[id].reads_window() ? nodes[id].window.last_y() : 0;
    for (const Instance& instance : instances) {
      for (const NodeId operand : nodes[id].operands) want(operand, instance.lag - ahead);
    }
  }
  return lags;
}

}  // namespace dwell::cuda
