#pragma once

#include <fmt/core.h>

#include <string>

namespace dwell {

// CUDA and NVRTC count as 1000 * major + 10 * minor. 12040 is "12.4".
inline std::string cuda_version_text(int version) { return fmt::format("{}.{}", version / 1000, version % 1000 / 10); }

}  // namespace dwell
