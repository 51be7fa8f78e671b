// Whether a pipeline gets a stack slice by slice, or a volume at a time.
#pragma once

#include "cli/inputs.h"
#include "cli/pipeline.h"

namespace dwell::cli {

// As find_inputs(), with volumes for frames where the pipeline needs them.
std::vector<Input> find_inputs_for(const Pipeline& pipeline, const Options& options);

// For a pipeline that remembers frames: gives each input a problem whose frames go through both slices and times.
void refuse_slices_over_time(std::vector<Input>& inputs);

}  // namespace dwell::cli
