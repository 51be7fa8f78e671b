#pragma once

#include <string>

namespace dwell::cli {

// By its extension, or else by its first bytes.
bool is_bundle(const std::string& path);

// For a key of dwell_bundle_info. A failure names the file.
std::string bundle_info(const std::string& path, const char* key);

// What `dwell info` prints.
std::string describe_bundle(const std::string& path, bool json);

}  // namespace dwell::cli
