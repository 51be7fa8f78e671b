// The samples that a measurement takes in, as its axis= and mask= say.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "ops/stage_builder.h"

namespace dwell::ops {

// `own`, then axis=, mask= and type=.
std::vector<Parameter> with_samples(std::vector<Parameter> own);
Parameter axis_parameter();

// In the order x, y, z, c.
Axes measured_axes(const Arguments& arguments);

// Refuses axes that the input lacks, and gives it all its slices if z is among them.
ImageId with_axes(Lowering& lowering, ImageId input, const Axes& along);

// For Traits::refine.
Traits traits_along(const Arguments& arguments, Traits traits);

// Which sample of each column of slices and channels a stage reads.
struct Spot {
  int z = ir::Place::kOwn;
  int channel = ir::Place::kOwn;  // its own only where channels are planes
};

using TermAt = std::function<NodeId(StageBuilder&, const Spot&)>;

struct Samples {
  Samples(Lowering& graph, ImageId input, Axes axes, std::optional<ImageId> flags = std::nullopt);

  // An ir::Measure along z has totals for each pixel, which outweigh a shallow stack. A long chain is slow to plan.
  // Both ways are exact for short integers, so those take whichever is quicker.
  [[nodiscard]] int deepest_chain() const { return info(type).integer && info(type).bytes <= 2 ? 64 : 512; }

  // Whether an ir::Measure takes them along all axes but c. Otherwise a chain does.
  [[nodiscard]] bool ends_pass() const {
    return along.has(Axis::kX) || along.has(Axis::kY) || (!along.has(Axis::kC) && length(Axis::kZ) > deepest_chain());
  }

  // Whether one ir::Measure takes them all.
  [[nodiscard]] bool is_one_measure() const { return ends_pass() && !along.has(Axis::kC); }

  [[nodiscard]] ir::Measure measure(ir::Measure::Kind kind) const {
    return {kind, along.has(Axis::kX), along.has(Axis::kY), along.has(Axis::kZ)};
  }

  // Of the image and the mask together.
  [[nodiscard]] int64_t length(Axis axis) const;
  [[nodiscard]] int channels() const { return static_cast<int>(length(Axis::kC)); }

  [[nodiscard]] SampleType float_type() const { return ir::float_type(ir::precision_of(type)); }

  // For a result that is one of the samples. A mask may leave none, which takes NaN to say.
  [[nodiscard]] SampleType picked_type() const { return mask && info(type).integer ? float_type() : type; }

  // One for each channel of a pixel.
  [[nodiscard]] std::vector<Spot> spots() const;

  // `other` is as long as the samples along each axis, or 1 long.
  static NodeId read(StageBuilder& stage, ImageId other, const Spot& spot);

  // `value`, or `otherwise` outside the mask.
  NodeId masked(StageBuilder& stage, const Spot& spot, NodeId value, double otherwise) const;

  // These must not outlive the object.
  [[nodiscard]] TermAt values(double otherwise) const;
  [[nodiscard]] TermAt ones() const;  // and 0 outside the mask

  Lowering& lowering;
  ImageId image;
  Axes along;
  std::optional<ImageId> mask;
  SampleType type;  // of the input; `image` may be wider
};

using Measurement = std::function<ImageId(const Samples& samples, std::optional<SampleType> type)>;

// Reads the arguments of `with_samples`.
Lower bind_samples(const Arguments& arguments, Measurement measurement);

// A pixel's x, y or z, in a precision that holds it.
NodeId position_along(StageBuilder& stage, Axis axis, int64_t length);

}  // namespace dwell::ops
