// What i8, f16 and i64 need beyond a stage's loads and stores: primitives take wider types, and an i64 that f64 cannot
// hold exactly fails the run.
#pragma once

#include "ops/lowering.h"

namespace dwell::ops {

// f64 holds every whole number up to this.
constexpr double kLargestExact = 0x1p53;

// `image` in a type that primitives take. No sample changes.
ir::ImageId widened(Lowering& lowering, ir::ImageId image);

// The type in which a primitive, whose inputs are widened, gives a result that is then stored as `wanted`.
SampleType type_before_storing(const Lowering& lowering, const ir::Primitive& primitive, SampleType wanted);

// Whether the primitive only moves bytes, so that it takes any type.
bool only_moves(const ir::Primitive& primitive);

// Whether each sample of the primitive's result is one of its first input's.
bool picks_samples(const ir::Primitive& primitive);

// Whether each of `values` is a sample of an i64 image, unchanged, or is too small for f64 to have rounded it.
bool keeps_i64(const Lowering& lowering, const ir::Nodes& nodes, std::span<const ir::NodeId> values);

// Checks the i64 images that `nodes` read, and `result` if it is one. `kept` is keeps_i64 of what it stores.
void check_i64(Lowering& lowering, const ir::Nodes& nodes, ir::ImageId result, bool kept);

// A copy with every bit of `image`.
ir::ImageId exact_copy(Lowering& lowering, ir::ImageId image);

}  // namespace dwell::ops
