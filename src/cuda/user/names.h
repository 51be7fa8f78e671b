// The compiler keeps no parameter's name, so names are read from the source.
#pragma once

#include <string>
#include <vector>

namespace dwell::cuda {

// `kernel` may have a namespace and template arguments. Nothing if a macro or an #if hides the names, or if
// definitions of that name differ.
std::vector<std::string> parameter_names(const std::string& source, const std::string& kernel);

}  // namespace dwell::cuda
