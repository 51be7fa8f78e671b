#pragma once

#include "nvrtc/toolchain.h"

namespace dwell::fake {

struct UserBuild {
  // All that the real NVRTC said.
  int result = 0;
  std::string log;
  std::string ptx;
  std::vector<std::string> lowered_names;

  // One of these is set, if NVRTC succeeded.
  std::string library;
  std::string host_log;  // the path of g++'s refusal
};

// Whether the source is PTX that this NVRTC gave earlier, with further entries, as inline assembly.
bool is_reassembly(const Source& source);

// The host's library can run the kernel of the first name expression.
UserBuild build_users_kernel(const Source& source, int architecture, bool ptx_only);

}  // namespace dwell::fake
