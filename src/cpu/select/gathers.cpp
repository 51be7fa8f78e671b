// Look-ups in tables and images, and the blends between what was gathered.
#include <algorithm>
#include <array>

#include "cpu/select/selector.h"

namespace dwell::cpu {

PlaneId Selector::look_up(const Node& node) {
  const Node& index = nodes_[node.operands[0]];
  RoutineKey key{
      .family = Family::kTable, .lane = pass_.inputs[node.index].type, .other = ir::float_type(index.precision)};
  if (index.range.fits(SampleType::kU8) && node.range.fits(SampleType::kU8))
    key = {.family = Family::kByteTable, .lane = SampleType::kU8, .other = SampleType::kU8};
  return emit(
      {.key = key, .operands = operands(node.operands, key.other), .image = node.index, .channel = node.channel});
}

Operand Selector::place(const Node& gather, int axis) {
  const NodeId position = gather.operands[axis];
  const auto [entry, added] = places_.try_emplace({gather.index, position, axis}, 0);
  const SampleType lane = ir::float_type(nodes_[position].precision);
  if (added) {
    entry->second = emit({.key = {.family = Family::kPlace, .lane = SampleType::kI32, .other = lane},
                          .operands = {operand(position, lane)},
                          .image = gather.index,
                          .channel = axis});
  }
  return {entry->second};
}

// Short samples share a word, which lies within their pixel. find_halos drops whichever of their two forms is not read.
PlaneId Selector::gather(NodeId id) {
  const Node& node = nodes_[id];
  const PixelFormat format = pass_.inputs[node.index];
  const TypeInfo& sample = info(format.type);
  const int bytes = std::clamp(4, sample.bytes, format.bytes());
  const int byte = node.channel * sample.bytes;
  const int first = std::min(byte / bytes * bytes, format.bytes() - bytes);
  const auto [word, added] = words_.try_emplace({node.index, node.operands, first}, 0);
  if (added) {
    word->second = emit({.key = {.family = Family::kGather,
                                 .lane = sample.bytes < 4 ? SampleType::kU32 : sample.type,
                                 .channels = bytes},
                         .operands = {place(node, 0), place(node, 1)},
                         .image = node.index,
                         .channel = first});
  }
  if (sample.bytes >= 4) return word->second;
  const auto extract = [&, from = word->second](SampleType lane) {
    return emit({.key = {.family = Family::kExtract, .lane = lane, .other = sample.type},
                 .operands = {{from}},
                 .channel = byte - first});
  };
  const PlaneId own = extract(sample.type);
  if (!sample.integer || node.integer) return own;
  const PlaneId real = extract(SampleType::kF32);
  conversions_[{real, sample.type}] = own;
  conversions_[{own, SampleType::kF32}] = real;
  extractions_[own] = extractions_[real] = program_.instructions.back();
  return read_as_float_[id] ? real : own;
}

// Whether a node is a + (b - a) * t, where all three vary.
bool Selector::is_blend(const Node& sum) const {
  const auto is = [&](const Node& node, Op op) {
    return node.op == op && node.precision == sum.precision &&
           std::ranges::all_of(node.operands, [&](NodeId id) { return nodes_[id].varying; });
  };
  if (!is(sum, Op::kAdd) || !is(nodes_[sum.operands[1]], Op::kMultiply)) return false;
  const Node& difference = nodes_[nodes_[sum.operands[1]].operands[0]];
  if (!is(difference, Op::kSubtract) || difference.operands[1] != sum.operands[0]) return false;
  return !runs_.absorbed[difference.operands[0]] || is_blend(nodes_[difference.operands[0]]);
}

// find_halos drops the instructions of its parts, unless they have other readers.
PlaneId Selector::blend(const Node& sum, bool guarded) {
  const SampleType lane = ir::float_type(sum.precision);
  const Node& step = nodes_[sum.operands[1]];
  const std::array ids{sum.operands[0], nodes_[step.operands[0]].operands[0], step.operands[1]};
  if (runs_.absorbed[ids[1]]) planes_[ids[1]] = blend(nodes_[ids[1]], false);
  Instruction mix{.key = {.family = Family::kBlend, .lane = lane, .other = lane, .nan = guarded},
                  .operands = operands(ids, lane)};
  const auto a = extractions_.find(planes_[ids[0]]);
  const auto b = extractions_.find(planes_[ids[1]]);
  if (lane == SampleType::kF32 && !guarded && a != extractions_.end() && b != extractions_.end() &&
      a->second.key.other == b->second.key.other && a->second.channel == b->second.channel) {
    mix.key.other = a->second.key.other;
    mix.channel = a->second.channel;
    mix.operands = {a->second.operands[0], b->second.operands[0], mix.operands[2]};
  }
  return emit(std::move(mix));
}

// Also one that is stored, or skipped where its weight is 0. Else kAbsent.
PlaneId Selector::as_blend(NodeId id) {
  const Node& node = nodes_[id];
  if (is_blend(node)) return blend(node, false);
  if (node.op == Op::kStore && runs_.absorbed[node.operands[0]] && is_blend(nodes_[node.operands[0]])) {
    planes_[node.operands[0]] = blend(nodes_[node.operands[0]], false);
    Sum stored = *runs_.sums[id];
    stored.terms = {{node.operands[0], {}}};
    return sum(id, stored);
  }
  if (node.op != Op::kSelect) return kAbsent;
  const Node& mixed = nodes_[node.operands[1]];
  const bool guards = is_blend(mixed) && mixed.precision == node.precision && node.operands[2] == mixed.operands[0] &&
                      node.operands[0] == nodes_[mixed.operands[1]].operands[1];
  return guards ? blend(mixed, true) : kAbsent;
}

}  // namespace dwell::cpu
