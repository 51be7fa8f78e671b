#pragma once

#include <string>

namespace dwell::cli {

// Throws for a file or folder in a known format that the command does not read. The error has the format's name, and
// the Python that reads it into a pipeline.
void require_not_foreign(const std::string& path);

}  // namespace dwell::cli
