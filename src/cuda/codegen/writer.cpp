#include "cuda/codegen/writer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "base/text.h"
#include "cuda/device/layout.h"
#include "ir/evaluate.h"

namespace dwell::cuda {
namespace {

using ir::Node;
using ir::NodeId;
using ir::Op;
using ir::Precision;

std::string channel_of(PixelFormat format, bool mirrored, int channel, std::string_view image, int slot,
                       SampleType as) {
  return fmt::format("Channel<{}, {}, {}{}>{{{}{}}}", info(format.type).name,
                     mirrored ? -format.channels : format.channels, channel,
                     info(as).integer ? fmt::format(", {}", scalar_type(as)) : "", image, slot);
}

std::string shift_argument(const plan::Pass& pass, const ir::Place& place) {
  const std::vector<ir::Place> shifts = pass.shifts();
  return fmt::format("a.shift{}", std::ranges::find(shifts, ir::Place{place.dz, place.border}) - shifts.begin());
}

std::string uniform_expression(const plan::Pass& pass, const Node& node) {
  const std::map<Op, std::string_view> places{
      {Op::kFrame, "slice.t"},     {Op::kPlane, "slice.c"},        {Op::kZ, "slice.z"},
      {Op::kDepth, "slice.depth"}, {Op::kWidth, "a.layout.width"}, {Op::kHeight, "a.layout.height"}};
  const std::string_view type = scalar_type(node.held_as());
  if (node.op == Op::kUniform) return fmt::format("a.uniform{}", node.index);
  if (node.op == Op::kHasSlice) return fmt::format("{}(slice.has({}))", type, shift_argument(pass, node.place));
  if (node.op != Op::kElement) return fmt::format("{}({})", type, places.at(node.op));
  return fmt::format("{}({}, {})", input_channel(pass, node.index, node.channel), node.window.x, node.window.y);
}

std::string stored(const ir::Nodes& nodes, const Node& store, const std::string& operand) {
  std::string value = clamped(nodes, store, operand);
  if (!ir::store_steps(nodes[store.operands[0]].range, store.type).round) return value;
  return rounds_by_bias(store) ? "unbiased(biased(" + value + "))" : "round(" + value + ")";
}

std::string scalar_expression(const plan::Pass& pass, const Node& node) {
  const ir::Nodes& nodes = pass.nodes;
  const ir::OpKind kind = node.traits().kind;
  std::vector<std::string> operands;
  for (const NodeId id : node.operands)
    operands.push_back(scalar(nodes, id, kind == ir::OpKind::kLookUp ? nodes[id].held_as() : node.held_as()));
  switch (kind) {
    case ir::OpKind::kUniform: return uniform_expression(pass, node);
    case ir::OpKind::kPosition:
      if (node.op != Op::kParity) return fmt::format("{}({})", scalar_type(node.held_as()), node.traits().name);
      return fmt::format("y % 2 == 0 ? (x % 2 == 0 ? {} : {}) : (x % 2 == 0 ? {} : {})", operands[0], operands[1],
                         operands[2], operands[3]);
    case ir::OpKind::kLoad: return input_channel(pass, node.index, node.channel, node.held_as()) + "(x, y)";
    case ir::OpKind::kLookUp:
      return fmt::format("{}.{}({})", input_channel(pass, node.index, node.channel, node.held_as()),
                         node.op == Op::kTable ? "look_up" : "gather", join(operands, ", "));
    case ir::OpKind::kArithmetic:
      return node.op == Op::kStore ? stored(nodes, node, operands[0]) : arithmetic(nodes, node, operands);
    case ir::OpKind::kBorder:
    case ir::OpKind::kWindow: break;
  }
  bug("a window is no single number");
}

}  // namespace

std::string_view scalar_type(SampleType type) {
  return type == SampleType::kF32 ? "float" : (type == SampleType::kF64 ? "double" : info(type).name);
}

std::string literal(double value, SampleType type) {
  if (info(type).integer) {
    const auto whole = static_cast<int64_t>(value);
    return type == SampleType::kI32 && whole > INT32_MIN ? std::to_string(whole)
                                                         : fmt::format("{}({})", scalar_type(type), whole);
  }
  if (std::isnan(value)) return fmt::format("math::not_a_number<{}>()", scalar_type(type));
  if (std::isinf(value)) return fmt::format("{}math::infinity<{}>()", value < 0 ? "-" : "", scalar_type(type));
  // The shortest digits that read back as the same number.
  std::string text = type == SampleType::kF32 ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return type == SampleType::kF32 ? text + "f" : text;
}

std::string plus(std::string_view name, int offset) {
  return offset == 0 ? std::string(name) : fmt::format("{} {} {}", name, offset < 0 ? '-' : '+', std::abs(offset));
}

std::string input_channel(const plan::Pass& pass, int slot, int channel, SampleType as) {
  return channel_of(pass.inputs[slot], pass.place_of(slot).map.x.mirrored, channel, "source", slot, as);
}

std::string output_channel(const plan::Pass& pass, int slot, int channel) {
  return channel_of(pass.outputs[slot].format, pass.outputs[slot].mirrored, channel, "result", slot, SampleType::kF32);
}

Division division_of(const ir::Nodes& nodes, const Node& node) {
  if (node.op != Op::kDivide || nodes[node.operands[1]].op != Op::kConstant) return Division::kOther;
  const double b = std::abs(nodes[node.operands[1]].constant());
  if (!(b >= 0x1p-29 && b <= 0x1p29)) return Division::kOther;
  const ir::Range& a = nodes[node.operands[0]].range;
  if (a.finite() && a.step >= 1 / device::kLargestDividend && a.magnitude() <= device::kLargestDividend)
    return Division::kByReciprocal;
  return node.precision == Precision::kF32 ? Division::kChecked : Division::kOther;
}

std::string arithmetic(const ir::Nodes& nodes, const Node& node, std::span<const std::string> operands) {
  const ir::Range& last = nodes[node.operands.back()].range;
  if (node.op == Op::kNarrow) return operands[0];
  if (node.op == Op::kNegate) return "-" + operands[0];
  if (node.op == Op::kAdd) return join(operands, " + ");
  if (node.op == Op::kSubtract) return join(operands, " - ");
  if (node.op == Op::kMultiply) return join(operands, " * ");
  if (const Division division = division_of(nodes, node); division != Division::kOther) {
    const double reciprocal = ir::evaluate(Op::kDivide, node.precision, std::array{1.0, last.low});
    return fmt::format("divide{}({}, {})", division == Division::kChecked ? "_any" : "", join(operands, ", "),
                       literal(reciprocal, node.held_as()));
  }
  if (node.op == Op::kDivide && (last.low > 0 || last.high < 0)) return join(operands, " / ");
  return fmt::format("{}({})", node.traits().name, join(operands, ", "));
}

std::string clamped(const ir::Nodes& nodes, const Node& store, std::string value) {
  const ir::StoreSteps steps = ir::store_steps(nodes[store.operands[0]].range, store.type);
  if (steps.zero_nan) value = "zero_nan(" + value + ")";
  const bool wide = store.held_as() == SampleType::kF64;  // and `greater` gives its second operand for NaN
  if (steps.raise)
    value =
        fmt::format("{}({}, {})", wide ? "greater" : "max", value, literal(info(store.type).lowest, store.held_as()));
  if (steps.lower)
    value =
        fmt::format("{}({}, {})", wide ? "lesser" : "min", value, literal(info(store.type).highest, store.held_as()));
  return value;
}

bool rounds_by_bias(const Node& store) {
  return store.precision == Precision::kF64 || store.range.magnitude() < 0x1p22;
}

std::optional<Conversion> special_conversion(const Node& node, SampleType from, SampleType to) {
  if (from == to || info(from).integer) return std::nullopt;
  if (from == SampleType::kF64 && node.traits().has(ir::OpTraits::kCompares)) return {{"truth", SampleType::kF32}};
  const bool small = from == SampleType::kF32 ? node.range.magnitude() < 0x1p22
                                              : node.range.fits(SampleType::kI32) || to == SampleType::kU32;
  if (info(to).integer && small) return {{"small_integer", SampleType::kI32}};
  return std::nullopt;
}

std::string scalar(const ir::Nodes& nodes, NodeId id, SampleType type) {
  if (nodes[id].op == Op::kConstant) return literal(nodes[id].constant(), type);
  std::string value = fmt::format("v{}", id);
  SampleType own = nodes[id].held_as();
  if (const std::optional<Conversion> step = special_conversion(nodes[id], own, type)) {
    value = fmt::format("{}({})", step->function, value);
    own = step->gives;
  }
  return own == type ? value : fmt::format("as<{}>({})", scalar_type(type), value);
}

void write_scalar(Writer& out, const plan::Pass& pass, NodeId id) {
  const Node& node = pass.nodes[id];
  out.line("const {} v{} = {};", scalar_type(node.held_as()), id, scalar_expression(pass, node));
}

void write_images(Writer& out, const plan::Pass& pass) {
  for (int slot = 0; std::cmp_less(slot, pass.inputs.size()); ++slot) {
    const ir::Place place = pass.place_of(slot);
    out.line("const Image source{0} = slice.{1}(a.in{0}{2});", slot, place.recalled ? "recalled" : "of",
             place.dz == 0 ? "" : ", " + shift_argument(pass, place));
  }
  for (size_t slot = 0; slot < pass.outputs.size(); ++slot) {
    if (!pass.outputs[slot].measure) out.line("const Image result{0} = slice.of(a.out{0});", slot);
  }
}

void write_pixel(Writer& out, const plan::Pass& pass) {
  const bool steps = pass.step != Size{1, 1};
  if (steps) out.open("if (x % {} == 0 && y % {} == 0)", pass.step.width, pass.step.height);
  const std::string position = steps ? fmt::format("x / {}, y / {}", pass.step.width, pass.step.height) : "x, y";
  for (int slot = 0; std::cmp_less(slot, pass.outputs.size()); ++slot) {
    for (int c = 0; !pass.outputs[slot].measure && c < pass.outputs[slot].format.channels; ++c) {
      const NodeId id = pass.outputs[slot].channels[c];
      out.line("{}.write({}, {});", output_channel(pass, slot, c), position,
               scalar(pass.nodes, id, pass.nodes[id].held_as()));
    }
  }
  if (steps) out.close();
}

void write_uniforms(Writer& out, const plan::Pass& pass) {
  for (NodeId id = 0; std::cmp_less(id, pass.nodes.size()); ++id) {
    if (!pass.nodes[id].varying && pass.nodes[id].op != Op::kConstant) write_scalar(out, pass, id);
  }
}

std::string add_tap(const Node& weight, const std::string& weight_text, const std::string& sample,
                    const std::string& sum) {
  if (weight.is_constant(1)) return add_sample(Op::kWindowSum, sample, sum);
  if (weight.is_constant(-1)) return sum.empty() ? "-" + sample : sum + " - " + sample;
  return sum.empty() ? sample + " * " + weight_text : fmt::format("fma({}, {}, {})", sample, weight_text, sum);
}

std::string add_sample(Op op, const std::string& sample, const std::string& result) {
  if (result.empty()) return sample;
  if (op == Op::kWindowSum) return result + " + " + sample;
  return fmt::format("{}({}, {})", op == Op::kWindowMin ? "min" : "max", result, sample);
}

}  // namespace dwell::cuda
