// affine and remap: each pixel of the result comes from a position that is computed for it.
#include <cmath>
#include <numeric>

#include "base/portable/sampling.h"
#include "ops/fill.h"
#include "ops/resample.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;

constexpr Size kMatrixSize{3, 2};

// How the image is read at a position.
struct Sampler {
  explicit Sampler(const Arguments& arguments)
      : linear(arguments.choice("method") == 0), rule(arguments.border()), type(arguments.type()) {}

  // `maps` or `matrix` gives the positions.
  ImageId warp(Lowering& lowering, ImageId input, ImageId like, std::vector<ImageId> maps,
               const std::vector<int>& matrix) const {
    const SampleType own = lowering.format(input).type;
    std::vector uniforms{lowering.add_uniform(stored_fill(lowering, rule, stage_precision(own, type), own))};
    uniforms.insert(uniforms.end(), matrix.begin(), matrix.end());
    maps.insert(maps.begin(), linear ? in_stage_precision(lowering, input, type) : input);
    return add_resample(lowering, {ir::Warp{linear, rule.border}}, std::move(maps), std::move(uniforms), like,
                        type.value_or(own));
  }

  bool linear;
  BorderRule rule;
  std::optional<SampleType> type;
};

std::vector<double> inverted(const std::vector<double>& m) {
  const double determinant = m[0] * m[4] - m[1] * m[3];
  const double a = m[4] / determinant;
  const double b = -m[1] / determinant;
  const double d = -m[3] / determinant;
  const double e = m[0] / determinant;
  return {a, b, -(a * m[2] + b * m[5]), d, e, -(d * m[2] + e * m[5])};
}

// The matrix that takes a result's position to the source's.
ir::HostFunction bind_matrix(const Arguments& arguments) {
  const Coefficients given = arguments.coefficients("matrix", Arguments::Form::kRows);
  if (given.bound || given.size != kMatrixSize) {
    lang::fail_at(given.at,
                  "affine's matrix must be two rows of three numbers or $values, as in [[1, 0, 5], [0, 1, 0]]");
  }
  const dwell_status status = given.literal() ? DWELL_ERROR_PIPELINE : DWELL_ERROR_ARGUMENT;
  const auto to_source = [status, at = given.at,
                          forward = arguments.choice("direction") == 1](const std::vector<double>& m) {
    const auto require_finite = [&](std::vector<double> matrix, std::string_view fault) {
      if (std::ranges::all_of(matrix, [](double entry) { return std::isfinite(entry); })) return matrix;
      lang::throw_at(status, at,
                     fmt::format("affine's matrix is [[{}, {}, {}], [{}, {}, {}]], but {}", m[0], m[1], m[2], m[3],
                                 m[4], m[5], fault));
    };
    const std::vector<double> matrix = require_finite(m, "must be finite");
    return forward ? require_finite(inverted(matrix), "direction=forward needs one that is not singular") : matrix;
  };
  const Term rows = arguments.term("matrix");
  const auto entry = [&](size_t index) { return rows.operands[index / 3].operands[index % 3]; };
  const auto check = [to_source](auto... entries) { return to_source({entries...}).front(); };
  arguments.check_when_set(Number::of(check, entry(0).number, entry(1).number, entry(2).number, entry(3).number,
                                      entry(4).number, entry(5).number));
  for (size_t i = 0; i < given.literals.size(); ++i) arguments.finite_when_set("matrix", entry(i));
  return [given, to_source](Values values) { return to_source(given.compute(values)); };
}

std::optional<Size> size_of(const Arguments& arguments) {
  if (!arguments.given("size")) return std::nullopt;
  const Term list = arguments.term("size");
  if (list.kind != Term::Kind::kList || list.operands.size() != 2)
    lang::fail_at(list.at, "affine's size must be [w, h]");
  return Size{whole_number(list.operands[0], "affine's width", 1, kMaxSide),
              whole_number(list.operands[1], "affine's height", 1, kMaxSide)};
}

Lower bind_affine(const Arguments& arguments) {
  return [matrix = bind_matrix(arguments), size = size_of(arguments), sampler = Sampler(arguments)](Lowering& lowering,
                                                                                                    ImageId input) {
    std::vector<int> uniforms(kMatrixSize.width * kMatrixSize.height);
    std::iota(uniforms.begin(), uniforms.end(), lowering.add_uniforms(uniforms.size(), matrix));
    return sampler.warp(lowering, input, size ? lowering.sized(*size) : input, {}, uniforms);
  };
}

