// A launch of a primitive, in the terms that both back ends compute in.
#pragma once

#include <algorithm>
#include <bit>

#include "backend/device.h"
#include "base/portable/rectangles.h"
#include "base/portable/sampling.h"
#include "base/portable/tile_curves.h"

namespace dwell::backend {

inline sampling::Raster raster_of(const View& view) {
  return {reinterpret_cast<unsigned char*>(view.address), view.strides.y, static_cast<int>(view.shape.size.width),
          static_cast<int>(view.shape.size.height)};
}

inline sampling::ScaleJob job_of(const ir::Scale& /*kind*/, const Launch& launch) {
  return {raster_of(launch.inputs[0]), raster_of(launch.outputs[0]), raster_of(launch.inputs[1]).row<int>(0),
          raster_of(launch.inputs.back()).data};
}

inline sampling::AreaJob job_of(const ir::Area& kind, const Launch& launch) {
  const auto number = [&](ir::Area::Uniform uniform) { return static_cast<int>(launch.uniforms[uniform]); };
  const uint64_t divisor = kind.mean ? static_cast<uint64_t>(number(ir::Area::kAcross)) * number(ir::Area::kDown) : 1;
  const bool shifts = kind.narrow && number(ir::Area::kColumnWeight) == 1 && std::has_single_bit(divisor) &&
                      divisor < 1 << 15 && launch.inputs[0].shape.format == launch.outputs[0].shape.format;
  return {raster_of(launch.inputs[0]),
          raster_of(launch.outputs[0]),
          raster_of(launch.inputs[1]).row<sampling::Span>(0),
          number(ir::Area::kColumnWeight),
          number(ir::Area::kRowWeight),
          number(ir::Area::kAcross),
          {static_cast<double>(divisor), std::has_single_bit(divisor) ? 1 / static_cast<double>(divisor) : 0},
          shifts ? std::countr_zero(divisor) : 0};
}

inline sampling::WarpJob job_of(const ir::Warp& kind, const Launch& launch) {
  sampling::WarpJob job{raster_of(launch.inputs[0]),
                        raster_of(launch.outputs[0]),
                        {},
                        {},
                        {},
                        launch.uniforms[ir::Warp::kFill],
                        kind.border};
  if (launch.inputs.size() == 1) {
    std::ranges::copy(launch.uniforms.subspan(ir::Warp::kMatrix), job.matrix.entries);
  } else {
    job.xs = raster_of(launch.inputs[1]);
    job.ys = raster_of(launch.inputs.back());
  }
  return job;
}

inline curves::Job job_of(const ir::TileCurves& method, const Launch& launch) {
  return {raster_of(launch.inputs[0]),
          raster_of(launch.outputs[0]),
          launch.inputs[0].shape.format.channels,
          static_cast<int>(method.tile.width),
          static_cast<int>(method.tile.height),
          static_cast<unsigned>(launch.uniforms[0])};
}

inline rectangles::Job job_of(const ir::Rectangles& method, const Launch& launch) {
  const sampling::Raster places = raster_of(launch.inputs.back());
  const sampling::Raster result = raster_of(launch.outputs[0]);
  if (method.task == ir::Rectangles::Task::kDraw)
    return {result, places, {}, nullptr, static_cast<int>(launch.uniforms[0])};
  return {raster_of(launch.inputs[0]), places, result, reinterpret_cast<unsigned*>(launch.report), 0};
}

}  // namespace dwell::backend
