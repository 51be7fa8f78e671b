// correlate, convolve, separable, gaussian, unsharp and sobel.
#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "base/portable_math.h"
#include "ops/linear.h"
#include "ops/resample.h"
#include "ops/spectral.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;
using Form = Arguments::Form;

bool near_one(const std::optional<double>& sum) { return sum && std::abs(*sum - 1) <= 0.001; }

bool goes_by_fft(const Arguments& arguments) { return arguments.choice("method") == 1; }

Traits traits_of_method(const Arguments& arguments, Traits traits) {
  traits.sees_size = goes_by_fft(arguments);
  return traits;
}

Lower bind_weights(const Arguments& arguments, bool convolve) {
  const Coefficients taps = arguments.coefficients("kernel", Form::kRows);
  const Anchor anchor = arguments.anchor();
  if (!taps.bound) {
    check_kernel_size({taps.size.width, taps.size.height}, taps.at);
    std::ignore = anchor.window({taps.size.width, taps.size.height});
  }
  const bool by_fft = goes_by_fft(arguments);
  return [=, rule = arguments.border(), type = arguments.type()](Lowering& lowering, ImageId input) {
    const SampleType own = lowering.format(input).type;
    const ir::Precision precision = stage_precision(own, type);
    const SampleType result = type.value_or(near_one(taps.positive_sum()) ? own : ir::float_type(precision));
    Cuboid window = anchor.window(taps_sides(lowering, taps, TapsForm::kKernel), lowering, input);
    if (convolve) window = window.negated();
    if (!by_fft) return correlate(lowering, input, precision, taps, window, convolve, rule, result);
    if (window.depth > 1) input = with_depth(lowering, input);
    const SpectralFilter filter(lowering, input, kernel_image(lowering, taps, precision), precision, window, convolve,
                                rule);
    return as_type(lowering, filter(input), result);
  };
}

bool averages(const TapLists& lists, bool signal) {
  const std::array sums{lists.across.positive_sum(),
                        signal && !lists.down ? 1 : lists.down.value_or(lists.across).positive_sum(),
                        lists.deep ? lists.deep->positive_sum() : 1};
  if (std::ranges::count(sums, std::optional<double>()) > 0) return false;
  return std::ranges::all_of(sums, near_one) || near_one(*sums[0] * *sums[1] * *sums[2]);
}

// `is_average` vouches for taps that the text does not show to be one.
Lower bind_lists(const Arguments& arguments, const TapLists& lists, bool is_average) {
  const Anchor anchor = arguments.anchor();
  const std::array all{lists.across, lists.down.value_or(lists.across),
                       lists.deep.value_or(Coefficients::row({1}, anchor.at))};
  for (const Coefficients& taps : all) check_kernel_size({taps.size.width, 1}, taps.at);
  if (std::ranges::none_of(all, [](const Coefficients& taps) { return taps.bound.has_value(); }))
    std::ignore = anchor.window({all[0].size.width, all[1].size.width, all[2].size.width});
  return [=, rule = arguments.border(), type = arguments.type()](Lowering& lowering, ImageId input) {
    StageBuilder stage(lowering, input, type);
    const bool same = is_average || averages(lists, lowering.is_signal(input));
    const Separable filter(lowering, input, stage.precision(), lists, anchor, rule);
    return stage.finish(filter.columns(stage), type.value_or(same ? stage.format().type : stage.float_type()));
  };
}

