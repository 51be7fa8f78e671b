// correlate, convolve, separable, gaussian, unsharp and sobel.
#include <cmath>
#include <tuple>

#include "base/portable_math.h"
#include "ops/linear.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;
using Form = Arguments::Form;

bool near_one(const std::optional<double>& sum) { return sum && std::abs(*sum - 1) <= 0.001; }

Lower bind_weights(const Arguments& arguments, bool convolve) {
  const Coefficients taps = arguments.coefficients("kernel", Form::kRows);
  const Anchor anchor = arguments.anchor();
  if (!taps.bound) {
    check_kernel_size(taps.size, taps.at);
    std::ignore = anchor.window(taps.size);
  }
  return [=, rule = arguments.border(), type = arguments.type()](Lowering& lowering, ImageId input) {
    StageBuilder stage(lowering, input, type);
    const ir::Window window = anchor.window(taps_size(lowering, taps, false));
    const auto filter = linear_filter(stage, taps, convolve ? window.negated() : window, convolve);
    const SampleType natural = near_one(taps.positive_sum()) ? stage.format().type : stage.float_type();
    return stage.finish_each(type.value_or(natural),
                             [&](int channel) { return filter(stage.extended(channel, rule)); });
  };
}

Lower bind_lists(const Arguments& arguments, const Coefficients& across, const Coefficients& down, bool average) {
  const Anchor anchor = arguments.anchor();
  for (const Coefficients* taps : {&across, &down}) check_kernel_size(taps->size, taps->at);
  if (!across.bound && !down.bound) std::ignore = anchor.window({across.size.width, down.size.width});
  return [=, rule = arguments.border(), type = arguments.type()](Lowering& lowering, ImageId input) {
    StageBuilder stage(lowering, input, type);
    const Size size{taps_size(lowering, across, true).width, taps_size(lowering, down, true).width};
    const Separable filter(lowering, input, stage.precision(), across, down, anchor.window(size), rule);
    return stage.finish(filter.columns(stage), type.value_or(average ? stage.format().type : stage.float_type()));
  };
}

Lower bind_separable(const Arguments& arguments) {
  const Coefficients across = arguments.coefficients("kx", Form::kList);
  const Coefficients down = arguments.given("ky") ? arguments.coefficients("ky", Form::kList) : across;
  const std::optional<double> a = across.positive_sum();
  const std::optional<double> b = down.positive_sum();
  return bind_lists(arguments, across, down, a && b && ((near_one(a) && near_one(b)) || near_one(*a * *b)));
}

std::vector<double> gaussian_taps(double sigma, int radius) {
  std::vector<double> taps;
  double sum = 0;
  for (int i = -radius; i <= radius; ++i) {
    // The middle is written out because a tiny sigma's square is 0.
    taps.push_back(i == 0 ? 1 : math::exp(-static_cast<double>(i * i) / (2 * sigma * sigma)));
    sum += taps.back();
  }
  for (double& tap : taps) tap /= sum;
  return taps;
}

int gaussian_radius(const Arguments& arguments, const Number& sigma) {
  constexpr int kMaxRadius = kMaxWindow / 2;
  if (arguments.given("radius")) return arguments.whole("radius", 0, kMaxRadius);
  const lang::Position at = arguments.position("sigma");
  if (!sigma.literal()) lang::fail_at(at, "a $value for sigma needs radius=, which fixes the window's size");
  const double radius = std::ceil(3 * *sigma.literal());
  if (radius > kMaxRadius) {
    lang::fail_at(at, "sigma {} needs a radius of {}, over the limit of {}; blur a binned copy, and resize that",
                  *sigma.literal(), radius, kMaxRadius);
  }
  return static_cast<int>(radius);
}

Coefficients gaussian_row(const Arguments& arguments) {
  const Number sigma = arguments.positive("sigma");
  const int radius = gaussian_radius(arguments, sigma);
  arguments.count_numbers(2 * radius + 1);
  Coefficients taps =
      Coefficients::row(gaussian_taps(sigma.literal().value_or(1), radius), arguments.position("sigma"));
  if (!sigma.literal()) {
    taps.literals.assign(taps.literals.size(), std::nullopt);
    taps.compute = [=](Values values) { return gaussian_taps(sigma(values), radius); };
  }
  return taps;
}

Lower bind_gaussian(const Arguments& arguments) {
  const Coefficients taps = gaussian_row(arguments);
  return bind_lists(arguments, taps, taps, true);
}

