#include "ops/storage_types.h"

#include <algorithm>
#include <set>

#include "ops/stage_builder.h"

namespace dwell::ops {
namespace {

template <class Kind>
const Kind* resampling(const ir::Primitive& primitive) {
  const auto* resample = std::get_if<ir::Resample>(&primitive.method);
  return resample != nullptr ? std::get_if<Kind>(&resample->kind) : nullptr;
}

bool is_i64(const Lowering& lowering, ImageId image) { return lowering.format(image).type == SampleType::kI64; }

// The operands that a node gives one of, unchanged. Empty if it computes.
std::span<const NodeId> choices_of(const ir::Node& node) {
  if (!node.traits().has(ir::OpTraits::kPicks)) return {};
  return std::span(node.operands).subspan(node.op == Op::kSelect ? 1 : 0);
}

}  // namespace

ImageId widened(Lowering& lowering, ImageId image) {
  const TypeInfo& type = info(lowering.format(image).type);
  return type.only_for_storing() ? copy_stage(lowering, image, type.wider) : image;
}

SampleType type_before_storing(const Lowering& lowering, const ir::Primitive& primitive, SampleType wanted) {
  // By way of f32, what was worked out in f64 would be rounded twice.
  const bool in_f64 = std::holds_alternative<ir::Reduce>(primitive.method) ||
                      resampling<ir::Area>(primitive) != nullptr ||
                      ir::precision_of(lowering.format(primitive.inputs.front()).type) == ir::Precision::kF64;
  return wanted == SampleType::kF16 && in_f64 ? SampleType::kF64 : info(wanted).wider;
}

bool only_moves(const ir::Primitive& primitive) { return resampling<ir::Orient>(primitive) != nullptr; }

bool picks_samples(const ir::Primitive& primitive) {
  if (const auto* reduce = std::get_if<ir::Reduce>(&primitive.method))
    return reduce->kind == ir::Reduce::Kind::kPercentile;
  if (const auto* chords = std::get_if<ir::Chords>(&primitive.method)) return chords->border != Border::kConstant;
  const auto* scale = resampling<ir::Scale>(primitive);
  return scale != nullptr && !scale->linear;
}

bool keeps_i64(const Lowering& lowering, const ir::Nodes& nodes, std::span<const NodeId> values) {
  std::vector<bool> kept;
  const auto is_kept = [&](NodeId id) -> bool { return kept[id]; };
  for (const ir::Node& node : nodes) {
    const std::span<const NodeId> choices = choices_of(node);
    const bool is_sample = node.reads_image() && !node.reads_window() &&
                           (is_i64(lowering, node.index) || lowering.holds_exactly(node.index));
    kept.push_back(is_sample || node.range.magnitude() < kLargestExact ||
                   (!choices.empty() && std::ranges::all_of(choices, is_kept)));
  }
  return std::ranges::all_of(values, is_kept);
}

void check_i64(Lowering& lowering, const ir::Nodes& nodes, ImageId result, bool kept) {
  std::set<ImageId> unproved;
  for (const ir::Node& node : nodes) {
    if (node.reads_image() && is_i64(lowering, node.index) && !lowering.holds_exactly(node.index))
      unproved.insert(node.index);
  }
  const TypeInfo& i64 = info(SampleType::kI64);
  for (const ImageId image : unproved) {
    require_within(lowering, image, {i64.lowest, i64.highest}, result,
                   "an i64 sample is beyond 2^53, and f64 arithmetic cannot hold it exactly; subtract an offset from "
                   "the data first");
  }
  if (is_i64(lowering, result) && !kept) {
    require_within(lowering, result, {1 - kLargestExact, kLargestExact - 1}, result,
                   "an i64 result reaches 2^53, from where f64 arithmetic is not exact; give type=f64 to have it "
                   "rounded");
  }
  if (is_i64(lowering, result) || (kept && lowering.format(result).type == SampleType::kF64))
    lowering.note_exact(result);
}

ImageId exact_copy(Lowering& lowering, ImageId image) {
  return copy_in_layout(lowering, image, usual_layout(lowering.image(image).channels()));
}

}  // namespace dwell::ops
