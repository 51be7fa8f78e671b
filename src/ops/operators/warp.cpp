// affine and remap: each pixel of the result comes from a position that is computed for it.
#include <array>
#include <cmath>
#include <numeric>

#include "base/portable/sampling.h"
#include "ops/fill.h"
#include "ops/positions.h"
#include "ops/resample.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;

constexpr Size kMatrixSize{3, 2};

using Matrix = std::array<NodeId, 6>;
using Position = std::array<NodeId, 2>;

// How the image is read at a position.
struct Sampler {
  explicit Sampler(const Arguments& arguments)
      : linear(arguments.choice("method") == 0), rule(arguments.border()), type(arguments.type()) {}

  // The image whose precision is the stage's.
  [[nodiscard]] ImageId source(Lowering& lowering, ImageId input) const {
    return linear ? in_stage_precision(lowering, input, type) : input;
  }

  [[nodiscard]] Number fill(const Lowering& lowering, ImageId input) const {
    const SampleType own = lowering.format(input).type;
    return stored_fill(lowering, rule, stage_precision(own, type), own);
  }

  // The result is sized like `like`. `locate` gives its positions, which `precision` holds. A primitive has them from
  // `maps`, or else from the uniforms in `matrix`; with neither there is none.
  ImageId warp(Lowering& lowering, ImageId input, ImageId like, std::vector<ImageId> maps,
               const std::vector<int>& matrix, ir::Precision precision,
               const std::function<Position(StageBuilder&)>& locate) const {
    const SampleType own = lowering.format(input).type;
    const Number outside = fill(lowering, input);
    std::optional<Corners> corners;
    const auto compute = [&](StageBuilder& stage, int channel) {
      if (!corners) corners = corners_of(stage, locate(stage), precision, stage.store(stage.number(outside), own));
      return corners->sample(stage, channel);
    };
    if (maps.empty() && matrix.empty()) {
      StageBuilder stage(lowering, source(lowering, input), ir::Precision::kF64);
      stage.resize_like(like);
      return stage.finish_each(type.value_or(own), [&](int channel) { return compute(stage, channel); });
    }
    std::vector uniforms{lowering.add_uniform(outside)};
    uniforms.insert(uniforms.end(), matrix.begin(), matrix.end());
    maps.insert(maps.begin(), source(lowering, input));
    const ImageId result = add_resample(lowering, {ir::Warp{linear, rule.border}}, std::move(maps), std::move(uniforms),
                                        like, type.value_or(own));
    restate(lowering, compute);
    return result;
  }

  bool linear;
  BorderRule rule;
  std::optional<SampleType> type;

 private:
  // Along one axis. Without a weight, the first is the nearest.
  struct Between {
    Positions::Index first;
    Positions::Index second{};
    std::optional<NodeId> weight{};
  };

  struct Corners {
    Between x;
    Between y;
    NodeId fill;

    NodeId sample(StageBuilder& stage, int channel) const {
      const auto along = [&](const Positions::Index& row) {
        const NodeId left = read_at(stage, stage.input(), channel, x.first, row, fill);
        if (!x.weight) return left;
        return blend(stage, left, read_at(stage, stage.input(), channel, x.second, row, fill), *x.weight);
      };
      const NodeId upper = along(y.first);
      return y.weight ? blend(stage, upper, along(y.second), *y.weight) : upper;
    }
  };

  Corners corners_of(StageBuilder& stage, const Position& position, ir::Precision precision, NodeId fill) const {
    const Size size = stage.lowering().size(stage.input());
    return {between(stage, position[0], precision, size.width), between(stage, position[1], precision, size.height),
            fill};
  }

