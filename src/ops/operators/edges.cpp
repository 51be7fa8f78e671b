// canny and hysteresis, and what else follows regions from seeds.
#include "ops/formula.h"
#include "ops/linear.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;

struct Levels {
  explicit Levels(const Arguments& arguments) {
    const Formula first = Formula::single(arguments, "low");
    const Formula second = Formula::single(arguments, "high");
    low = least(first, second);
    high = greatest(first, second);
  }

  Formula low;
  Formula high;
};

// The regions of `weak` that hold some of `strong`.
ImageId seeded_regions(StageBuilder& stage, const Formula& weak, const Formula& strong, bool diagonals) {
  Lowering& lowering = stage.lowering();
  if (stage.size().width * stage.size().height > INT32_MAX)
    lowering.refuse("regions can be followed in at most {} pixels, but the image is {}", INT32_MAX,
                    to_string(stage.size()));
  const ImageId classes = finish(stage, {weak + strong}, SampleType::kU8);
  ir::Image mask = lowering.blank({SampleType::kU8, 1}, classes);
  mask.range.ends_only = true;
  return lowering.add_primitive({ir::Regions{ir::Regions::Task::kSeeded, diagonals}, {classes}}, mask);
}

Lower bind_hysteresis(const Arguments& arguments) {
  const double connectivity =
      arguments.known("connectivity", arguments.checked(
                                          "connectivity", [](double value) { return value == 4 || value == 8; },
                                          "4 (edges connect) or 8 (corners do too)"));
  return [levels = Levels(arguments), diagonals = connectivity == 8](Lowering& lowering, ImageId input) {
    StageBuilder stage(lowering, input, std::nullopt);
    if (stage.format().channels != 1)
      lowering.refuse("{} takes one channel, but its input is {}", lowering.name(), to_string(stage.format()));
    return seeded_regions(stage, Formula::sample(0) > levels.low, Formula::sample(0) > levels.high, diagonals);
  };
}

struct Gradient {
  Formula x;
  Formula y;
  Formula size;  // squared, for the Euclidean norm
};

// Of the first channel in which it is steepest.
Gradient steepest(StageBuilder& stage, bool euclidean) {
  const Coefficients along = Coefficients::row({-1, 0, 1}, stage.lowering().position());
  const Coefficients across = Coefficients::row({1, 2, 1}, along.at);
  const auto filtered = [&](const TapLists& lists) {
    return Separable(stage.lowering(), stage.input(), stage.precision(), lists, {}, {}).columns(stage);
  };
  const std::vector<NodeId> xs = filtered({along, across});
  const std::vector<NodeId> ys = filtered({across, along});
  Gradient best;
  for (size_t channel = 0; channel < xs.size(); ++channel) {
    const Formula x = Formula::node(xs[channel]);
    const Formula y = Formula::node(ys[channel]);
    const Formula size = euclidean ? x * x + y * y : magnitude(x) + magnitude(y);
    const Formula steeper = channel == 0 ? 1 : size > best.size;
    best = {chosen(steeper, x, best.x), chosen(steeper, y, best.y), chosen(steeper, size, best.size)};
  }
  return best;
}

// The gradient's size where it peaks along its own direction, and 0 elsewhere.
Formula crest_of(const Gradient& gradient) {
  constexpr double kTangent = 13573.0 / 32768;  // of 22.5 degrees, as OpenCV rounds it
  const auto at = [&](int dx, int dy) {
    const auto make = [=](StageBuilder& stage, const auto& size) {
      return stage.shift(stage.extend(size[0], Border::kConstant, stage.constant(0)), dx, dy);
    };
    return Formula(make, {gradient.size});
  };
  const Formula across = magnitude(gradient.x);
  const Formula down = magnitude(gradient.y);
  const Formula slope = across * kTangent;
  const Formula level = down < slope;
  const Formula upright = down - across * 2 > slope;
  const Formula falling = equal(gradient.x < 0, gradient.y < 0);
  const Formula corners = chosen(falling, greatest(at(-1, -1), at(1, 1)), greatest(at(1, -1), at(-1, 1)));
  const Formula before = chosen(level, at(-1, 0), chosen(upright, at(0, -1), corners));
  const Formula after = chosen(level, at(1, 0), chosen(upright, at(0, 1), 0));
  return chosen(gradient.size > before, chosen(gradient.size >= after, gradient.size, 0), 0);
}

Lower bind_canny(const Arguments& arguments) {
  return [levels = Levels(arguments), euclidean = arguments.choice("norm") == 1](Lowering& lowering, ImageId input) {
    StageBuilder stage(lowering, input, std::nullopt);
    const Formula crest = crest_of(steepest(stage, euclidean));
    const auto above = [&](const Formula& given) {
      const Formula level = greatest(given, 0);
      return crest > (euclidean ? level * level : level);
    };
    return seeded_regions(stage, above(levels.low), above(levels.high), true);
  };
}

}  // namespace

std::vector<Operator> edge_operators() {
  constexpr Traits kFollowsRegions{.sees_size = true, .needs_image = true, .needs_rows = true};
  const Parameter low{"low", Use::kRequired, "number", "", "What is kept lies above this. It may be a measurement."};
  const Parameter high{"high", Use::kRequired, "number", "", "It is connected to something above this. Likewise."};
  return {
      {"canny",
       "Canny's edges, as OpenCV finds them: u8, 255 on an edge. It does not blur first.",
       {low,
        high,
        {"norm", Use::kNamed, "l1|l2", "l1", "The gradient's size: abs(gx) + abs(gy), or their hypotenuse."}},
       bind_canny,
       kFollowsRegions},
      {"hysteresis",
       "u8: 255 in each connected region above low that reaches above high.",
       {low, high, {"connectivity", Use::kNamed, "4 or 8", "8", "With 8, pixels that meet at a corner are connected."}},
       bind_hysteresis,
       {.sees_size = true, .needs_image = true}},
      composite("fill_holes", "u8: 255 in a mask, and in all that it encloses.", {}, kFollowsRegions),
      composite("clear_border", "A mask or labels, without the objects that touch the image's edge.", {},
                kFollowsRegions),
  };
}

}  // namespace dwell::ops
