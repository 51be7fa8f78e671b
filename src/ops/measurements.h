// Measurements for operators to build on. An operator that calls these needs Traits::sees_size.
#pragma once

#include <optional>

#include "ops/lowering.h"

namespace dwell::ops {

// Of each channel's samples.
ir::ImageId measure_each(Lowering& lowering, ir::ImageId input, const ir::Measure& measure, SampleType type);

// What `mean` gives: 1x1, with the input's channels. Without `type` it is float.
ir::ImageId mean_of(Lowering& lowering, ir::ImageId input, std::optional<SampleType> type);

// 2x1, in the input's format: each channel's least and greatest finite sample, or NaN if it has none.
ir::ImageId extremes_of(Lowering& lowering, ir::ImageId input);

// Adds `primitive`, whose method is an ir::Reduce. Its result is a row of `width` pixels.
ir::ImageId add_measurement(Lowering& lowering, ir::Primitive primitive, PixelFormat format, int64_t width = 1);

}  // namespace dwell::ops
