#include "cpu/select/runs.h"

#include <algorithm>
#include <utility>

namespace dwell::cpu {
namespace {

using ir::Node;
using ir::NodeId;
using ir::Op;

class Finder {
 public:
  explicit Finder(const plan::Pass& pass) : nodes_(pass.nodes), uses_(pass.use_counts()) {
    runs_.absorbed.resize(nodes_.size());
    runs_.sums.resize(nodes_.size());
    runs_.extremes.resize(nodes_.size());
  }

  Runs run() {
    for (auto id = static_cast<NodeId>(nodes_.size()); id-- > 0;) {
      const Node& node = nodes_[id];
      if (runs_.absorbed[id] || !node.varying) continue;
      if (node.op == Op::kStore || is_linear(node)) runs_.sums[id] = sum(id);
      if (node.op == Op::kMin || node.op == Op::kMax) runs_.extremes[id] = extremes(node);
      if (node.op == Op::kSelect && is_private(node.operands[0], node) && is_comparison(nodes_[node.operands[0]].op)) {
        runs_.absorbed[node.operands[0]] = true;
      }
    }
    return std::move(runs_);
  }

 private:
  [[nodiscard]] bool is_private(NodeId id, const Node& reader) const {
    return uses_[id] == 1 && nodes_[id].varying && nodes_[id].precision == reader.precision;
  }

  // A product's varying factor and its weight, if it has one that does not vary.
  [[nodiscard]] std::optional<Sum::Term> weighted(const Node& product) const {
    const NodeId a = product.operands[0];
    const NodeId b = product.operands[1];
    if (nodes_[a].varying && nodes_[b].varying) return std::nullopt;
    return nodes_[b].varying ? Sum::Term{b, {1, a}} : Sum::Term{a, {1, b}};
  }

  [[nodiscard]] bool is_linear(const Node& node) const {
    if (node.op == Op::kMultiply || node.op == Op::kFma) return weighted(node).has_value();
    return node.op == Op::kAdd || node.op == Op::kSubtract || node.op == Op::kTaps || node.op == Op::kWideTaps ||
           (node.op == Op::kWindowSum && !slides(nodes_, node));
  }

  // A window's sum that fits 16 bits takes half the time there that it would in the floats that must scale it.
  [[nodiscard]] bool is_scaled_apart(const Node& product) const {
    const Sum::Term term = *weighted(product);
    const Node& sum = nodes_[term.value];
    const ir::Range& scale = nodes_[*term.weight.node].range;
    return sum.op == Op::kWindowSum && sum.range.fits(SampleType::kU16) && scale.high != scale.step;
  }

  bool absorb_linear(NodeId id, const Node& reader) {
    if (!is_private(id, reader) || !is_linear(nodes_[id])) return false;
    runs_.absorbed[id] = true;
    return true;
  }

  // Walks back from the last operation. Adding b is exactly an fma of b and 1.
  Sum sum(NodeId id) {
    Sum result;
    bool linear = true;  // whether `id` is part of this instruction, or only its first term
    if (nodes_[id].op == Op::kStore) {
      result.store = id;
      linear = absorb_linear(nodes_[id].operands[0], nodes_[id]);
      id = nodes_[id].operands[0];
    }
    if (linear && nodes_[id].op == Op::kMultiply && !is_scaled_apart(nodes_[id]) &&
        absorb_linear(weighted(nodes_[id])->value, nodes_[id])) {
      result.scale = weighted(nodes_[id])->weight;
      id = weighted(nodes_[id])->value;
    }
    while (linear && !nodes_[id].reads_window() && nodes_[id].op != Op::kMultiply) {
      const Node& node = nodes_[id];
      if (node.op == Op::kFma) {
        result.terms.push_back(*weighted(node));
        id = node.operands[2];
      } else {
        const bool turn =
            node.op == Op::kAdd && !(is_private(node.operands[0], node) && is_linear(nodes_[node.operands[0]]));
        result.terms.push_back({node.operands[turn ? 0 : 1], {node.op == Op::kAdd ? 1.0 : -1.0}});
        id = node.operands[turn ? 1 : 0];
      }
      linear = absorb_linear(id, node);
    }
    if (linear && nodes_[id].reads_window()) {
      result.window = id;
    } else {
      result.terms.push_back(linear ? *weighted(nodes_[id]) : Sum::Term{id, {}});
    }
    std::reverse(result.terms.begin(), result.terms.end());
    return result;
  }

  std::vector<NodeId> extremes(const Node& root) {
    std::vector<NodeId> picked;
    std::vector<NodeId> pending = root.operands;
    while (!pending.empty()) {
      const NodeId id = pending.back();
      pending.pop_back();
      if (nodes_[id].op == root.op && is_private(id, root)) {
        runs_.absorbed[id] = true;
        pending.insert(pending.end(), nodes_[id].operands.begin(), nodes_[id].operands.end());
      } else {
        picked.push_back(id);
      }
    }
    return picked;
  }

  const ir::Nodes& nodes_;
  std::vector<int> uses_;
  Runs runs_;
};

}  // namespace

bool slides(const ir::Nodes& nodes, const ir::Node& node) {
  constexpr int kShortestSum = 9;
  constexpr int kShortestExtreme = 12;
  constexpr int kMostGained = 32;  // samples: a vector's worth enter a row's sum at once, and as many leave
  const ir::Window& window = node.window;
  if (window.width > 1 && window.height > 1) return false;
  if (node.op == Op::kWindowMin || node.op == Op::kWindowMax) return window.area() >= kShortestExtreme;
  if (node.op != Op::kWindowSum || window.area() < kShortestSum || !node.range.whole()) return false;
  const double units = ir::format_of(node.precision).units;
  const double gained = window.width > 1 ? kMostGained * nodes[node.operands[0]].range.magnitude() : 0;
  return std::max(node.range.magnitude(), gained) < units;
}

Runs find_runs(const plan::Pass& pass) { return Finder(pass).run(); }

}  // namespace dwell::cpu
