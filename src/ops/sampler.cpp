#include "ops/sampler.h"

#include "base/portable/sampling.h"
#include "ops/fill.h"
#include "ops/positions.h"
#include "ops/resample.h"

namespace dwell::ops {

// Along one axis: the nearest pixel, or two or four with the weight of the later middle one.
struct Sampler::Between {
  std::vector<Positions::Index> pixels;
  NodeId weight = 0;

  [[nodiscard]] NodeId mixed(StageBuilder& stage, const std::function<NodeId(const Positions::Index&)>& read) const {
    std::vector<NodeId> values;
    values.reserve(pixels.size());
    for (const Positions::Index& pixel : pixels) values.push_back(read(pixel));
    if (values.size() == 1) return values[0];
    if (values.size() == 2) return blend(stage, values[0], values[1], weight);
    std::array<Formula, 4> samples;
    std::ranges::transform(values, samples.begin(), Formula::node);
    const Formula cubic = cubic_blend(samples, Formula::node(weight), info(stage.format().type).integer);
    return stage.in_precision(ir::precision_of(stage.format().type), [&] { return cubic.in(stage); });
  }
};

Formula cubic_blend(const std::array<Formula, 4>& samples, const Formula& weight, bool finite) {
  const auto& [a, b, c, d] = samples;
  const Formula rest = 1 - weight;
  const Formula outer = weight * rest * -0.75;
  const Formula inner = (rest * 1.25 - 2.25) * (rest * rest) + 1;
  const Formula mixed = b + ((a - b) * (outer * rest) + (c - b) * inner + (d - b) * (outer * weight));
  return finite ? mixed : chosen(weight, mixed, b);
}

Sampler::Sampler(const Arguments& arguments)
    : method_(static_cast<Method>(arguments.choice("method"))), rule_(arguments.border()), type_(arguments.type()) {}

ImageId Sampler::affine(Lowering& lowering, ImageId input, ImageId like, const std::vector<Formula>& matrix) const {
  const auto is = [&](size_t entry, double value) {
    return matrix[entry].number() != nullptr && matrix[entry].number()->literal() == value;
  };
  const bool shifts = is(0, 1) && is(1, 0) && is(3, 0) && is(4, 1);
  std::vector<Formula> m = matrix;
  std::vector<int> uniforms;
  if (std::ranges::all_of(m, [](const Formula& entry) { return entry.number() != nullptr; })) {
    for (Formula& entry : m) {
      const int index = uniforms.emplace_back(lowering.add_uniform(*entry.number()));
      entry = Formula(
          [index](StageBuilder& stage, const auto&) { return stage.add({.op = Op::kUniform, .index = index}); });
    }
  }
  const auto row = [&](size_t first) {
    return m[first] * Formula::of(Op::kX) + (m[first + 1] * Formula::of(Op::kY) + m[first + 2]);
  };
  return warp(lowering, input, like, {}, uniforms, ir::Precision::kF64, {row(0), row(3)},
              shifts ? ir::Grid::kSame : ir::Grid::kWarped);
}

ImageId Sampler::remap(Lowering& lowering, ImageId input, std::vector<ImageId> maps) const {
  const ir::Precision precision =
      stage_precision(lowering.format(maps.front()).type, lowering.format(maps.back()).type);
  // A gather is all that this way of reading takes, so it needs no primitive.
  const bool plain = method_ == Method::kNearest && rule_.border == Border::kClamp;
  for (ImageId& map : maps)
    map = plain ? map : in_usual_layout(lowering, as_type(lowering, map, ir::float_type(precision)));
  return warp(lowering, input, maps.front(), plain ? std::vector<ImageId>{} : maps, {}, precision,
              {Formula::sample(maps.front(), 0), Formula::sample(maps.back(), maps.size() == 1 ? 1 : 0)},
              ir::Grid::kWarped);
}

ImageId Sampler::at(Lowering& lowering, ImageId input, ImageId like, const Position& position) const {
  StageBuilder stage(lowering, input, ir::Precision::kF64);
  stage.ignore_input();
  stage.resize_like(like);
  const ir::Precision precision =
      std::max(stage_precision(stage.format().type, type_), Positions::precision_for({lowering.size(input)}));
  return remap(lowering, input, {finish(stage, {position[0], position[1]}, ir::float_type(precision))});
}

ImageId Sampler::warp(Lowering& lowering, ImageId input, ImageId like, std::vector<ImageId> maps,
                      const std::vector<int>& matrix, ir::Precision precision, const Position& position,
                      ir::Grid grid) const {
  const SampleType own = lowering.format(input).type;
  const Size size = lowering.size(input);
  const Number outside = stored_fill(lowering, rule_, stage_precision(own, type_), own);
  // Its precision is the stage's.
  const ImageId source = method_ == Method::kNearest ? input : in_stage_precision(lowering, input, type_);
  Between across;
  Between down;
  NodeId fill = 0;
  const auto compute = [&](StageBuilder& stage, int channel) {
    if (channel == 0) {
      const std::vector<NodeId> place = Formula::all_in(stage, {position[0], position[1]});
      across = between(stage, place[0], precision, size.width);
      down = between(stage, place[1], precision, size.height);
      fill = stage.store(stage.number(outside), own);
    }
    return down.mixed(stage, [&](const Positions::Index& row) {
      return across.mixed(stage, [&](const Positions::Index& column) {
        return read_at(stage, stage.input(), channel, column, row, fill);
      });
    });
  };
  if ((maps.empty() && matrix.empty()) || method_ == Method::kCubic) {
    StageBuilder stage(lowering, source, ir::Precision::kF64);
    stage.resize_like(like);
    stage.set_grid(grid);
    return stage.finish_each(type_.value_or(own), [&](int channel) { return compute(stage, channel); });
  }
  std::vector uniforms{lowering.add_uniform(outside)};
  uniforms.insert(uniforms.end(), matrix.begin(), matrix.end());
  maps.insert(maps.begin(), source);
  const ImageId result = add_resample(lowering, {ir::Warp{method_ == Method::kLinear, rule_.border}}, std::move(maps),
                                      std::move(uniforms), like, type_.value_or(own));
  restate(lowering, grid, compute);
  return result;
}

Sampler::Between Sampler::between(StageBuilder& stage, NodeId position, ir::Precision precision, int64_t side) const {
  const bool blends = method_ != Method::kNearest;
  constexpr double kScale = 1 << sampling::kPositionBits;
  const ir::Precision blending = ir::precision_of(stage.format().type);
  const Positions given(stage, blends ? std::max(precision, blending) : precision);
  // f32 cannot tell far pixels apart, which matters only where they differ.
  const bool repeats = rule_.border != Border::kClamp && rule_.border != Border::kConstant;
  const Positions places(stage, Positions::precision_for({stage.lowering().size(stage.input())}));
  const Positions whole = repeats ? Positions(stage, ir::Precision::kF64) : places;
  const NodeId length = whole.whole(side);
  const auto index = [&](NodeId place) {
    Positions::Index found{.place = place, .inside = false};
    if (rule_.border != Border::kClamp) found = whole.folded(whole.rounded(place), length, rule_.border);
    found.place = places.rounded(found.place);
    return found;
  };
  if (blends || rule_.border != Border::kClamp) {
    position = given(Op::kMax, {position, stage.constant(-sampling::kFarthest)});
    position = given(Op::kMin, {position, stage.constant(sampling::kFarthest)});
  }
  if (stage.range(position).whole() && !blends) return {{index(position)}};
  if (blends && blending == ir::Precision::kF32 && !stage.range(position).whole()) {
    // The last bit of a sum with this is the step. f32 has too few for that.
    const NodeId bias = stage.constant(math::kRounder<double> / kScale);
    const auto scaled = [&](NodeId value, double factor) {
      return given(Op::kMultiply, {value, stage.constant(factor)});
    };
    position = precision == ir::Precision::kF64 ? given(Op::kSubtract, {given(Op::kAdd, {position, bias}), bias})
                                                : scaled(given(Op::kRound, {scaled(position, kScale)}), 1 / kScale);
  }
  const NodeId below = given(Op::kFloor, {position});
  const NodeId fraction = given(Op::kSubtract, {position, below});
  const NodeId first = whole.rounded(below);
  if (blends) {
    Between found{{}, stage.store(fraction, ir::float_type(blending))};
    const int further = method_ == Method::kCubic ? 1 : 0;
    for (int i = -further; i <= 1 + further; ++i)
      found.pixels.push_back(index(whole(Op::kAdd, {first, stage.constant(i)})));
    return found;
  }
  // The least fraction that is rounded up to a half. Adding it to the position would not be exact.
  return {{index(whole(Op::kAdd, {first, given(Op::kLessEqual, {stage.constant(0.5 - 0.5 / kScale), fraction})}))}};
}

}  // namespace dwell::ops
