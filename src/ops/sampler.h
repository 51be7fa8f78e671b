// Reads an image between its pixels, at positions that are computed for each pixel of the result.
#pragma once

#include <array>

#include "ops/formula.h"

namespace dwell::ops {

class Sampler {
 public:
  static constexpr Parameter kMethod{"method", Parameter::Use::kNamed, "linear|nearest|cubic", "linear",
                                     "How to read between pixels."};

  using Position = std::array<Formula, 2>;

  // Reads method=, border=, value= and type=.
  explicit Sampler(const Arguments& arguments);

  // At the positions that a matrix of two rows gives in f64. The result is sized like `like`.
  ImageId affine(Lowering& lowering, ImageId input, ImageId like, const std::vector<Formula>& matrix) const;

  // At those in two one-channel images, or in one with two channels.
  ImageId remap(Lowering& lowering, ImageId input, std::vector<ImageId> maps) const;

  // At `position`, which is worked out in f64 and stored as the stage's float. Frames that share it do that once.
  ImageId at(Lowering& lowering, ImageId input, ImageId like, const Position& position) const;

 private:
  enum class Method { kLinear, kNearest, kCubic };
  struct Between;

  // `precision` holds the position. A primitive has it from `maps`, or else from the uniforms in `matrix`; with neither
  // there is none.
  ImageId warp(Lowering& lowering, ImageId input, ImageId like, std::vector<ImageId> maps,
               const std::vector<int>& matrix, ir::Precision precision, const Position& position, ir::Grid grid) const;

  Between between(StageBuilder& stage, NodeId position, ir::Precision precision, int64_t side) const;

  Method method_;
  BorderRule rule_;
  std::optional<SampleType> type_;
};

// The language's cubic blend of four neighbours. Unless they are `finite`, a weight of 0 is tested for.
Formula cubic_blend(const std::array<Formula, 4>& samples, const Formula& weight, bool finite);

}  // namespace dwell::ops
