// distance and expand_labels.
#include <cmath>

#include "ops/volumes.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;

// The size of a pixel along each axis that distances go along.
class Spacing {
 public:
  explicit Spacing(const Arguments& arguments)
      : deep_(arguments.choice("axis") == 1), at_(arguments.position("spacing")) {
    const size_t axes = deep_ ? 3 : 2;
    if (!arguments.given("spacing") || arguments.term("spacing").kind != Term::Kind::kList) {
      steps_.assign(axes, arguments.positive("spacing"));
      return;
    }
    const Term list = arguments.term("spacing");
    if (list.operands.size() != axes) {
      lang::fail_at(at_, "{} has {} numbers, but needs one for each of {}{}", arguments.title("spacing"),
                    list.operands.size(), deep_ ? "z, y and x" : "y and x", deep_ ? "" : "; axis=zyx adds z");
    }
    for (const Term& item : list.operands) {
      if (item.kind != Term::Kind::kNumber) lang::fail_at(item.at, "each item of spacing must be a number");
      const dwell_status status = item.number.reads_values() ? DWELL_ERROR_ARGUMENT : DWELL_ERROR_PIPELINE;
      const auto checked = [status, at = item.at](double step) {
        if (step > 0 && std::isfinite(step)) return step;
        lang::throw_at(status, at, fmt::format("a spacing is {}, but must be finite and above 0", step));
      };
      steps_.insert(steps_.begin(), Number::of(checked, item.number));
      arguments.check_when_set(steps_.front());
    }
  }

  [[nodiscard]] bool deep() const { return deep_; }

  // Those of ir::Distance, but for the reach.
  [[nodiscard]] std::vector<double> uniforms(const PerAxis& extents, Values values) const {
    constexpr int kMostBits = 30;
    constexpr int kFewestBits = 20;  // of a weight that is rounded
    const std::array lengths{extents.x, extents.y, extents.z};
    double least = kInfinity;
    for (const Number& step : steps_) least = std::min(least, step(values));
    std::vector<double> numbers(ir::Distance::kUniforms);
    std::vector<double> best;
    for (int bits = 0; bits <= kMostBits; bits += 2) {
      double greatest_square = 0;
      bool exact = true;
      for (size_t axis = 0; axis < steps_.size(); ++axis) {
        const double ratio = steps_[axis](values) / least;
        const double weight = std::ldexp(ratio * ratio, bits);
        numbers[axis] = std::rint(weight);
        exact = exact && numbers[axis] == weight;
        greatest_square += numbers[axis] * static_cast<double>(lengths[axis] * lengths[axis]);
      }
      if (greatest_square >= 0x1p62) break;
      numbers[ir::Distance::kScale] = std::ldexp(least, -bits / 2);
      if (exact) return numbers;
      if (bits >= kFewestBits) best = numbers;
    }
    if (!best.empty()) return best;
    lang::throw_at(
        DWELL_ERROR_ARGUMENT, at_,
        "the spacings differ too much for an image this large; crop it, or give whole multiples of the least");
  }

 private:
  bool deep_;
  lang::Position at_;
  std::vector<Number> steps_;  // x first
};

ImageId add_distance(Lowering& lowering, ir::Distance::Task task, ImageId input, const Spacing& spacing,
                     const Number& reach, SampleType type) {
  const ir::Image result = lowering.blank({type, 1}, input);
  const PerAxis extents = volume_extents(lowering, result);
  const int first = lowering.add_uniforms(ir::Distance::kUniforms, [=](Values values) {
    std::vector<double> numbers = spacing.uniforms(extents, values);
    numbers[ir::Distance::kReach] = reach(values);
    return numbers;
  });
  ir::Primitive primitive{ir::Distance{task, extents, spacing.deep()}, {input}};
  for (int i = 0; i < ir::Distance::kUniforms; ++i) primitive.uniforms.push_back(first + i);
  return lowering.add_primitive(std::move(primitive), result);
}

Lower bind_distance(const Arguments& arguments) {
  return [spacing = Spacing(arguments), type = arguments.type().value_or(SampleType::kF32)](Lowering& lowering,
                                                                                            ImageId input) {
    require_one_channel(lowering, input, "distance's input");
    if (spacing.deep()) input = with_depth(lowering, input);
    const SampleType own = type == SampleType::kF32 ? type : SampleType::kF64;
    const ImageId lengths =
        add_distance(lowering, ir::Distance::Task::kMeasure, as_flags(lowering, input), spacing, {}, own);
    lowering.origins().set(lengths, {Origin::Source::kLevels});
    return as_type(lowering, lengths, type);
  };
}

Lower bind_expand_labels(const Arguments& arguments) {
  const Number reach = arguments.checked(
      "distance", [](double value) { return value >= 0; }, "0 or more");
  return [spacing = Spacing(arguments), reach](Lowering& lowering, ImageId input) {
    require_labels(lowering, input, "expand_labels's input");
    if (spacing.deep()) input = with_depth(lowering, input);
    return add_distance(lowering, ir::Distance::Task::kExpand, input, spacing, reach, lowering.format(input).type);
  };
}

}  // namespace

std::vector<Operator> distance_operators() {
  const Parameter axis{"axis", Use::kNamed, "yx|zyx", "yx", "Within each slice, or through the volume."};
  const Parameter spacing{"spacing", Use::kNamed, "number or list", "1",
                          "A pixel's size: one number, or one for each letter of axis."};
  return {
      {"distance",
       "The exact Euclidean distance to the nearest sample that is zero, as f32.",
       with_type({axis, spacing}),
       bind_distance,
       {.sees_size = true, .needs_image = true}},
      {"expand_labels",
       "Gives each zero the nearest label, if that is near enough.",
       {{"distance", Use::kRequired, "number", "", "How far labels grow, in the units of spacing."}, axis, spacing},
       bind_expand_labels,
       {.sees_size = true, .needs_image = true}},
  };
}

}  // namespace dwell::ops
