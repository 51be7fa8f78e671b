// The bodies of a kernel, each a function of `const Arguments& a`.
#pragma once

#include <string>

#include "cuda/codegen/schedule.h"

namespace dwell::cuda {

std::string write_run_body(const plan::Pass& pass, const RunPlan& plan);
std::string write_tile_body(const plan::Pass& pass, const TilePlan& plan);
std::string write_strip_body(const plan::Pass& pass, const StripPlan& plan);

}  // namespace dwell::cuda
