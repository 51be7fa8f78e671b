#pragma once

#include <optional>
#include <string>

#include "cli/digest.h"

namespace dwell::cli {

// Differs once the file has been written to, or its path leads to another. Nothing unless it is a regular file.
std::optional<Digest> stamp_of(const std::string& path);

}  // namespace dwell::cli
