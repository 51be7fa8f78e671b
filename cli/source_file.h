#pragma once

#include <string>

namespace dwell::cli {

// The text of a pipeline or a kernel, as UTF-8 with LF. The file is UTF-8 unless its byte-order mark says otherwise.
std::string read_source(const std::string& path);

// The same for a pipeline, with the paths that it includes made to start from its own folder.
std::string read_pipeline(const std::string& path);

}  // namespace dwell::cli
