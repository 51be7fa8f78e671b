// Extremes, sums and what follows from them; and normalize, which applies a measurement.
#include <cmath>

#include "ops/measurements.h"
#include "ops/resample.h"
#include "ops/storage_types.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;

constexpr Traits kMeasures{.sees_size = true, .measures = true, .any_channels = true, .refine = traits_along};
constexpr Traits kFindsLevel{
    .sees_size = true, .measures = true, .keeps_scale = true, .any_channels = true, .refine = traits_along};

Operator statistic(std::string_view name, std::string_view summary, const Measurement& measurement,
                   const Traits& traits) {
  return {name, summary, with_samples({}),
          [measurement](const Arguments& arguments) { return bind_samples(arguments, measurement); }, traits};
}

template <Op kOp>
ImageId extreme_sample(const Samples& samples, std::optional<SampleType> type) {
  return extreme_of(samples, kOp, type.value_or(samples.picked_type()), samples.values(NAN));
}

ImageId sum_samples(const Samples& samples, std::optional<SampleType> type) {
  const SampleType result = type.value_or(SampleType::kF64);
  if (samples.type != SampleType::kI64) return sum_of(samples, result, samples.values(0));
  std::vector terms{samples.values(0)};
  // Where partial sums are rounded, those of the magnitudes bound them.
  if (!samples.is_one_measure()) {
    terms.emplace_back(
        [&](StageBuilder& stage, const Spot& spot) { return stage.apply(Op::kAbs, {samples.values(0)(stage, spot)}); });
  }
  const std::vector<ImageId> sums = sums_of(samples, terms);
  require_within(samples.lowering, sums.back(), {1 - kLargestExact, kLargestExact - 1}, sums.front(),
                 "the i64 samples add up to 2^53 or more, from where f64 is not exact; convert(f64) first to have the "
                 "sum rounded");
  return as_type(samples.lowering, sums.front(), result);
}

ImageId count_samples(const Samples& samples, std::optional<SampleType> type) {
  return sum_of(samples, type.value_or(SampleType::kU32), [&](StageBuilder& stage, const Spot& spot) {
    return stage.apply(Op::kNotEqual, {samples.values(0)(stage, spot), stage.constant(0)});
  });
}

ImageId stretch(Lowering& lowering, ImageId input, std::optional<SampleType> type, const Number& low,
                const Number& high) {
  const std::pair extremes = finite_extremes_of({lowering, input, Axes("xyc")});
  StageBuilder stage(lowering, input, type);
  const NodeId least = stage.element(extremes.first, 0, 0, 0);
  const NodeId spread = stage.apply(Op::kSubtract, {stage.element(extremes.second, 0, 0, 0), least});
  const NodeId divisor = stage.apply(Op::kSelect, {spread, spread, stage.constant(1)});
  const NodeId start = stage.number(low);
  const NodeId length = stage.number(Number::of(std::minus{}, high, low));
  return stage.finish_each(type.value_or(stage.float_type()), [&](int channel) {
    const NodeId share = stage.apply(Op::kDivide, {stage.apply(Op::kSubtract, {stage.load(channel), least}), divisor});
    return stage.apply(Op::kAdd, {stage.apply(Op::kMultiply, {share, length}), start});
  });
}

Lower bind_normalize(const Arguments& arguments) {
  const std::optional<SampleType> type = arguments.type();
  const TypeInfo& result = info(type.value_or(SampleType::kF32));
  const auto end = [&](std::string_view name, double fallback) {
    const auto is_finite = [](double value) { return std::isfinite(value); };
    return arguments.given(name) ? arguments.checked(name, is_finite, "finite") : Number(fallback);
  };
  const Number low = end("low", result.integer ? result.lowest : 0);
  const Number high = end("high", result.integer ? result.highest : 1);
  return [type, low, high](Lowering& lowering, ImageId input) {
    const ImageId stretched = stretch(lowering, input, type, low, high);
    const auto range_of = [](const Number& n) { return n.literal() ? ir::Range::exactly(*n.literal()) : ir::Range{}; };
    ir::Range range = hull(range_of(low), range_of(high));
    range.step = 0;
    lowering.origins().set(stretched, {Origin::Source::kLevels, range});
    return stretched;
  };
}

}  // namespace

std::vector<Operator> measure_operators() {
  Traits deviation = kFindsLevel;
  deviation.needs_image = true;
  return {
      statistic("minimum", "Each channel's least sample.", extreme_sample<Op::kMin>, kFindsLevel),
      statistic("maximum", "Each channel's greatest sample.", extreme_sample<Op::kMax>, kFindsLevel),
      statistic("sum", "Each channel's sum, as f64.", sum_samples, kMeasures),
      statistic("mean", "Each channel's mean, as float.", mean_of, kFindsLevel),
      statistic("std", "Each channel's standard deviation (the population's), as float.", deviation_of, deviation),
      statistic("count", "How many of each channel's samples are not zero, as u32.", count_samples, kMeasures),
      {"normalize",
       "Stretches the frame's own minimum and maximum, over all channels, to low and high, as float.",
       with_type(
           {{"low", Use::kNamed, "number", "0, or an integer type's lowest value", "What the minimum becomes."},
            {"high", Use::kNamed, "number", "1, or an integer type's highest value", "What the maximum becomes."}}),
       bind_normalize,
       {.sees_size = true, .needs_image = true, .any_channels = true}},
  };
}

}  // namespace dwell::ops
