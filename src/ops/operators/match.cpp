// match_template: a correlation by spectra, and the sums of each window to scale it by.
#include "ops/box.h"
#include "ops/formula.h"
#include "ops/measurements.h"
#include "ops/spectral.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;

struct Scoring {
  enum Kind { kCoefficient, kCorrelation, kDifference };

  Kind kind;
  bool normed;
};

// Of all the channels of an image.
Formula channel_sum(const Lowering& lowering, ImageId image, const std::function<Formula(const Formula&)>& term) {
  Formula sum;
  for (int channel = 0; channel < lowering.format(image).channels; ++channel)
    sum = sum + term(Formula::sample(image, channel));
  return sum;
}

Formula squared(const Formula& value) { return value * value; }

// Without its means, so that the image's brightness does not swamp the rounding of the transforms.
ImageId centred(Lowering& lowering, ImageId pattern, ImageId means, ir::Precision precision) {
  StageBuilder stage(lowering, pattern, ir::Precision::kF64);
  return stage.finish_each(ir::float_type(precision), [&](int channel) {
    return stage.apply(Op::kSubtract, {stage.load(channel), stage.element(means, 0, 0, channel)});
  });
}

Formula only_pixel(ImageId image, int channel) {
  return Formula([=](StageBuilder& stage, const auto&) { return stage.element(image, 0, 0, channel); });
}

ImageId energy_of(Lowering& lowering, ImageId image) {
  StageBuilder stage(lowering, image, ir::Precision::kF64);
  const Samples squares(lowering, finish(stage, {channel_sum(lowering, image, squared)}, SampleType::kF64), Axes("xy"));
  return sum_of(squares, SampleType::kF64, squares.values(0));
}

// For the window that starts at each pixel: the sum of its squares, and then what the score has besides the correlation
// with the centred template. A coefficient has only the first, about the means.
ImageId window_terms(Lowering& lowering, ImageId input, Size window, ImageId means, const Formula& pattern_energy,
                     ir::Precision precision, Scoring scoring) {
  const Box box{{{static_cast<int>(window.width), static_cast<int>(window.height)}, {{0, 0}}},
                {},
                SampleType::kF64,
                false,
                lowering.position()};
  const TypeInfo& type = info(lowering.format(input).type);
  const bool narrow = type.integer && type.bytes <= 2 && (type.bytes == 1 || window.width * window.height <= 1 << 20);
  StageBuilder squares(lowering, input, ir::Precision::kF64);
  const ImageId each =
      squares.finish_each(!narrow ? SampleType::kF64 : (type.bytes == 1 ? SampleType::kU16 : SampleType::kU32),
                          [&](int channel) { return squared(Formula::sample(channel)).in(squares); });
  const Formula energy = channel_sum(lowering, add_box(box, lowering, each), [](const Formula& sum) { return sum; });
  const ImageId sums = add_box(box, lowering, narrow ? input : copy_stage(lowering, input, SampleType::kF64));
  StageBuilder stage(lowering, input, ir::Precision::kF64);
  if (scoring.kind == Scoring::kCoefficient) {
    // As OpenCV has it, what rounding could leave of a flat window counts as 0.
    constexpr double kRounding = 10 * 0x1p-23;
    const Number share = Number::side(1 / static_cast<double>(window.width * window.height));
    const Formula spread = energy - channel_sum(lowering, sums, squared) * share;
    return finish(stage, {chosen(spread > least(energy * kRounding, 0.5), spread, 0)}, ir::float_type(precision));
  }
  Formula of_means;
  for (int channel = 0; channel < stage.format().channels; ++channel)
    of_means = of_means + Formula::sample(sums, channel) * only_pixel(means, channel);
  const Formula rest = scoring.kind == Scoring::kCorrelation ? of_means : energy - of_means * 2 + pattern_energy;
  return finish(stage, {energy, rest}, ir::float_type(precision));
}

