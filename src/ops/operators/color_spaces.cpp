// HSV and Lab, from RGB and back.
#include <array>

#include "ops/formula.h"
#include "ops/white.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;
using Color = std::array<Formula, 3>;

struct Rgb {
  Color samples;
  Formula white;
};

// Below, `bytes` says that the other space's channels are scaled to fit u8.
constexpr double kByte = 255;

Color to_hsv(StageBuilder& /*stage*/, const Rgb& rgb, bool bytes) {
  const auto& [r, g, b] = rgb.samples;
  const Formula top = greatest(greatest(r, g), b);
  const Formula span = top - least(least(r, g), b);
  const double sixth = bytes ? 30 : 60;
  const double full = bytes ? kByte : 1;
  const Formula turn = chosen(equal(top, r), g - b, chosen(equal(top, g), b - r + span * 2, r - g + span * 4));
  Formula hue = chosen(span, turn * sixth / span, 0);
  if (bytes) hue = Formula::of(Op::kRound, {hue});
  return {hue + (hue < 0) * (6 * sixth), chosen(top, span * full / top, 0), top / (rgb.white / full)};
}

Color from_hsv(const Color& hsv, const Formula& white, bool bytes) {
  const double full = bytes ? kByte : 1;
  const Formula sixths = hsv[0] / (bytes ? 30 : 60);
  const Formula top = hsv[2] * (white / full);
  const Formula span = top * (hsv[1] / full);
  const auto channel = [&](double ahead) {
    const Formula turned = sixths + ahead;
    const Formula place = turned - floored(turned / 6) * 6;
    return top - span * clamped(least(place, 4 - place), 0, 1);
  };
  return {channel(5), channel(3), channel(1)};
}

// For a base above 0. It takes half the time of pow.
Formula raised(const Formula& base, double exponent) { return Formula::of(Op::kExp, {logarithm(base) * exponent}); }

constexpr std::array kDaylight{0.950456, 1.0, 1.088754};  // D65
constexpr double kToeSlope = 7.787;
constexpr double kToeStart = 16.0 / 116;

Formula linear_light(const Formula& level) {
  return chosen(level > 0.04045, raised((level + 0.055) / 1.055, 2.4), level / 12.92);
}

Color in_linear_light(StageBuilder& stage, const Rgb& rgb) {
  Color light = rgb.samples;
  if (stage.format().type != SampleType::kU8) {
    for (Formula& channel : light) channel = linear_light(channel / rgb.white);
    return light;
  }
  std::vector<Number> entries;
  for (int level = 0; level <= UINT8_MAX; ++level) entries.push_back(*linear_light(level / rgb.white).number());
  const ImageId table = stage.table(Coefficients::of(std::move(entries), {UINT8_MAX + 1, 1}, {}));
  for (Formula& channel : light)
    channel =
        Formula([table](StageBuilder& own, const auto& level) { return own.look_up(table, 0, level[0]); }, {channel});
  return light;
}

Color to_lab(StageBuilder& stage, const Rgb& rgb, bool bytes) {
  const Color light = in_linear_light(stage, rgb);
  const auto root = [&](int axis, double r, double g, double b) {
    const double day = kDaylight.at(axis);
    const Formula share = weighted({r / day, g / day, b / day}, {light.begin(), light.end()});
    return chosen(share > 0.008856, raised(share, 1.0 / 3), share * kToeSlope + kToeStart);
  };
  const Formula x = root(0, 0.412453, 0.357580, 0.180423);
  const Formula y = root(1, 0.212671, 0.715160, 0.072169);
  const Formula z = root(2, 0.019334, 0.119193, 0.950227);
  const double grey = bytes ? 128 : 0;
  return {(y - kToeStart) * 116 * (bytes ? 2.55 : 1), (x - y) * 500 + grey, (y - z) * 200 + grey};
}

Color from_lab(const Color& lab, const Formula& white, bool bytes) {
  const double grey = bytes ? 128 : 0;
  const Formula y = (lab[0] / (bytes ? 2.55 : 1) + 16) / 116;
  std::vector shares{y + (lab[1] - grey) / 500, y, y - (lab[2] - grey) / 200};
  for (Formula& root : shares) root = chosen(root > 0.206893, root * root * root, (root - kToeStart) / kToeSlope);
  const auto channel = [&](double of_x, double of_y, double of_z) {
    const Formula light = clamped(weighted({of_x * kDaylight[0], of_y, of_z * kDaylight[2]}, shares), 0, 1);
    return chosen(light > 0.0031308, raised(light, 1 / 2.4) * 1.055 - 0.055, light * 12.92) * white;
  };
  return {channel(3.240479, -1.53715, -0.498535), channel(-0.969256, 1.875991, 0.041556),
          channel(0.055648, -0.204043, 1.057311)};
}

