// Sums of integers, which are exact or else fail.
#pragma once

#include "ops/lowering.h"

namespace dwell::ops {

class StageBuilder;

// Refuses a sum of `area` integers that could be inexact.
void require_exact_sum(const Lowering& lowering, SampleType type, int64_t area);

// For i64 only the samples can tell, so this fails the run instead.
void check_exact_sum(Lowering& lowering, ir::ImageId input, int64_t area, bool mean, ir::ImageId result);

// Of a sum of integers, unless the text names one.
SampleType sum_type(SampleType samples);

// Whether that type is i32, and cannot hold some sum of `area` such samples.
bool may_overflow_i32(SampleType type, int64_t area);

// Whole numbers in f64, as i32. One that does not fit fails the run.
ir::ImageId checked_i32(Lowering& lowering, ir::ImageId sums);

// A sum of `area` integers over that number, close enough that storing it as `type` rounds the exact quotient. The
// stage is an f64 one.
ir::NodeId mean_of_integers(StageBuilder& stage, ir::NodeId sum, int64_t area, SampleType type);

}  // namespace dwell::ops
