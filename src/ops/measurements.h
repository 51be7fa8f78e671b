// Measurements for operators to build on. One along x or y needs Traits::sees_size.
#pragma once

#include "ops/samples.h"

namespace dwell::ops {

// One ir::Measure along the samples' x, y and z, for each channel.
ImageId measure_each(const Samples& samples, ir::Measure::Kind kind, SampleType type, const TermAt& value,
                     const TermAt& second = {});

// `op` is kMin or kMax. The terms have the samples' precision.
ImageId extreme_of(const Samples& samples, Op op, SampleType type, const TermAt& term);

// From one read, each in some type that holds its f64.
std::vector<ImageId> sums_of(const Samples& samples, const std::vector<TermAt>& terms);

ImageId sum_of(const Samples& samples, SampleType type, const TermAt& term);
ImageId mean_of(const Samples& samples, std::optional<SampleType> type);
ImageId deviation_of(const Samples& samples, std::optional<SampleType> type);

// The least and the greatest finite sample, or NaN if there is none.
std::pair<ImageId, ImageId> finite_extremes_of(const Samples& samples);

}  // namespace dwell::ops
