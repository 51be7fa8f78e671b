#include "plan/split.h"

#include <algorithm>
#include <set>
#include <utility>

#include "ir/builder.h"
#include "plan/pass.h"

namespace dwell::plan {
namespace {

constexpr double kLeastWorkToSplit = 8;
constexpr int kMostReadsToSplit = 32;  // a kernel's arguments then have room for one more

std::vector<ir::NodeId> roots_of(const ir::Stage& stage) {
  std::vector<ir::NodeId> roots = stage.channels;
  roots.insert(roots.end(), stage.seconds.begin(), stage.seconds.end());
  return roots;
}

// The invariant values that the rest of the stage reads, the costliest first.
std::vector<ir::NodeId> invariant_parts(const ir::Stage& stage, const std::function<bool(const ir::Node&)>& varies) {
  std::vector<bool> varying;
  std::vector<double> work;
  std::vector<ir::NodeId> read = roots_of(stage);
  for (const ir::Node& node : stage.nodes) {
    const bool own = varies(node) || std::ranges::any_of(node.operands, [&](ir::NodeId id) { return varying[id]; });
    double total = work_of(stage.nodes, node);
    for (const ir::NodeId operand : node.operands) total += work[operand];
    varying.push_back(own);
    work.push_back(total);
    if (own) read.insert(read.end(), node.operands.begin(), node.operands.end());
  }
  std::set<ir::NodeId> parts;
  for (ir::NodeId id : read) {
    if (stage.nodes[id].op == ir::Op::kExtend) id = stage.nodes[id].operands[0];
    if (!varying[id] && work[id] >= kLeastWorkToSplit) parts.insert(id);
  }
  std::vector sorted(parts.begin(), parts.end());
  std::ranges::stable_sort(sorted, std::greater{}, [&](ir::NodeId id) { return work[id]; });
  return sorted;
}

// The nodes that `roots` need, if each of `loaded` is a channel of `image`. `roots` are renumbered with them.
ir::Nodes rebuilt(const ir::Nodes& nodes, std::vector<ir::NodeId>& roots, std::span<const ir::NodeId> loaded = {},
                  ir::ImageId image = 0) {
  ir::Builder builder;
  std::vector<ir::NodeId> ids;
  for (const ir::Node& node : nodes) {
    ir::Operation operation = static_cast<const ir::Operation&>(node);
    for (ir::NodeId& operand : operation.operands) operand = ids[operand];
    if (const auto part = std::ranges::find(loaded, std::ssize(ids)); part != loaded.end()) {
      const auto channel = static_cast<int>(part - loaded.begin());
      operation = {.op = ir::Op::kLoad, .precision = node.precision, .index = image, .channel = channel};
    }
    ids.push_back(builder.add(std::move(operation), node.range));
  }
  for (ir::NodeId& root : roots) root = ids[root];
  return builder.extract(roots);
}

}  // namespace

std::optional<Split> split_stage(const ir::Graph& graph, const ir::Stage& stage,
                                 const std::function<bool(const ir::Node&)>& varies) {
  // Back ends make use of how a gather's positions come about.
  const bool moves_pixels = stage.alone || std::ranges::count(stage.nodes, ir::Op::kGather, &ir::Node::op) > 0;
  if (stage.along_z || moves_pixels || std::ranges::count_if(stage.nodes, &ir::Node::reads_image) > kMostReadsToSplit)
    return std::nullopt;
  std::vector<ir::NodeId> parts = invariant_parts(stage, varies);
  if (parts.empty()) return std::nullopt;
  const ir::Node& costliest = stage.nodes[parts.front()];
  const ir::Image& domain = graph.images[stage.domain()];
  ir::Image image{{ir::float_type(costliest.precision), 1}, domain.sized_like, costliest.range, domain.stack};
  if (stage.channels.size() > 1) image.stack.planes = 1;
  std::erase_if(parts, [&](ir::NodeId id) { return stage.nodes[id].precision != costliest.precision; });
  parts.resize(std::min<size_t>(parts.size(), image.stack.planes > 1 ? 1 : kMaxChannels));
  for (const ir::NodeId part : parts) image.range = hull(image.range, stage.nodes[part].range);
  image.format.channels = static_cast<int>(parts.size());
  image.layout = usual_layout(image.channels());

  const auto id = static_cast<ir::ImageId>(graph.images.size());
  Split split{image, {.label = stage.label, .nodes = {}, .channels = parts, .result = id}, stage};
  split.invariant.nodes = rebuilt(stage.nodes, split.invariant.channels);
  std::vector<ir::NodeId> roots = roots_of(stage);
  split.rest.nodes = rebuilt(stage.nodes, roots, parts, id);
  split.rest.channels.assign(roots.begin(), roots.begin() + std::ssize(stage.channels));
  split.rest.seconds.assign(roots.begin() + std::ssize(stage.channels), roots.end());
  return split;
}

}  // namespace dwell::plan
