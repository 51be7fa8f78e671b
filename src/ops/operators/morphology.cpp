// erode, dilate, open, close, top_hat and black_hat.
#include "ops/fill.h"
#include "ops/stage_builder.h"

namespace dwell::ops {
namespace {

// Rectangles are several times quicker than chords, but take a stage each, and a kernel for every ten or so.
constexpr int kMaxFusedRadius = 32;
constexpr int kMostFusedRadii = 1024;  // of all a ball's slices

struct Footprint {
  Rectangle rectangle;
  bool disc;
};

// The offsets with (x / a)^2 + (y / b)^2 + (z / c)^2 <= 1 in one slice, as in ir::Chords.
std::vector<int> ellipse(const Cuboid& window, int64_t z) {
  // Along a side of 1 the only offset is 0, and any radius will do.
  const auto radius = [](int side) { return std::max<int64_t>(side / 2, 1); };
  const int64_t a = radius(window.slice.width);
  const int64_t b = radius(window.slice.height);
  const int64_t c = radius(window.depth);
  const auto square = [](int64_t n) { return n * n; };
  std::vector<int> half_widths;
  int x = window.slice.last_x();
  for (int y = 0; y <= window.slice.last_y(); ++y) {
    while (x >= 0 && square(x * b * c) + square(y * a * c) + square(z * a * b) > square(a * b * c)) --x;
    if (x >= 0) half_widths.push_back(x);
  }
  return half_widths;
}

Footprint read_footprint(const Arguments& arguments) {
  enum Shape { kRectangle, kDisc };
  constexpr int kMaxDisc = 2 * ir::Chords::kMaxRadius + 1;
  const Rectangle rectangle = arguments.rectangle();
  if (arguments.choice("shape") == kRectangle) return {rectangle, false};
  if (arguments.given("anchor")) lang::fail_at(arguments.position("anchor"), "a disc is centred, so leave anchor= out");
  const Sides& sides = rectangle.sides;
  for (const auto& [name, side] :
       {std::pair{"w", sides.width}, std::pair{"h", sides.height.value_or(1)}, std::pair{"z", sides.depth}}) {
    if (side % 2 == 1 && side <= kMaxDisc) continue;
    lang::fail_at(arguments.position(name), "{} is {}, but a disc's must be odd and at most {}: 2 * radius + 1", name,
                  side, kMaxDisc);
  }
  return {rectangle, true};
}

// Takes the extremes of windows, for images of one type.
struct Picker {
  Lowering& lowering;
  Op extreme;
  const BorderRule& rule;
  ir::Precision precision;
  SampleType own_type;

  // Of the window of `image`, and of the same place in `beside`.
  [[nodiscard]] ImageId line(ImageId image, const ir::Window& window, SampleType result,
                             std::optional<ImageId> beside = std::nullopt) const {
    StageBuilder stage(lowering, image, precision);
    return stage.finish_each(result, [&](int channel) {
      const NodeId best = stage.over(extreme, window, stage.extended(channel, rule));
      if (!beside) return best;
      return stage.apply(pairwise(), {best, stage.load(*beside, channel)});
    });
  }

  [[nodiscard]] ImageId cuboid(ImageId image, const Cuboid& window, SampleType result) const {
    if (window.depth > 1) {
      StageBuilder stage(lowering, image, precision);
      image =
          stage.finish_each(own_type, [&](int channel) { return stage.over_depth(extreme, channel, window, rule); });
    }
    return line(line(image, window.slice.row(), own_type), window.slice.column(), result);
  }

  // A disc is a union of rectangles, from tall and narrow to short and wide. Each one's rows widen those of the one
  // before, and what is gathered so far grows by the height that it has over the next. That is exact at any border,
  // since centred windows along one axis add up.
  [[nodiscard]] ImageId rectangles(ImageId image, const std::vector<int>& half_widths, SampleType result) const {
    const auto row = [](int radius) { return ir::Window{-radius, 0, 2 * radius + 1, 1}; };
    const auto column = [](int radius) { return ir::Window{0, -radius, 1, 2 * radius + 1}; };
    int height = static_cast<int>(half_widths.size()) - 1;
    ImageId rows = line(image, row(half_widths.back()), own_type);
    ImageId gathered = rows;
    for (int y = height - 1; y >= 0; --y) {
      if (half_widths[y] == half_widths[y + 1]) continue;
      rows = line(rows, row(half_widths[y] - half_widths[y + 1]), own_type);
      gathered = line(gathered, column(height - y), own_type, rows);
      height = y;
    }
    return line(gathered, column(height), result);
  }

