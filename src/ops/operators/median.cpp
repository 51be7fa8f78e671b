// median and hot_pixels.
#include <bit>
#include <cmath>
#include <utility>

#include "ops/stage_builder.h"

namespace dwell::ops {
namespace {

constexpr int kMaxMedianSide = 255;  // back ends count a window's samples in 16 bits
constexpr int kMaxNetworkSide = 5;   // larger windows are looped over

// A sorting network. The builder drops the comparisons that lead to no value in use.
std::vector<NodeId> sorted(StageBuilder& stage, std::vector<NodeId> values) {
  const auto least = [&](NodeId a, NodeId b) { return stage.apply(Op::kMin, {a, b}); };
  const auto greatest = [&](NodeId a, NodeId b) { return stage.apply(Op::kMax, {a, b}); };
  const size_t count = values.size();
  if (count == 3) {
    // In this form each end costs two operations when it is wanted alone.
    const NodeId low = least(values[0], values[1]);
    const NodeId high = greatest(values[0], values[1]);
    return {least(low, values[2]), greatest(low, least(high, values[2])), greatest(high, values[2])};
  }
  // Batcher's merge exchange.
  const size_t top = std::bit_ceil(count) / 2;
  for (size_t p = top; p > 0; p /= 2) {
    for (size_t q = 2 * top; q > p; q /= 2) {
      const bool first = q == 2 * top;
      const size_t distance = first ? p : q - p;
      for (size_t i = 0; i + distance < count; ++i) {
        if (((i & p) == 0) != first) continue;
        const NodeId low = least(values[i], values[i + distance]);
        values[i + distance] = greatest(values[i], values[i + distance]);
        values[i] = low;
      }
    }
  }
  return values;
}

// Sorts the window's columns, then its rows. Most places then have too many values on one side to be the
// median, and as many lie below it as above. The window's samples lie `step` apart.
NodeId median_by_network(StageBuilder& stage, int channel, const ir::Window& window, const BorderRule& rule,
                         int step = 1) {
  const int side = window.width;
  const auto number = [&](NodeId value) { return stage.apply(Op::kMin, {value, stage.constant(INFINITY)}); };
  const NodeId fill = stage.fill(rule, stage.format().type);
  const NodeId extended = stage.extend(stage.load(channel), rule.border, fill);
  const auto sorted_column = [&](int dx) {
    std::vector<NodeId> column(side);
    for (int i = 0; i < side; ++i) column[i] = number(stage.shift(extended, dx, step * (window.y + i)));
    return sorted(stage, std::move(column));
  };
  std::vector<std::vector<NodeId>> rows(side);
  for (int dx = step * window.x; dx <= step * window.last_x(); dx += step) {
    // Neighbours share a sorted column, except through a wrapped border, which only an image can have.
    const bool shared = rule.border != Border::kWrap;
    const std::vector<NodeId> column = sorted_column(shared ? 0 : dx);
    for (int i = 0; i < side; ++i) {
      rows[i].push_back(shared ? stage.shift(stage.extend(column[i], rule.border, number(fill)), dx, 0) : column[i]);
    }
  }
  std::vector<NodeId> candidates;
  const int half = (side * side + 1) / 2;
  for (int i = 0; i < side; ++i) {
    const std::vector<NodeId> row = sorted(stage, rows[i]);
    for (int j = 0; j < side; ++j) {
      if ((i + 1) * (j + 1) <= half && (side - i) * (side - j) <= half) candidates.push_back(row[j]);
    }
  }
  return sorted(stage, candidates)[candidates.size() / 2];
}

Lower bind_median(const Arguments& arguments) {
  const int side = arguments.whole("n", 1, kMaxMedianSide);
  if (side % 2 == 0) lang::fail_at(arguments.position("n"), "median's n is {}, but must be odd", side);
  return [window = arguments.anchor().window({side, side}), rule = arguments.border(), type = arguments.type()](
             Lowering& lowering, ImageId input) {
    StageBuilder stage(lowering, input, type);
    const BorderRule border = for_picking(rule, stage.format().type, type);
    return stage.finish_each(type.value_or(stage.format().type), [&](int channel) {
      if (window.width <= kMaxNetworkSide) return median_by_network(stage, channel, window, border);
      return stage.over(Op::kMedian, window, stage.extended(channel, border));
    });
  };
}

Lower bind_hot_pixels(const Arguments& arguments) {
  enum Fault { kHot, kCold, kBoth };
  return [limit = arguments.within("t", 0, kInfinity), step = arguments.whole("step", 1, 4),
          kind = arguments.choice("kind"), type = arguments.type()](Lowering& lowering, ImageId input) {
    StageBuilder stage(lowering, input, type);
    const NodeId most = stage.number(limit);
    return stage.finish_each(type.value_or(stage.format().type), [&](int channel) {
      const NodeId median = median_by_network(stage, channel, {-1, -1, 3, 3}, {Border::kMirror}, step);
      NodeId excess = stage.apply(Op::kSubtract, {stage.load(channel), median});
      if (kind != kHot) excess = stage.apply(kind == kCold ? Op::kNegate : Op::kAbs, {excess});
      return stage.apply(Op::kSelect, {stage.apply(Op::kLess, {most, excess}), median, stage.load(channel)});
    });
  };
}

}  // namespace

std::vector<Operator> median_operators() {
  using Use = Parameter::Use;
  return {
      {"median", "The median of an n x n window. NaN counts as +infinity.",
       with_window({{"n", Use::kRequired, "odd whole number", "", "The window's side."}}), bind_median, kSmoothing},
      {"hot_pixels", "Replaces each sample that is more than t above the median of its 3 x 3 window by that median.",
       with_type({{"t", Use::kRequired, "number", "", "The largest difference that is left alone."},
                  {"step", Use::kNamed, "whole number", "1", "From one neighbour to the next: 2 for a Bayer mosaic."},
                  {"kind", Use::kNamed, "hot|cold|both", "hot", "Whether to repair samples above, below or both."}}),
       bind_hot_pixels, kSmoothing}};
}

}  // namespace dwell::ops
