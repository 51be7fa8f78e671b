#include "plan/demands.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

namespace dwell::plan {
namespace {

// The axis whose position or length the node is.
std::optional<Axis> axis_told_by(const ir::Node& node) {
  if (node.op == ir::Op::kX || node.op == ir::Op::kWidth) return Axis::kX;
  if (node.op == ir::Op::kY || node.op == ir::Op::kHeight) return Axis::kY;
  if (node.op == ir::Op::kZ || node.op == ir::Op::kDepth) return Axis::kZ;
  return std::nullopt;
}

// Bound, or made by the host: every part of the work can have all of it.
bool is_given(const ir::Graph& graph, ir::ImageId image) {
  return (image > 0 && image < graph.input_count) || std::ranges::count(graph.tables, image, &ir::Table::image) > 0;
}

bool wraps_in_slice(const ir::Node& node) { return node.op == ir::Op::kExtend && node.border == Border::kWrap; }
bool wraps_along_z(const ir::Node& node) { return node.place.dz != 0 && node.place.border == Border::kWrap; }
bool is_within_slice(Axis axis) { return axis == Axis::kY || axis == Axis::kX; }

bool wraps_along(const ir::Nodes& nodes, const ir::Node& node, Axis axis) {
  if (!is_within_slice(axis)) return axis == Axis::kZ && wraps_along_z(node);
  return (axis == Axis::kX ? node.window.reach_x() : node.window.reach_y()) > 0 &&
         std::ranges::any_of(node.extended(), [&](ir::NodeId source) { return wraps_in_slice(nodes[source]); });
}

Margin margin_along(const ir::Reach& reach, Axis axis) {
  if (axis == Axis::kX) return {reach.left, reach.right};
  if (axis == Axis::kY) return {reach.up, reach.down};
  return axis == Axis::kZ ? Margin{reach.front, reach.back} : Margin{};
}

Margin widest(const Margin& a, const Margin& b) {
  return {std::max(a.before, b.before), std::max(a.after, b.after), a.whole.empty() ? b.whole : a.whole};
}

Margin followed_by(const Margin& a, const Margin& b) {
  return {a.before + b.before, a.after + b.after, a.whole.empty() ? b.whole : a.whole};
}

class Survey {
 public:
  Survey(const ir::Graph& graph, Axis axis) : graph_(graph), axis_(axis) {
    visit(graph.block);
    for (const ir::ImageId result : graph.results()) demands.margin = widest(demands.margin, margin_of(result));
    if (graph.length_readers.contains(axis))
      demands.margin = widest(demands.margin, {.whole = graph.length_readers.at(axis) + " goes by position or size"});
  }

  Demands demands;

 private:
  void visit(const ir::Block& block) {
    for (const auto& step : block) std::visit([&](const auto& one) { this->visit(one); }, step);
  }

  void visit(const ir::Stage& stage) {
    if (stage.alone) return visit(*stage.alone);
    if (stage.is_alarm()) return;  // it looks at whatever it is given of an image
    // What the stage's own nodes call this axis.
    const Axis axis = stage.along_z && axis_ == Axis::kY   ? Axis::kZ
                      : stage.along_z && axis_ == Axis::kZ ? Axis::kY
                                                           : axis_;
    Margin own = margin_along(ir::reach_of(stage.nodes), axis);
    const auto blame = [&](std::string_view cause) {
      if (own.whole.empty()) own.whole = stage.label + ' ' + std::string(cause);
    };
    if (std::ranges::count(graph_.states, stage.result, &ir::State::after) > 0) blame("remembers earlier frames");
    if (stage.measure && (is_within_slice(axis) || (axis == Axis::kZ && stage.measure->z))) blame("reads across it");
    Margin inputs;
    for (const ir::Node& node : stage.nodes) {
      if (axis_told_by(node) == axis) blame("goes by position or size");
      if (wraps_along(stage.nodes, node, axis)) blame("has a border that wraps");
      if (!node.reads_image()) continue;
      if (is_within_slice(axis) && !node.place.map.is_identity()) blame("reads across it");
      const bool anywhere =
          is_within_slice(axis_) ? node.gathers() : axis_ == Axis::kZ && node.place.z != ir::Place::kOwn;
      if (anywhere && !is_given(graph_, node.index)) blame("reads a computed image as a whole");
      inputs = widest(inputs, read(node.index, anywhere));
    }
    margins_[stage.result] = followed_by(inputs, own);
  }

