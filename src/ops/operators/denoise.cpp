// bilateral and nl_means.
#include <cmath>
#include <numbers>

#include "ops/fill.h"
#include "ops/stage_builder.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;
using ir::Denoise;

constexpr int kMaxDenoiseRadius = 64;
constexpr int kMaxPatch = 15;  // a warp's 32 rows must hold a patch, and enough results beside
constexpr int kMaxSearch = 2 * kMaxDenoiseRadius + 1;

// Within these, f32 holds every rate and every squared distance that has a weight.
constexpr double kLeastScale = 1e-15;
constexpr double kMostScale = 1e15;

// The uniforms of ir::Denoise, but for the fill.
struct Rates {
  Number rate;
  Number space_rate{};
  Number allowance{};
};

ImageId denoise(Lowering& lowering, ImageId input, const Denoise& method, const Rates& rates, const BorderRule& rule,
                std::optional<SampleType> type) {
  const SampleType own_type = lowering.format(input).type;
  const ir::Precision precision = stage_precision(own_type, type);
  const SampleType real = ir::float_type(precision);
  const SampleType wanted = type.value_or(own_type);
  if (ir::precision_of(own_type) != precision) input = copy_stage(lowering, input, real);

  ir::Primitive primitive{method, {input}};
  for (const Number& number :
       {stored_fill(lowering, rule, precision, own_type), rates.rate, rates.space_rate, rates.allowance})
    primitive.uniforms.push_back(lowering.add_uniform(number));
  const int halo = method.halo();
  if (rule.border != Border::kWrap) primitive.reach = {halo, halo, halo, halo};
  const PixelFormat format{wanted == own_type ? own_type : real, lowering.format(input).channels};
  const ImageId result = lowering.add_primitive(std::move(primitive), lowering.blank(format, input));
  return format.type == wanted ? result : copy_stage(lowering, result, wanted);
}

Number scale(const Arguments& arguments, std::string_view name) {
  return arguments.within(name, kLeastScale, kMostScale);
}

Number gaussian_rate(const Number& sigma) {
  return Number::of([](double s) { return std::numbers::log2e / (2 * s * s); }, sigma);
}

int bilateral_radius(const Arguments& arguments, const Number& sigma) {
  if (arguments.given("radius")) return arguments.whole("radius", 1, kMaxDenoiseRadius);
  const auto radius_for = [](double value) { return std::max(1.0, std::nearbyint(1.5 * value)); };
  const double radius = arguments.known("sigma_space", Number::of(radius_for, sigma));
  if (radius > kMaxDenoiseRadius) {
    lang::fail_at(arguments.position("sigma_space"),
                  "this sigma_space needs a radius of {}, over the limit of {}; give radius=", radius,
                  kMaxDenoiseRadius);
  }
  return static_cast<int>(radius);
}

Lower bind_bilateral(const Arguments& arguments) {
  const Number sigma_space = scale(arguments, "sigma_space");
  const Rates rates{gaussian_rate(scale(arguments, "sigma_color")), gaussian_rate(sigma_space)};
  const BorderRule rule = arguments.border();
  const Denoise method{Denoise::Kind::kBilateral, bilateral_radius(arguments, sigma_space), 0, rule.border};
  return [=, type = arguments.type()](Lowering& lowering, ImageId input) {
    return denoise(lowering, input, method, rates, rule, type);
  };
}

int odd_side(const Arguments& arguments, std::string_view name, int low, int high) {
  const int side = arguments.whole(name, low, high);
  if (side % 2 == 0) lang::fail_at(arguments.position(name), "nl_means's {} is {}, but must be odd", name, side);
  return side;
}

Lower bind_nl_means(const Arguments& arguments) {
  const int patch = odd_side(arguments, "patch", 1, kMaxPatch);
  const BorderRule rule = arguments.border();
  const Denoise method{Denoise::Kind::kNonLocal, odd_side(arguments, "search", 3, kMaxSearch) / 2, patch / 2,
                       rule.border};
  return [=, h = scale(arguments, "h"), sigma = arguments.within("sigma", 0, kMostScale), type = arguments.type()](
             Lowering& lowering, ImageId input) {
    const double samples = patch * patch * lowering.format(input).channels;
    const Rates rates{.rate = Number::of([=](double s) { return std::numbers::log2e / (s * s * samples); }, h),
                      .allowance = Number::of([=](double s) { return 2 * s * s * samples; }, sigma)};
    return denoise(lowering, input, method, rates, rule, type);
  };
}

}  // namespace

std::vector<Operator> denoise_operators() {
  return {
      {"bilateral", "A blur that keeps edges: neighbours count by their distance, and by how alike they are.",
       with_border({{"sigma_space", Use::kRequired, "number above 0", "", "The standard deviation, in pixels."},
                    {"sigma_color", Use::kRequired, "number above 0", "", "The same for differences of samples."},
                    {"radius", Use::kNamed, "whole number", "round(1.5*sigma_space)",
                     "Of the round window; $sigma_space needs it."}}),
       bind_bilateral, kSmoothingPixels},
      {"nl_means", "Non-local means: neighbours count by how alike the patches round them are.",
       with_border({{"h", Use::kRequired, "number above 0", "", "The strength, in the samples' units."},
                    {"patch", Use::kNamed, "odd number", "7", "The side of the patches that are compared."},
                    {"search", Use::kNamed, "odd number", "21", "The side of the window of neighbours."},
                    {"sigma", Use::kNamed, "number from 0", "0", "The noise's standard deviation, to allow for."}}),
       bind_nl_means, kSmoothingPixels},
  };
}

}  // namespace dwell::ops
