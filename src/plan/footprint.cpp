#include "plan/footprint.h"

#include <algorithm>
#include <map>
#include <variant>

namespace dwell::plan {
namespace {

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

  [[nodiscard]] Footprint stretched(ir::ImageId image, ir::ImageId result) const {
    const Size from = size_of_(image);
    const Size to = size_of_(result);
    return scaled(image, static_cast<double>(from.width) / static_cast<double>(to.width),
                  static_cast<double>(from.height) / static_cast<double>(to.height));
  }

  void visit(const ir::Block& block) {
    for (const auto& step : block) std::visit([&](const auto& one) { this->visit(one); }, step);
  }

  // Of the images that a stage reads, the largest gives the grid, and the others broadcast.
  void visit(const ir::Stage& stage) {
    const auto pixels = [&](const ir::Node& node) -> int64_t {
      if (!node.reads_image() || !known_.contains(graph_.whole(node.index))) return 0;
      return size_of_(node.index).width * size_of_(node.index).height;
    };
    const ir::Node& source = *std::ranges::max_element(stage.nodes, {}, pixels);
    if (stage.grid == ir::Grid::kWarped) {
      known_[stage.result] = {};
    } else if (pixels(source) == 0) {
      known_[stage.result] = scaled(graph_.images[stage.domain()].sized_like);
    } else if (stage.grid == ir::Grid::kStretched) {
      known_[stage.result] = stretched(source.index, stage.result);
    } else {
      known_[stage.result] = scaled(source.index, source.place.map.x.step, source.place.map.y.step);
    }
    known_[stage.result].counted = counted_by(stage);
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
    const auto* rectangles = std::get_if<ir::Rectangles>(&primitive.method);
    const bool draws = rectangles != nullptr && rectangles->task == ir::Rectangles::Task::kDraw;
    if (draws || std::holds_alternative<ir::TileCurves>(primitive.method)) return;  // these lie on no input's pixels
    const ir::ImageId input = primitive.inputs.front();
    Footprint& own = known_[primitive.result] = scaled(input);
    if (const auto* fourier = std::get_if<ir::Fourier>(&primitive.method); fourier != nullptr && !fourier->filters())
      own = {};
    const auto* resample = std::get_if<ir::Resample>(&primitive.method);
    if (resample == nullptr) return;
    const auto* area = std::get_if<ir::Area>(&resample->kind);
    if (std::holds_alternative<ir::Orient>(resample->kind)) {
      own = {own.height, own.width, !own.transposed};
    } else if (area != nullptr && area->bins) {
      // Bins leave pixels over, so the sizes do not tell. The first span of each axis starts at 0, and then has its
      // end.
      const std::vector spans = std::ranges::find(graph_.tables, primitive.inputs[1], &ir::Table::image)->samples({});
      own = scaled(input, spans[1] + 1,
                   spans[size_of_(primitive.result).width * graph_.images[primitive.inputs[1]].channels() + 1] + 1);
    } else {
      own = stretched(input, primitive.result);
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

}  // namespace dwell::plan
