// A pass as CUDA C++. No word of the pipeline's text gets into it.
#pragma once

#include <string>
#include <vector>

#include "cuda/codegen/schedule.h"

namespace dwell::cuda {

constexpr const char* kKernelName = "dwell_pass";

// The kernel's one argument is a struct of the Layout, an Image for each input and each output, a float or
// a double for each uniform, the schedule's borders and the pass's shifts, an Image for each tally and whether
// the launch finishes them, each at its natural alignment.
std::string kernel_source(const plan::Pass& pass, const Schedule& schedule);

std::vector<ir::Precision> uniform_precisions(const plan::Pass& pass);

}  // namespace dwell::cuda
