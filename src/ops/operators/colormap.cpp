// colormap: one channel in false colour.
#include <array>

#include "ir/evaluate.h"
#include "ops/formula.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;

constexpr int kColors = 256;
using Palette = std::array<uint32_t, kColors>;  // 0xRRGGBB

#include "ops/operators/palettes.inc"

constexpr std::array kPalettes{&kViridis, &kMagma, &kInferno, &kPlasma, &kTurbo};

// For the maps that follow those: gray and jet.
double ramp(size_t map, int channel, int entry) {
  return map == 0 ? entry : ir::stored(SampleType::kU8, 382.5 - std::abs(4 * entry - UINT8_MAX * (3 - channel)));
}

std::vector<double> colors_of(size_t map) {
  std::vector<double> samples;
  for (int entry = 0; entry < kColors; ++entry) {
    for (int channel = 0; channel < 3; ++channel) {
      samples.push_back(map < kPalettes.size() ? kPalettes.at(map)->at(entry) >> 8 * (2 - channel) & UINT8_MAX
                                               : ramp(map - kPalettes.size(), channel, entry));
    }
  }
  return samples;
}

double usual_high(Lowering& lowering, ImageId input) {
  const TypeInfo& type = info(lowering.format(input).type);
  if (type.type == SampleType::kU8) return type.highest;
  if (!type.integer && lowering.origins().assume_white_of_one(input)) return 1;
  lowering.refuse(
      "colormap on this {} image needs high=, the value of its last colour, as in high=4095 or high=maximum",
      type.name);
}

Lower bind_colormap(const Arguments& arguments) {
  std::optional<Formula> high;
  if (arguments.given("high")) high = Formula::single(arguments, "high");
  return [high, low = Formula::single(arguments, "low"), map = arguments.choice("map")](Lowering& lowering,
                                                                                        ImageId input) {
    if (lowering.format(input).channels != 1)
      lowering.refuse("colormap needs one channel, but its input is {}; take gray first",
                      to_string(lowering.format(input)));
    const ImageId table =
        lowering.add_table({SampleType::kU8, 3}, kColors, true, [map](Values) { return colors_of(map); });
    StageBuilder stage(lowering, input, std::nullopt);
    const Formula span = (high ? *high : usual_high(lowering, input)) - low;
    const NodeId entry = stage.store(((Formula::sample(0) - low) * ((kColors - 1) / span)).in(stage), SampleType::kU8);
    return stage.finish(
        {stage.look_up(table, 0, entry), stage.look_up(table, 1, entry), stage.look_up(table, 2, entry)},
        SampleType::kU8);
  };
}

}  // namespace

std::vector<Operator> colormap_operators() {
  return {{"colormap",
           "One channel in false colour, as 8-bit RGB.",
           {{"map", Use::kOptional, "viridis|magma|inferno|plasma|turbo|gray|jet", "viridis", "The colours."},
            {"low", Use::kNamed, "number", "0", "The value of the first colour. It may be a measurement."},
            {"high", Use::kNamed, "number", "255 for u8; 1 for float input, or within 1",
             "The value of the last colour. It may be a measurement."}},
           bind_colormap}};
}

}  // namespace dwell::ops
