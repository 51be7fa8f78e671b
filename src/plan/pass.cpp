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

double Pass::bytes_written() const {
  double bytes = 0;
  for (const Output& output : outputs) bytes += output.measure ? 0 : output.format.bytes();
  return bytes / static_cast<double>(step.width * step.height);
}

std::vector<ir::NodeId> Pass::roots() const {
  std::vector<ir::NodeId> all;
  for (const Output& output : outputs) {
    all.insert(all.end(), output.channels.begin(), output.channels.end());
    all.insert(all.end(), output.seconds.begin(), output.seconds.end());
  }
  return all;
}

bool Pass::measures() const {
  return std::ranges::any_of(outputs, [](const Output& output) { return output.measure.has_value(); });
}

bool Pass::moves_results() const { return step != Size{1, 1} || std::ranges::any_of(outputs, &Output::mirrored); }

int Pass::launches() const {
  const auto has_totals = [](const Output& output) { return output.measure && !output.is_alarm(); };
  return std::ranges::any_of(outputs, has_totals) ? 2 : 1;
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
  for (const ir::NodeId root : roots()) ++uses[root];
  return uses;
}

double work_of(const ir::Nodes& nodes, const ir::Node& node) {
  if (!node.varying) return 0;
  const double work = node.integer && node.op == Op::kMod ? 8 : node.traits().work;
  if (!node.reads_window()) return work;
  if (node.op == Op::kTaps) return work * static_cast<double>(taps_of(nodes, node).size());
  const auto samples = static_cast<double>(node.window.area() * std::ssize(node.extended()));
  return work * (node.op == Op::kMedian || node.op == Op::kWideTaps ? samples : samples - 1);
}

}  // namespace dwell::plan
