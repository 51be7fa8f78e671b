#include "plan/tables.h"

#include <algorithm>
#include <utility>

#include "ir/builder.h"
#include "ir/evaluate.h"
#include "plan/entries.h"

namespace dwell::plan {
namespace {

using ir::Op;

// The long table of one channel whose entries a stage stores as they are. Null if there is none.
ir::Table* table_of(ir::Graph& graph, const ir::Stage& stage) {
  if (stage.measure) return nullptr;
  const ir::Node& first = stage.nodes[stage.channels.front()];
  const auto is_entry = [&](ir::NodeId id) {
    const ir::Node& node = stage.nodes[id];
    return node.op == Op::kTable && node.index == first.index && stage.nodes[node.operands[0]].op == Op::kLoad &&
           !stage.nodes[node.operands[0]].range.fits(SampleType::kU8);
  };
  const auto table = std::ranges::find(graph.tables, first.index, &ir::Table::image);
  const bool found = std::ranges::all_of(stage.channels, is_entry) && table != graph.tables.end();
  return found && graph.images[table->image].channels() == 1 ? &*table : nullptr;
}

// What a stage does to each sample of `source`, if that is the same arithmetic with constants for all. The last node is
// the result.
std::optional<ir::Nodes> function_of(const ir::Stage& stage, ir::ImageId source) {
  ir::Builder builder;
  std::vector<ir::NodeId> ids;
  std::vector<int> channels;  // that each node depends on; -1 for none
  for (ir::Node node : stage.nodes) {
    const bool is_sample = node.op == Op::kLoad && node.index == source && node.place == ir::Place{};
    if (!is_sample && node.op != Op::kConstant && !node.arithmetic()) return std::nullopt;
    int channel = is_sample ? std::exchange(node.channel, 0) : -1;
    for (ir::NodeId& operand : node.operands) {
      if (channel >= 0 && channels[operand] >= 0 && channel != channels[operand]) return std::nullopt;
      channel = std::max(channel, channels[operand]);
      operand = ids[operand];
    }
    channels.push_back(channel);
    ids.push_back(builder.add(node, node.range));
  }
  std::vector result{ids[stage.channels.front()]};
  for (int channel = 0; const ir::NodeId id : stage.channels) {
    if (ids[id] != result.front() || channels[id] != channel++) return std::nullopt;
  }
  return builder.extract(result);
}

std::vector<double> applied(const ir::Nodes& function, std::vector<double> samples) {
  std::vector<double> values(function.size());
  std::vector<double> operands;
  for (double& sample : samples) {
    for (size_t id = 0; id < function.size(); ++id) {
      const ir::Node& node = function[id];
      operands.clear();
      for (const ir::NodeId operand : node.operands) operands.push_back(values[operand]);
      values[id] = node.op == Op::kLoad ? sample : (node.arithmetic() ? ir::evaluate(node, operands) : node.constant());
    }
    sample = values.back();
  }
  return samples;
}

bool has_one_use(const ir::Graph& graph, ir::ImageId image) {
  const auto reads_it = [&](const Entry& entry) {
    std::set<ir::ImageId> reads;
    collect_reads(graph, entry, reads);
    return reads.contains(image);
  };
  const auto is_part = [&](const ir::Image& other) { return other.part && other.part->of == image; };
  return std::ranges::count_if(graph.block, reads_it) == 1 && std::ranges::count(graph.outputs, image) == 0 &&
         std::ranges::count(graph.states, image, &ir::State::after) == 0 &&
         std::ranges::count(graph.checks, image, &ir::Check::spoils) == 0 &&
         std::ranges::none_of(graph.images, is_part);
}

// If it can, `lookup` becomes a stage with the result of `next`.
bool absorb(ir::Graph& graph, ir::Stage& lookup, const ir::Stage& next) {
  ir::Table* table = table_of(graph, lookup);
  if (table == nullptr || next.measure) return false;
  ir::Image& entries = graph.images[table->image];
  const ir::Image& wide = graph.images[lookup.result];
  const ir::Image& narrow = graph.images[next.result];
  const TypeInfo& type = info(narrow.format.type);
  if (!type.integer || type.bytes >= info(entries.format.type).bytes || type.bytes > 2 || narrow.stack != wide.stack ||
      narrow.sized_like != wide.sized_like || narrow.channels() != wide.channels() ||
      next.channels.size() != lookup.channels.size())
    return false;
  const std::optional<ir::Nodes> function = function_of(next, lookup.result);
  if (!function || !has_one_use(graph, lookup.result) || !has_one_use(graph, table->image)) return false;

  table->samples = [function = *function, samples = std::move(table->samples)](std::span<const double> values) {
    return applied(function, samples(values));
  };
  entries.format.type = type.type;
  entries.range = narrow.range;
  for (const ir::NodeId id : lookup.channels) {
    lookup.nodes[id].precision = ir::precision_of(type.type);
    lookup.nodes[id].range = narrow.range;
  }
  lookup.result = next.result;
  lookup.label += " | " + next.label;
  return true;
}

}  // namespace

void narrow_tables(ir::Graph& graph) {
  for (size_t i = 0; i + 1 < graph.block.size(); ++i) {
    auto* lookup = std::get_if<ir::Stage>(&graph.block[i]);
    const auto* next = std::get_if<ir::Stage>(&graph.block[i + 1]);
    if (lookup != nullptr && next != nullptr && absorb(graph, *lookup, *next))
      graph.block.erase(graph.block.begin() + static_cast<ptrdiff_t>(i) + 1);
  }
}

}  // namespace dwell::plan
