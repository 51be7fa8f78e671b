// fft and ifft, and the operators that are built on them.
#include <cmath>
#include <limits>
#include <numbers>

#include "base/portable_math.h"
#include "ops/linear.h"
#include "ops/positions.h"
#include "ops/repeat.h"
#include "ops/resample.h"
#include "ops/samples.h"
#include "ops/spectral.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;

template <bool kInverse>
Lower bind_transform(const Arguments& arguments) {
  const Axes along = measured_axes(arguments);
  if (along.has(Axis::kC))
    lang::fail_at(arguments.position("axis"), "axis cannot have c here: the channels are a complex number's two parts");
  return [along, type = arguments.type()](Lowering& lowering, ImageId input) {
    if (const int channels = lowering.image(input).channels(); channels > 2) {
      lowering.refuse(
          "{} takes one real channel, or a real and an imaginary one, but its input has {}; choose with map, "
          "as in map(v[0])",
          kInverse ? "ifft" : "fft", channels);
    }
    const ir::Precision precision = stage_precision(lowering.format(input).type, type);
    return as_type(lowering, fourier_transform(lowering, with_axes(lowering, input, along), precision, along, kInverse),
                   type);
  };
}

// Zero outside the image, and anchored as SciPy's mode="same" is.
Lower same_size_filter(Lowering& lowering, ImageId like, const Coefficients& psf, const Cuboid& window, bool turned) {
  const ir::Precision precision = ir::precision_of(lowering.format(like).type);
  const BorderRule zero{Border::kConstant};
  if (is_quicker_by_fft(window)) {
    const SpectralFilter filter(lowering, like, kernel_image(lowering, psf, precision), precision, window, turned,
                                zero);
    return [filter](Lowering&, ImageId image) { return filter(image); };
  }
  return [=](Lowering& own, ImageId image) {
    return correlate(own, image, precision, psf, window, turned, zero, ir::float_type(precision));
  };
}

Lower bind_deconvolve(const Arguments& arguments) {
  const Coefficients psf = arguments.coefficients("psf", Arguments::Form::kRows);
  if (!psf.bound) check_kernel_size({psf.size.width, psf.size.height}, psf.at);
  return [psf, rounds = arguments.whole_within("rounds", 0, INT32_MAX), type = arguments.type()](Lowering& lowering,
                                                                                                 ImageId input) {
    const lang::Position at = lowering.position();
    const Cuboid window = Anchor{}.window(taps_sides(lowering, psf, TapsForm::kKernel), lowering, input);
    if (window.depth > 1) input = with_depth(lowering, input);
    StageBuilder start(lowering, with_all_slices(lowering, input), type);
    const SampleType real = start.float_type();
    const ImageId first = start.finish_each(real, [&](int) { return start.constant(0.5); });
    const Lower blur = same_size_filter(lowering, first, psf, window, true);
    const Lower spread_back = same_size_filter(lowering, first, psf, window, false);
    const auto round = [&](Lowering&, ImageId estimate) {
      StageBuilder ratio(lowering, blur(lowering, estimate), real);
      const ImageId ratios = ratio.finish_each(real, [&](int channel) {
        const NodeId blurred = ratio.apply(Op::kAdd, {ratio.load(channel), ratio.constant(1e-12)});
        return ratio.apply(Op::kDivide, {ratio.load(input, channel), blurred});
      });
      StageBuilder next(lowering, spread_back(lowering, ratios), real);
      return next.finish_each(real, [&](int channel) {
        return next.apply(Op::kMultiply, {next.load(estimate, channel), next.load(channel)});
      });
    };
    const ImageId last = repeated(lowering, round, first, rounds);
    lowering.enter("deconvolve", at);
    return as_type(lowering, last, type);
  };
}

// The spectrum of `reference` times the conjugate of the image's, with a magnitude of 1.
ImageId cross_power(Lowering& lowering, ImageId image, ImageId reference, ir::Precision precision) {
  const ImageId fixed = fourier_transform(lowering, reference, precision, Axes("xy"), false);
  StageBuilder stage(lowering, fourier_transform(lowering, image, precision, Axes("xy"), false), precision);
  const auto product = [&](int of_fixed, int own) {
    return stage.apply(Op::kMultiply, {stage.load(fixed, of_fixed), stage.load(own)});
  };
  const NodeId re = stage.apply(Op::kAdd, {product(0, 0), product(1, 1)});
  const NodeId im = stage.apply(Op::kSubtract, {product(1, 0), product(0, 1)});
  const double epsilon =
      precision == ir::Precision::kF32 ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon();
  const NodeId size = stage.apply(Op::kMax, {stage.apply(Op::kHypot, {re, im}), stage.constant(100 * epsilon)});
  return stage.finish({stage.apply(Op::kDivide, {re, size}), stage.apply(Op::kDivide, {im, size})}, stage.float_type());
}

