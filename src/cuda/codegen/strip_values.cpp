#include "cuda/codegen/strip_values.h"

#include <algorithm>

#include "base/text.h"
#include "ir/builder.h"

namespace dwell::cuda {
namespace {

using ir::Node;
using ir::NodeId;
using ir::Op;

}  // namespace

std::string_view type_name(SampleType form) {
  if (form == SampleType::kU8) return "Masks";
  if (form == SampleType::kU16) return "Shorts";
  if (info(form).integer) return form == SampleType::kI32 ? "Ints" : (form == SampleType::kU32 ? "Words" : "Longs");
  return form == SampleType::kF16 ? "Halves" : (form == SampleType::kF32 ? "Floats" : "Doubles");
}

std::string pixels_type(PixelFormat format, int64_t pixels, bool mirrored) {
  return fmt::format("Pixels<{}, {}, {}{}>", info(format.type).name, format.channels, pixels, mirrored ? ", true" : "");
}

std::string StripValues::name(NodeId id, int lag) const {
  if (plan_.lags.by_column[id]) return fmt::format("v{}", id);
  const size_t place = plan_.lags.serving(id, lag);
  const int age = lag - plan_.lags.instances[id][place].lag;
  return fmt::format("v{}{}{}", id, std::string(place, 'a'), age == 0 ? "" : fmt::format("_{}", age));
}

SampleType StripValues::form_of(NodeId operand) const { return plan_.forms[see_through(nodes_, operand).node]; }

bool StripValues::is_newest(NodeId id, int lag) const {
  return plan_.lags.instances[id][plan_.lags.serving(id, lag)].lag == lag;
}

bool StripValues::keeps_last_row(NodeId id) const { return plan_.borders && plan_.borders->read_below.contains(id); }

int StripValues::output_lag() const { return static_cast<int>(plan_.lags.reach.down); }

std::string StripValues::define(std::string variable, const std::string& expression, Writer* place) {
  if (defined_.insert(variable).second)
    (place != nullptr ? place : current_)->line("const auto {} = {};", variable, expression);
  return variable;
}

std::string StripValues::value(NodeId operand, int lag, SampleType form, int dx) {
  const Offset source = see_through(nodes_, operand);
  converted_to_.insert(form);
  if (!nodes_[source.node].varying) {
    const std::string number = scalar(nodes_, source.node, unpacked(form));
    return nodes_[operand].varying ? fmt::format("{}({})", type_name(form), number) : number;
  }
  lag -= source.dy;
  dx += source.dx;
  std::string row = in_form(source.node, lag, form);
  if (dx == 0) return row;
  auto& [left, right] = widths_[Row{source.node, lag, form}];
  left = std::max(left, -dx);
  right = std::max(right, dx);
  return fmt::format(
      "{}.at<{}>()",
      define(row + "_wide", fmt::format("widen<{}, {}>({}{})", left, right, row, plan_.borders ? ", strip" : "")), dx);
}

std::string StripValues::as_lanes(NodeId operand, int lag, SampleType form) {
  const std::string text = value(operand, lag, form);
  return nodes_[operand].varying ? text : fmt::format("{}({})", type_name(form), text);
}

std::string StripValues::biased_value(NodeId operand, int lag, SampleType form) {
  const std::optional<std::string> ready = step_of_store(operand, lag, "biased");
  return ready && form_of(operand) == form ? *ready : fmt::format("biased({})", as_lanes(operand, lag, form));
}

std::string StripValues::unrounded(NodeId operand, int lag) {
  const std::optional<std::string> ready = step_of_store(operand, lag, "unrounded");
  return ready ? *ready : as_lanes(operand, lag, SampleType::kF32);
}

std::optional<std::string> StripValues::step_of_store(NodeId operand, int lag, std::string_view step) const {
  const Offset source = see_through(nodes_, operand);
  if (!nodes_[source.node].varying || source.dx != 0 || keeps_last_row(source.node)) return std::nullopt;
  std::string variable = fmt::format("{}_{}", name(source.node, lag - source.dy), step);
  return defined_.contains(variable) ? std::optional(std::move(variable)) : std::nullopt;
}

std::string StripValues::loaded(const Node& load, int lag, SampleType form) {
  std::string as = info(form).integer ? fmt::format("<{}>", scalar_type(form)) : "";
  if (is_packed(form)) as = "_" + lower_case(type_name(form));
  return fmt::format("{}[row].channel{}({})", read(load.index, lag), as, load.channel);
}

// Integer samples are taken from their words again, which costs less than a conversion.
std::string StripValues::in_form(NodeId id, int lag, SampleType form) {
  const Node& node = nodes_[id];
  std::string row = name(id, lag);
  SampleType own = plan_.forms[id];
  if (own == form) return row;
  const std::string wanted = row + "_" + lower_case(type_name(form));
  if (node.op == Op::kLoad && is_newest(id, lag) && !keeps_last_row(id)) {
    const SampleType stored = pass_.inputs[node.index].type;
    if (info(stored).integer && (info(unpacked(form)).integer || form == ir::float_type(ir::precision_of(stored))))
      return define(wanted, loaded(node, lag, form));
  }
  if (is_packed(own)) row += ".floats()";
  own = unpacked(own);
  if (const std::optional<Conversion> step = special_conversion(node, own, unpacked(form))) {
    row = fmt::format("{}({})", step->function, row);
    own = step->gives;
  }
  if (own != form) row = fmt::format("{}({})", type_name(form), row);
  return define(wanted, row, plan_.lags.by_column[id] ? &state_ : nullptr);
}

std::string StripValues::read(int input, int lag) {
  std::string rows = fmt::format("in{}_lag{}", input, lag);
  if (defined_.insert(rows).second) {
    reads_.line("{} {}[{}];", pixels_type(pass_.inputs[input], plan_.pixels, pass_.place_of(input).map.x.mirrored),
                rows, plan_.batch_rows);
    reads_.line("strip.read({}, source{}, {});", rows, input, plus("t", -lag));
    if (plan_.prefetches) {
      reads_.line("strip.expect({}, source{}, {}, {});", rows, input, plus("t", plan_.batch_rows - lag),
                  plus("strip.y1", output_lag() - lag));
    }
  }
  return rows;
}

}  // namespace dwell::cuda
