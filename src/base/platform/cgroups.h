// The limits that Linux's control groups, version 1 or 2, put on this process: a container's, a service's or a job's.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

namespace dwell::platform {

class ControlGroups {
 public:
  // `root` holds proc and sys. Each limit is the tightest of the process's own group and those above it.
  explicit ControlGroups(const std::filesystem::path& root = "/");

  // The CPU quota, rounded up.
  [[nodiscard]] std::optional<int> cores() const { return cores_; }

  [[nodiscard]] std::optional<int64_t> memory() const;

  // What can be added now. Cached files do not count as used, since the system drops them first.
  [[nodiscard]] std::optional<int64_t> memory_left() const;

 private:
  struct MemoryLimit {
    std::filesystem::path group;
    bool version_2;
    int64_t bytes;
  };

  void read_cpu(const std::filesystem::path& group, bool version_2);
  void read_memory(const std::filesystem::path& group, bool version_2);

  std::optional<int> cores_;
  std::vector<MemoryLimit> memory_;
};

}  // namespace dwell::platform
