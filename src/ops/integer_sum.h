// Sums of integers, which are exact or else fail.
#pragma once

#include "ops/lowering.h"

namespace dwell::ops {

// Refuses a sum of `area` integers that could be inexact.
void require_exact_sum(const Lowering& lowering, SampleType type, int64_t area);

// Whether i32 holds every sum of `area` such samples.
bool sum_fits_i32(SampleType type, int64_t area);

// Whole numbers in f64, as i32. One that does not fit fails the run.
ir::ImageId checked_i32(Lowering& lowering, ir::ImageId sums);

}  // namespace dwell::ops
