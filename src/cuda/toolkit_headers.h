// Where cuda_fp16.h and its like are. NVRTC has no include path, and NVIDIA's wheel of it comes without them.
#pragma once

#include <string>
#include <vector>

namespace dwell::cuda {

struct ToolkitHeaders {
  std::vector<std::string> folders;  // to search, in order
  std::string fingerprint;           // changes when others are installed
  bool want_another_nvrtc = false;   // more of the headers are installed for another major version than for its own
};

// The installed headers that best suit the NVRTC in `nvrtc_file`. `version` is 1000 * major + 10 * minor.
ToolkitHeaders find_toolkit_headers(const std::string& nvrtc_file, int version);

}  // namespace dwell::cuda
