#include "ops/linear.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "ir/evaluate.h"

namespace dwell::ops {
namespace {

constexpr int64_t kMaxTaps = int64_t{1} << 20;
constexpr int64_t kMaxKernelDepth = 1024;  // each slice may take two stages

// The sign of a zero is free, so -0 can mark the taps that are skipped.
ImageId add_sparse_table(StageBuilder& stage, const Coefficients& taps, bool reversed) {
  const auto samples = [taps, reversed, precision = stage.precision()](Values values) {
    std::vector<double> weights = taps.compute(values);
    for (size_t i = 0; i < weights.size(); ++i) {
      weights[i] = ir::round_to(precision, weights[i]) + 0.0;
      if (weights[i] == 0 && taps.literals[i]) weights[i] = -0.0;
    }
    if (reversed) std::reverse(weights.begin(), weights.end());
    return weights;
  };
  const auto count = static_cast<int64_t>(taps.literals.size());
  return stage.lowering().add_table({stage.float_type(), 1}, count, taps.literal(), samples);
}

// A function that gives the tap sum over an extended node.
std::function<NodeId(NodeId)> linear_filter(StageBuilder& stage, const Coefficients& taps, const ir::Window& window,
                                            bool reversed = false) {
  ir::Operation sum{.op = Op::kWideTaps, .window = window};
  const auto skipped = [&](const std::optional<double>& tap) {
    return tap && ir::round_to(stage.precision(), *tap) == 0;
  };
  if (!taps.bound && std::all_of(taps.literals.begin(), taps.literals.end(), skipped)) {
    return [zero = stage.constant(0)](NodeId) { return zero; };
  }
  if (!window.wide()) {
    sum.op = Op::kTaps;
    sum.operands = stage.numbers(taps);
    if (reversed) std::reverse(sum.operands.begin(), sum.operands.end());
  } else if (taps.bound) {
    sum.index = stage.lowering().resolve(*taps.bound, 0);
    sum.weights = reversed ? ir::Weights::kReversed : ir::Weights::kPlain;
  } else {
    sum.index = add_sparse_table(stage, taps, reversed);
    sum.weights = ir::Weights::kSparse;
  }
  return [&stage, sum](NodeId extended) {
    ir::Operation own = sum;
    own.operands.insert(own.operands.begin(), extended);
    return stage.add(std::move(own));
  };
}

ImageId filter_depth(Lowering& lowering, ImageId input, ir::Precision precision, const Coefficients& taps,
                     const Cuboid& window, const BorderRule& rule) {
  StageBuilder stage(lowering, input, precision);
  if (window.is_shallow()) {
    const std::vector<NodeId> weights = stage.numbers(taps);
    return stage.finish_each(stage.float_type(), [&](int channel) {
      return stage.weighted_sum(weights, stage.slices(channel, window, rule));
    });
  }
  stage.along_z();
  const auto filter = linear_filter(stage, taps, window.pillar());
  return stage.finish_each(stage.float_type(), [&](int channel) { return filter(stage.extended(channel, rule)); });
}

// A bound kernel with depth. Each stage continues the sums of the one before by some of its slices.
struct DeepKernel {
  Lowering& lowering;
  ImageId input;
  ir::Precision precision;
  ImageId kernel;
  const Cuboid& window;
  bool reversed;
  const BorderRule& rule;

  [[nodiscard]] ImageId lower(SampleType result) const {
    constexpr int kMostSlices = 9;
    constexpr int kMostWrittenTaps = 8192;
    const bool wide = window.slice.wide() || window.samples() > kMostWrittenTaps;
    const int step =
        wide ? 1 : std::min(ir::Window::kMostWrittenOut / static_cast<int>(window.slice.area()), kMostSlices);
    std::optional<ImageId> sums;
    for (int first = 0; first < window.depth; first += step) {
      const int end = std::min(first + step, window.depth);
      const SampleType type = end == window.depth ? result : ir::float_type(precision);
      sums = wide ? looped(first, sums, type) : written_out(first, end, sums, type);
    }
    return *sums;
  }

