#pragma once

#include <vector>

#include "cli/job/sizing.h"

namespace dwell::cli {

// Whether some frame of these files has a pixel that is not opaque. It decodes them up to the first that does. Frames
// that cannot be read are left for the job to report.
bool has_transparency(const std::vector<Task>& tasks, const ReadOptions& reading, const Sizing& sizing);

}  // namespace dwell::cli