// Finds where the magnitude of a periodic image's first channel is greatest, to a tenth of a pixel.
class FinePeak {
 public:
  FinePeak(Lowering& lowering, ImageId image) : lowering_(lowering), image_(image), size_(lowering.size(image)) {}

  // x and y, each from minus half of the side to half of it.
  [[nodiscard]] ImageId find(SampleType type) const {
    const ImageId weights = lowering_.add_table({SampleType::kF32, 1}, kTenths * kTaps, true, sinc_weights);
    const ImageId coarse = first_greatest(image_);
    const ImageId fine = first_greatest(down_columns(along_rows(coarse, weights), weights));
    StageBuilder stage(lowering_, fine, ir::Precision::kF64);
    const Places pixel = place_of(stage, coarse);
    const Places tenth = divided(stage, stage.load(0), stage.constant(kTenths));
    const auto shift = [&](NodeId whole, NodeId tenths, int64_t length) {
      const NodeId side = stage.uniform(static_cast<double>(length));
      const NodeId is_far = stage.apply(Op::kLess, {side, stage.apply(Op::kAdd, {whole, whole})});
      const NodeId nearer = stage.apply(Op::kSelect, {is_far, stage.apply(Op::kSubtract, {whole, side}), whole});
      const NodeId all = stage.apply(
          Op::kFma, {nearer, stage.constant(10), stage.apply(Op::kSubtract, {tenths, stage.constant(kMostTenths)})});
      const NodeId found =
          stage.apply(Op::kSelect, {stage.apply(Op::kLess, {stage.constant(1), side}),
                                    stage.apply(Op::kDivide, {all, stage.constant(10)}), stage.constant(0)});
      return stage.apply(Op::kSelect,
                         {stage.apply(Op::kLess, {stage.load(0), stage.constant(0)}), stage.constant(NAN), found});
    };
    return stage.finish({shift(pixel.x, tenth.x, size_.width), shift(pixel.y, tenth.y, size_.height)}, type);
  }

 private:
  static constexpr int64_t kReach = 32;
  static constexpr int64_t kTaps = 2 * kReach + 1;
  static constexpr int64_t kMostTenths = 7;
  static constexpr int64_t kTenths = 2 * kMostTenths + 1;

  struct Places {
    NodeId x;
    NodeId y;
  };

  // The taps for each tenth in turn.
  static std::vector<double> sinc_weights(Values /*values*/) {
    std::vector<double> weights;
    for (int64_t tenth = -kMostTenths; tenth <= kMostTenths; ++tenth) {
      for (int64_t tap = -kReach; tap <= kReach; ++tap) {
        const double angle = std::numbers::pi * (static_cast<double>(10 * tap - tenth) / 10);
        weights.push_back(static_cast<float>(angle == 0 ? 1 : math::sin(angle) / angle));
      }
    }
    return weights;
  }

  // The column and row of the pixel with this number.
  static Places divided(StageBuilder& stage, NodeId number, NodeId width) {
    const NodeId row = stage.apply(Op::kFloor, {stage.apply(Op::kDivide, {number, width})});
    return {stage.apply(Op::kSubtract, {number, stage.apply(Op::kMultiply, {row, width})}), row};
  }

  Places place_of(StageBuilder& stage, ImageId number) const {
    return divided(stage, stage.element(number, 0, 0, 0), stage.uniform(static_cast<double>(size_.width)));
  }

  // Its number in reading order, or -1.
  [[nodiscard]] ImageId first_greatest(ImageId image) const {
    StageBuilder stage(lowering_, image, ir::Precision::kF32);
    return stage.finish_measure({ir::Measure::Kind::kFirstGreatest, true, true},
                                {stage.apply(Op::kAbs, {stage.load(0)})}, {}, SampleType::kF64);
  }

  // A column of the sums of each row's taps.
  static ImageId weighted_sums(StageBuilder& stage, ImageId weights, NodeId tenth, NodeId sample) {
    const NodeId entry = stage.apply(Op::kFma, {tenth, stage.constant(kTaps), stage.apply(Op::kX, {})});
    const NodeId term = stage.apply_in(ir::Precision::kF32, Op::kMultiply,
                                       {stage.look_up(weights, 0, entry), stage.store(sample, SampleType::kF32)});
    return stage.finish_measure({ir::Measure::Kind::kSum, true, false}, {term}, {}, SampleType::kF32);
  }

