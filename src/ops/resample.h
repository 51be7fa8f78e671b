// What the geometry operators share.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "ops/stage_builder.h"

namespace dwell::ops {

// The argument size=[w, h], if it is given.
inline std::optional<Size> size_argument(const Arguments& arguments) {
  if (!arguments.given("size")) return std::nullopt;
  const std::string name(arguments.callee());
  const Term list = arguments.term("size");
  if (list.kind != Term::Kind::kList || list.operands.size() != 2)
    lang::fail_at(list.at, "{}'s size must be [w, h]", name);
  return Size{whole_number(list.operands[0], name + "'s width", 1, kMaxSide),
              whole_number(list.operands[1], name + "'s height", 1, kMaxSide)};
}

// A primitive blends in the float type that holds its samples. If `type` asks for f64, they must be f64 already.
inline ImageId in_stage_precision(Lowering& lowering, ImageId image, std::optional<SampleType> type) {
  const SampleType own = lowering.format(image).type;
  return stage_precision(own, type) == ir::precision_of(own) ? image : copy_stage(lowering, image, SampleType::kF64);
}

// The result has the size of `like`, and the format of the first input but for `type`.
inline ImageId add_resample(Lowering& lowering, const ir::Resample& method, std::vector<ImageId> inputs,
                            std::vector<int> uniforms, ImageId like, std::optional<SampleType> type = std::nullopt) {
  const PixelFormat own = lowering.format(inputs.front());
  return lowering.add_primitive({method, std::move(inputs), std::move(uniforms)},
                                lowering.blank({type.value_or(own.type), own.channels}, like));
}

// Lets the newest primitive fuse. Its stage is an f64 one, so that a uniform can be any position.
inline void restate(Lowering& lowering, ir::Grid grid,
                    const std::function<NodeId(StageBuilder& stage, int channel)>& compute) {
  lowering.restate_primitive([&](const ir::Primitive& primitive) {
    StageBuilder stage(lowering, primitive.inputs.front(), ir::Precision::kF64);
    stage.resize_like(primitive.result);
    stage.set_grid(grid);
    stage.finish_each(lowering.format(primitive.result).type, [&](int channel) { return compute(stage, channel); });
  });
}

}  // namespace dwell::ops