// What the four operators share.
class Conversion {
 public:
  Conversion(const Arguments& arguments, std::string_view name)
      : name_(name), white_(arguments, name), type_(arguments.type()) {
    if (arguments.given("units")) bytes_ = arguments.choice("units") == 0;
  }

  ImageId from_rgb(Lowering& lowering, ImageId input, Color (*convert)(StageBuilder&, const Rgb&, bool)) const {
    StageBuilder stage(lowering, input, type_);
    const Rgb rgb{channels(stage), white_.of(lowering, input)};
    const SampleType type =
        type_.value_or(bytes_.value_or(stage.format().type == SampleType::kU8) ? SampleType::kU8 : stage.float_type());
    const bool bytes = has_bytes(lowering, type, false);
    return finished(stage, convert(stage, rgb, bytes), type, !bytes);
  }

  ImageId to_rgb(Lowering& lowering, ImageId input, Color (*convert)(const Color&, const Formula&, bool)) const {
    StageBuilder stage(lowering, input, type_);
    const Color given = channels(stage);
    const bool bytes =
        has_bytes(lowering, stage.format().type, lowering.origins().of(input).source == Origin::Source::kLevels);
    const SampleType type = type_.value_or(bytes ? SampleType::kU8 : stage.float_type());
    const Number white = white_.of(lowering, type);
    return finished(stage, convert(given, white, bytes), type, white.literal() == 1);
  }

 private:
  [[nodiscard]] Color channels(const StageBuilder& stage) const {
    if (stage.format().channels < 3)
      stage.lowering().refuse("{} needs three channels, but its input is {}", name_, to_string(stage.format()));
    return {Formula::sample(0), Formula::sample(1), Formula::sample(2)};
  }

  // Floats that were integers may have either units.
  [[nodiscard]] bool has_bytes(const Lowering& lowering, SampleType type, bool from_levels) const {
    if (bytes_ || type == SampleType::kU8) return bytes_.value_or(true);
    if (!info(type).integer && !from_levels) return false;
    lowering.refuse("{} cannot tell the units of this {} image{}; give units=bytes for those of u8, or units=natural",
                    name_, info(type).name, info(type).integer ? "" : ", which was made from integers");
  }

  static ImageId finished(StageBuilder& stage, const Color& color, SampleType type, bool as_floats) {
    const ImageId result = finish(stage, {color.begin(), color.end()}, type);
    stage.lowering().origins().set(result, {as_floats ? Origin::Source::kFloats : Origin::Source::kLevels});
    return result;
  }

  std::string_view name_;
  White white_;
  std::optional<SampleType> type_;
  std::optional<bool> bytes_;
};

template <class Method, class Convert>
Operator conversion(std::string_view name, std::string_view summary, Method method, Convert convert) {
  const auto bind = [=](const Arguments& arguments) -> Lower {
    return [=, own = Conversion(arguments, name)](Lowering& lowering, ImageId input) {
      return (own.*method)(lowering, input, convert);
    };
  };
  return {name, summary,
          with_type({{"units", Use::kNamed, "bytes|natural", "bytes for u8, and natural for floats",
                      "bytes are scaled to fit u8, as OpenCV's are."},
                     White::kParameter}),
          bind};
}

}  // namespace

std::vector<Operator> color_space_operators() {
  return {
      conversion("rgb_to_hsv", "Hue, saturation and value. Hue is in degrees, or for u8 in steps of two.",
                 &Conversion::from_rgb, to_hsv),
      conversion("hsv_to_rgb", "RGB from what rgb_to_hsv gives.", &Conversion::to_rgb, from_hsv),
      conversion("rgb_to_lab", "CIE L*a*b* of sRGB, under D65.", &Conversion::from_rgb, to_lab),
      conversion("lab_to_rgb", "sRGB from what rgb_to_lab gives.", &Conversion::to_rgb, from_lab),
  };
}

}  // namespace dwell::ops
