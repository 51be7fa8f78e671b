#include "backend/volumes.h"

#include <bit>

namespace dwell::backend {
namespace {

voxels::Array voxels_of(const View& view) {
  return {reinterpret_cast<unsigned char*>(view.address), view.strides.y, view.shape.depth > 1 ? view.strides.z : 0,
          view.shape.frames > 1 ? view.strides.t : 0, info(view.shape.format.type).bytes};
}

long long greatest_square_within(double reach, double scale) {
  long long square = 0;
  for (long long bit = 1LL << 62; bit > 0; bit >>= 1) {
    if (std::sqrt(static_cast<double>(square | bit)) * scale <= reach) square |= bit;
  }
  return square;
}

flood::Order order_of(const TypeInfo& type, bool reversed) {
  const flood::Cost infinity = type.bytes == 4 ? flood::Cost{math::to_bits(math::infinity<float>())} << 32
                                               : math::to_bits(math::infinity<double>());
  return {64 - 8 * type.bytes, type.lowest < 0, type.integer ? 0 : infinity, reversed};
}

}  // namespace

voxels::Extents extents_of(const PerAxis& extents) {
  return {static_cast<int>(extents.x), static_cast<int>(extents.y), static_cast<int>(extents.z),
          static_cast<int>(extents.t)};
}

nearest::Job job_of(const ir::Distance& method, const Launch& launch) {
  using enum ir::Distance::Uniform;
  const std::span<const double> numbers = launch.uniforms;
  return {.input = voxels_of(launch.inputs[0]),
          .result = voxels_of(launch.outputs[0]),
          .extents = extents_of(method.extents),
          .x_weight = static_cast<long long>(numbers[kX]),
          .y_weight = static_cast<long long>(numbers[kY]),
          .z_weight = static_cast<long long>(numbers[kZ]),
          .reach = greatest_square_within(numbers[kReach], numbers[kScale]),
          .scale = numbers[kScale],
          .x_bits = static_cast<int>(std::bit_width(static_cast<uint64_t>(method.extents.x - 1))),
          .expands = method.task == ir::Distance::Task::kExpand};
}

flood::Job job_of(const ir::Flood& method, const Launch& launch) {
  const std::span<const View> inputs = launch.inputs;
  return {.input = voxels_of(inputs[0]),
          .second = voxels_of(inputs[inputs.size() > 1 ? 1 : 0]),
          .mask = voxels_of(inputs.back()),
          .result = voxels_of(launch.outputs[0]),
          .extents = extents_of(method.extents),
          .order = order_of(info(inputs[0].shape.format.type), method.task == flood::Task::kDilate),
          .task = method.task,
          .rank = method.rank,
          .deep = method.deep,
          .masked = inputs.size() > 2};
}

}  // namespace dwell::backend
