// Images that last from one frame to the next.
#pragma once

#include "ops/stage_builder.h"

namespace dwell::ops {

NodeId earlier_frames(StageBuilder& stage);

// `later`, unless this is the first frame, in which a recalled image holds anything.
NodeId after_first(StageBuilder& stage, NodeId later, NodeId first);

// `state name = ...`: gives `first` in the first frame. It defines `recalled`, which `keep_state` needs.
ImageId recall_state(Lowering& lowering, ImageId first, const ImageRef& recalled);

// `next name = ...`
void keep_state(Lowering& lowering, std::string_view name, ImageId next, const ImageRef& recalled);

}  // namespace dwell::ops
