// previous, running_sum, running_mean, running_min and running_max: what lasts from one frame to the next.
#include <functional>
#include <utility>

#include "ops/state.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;

// An image like `input`, which `compute` makes from its own last value. That holds anything in the first frame.
ImageId accumulate(StageBuilder& stage, ImageId input, SampleType type,
                   const std::function<NodeId(NodeId before, NodeId sample)>& compute) {
  Lowering& lowering = stage.lowering();
  const ImageId recalled = lowering.recall({type, stage.format().channels}, input);
  const ImageId next =
      stage.finish_each(type, [&](int channel) { return compute(stage.load(recalled, channel), stage.load(channel)); });
  lowering.remember(recalled, next);
  return next;
}

ImageId extreme_so_far(Op op, Lowering& lowering, ImageId input) {
  StageBuilder stage(lowering, input, std::nullopt);
  return accumulate(stage, input, stage.format().type, [&](NodeId before, NodeId sample) {
    return after_first(stage, stage.apply(op, {before, sample}), sample);
  });
}

ImageId least_so_far(Lowering& lowering, ImageId input) { return extreme_so_far(Op::kMin, lowering, input); }
ImageId greatest_so_far(Lowering& lowering, ImageId input) { return extreme_so_far(Op::kMax, lowering, input); }

NodeId nan_flag(StageBuilder& stage, NodeId sample) {
  if (!stage.range(sample).nan) return stage.constant(0);
  return stage.apply_in(ir::precision_of(stage.format().type), Op::kNotEqual, {sample, sample});
}

ImageId sum_so_far(Lowering& lowering, ImageId input) {
  StageBuilder stage(lowering, input, SampleType::kF64);
  return accumulate(stage, input, SampleType::kF64, [&](NodeId before, NodeId sample) {
    const NodeId term = stage.apply_in(ir::precision_of(stage.format().type), Op::kSelect,
                                       {nan_flag(stage, sample), stage.constant(0), sample});
    return after_first(stage, stage.apply(Op::kAdd, {before, term}), term);
  });
}

ImageId nans_so_far(Lowering& lowering, ImageId input) {
  StageBuilder stage(lowering, input, SampleType::kU32);
  return accumulate(stage, input, SampleType::kU32, [&](NodeId before, NodeId sample) {
    return stage.apply(Op::kAdd, {after_first(stage, before, stage.constant(0)), nan_flag(stage, sample)});
  });
}

Lower bind_previous(const Arguments& arguments) {
  return [type = arguments.type()](Lowering& lowering, ImageId input) {
    const ImageId recalled = lowering.recall(lowering.format(input), input);
    lowering.remember(recalled, copy_stage(lowering, input));
    StageBuilder stage(lowering, input, type);
    return stage.finish_each(type.value_or(stage.format().type), [&](int channel) {
      return after_first(stage, stage.load(recalled, channel), stage.load(channel));
    });
  };
}

// The result is a copy of the state, since the two go to different memory. One pass writes both.
Operator projection(std::string_view name, std::string_view summary, ImageId (*state)(Lowering&, ImageId)) {
  const auto bind = [state](const Arguments& arguments) -> Lower {
    return [state, type = arguments.type()](Lowering& lowering, ImageId input) {
      return copy_stage(lowering, state(lowering, input), type);
    };
  };
  return {name,
          summary,
          with_type({}),
          bind,
          {.remembers = true, .keeps_scale = state != sum_so_far, .any_channels = true}};
}

ImageId mean_of_all(Lowering& lowering, ImageId input, std::optional<SampleType> type) {
  const SampleType result = type.value_or(ir::float_type(ir::precision_of(lowering.format(input).type)));
  const ImageId sum = sum_so_far(lowering, input);
  std::optional<ImageId> nans;
  if (!info(lowering.format(input).type).integer) nans = nans_so_far(lowering, input);
  StageBuilder stage(lowering, sum, ir::Precision::kF64);
  const NodeId frames = stage.apply(Op::kAdd, {earlier_frames(stage), stage.constant(1)});
  return stage.finish_each(result, [&](int channel) {
    const NodeId count = nans ? stage.apply(Op::kSubtract, {frames, stage.load(*nans, channel)}) : frames;
    return stage.apply(Op::kDivide, {stage.load(channel), count});
  });
}

