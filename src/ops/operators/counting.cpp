// The measurements that count samples into bins: histogram, percentile and the levels for a threshold.
#include <cmath>

#include "base/portable/bins.h"
#include "ops/measurements.h"
#include "ops/resample.h"
#include "ops/storage_types.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;

constexpr int kUsualBins = 256;
constexpr int kMostBins = 65536;
constexpr Traits kCounts{
    .sees_size = true, .needs_image = true, .gives_row = true, .any_channels = true, .refine = traits_along};
constexpr Traits kPicksLevel{
    .sees_size = true, .measures = true, .keeps_scale = true, .any_channels = true, .refine = traits_along};

bool has_few_values(SampleType type) { return info(type).integer && info(type).bytes <= 2; }
int value_count(SampleType type) { return 1 << (8 * info(type).bytes); }

Lower bind_counting(const Arguments& arguments, std::string_view name, Measurement measurement) {
  const Axes along = measured_axes(arguments);
  const auto refuse = [name, at = arguments.position("axis")] {
    lang::fail_at(at, "{} counts whole slices or volumes, each channel by itself, so its axis must be yx or zyx", name);
  };
  if (!along.has(Axis::kX) || along.has(Axis::kC)) refuse();
  return bind_samples(arguments, [refuse, measurement = std::move(measurement)](const Samples& samples,
                                                                                std::optional<SampleType> type) {
    if (!samples.along.has(Axis::kY) && !samples.lowering.is_signal(samples.image)) refuse();
    return measurement(samples, type);
  });
}

// With a channel of a pixel for each of the samples'. A mask becomes u8.
ImageId for_each_channel(const Samples& samples, ImageId image, bool is_mask) {
  const PixelFormat own = samples.lowering.format(image);
  const PixelFormat wanted{is_mask ? SampleType::kU8 : own.type, static_cast<int>(samples.spots().size())};
  if (own == wanted) return image;
  StageBuilder stage(samples.lowering, image, std::nullopt);
  std::vector<NodeId> channels;
  for (const Spot& spot : samples.spots()) {
    const NodeId value = Samples::read(stage, image, spot);
    channels.push_back(is_mask ? stage.apply(Op::kNotEqual, {value, stage.constant(0)}) : value);
  }
  return stage.finish(std::move(channels), wanted.type);
}

// `primitive` gets the image before its other inputs, and the mask after them.
ImageId add_counting(const Samples& samples, ir::Primitive primitive, SampleType type, int64_t width = 1) {
  Lowering& lowering = samples.lowering;
  auto& method = std::get<ir::Reduce>(primitive.method);
  method.depth = samples.along.has(Axis::kZ) ? samples.length(Axis::kZ) : 1;
  method.masked = samples.mask.has_value();
  const Size size = lowering.size(samples.image);
  if (size.width * size.height > UINT32_MAX / method.depth) {
    lowering.refuse("the image is {}, but at most {} pixels can be measured at once; crop or bin it first",
                    to_string(lowering.shape(samples.image)), UINT32_MAX);
  }
  primitive.inputs.insert(primitive.inputs.begin(), for_each_channel(samples, samples.image, false));
  if (samples.mask) primitive.inputs.push_back(for_each_channel(samples, *samples.mask, true));
  const PixelFormat format{type, lowering.format(primitive.inputs.front()).channels};
  return lowering.add_primitive(std::move(primitive), lowering.blank(format, lowering.sized({width, 1})));
}

Lower bind_percentile(const Arguments& arguments) {
  const Number share = Number::of([](double p) { return p / 100; }, arguments.within("p", 0, 100));
  return bind_counting(arguments, "percentile", [share](const Samples& samples, std::optional<SampleType> type) {
    return add_counting(samples, {ir::Reduce{ir::Reduce::Kind::kPercentile}, {}, {samples.lowering.add_uniform(share)}},
                        type.value_or(samples.picked_type()));
  });
}

// 2x1. A primitive has no room for them as two inputs.
ImageId joined_extremes(const Samples& samples) {
  const std::pair extremes = finite_extremes_of(samples);
  StageBuilder stage(samples.lowering, extremes.first, std::nullopt);
  stage.resize_like(samples.lowering.sized({2, 1}));
  return stage.finish_each(info(samples.type).wider, [&](int channel) {
    return stage.apply(Op::kSelect, {stage.apply(Op::kX, {}), stage.element(extremes.second, 0, 0, channel),
                                     stage.element(extremes.first, 0, 0, channel)});
  });
}

Operator level_operator(std::string_view name, std::string_view summary, ir::Reduce::Kind kind) {
  const bool between_bins = kind == ir::Reduce::Kind::kLi;
  const auto measure = [=](const Samples& samples, std::optional<SampleType> type) {
    const SampleType wider = info(samples.type).wider;
    const bool by_value = has_few_values(wider);
    return add_counting(samples,
                        {ir::Reduce{kind, by_value ? value_count(wider) : (between_bins ? kMostBins : kUsualBins)},
                         by_value ? std::vector<ImageId>{} : std::vector{joined_extremes(samples)}},
                        type.value_or(between_bins ? samples.float_type() : samples.picked_type()));
  };
  return {name, summary, with_samples({}),
          [=](const Arguments& arguments) { return bind_counting(arguments, name, measure); }, kPicksLevel};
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
  return bind_counting(arguments, "histogram", [=](const Samples& samples, std::optional<SampleType> type) {
    Lowering& lowering = samples.lowering;
    const TypeInfo& from = info(samples.type);
    if (!given_range && !has_few_values(from.type))
      lowering.refuse(
          "histogram on {} needs range=, the values that its bins span, as range=[low, high]; samples outside it are "
          "not counted",
          from.name);
    const int bins = given_bins ? *given_bins : (given_range ? kUsualBins : value_count(from.type));
    const Span range = given_range.value_or(Span{Number(from.lowest), Number(from.highest + 1)});
    const std::vector ends{lowering.add_uniform(range.low), lowering.add_uniform(range.high)};
    const ir::Reduce method{ir::Reduce::Kind::kHistogram, bins};
    return as_type(lowering, add_counting(samples, {method, {}, ends}, SampleType::kU32, bins), type);
  });
}

}  // namespace

std::vector<Operator> counting_operators() {
  return {
      {"percentile", "Each channel's least sample that p percent of its samples do not exceed.",
       with_samples({{"p", Use::kRequired, "number from 0 to 100", "", "50 gives the median."}}), bind_percentile,
       kPicksLevel},
      level_operator("otsu", "The level for threshold that best parts each channel into two classes.",
                     ir::Reduce::Kind::kOtsu),
      level_operator("yen", "Yen's level for threshold, of the greatest correlation.", ir::Reduce::Kind::kYen),
      level_operator("triangle", "The level for threshold at the knee of the histogram's longer tail.",
                     ir::Reduce::Kind::kTriangle),
      level_operator("li", "Li's level for threshold, of the least cross entropy, as float.", ir::Reduce::Kind::kLi),
      {"histogram", "A row of u32: how many of each channel's samples lie in each of some equal bins.",
       with_samples(
           {{"bins", Use::kNamed, "whole number", "256 with range=, else one for each value", "How many bins."},
            {"range", Use::kNamed, "[low, high]", "all values of an 8- or 16-bit type",
             "What the bins span. Samples outside it are not counted."}}),
       bind_histogram, kCounts},
  };
}

}  // namespace dwell::ops
