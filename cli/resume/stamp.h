#pragma once

#include <optional>
#include <string>

#include "cli/digest.h"
#include "cli/inputs.h"

namespace dwell::cli {

// Differs once the file has been written to, or its path leads to another. Nothing unless it is a regular file.
std::optional<Digest> stamp_of(const std::string& path);

// With those of its sister files.
std::optional<Digest> stamp_of(const Input& input);

}  // namespace dwell::cli
