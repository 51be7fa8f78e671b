#include "ir/node.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace dwell::ir {

std::vector<Tap> taps_of(const Nodes& nodes, const Node& node) {
  std::vector<Tap> taps;
  const Window& window = node.window;
  for (int i = 0; i < window.area(); ++i) {
    const NodeId weight = node.op == Op::kTaps ? node.operands[1 + i] : -1;
    if (weight >= 0 && nodes[weight].is_constant(0)) continue;
    taps.push_back({window.x + i % window.width, window.y + i / window.width, weight});
  }
  return taps;
}

void Reach::include(const Reach& other) {
  *this = {std::max(left, other.left), std::max(right, other.right), std::max(up, other.up),
           std::max(down, other.down), std::max(front, other.front), std::max(back, other.back)};
}

Reach Reach::operator+(const Reach& other) const {
  return {left + other.left, right + other.right, up + other.up,
          down + other.down, front + other.front, back + other.back};
}

Reach reach_of(const Nodes& nodes) {
  std::vector<Reach> reaches;
  Reach furthest;
  for (const Node& node : nodes) {
    Reach reach{.front = std::max(-node.place.dz, 0), .back = std::max(node.place.dz, 0)};
    for (const NodeId operand : node.operands) {
      if (operand != node.start()) reach.include(reaches[operand]);
    }
    if (node.reads_window()) {
      Reach own;
      own.include({-node.window.x, node.window.last_x(), -node.window.y, node.window.last_y()});
      reach = reach + own;
    }
    if (node.start()) reach.include(reaches[*node.start()]);
    reaches.push_back(reach);
    furthest.include(reach);
  }
  return furthest;
}

StoreSteps store_steps(const Range& operand, SampleType type) {
  const TypeInfo& about = info(type);
  return {.zero_nan = operand.nan && about.lowest < 0,
          .raise = operand.nan || operand.low <= about.lowest - 0.5,
          .lower = operand.high >= about.highest + 0.5,
          .round = operand.step < 1};
}

std::string to_string(const IndexMap& map) {
  const auto along = [](const AxisMap& axis, char name) {
    return fmt::format("{}{}{}{}", axis.mirrored ? "-" : "", axis.step == 1 ? "" : std::to_string(axis.step), name,
                       axis.phase == 0 ? "" : fmt::format(" + {}", axis.phase));
  };
  return fmt::format("({}, {})", along(map.x, 'x'), along(map.y, 'y'));
}

std::string to_string(const Nodes& nodes, std::string_view image) {
  constexpr std::array<std::string_view, 5> kBorders{"clamp", "mirror", "symmetric", "wrap", "constant"};
  std::string text;
  for (size_t id = 0; id < nodes.size(); ++id) {
    const Node& node = nodes[id];
    if (node.op == Op::kConstant) continue;
    std::string line = fmt::format("v{} = {} {}", id, info(node.held_as()).name, node.traits().name);
    for (const NodeId operand : node.operands) {
      const bool constant = nodes[operand].op == Op::kConstant;
      line += constant ? fmt::format(" {:g}", nodes[operand].constant()) : fmt::format(" v{}", operand);
    }
    if (node.reads_image()) line += fmt::format(" {}{}[{}]", image, node.index, node.channel);
    if (node.place.dz != 0) line += fmt::format(" z{:+}", node.place.dz);
    if (!node.place.map.is_identity()) line += " " + to_string(node.place.map);
    if (node.op == Op::kUniform) line += fmt::format(" {}", node.index);
    if (node.op == Op::kExtend) line += fmt::format(" {}", kBorders[static_cast<size_t>(node.border)]);
    if (node.op == Op::kStore) line += fmt::format(" {}", info(node.type).name);
    if (node.reads_window()) line += fmt::format(" {}x{}", node.window.width, node.window.height);
    if (node.reads_window() || node.op == Op::kElement)
      line += fmt::format(" at ({}, {})", node.window.x, node.window.y);
    if (node.range.finite()) line = fmt::format("{:<56} # {:g} to {:g}", line, node.range.low, node.range.high);
    text += line + "\n";
  }
  return text;
}

}  // namespace dwell::ir
