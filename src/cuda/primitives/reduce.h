// What the GPU's measurements share.
#pragma once

#include <memory>

#include "cuda/device/measure_layout.h"
#include "cuda/procedure.h"

namespace dwell::cuda {

// For the kinds that count bins.
std::unique_ptr<Procedure> make_counting(const ir::Reduce& method, PixelFormat input, SampleType result);

// The first input.
device::Sequence as_sequence(const backend::Launch& launch);

// How many blocks of `threads` give each thread one batch.
int64_t blocks_for_batches(const Shape& shape, int threads);

}  // namespace dwell::cuda
