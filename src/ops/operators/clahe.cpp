// clahe: each tile gets a curve from its histogram, and each pixel a blend of the nearest four.
#include <cmath>

#include "ops/formula.h"
#include "ops/positions.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;

constexpr int kMostTiles = 256;  // along a side, so that f32 can count the entries of their curves

Size tiles_argument(const Arguments& arguments) {
  if (!arguments.given("tiles")) return {8, 8};
  const Term list = arguments.term("tiles");
  if (list.kind != Term::Kind::kList || list.operands.size() != 2)
    lang::fail_at(list.at, "clahe's tiles must be [across, down], as in [8, 8]");
  const int across = whole_number(list.operands[0], "the number of tiles across", 1, kMostTiles);
  return {across, whole_number(list.operands[1], "the number of tiles down", 1, kMostTiles)};
}

// Unless the tiles divide both sides, OpenCV lengthens both.
Size tile_size(Size image, Size tiles) {
  const int more = image.width % tiles.width != 0 || image.height % tiles.height != 0 ? 1 : 0;
  return {image.width / tiles.width + more, image.height / tiles.height + more};
}

// The tiles whose middles a position lies between.
struct TilePair {
  TilePair(Op axis, int64_t side, int64_t count) {
    const Formula place = Formula::of(axis) * Number::side(1.0F / static_cast<float>(side)) - 0.5;
    const Formula below = floored(place);
    const Formula last = Formula::length(count - 1);
    tiles = {clamped(below, 0, last), clamped(below + 1, 0, last)};
    weight = place - below;
  }

  std::array<Formula, 2> tiles;
  Formula weight;
};

Formula blended(const Formula& a, const Formula& b, const Formula& weight) { return a + (b - a) * weight; }

Lower bind_clahe(const Arguments& arguments) {
  const Number clip = arguments.checked(
      "clip", [](double value) { return value >= 0; }, "0 or more");
  return [clip, tiles = tiles_argument(arguments)](Lowering& lowering, ImageId input) {
    const PixelFormat format = lowering.format(input);
    if (format.type != SampleType::kU8 && format.type != SampleType::kU16)
      lowering.refuse("clahe takes u8 or u16, not {}; normalize(type=u8) makes that", info(format.type).name);
    const Size size = lowering.size(input);
    const Size tile = tile_size(size, tiles);
    const auto pixels = static_cast<double>(tile.width * tile.height);
    if (std::max(size.width, size.height) > kLongestExactSide || pixels > INT32_MAX) {
      lowering.refuse("clahe takes sides of at most {} and tiles of at most {} pixels, but the image is {}",
                      kLongestExactSide, INT32_MAX, to_string(size));
    }
    const double bins = info(format.type).highest + 1;
    const auto limit = [=](double times) {
      return times == 0 ? pixels : std::clamp(std::floor(times * pixels / bins), 1.0, pixels);
    };
    const ImageId like = lowering.sized({tiles.width * static_cast<int64_t>(bins), tiles.height});
    const ImageId curves = lowering.add_primitive(
        {ir::TileCurves{tile}, {input}, {lowering.add_uniform(Number::of(limit, clip))}}, lowering.blank(format, like));
    const TilePair across(Op::kX, tile.width, tiles.width);
    const TilePair down(Op::kY, tile.height, tiles.height);
    std::vector<Formula> channels;
    for (int channel = 0; channel < format.channels; ++channel) {
      const auto along = [&](const Formula& row) {
        const auto entry = [&](const Formula& column) {
          return Formula::gathered(curves, channel, column * bins + Formula::sample(channel), row, true);
        };
        return blended(entry(across.tiles[0]), entry(across.tiles[1]), across.weight);
      };
      channels.push_back(blended(along(down.tiles[0]), along(down.tiles[1]), down.weight));
    }
    StageBuilder stage(lowering, input, ir::Precision::kF32);
    return finish(stage, channels, format.type);
  };
}

}  // namespace

std::vector<Operator> clahe_operators() {
  return {{"clahe",
           "Contrast-limited adaptive histogram equalisation of each channel, as OpenCV's.",
           {{"clip", Use::kOptional, "number from 0", "40", "The most that a bin keeps, in mean bins. 0 is no limit."},
            {"tiles", Use::kNamed, "[across, down]", "[8, 8]", "How many tiles there are."}},
           bind_clahe,
           {.sees_size = true, .needs_image = true, .needs_rows = true, .any_channels = true}}};
}

}  // namespace dwell::ops