  [[nodiscard]] ir::Place weights_of(int slice) const { return {.z = reversed ? window.depth - 1 - slice : slice}; }

  [[nodiscard]] ImageId written_out(int first, int end, std::optional<ImageId> sums, SampleType type) const {
    StageBuilder stage(lowering, input, precision);
    const ir::Window& plane = window.slice;
    const auto area = static_cast<int>(plane.area());
    return stage.finish_each(type, [&](int channel) {
      NodeId sum = sums ? stage.load(*sums, channel) : stage.constant(0);
      for (int slice = first; slice < end; ++slice) {
        const NodeId extended = stage.extend(stage.slice(channel, window.z + slice, rule), rule.border,
                                             stage.fill(rule, stage.format().type));
        for (int i = 0; i < area; ++i) {
          const int tap = reversed ? area - 1 - i : i;
          const NodeId weight = stage.element(kernel, tap % plane.width, tap / plane.width, 0, weights_of(slice));
          const NodeId sample = stage.shift(extended, plane.x + i % plane.width, plane.y + i / plane.width);
          sum = stage.apply(Op::kFma, {sample, weight, sum});
        }
      }
      return sum;
    });
  }

  [[nodiscard]] ImageId looped(int slice, std::optional<ImageId> sums, SampleType type) const {
    const int dz = window.z + slice;
    const bool copies = rule.border == Border::kConstant && dz != 0;
    StageBuilder stage(lowering, copies ? shifted_along_z(lowering, input, precision, dz, rule) : input, precision);
    return stage.finish_each(type, [&](int channel) {
      std::vector operands{stage.extend(stage.slice(channel, copies ? 0 : dz, rule), rule.border,
                                        stage.fill(rule, stage.format().type))};
      if (sums) operands.push_back(stage.load(*sums, channel));
      return stage.add({.op = Op::kWideTaps,
                        .operands = std::move(operands),
                        .index = kernel,
                        .place = weights_of(slice),
                        .window = window.slice,
                        .weights = reversed ? ir::Weights::kReversed : ir::Weights::kPlain});
    });
  }
};

ir::Window centred_row(int count) { return {-(count / 2), 0, count, 1}; }

}  // namespace

void check_kernel_size(const Sides& sides, const lang::Position& at) {
  const Size size{sides.width, sides.height.value_or(sides.width)};
  if (std::max(size.width, size.height) <= kMaxWindow && sides.depth <= kMaxKernelDepth &&
      size.width * size.height * sides.depth <= kMaxTaps)
    return;
  if (sides.depth == 1)
    lang::fail_at(at, "these taps are {}; the limits are {} a side and {} in all", to_string(size), kMaxWindow,
                  kMaxTaps);
  lang::fail_at(at, "these taps are {} slices of {}; the limits are {} slices, {} a side and {} in all", sides.depth,
                to_string(size), kMaxKernelDepth, kMaxWindow, kMaxTaps);
}

Sides taps_sides(const Lowering& lowering, const Coefficients& taps, TapsForm form) {
  if (!taps.bound) return {taps.size.width, taps.size.height};
  const Shape shape = lowering.shape(lowering.resolve(*taps.bound, 0));
  const bool list = form == TapsForm::kList;
  if (shape.format.channels != 1 || (list && shape.size.width > 1 && shape.size.height > 1)) {
    lang::throw_at(DWELL_ERROR_SHAPE, taps.at,
                   fmt::format("the {} here is {}, but taps have one channel{}", taps.named ? "image" : "buffer bound",
                               to_string(shape), list ? " and one row or one column" : ""));
  }
  if (!taps.named && (shape.frames > 1 || (shape.depth > 1 && form != TapsForm::kKernel))) {
    lang::throw_at(DWELL_ERROR_SHAPE, taps.at,
                   fmt::format("the buffer bound here is {}, but must have one {}", to_string(shape),
                               shape.frames > 1 ? "frame" : "slice"));
  }
  const Sides sides{shape.size.width, shape.size.height, form == TapsForm::kKernel ? shape.depth : 1};
  check_kernel_size(sides, taps.at);
  return list ? Sides{shape.size.width * shape.size.height, 1} : sides;
}

ImageId correlate(Lowering& lowering, ImageId input, ir::Precision precision, const Coefficients& taps,
                  const Cuboid& window, bool reversed, const BorderRule& rule, SampleType result) {
  if (window.depth > 1) {
    const ImageId kernel = lowering.resolve(*taps.bound, 0);
    return DeepKernel{lowering, with_depth(lowering, input), precision, kernel, window, reversed, rule}.lower(result);
  }
  StageBuilder stage(lowering, input, precision);
  const auto filter = linear_filter(stage, taps, window.slice, reversed);
  return stage.finish_each(result, [&](int channel) { return filter(stage.extended(channel, rule)); });
}

Separable::Separable(Lowering& lowering, ImageId input, ir::Precision precision, const TapLists& lists,
                     const Anchor& anchor, BorderRule rule)
    : lowering_(lowering),
      precision_(precision),
      input_type_(lowering.format(input).type),
      rule_(std::move(rule)),
      down_(lists.down.value_or(lowering.is_signal(input) ? Coefficients::row({1}, lists.across.at) : lists.across)),
      image_(input) {
  const auto length = [&](const Coefficients& taps) { return taps_sides(lowering, taps, TapsForm::kList).width; };
  window_ = anchor.window({length(lists.across), length(down_), lists.deep ? length(*lists.deep) : 1}, lowering, input);
  // The fills come first, so that their stages do not stand between those of the image.
  if (lists.deep && window_.slice.area() > 1) filter_fill(*lists.deep, window_.depth);
  StageBuilder rows(lowering, input, precision);
  const NodeId beside = fill(rows);
  if (window_.slice.height > 1) filter_fill(lists.across, window_.slice.width);
  if (lists.deep) image_ = filter_depth(lowering, input, precision, *lists.deep, window_, rule_);
  const auto filter = linear_filter(rows, lists.across, window_.slice.row());
  image_ = rows.finish_each(rows.float_type(), [&](int channel) {
    return filter(rows.extend(rows.load(image_, channel), rule_.border, beside));
  });
}

void Separable::filter_fill(const Coefficients& taps, int count) {
  if (rule_.border != Border::kConstant) return;
  filters_.emplace_back(taps, count);
  if (!fill_image_ && !centred_row(count).wide()) return;
  const SampleType type = ir::float_type(precision_);
  if (!fill_image_) {
    const auto sample = [value = stored_fill(lowering_, rule_, precision_, input_type_)](Values values) {
      return std::vector{value(values)};
    };
    fill_image_ = lowering_.add_table({type, 1}, 1, rule_.value.literal().has_value(), sample);
  }
  for (const auto& [list, length] : std::exchange(filters_, {}))
    fill_image_ = correlate(lowering_, *fill_image_, precision_, list, {centred_row(length)}, false, {}, type);
}

NodeId Separable::fill(StageBuilder& stage) const {
  if (fill_image_) return stage.element(*fill_image_, 0, 0, 0);
  NodeId value = stage.fill(rule_, input_type_);
  for (const auto& [list, length] : filters_)
    value = stage.weighted_sum(stage.numbers(list), std::vector(length, value));
  return value;
}

std::vector<NodeId> Separable::columns(StageBuilder& stage) const {
  const NodeId above = fill(stage);
  const auto filter = linear_filter(stage, down_, window_.slice.column());
  std::vector<NodeId> channels(stage.format().channels);
  for (int channel = 0; channel < stage.format().channels; ++channel) {
    channels[channel] = filter(stage.extend(stage.load(image_, channel), rule_.border, above));
  }
  return channels;
}

}  // namespace dwell::ops
