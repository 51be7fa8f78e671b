#include "plan/entries.h"

#include <algorithm>

namespace dwell::plan {

using ir::ImageId;

namespace {

std::optional<ImageId> copied_by(const ir::Graph& graph, const Entry& entry) {
  if (const auto* primitive = std::get_if<ir::Primitive>(&entry)) {
    const auto* moves = std::get_if<ir::Reorder>(&primitive->method);
    const bool copies = moves != nullptr && !moves->mirror_x && !moves->mirror_y && primitive->inputs.size() == 1;
    return copies ? std::optional(primitive->inputs.front()) : std::nullopt;
  }
  const auto* stage = std::get_if<ir::Stage>(&entry);
  if (stage == nullptr || stage->measure || stage->nodes.front().op != ir::Op::kLoad) return std::nullopt;
  const ImageId source = stage->nodes.front().index;
  const ir::Image& from = graph.images[source];
  const ir::Image& to = graph.images[stage->result];
  if (from.format != to.format || from.stack != to.stack || from.sized_like != to.sized_like) return std::nullopt;
  for (int channel = 0; ir::NodeId id : stage->channels) {
    if (to.format.type == SampleType::kF16 && stage->nodes[id].op == ir::Op::kToHalf) id = stage->nodes[id].operands[0];
    const ir::Node& node = stage->nodes[id];
    if (node.op != ir::Op::kLoad || node.index != source || node.channel != channel++ || node.place != ir::Place{})
      return std::nullopt;
  }
  return source;
}

}  // namespace

ImageId result_of(const Entry& entry) {
  return std::visit([](const auto& one) { return one.result; }, entry);
}

void collect_reads(const ir::Graph& graph, const Entry& entry, std::set<ImageId>& reads) {
  const auto read = [&](ImageId image) { reads.insert(graph.whole(image)); };
  if (const auto* repeat = std::get_if<ir::Repeat>(&entry)) {
    read(repeat->initial);
    read(repeat->next);  // a check may name it
    for (const Entry& inner : repeat->body) collect_reads(graph, inner, reads);
  } else if (const auto* external = std::get_if<ir::External>(&entry)) {
    std::ranges::for_each(external->reads(), read);
  } else if (const auto* primitive = std::get_if<ir::Primitive>(&entry)) {
    std::ranges::for_each(primitive->inputs, read);
  } else {
    for (const ir::Node& node : std::get<ir::Stage>(entry).nodes) {
      if (node.reads_image()) read(node.index);
    }
  }
}

bool is_alarm(const Entry& entry) {
  const auto* stage = std::get_if<ir::Stage>(&entry);
  return stage != nullptr && stage->is_alarm();
}

ImageId original_of(const ir::Graph& graph, ImageId image) {
  for (auto entry = graph.block.rbegin(); entry != graph.block.rend(); ++entry) {
    if (result_of(*entry) == image) image = copied_by(graph, *entry).value_or(image);
  }
  return image;
}

}  // namespace dwell::plan
