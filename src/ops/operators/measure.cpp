// The operators that measure a whole image, and normalize, which applies a measurement.
#include <cmath>

#include "base/portable/bins.h"
#include "ops/advice.h"
#include "ops/measurements.h"
#include "ops/stage_builder.h"
#include "ops/storage_types.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;
using Kind = ir::Reduce::Kind;

constexpr int kUsualBins = 256;
constexpr int kMostBins = 65536;
constexpr Traits kSeesAll{.sees_size = true, .needs_image = true, .any_channels = true};
constexpr Traits kCounts{.sees_size = true, .needs_image = true, .gives_row = true, .any_channels = true};
constexpr Traits kMeasures{.sees_size = true, .measures = true, .any_channels = true};
constexpr Traits kFindsLevel{.sees_size = true, .measures = true, .keeps_scale = true, .any_channels = true};

bool has_few_values(SampleType type) { return info(type).integer && info(type).bytes <= 2; }
int value_count(SampleType type) { return 1 << (8 * info(type).bytes); }

using Fold = ir::Measure::Kind;

SampleType own_type(Fold kind, SampleType input) {
  if (kind == Fold::kLeast || kind == Fold::kGreatest) return input;
  return kind == Fold::kSum ? SampleType::kF64 : ir::float_type(ir::precision_of(input));
}

Operator statistic(std::string_view name, std::string_view summary, Fold kind, const Traits& traits) {
  const auto bind = [kind](const Arguments& arguments) -> Lower {
    return [kind, type = arguments.type()](Lowering& lowering, ImageId input) {
      const SampleType own = lowering.format(input).type;
      const ImageId result = measure_each(lowering, input, {kind}, type.value_or(own_type(kind, own)));
      if (kind == Fold::kSum && own == SampleType::kI64) {
        require_within(lowering, result, {1 - kLargestExact, kLargestExact - 1}, result,
                       "the i64 samples add up to 2^53 or more, from where f64 is not exact; convert(f64) first to "
                       "have the sum rounded");
      }
      return result;
    };
  };
  return {name, summary, with_type({}), bind, traits};
}

Lower bind_count(const Arguments& arguments) {
  return [type = arguments.type()](Lowering& lowering, ImageId input) {
    StageBuilder stage(lowering, input, std::nullopt);
    std::vector<NodeId> flags(stage.format().channels);
    for (int channel = 0; channel < stage.format().channels; ++channel)
      flags[channel] = stage.apply(Op::kNotEqual, {stage.load(channel), stage.constant(0)});
    return stage.finish_measure({Fold::kSum}, std::move(flags), {}, type.value_or(SampleType::kU32));
  };
}

Lower bind_centroid(const Arguments& arguments) {
  return [type = arguments.type()](Lowering& lowering, ImageId input) {
    const PixelFormat format = lowering.format(input);
    if (format.channels != 1) {
      lowering.refuse("centroid needs 1 channel, but its input has {}; say what a pixel weighs, as in {}",
                      format.channels, all_channels(format.channels, " + "));
    }
    StageBuilder stage(lowering, input, std::nullopt);
    // The bound changes no position, but proves that narrower sums are exact.
    const auto position = [&](Op axis, int64_t side) {
      if (side > kLongestExactSide) return stage.apply_in(ir::Precision::kF64, axis, {});
      return stage.apply_in(ir::Precision::kF32, Op::kMin,
                            {stage.apply_in(ir::Precision::kF32, axis, {}), stage.constant(kLongestExactSide - 1)});
    };
    return stage.finish_measure({Fold::kMoment}, {stage.load(0), stage.load(0)},
                                {position(Op::kX, stage.size().width), position(Op::kY, stage.size().height)},
                                type.value_or(own_type(Fold::kMoment, format.type)));
  };
}

Lower bind_percentile(const Arguments& arguments) {
  const Number share = Number::of([](double p) { return p / 100; }, arguments.within("p", 0, 100));
  return [share, type = arguments.type()](Lowering& lowering, ImageId input) {
    const PixelFormat format = lowering.format(input);
    return add_measurement(lowering, {ir::Reduce{Kind::kPercentile}, {input}, {lowering.add_uniform(share)}},
                           {type.value_or(format.type), format.channels});
  };
}

