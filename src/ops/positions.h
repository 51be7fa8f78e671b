// What stages that read an image at computed positions share.
#pragma once

#include "ops/stage_builder.h"

namespace dwell::ops {

// Arithmetic on columns and rows, in a precision of its own that must hold them exactly. The stage is an f64 one.
class Positions {
 public:
  // A column or a row of the source. Past a constant border it is any, and `present` is 0.
  struct Index {
    NodeId place;
    std::optional<NodeId> present{};
    bool inside = true;  // or else the gather has to clamp it
  };

  Positions(StageBuilder& stage, ir::Precision precision) : stage_(stage), precision_(precision) {}

  // The one for images of these sizes, with room for the period of a mirror.
  static ir::Precision precision_for(std::initializer_list<Size> sizes);

  NodeId operator()(Op op, std::vector<NodeId> operands = {}) const {
    return stage_.apply_in(precision_, op, std::move(operands));
  }

  // A whole number that depends on a size, and so must stay out of the kernel.
  [[nodiscard]] NodeId whole(int64_t value) const;

  // What stands for a whole `position` along a side, as dwell::fold has it.
  [[nodiscard]] Index folded(NodeId position, NodeId side, Border border) const;

  // The nearest number that the precision has.
  [[nodiscard]] NodeId rounded(NodeId value) const { return stage_.store(value, ir::float_type(precision_)); }

 private:
  StageBuilder& stage_;
  ir::Precision precision_;
};

// `fill` counts only where the pixel is not present.
NodeId read_at(StageBuilder& stage, ImageId image, int channel, const Positions::Index& x, const Positions::Index& y,
               NodeId fill);

// `a` where `condition` is 1 and `b` where it is 0, in no more precision than they have.
NodeId picked(StageBuilder& stage, NodeId condition, NodeId a, NodeId b);

// A term that is the same for all pixels of a slice: it may read 1x1 images. `what` names it in errors.
NodeId single_number(StageBuilder& stage, const Term& term, std::string_view what);

// The language's blend of two values that come from the samples of the stage's input, in the precision of those.
NodeId blend(StageBuilder& stage, NodeId a, NodeId b, NodeId weight);

}  // namespace dwell::ops
