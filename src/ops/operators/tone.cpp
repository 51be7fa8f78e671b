// gamma and lut.
#include <algorithm>

#include "base/portable_math.h"
#include "ir/evaluate.h"
#include "ops/stage_builder.h"
#include "ops/white.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;

// A long table stays in the cache better if it is narrow.
SampleType entry_type(const StageBuilder& stage, int64_t entries, SampleType result) {
  return entries > UINT8_MAX + 1 && info(result).bytes <= 2 ? result : stage.float_type();
}

ImageId apply_table(StageBuilder& stage, ImageId table, SampleType type) {
  const bool shared = stage.lowering().format(table).channels == 1;
  return stage.finish_each(
      type, [&](int channel) { return stage.look_up(table, shared ? 0 : channel, stage.load(channel)); });
}

// 8- and 16-bit samples have few enough values to compute each on the host, in f64.
ImageId gamma_by_table(StageBuilder& stage, const Number& exponent, const Number& white, SampleType type) {
  const auto count = static_cast<size_t>(info(stage.format().type).highest) + 1;
  const auto samples = [=](Values values) {
    const double power = exponent(values);
    const double top = white(values);
    std::vector<double> table(count);
    for (size_t v = 0; v < count; ++v)
      table[v] = ir::stored(type, top * math::pow(static_cast<double>(v) / top, power));
    return table;
  };
  const bool literal = exponent.literal() && white.literal();
  const ImageId table = stage.lowering().add_table({entry_type(stage, static_cast<int64_t>(count), type), 1},
                                                   static_cast<int64_t>(count), literal, samples, ir::Range::of(type));
  return apply_table(stage, table, type);
}

Lower bind_gamma(const Arguments& arguments) {
  const Number exponent = Number::of([](double g) { return 1 / g; }, arguments.positive("g"));
  return [exponent, full = White(arguments, "gamma"), type = arguments.type()](Lowering& lowering, ImageId input) {
    StageBuilder stage(lowering, input, type);
    const TypeInfo& from = info(stage.format().type);
    const Number white = full.of(lowering, input);
    if (from.integer && from.bytes <= 2) return gamma_by_table(stage, exponent, white, type.value_or(from.type));
    const NodeId top = stage.number(white);
    const NodeId power = stage.number(exponent);
    return stage.finish_each(type.value_or(from.type), [&](int channel) {
      const NodeId level =
          stage.apply(Op::kDivide, {stage.apply(Op::kMax, {stage.load(channel), stage.constant(0)}), top});
      return stage.apply(Op::kMultiply, {top, stage.apply(Op::kPow, {level, power})});
    });
  };
}

// The input's type, unless that could clip an entry.
SampleType lut_type(const StageBuilder& stage, const Coefficients& table) {
  const TypeInfo& input = info(stage.format().type);
  const auto within = [&](const std::optional<double>& entry) {
    return entry >= input.lowest && entry <= input.highest;
  };
  bool fits = std::all_of(table.literals.begin(), table.literals.end(), within);
  if (table.bound) {
    const TypeInfo& entries = info(stage.lowering().format(stage.lowering().resolve(*table.bound, 0)).type);
    fits = within(entries.lowest) && within(entries.highest);
  }
  return fits || !input.integer ? input.type : stage.float_type();
}

ImageId add_entries(StageBuilder& stage, const Coefficients& table, SampleType type) {
  const auto samples = [compute = table.compute, precision = stage.precision(), type](Values values) {
    std::vector<double> entries = compute(values);
    for (double& entry : entries) entry = ir::stored(type, ir::round_to(precision, entry));
    return entries;
  };
  const PixelFormat format{entry_type(stage, table.size.height, type), static_cast<int>(table.size.width)};
  return stage.lowering().add_table(format, table.size.height, table.literal(), samples, ir::Range::of(type));
}

Lower bind_lut(const Arguments& arguments) {
  const Coefficients entries = arguments.coefficients("table", Arguments::Form::kListOrRows);
  if (entries.size.width > kMaxChannels) {
    lang::fail_at(entries.at,
                  "an entry has {} channels, over the limit of {}; a table for all channels is a flat list, and a "
                  "buffer may have more",
                  entries.size.width, kMaxChannels);
  }
  return [entries, type = arguments.type()](Lowering& lowering, ImageId input) {
    StageBuilder stage(lowering, input, type);
    const SampleType result = type.value_or(lut_type(stage, entries));
    const ImageId table = entries.bound ? lowering.resolve(*entries.bound, input) : add_entries(stage, entries, result);
    const Shape shape = lowering.shape(table);
    const int channels = lowering.image(input).channels();
    if (shape.size.height != 1 || (!shape.is_slice() && !entries.named) ||
        (shape.format.channels != 1 && shape.format.channels != channels)) {
      lang::throw_at(entries.bound ? DWELL_ERROR_SHAPE : DWELL_ERROR_PIPELINE, entries.at,
                     fmt::format("the table is {}, but must be one row, with 1 channel or the input's {}",
                                 to_string(shape), channels));
    }
    return apply_table(stage, table, result);
  };
}

}  // namespace

std::vector<Operator> tone_operators() {
  return {
      {"gamma", "white * pow(max(v, 0) / white, 1 / g).",
       with_type(
           {{"g", Use::kRequired, "number above 0", "", "Above 1 brightens the dark values."}, White::kParameter}),
       bind_gamma, kPointwise},
      {"lut", "The table's entry at v, rounded and clamped to the table's ends.",
       with_type({{"table", Use::kRequired, "list or @buffer", "", "One row, with one channel or the input's count."}}),
       bind_lut, kPointwise},
  };
}

}  // namespace dwell::ops
