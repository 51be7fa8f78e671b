#include "plan/pass.h"

#include <algorithm>

namespace dwell::plan {

using ir::Op;

int Pass::bytes_read() const {
  std::vector<bool> loaded(inputs.size());
  for (const ir::Node& node : nodes) {
    if (node.op == Op::kLoad || (node.op == Op::kGather && node.varying)) loaded[node.index] = true;
  }
  int bytes = 0;
  for (size_t i = 0; i < inputs.size(); ++i) bytes += loaded[i] ? inputs[i].bytes() : 0;
  return bytes;
}

int Pass::bytes_written() const {
  int bytes = 0;
  for (const Output& output : outputs) bytes += output.format.bytes();
  return bytes;
}

ir::Place Pass::place_of(int input) const {
  return std::ranges::find_if(nodes, [&](const ir::Node& node) { return node.reads_image() && node.index == input; })
      ->place;
}

std::vector<ir::Place> Pass::shifts() const {
  std::vector<ir::Place> all;
  for (const ir::Node& node : nodes) {
    const ir::Place shift{node.place.dz, node.place.border};
    if (shift.dz != 0 && std::ranges::count(all, shift) == 0) all.push_back(shift);
  }
  return all;
}

bool Pass::is_scan() const {
  return std::ranges::any_of(nodes, [](const ir::Node& node) { return node.place.recalled; });
}

std::vector<int> Pass::use_counts() const {
  std::vector<int> uses(nodes.size());
  for (const ir::Node& node : nodes) {
    for (const ir::NodeId operand : node.operands) ++uses[operand];
  }
  for (const Output& output : outputs) {
    for (const ir::NodeId channel : output.channels) ++uses[channel];
  }
  return uses;
}

double work_of(const ir::Nodes& nodes, const ir::Node& node) {
  if (!node.varying) return 0;
  const auto area = static_cast<double>(node.window.area());
  switch (node.op) {
    case Op::kExtend:
    case Op::kShift:
    case Op::kParity: return 0;
    case Op::kTaps: return static_cast<double>(taps_of(nodes, node).size());
    case Op::kWideTaps: return area;
    case Op::kWindowSum:
    case Op::kWindowMin:
    case Op::kWindowMax: return area - 1;
    case Op::kMedian: return 16 * area * static_cast<double>(node.operands.size());
    case Op::kLoad:
    case Op::kToHalf:
    case Op::kStore: return 2;
    case Op::kTable: return 4;
    case Op::kGather:
    case Op::kDivide:
    case Op::kSqrt: return 8;
    case Op::kExp:
    case Op::kLog: return 30;
    case Op::kSin:
    case Op::kCos:
    case Op::kAtan2:
    case Op::kMod: return 50;
    case Op::kPow: return 120;
    default: return 1;
  }
}

}  // namespace dwell::plan
