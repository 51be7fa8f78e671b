#include "cuda/codegen/forms.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>
#include <utility>

#include "ir/analysis.h"

namespace dwell::cuda {
namespace {

using ir::Node;
using ir::NodeId;
using ir::Op;

// Whether PackedHalves can compute the node, and gives the same value.
bool can_be_half(const plan::Pass& pass, NodeId id) {
  const ir::Nodes& nodes = pass.nodes;
  const Node& node = nodes[id];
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

// Whether a node is a product that PackedShorts can round, and nothing reads but a kStore.
bool is_stored_fraction(const plan::Pass& pass, NodeId id) {
  const ir::Nodes& nodes = pass.nodes;
  const Node& node = nodes[id];
  if (node.op != Op::kMultiply || nodes[node.operands[1]].op != Op::kConstant) return false;
  const ir::Range& whole = nodes[node.operands[0]].range;
  const ir::Range& factor = nodes[node.operands[1]].range;
  const auto needs_fraction = [&](const Node& reader) {
    return reader.op != Op::kStore && std::ranges::count(reader.operands, id) > 0;
  };
  return whole.fits(SampleType::kU16) && whole.high < ir::kHalf.units && factor.fits(ir::kHalf) && factor.low > 0 &&
         factor.low < 1 && std::none_of(nodes.begin() + id, nodes.end(), needs_fraction) &&
         std::ranges::count(pass.roots(), id) == 0;
}

// The same for PackedShorts.
bool can_be_short(const plan::Pass& pass, NodeId id) {
  const ir::Nodes& nodes = pass.nodes;
  const Node& node = nodes[id];
  if (!node.varying || node.integer) return false;
  if (node.op == Op::kLoad)
    return pass.inputs[node.index].type == SampleType::kU8 || pass.inputs[node.index].type == SampleType::kU16;
  if (is_stored_fraction(pass, id) || (node.op == Op::kStore && is_stored_fraction(pass, node.operands[0])))
    return true;
  const auto fits = [&](NodeId operand) { return nodes[operand].range.fits(SampleType::kU16); };
  if (!fits(id) || !std::ranges::all_of(node.operands, fits)) return false;
  if (node.op == Op::kMultiply || node.op == Op::kFma) return !nodes[node.operands[1]].varying;
  constexpr std::array kAlways{Op::kMin, Op::kMax,  Op::kWindowMin, Op::kWindowMax, Op::kStore,
                               Op::kAdd, Op::kTaps, Op::kWindowSum, Op::kParity};
  return std::ranges::count(kAlways, node.op) > 0;
}

// The same for PackedMasks.
bool can_be_mask(const plan::Pass& pass, NodeId id) {
  const ir::Nodes& nodes = pass.nodes;
  const Node& node = nodes[id];
  if (!node.varying || node.integer) return false;
  ir::Range values = node.range;
  for (const NodeId operand : std::span(node.operands).subspan(node.op == Op::kSelect ? 1 : 0))
    values = hull(values, nodes[operand].range);
  if (!values.ends_only || values.low != 0 || !values.fits(SampleType::kU8)) return false;
  if (node.op == Op::kLoad) return pass.inputs[node.index].type == SampleType::kU8;
  if (node.op == Op::kSelect) {
    return nodes[node.operands[0]].traits().has(ir::OpTraits::kCompares) && !nodes[node.operands[1]].varying &&
           !nodes[node.operands[2]].varying;
  }
  return std::ranges::count(std::array{Op::kMin, Op::kMax, Op::kWindowMin, Op::kWindowMax}, node.op) > 0;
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

// Costs are in instructions for a pixel.
struct Packing {
  SampleType form;
  bool (*is_able)(const plan::Pass&, NodeId);
  double from_floats;
  double to_floats;
  double unbiased;  // saved on each load and kStore
};

constexpr Packing kHalves{SampleType::kF16, can_be_half, 0.5, 1, 0};
constexpr Packing kShorts{SampleType::kU16, can_be_short, 1.5, 2, 0.5};
constexpr Packing kMasks{SampleType::kU8, can_be_mask, 1, 2, 0.5};

// Packs the groups that gain by it, and gives their gain.
double pack(const plan::Pass& pass, const Packing& packing, std::vector<SampleType>& forms) {
  const ir::Nodes& nodes = pass.nodes;
  const auto count = static_cast<NodeId>(nodes.size());
  std::vector<bool> able(nodes.size());
  for (NodeId id = 0; id < count; ++id) able[id] = !is_packed(forms[id]) && packing.is_able(pass, id);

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
    if (!able[id]) continue;
    const bool biases = nodes[id].op == Op::kLoad || nodes[id].op == Op::kStore;
    saving[groups.of(id)] += plan::work_of(nodes, nodes[id]) * (1 - words_of(packing.form)) +
                             (biases ? packing.unbiased : 0) - (unpacked.contains(id) ? packing.to_floats : 0);
  }
  std::set<std::pair<NodeId, NodeId>> packed_once;
  for (const auto& [source, reader] : packed) {
    if (packed_once.emplace(source, groups.of(reader)).second) saving[groups.of(reader)] -= packing.from_floats;
  }
  for (NodeId id = 0; id < count; ++id) {
    if (able[id] && saving[groups.of(id)] > 0) forms[id] = packing.form;
  }
  return std::transform_reduce(saving.begin(), saving.end(), 0.0, std::plus(),
                               [](double one) { return std::max(one, 0.0); });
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
  if (options.masks) pack(pass, kMasks, forms);
  const auto in_order = [&](const Packing& first, const Packing& second) {
    std::vector<SampleType> packed = forms;
    double gain = 0;
    for (const Packing& packing : {first, second}) {
      if (packing.form == SampleType::kF16 ? options.halves : options.shorts) gain += pack(pass, packing, packed);
    }
    return std::pair(gain, packed);
  };
  const auto halves_first = in_order(kHalves, kShorts);
  if (!options.halves || !options.shorts) return halves_first.second;
  const auto shorts_first = in_order(kShorts, kHalves);
  return shorts_first.first > halves_first.first ? shorts_first.second : halves_first.second;
}

}  // namespace dwell::cuda
