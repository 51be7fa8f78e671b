#pragma once

#include <string>

#include "dwell.hpp"

namespace dwell::cli {

// By its extension, or else by its first bytes.
bool is_bundle(const std::string& path);

// A bundle's bytes, read once. Failures name the file.
class BundleFile {
 public:
  explicit BundleFile(std::string path);

  // For a key of dwell_bundle_info.
  std::string info(const char* key) const;

  dwell::Pipeline load(const Context& context) const;

  // What `dwell info` prints.
  std::string describe(bool json) const;

 private:
  std::string path_;
  std::string bytes_;
};

}  // namespace dwell::cli
