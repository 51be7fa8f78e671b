#include "plan/alignment.h"

#include <algorithm>
#include <set>

namespace dwell::plan {
namespace {

bool mixes_channels(const ir::Graph& graph, const ir::Stage& stage) {
  std::vector<std::set<int>> loaded;  // the channels that each node has its samples from
  for (const ir::Node& node : stage.nodes) {
    std::set<int> own;
    for (const ir::NodeId operand : node.operands) own.insert(loaded[operand].begin(), loaded[operand].end());
    const bool has_samples = node.op == ir::Op::kLoad || node.op == ir::Op::kGather;
    if (has_samples && graph.images[node.index].format.channels > 1) own.insert(node.channel);
    if (has_samples && node.place.plane != ir::Place::kOwn) own.insert(node.place.plane);
    loaded.push_back(std::move(own));
  }
  if (stage.channels.size() == 1) return !loaded[stage.channels.front()].empty();
  int channel = 0;
  return std::ranges::any_of(stage.channels, [&](ir::NodeId node) { return loaded[node] != std::set{channel++}; });
}

// The other kinds change a length.
bool moves_pixels(const ir::Resample& resample) {
  return std::holds_alternative<ir::Orient>(resample.kind) || std::holds_alternative<ir::Warp>(resample.kind);
}

// Follows an image back to those that its samples come from. Tables, taps and single numbers are none of them.
class Ancestry {
 public:
  Ancestry(const ir::Graph& graph, ir::ImageId image, Axis axis) : graph_(graph), axis_(axis), sources_{image} {
    visit(graph.block);
  }

  bool disturbed = false;

 private:
  void visit(const ir::Block& block) {
    for (auto step = block.rbegin(); step != block.rend(); ++step) {
      const auto if_source = [this](const auto& one) {
        if (sources_.contains(one.result)) this->visit(one);
      };
      std::visit(if_source, *step);
    }
  }

  void visit(const ir::Stage& stage) {
    if (stage.alone) return visit(*stage.alone);
    disturbed = disturbed || (axis_ == Axis::kC && mixes_channels(graph_, stage));
    for (const ir::Node& node : stage.nodes) {
      if (node.op == ir::Op::kLoad || node.op == ir::Op::kGather) add(node.index);
      disturbed = disturbed || (axis_ != Axis::kC && node.op == ir::Op::kGather) ||
                  (axis_ == Axis::kX && node.place.map.x.mirrored) || (axis_ == Axis::kY && node.place.map.y.mirrored);
    }
  }

  void visit(const ir::Repeat& repeat) {
    add(repeat.initial);
    add(repeat.next);
    visit(repeat.body);
  }

  void visit(const ir::External& stage) { add(stage.input); }

  void visit(const ir::Primitive& primitive) {
    add(primitive.inputs.front());
    if (const auto* moves = std::get_if<ir::Reorder>(&primitive.method))
      disturbed = disturbed || (axis_ == Axis::kX && moves->mirror_x) || (axis_ == Axis::kY && moves->mirror_y);
    if (const auto* fourier = std::get_if<ir::Fourier>(&primitive.method); fourier != nullptr && !fourier->filters())
      disturbed = disturbed || axis_ == Axis::kC || fourier->lengths[axis_] > 1;
    const auto* resample = std::get_if<ir::Resample>(&primitive.method);
    disturbed = disturbed || (resample != nullptr && axis_ != Axis::kC && moves_pixels(*resample));
  }

  void add(ir::ImageId image) { sources_.insert(graph_.whole(image)); }

  const ir::Graph& graph_;
  Axis axis_;
  std::set<ir::ImageId> sources_;
};

}  // namespace

bool stays_aligned(const ir::Graph& graph, ir::ImageId image, Axis axis) {
  return axis == Axis::kT || axis == Axis::kZ || !Ancestry(graph, image, axis).disturbed;
}

}  // namespace dwell::plan
