// Adds nodes to a graph, and simplifies as it goes: it folds constants, drops what ranges show to be
// idle, lowers f64 to f32 where that is exact, and makes equal operations one node.
#pragma once

#include <map>
#include <vector>

#include "ir/node.h"

namespace dwell::ir {

class Builder {
 public:
  // `known` is the range of what a node reads from an image; other nodes have theirs inferred.
  NodeId add(Operation operation, const Range& known = {});

  NodeId constant(double value);
  NodeId apply(Op op, Precision precision, std::vector<NodeId> operands);

  // `value` as a sample of `type` would hold it.
  NodeId store(NodeId value, SampleType type);

  const Node& operator[](NodeId id) const { return nodes_[id]; }

  // The nodes that `roots` need, renumbered. `roots` are renumbered with them.
  Nodes extract(std::vector<NodeId>& roots) const;

 private:
  static constexpr NodeId kNone = -1;

  NodeId store_i64(NodeId value);

  // A node that has the value of `operation` for less work, or kNone.
  NodeId simplify(const Operation& operation);
  NodeId simplify_arithmetic(const Operation& operation);
  NodeId simplify_window(const Operation& operation);
  NodeId factor_taps(Operation taps);

  Nodes nodes_;
  std::map<Operation, NodeId> ids_;
};

// The precision that holds every sample of `type`.
inline Precision precision_of(SampleType type) {
  return info(type).bytes <= 2 || type == SampleType::kF32 ? Precision::kF32 : Precision::kF64;
}

// The narrowest type that holds every sample of a median.
inline SampleType rank_type(const Range& samples, Precision precision) {
  for (const TypeInfo& type : kSampleTypes) {
    if (type.only_for_storing()) continue;
    if (type.integer && samples.fits(type.type) && precision_of(type.type) <= precision) return type.type;
  }
  return float_type(precision);
}

}  // namespace dwell::ir
