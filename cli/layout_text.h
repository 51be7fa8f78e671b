#pragma once

#include "cli/formats/series.h"

namespace dwell::cli {

// For `dwell info`: further lines, or members. A file has none if it says no more than its frames' count and shape.
std::string describe_layout(const Layout& layout, bool json);

}  // namespace dwell::cli