Lower bind_otsu(const Arguments& arguments) {
  return [type = arguments.type()](Lowering& lowering, ImageId input) {
    const PixelFormat format = lowering.format(input);
    const PixelFormat result{type.value_or(format.type), format.channels};
    input = widened(lowering, input);
    if (const SampleType wider = lowering.format(input).type; has_few_values(wider))
      return add_measurement(lowering, {ir::Reduce{Kind::kOtsu, value_count(wider)}, {input}}, result);
    return add_measurement(lowering, {ir::Reduce{Kind::kOtsu, kUsualBins}, {input, extremes_of(lowering, input)}},
                           result);
  };
}

struct Span {
  Number low;
  Number high;
};

// A $value is checked each time that `high` is evaluated.
Span range_for(const Arguments& arguments, int bins) {
  const Term list = arguments.term("range");
  const auto is_number = [](const Term& term) { return term.kind == Term::Kind::kNumber; };
  if (list.kind != Term::Kind::kList || list.operands.size() != 2 || !std::ranges::all_of(list.operands, is_number))
    lang::fail_at(list.at, "histogram's range must be [low, high], each a number or a $value");
  const Span ends{list.operands[0].number, list.operands[1].number};
  const dwell_status status = ends.low.literal() && ends.high.literal() ? DWELL_ERROR_PIPELINE : DWELL_ERROR_ARGUMENT;
  const auto check = [status, bins, at = list.at](double low, double high) {
    if (measure::Bins::between(low, high, bins).distinct()) return high;
    const std::string demand = low < high && std::isfinite(high - low)
                                   ? fmt::format("wide enough for f64 to tell {} bins apart", bins)
                                   : "finite, with low below high";
    lang::throw_at(status, at, fmt::format("histogram's range is [{}, {}], but must be {}", low, high, demand));
  };
  const Number high = Number::of(check, ends.low, ends.high);
  arguments.check_when_set(high);
  for (const Term& end : list.operands) arguments.finite_when_set("range", end);
  return {ends.low, high};
}

Lower bind_histogram(const Arguments& arguments) {
  std::optional<int> given_bins;
  std::optional<Span> given_range;
  if (arguments.given("bins")) given_bins = arguments.whole("bins", 1, kMostBins);
  if (arguments.given("range")) given_range = range_for(arguments, given_bins.value_or(kUsualBins));
  return [given_bins, given_range, type = arguments.type()](Lowering& lowering, ImageId input) {
    const PixelFormat format = lowering.format(input);
    const TypeInfo& from = info(format.type);
    if (!given_range && !has_few_values(from.type))
      lowering.refuse(
          "histogram on {} needs range=, the values that its bins span, as range=[low, high]; samples outside it are "
          "not counted",
          from.name);
    const int bins = given_bins ? *given_bins : (given_range ? kUsualBins : value_count(from.type));
    const Span range = given_range.value_or(Span{Number(from.lowest), Number(from.highest + 1)});
    const std::vector ends{lowering.add_uniform(range.low), lowering.add_uniform(range.high)};
    const ImageId counts = add_measurement(lowering, {ir::Reduce{Kind::kHistogram, bins}, {input}, ends},
                                           {SampleType::kU32, format.channels}, bins);
    return type.value_or(SampleType::kU32) == SampleType::kU32 ? counts : copy_stage(lowering, counts, type);
  };
}

// One image of extremes for all the planes of another.
ImageId over_all_planes(Lowering& lowering, ImageId extremes) {
  constexpr int kPlanesAtOnce = 32;
  const int planes = lowering.image(extremes).channels();
  std::optional<ImageId> so_far;
  for (int first = 0; first < planes; first += kPlanesAtOnce) {
    StageBuilder stage(lowering, extremes, std::nullopt);
    stage.mix_channels();
    NodeId least = so_far ? stage.load(*so_far, 0) : stage.load_channel(extremes, 0);
    NodeId greatest = least;
    for (int plane = first; plane < std::min(first + kPlanesAtOnce, planes); ++plane) {
      least = stage.apply(Op::kMin, {least, stage.load_channel(extremes, plane)});
      greatest = stage.apply(Op::kMax, {greatest, stage.load_channel(extremes, plane)});
    }
    so_far = stage.finish({stage.apply(Op::kSelect, {stage.apply(Op::kX, {}), greatest, least})}, stage.format().type);
  }
  return *so_far;
}

