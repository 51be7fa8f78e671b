#include "ir/integers.h"

#include <algorithm>
#include <vector>

#include "ir/analysis.h"

namespace dwell::ir {
namespace {

Range either_sign(double magnitude) { return {-magnitude, magnitude, 1, false}; }

// Of the node's operands, its products and sums on the way, and its result.
Range all_values(const Nodes& nodes, const Node& node) {
  if (node.reads_image()) return node.range;
  const auto magnitude = [&](NodeId id) { return nodes[id].range.magnitude(); };
  Range all = node.range;
  for (const NodeId operand : node.operands) all = hull(all, nodes[operand].range);
  double terms = node.op == Op::kFma ? magnitude(node.operands[0]) * magnitude(node.operands[1]) : 0;
  if (node.op == Op::kTaps) {
    for (const Tap& tap : taps_of(nodes, node)) terms += magnitude(tap.weight) * magnitude(node.operands[0]);
  }
  return terms == 0 ? all : hull(all, all.low < 0 ? either_sign(terms) : Range{0, terms, 1, false});
}

}  // namespace

std::optional<SampleType> exact_integer(const Nodes& nodes, const Node& node) {
  const bool on_bits = node.traits().has(OpTraits::kOnBits);
  if (!on_bits && !(node.traits().has(OpTraits::kInIntegers) && node.range.whole())) return std::nullopt;
  const Range all = all_values(nodes, node);
  if (!on_bits) {
    const NumberFormat format = format_of(node.precision);
    const bool exact = node.reads_image() ? node.range.fits(format) : exact_in(format, nodes, node);
    if (!exact || !all.whole() || all.magnitude() >= kDouble.units) return std::nullopt;
  }
  return all.fits(SampleType::kI32) ? SampleType::kI32
                                    : (all.fits(SampleType::kU32) ? SampleType::kU32 : SampleType::kI64);
}

void choose_integers(Nodes& nodes, std::span<const PixelFormat> inputs, std::span<const NodeId> roots) {
  const auto possible = [&](const Node& node) {
    const bool reads_floats = node.reads_image() && !info(inputs[node.index].type).integer;
    return reads_floats || !node.varying ? std::nullopt : exact_integer(nodes, node);
  };
  for (Node& node : nodes) {
    const auto is_float = [&](NodeId id) { return nodes[id].varying && !nodes[id].integer; };
    const auto is_integer = [&](NodeId id) { return nodes[id].varying && nodes[id].integer; };
    const bool follows = (node.arithmetic() || node.op == Op::kParity) &&
                         std::ranges::any_of(node.operands, is_integer) &&
                         std::ranges::none_of(node.operands, is_float);
    if (node.traits().has(OpTraits::kOnBits)) {
      node.integer = exact_integer(nodes, node);
    } else if (follows || node.op == Op::kMod || node.precision == Precision::kF64) {
      node.integer = possible(node);
    }
  }
  std::vector<bool> read_as_float(nodes.size());
  for (const NodeId root : roots) read_as_float[root] = true;
  for (size_t id = nodes.size(); id-- > 0;) {
    Node& node = nodes[id];
    const bool combines = node.reads_window() && node.op != Op::kShift;  // which floats do faster
    if (!node.integer && !read_as_float[id] && !combines) node.integer = possible(node);
    for (const NodeId operand : node.operands) read_as_float[operand] = read_as_float[operand] || !node.integer;
  }
}

}  // namespace dwell::ir
