#include "cuda/codegen/forms.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "ir/analysis.h"

namespace dwell::cuda {
namespace {

using ir::Node;
using ir::NodeId;
using ir::Op;

// Whether halves.cuh can compute the node, and gives the same value.
bool can_be_half(const plan::Pass& pass, const Node& node) {
  const ir::Nodes& nodes = pass.nodes;
  if (!node.varying || node.integer || !ir::exact_in(ir::kHalf, nodes, node)) return false;
  const auto operand = [&](size_t i) -> const ir::Range& { return nodes[node.operands[i]].range; };
  if (node.op == Op::kLoad) return pass.inputs[node.index].type == SampleType::kU8;
  if (node.op == Op::kStore)
    return operand(0).step >= 1 || operand(0).low >= 0 || (info(node.type).lowest == 0 && operand(0).low <= -0.5);
  if (node.op == Op::kSelect) {
    const double span = operand(1).magnitude() + operand(2).magnitude();
    return operand(0).whole() && operand(0).low >= 0 && operand(0).high <= 1 &&
           ir::Range{0, span, node.range.step, false}.fits(ir::kHalf);
  }
  return node.traits().has(ir::OpTraits::kInHalves);
}

// The same for shorts.cuh.
bool can_be_short(const plan::Pass& pass, const Node& node) {
  if (!node.varying || node.integer) return false;
  if (node.op == Op::kLoad)
    return pass.inputs[node.index].type == SampleType::kU8 || pass.inputs[node.index].type == SampleType::kU16;
  return (node.op == Op::kMin || node.op == Op::kMax || node.op == Op::kWindowMin || node.op == Op::kWindowMax) &&
         std::ranges::all_of(node.operands, [&](NodeId id) { return pass.nodes[id].range.fits(SampleType::kU16); });
}

// Nodes that feed each other are packed together, or not at all.
class Groups {
 public:
  explicit Groups(size_t count) : parent_(count) { std::iota(parent_.begin(), parent_.end(), 0); }

  NodeId of(NodeId id) {
    while (parent_[id] != id) id = parent_[id] = parent_[parent_[id]];
    return id;
  }

  void join(NodeId a, NodeId b) { parent_[of(a)] = of(b); }

 private:
  std::vector<NodeId> parent_;
};

struct Packing {
  SampleType form;
  bool (*is_able)(const plan::Pass&, const Node&);
  double from_floats;  // instructions for a pixel
  double to_floats;
};

void pack(const plan::Pass& pass, const Packing& packing, std::vector<SampleType>& forms) {
  const ir::Nodes& nodes = pass.nodes;
  const auto count = static_cast<NodeId>(nodes.size());
  std::vector<bool> able(nodes.size());
  for (NodeId id = 0; id < count; ++id) able[id] = !is_packed(forms[id]) && packing.is_able(pass, nodes[id]);

  Groups groups(nodes.size());
  std::set<std::pair<NodeId, NodeId>> packed;  // a value, and a reader that needs it packed
  std::set<NodeId> unpacked;
  for (NodeId id = 0; id < count; ++id) {
    if (is_alias(nodes[id])) continue;
    for (const NodeId operand : nodes[id].operands) {
      const NodeId source = see_through(nodes, operand).node;
      if (able[id] && able[source]) groups.join(id, source);
      if (able[id] && !able[source] && nodes[source].varying) packed.emplace(source, id);
      if (!able[id] && able[source]) unpacked.insert(source);
    }
  }
  for (const plan::Output& output : pass.outputs) {
    for (const NodeId channel : output.channels) {
      if (output.measure || !stores_packed(pass, packing.form, output.format.type))
        unpacked.insert(see_through(nodes, channel).node);
    }
  }

  std::vector<double> saving(nodes.size());  // instructions a pixel, by group
  for (NodeId id = 0; id < count; ++id) {
    if (able[id])
      saving[groups.of(id)] += plan::work_of(nodes, nodes[id]) / 2 - (unpacked.contains(id) ? packing.to_floats : 0);
  }
  std::set<std::pair<NodeId, NodeId>> packed_once;
  for (const auto& [source, reader] : packed) {
    if (packed_once.emplace(source, groups.of(reader)).second) saving[groups.of(reader)] -= packing.from_floats;
  }
  for (NodeId id = 0; id < count; ++id) {
    if (able[id] && saving[groups.of(id)] > 0) forms[id] = packing.form;
  }
}

}  // namespace

Offset see_through(const ir::Nodes& nodes, NodeId id) {
  Offset offset{id};
  while (is_alias(nodes[offset.node])) {
    const Node& alias = nodes[offset.node];
    offset = {alias.operands[0], offset.dx + alias.window.x, offset.dy + alias.window.y};
  }
  return offset;
}

bool stores_packed(const plan::Pass& pass, SampleType form, SampleType type) {
  return is_packed(form) && !pass.moves_results() &&
         (type == SampleType::kU8 || (type == SampleType::kU16 && form == SampleType::kU16));
}

std::vector<SampleType> choose_forms(const plan::Pass& pass, const Options& options) {
  std::vector<SampleType> forms;
  forms.reserve(pass.nodes.size());
  for (const Node& node : pass.nodes) forms.push_back(node.held_as());
  if (options.halves) pack(pass, {SampleType::kF16, can_be_half, 0.5, 1}, forms);
  if (options.shorts) pack(pass, {SampleType::kU16, can_be_short, 1.5, 2}, forms);
  return forms;
}

}  // namespace dwell::cuda