// A gather clamps by itself, so this one way of reading is a stage, which fuses with what computes the positions.
ImageId gather_nearest(Lowering& lowering, ImageId input, const std::vector<ImageId>& maps, ir::Precision positions,
                       std::optional<SampleType> type) {
  StageBuilder stage(lowering, input, type);
  stage.resize_like(maps.front());
  const auto apply = [&](Op op, std::vector<NodeId> operands) {
    return stage.apply_in(positions, op, std::move(operands));
  };
  // The least fraction that is rounded up to a half. Adding it to the position would not be exact.
  const NodeId half = stage.constant(0.5 - 0.5 / (1 << sampling::kPositionBits));
  const auto nearest = [&](NodeId position) {
    if (stage.range(position).whole()) return position;
    const NodeId below = apply(Op::kFloor, {position});
    return apply(Op::kAdd, {below, apply(Op::kLessEqual, {half, apply(Op::kSubtract, {position, below})})});
  };
  const NodeId x = nearest(stage.load(maps.front(), 0));
  const NodeId y = nearest(stage.load(maps.back(), lowering.format(maps.back()).channels - 1));
  return stage.finish_each(type.value_or(stage.format().type),
                           [&](int channel) { return stage.gather(input, channel, x, y); });
}

void check_maps(const Lowering& lowering, const std::vector<ImageId>& maps, const lang::Position& at) {
  const auto shape = [&](ImageId map) { return lowering.shape(map); };
  const Shape xs = shape(maps.front());
  const Shape ys = shape(maps.back());
  if (maps.size() == 1 && xs.format.channels != 2)
    lowering.refuse("remap's xs is {}, but without ys it must have two channels, x and y", to_string(xs));
  if (maps.size() == 2 && (xs.format.channels != 1 || ys.format.channels != 1 || xs.size != ys.size)) {
    lang::throw_at(
        xs.size != ys.size ? DWELL_ERROR_SHAPE : DWELL_ERROR_PIPELINE, at,
        fmt::format("remap's xs is {} and its ys is {}, but they must have one channel each and the same size",
                    to_string(xs), to_string(ys)));
  }
}

Lower bind_remap(const Arguments& arguments) {
  std::vector names{arguments.image("xs").image};
  if (arguments.given("ys")) names.push_back(arguments.image("ys").image);
  return [names, at = arguments.position("xs"), sampler = Sampler(arguments)](Lowering& lowering, ImageId input) {
    std::vector<ImageId> maps;
    maps.reserve(names.size());
    for (const ImageRef& name : names) maps.push_back(lowering.resolve(name, input));
    check_maps(lowering, maps, at);
    const ir::Precision positions =
        stage_precision(lowering.format(maps.front()).type, lowering.format(maps.back()).type);
    if (!sampler.linear && sampler.rule.border == Border::kClamp)
      return gather_nearest(lowering, input, maps, positions, sampler.type);
    for (ImageId& map : maps) map = as_type(lowering, map, ir::float_type(positions));
    return sampler.warp(lowering, input, maps.front(), maps, {});
  };
}

}  // namespace

std::vector<Operator> warp_operators() {
  constexpr Parameter kMethod{"method", Use::kNamed, "linear|nearest", "linear", "How to read between pixels."};
  return {
      {"affine", "Turns, scales, shears and moves the image by a matrix.",
       with_border({{"matrix", Use::kRequired, "rows", "", "[[a, b, c], [d, e, f]] gives ax + by + c and dx + ey + f."},
                    {"size", Use::kNamed, "[w, h]", "the input's", "The result's size."},
                    kMethod,
                    {"direction", Use::kNamed, "backward|forward", "backward",
                     "backward takes a position in the result to one in the input."}}),
       bind_affine, kResampling},
      {"remap", "Reads the image at the positions that other images hold. The result has their size.",
       with_border({{"xs", Use::kRequired, "image", "", "The columns; without ys, columns and rows as two channels."},
                    {"ys", Use::kOptional, "image", "none", "The rows."},
                    kMethod}),
       bind_remap, kResampling},
  };
}

}  // namespace dwell::ops
