#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>

namespace dwell {

// A test with a folder of its own.
class ScratchFolder : public testing::Test {
 protected:
  ~ScratchFolder() override { std::filesystem::remove_all(root_); }

  void write(const std::string& name, const std::string& text = "") const {
    std::filesystem::create_directories((root_ / name).parent_path());
    std::ofstream(root_ / name) << text;
  }

  const std::filesystem::path root_ =
      std::filesystem::canonical(std::filesystem::temp_directory_path()) / ("dwell-core-" + std::to_string(getpid()));
};

}  // namespace dwell
