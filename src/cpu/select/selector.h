// Instruction selection. Each file of this folder has the members for one kind of node.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "cpu/select/lanes.h"
#include "cpu/select/runs.h"

namespace dwell::cpu {

using ir::Node;
using ir::NodeId;
using ir::Op;

class Selector {
 public:
  explicit Selector(const plan::Pass& pass);

  Program run();

 private:
  PlaneId compute(NodeId id);
  void tally(int index);

  // In operands.cpp.
  PlaneId add_plane(const Plane& plane);
  PlaneId emit(Instruction instruction, bool wrapped = false);
  PlaneId copy(const Operand& from, SampleType lane);
  PlaneId converted(PlaneId plane, SampleType lane);
  PlaneId uniform(NodeId id, SampleType lane);
  PlaneId load(const Node& node, const Displacement& from = {});
  Edge edge_of(const Node& extension, SampleType lane);
  Operand extended(NodeId id, SampleType lane, bool sideways);
  std::vector<Operand> samples(const Node& node, SampleType lane, int columns = 1);
  Operand operand(NodeId id, SampleType lane);
  std::vector<Operand> operands(std::span<const NodeId> ids, SampleType lane);
  [[nodiscard]] bool varies(NodeId id) const { return id >= 0 && nodes_[id].varying; }
  [[nodiscard]] std::optional<SampleType> held_as(NodeId id) const;
  [[nodiscard]] SampleType lane_for(NodeId id, std::span<const NodeId> read, ir::Range values) const;

  // In pixels.cpp.
  PlaneId one_pixel(NodeId id);
  PlaneId arithmetic(NodeId id);
  PlaneId distance(NodeId id);
  PlaneId choose(NodeId id);
  PlaneId choose_by(Instruction test, std::vector<Operand> between, SampleType lane);
  Instruction comparison(const Node& node);

  // In sums.cpp.
  PlaneId sum(NodeId id, Sum run);
  [[nodiscard]] Sum opened(Sum run, size_t most) const;
  PlaneId mean(const Sum& run, int shift);
  PlaneId saturated(const Sum& run);
  void add_terms(const Sum& run, Instruction& instruction);

  // In windows.cpp.
  PlaneId window(const Node& node);
  PlaneId slide(NodeId id);
  PlaneId median(const Node& node);
  PlaneId median_by_sorting(const Node& node, SampleType lane);
  PlaneId median_by_histograms(const Node& node);

  // In gathers.cpp.
  PlaneId look_up(const Node& node);
  Operand place(const Node& gather, int axis);
  PlaneId gather(NodeId id);
  [[nodiscard]] bool is_blend(const Node& sum) const;
  PlaneId blend(const Node& sum, bool guarded);
  PlaneId as_blend(NodeId id);

  const plan::Pass& pass_;
  const ir::Nodes& nodes_;
  Runs runs_;
  std::vector<bool> read_as_float_;
  Program program_;
  std::vector<PlaneId> planes_;  // for each node that an instruction computes
  std::map<std::pair<PlaneId, SampleType>, PlaneId> conversions_;
  std::map<std::pair<NodeId, SampleType>, PlaneId> uniforms_;
  std::map<std::pair<NodeId, SampleType>, Operand> extensions_;
  std::map<std::pair<int, Displacement>, PlaneId> loads_;   // of channel 0, by input
  std::map<std::tuple<int, NodeId, int>, PlaneId> places_;  // by input, position and axis
  std::map<PlaneId, Instruction> extractions_;              // by their result
  // Gathered, by input, position and place in the pixel.
  std::map<std::tuple<int, std::vector<NodeId>, int>, PlaneId> words_;
};

}  // namespace dwell::cpu
