// A pipeline with its kernels compiled ahead of time, and its stored form. docs/bundles.md defines that.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/digest.h"

namespace dwell::backend {

struct Bundle {
  static constexpr uint32_t kFormat = 1;
  static constexpr std::string_view kMagic =
      "\x89"
      "dwell\r\n";

  // The code of every kernel for one kind of GPU.
  struct Target {
    uint32_t architecture = 0;  // 90 for compute capability 9.0
    bool ptx = false;           // or else cubins
    std::map<Digest, std::string> kernels;

    // "sm_90", or for PTX "compute_90".
    [[nodiscard]] std::string name() const;
  };

  // Refuses anything but the whole of a bundle, as it was written.
  static Bundle decode(std::string_view bytes);
  [[nodiscard]] std::string encode() const;

  // "sm_75 sm_90 compute_90"
  [[nodiscard]] std::string target_names() const;
  [[nodiscard]] std::string compiler_name() const;

  std::string text;
  std::string inputs;
  std::string release;    // of dwell
  uint32_t compiler = 0;  // NVRTC's version, as 1000 * major + 10 * minor
  std::vector<Target> targets;
};

}  // namespace dwell::backend