Lower bind_separable(const Arguments& arguments) {
  TapLists lists{arguments.coefficients("kx", Form::kList)};
  if (arguments.given("ky")) lists.down = arguments.coefficients("ky", Form::kList);
  if (arguments.given("z")) lists.deep = arguments.coefficients("z", Form::kList);
  return bind_lists(arguments, lists, false);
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

// `name` is the sigma's, and `radius` that of the argument which may give its radius.
int gaussian_radius(const Arguments& arguments, std::string_view name, const Number& sigma, std::string_view radius) {
  constexpr int kMaxRadius = kMaxWindow / 2;
  if (arguments.given(radius)) return arguments.whole(radius, 0, kMaxRadius);
  if (arguments.given("radius")) return arguments.whole("radius", 0, kMaxRadius);
  const double needed = arguments.known(name, Number::of([](double value) { return std::ceil(3 * value); }, sigma));
  if (needed > kMaxRadius) {
    lang::fail_at(arguments.position(name),
                  "this sigma needs a radius of {}, over the limit of {}; blur a binned copy, and resize that", needed,
                  kMaxRadius);
  }
  return static_cast<int>(needed);
}

Coefficients gaussian_list(const Arguments& arguments, std::string_view name, std::string_view radius_name) {
  const auto is_sigma = [](double value) { return value >= 0 && std::isfinite(value); };
  const Number sigma =
      arguments.given("z") ? arguments.checked(name, is_sigma, "finite, and 0 or more") : arguments.positive(name);
  const int radius = gaussian_radius(arguments, name, sigma, radius_name);
  arguments.count_numbers(2 * radius + 1);
  Coefficients taps = Coefficients::row(gaussian_taps(sigma.literal().value_or(1), radius), arguments.position(name));
  if (!sigma.literal()) {
    taps.literals.assign(taps.literals.size(), std::nullopt);
    taps.compute = [=](Values values) { return gaussian_taps(sigma(values), radius); };
  }
  return taps;
}

Lower bind_gaussian(const Arguments& arguments) {
  TapLists lists{gaussian_list(arguments, "sigma", "radius")};
  if (arguments.given("z")) {
    lists.deep = gaussian_list(arguments, "z", "z_radius");
  } else if (arguments.given("z_radius")) {
    lang::fail_at(arguments.position("z_radius"), "z_radius= needs z=, the sigma along z");
  }
  return bind_lists(arguments, lists, true);
}

void check_unsharp(const Arguments& arguments) {
  std::ignore = arguments.checked(
      "amount", [](double value) { return std::isfinite(value); }, "finite");
  std::ignore = arguments.checked(
      "threshold", [](double value) { return value >= 0; }, "0 or more");
}

Lower bind_sobel(const Arguments& arguments) {
  enum { kX, kY, kMagnitude };
  const int axis = arguments.choice("axis");
  const Coefficients along = Coefficients::row({-1, 0, 1}, arguments.position("axis"));
  const Coefficients across = Coefficients::row({1, 2, 1}, along.at);
  const Anchor anchor = arguments.anchor();
  std::ignore = anchor.window({3});
  return [=, rule = arguments.border(), type = arguments.type()](Lowering& lowering, ImageId input) {
    if (axis == kY) require_rows(lowering, input, "sobel(y)");
    const bool signal = lowering.is_signal(input);
    StageBuilder stage(lowering, input, type);
    const auto gradient = [&](int direction) {
      if (signal && direction == kY) return std::vector(stage.format().channels, stage.constant(0));
      const TapLists lists =
          signal ? TapLists{along} : (direction == kX ? TapLists{along, across} : TapLists{across, along});
      return Separable(lowering, input, stage.precision(), lists, anchor, rule).columns(stage);
    };
    if (axis != kMagnitude) return stage.finish(gradient(axis), type.value_or(stage.float_type()));
    const std::vector<NodeId> gx = gradient(kX);
    const std::vector<NodeId> gy = gradient(kY);
    const auto square = [&](NodeId value) { return stage.apply(Op::kMultiply, {value, value}); };
    return stage.finish_each(type.value_or(stage.float_type()), [&](int channel) {
      return stage.apply(Op::kSqrt, {stage.apply(Op::kAdd, {square(gx[channel]), square(gy[channel])})});
    });
  };
}

}  // namespace

std::vector<Operator> filter_operators() {
  const Parameter kernel{"kernel", Use::kRequired, "list of rows or @buffer", "",
                         "The taps. A buffer may have a z axis."};
  const Parameter method{"method", Use::kNamed, "direct|fft", "direct",
                         "fft is quicker from some hundreds of taps, and rounds differently."};
  constexpr Traits kWeights{.needs_image = true, .any_channels = true, .refine = traits_of_method};
  const Parameter sigma{"sigma", Use::kRequired, "number above 0", "", "The standard deviation, in pixels."};
  const Parameter radius{"radius", Use::kNamed, "whole number", "ceil(3*sigma)", "Taps on each side."};
  const Parameter z{"z", Use::kNamed, "number from 0", "none", "The standard deviation along z, in slices."};
  const Parameter z_radius{"z_radius", Use::kNamed, "whole number", "radius=, or ceil(3*z)",
                           "Taps on each side along z."};
  return {
      {"correlate", "The weighted sum of a window. Gives float, unless the taps are an average.",
       with_window({kernel, method}), [](const Arguments& arguments) { return bind_weights(arguments, false); },
       kWeights},
      {"convolve", "correlate with the offsets negated.", with_window({kernel, method}),
       [](const Arguments& arguments) { return bind_weights(arguments, true); }, kWeights},
      {"separable", "Correlation of the rows, then of the columns. Gives float, unless the taps are an average.",
       with_window({{"kx", Use::kRequired, "list or @buffer", "", "The taps along a row."},
                    {"ky", Use::kOptional, "list or @buffer", "kx", "The taps down a column."},
                    {"z", Use::kNamed, "list or @buffer", "none", "The taps along z, which come first."}}),
       bind_separable, kWindow},
      {"gaussian", "A Gaussian blur.", with_window({sigma, radius, z, z_radius}), bind_gaussian, kSmoothing},
      composite("unsharp", "Sharpens: v + amount * (v - its Gaussian blur). Integers saturate.",
                with_border({sigma,
                             {"amount", Use::kNamed, "number", "1", "How much of the difference to add."},
                             radius,
                             z,
                             z_radius,
                             {"threshold", Use::kNamed, "number from 0", "0",
                              "A smaller difference leaves the sample alone."}}),
                kSmoothing, check_unsharp),
      {"sobel", "The gradient by Sobel's 3x3 filter, as float.",
       with_window({{"axis", Use::kRequired, "x|y|magnitude", "", "The direction, or the gradient's length."}}),
       bind_sobel, kWindow},
  };
}

}  // namespace dwell::ops