  void visit(const ir::Repeat& repeat) {
    const Margin first = margins_[repeat.carried] = read(repeat.initial);
    visit(repeat.body);
    const Margin next = widest(first, margin_of(repeat.next));
    const Margin round{next.before - first.before, next.after - first.after};
    const int64_t longest = std::max(round.before, round.after);
    Margin all{.whole = next.whole};
    if (repeat.changed && (longest > 0 || is_within_slice(axis_))) {
      all = widest(all, {.whole = "repeat(stable) goes on until nothing changes anywhere"});
    } else if (longest > 0 && repeat.count && *repeat.count <= kMaxSide / longest) {
      all = followed_by(all, {round.before * *repeat.count, round.after * *repeat.count});
    } else if (longest > 0) {
      all = widest(all, {.whole = repeat.count ? "a repeat reaches so far"
                                               : "the count of a repeat is a $value or follows a size"});
    }
    margins_[repeat.result] = followed_by(first, all);
  }

  void visit(const ir::External& stage) {
    const Margin own{.whole = is_within_slice(axis_) ? "your kernel may read any pixel" : ""};
    margins_[stage.result] = followed_by(read_all(stage.reads()), own);
  }

  // One that has no reach works on each slice alone, unless it joins or counts them.
  void visit(const ir::Primitive& primitive) {
    Margin own = margin_along(primitive.reach.value_or(ir::Reach{}), axis_);
    const auto* moves = std::get_if<ir::Reorder>(&primitive.method);
    const bool copies = moves != nullptr && !moves->mirror_x && !moves->mirror_y;
    const auto* counts = std::get_if<ir::Reduce>(&primitive.method);
    const bool joins = (moves != nullptr && primitive.inputs.size() > 1) || (counts != nullptr && counts->depth > 1);
    bool across = is_within_slice(axis_) ? !copies : joins && axis_ == Axis::kZ;
    if (const auto* fourier = std::get_if<ir::Fourier>(&primitive.method))
      across = fourier->lengths[axis_] > 1 || (across && fourier->filters());
    if (const auto* distance = std::get_if<ir::Distance>(&primitive.method))
      across = across || (distance->deep && axis_ == Axis::kZ);
    if (const auto* flood = std::get_if<ir::Flood>(&primitive.method))
      across = across || (flood->deep && axis_ == Axis::kZ);
    if (!primitive.reach && across) own.whole = primitive.label + " reads across it";
    margins_[primitive.result] = followed_by(read_all(primitive.inputs), own);
  }

  Margin read(ir::ImageId image, bool anywhere = false) {
    (anywhere ? demands.as_whole : demands.by_pixel).insert(graph_.whole(image));
    return margin_of(image);
  }

  Margin read_all(const std::vector<ir::ImageId>& images) {
    Margin all;
    for (const ir::ImageId image : images) all = widest(all, read(image));
    return all;
  }

  Margin margin_of(ir::ImageId image) {
    const bool cropped = graph_.images[image].part && is_within_slice(axis_);
    return widest(margins_[graph_.whole(image)], {.whole = cropped ? "the pipeline crops" : ""});
  }

  const ir::Graph& graph_;
  Axis axis_;
  std::map<ir::ImageId, Margin> margins_;
};

}  // namespace

Demands demands_along(const ir::Graph& graph, Axis axis) { return Survey(graph, axis).demands; }

bool needs_whole_image(const ir::Graph& graph, const ir::Node& node, ir::ImageId image) {
  if (axis_told_by(node) || wraps_in_slice(node) || wraps_along_z(node) || !node.place.map.is_identity()) return true;
  return node.gathers() && !is_given(graph, image);
}

}  // namespace dwell::plan
