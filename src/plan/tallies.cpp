#include "plan/tallies.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace dwell::plan {

using Kind = ir::Measure::Kind;

ir::Range Tally::terms(const ir::Nodes& nodes) const {
  const ir::Range& a = nodes[value].range;
  if (!factor) return a;
  const ir::Range& b = nodes[*factor].range;
  if (!a.finite() || !b.finite()) return {};
  const double largest = a.magnitude() * b.magnitude();
  return {-largest, largest, a.step * b.step, false};
}

std::optional<ir::Op> Tally::position(const ir::Nodes& nodes) const {
  if (factor.value_or(value) == value) return std::nullopt;
  const ir::Node& bounded = nodes[*factor];  // a moment's bound changes no position
  const ir::Op op = bounded.op == ir::Op::kMin ? nodes[bounded.operands[0]].op : bounded.op;
  return (op == ir::Op::kX && measure.x) || op == ir::Op::kY ? std::optional(op) : std::nullopt;
}

ir::Precision Tally::precision(const ir::Nodes& nodes) const {
  // Fusing can put a node of f64 in the place of a narrow sample.
  if (measure.kind == Kind::kFirstLeast || measure.kind == Kind::kFirstGreatest) return ir::Precision::kF32;
  return std::max(nodes[value].precision, nodes[factor.value_or(value)].precision);
}

measure::FixedFormat Tally::format(const ir::Nodes& nodes) const {
  constexpr int kCountBits = 32;
  if (measure.kind != Kind::kSum) return {};
  int low = 0;
  int high = kCountBits;
  for (const std::optional<ir::NodeId> id : {std::optional(value), factor}) {
    if (!id) continue;
    const bool single = nodes[*id].precision == ir::Precision::kF32;
    const ir::Range& range = nodes[*id].range;
    low += range.step > 0 ? std::min(std::ilogb(range.step), 0) : (single ? -149 : -1074);
    high += range.finite() ? std::ilogb(std::max(range.magnitude(), 1.0)) + 1 : (single ? 128 : 1024);
  }
  return measure::FixedFormat::between(low, high, !terms(nodes).finite());
}

Tallies::Tallies(const Pass& pass) {
  for (int slot = 0; std::cmp_less(slot, pass.outputs.size()); ++slot) {
    const Output& output = pass.outputs[slot];
    if (!output.measure) continue;
    const Kind kind = output.measure->kind;
    const auto tally = [&](Kind own, ir::NodeId value, std::optional<ir::NodeId> factor = std::nullopt) {
      const Tally wanted{{own, output.measure->x, output.measure->y, output.measure->z},
                         value,
                         factor,
                         own == Kind::kAlarm ? slot : 0};
      if (std::ranges::count(all, wanted) == 0) all.push_back(wanted);
      return static_cast<int>(std::ranges::find(all, wanted) - all.begin());
    };
    for (int channel = 0; std::cmp_less(channel, output.channels.size()); ++channel) {
      const ir::NodeId value = output.channels[channel];
      const bool averages = kind == Kind::kMean || kind == Kind::kDeviation;
      Recipe recipe{slot, channel, kind, tally(averages || kind == Kind::kMoment ? Kind::kSum : kind, value)};
      recipe.second = recipe.first;
      if (kind == Kind::kDeviation) recipe.second = tally(Kind::kSum, value, value);
      if (kind == Kind::kMoment) recipe.second = tally(Kind::kSum, value, output.seconds[channel]);
      if (averages && !output.seconds.empty()) recipe.count = tally(Kind::kSum, output.seconds[channel]);
      if (kind != Kind::kAlarm) recipes.push_back(recipe);
    }
  }
  for (const Tally& tally : all) formats.push_back(tally.format(pass.nodes));
}

TotalsLayout Tallies::layout(size_t index, int64_t offset, Size size, const Stack& stack) const {
  const ir::Measure& measure = all[index].measure;
  if (measure.is_alarm()) return {.end = offset};
  const Size results = measure.of(size);
  const Stack slices = measure.of(stack);
  const int64_t digit_step = measure.x ? results.height : measure::column_totals(results.width);
  const int64_t each = digit_step * formats[index].words();
  return {offset,
          results.width * results.height,
          digit_step,
          each * slices.planes * slices.depth,
          measure.z ? 0 : each * slices.planes,
          each,
          offset + each * slices.count()};
}

int64_t Tallies::bytes(Size size, const Stack& stack) const {
  int64_t end = 0;
  for (size_t index = 0; index < all.size(); ++index) end = layout(index, end, size, stack).end;
  return end * static_cast<int64_t>(sizeof(measure::Unsigned));
}

}  // namespace dwell::plan
