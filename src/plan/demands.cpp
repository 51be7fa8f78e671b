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
    if (!primitive.reach && (is_within_slice(axis_) ? !copies : joins && axis_ == Axis::kZ))
      own.whole = primitive.label + " reads across it";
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

// Follows the input's pixels through a graph. Tables, and bound images of another size, have no footprint.
class Footprints {
 public:
  Footprints(const ir::Graph& graph, const std::function<Size(ir::ImageId)>& size_of)
      : graph_(graph), size_of_(size_of) {
    for (ir::ImageId input = 0; input < graph.input_count; ++input) {
      if (size_of(input) == size_of(0)) known_[input] = {1, 1};
    }
    visit(graph.block);
  }

  [[nodiscard]] Footprint of(ir::ImageId image) const {
    const auto found = known_.find(graph_.whole(image));
    return found == known_.end() ? Footprint{} : found->second;
  }

 private:
  [[nodiscard]] Footprint scaled(ir::ImageId image, double across = 1, double down = 1) const {
    const Footprint own = of(image);
    return {own.width * across, own.height * down, own.transposed};
  }

  void visit(const ir::Block& block) {
    for (const auto& step : block) std::visit([&](const auto& one) { this->visit(one); }, step);
  }

  // Of the images that a stage reads, the largest gives the grid, and the others broadcast.
  void visit(const ir::Stage& stage) {
    if (stage.alone) return visit(*stage.alone);
    const auto pixels = [&](const ir::Node& node) -> int64_t {
      if (!node.reads_image() || !known_.contains(graph_.whole(node.index))) return 0;
      return size_of_(node.index).width * size_of_(node.index).height;
    };
    const ir::Node& source = *std::ranges::max_element(stage.nodes, {}, pixels);
    if (pixels(source) == 0) {
      known_[stage.result] = scaled(graph_.images[stage.domain()].sized_like);
    } else if (source.gathers() && scales_positions(stage.nodes)) {
      known_[stage.result] = {};
    } else {
      known_[stage.result] = scaled(source.index, source.place.map.x.step, source.place.map.y.step);
    }
    known_[stage.result].counted = counted_by(stage);
  }

  static bool scales_positions(const ir::Nodes& nodes) {
    const auto is_position = [&](ir::NodeId id) { return nodes[id].op == ir::Op::kX || nodes[id].op == ir::Op::kY; };
    return std::ranges::any_of(nodes, [&](const ir::Node& node) {
      return node.op == ir::Op::kMultiply && std::ranges::any_of(node.operands, is_position);
    });
  }

  // A count is a sum of zeros and ones, or a copy or a sum of counts.
  [[nodiscard]] std::set<Axis> counted_by(const ir::Stage& stage) const {
    const ir::Node* value = &stage.nodes[stage.channels.front()];
    while (value->op == ir::Op::kStore) value = &stage.nodes[value->operands.front()];
    std::set<Axis> axes = value->op == ir::Op::kLoad ? of(value->index).counted : std::set<Axis>{};
    if (!stage.measure) return axes;
    const bool is_flag = value->range.whole() && value->range.low >= 0 && value->range.high <= 1;
    if (stage.measure->kind != ir::Measure::Kind::kSum || (axes.empty() && !is_flag)) return {};
    if (stage.measure->x) axes.insert(Axis::kX);
    if (stage.measure->y) axes.insert(stage.along_z ? Axis::kZ : Axis::kY);
    if (stage.measure->z) axes.insert(Axis::kZ);
    return axes;
  }

  void visit(const ir::Repeat& repeat) {
    known_[repeat.carried] = known_[repeat.result] = scaled(repeat.initial);
    visit(repeat.body);
  }

  void visit(const ir::External& stage) { known_[stage.result] = scaled(stage.input); }

  void visit(const ir::Primitive& primitive) {
    const ir::ImageId input = primitive.inputs.front();
    Footprint& own = known_[primitive.result] = scaled(input);
    const auto* resample = std::get_if<ir::Resample>(&primitive.method);
    if (resample == nullptr) return;
    const Size from = size_of_(input);
    const Size to = size_of_(primitive.result);
    const auto* area = std::get_if<ir::Area>(&resample->kind);
    if (std::holds_alternative<ir::Orient>(resample->kind)) {
      own = {own.height, own.width, !own.transposed};
    } else if (std::holds_alternative<ir::Warp>(resample->kind)) {
      own = {};
    } else if (area != nullptr && area->bins) {
      // Bins leave pixels over, so the sizes do not tell. The first span of each axis starts at 0, and then has its
      // end.
      const std::vector spans = std::ranges::find(graph_.tables, primitive.inputs[1], &ir::Table::image)->samples({});
      own = scaled(input, spans[1] + 1, spans[to.width * graph_.images[primitive.inputs[1]].channels() + 1] + 1);
    } else {
      own = scaled(input, static_cast<double>(from.width) / static_cast<double>(to.width),
                   static_cast<double>(from.height) / static_cast<double>(to.height));
    }
  }

  const ir::Graph& graph_;
  const std::function<Size(ir::ImageId)>& size_of_;
  std::map<ir::ImageId, Footprint> known_;
};

}  // namespace

Footprint footprint_of(const ir::Graph& graph, ir::ImageId image, const std::function<Size(ir::ImageId)>& size_of) {
  return Footprints(graph, size_of).of(image);
}

Demands demands_along(const ir::Graph& graph, Axis axis) { return Survey(graph, axis).demands; }

bool needs_whole_image(const ir::Graph& graph, const ir::Node& node, ir::ImageId image) {
  if (axis_told_by(node) || wraps_in_slice(node) || wraps_along_z(node) || !node.place.map.is_identity()) return true;
  return node.gathers() && !is_given(graph, image);
}

}  // namespace dwell::plan
