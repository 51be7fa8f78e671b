#pragma once

#include <string>

namespace dwell::cli {

// The text of a pipeline or a kernel. Errors name the file.
std::string read_source(const std::string& path);

// The same for a pipeline, with the paths that it includes made to start from its own folder.
std::string read_pipeline(const std::string& path);

}  // namespace dwell::cli
