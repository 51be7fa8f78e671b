// The measurements that give a position: argmin, argmax and centroid.
#include <algorithm>
#include <cmath>
#include <map>

#include "ops/advice.h"
#include "ops/chain.h"
#include "ops/formula.h"
#include "ops/measurements.h"
#include "ops/resample.h"

namespace dwell::ops {
namespace {

constexpr Traits kFindsPlace{.sees_size = true,
                             .needs_image = true,
                             .measures = true,
                             .any_channels = true,
                             .columns = "x\ty",
                             .refine = traits_along};

// The result's channels are taken by the axes.
void require_one_place(const Samples& samples, std::string_view name) {
  if (samples.along.rank() == 1 || samples.along.has(Axis::kC) || samples.channels() == 1) return;
  const int own = samples.lowering.image(samples.image).channels();
  if (own == 1) samples.lowering.refuse("{} needs 1 channel, but its mask has {}", name, samples.channels());
  samples.lowering.refuse("{} needs 1 channel, but its input has {}; say what a pixel weighs, as in {}", name, own,
                          own <= kMaxChannels ? all_channels(own, " + ") : "sum(axis=c)");
}

// These three give the first extreme's number in the reading order of the measured axes. With no sample that is -1, or
// NaN.

// A link goes backwards, so that the first of equal samples has the last word.
ImageId first_in_chain(const Samples& samples, Op op) {
  const int64_t channels = samples.along.has(Axis::kC) ? samples.channels() : 1;
  const int64_t slices = samples.along.has(Axis::kZ) ? samples.length(Axis::kZ) : 1;
  const Link link = [&](StageBuilder& stage, std::span<const Spot> spots, const std::vector<NodeId>& before) {
    std::optional<NodeId> best;
    NodeId place = stage.constant(-1);
    const auto take = [&](NodeId value, NodeId at) {
      best = best ? stage.apply(op, {*best, value}) : value;
      place = stage.apply(Op::kSelect, {stage.apply(Op::kEqual, {value, *best}), at, place});
    };
    for (auto spot = spots.rbegin(); spot != spots.rend(); ++spot) {
      const int64_t number = std::max(spot->z, 0) * channels + (channels > 1 ? spot->channel : 0);
      take(samples.values(NAN)(stage, *spot), stage.uniform(static_cast<double>(number)));
    }
    if (!before.empty()) take(before[0], before[1]);
    return std::vector{*best, place};
  };
  const SampleType places = slices * channels <= INT16_MAX ? SampleType::kI16 : SampleType::kI32;
  return chain(samples, {samples.float_type(), places}, link).back();
}

// Of each channel. An ir::Measure ranks only f32, and no channel against another, so then the extreme comes first.
ImageId first_in_pass(const Samples& samples, Op op, SampleType type) {
  const auto kind = op == Op::kMin ? ir::Measure::Kind::kFirstLeast : ir::Measure::Kind::kFirstGreatest;
  if (samples.float_type() == SampleType::kF32 && samples.is_one_measure())
    return measure_each(samples, kind, type, samples.values(NAN));
  const ImageId extreme = extreme_of(samples, op, samples.float_type(), samples.values(NAN));
  return measure_each(samples, kind, type, [&](StageBuilder& stage, const Spot& spot) {
    const NodeId found =
        stage.apply(Op::kEqual, {samples.values(NAN)(stage, spot), Samples::read(stage, extreme, spot)});
    return stage.apply_in(ir::Precision::kF32, Op::kSelect, {found, stage.constant(0), stage.constant(NAN)});
  });
}

ImageId first_of_channels(const Samples& samples, Op op) {
  const Samples places(samples.lowering, first_in_pass(samples, op, SampleType::kF64), Axes("c"));
  return extreme_of(places, Op::kMin, SampleType::kF64, [&](StageBuilder& stage, const Spot& spot) {
    const NodeId pixel = Samples::read(stage, places.image, spot);
    const NodeId number =
        stage.apply(Op::kFma, {pixel, stage.constant(places.channels()), stage.uniform(spot.channel)});
    return stage.apply(Op::kSelect, {stage.apply(Op::kLess, {pixel, stage.constant(0)}), stage.constant(NAN), number});
  });
}

// A channel for each axis.
ImageId as_positions(const Samples& samples, ImageId numbers, SampleType type) {
  StageBuilder stage(samples.lowering, numbers, ir::Precision::kF64);
  NodeId rest = stage.load(0);
  const NodeId found = stage.apply(Op::kLessEqual, {stage.constant(0), rest});
  std::map<Axis, NodeId> positions;
  for (const Axis axis : {Axis::kC, Axis::kX, Axis::kY, Axis::kZ}) {
    if (!samples.along.has(axis)) continue;
    const NodeId length = stage.uniform(static_cast<double>(samples.length(axis)));
    const NodeId lines = stage.apply(Op::kFloor, {stage.apply(Op::kDivide, {rest, length})});
    positions[axis] = stage.apply(Op::kSubtract, {rest, stage.apply(Op::kMultiply, {lines, length})});
    rest = lines;
  }
  std::vector<NodeId> channels;
  for (const Axis axis : samples.along)
    channels.push_back(stage.apply(Op::kSelect, {found, positions[axis], stage.constant(-1)}));
  return stage.finish(std::move(channels), type);
}

ImageId first_extreme(const Samples& samples, Op op, SampleType type) {
  if (samples.along.rank() == 1)
    return samples.ends_pass() ? first_in_pass(samples, op, type)
                               : as_type(samples.lowering, first_in_chain(samples, op), type);
  if (samples.is_one_measure()) return as_positions(samples, first_in_pass(samples, op, SampleType::kF64), type);
  return as_positions(samples, samples.ends_pass() ? first_of_channels(samples, op) : first_in_chain(samples, op),
                      type);
}

enum class Refinement { kNone, kParabola, kGaussian };

// Moves each of `places` to the vertex of a parabola through its sample and the two beside it.
ImageId refined(const Samples& samples, ImageId places, Refinement refinement, SampleType type) {
  StageBuilder stage(samples.lowering, places, ir::Precision::kF64);
  const bool both = samples.along.rank() == 2;
  std::vector<Formula> channels;
  for (int channel = 0; channel < stage.format().channels; ++channel) {
    const Axis axis = both ? (channel == 0 ? Axis::kX : Axis::kY) : *samples.along.begin();
    const Formula place = Formula::sample(channel);
    const Formula other = both ? Formula::sample(1 - channel) : Formula::of(axis == Axis::kX ? Op::kY : Op::kX);
    const int own = std::min(channel, samples.lowering.format(samples.image).channels - 1);
    const auto at = [&](int step) {
      const Formula sample = axis == Axis::kX ? Formula::gathered(samples.image, own, place + step, other)
                                              : Formula::gathered(samples.image, own, other, place + step);
      return refinement == Refinement::kGaussian ? logarithm(sample) : sample;
    };
    const Formula before = at(-1) - at(0);
    const Formula after = at(1) - at(0);
    const Formula shift = (before - after) / (before + after) * 0.5;
    const Formula inside = (place > 0) * (place < Formula::length(samples.length(axis) - 1));
    channels.push_back(chosen(inside * (magnitude(shift) <= 0.5), place + shift, place));
  }
  return finish(stage, channels, type);
}

template <Op kOp>
Lower bind_first_extreme(const Arguments& arguments) {
  const auto refinement = static_cast<Refinement>(arguments.choice("refine"));
  if (const Axes along = measured_axes(arguments);
      refinement != Refinement::kNone && (along.has(Axis::kZ) || along.has(Axis::kC)))
    lang::fail_at(arguments.position("refine"), "refine= goes only with an axis of x, y or yx");
  return bind_samples(arguments, [refinement](const Samples& samples, std::optional<SampleType> type) {
    require_one_place(samples, kOp == Op::kMin ? "argmin" : "argmax");
    if (refinement == Refinement::kNone) return first_extreme(samples, kOp, type.value_or(SampleType::kI32));
    return refined(samples, first_extreme(samples, kOp, SampleType::kI32), refinement,
                   type.value_or(samples.float_type()));
  });
}

ImageId centroid_in_pass(const Samples& samples, SampleType type) {
  StageBuilder stage(samples.lowering, samples.image, std::nullopt);
  std::vector<NodeId> weights;
  std::vector<NodeId> positions;
  for (const Spot& spot : samples.spots()) {
    for (const Axis axis : samples.along) {
      weights.push_back(samples.values(0)(stage, spot));
      const bool turned = axis == Axis::kZ && samples.along.rank() == 1;  // see ir::Stage::along_z
      positions.push_back(position_along(stage, turned ? Axis::kY : axis, samples.length(axis)));
    }
  }
  return stage.finish_measure(samples.measure(ir::Measure::Kind::kMoment), std::move(weights), std::move(positions),
                              type);
}

ImageId centroid_in_chain(const Samples& samples, SampleType type) {
  std::vector terms{samples.values(0)};
  for (const Axis axis : samples.along) {
    terms.emplace_back([&samples, axis](StageBuilder& stage, const Spot& spot) {
      return stage.apply_in(ir::Precision::kF64, Op::kMultiply,
                            {samples.values(0)(stage, spot), stage.uniform(axis == Axis::kZ ? spot.z : spot.channel)});
    });
  }
  const std::vector<ImageId> sums = sums_of(samples, terms);
  StageBuilder stage(samples.lowering, sums.front(), ir::Precision::kF64);
  std::vector<NodeId> channels;
  for (int channel = 0; channel < stage.format().channels; ++channel) {
    const NodeId weight = stage.load(channel);
    for (const ImageId moment : std::span(sums).subspan(1)) {
      const NodeId place = stage.apply(Op::kDivide, {stage.load(moment, channel), weight});
      channels.push_back(stage.apply(Op::kSelect, {weight, place, stage.constant(NAN)}));
    }
  }
  return stage.finish(std::move(channels), type);
}

Lower bind_centroid(const Arguments& arguments) {
  const Axes along = measured_axes(arguments);
  if (along.has(Axis::kC) && (along.has(Axis::kX) || along.has(Axis::kY))) {
    lang::fail_at(arguments.position("axis"),
                  "centroid cannot go along c together with x or y; take sum(axis=c) or sum first");
  }
  return bind_samples(arguments, [](const Samples& samples, std::optional<SampleType> type) {
    require_one_place(samples, "centroid");
    return (samples.ends_pass() ? centroid_in_pass : centroid_in_chain)(samples, type.value_or(samples.float_type()));
  });
}

}  // namespace

std::vector<Operator> places_operators() {
  const Parameter refine{"refine", Parameter::Use::kNamed, "none|parabola|gaussian", "none",
                         "The curve through three samples that gives a fraction of a pixel, as float."};
  return {{"argmin", "Where the first least sample lies, as i32: a channel for each axis, x first.",
           with_samples({refine}), bind_first_extreme<Op::kMin>, kFindsPlace},
          {"argmax", "Where the first greatest sample lies, as i32: a channel for each axis, x first.",
           with_samples({refine}), bind_first_extreme<Op::kMax>, kFindsPlace},
          {"centroid", "The centre of mass, as float: a channel for each axis, x first.", with_samples({}),
           bind_centroid, kFindsPlace}};
}

}  // namespace dwell::ops