  [[nodiscard]] ImageId chords(ImageId image, const std::vector<int>& half_widths, SampleType result) const {
    if (own_type == SampleType::kI32 || own_type == SampleType::kU32)
      image = copy_stage(lowering, image, SampleType::kF64);
    const ir::Chords method{extreme == Op::kWindowMin, half_widths, rule.border};
    const int x = method.radius_x();
    const int y = method.radius_y();
    ir::Primitive primitive{method, {image}, {lowering.add_uniform(stored_fill(lowering, rule, precision, own_type))}};
    if (rule.border != Border::kWrap) primitive.reach = {x, x, y, y};
    const Origin origin = lowering.origins().of(image);
    image = lowering.add_primitive(std::move(primitive), lowering.blank(lowering.format(image), image));
    lowering.origins().set(image, origin);
    return as_type(lowering, image, result);
  }

  [[nodiscard]] ImageId disc(ImageId image, const Cuboid& window, int dz, SampleType result) const {
    const std::vector<int> half_widths = ellipse(window, dz);
    const int radius = std::max(half_widths.front(), static_cast<int>(half_widths.size()) - 1);
    // With a wrapped border, each window would start a pass.
    const bool fuses =
        radius <= kMaxFusedRadius && radius * window.depth <= kMostFusedRadii && rule.border != Border::kWrap;
    return fuses ? rectangles(image, half_widths, result) : chords(image, half_widths, result);
  }

  // The slices before and behind have the same disc, so they are taken together.
  [[nodiscard]] ImageId ball(ImageId image, const Cuboid& window, SampleType result) const {
    const auto type_at = [&](int dz) { return dz == window.last_z() ? result : own_type; };
    ImageId gathered = disc(image, window, 0, type_at(0));
    for (int dz = 1; dz <= window.last_z(); ++dz) {
      StageBuilder stage(lowering, image, precision);
      const ImageId pair = stage.finish_each(own_type, [&](int channel) {
        return stage.apply(pairwise(), {stage.slice(channel, -dz, rule), stage.slice(channel, dz, rule)});
      });
      gathered = line(disc(pair, window, dz, own_type), {}, type_at(dz), gathered);
    }
    return gathered;
  }

  [[nodiscard]] Op pairwise() const { return extreme == Op::kWindowMin ? Op::kMin : Op::kMax; }
};

template <Op kExtreme>
Lower bind_morphology(const Arguments& arguments) {
  return [footprint = read_footprint(arguments), negated = arguments.choice("offsets") == 1, rule = arguments.border(),
          type = arguments.type(), final_type = arguments.final_type()](Lowering& lowering, ImageId input) {
    const SampleType own_type = lowering.format(input).type;
    const BorderRule border = for_picking(rule, own_type, final_type);
    const Cuboid window = footprint.rectangle.on(lowering, input);
    const Picker picker{lowering, kExtreme, border, stage_precision(own_type, final_type), own_type};
    const SampleType result = type.value_or(own_type);
    return footprint.disc ? picker.ball(input, window, result)
                          : picker.cuboid(input, negated ? window.negated() : window, result);
  };
}

}  // namespace

std::vector<Operator> morphology_operators() {
  std::vector<Parameter> both = rectangle_parameters();
  both.insert(both.begin() + 2, {"shape", Parameter::Use::kNamed, "rectangle|disc", "rectangle",
                                 "The footprint. A disc, an ellipse or a ball has odd sides."});
  std::vector<Parameter> half = both;
  half.insert(half.begin() + 4, {"offsets", Parameter::Use::kNamed, "plain|negated", "plain",
                                 "Negated turns the window half a turn about its anchor."});
  return {
      {"erode", "The minimum of a rectangle or a disc.", half, bind_morphology<Op::kWindowMin>, kSmoothing},
      {"dilate", "The maximum of a rectangle or a disc.", half, bind_morphology<Op::kWindowMax>, kSmoothing},
      composite("open", "erode, then dilate with negated offsets: removes small bright spots.", both, kSmoothing),
      composite("close", "dilate with negated offsets, then erode: fills small dark spots.", both, kSmoothing),
      composite("top_hat", "v - open: small bright things without their background. Signed integers give float.", both,
                kWindow),
      composite("black_hat", "close - v: small dark things without their background. Signed integers give float.", both,
                kWindow),
  };
}

}  // namespace dwell::ops
