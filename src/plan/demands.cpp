#include "plan/demands.h"

#include <algorithm>
#include <utility>

namespace dwell::plan {
namespace {

bool is_position(const ir::Node& node) { return node.op >= ir::Op::kZ && node.op <= ir::Op::kY; }

class Survey {
 public:
  explicit Survey(const ir::Graph& graph) : graph_(graph) {
    visit(graph.block);
    if (std::ranges::any_of(graph.images, [](const ir::Image& image) { return image.part.has_value(); }))
      demands.whole_image = "the pipeline crops";
  }

  Demands demands;

 private:
  void visit(const ir::Block& block) {
    for (const auto& step : block) std::visit([this](const auto& one) { this->visit(one); }, step);
  }

  void visit(const ir::Stage& stage) {
    if (std::ranges::count(graph_.states, stage.result, &ir::State::after) > 0)
      blame(stage.label + " remembers earlier frames");
    for (const ir::Node& node : stage.nodes) {
      if (node.reads_image()) (node.gathers() ? demands.as_whole : demands.by_pixel).insert(node.index);
      if (!needs_whole_image(graph_, node, node.index)) continue;
      if (is_position(node)) blame(stage.label + " goes by position or size");
      blame(stage.label + (node.gathers() ? " reads a computed image as a whole" : " has a border that wraps"));
    }
  }

  void visit(const ir::Repeat& repeat) {
    demands.by_pixel.insert(repeat.initial);
    if (!repeat.count) blame("the count of a repeat is a $value");
    visit(repeat.body);
  }

  void visit(const ir::External& /*stage*/) { blame("your kernel may read any pixel"); }

  void visit(const ir::Primitive& primitive) {
    demands.by_pixel.insert(primitive.inputs.begin(), primitive.inputs.end());
    if (!primitive.reach) blame(primitive.label + " reads across it");
  }

  void blame(std::string cause) {
    if (demands.whole_image.empty()) demands.whole_image = std::move(cause);
  }

  const ir::Graph& graph_;
};

}  // namespace

Demands demands_of(const ir::Graph& graph) { return Survey(graph).demands; }

bool needs_whole_image(const ir::Graph& graph, const ir::Node& node, ir::ImageId image) {
  if (node.place.dz != 0 && node.place.border == Border::kWrap) return true;
  if (!node.gathers()) return is_position(node) || (node.op == ir::Op::kExtend && node.border == Border::kWrap);
  const bool is_bound = image > 0 && image < graph.input_count;
  return !is_bound && std::ranges::count(graph.tables, image, &ir::Table::image) == 0;
}

}  // namespace dwell::plan
