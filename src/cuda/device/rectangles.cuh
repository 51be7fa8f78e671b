// Measuring and drawing the rectangles of a table, with a block for each.
#pragma once

#include "cuda/device/atomics.cuh"
#include "cuda/device/rectangles_layout.h"
#include "cuda/device/scalar.cuh"

namespace dwell::device {

// A thread adds up a column, and the first thread adds the columns in their order.
template <class T>
DWELL_INLINE void measure_rectangles(const MeasuredRectangles& job) {
  using Column = rectangles::Columns<T, 1>;
  auto* columns = reinterpret_cast<Column*>(shared_memory());
  const rectangles::Box box = rectangles::measured_box<Atomics>(job, blockIdx.x);
  const int thread = threadIdx.x;
  rectangles::Totals totals;
  for (int first = box.x0; first < box.x1; first += kBlockThreads) {
    const int count = box.x1 - first < kBlockThreads ? box.x1 - first : kBlockThreads;
    if (thread < count) columns[thread] = Column(job.image, box, first + thread);
    __syncthreads();
    for (int i = 0; thread == 0 && i < count; ++i) totals.add(columns[i], first + i);
    __syncthreads();
  }
  if (thread == 0) totals.write(box, job.table.row<double>(blockIdx.x));
}

DWELL_INLINE void clear_drawing(const DrawnRectangles& job) {
  for (long long y = blockIdx.x; y < job.image.height; y += gridDim.x) {
    for (int x = threadIdx.x; x < job.image.width; x += kBlockThreads) job.image.row<u8>(y)[x] = 0;
  }
}

DWELL_INLINE void draw_rectangles(const DrawnRectangles& job) {
  rectangles::for_each_side(job, blockIdx.x, [&](const rectangles::Box& side) {
    const long long width = side.x1 - side.x0;
    for (long long i = threadIdx.x; i < width * (side.y1 - side.y0); i += kBlockThreads)
      job.image.row<u8>(side.y0 + i / width)[side.x0 + i % width] = 255;
  });
}

}  // namespace dwell::device
