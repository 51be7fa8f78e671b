// Linear filters, for the operators that are made of them.
#pragma once

#include "ops/stage_builder.h"

namespace dwell::ops {

enum class TapsForm {
  kList,    // one row or column, as a row
  kMatrix,  // one slice
  kKernel,
};

// The sides of taps that the text holds or that are bound.
Sides taps_sides(const Lowering& lowering, const Coefficients& taps, TapsForm form);

// Refuses a kernel over the limits.
void check_kernel_size(const Sides& sides, const lang::Position& at);

// The weighted sums of a window. `reversed` takes the taps from last to first. Only bound ones have depth.
ImageId correlate(Lowering& lowering, ImageId input, ir::Precision precision, const Coefficients& taps,
                  const Cuboid& window, bool reversed, const BorderRule& rule, SampleType result);

struct TapLists {
  Coefficients across;
  std::optional<Coefficients> down{};  // otherwise those across; a signal has none
  std::optional<Coefficients> deep{};
};

// A separable filter along z and along rows, done when this is made, and down columns, done on request in the caller's
// own stage.
class Separable {
 public:
  Separable(Lowering& lowering, ImageId input, ir::Precision precision, const TapLists& lists, const Anchor& anchor,
            BorderRule rule);

  // Each channel of the result, unstored.
  std::vector<NodeId> columns(StageBuilder& stage) const;

 private:
  // What lies outside a constant border has been through the filters so far, like `image_`.
  void filter_fill(const Coefficients& taps, int count);
  NodeId fill(StageBuilder& stage) const;

  Lowering& lowering_;
  ir::Precision precision_;
  SampleType input_type_;
  BorderRule rule_;
  Cuboid window_;
  Coefficients down_;
  std::vector<std::pair<Coefficients, int>> filters_;  // so far, with their lengths
  std::optional<ImageId> fill_image_;                  // 1x1, once one of them is too wide to write out
  ImageId image_;
};

}  // namespace dwell::ops
