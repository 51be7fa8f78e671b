#include "ops/measurements.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ops/chain.h"
#include "ops/resample.h"

namespace dwell::ops {
namespace {

using MeasureKind = ir::Measure::Kind;

NodeId in_f64(StageBuilder& stage, Op op, NodeId a, NodeId b) {
  return stage.apply_in(ir::Precision::kF64, op, {a, b});
}

std::vector<ImageId> chained_sums(const Samples& samples, const std::vector<TermAt>& terms) {
  const Link link = [&](StageBuilder& stage, std::span<const Spot> spots, std::vector<NodeId> sums) {
    sums.resize(terms.size(), stage.constant(0));
    for (size_t i = 0; i < terms.size(); ++i) {
      std::vector<NodeId> own;
      for (const Spot& spot : spots) own.push_back(terms[i](stage, spot));
      // Sums of small integers are exact in any order, and in f32 while they leave out the total so far.
      const ir::Range range = stage.range(own.front());
      own.insert(range.whole() && range.fits(ir::kSingle) ? own.end() : own.begin(), sums[i]);
      sums[i] = stage.constant(0);
      for (const NodeId term : own) sums[i] = in_f64(stage, Op::kAdd, sums[i], term);
    }
    return sums;
  };
  return chain(samples, std::vector(terms.size(), SampleType::kF64), link);
}

// What `formula` makes of the number of samples, and then of the sums of `terms`.
ImageId from_sums(const Samples& samples, std::vector<TermAt> terms, SampleType type,
                  const std::function<NodeId(StageBuilder&, NodeId, const std::vector<NodeId>&)>& formula) {
  if (samples.mask) terms.push_back(samples.ones());
  const std::vector<ImageId> sums = sums_of(samples, terms);
  double count = 1;
  for (const Axis axis : samples.along) count *= static_cast<double>(samples.length(axis));
  StageBuilder stage(samples.lowering, sums.front(), ir::Precision::kF64);
  return stage.finish_each(type, [&](int channel) {
    std::vector<NodeId> own;
    own.reserve(sums.size());
    for (const ImageId sum : sums) own.push_back(stage.load(sum, channel));
    return formula(stage, samples.mask ? own.back() : stage.uniform(count), own);
  });
}

}  // namespace

ImageId measure_each(const Samples& samples, MeasureKind kind, SampleType type, const TermAt& value,
                     const TermAt& second) {
  StageBuilder stage(samples.lowering, samples.image, std::nullopt);
  std::vector<NodeId> values;
  std::vector<NodeId> seconds;
  for (const Spot& spot : samples.spots()) {
    values.push_back(value(stage, spot));
    if (second) seconds.push_back(second(stage, spot));
  }
  return stage.finish_measure(samples.measure(kind), std::move(values), std::move(seconds), type);
}

// Channels come first, as that fuses into the measuring pass.
ImageId extreme_of(const Samples& samples, Op op, SampleType type, const TermAt& term) {
  if (samples.ends_pass() && (samples.is_one_measure() || samples.channels() == 1))
    return measure_each(samples, op == Op::kMin ? MeasureKind::kLeast : MeasureKind::kGreatest, type, term);
  const Link link = [&](StageBuilder& stage, std::span<const Spot> spots, std::vector<NodeId> best) {
    for (const Spot& spot : spots) {
      const NodeId own = term(stage, spot);
      best = {best.empty() ? own : stage.apply(op, {best.front(), own})};
    }
    return best;
  };
  Samples first = samples;
  if (samples.ends_pass()) first.along = Axes("c");
  const ImageId chained = chain(first, {samples.float_type()}, link).front();
  if (!samples.ends_pass()) return as_type(samples.lowering, chained, type);
  const Samples rest(samples.lowering, chained, samples.along);
  return extreme_of(rest, op, type, rest.values(0));
}

// Channels come last, so that each has its exact sum.
std::vector<ImageId> sums_of(const Samples& samples, const std::vector<TermAt>& terms) {
  if (!samples.ends_pass()) return chained_sums(samples, terms);
  std::vector<ImageId> sums;
  std::vector<TermAt> of_channel;
  for (const TermAt& term : terms) {
    sums.push_back(measure_each(samples, MeasureKind::kSum, SampleType::kF64, term));
    of_channel.emplace_back(
        [sum = sums.back()](StageBuilder& stage, const Spot& spot) { return Samples::read(stage, sum, spot); });
  }
  return samples.is_one_measure() ? sums : chained_sums({samples.lowering, sums.front(), Axes("c")}, of_channel);
}

ImageId sum_of(const Samples& samples, SampleType type, const TermAt& term) {
  if (samples.is_one_measure()) return measure_each(samples, MeasureKind::kSum, type, term);
  return as_type(samples.lowering, sums_of(samples, {term}).front(), type);
}

ImageId mean_of(const Samples& samples, std::optional<SampleType> type) {
  const SampleType result = type.value_or(samples.float_type());
  if (samples.is_one_measure())
    return measure_each(samples, MeasureKind::kMean, result, samples.values(0),
                        samples.mask ? samples.ones() : nullptr);
  return from_sums(samples, {samples.values(0)}, result,
                   [](StageBuilder& stage, NodeId count, const std::vector<NodeId>& sums) {
                     return stage.apply(Op::kDivide, {sums[0], count});
                   });
}

ImageId deviation_of(const Samples& samples, std::optional<SampleType> type) {
  const SampleType result = type.value_or(samples.float_type());
  if (samples.is_one_measure()) {
    return measure_each(samples, MeasureKind::kDeviation, result, samples.values(0),
                        samples.mask ? samples.ones() : nullptr);
  }
  // These sums are rounded, so they must not be much larger than the spread.
  const SampleType own = info(samples.type).only_for_storing() ? samples.float_type() : samples.picked_type();
  const ImageId greatest = extreme_of(samples, Op::kMax, own, samples.values(NAN));
  const TermAt distance = [&](StageBuilder& stage, const Spot& spot) {
    const NodeId sample = Samples::read(stage, samples.image, spot);
    return samples.masked(stage, spot, in_f64(stage, Op::kSubtract, sample, Samples::read(stage, greatest, spot)), 0);
  };
  const TermAt square = [&](StageBuilder& stage, const Spot& spot) {
    return in_f64(stage, Op::kMultiply, distance(stage, spot), distance(stage, spot));
  };
  return from_sums(samples, {distance, square}, result,
                   [](StageBuilder& stage, NodeId count, const std::vector<NodeId>& sums) {
                     const NodeId spread = stage.apply(Op::kSubtract, {stage.apply(Op::kMultiply, {count, sums[1]}),
                                                                       stage.apply(Op::kMultiply, {sums[0], sums[0]})});
                     return stage.apply(Op::kDivide, {stage.apply(Op::kSqrt, {spread}), count});
                   });
}

std::pair<ImageId, ImageId> finite_extremes_of(const Samples& samples) {
  const TermAt finite = [&](StageBuilder& stage, const Spot& spot) {
    const NodeId value = samples.values(NAN)(stage, spot);
    return info(samples.type).integer ? value : stage.apply(Op::kFma, {value, stage.constant(0), value});
  };
  return {extreme_of(samples, Op::kMin, samples.float_type(), finite),
          extreme_of(samples, Op::kMax, samples.float_type(), finite)};
}

}  // namespace dwell::ops