  // For each tenth along x, the rows round the peak.
  [[nodiscard]] ImageId along_rows(ImageId coarse, ImageId weights) const {
    StageBuilder stage(lowering_, image_, ir::Precision::kF64);
    stage.resize_like(lowering_.sized({kTaps, kTaps * kTenths}));
    const Positions positions(stage, ir::Precision::kF64);
    const auto near = [&](NodeId peak, NodeId tap, int64_t side) {
      const NodeId offset = positions(Op::kSubtract, {tap, stage.constant(kReach)});
      return positions.folded(positions(Op::kAdd, {peak, offset}), positions.whole(side), Border::kWrap).place;
    };
    const Places peak = place_of(stage, coarse);
    const auto [row, tenth] = divided(stage, positions(Op::kY), stage.constant(kTaps));
    return weighted_sums(
        stage, weights, tenth,
        stage.gather(image_, 0, near(peak.x, positions(Op::kX), size_.width), near(peak.y, row, size_.height)));
  }

  // For each pair of tenths, in reading order.
  [[nodiscard]] ImageId down_columns(ImageId rows, ImageId weights) const {
    StageBuilder stage(lowering_, rows, ir::Precision::kF32);
    stage.resize_like(lowering_.sized({kTaps, kTenths * kTenths}));
    const Places tenth = divided(stage, stage.apply(Op::kY, {}), stage.constant(kTenths));
    const NodeId row = stage.apply(Op::kFma, {tenth.x, stage.constant(kTaps), stage.apply(Op::kX, {})});
    return weighted_sums(stage, weights, tenth.y, stage.gather(rows, 0, stage.constant(0), row));
  }

  Lowering& lowering_;
  ImageId image_;
  Size size_;
};

Lower bind_phase_correlate(const Arguments& arguments) {
  return [given = arguments.image("reference"), type = arguments.type()](Lowering& lowering, ImageId input) {
    const ImageId reference = lowering.resolve(given.image, input);
    const Shape own = lowering.shape(input);
    const Shape other = lowering.shape(reference);
    if (own.format.channels != 1)
      lowering.refuse("phase_correlate takes one channel, but its input has {}; put gray first", own.format.channels);
    if (other.format.channels != 1 || other.size != own.size) {
      lang::throw_at(DWELL_ERROR_SHAPE, given.at,
                     fmt::format("phase_correlate's reference is {}, but must be one channel of {}, as its input is",
                                 to_string(other), to_string(own.size)));
    }
    const ir::Precision precision =
        std::max(stage_precision(own.format.type, type), ir::precision_of(other.format.type));
    const ImageId spectrum = cross_power(lowering, input, reference, precision);
    return FinePeak(lowering, fourier_transform(lowering, spectrum, precision, Axes("xy"), true))
        .find(type.value_or(ir::float_type(precision)));
  };
}

}  // namespace

std::vector<Operator> fourier_operators() {
  const Parameter axis{"axis", Use::kNamed, "letters of zyx", "yx", "The axes to transform along, in any order."};
  constexpr Traits kTransform{.sees_size = true, .any_channels = true};
  return {
      {"fft", "The discrete Fourier transform, as two channels of float: real and imaginary.", with_type({axis}),
       bind_transform<false>, kTransform},
      {"ifft", "The inverse of fft, which divides by the number of samples.", with_type({axis}), bind_transform<true>,
       kTransform},
      {"deconvolve",
       "Undoes a known blur, by Richardson and Lucy's method, as float.",
       with_type(
           {{"psf", Use::kRequired, "list of rows or @buffer", "", "The blur's taps. A buffer may have a z axis."},
            {"rounds", Use::kRequired, "whole number", "", "More give more detail, and more noise."}}),
       bind_deconvolve,
       {.sees_size = true, .needs_image = true, .keeps_scale = true, .any_channels = true}},
      {"phase_correlate",
       "The shift that aligns the image with another, to a tenth of a pixel, as float: x and y.",
       with_type({{"reference", Use::kRequired, "image", "", "One channel, of the input's size."}}),
       bind_phase_correlate,
       {.sees_size = true, .needs_image = true, .measures = true, .any_channels = true, .columns = "x\ty"}},
  };
}

}  // namespace dwell::ops
