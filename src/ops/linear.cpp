#include "ops/linear.h"

#include <algorithm>
#include <utility>

#include "ir/evaluate.h"

namespace dwell::ops {
namespace {

constexpr int64_t kMaxTaps = int64_t{1} << 20;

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

ImageId filter_rows(Lowering& lowering, ImageId input, ir::Precision precision, const Coefficients& taps,
                    const ir::Window& row, const BorderRule& rule) {
  StageBuilder stage(lowering, input, precision);
  const auto filter = linear_filter(stage, taps, row);
  return stage.finish_each(stage.float_type(), [&](int channel) { return filter(stage.extended(channel, rule)); });
}

}  // namespace

void check_kernel_size(Size size, const lang::Position& at) {
  if (size.width <= kMaxWindow && size.height <= kMaxWindow && size.width * size.height <= kMaxTaps) return;
  lang::fail_at(at, "these taps are {}; the limits are {} a side and {} in all", to_string(size), kMaxWindow, kMaxTaps);
}

Size taps_size(const Lowering& lowering, const Coefficients& taps, bool list) {
  if (!taps.bound) return taps.size;
  const ImageId image = lowering.resolve(*taps.bound, 0);
  const Shape shape{lowering.format(image), lowering.size(image)};
  if (shape.format.channels != 1 || (list && shape.size.width > 1 && shape.size.height > 1)) {
    lang::throw_at(DWELL_ERROR_SHAPE, taps.at,
                   fmt::format("the buffer bound here is {}, but taps have one channel{}", to_string(shape),
                               list ? " and one row or one column" : ""));
  }
  check_kernel_size(shape.size, taps.at);
  return list ? Size{shape.size.width * shape.size.height, 1} : shape.size;
}

std::function<NodeId(NodeId)> linear_filter(StageBuilder& stage, const Coefficients& taps, const ir::Window& window,
                                            bool reversed) {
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

Separable::Separable(Lowering& lowering, ImageId input, ir::Precision precision, const Coefficients& across,
                     Coefficients down, const ir::Window& window, const BorderRule& rule)
    : input_type_(lowering.format(input).type), across_(across), down_(std::move(down)), window_(window), rule_(rule) {
  if (rule.border == Border::kConstant && window.row().wide() && window.height > 1) {
    const auto sample = [value = stored_fill(lowering, rule, precision, input_type_)](Values values) {
      return std::vector{value(values)};
    };
    const ImageId fill =
        lowering.add_table({ir::float_type(precision), 1}, 1, rule.value.literal().has_value(), sample);
    fill_image_ = filter_rows(lowering, fill, precision, across, window.row(), {});
  }
  rows_ = filter_rows(lowering, input, precision, across, window.row(), rule);
}

// Rows outside a constant border have been through the row filter too.
NodeId Separable::filtered_fill(StageBuilder& stage) const {
  if (fill_image_) return stage.element(*fill_image_, 0, 0, 0);
  if (rule_.border != Border::kConstant || window_.height == 1) return stage.constant(0);
  return stage.weighted_sum(stage.numbers(across_), std::vector(window_.width, stage.fill(rule_, input_type_)));
}

std::vector<NodeId> Separable::columns(StageBuilder& stage) const {
  const NodeId fill = filtered_fill(stage);
  const auto filter = linear_filter(stage, down_, window_.column());
  std::vector<NodeId> channels(stage.format().channels);
  for (int channel = 0; channel < stage.format().channels; ++channel) {
    channels[channel] = filter(stage.extend(stage.load(rows_, channel), rule_.border, fill));
  }
  return channels;
}

}  // namespace dwell::ops
