// erode, dilate, open, close, top_hat and black_hat.
#include "ops/fill.h"
#include "ops/stage_builder.h"

namespace dwell::ops {
namespace {

// A disc that reaches further takes too many rectangles for one pass.
constexpr int kMaxFusedRadius = 5;

struct Half {
  Op extreme;
  bool negated;
};

// What is made of the input and of the halves' result.
enum class Outcome { kFiltered, kInputLessFiltered, kFilteredLessInput };

struct Footprint {
  ir::Window window;
  std::vector<int> half_widths;  // of a disc, as in ir::Chords; empty for a rectangle
};

// The offsets with (x / a)^2 + (y / b)^2 <= 1.
std::vector<int> ellipse(int64_t a, int64_t b) {
  std::vector<int> half_widths;
  int64_t x = a;
  for (int64_t y = 0; y <= b; ++y) {
    while (x * x * b * b + y * y * a * a > a * a * b * b) --x;
    half_widths.push_back(static_cast<int>(x));
  }
  return half_widths;
}

Footprint read_footprint(const Arguments& arguments) {
  enum Shape { kRectangle, kDisc };
  constexpr int kMaxDisc = 2 * ir::Chords::kMaxRadius + 1;
  const ir::Window window = arguments.rectangle();
  if (arguments.choice("shape") == kRectangle) return {window, {}};
  if (arguments.given("anchor")) lang::fail_at(arguments.position("anchor"), "a disc is centred, so leave anchor= out");
  for (const auto& [name, side] : {std::pair{"w", window.width}, std::pair{"h", window.height}}) {
    if (side % 2 == 1 && side <= kMaxDisc) continue;
    lang::fail_at(arguments.position(name), "{} is {}, but a disc's must be odd and at most {}: 2 * radius + 1", name,
                  side, kMaxDisc);
  }
  return {window, ellipse(window.width / 2, window.height / 2)};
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
      return stage.apply(extreme == Op::kWindowMin ? Op::kMin : Op::kMax, {best, stage.load(*beside, channel)});
    });
  }

  [[nodiscard]] ImageId rectangle(ImageId image, const ir::Window& window, SampleType result) const {
    return line(line(image, window.row(), own_type), window.column(), result);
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
    return lowering.format(image).type == result ? image : copy_stage(lowering, image, result);
  }

  [[nodiscard]] ImageId over(ImageId image, const Footprint& footprint, bool negated, SampleType result) const {
    const ir::Window& window = footprint.window;
    if (footprint.half_widths.empty()) return rectangle(image, negated ? window.negated() : window, result);
    // With a wrapped border, each window would start a pass.
    const bool fuses = std::max(window.reach_x(), window.reach_y()) <= kMaxFusedRadius && rule.border != Border::kWrap;
    return fuses ? rectangles(image, footprint.half_widths, result) : chords(image, footprint.half_widths, result);
  }
};

// A signed integer type cannot hold all of its own differences.
ImageId difference(Lowering& lowering, ImageId larger, ImageId smaller, std::optional<SampleType> type) {
  StageBuilder stage(lowering, larger, type);
  const SampleType own_type = stage.format().type;
  return stage.finish_each(type.value_or(info(own_type).lowest < 0 ? stage.float_type() : own_type), [&](int channel) {
    return stage.apply(Op::kSubtract, {stage.load(channel), stage.load(smaller, channel)});
  });
}

Operator morphology(std::string_view name, std::string_view summary, const std::vector<Half>& halves,
                    Outcome outcome = Outcome::kFiltered) {
  const auto bind = [halves, outcome](const Arguments& arguments) -> Lower {
    return [halves, outcome, footprint = read_footprint(arguments), rule = arguments.border(), type = arguments.type()](
               Lowering& lowering, ImageId input) {
      const SampleType own_type = lowering.format(input).type;
      const BorderRule border = for_picking(rule, own_type, type);
      ImageId image = input;
      for (const Half& half : halves) {
        const Picker picker{lowering, half.extreme, border, stage_precision(own_type, type), own_type};
        const bool last = &half == &halves.back() && outcome == Outcome::kFiltered;
        image = picker.over(image, footprint, half.negated, last ? type.value_or(own_type) : own_type);
      }
      if (outcome == Outcome::kFiltered) return image;
      return outcome == Outcome::kInputLessFiltered ? difference(lowering, input, image, type)
                                                    : difference(lowering, image, input, type);
    };
  };
  std::vector<Parameter> parameters = rectangle_parameters();
  parameters.insert(parameters.begin() + 2, {"shape", Parameter::Use::kNamed, "rectangle|disc", "rectangle",
                                             "The footprint. A disc, or an ellipse, has odd w and h."});
  return {name, summary, parameters, bind, outcome == Outcome::kFiltered ? kSmoothing : kWindow};
}

}  // namespace

std::vector<Operator> morphology_operators() {
  const Half erode{Op::kWindowMin, false};
  const Half undo{Op::kWindowMax, true};
  return {
      morphology("erode", "The minimum of a rectangle or a disc.", {erode}),
      morphology("dilate", "The maximum of a rectangle or a disc.", {{Op::kWindowMax, false}}),
      morphology("open", "erode, then dilate with negated offsets: removes small bright spots.", {erode, undo}),
      morphology("close", "dilate with negated offsets, then erode: fills small dark spots.", {undo, erode}),
      morphology("top_hat", "v - open: small bright things without their background. Signed integers give float.",
                 {erode, undo}, Outcome::kInputLessFiltered),
      morphology("black_hat", "close - v: small dark things without their background. Signed integers give float.",
                 {undo, erode}, Outcome::kFilteredLessInput),
  };
}

}  // namespace dwell::ops