Lower bind_unsharp(const Arguments& arguments) {
  const Coefficients taps = gaussian_row(arguments);
  const ir::Window window = Anchor{}.window({taps.size.width, taps.size.width});
  const Number amount = arguments.checked(
      "amount", [](double value) { return std::isfinite(value); }, "finite");
  const Number threshold = arguments.checked(
      "threshold", [](double value) { return value >= 0; }, "0 or more");
  return [=, rule = arguments.border(), type = arguments.type()](Lowering& lowering, ImageId input) {
    StageBuilder stage(lowering, input, type);
    const std::vector<NodeId> blur =
        Separable(lowering, input, stage.precision(), taps, taps, window, rule).columns(stage);
    const NodeId gain = stage.number(amount);
    const NodeId least = stage.number(threshold);
    return stage.finish_each(type.value_or(stage.format().type), [&](int channel) {
      const NodeId sample = stage.load(channel);
      const NodeId detail = stage.apply(Op::kSubtract, {sample, blur[channel]});
      const NodeId sharp = stage.apply(Op::kAdd, {sample, stage.apply(Op::kMultiply, {gain, detail})});
      if (threshold.literal() == 0) return sharp;
      const NodeId faint = stage.apply(Op::kLess, {stage.apply(Op::kAbs, {detail}), least});
      return stage.apply(Op::kSelect, {faint, sample, sharp});
    });
  };
}

Lower bind_sobel(const Arguments& arguments) {
  enum Axis { kX, kY, kMagnitude };
  const int axis = arguments.choice("axis");
  const Coefficients along = Coefficients::row({-1, 0, 1}, arguments.position("axis"));
  const Coefficients across = Coefficients::row({1, 2, 1}, along.at);
  if (axis != kMagnitude) return bind_lists(arguments, axis == kX ? along : across, axis == kX ? across : along, false);
  return [=, window = arguments.anchor().window({3, 3}), rule = arguments.border(), type = arguments.type()](
             Lowering& lowering, ImageId input) {
    StageBuilder stage(lowering, input, type);
    const std::vector<NodeId> gx =
        Separable(lowering, input, stage.precision(), along, across, window, rule).columns(stage);
    const std::vector<NodeId> gy =
        Separable(lowering, input, stage.precision(), across, along, window, rule).columns(stage);
    const auto square = [&](NodeId value) { return stage.apply(Op::kMultiply, {value, value}); };
    return stage.finish_each(type.value_or(stage.float_type()), [&](int channel) {
      return stage.apply(Op::kSqrt, {stage.apply(Op::kAdd, {square(gx[channel]), square(gy[channel])})});
    });
  };
}

}  // namespace

std::vector<Operator> filter_operators() {
  const Parameter kernel{"kernel", Use::kRequired, "list of rows or @buffer", "", "The taps."};
  const Parameter sigma{"sigma", Use::kRequired, "number above 0", "", "The standard deviation, in pixels."};
  const Parameter radius{"radius", Use::kNamed, "whole number", "ceil(3*sigma)", "Taps on each side; $sigma needs it."};
  return {
      {"correlate", "The weighted sum of a window. Gives float, unless the taps are an average.", with_window({kernel}),
       [](const Arguments& arguments) { return bind_weights(arguments, false); }, kWindow},
      {"convolve", "correlate with the offsets negated.", with_window({kernel}),
       [](const Arguments& arguments) { return bind_weights(arguments, true); }, kWindow},
      {"separable", "Correlation of the rows, then of the columns. Gives float, unless the taps are an average.",
       with_window({{"kx", Use::kRequired, "list or @buffer", "", "The taps along a row."},
                    {"ky", Use::kOptional, "list or @buffer", "kx", "The taps down a column."}}),
       bind_separable, kWindow},
      {"gaussian", "A Gaussian blur.", with_window({sigma, radius}), bind_gaussian, kSmoothing},
      {"unsharp", "Sharpens: v + amount * (v - its Gaussian blur). Integers saturate.",
       with_border({sigma,
                    {"amount", Use::kNamed, "number", "1", "How much of the difference to add."},
                    radius,
                    {"threshold", Use::kNamed, "number from 0", "0", "A smaller difference leaves the sample alone."}}),
       bind_unsharp, kSmoothing},
      {"sobel", "The gradient by Sobel's 3x3 filter, as float.",
       with_window({{"axis", Use::kRequired, "x|y|magnitude", "", "The direction, or the gradient's length."}}),
       bind_sobel, kWindow},
  };
}

}  // namespace dwell::ops