// One frame of a mean in which earlier frames fade. A step of less than half the mean's last place is rounded away, so
// the mean can stop 1 / (2 * weight) places short. With a small weight in f32, a second state keeps what rounding left
// over. That is as many bytes as a mean in f64, whose arithmetic is slow on most GPUs, and the result is still a state.
class FadingMean {
 public:
  FadingMean(Lowering& lowering, ImageId input, ir::Precision precision, Number weight)
      : lowering_(lowering),
        input_(input),
        precision_(precision),
        format_{ir::float_type(precision), lowering.format(input).channels},
        weight_(std::move(weight)),
        small_(Number::of([](double share) { return share < kSmallWeight ? 1.0 : 0.0; }, weight_)),
        mean_(lowering.recall(format_, input)) {
    if (precision == ir::Precision::kF32 && small_.literal() != 0) rest_ = lowering.recall(format_, input);
  }

  ImageId lower() {
    if (rest_) advance(*rest_, &State::rest);
    return advance(mean_, &State::mean);
  }

 private:
  static constexpr double kSmallWeight = 1.0 / 32;

  struct State {
    NodeId mean;
    NodeId rest;
  };

  ImageId advance(ImageId recalled, NodeId State::*part) {
    StageBuilder stage(lowering_, input_, precision_);
    const NodeId share = stage.number(weight_);
    const NodeId small = stage.number(small_);
    const auto if_finite = [&](NodeId value, NodeId then, NodeId otherwise) {
      if (stage.range(value).finite()) return then;
      const NodeId finite = stage.apply(Op::kLess, {stage.apply(Op::kAbs, {value}), stage.constant(kInfinity)});
      return stage.apply(Op::kSelect, {finite, then, otherwise});
    };
    const ImageId next = stage.finish_each(format_.type, [&](int channel) {
      const NodeId sample = stage.load(channel);
      const State first{sample, stage.constant(0)};
      const State before{stage.load(mean_, channel), rest_ ? stage.load(*rest_, channel) : first.rest};
      const NodeId later = if_finite(sample, moved(stage, before, sample, share, small).*part, before.*part);
      return after_first(stage, if_finite(before.mean, later, first.*part), first.*part);
    });
    lowering_.remember(recalled, next);
    return next;
  }

  State moved(StageBuilder& stage, const State& before, NodeId sample, NodeId share, NodeId small) const {
    const auto less = [&](NodeId a, NodeId b) { return stage.apply(Op::kSubtract, {a, b}); };
    const NodeId gap = less(sample, before.mean);
    const State plain{stage.apply(Op::kFma, {gap, share, before.mean}), stage.constant(0)};
    if (!rest_) return plain;
    const NodeId step = stage.apply(Op::kFma, {less(gap, before.rest), share, before.rest});
    const NodeId mean = stage.apply(Op::kAdd, {before.mean, step});
    return {stage.apply(Op::kSelect, {small, mean, plain.mean}),
            stage.apply(Op::kSelect, {small, less(step, less(mean, before.mean)), plain.rest})};
  }

  Lowering& lowering_;
  ImageId input_;
  ir::Precision precision_;
  PixelFormat format_;
  Number weight_;
  Number small_;
  ImageId mean_;
  std::optional<ImageId> rest_;
};

Lower bind_running_mean(const Arguments& arguments) {
  const std::optional<SampleType> type = arguments.type();
  if (!arguments.given("weight"))
    return [type](Lowering& lowering, ImageId input) { return mean_of_all(lowering, input, type); };
  return [type, weight = arguments.within("weight", 0, 1)](Lowering& lowering, ImageId input) {
    const ir::Precision precision = stage_precision(lowering.format(input).type, type);
    return copy_stage(lowering, FadingMean(lowering, input, precision, weight).lower(), type);
  };
}

}  // namespace

std::vector<Operator> time_operators() {
  return {
      {"previous",
       "The frame before this one. The first frame gives itself.",
       with_type({}),
       bind_previous,
       {.remembers = true, .keeps_scale = true, .any_channels = true}},
      {"running_mean",
       "The mean of all frames so far, as float; with weight=, one in which earlier frames fade.",
       with_type({{"weight", Use::kNamed, "number from 0 to 1", "equal weights", "The newest frame's share."}}),
       bind_running_mean,
       {.remembers = true, .keeps_scale = true, .any_channels = true}},
      projection("running_sum", "The sum projection of all frames so far, as f64.", sum_so_far),
      projection("running_min", "The minimum projection of all frames so far.", least_so_far),
      projection("running_max", "The maximum projection of all frames so far.", greatest_so_far),
  };
}

}  // namespace dwell::ops
