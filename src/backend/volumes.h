// A launch of a primitive that takes whole volumes, in the terms that both back ends compute in.
#pragma once

#include "backend/device.h"
#include "base/portable/distance.h"
#include "base/portable/flood.h"

namespace dwell::backend {

voxels::Extents extents_of(const PerAxis& extents);

nearest::Job job_of(const ir::Distance& method, const Launch& launch);
flood::Job job_of(const ir::Flood& method, const Launch& launch);

}  // namespace dwell::backend
