// The planes that hold a node, in the lanes that its readers want.
#include <algorithm>

#include "cpu/select/selector.h"

namespace dwell::cpu {
namespace {

constexpr Displacement kWrapped{0, 0, {Border::kWrap}};

}  // namespace

PlaneId Selector::add_plane(const Plane& plane) {
  program_.planes.push_back(plane);
  return static_cast<PlaneId>(program_.planes.size()) - 1;
}

PlaneId Selector::emit(Instruction instruction, bool wrapped) {
  instruction.results = {add_plane({.lane = instruction.key.lane, .wrapped = wrapped})};
  program_.instructions.push_back(std::move(instruction));
  return program_.instructions.back().results.front();
}

PlaneId Selector::copy(const Operand& from, SampleType lane) {
  const Plane source = program_.planes[from.plane];
  const bool outside_too = source.wrapped && from.edge.border != Border::kWrap;
  return emit({.key = {.family = Family::kConvert, .lane = lane, .other = source.lane}, .operands = {from}},
              outside_too);
}

// Integers of one width have the same bits for a value that both hold. A type that is only for storing goes by way of
// the one that stands in for it.
PlaneId Selector::converted(PlaneId plane, SampleType lane) {
  const TypeInfo& from = info(program_.planes[plane].lane);
  const TypeInfo& to = info(lane);
  const bool storing = from.only_for_storing() || to.only_for_storing();
  if (from.type == lane || (from.integer && to.integer && from.bytes == to.bytes && !storing)) return plane;
  if (const auto known = conversions_.find({plane, lane}); known != conversions_.end()) return known->second;
  if (converts(from.type, lane)) return conversions_[{plane, lane}] = copy({plane}, lane);
  return converted(converted(plane, from.only_for_storing() ? from.wider : to.wider), lane);
}

PlaneId Selector::uniform(NodeId id, SampleType lane) {
  const auto [entry, added] = uniforms_.try_emplace({id, lane}, 0);
  if (added) entry->second = add_plane({.lane = lane, .uniform = id});
  return entry->second;
}

PlaneId Selector::load(const Node& node, const Displacement& from) {
  const bool wrapped = from == kWrapped;
  const auto [entry, added] = loads_.try_emplace({node.index, from}, static_cast<PlaneId>(program_.planes.size()));
  if (added) {
    const PixelFormat format = pass_.inputs[node.index];
    const ir::AxisMap& map = node.place.map.x;
    Instruction split{.key = {.family = Family::kSplit,
                              .lane = format.type,
                              .channels = format.channels,
                              .mapped = map.mirrored || map.step > 1},
                      .image = node.index,
                      .step = {map.step, 1},
                      .mirrored = map.mirrored,
                      .from = from};
    for (int c = 0; c < format.channels; ++c)
      split.results.push_back(add_plane({.lane = format.type, .wrapped = wrapped}));
    program_.instructions.push_back(std::move(split));
  }
  return entry->second + node.channel;
}

Edge Selector::edge_of(const Node& extension, SampleType lane) {
  return {extension.border, extension.border == Border::kConstant ? uniform(extension.operands[1], lane) : kAbsent};
}

// A kExtend node at no offset. A plane's margins can hold one border, so a second takes a copy.
Operand Selector::extended(NodeId id, SampleType lane, bool sideways) {
  const Node& node = nodes_[id];
  if (node.border == Border::kWrap)
    return {converted(load(nodes_[node.operands[0]], kWrapped), lane), 0, 0, {Border::kWrap}};
  const auto [entry, added] = extensions_.try_emplace({id, lane}, Operand{});
  Operand& result = entry->second;
  if (added) {
    const Operand source = operand(node.operands[0], lane);
    result.plane = planes_[node.operands[0]] != kAbsent ? source.plane : copy(source, lane);
    result.edge = edge_of(node, lane);
  }
  if (sideways) {
    if (program_.planes[result.plane].pad.value_or(result.edge) != result.edge)
      result.plane = copy({result.plane}, lane);
    program_.planes[result.plane].pad = result.edge;
  }
  return result;
}

// Each sample of a node's window, in reading order.
std::vector<Operand> Selector::samples(const Node& node, SampleType lane, int columns) {
  std::vector<Operand> all;
  for (const NodeId source : node.extended()) {
    Operand sample = extended(source, lane, node.window.reach_x() > 0);
    sample.columns = columns;
    for (sample.dy = node.window.y; sample.dy <= node.window.last_y(); ++sample.dy) {
      for (sample.dx = node.window.x; sample.dx <= node.window.last_x(); sample.dx += columns) all.push_back(sample);
    }
  }
  return all;
}

Operand Selector::operand(NodeId id, SampleType lane) {
  if (!varies(id)) return {uniform(id, lane)};
  const SampleType wider = info(lane).wider;  // only such a plane has margins
  if (planes_[id] == kAbsent && wider != lane) return {converted(copy(operand(id, wider), wider), lane)};
  if (planes_[id] == kAbsent) return samples(nodes_[id], lane).front();
  return {converted(planes_[id], lane)};
}

std::vector<Operand> Selector::operands(std::span<const NodeId> ids, SampleType lane) {
  std::vector<Operand> all;
  for (const NodeId id : ids) all.push_back(operand(id, lane));
  return all;
}

// Nothing for a uniform, or for a neighbour's sample, whose conversion many readers share.
std::optional<SampleType> Selector::held_as(NodeId id) const {
  if (id < 0 || planes_[id] == kAbsent) return std::nullopt;
  return program_.planes[planes_[id]].lane;
}

// For a node that integers can compute, if they hold `values` and the nodes that are `read`.
SampleType Selector::lane_for(NodeId id, std::span<const NodeId> read, ir::Range values) const {
  const Node& node = nodes_[id];
  const SampleType real = ir::float_type(node.precision);
  int narrowest = 0;  // bytes, of the integers at hand
  for (const NodeId source : read) {
    if (source >= 0) values = hull(values, nodes_[source].range);
    const std::optional<SampleType> held = held_as(source);
    if (held && is_float(*held) && !node.integer) return real;
    if (held && !is_float(*held)) narrowest = std::min(narrowest == 0 ? 4 : narrowest, info(*held).bytes);
  }
  const std::optional<SampleType> whole = whole_lane(values, narrowest);
  if (!whole || node.integer) return whole.value_or(real);
  const int bytes = info(*whole).bytes;
  if (bytes == narrowest) return *whole;
  if (bytes == 4) return real == SampleType::kF64 ? *whole : real;
  const bool converts_anyway = narrowest > 0 || std::ranges::none_of(read, [&](NodeId own) { return varies(own); });
  return read_as_float_[id] && converts_anyway ? real : *whole;
}

}  // namespace dwell::cpu
