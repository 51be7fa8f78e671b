#pragma once

#include <string>
#include <vector>

namespace dwell::cli {

// Sorts the names of one folder as people count: case is ignored, and numbers go by value. Whether a point is a
// decimal point, and a dash a minus, is judged from all the names that are alike up to there.
void sort_names(std::vector<std::string>& names);

}  // namespace dwell::cli
