// What the host tells the kernels of rectangles.cuh. The host and NVRTC both compile this file.
#pragma once

#include "base/portable/rectangles.h"
#include "cuda/device/layout.h"

namespace dwell::device {

struct MeasuredRectangles : rectangles::Job {};
struct DrawnRectangles : rectangles::Job {};

template <class Visit>
constexpr void for_each_pointer(MeasuredRectangles& job, const Visit& visit) {
  visit(job.image.data, kFirstInput);
  visit(job.places.data, kSecondInput);
  visit(job.table.data, kResult);
}

template <class Visit>
constexpr void for_each_pointer(DrawnRectangles& job, const Visit& visit) {
  visit(job.places.data, kFirstInput);
  visit(job.image.data, kResult);
}

}  // namespace dwell::device