ImageId stretch(Lowering& lowering, ImageId input, std::optional<SampleType> type, const Span& to) {
  ImageId extremes = extremes_of(lowering, input);
  if (lowering.stack(input).planes > 1) extremes = over_all_planes(lowering, extremes);
  StageBuilder stage(lowering, input, type);
  NodeId least = stage.element(extremes, 0, 0, 0);
  NodeId greatest = stage.element(extremes, 1, 0, 0);
  for (int channel = 1; channel < stage.format().channels; ++channel) {
    least = stage.apply(Op::kMin, {least, stage.element(extremes, 0, 0, channel)});
    greatest = stage.apply(Op::kMax, {greatest, stage.element(extremes, 1, 0, channel)});
  }
  const NodeId spread = stage.apply(Op::kSubtract, {greatest, least});
  const NodeId divisor = stage.apply(Op::kSelect, {spread, spread, stage.constant(1)});
  const NodeId start = stage.number(to.low);
  const NodeId length = stage.number(Number::of(std::minus{}, to.high, to.low));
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
  const Span to{end("low", result.integer ? result.lowest : 0), end("high", result.integer ? result.highest : 1)};
  return [type, to](Lowering& lowering, ImageId input) {
    const ImageId stretched = stretch(lowering, input, type, to);
    const auto range_of = [](const Number& n) { return n.literal() ? ir::Range::exactly(*n.literal()) : ir::Range{}; };
    ir::Range range = hull(range_of(to.low), range_of(to.high));
    range.step = 0;
    lowering.origins().set(stretched, {Origin::Source::kLevels, range});
    return stretched;
  };
}

}  // namespace

std::vector<Operator> measure_operators() {
  return {
      statistic("minimum", "1x1: each channel's least sample.", Fold::kLeast, kFindsLevel),
      statistic("maximum", "1x1: each channel's greatest sample.", Fold::kGreatest, kFindsLevel),
      statistic("sum", "1x1: each channel's sum, as f64.", Fold::kSum, kMeasures),
      statistic("mean", "1x1: each channel's mean, as float.", Fold::kMean, kFindsLevel),
      statistic("std", "1x1: each channel's standard deviation (the population's), as float.", Fold::kDeviation,
                {.sees_size = true, .needs_image = true, .measures = true, .keeps_scale = true, .any_channels = true}),
      {"count", "1x1: how many of each channel's samples are not zero, as u32.", with_type({}), bind_count, kMeasures},
      {"centroid",
       "1x1 with 2 channels: the x and y of a one-channel image's centre of mass, as float.",
       with_type({}),
       bind_centroid,
       {.sees_size = true, .needs_image = true, .measures = true, .columns = "x\ty"}},
      {"percentile", "1x1: each channel's least sample that p percent of its samples do not exceed.",
       with_type({{"p", Use::kRequired, "number from 0 to 100", "", "50 gives the median."}}), bind_percentile,
       kFindsLevel},
      {"otsu", "1x1: the level for threshold that best parts each channel into two classes.", with_type({}), bind_otsu,
       kFindsLevel},
      {"histogram", "A row of u32: how many of each channel's samples lie in each of some equal bins.",
       with_type({{"bins", Use::kNamed, "whole number", "256 with range=, else one for each value", "How many bins."},
                  {"range", Use::kNamed, "[low, high]", "all values of an 8- or 16-bit type",
                   "What the bins span. Samples outside it are not counted."}}),
       bind_histogram, kCounts},
      {"normalize", "Stretches the frame's own minimum and maximum, over all channels, to low and high, as float.",
       with_type(
           {{"low", Use::kNamed, "number", "0, or an integer type's lowest value", "What the minimum becomes."},
            {"high", Use::kNamed, "number", "1, or an integer type's highest value", "What the maximum becomes."}}),
       bind_normalize, kSeesAll},
  };
}

}  // namespace dwell::ops
