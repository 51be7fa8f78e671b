#include "ops/state.h"

namespace dwell::ops {
namespace {

std::string advise_on_state(SampleType held, SampleType given) {
  if (held == given) return "";
  const bool widens =
      given == ir::float_type(ir::precision_of(given)) && ir::precision_of(held) <= ir::precision_of(given);
  return fmt::format(", so end {} with convert({})", widens ? "its first value" : "this",
                     info(widens ? given : held).name);
}

}  // namespace

NodeId earlier_frames(StageBuilder& stage) {
  const NodeId before = stage.add({.op = Op::kUniform, .index = stage.lowering().frames_uniform()});
  if (stage.lowering().stack(0).frames == 1) return before;
  return stage.apply(Op::kAdd, {before, stage.add({.op = Op::kFrame})});
}

NodeId after_first(StageBuilder& stage, NodeId later, NodeId first) {
  return stage.apply(Op::kSelect, {earlier_frames(stage), later, first});
}

ImageId recall_state(Lowering& lowering, ImageId first, const ImageRef& recalled) {
  first = with_all_slices(lowering, first);
  const ImageId before = lowering.recall(lowering.format(first), first);
  lowering.define(recalled, before);
  StageBuilder stage(lowering, first, std::nullopt);
  const ImageId value = stage.finish_each(stage.format().type, [&](int channel) {
    return after_first(stage, stage.load(before, channel), stage.load(channel));
  });
  lowering.origins().enter_state(first, before, value);
  return value;
}

void keep_state(Lowering& lowering, std::string_view name, ImageId next, const ImageRef& recalled) {
  const ImageId before = lowering.resolve(recalled, 0);
  next = with_all_slices(lowering, next);
  const Shape held = lowering.shape(before);
  const Shape given = lowering.shape(next);
  if (!held.matches(given)) {
    lowering.refuse("the state {} is {}, but this gives {}; a state keeps its type and shape{}", name, to_string(held),
                    to_string(given), advise_on_state(held.format.type, given.format.type));
  }
  lowering.origins().leave_state(before, next);
  lowering.remember(before, copy_stage(lowering, next));  // the result may be an output, or another state's too
}

}  // namespace dwell::ops
