// What nvcc has made of tests/images and the examples' kernels. It lies beside the tests' programs.
#pragma once

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

namespace dwell::test {

// Empty if the build had no nvcc.
inline std::string device_image(const std::string& name) {
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path() / "images";
  std::ostringstream bytes;
  bytes << std::ifstream(folder / name, std::ios::binary).rdbuf();
  return bytes.str();
}

}  // namespace dwell::test
