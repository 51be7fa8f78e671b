// affine, perspective, undistort and remap: each pixel of the result comes from a position that is computed for it.
#include "ops/matrix.h"
#include "ops/resample.h"
#include "ops/sampler.h"

namespace dwell::ops {
namespace {

using Use = Parameter::Use;
using Entries = Matrix::Entries;

constexpr std::string_view kRegular = "finite, and not singular";
constexpr Matrix::Form kSquare{[](Size size) { return size == Size{3, 3}; }, "three rows of three numbers"};

Entries affine_inverse(const Entries& m) {
  const Formula determinant = m[0] * m[4] - m[1] * m[3];
  const Formula a = m[4] / determinant;
  const Formula b = -m[1] / determinant;
  const Formula d = -m[3] / determinant;
  const Formula e = m[0] / determinant;
  return {a, b, -(a * m[2] + b * m[5]), d, e, -(d * m[2] + e * m[5])};
}

Lower bind_affine(const Arguments& arguments) {
  Matrix matrix(arguments, "matrix",
                {[](Size size) {
                   return size == Size{3, 2};
                 },
                 "two rows of three numbers, as in [[1, 0, 5], [0, 1, 0]]"});
  const bool forward = arguments.choice("direction") == 1;
  if (forward)
    matrix.require(
        arguments, [](const Entries& m) { return all_finite(m) * all_finite(affine_inverse(m)); }, kRegular);
  return [matrix, forward, size = size_argument(arguments), sampler = Sampler(arguments)](Lowering& lowering,
                                                                                          ImageId input) {
    const Entries given = matrix.entries(lowering, input);
    const ImageId result =
        sampler.affine(lowering, input, size ? lowering.sized(*size) : input, forward ? affine_inverse(given) : given);
    matrix.check(lowering, input, result);
    return result;
  };
}

// The two products whose difference is the cofactor of an entry.
std::pair<Formula, Formula> cofactor_terms(const Entries& m, size_t row, size_t column) {
  const auto after = [&](size_t down, size_t across) { return m[(row + down) % 3 * 3 + (column + across) % 3]; };
  return {after(1, 1) * after(2, 2), after(1, 2) * after(2, 1)};
}

// The inverse but for a factor, which a projection drops.
Entries adjugate(const Entries& m) {
  Entries result;
  for (size_t i = 0; i < m.size(); ++i) {
    const auto [first, second] = cofactor_terms(m, i % 3, i / 3);
    result.push_back(first - second);
  }
  return result;
}

// The determinant must be more than what rounding leaves of its six terms.
Formula is_regular(const Entries& m) {
  constexpr double kRounding = 0x1p-48;
  Formula determinant;
  Formula terms;
  for (size_t column = 0; column < 3; ++column) {
    const auto [first, second] = cofactor_terms(m, 0, column);
    determinant = determinant + m[column] * (first - second);
    terms = terms + magnitude(m[column]) * (magnitude(first) + magnitude(second));
  }
  return magnitude(determinant) > terms * kRounding;
}

Matrix regular_matrix(const Arguments& arguments, std::string_view name) {
  Matrix matrix(arguments, name, kSquare);
  matrix.require(arguments, is_regular, kRegular);
  return matrix;
}

// Of the result's position.
Sampler::Position projected(const Entries& m) {
  const auto row = [&](size_t first) {
    return m[first] * Formula::of(Op::kX) + (m[first + 1] * Formula::of(Op::kY) + m[first + 2]);
  };
  const Formula depth = row(6);
  return {row(0) / depth, row(3) / depth};
}

Lower bind_perspective(const Arguments& arguments) {
  return [matrix = regular_matrix(arguments, "matrix"), forward = arguments.choice("direction") == 1,
          size = size_argument(arguments), sampler = Sampler(arguments)](Lowering& lowering, ImageId input) {
    const Entries given = matrix.entries(lowering, input);
    const ImageId result =
        sampler.at(lowering, input, size ? lowering.sized(*size) : input, projected(forward ? adjugate(given) : given));
    matrix.check(lowering, input, result);
    return result;
  };
}

// Where a lens puts a ray. `k` is k1, k2, p1, p2, k3 to k6, and s1 to s4, as far as they are given.
Sampler::Position distorted(const Sampler::Position& ray, const Entries& camera, Entries k) {
  k.resize(12);
  const auto& [x, y] = ray;
  const Formula r2 = x * x + y * y;
  const Formula radial = (1 + ((k[4] * r2 + k[1]) * r2 + k[0]) * r2) / (1 + ((k[7] * r2 + k[6]) * r2 + k[5]) * r2);
  const Formula across = x * radial + k[2] * (2 * x * y) + k[3] * (r2 + 2 * x * x) + (k[9] * r2 + k[8]) * r2;
  const Formula down = y * radial + k[3] * (2 * x * y) + k[2] * (r2 + 2 * y * y) + (k[11] * r2 + k[10]) * r2;
  return {camera[0] * across + camera[2], camera[4] * down + camera[5]};
}

bool holds_coefficients(Size size) {
  const int64_t count = size.width * size.height;
  return std::min(size.width, size.height) == 1 && (count == 4 || count == 5 || count == 8 || count == 12);
}

Lower bind_undistort(const Arguments& arguments) {
  std::vector matrices{Matrix(arguments, "coefficients", {holds_coefficients, "a list of 4, 5, 8 or 12 numbers"}),
                       regular_matrix(arguments, "camera")};
  if (arguments.given("new_camera")) matrices.push_back(regular_matrix(arguments, "new_camera"));
  return [matrices, size = size_argument(arguments), sampler = Sampler(arguments)](Lowering& lowering, ImageId input) {
    const Entries coefficients = matrices[0].entries(lowering, input);
    const Entries camera = matrices[1].entries(lowering, input);
    const Sampler::Position ray = projected(adjugate(matrices.back().entries(lowering, input)));
    const ImageId result =
        sampler.at(lowering, input, size ? lowering.sized(*size) : input, distorted(ray, camera, coefficients));
    for (const Matrix& matrix : matrices) matrix.check(lowering, input, result);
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
    return sampler.remap(lowering, input, std::move(maps));
  };
}

}  // namespace

std::vector<Operator> warp_operators() {
  constexpr std::string_view kRows = "list of rows, or image";
  constexpr Parameter kSize{"size", Use::kNamed, "[w, h]", "the input's", "The result's size."};
  constexpr Parameter kDirection{"direction", Use::kNamed, "backward|forward", "backward",
                                 "backward takes a position in the result to one in the input."};
  constexpr Traits kProjects{.sees_size = true, .needs_rows = true, .keeps_scale = true, .any_channels = true};
  std::vector<Parameter> lens = with_border(
      {{"camera", Use::kRequired, kRows, "", "[[fx, 0, cx], [0, fy, cy], [0, 0, 1]]."},
       {"coefficients", Use::kRequired, "list or image", "", "k1, k2, p1, p2, and then k3, k4 to k6, and s1 to s4."},
       {"new_camera", Use::kNamed, kRows, "camera", "That of the result."},
       kSize,
       Sampler::kMethod});
  std::ranges::find(lens, "border", &Parameter::name)->fallback = "constant";
  return {
      {"affine", "Turns, scales, shears and moves the image by a matrix.",
       with_border({{"matrix", Use::kRequired, kRows, "", "[[a, b, c], [d, e, f]] gives ax + by + c and dx + ey + f."},
                    kSize,
                    Sampler::kMethod,
                    kDirection}),
       bind_affine, kResampling},
      {"perspective", "Projects the image by a 3x3 matrix, as of a plane that is seen from elsewhere.",
       with_border({{"matrix", Use::kRequired, kRows, "", "As affine's, with a third row that gives the divisor."},
                    kSize,
                    Sampler::kMethod,
                    kDirection}),
       bind_perspective, kProjects},
      {"undistort", "Takes out a lens's distortion, by OpenCV's camera matrix and coefficients.", lens, bind_undistort,
       kProjects},
      {"remap", "Reads the image at the positions that other images hold. The result has their size.",
       with_border({{"xs", Use::kRequired, "image", "", "The columns; without ys, columns and rows as two channels."},
                    {"ys", Use::kOptional, "image", "none", "The rows."},
                    Sampler::kMethod}),
       bind_remap, kResampling},
  };
}

}  // namespace dwell::ops