  Between between(StageBuilder& stage, NodeId position, ir::Precision precision, int64_t side) const {
    constexpr double kScale = 1 << sampling::kPositionBits;
    const ir::Precision blending = ir::precision_of(stage.format().type);
    const Positions given(stage, linear ? std::max(precision, blending) : precision);
    // f32 cannot tell far pixels apart, which matters only where they differ.
    const bool repeats = rule.border != Border::kClamp && rule.border != Border::kConstant;
    const Positions places(stage, Positions::precision_for({stage.lowering().size(stage.input())}));
    const Positions whole = repeats ? Positions(stage, ir::Precision::kF64) : places;
    const NodeId length = whole.whole(side);
    const auto index = [&](NodeId place) {
      Positions::Index found{.place = place, .inside = false};
      if (rule.border != Border::kClamp) found = whole.folded(whole.rounded(place), length, rule.border);
      found.place = places.rounded(found.place);
      return found;
    };
    if (linear || rule.border != Border::kClamp) {
      position = given(Op::kMax, {position, stage.constant(-sampling::kFarthest)});
      position = given(Op::kMin, {position, stage.constant(sampling::kFarthest)});
    }
    if (stage.range(position).whole() && !linear) return {index(position)};
    if (linear && blending == ir::Precision::kF32 && !stage.range(position).whole()) {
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
    if (linear) {
      return {index(first), index(whole(Op::kAdd, {first, stage.constant(1)})),
              stage.store(fraction, ir::float_type(blending))};
    }
    // The least fraction that is rounded up to a half. Adding it to the position would not be exact.
    return {index(whole(Op::kAdd, {first, given(Op::kLessEqual, {stage.constant(0.5 - 0.5 / kScale), fraction})}))};
  }
};

// `apply` does arithmetic on numbers, or on nodes.
template <class Entries, class Apply>
Entries inverted(const Entries& m, const Apply& apply) {
  const auto combined = [&](Op op, auto a, auto b, auto c, auto d) {
    return apply(op, {apply(Op::kMultiply, {a, b}), apply(Op::kMultiply, {c, d})});
  };
  const auto determinant = combined(Op::kSubtract, m[0], m[4], m[1], m[3]);
  const auto a = apply(Op::kDivide, {m[4], determinant});
  const auto b = apply(Op::kDivide, {apply(Op::kNegate, {m[1]}), determinant});
  const auto d = apply(Op::kDivide, {apply(Op::kNegate, {m[3]}), determinant});
  const auto e = apply(Op::kDivide, {m[0], determinant});
  return {a, b, apply(Op::kNegate, {combined(Op::kAdd, a, m[2], b, m[5])}),
          d, e, apply(Op::kNegate, {combined(Op::kAdd, d, m[2], e, m[5])})};
}

double on_host(Op op, const std::vector<double>& operands) { return ir::evaluate(op, ir::Precision::kF64, operands); }

Position transformed(StageBuilder& stage, const Matrix& m) {
  const auto row = [&](size_t first) {
    const NodeId rest =
        stage.apply(Op::kAdd, {stage.apply(Op::kMultiply, {m[first + 1], stage.apply(Op::kY, {})}), m[first + 2]});
    return stage.apply(Op::kAdd, {stage.apply(Op::kMultiply, {m[first], stage.apply(Op::kX, {})}), rest});
  };
  return {row(0), row(3)};
}

// The matrix that takes a result's position to the source's.
ir::HostFunction bind_matrix(const Arguments& arguments, const Term& rows) {
  const Coefficients given = arguments.coefficients("matrix", Arguments::Form::kRows);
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
    return forward ? require_finite(inverted(matrix, on_host), "direction=forward needs one that is not singular")
                   : matrix;
  };
  const auto entry = [&](size_t index) { return rows.operands[index / 3].operands[index % 3]; };
  const auto check = [to_source](auto... entries) { return to_source({entries...}).front(); };
  arguments.check_when_set(Number::of(check, entry(0).number, entry(1).number, entry(2).number, entry(3).number,
                                      entry(4).number, entry(5).number));
  for (size_t i = 0; i < given.literals.size(); ++i) arguments.finite_when_set("matrix", entry(i));
  return [given, to_source](Values values) { return to_source(given.compute(values)); };
}

