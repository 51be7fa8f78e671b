// Checks and conversions for the operators whose primitives take whole volumes of one channel.
#pragma once

#include "ops/stage_builder.h"

namespace dwell::ops {

// `what` is the subject of each message.
void require_one_channel(const Lowering& lowering, ImageId image, std::string_view what);
void require_labels(const Lowering& lowering, ImageId image, std::string_view what);

// Refuses more samples than such a primitive can number.
PerAxis volume_extents(const Lowering& lowering, const ir::Image& result);

// An image whose bits are all zero where this one is 0.
ImageId as_flags(Lowering& lowering, ImageId image);

}  // namespace dwell::ops