// `terms` are those of the windows.
Formula score(Scoring scoring, const Formula& product, ImageId terms, const Formula& pattern_energy) {
  const bool differs = scoring.kind == Scoring::kDifference;
  const Formula difference = Formula::sample(terms, 1) - product * 2;
  Formula plain = differs ? chosen(difference < 0, 0, difference) : product;
  if (scoring.kind == Scoring::kCorrelation) plain = plain + Formula::sample(terms, 1);
  if (!scoring.normed) return plain;
  // A score that is far out of range comes from rounding alone.
  const Formula most = Formula::of(Op::kSqrt, {Formula::sample(terms, 0)}) * Formula::of(Op::kSqrt, {pattern_energy});
  Formula share = chosen(magnitude(plain) < most * 1.125, clamped(plain / most, -1, 1), differs ? 1 : 0);
  share = chosen(equal(plain, plain), share, plain);
  return scoring.kind == Scoring::kCoefficient ? chosen(pattern_energy, share, 1) : share;
}

void check_template(const Lowering& lowering, ImageId input, ImageId pattern, const lang::Position& at) {
  const Shape image = lowering.shape(input);
  const Shape own = lowering.shape(pattern);
  const auto refuse = [&](std::string_view fault) {
    lang::throw_at(DWELL_ERROR_SHAPE, at,
                   fmt::format("match_template's template is {}, and the image is {}; {}", to_string(own),
                               to_string(image), fault));
  };
  if (own.size.width > image.size.width || own.size.height > image.size.height)
    refuse("the template is larger than its image");
  if (own.format.channels != image.format.channels) refuse("they must have the same channels");
  if (own.depth > 1) refuse("a template has one slice");
  if (std::max(own.size.width, own.size.height) > kMaxWindow)
    refuse(fmt::format("a template's sides are at most {}", kMaxWindow));
}

Lower bind_match_template(const Arguments& arguments) {
  const int method = arguments.choice("method");
  return [given = arguments.coefficients("template", Arguments::Form::kRows), type = arguments.type(),
          scoring = Scoring{static_cast<Scoring::Kind>(method / 2), method % 2 == 0}](Lowering& lowering,
                                                                                      ImageId input) {
    const ir::Precision precision = stage_precision(lowering.format(input).type, type);
    const ImageId pattern = kernel_image(lowering, given, precision);
    check_template(lowering, input, pattern, given.at);
    const ImageId means = mean_of({lowering, pattern, Axes("xy")}, SampleType::kF64);
    const ImageId kernel = centred(lowering, pattern, means, precision);
    const Formula energy = only_pixel(energy_of(lowering, scoring.kind == Scoring::kCoefficient ? kernel : pattern), 0);
    const ImageId products = SpectralFilter(lowering, input, kernel, precision)(input);
    const ImageId terms =
        lowering.add_part(window_terms(lowering, input, lowering.size(pattern), means, energy, precision, scoring),
                          lowering.size(products), [](Values) {
                            return std::vector<double>{0, 0};
                          });
    StageBuilder stage(lowering, products, precision);
    const Formula product = channel_sum(lowering, products, [](const Formula& one) { return one; });
    return finish(stage, {score(scoring, product, terms, energy)}, type.value_or(stage.float_type()));
  };
}

}  // namespace

std::vector<Operator> match_operators() {
  return {{"match_template",
           "How well a template matches at each place where it fits, as float. OpenCV's matchTemplate.",
           with_type({{"template", Use::kRequired, "list of rows or @buffer", "", "It has the image's channels."},
                      {"method", Use::kNamed, "ccoeff_normed|ccoeff|ccorr_normed|ccorr|sqdiff_normed|sqdiff",
                       "ccoeff_normed", "The best match has the highest score, or for sqdiff the lowest."}}),
           bind_match_template,
           {.sees_size = true, .needs_image = true}}};
}

}  // namespace dwell::ops