// A matrix that only the device knows: an image, or rows with a measurement among them.
Matrix measured_matrix(StageBuilder& stage, const Term& given, bool forward) {
  const Lowering& lowering = stage.lowering();
  Matrix m{};
  for (int i = 0; std::cmp_less(i, m.size()); ++i) {
    if (!given.is_image()) {
      m[i] = single_number(stage, given.operands[i / 3].operands[i % 3], "an entry of affine's matrix");
      continue;
    }
    const ImageId image = lowering.resolve(given.image, stage.input());
    if (lowering.size(image) != kMatrixSize || lowering.image(image).channels() != 1) {
      lang::throw_at(DWELL_ERROR_SHAPE, given.at,
                     fmt::format("affine's matrix is {}, but must be two rows of three numbers: 3x2, with one channel",
                                 to_string(lowering.shape(image))));
    }
    m[i] = stage.element(image, i % 3, i / 3, 0);
  }
  return forward ? inverted(m, Positions(stage, ir::Precision::kF64)) : m;
}

// An inverse is not finite if the matrix is not.
void require_finite_matrix(Lowering& lowering, ImageId input, const Term& given, bool forward, ImageId result) {
  StageBuilder check(lowering, input, ir::Precision::kF64);
  check.resize_like(result);
  NodeId zero = check.constant(0);
  for (const NodeId entry : measured_matrix(check, given, forward))
    zero = check.apply(Op::kAdd, {zero, check.apply(Op::kSubtract, {entry, entry})});
  check.finish_alarm(check.apply(Op::kNotEqual, {zero, check.constant(0)}), result,
                     forward ? "the matrix is singular, or not finite" : "the matrix is not finite");
}

Lower bind_affine(const Arguments& arguments) {
  const Term given = arguments.term("matrix");
  const auto has = [](const Term& list, int64_t count) {
    return list.kind == Term::Kind::kList && std::ssize(list.operands) == count;
  };
  const auto is_row = [&](const Term& row) { return has(row, kMatrixSize.width); };
  if (!given.is_image() && !(has(given, kMatrixSize.height) && std::ranges::all_of(given.operands, is_row))) {
    lang::fail_at(
        given.at,
        "affine's matrix must be two rows of three numbers, as in [[1, 0, 5], [0, 1, 0]], or an image of them");
  }
  // This marks a bound one as a matrix, whose size a bundle keeps.
  if (given.is_image() && given.image.kind != ImageRef::Kind::kOwn)
    static_cast<void>(arguments.coefficients("matrix", Arguments::Form::kRows));
  return [given, matrix = given.constant() ? bind_matrix(arguments, given) : nullptr,
          size = size_argument(arguments, "affine"), forward = arguments.choice("direction") == 1,
          sampler = Sampler(arguments)](Lowering& lowering, ImageId input) {
    std::vector<int> uniforms(matrix ? Matrix{}.size() : 0);
    if (matrix) std::iota(uniforms.begin(), uniforms.end(), lowering.add_uniforms(uniforms.size(), matrix));
    const auto locate = [&](StageBuilder& stage) {
      Matrix m{};
      for (size_t i = 0; i < uniforms.size(); ++i) m[i] = stage.add({.op = Op::kUniform, .index = uniforms[i]});
      return transformed(stage, matrix ? m : measured_matrix(stage, given, forward));
    };
    const ImageId like = size ? lowering.sized(*size) : input;
    const ImageId result = sampler.warp(lowering, input, like, {}, uniforms, ir::Precision::kF64, locate);
    if (!matrix) require_finite_matrix(lowering, input, given, forward, result);
    return result;
  };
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
    // A gather is all that this way of reading takes, so it needs no primitive.
    const bool plain = !sampler.linear && sampler.rule.border == Border::kClamp;
    for (ImageId& map : maps)
      map = plain ? map : in_usual_layout(lowering, as_type(lowering, map, ir::float_type(positions)));
    return sampler.warp(
        lowering, input, maps.front(), plain ? std::vector<ImageId>{} : maps, {}, positions, [&](StageBuilder& stage) {
          return Position{stage.load(maps.front(), 0), stage.load(maps.back(), maps.size() == 1 ? 1 : 0)};
        });
  };
}

}  // namespace

std::vector<Operator> warp_operators() {
  constexpr Parameter kMethod{"method", Use::kNamed, "linear|nearest", "linear", "How to read between pixels."};
  return {
      {"affine", "Turns, scales, shears and moves the image by a matrix.",
       with_border({{"matrix", Use::kRequired, "list of rows, or image", "",
                     "[[a, b, c], [d, e, f]] gives ax + by + c and dx + ey + f."},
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
