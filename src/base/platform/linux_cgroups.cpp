#include <algorithm>
#include <charconv>
#include <fstream>
#include <string>
#include <string_view>

#include "base/platform/cgroups.h"

namespace dwell::platform {
namespace {

namespace fs = std::filesystem;

using Words = std::vector<std::string>;

// Version 1 writes "no limit" as a number near 2^63.
constexpr int64_t kNoLimit = int64_t{1} << 62;

// Each line's parts. The last of `most` keeps any further separators.
std::vector<Words> read_table(const fs::path& path, char separator = ' ', size_t most = SIZE_MAX) {
  std::vector<Words> table;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    Words& words = table.emplace_back(1);
    for (const char c : line)
      c == separator&& words.size() < most ? void(words.emplace_back()) : words.back().push_back(c);
  }
  return table;
}

// Nothing for "max" and -1, which mean that there is no limit.
std::optional<int64_t> as_amount(std::string_view word) {
  int64_t number = -1;
  std::from_chars(word.data(), word.data() + word.size(), number);
  return number >= 0 && number < kNoLimit ? std::optional(number) : std::nullopt;
}

std::optional<int64_t> read_amount(const fs::path& path, size_t column = 0) {
  const std::vector<Words> table = read_table(path);
  return !table.empty() && column < table[0].size() ? as_amount(table[0][column]) : std::nullopt;
}

std::optional<int64_t> statistic(const std::vector<Words>& table, std::string_view name) {
  const auto line = std::find_if(table.begin(), table.end(), [&](const Words& words) { return words[0] == name; });
  return line != table.end() ? as_amount(line->back()) : std::nullopt;
}

bool lists(const std::string& list, const std::string& word) {
  return ("," + list + ",").find("," + word + ",") != std::string::npos;
}

// mountinfo writes a space as \040.
fs::path unescaped(std::string text) {
  for (size_t at = text.find('\\'); at != std::string::npos && at + 4 <= text.size(); at = text.find('\\', at + 1)) {
    int code = 0;
    std::from_chars(text.data() + at + 1, text.data() + at + 4, code, 8);
    text.replace(at, 4, 1, static_cast<char>(code));
  }
  return text;
}

// The folders from the mount point down to `group`. A container often has only its own part of the tree mounted.
std::vector<fs::path> lineage(const fs::path& mount_point, const fs::path& mounted_group, const fs::path& group) {
  std::vector<fs::path> folders{mount_point};
  for (const fs::path& name : group.lexically_relative(mounted_group)) {
    if (name == "..") return {};
    if (name != ".") folders.push_back(folders.back() / name);
  }
  return folders;
}

}  // namespace

ControlGroups::ControlGroups(const fs::path& root) {
  const std::vector<Words> memberships = read_table(root / "proc/self/cgroup", ':', 3);  // id, controllers, group
  // id, parent, device, mounted group, mount point, ..., type, source, options
  for (const Words& mount : read_table(root / "proc/self/mountinfo")) {
    if (mount.size() < 10 || !mount[mount.size() - 3].starts_with("cgroup")) continue;
    const bool version_2 = mount[mount.size() - 3] == "cgroup2";
    for (const Words& member : memberships) {
      if (member.size() < 3) continue;
      const auto controls = [&](const char* name) {
        return version_2 ? member[1].empty() : lists(member[1], name) && lists(mount.back(), name);
      };
      for (const fs::path& group :
           lineage(root / unescaped(mount[4]).relative_path(), unescaped(mount[3]), member[2])) {
        if (controls("cpu")) read_cpu(group, version_2);
        if (controls("memory")) read_memory(group, version_2);
      }
    }
  }
}

void ControlGroups::read_cpu(const fs::path& group, bool version_2) {
  const std::optional<int64_t> quota = read_amount(group / (version_2 ? "cpu.max" : "cpu.cfs_quota_us"));
  if (!quota) return;
  const int64_t period =
      (version_2 ? read_amount(group / "cpu.max", 1) : read_amount(group / "cpu.cfs_period_us")).value_or(0);
  if (period > 0) cores_ = std::clamp<int64_t>((*quota + period - 1) / period, 1, cores_.value_or(INT32_MAX));
}

void ControlGroups::read_memory(const fs::path& group, bool version_2) {
  int64_t bytes = read_amount(group / (version_2 ? "memory.max" : "memory.limit_in_bytes")).value_or(kNoLimit);
  // This one also knows the groups above the mount point.
  if (!version_2)
    bytes =
        std::min(bytes, statistic(read_table(group / "memory.stat"), "hierarchical_memory_limit").value_or(kNoLimit));
  if (bytes < kNoLimit) memory_.push_back({group, version_2, bytes});
}

std::optional<int64_t> ControlGroups::memory() const {
  std::optional<int64_t> least;
  for (const MemoryLimit& limit : memory_) least = std::min(least.value_or(kNoLimit), limit.bytes);
  return least;
}

std::optional<int64_t> ControlGroups::memory_left() const {
  std::optional<int64_t> least;
  for (const auto& [group, version_2, bytes] : memory_) {
    int64_t used = read_amount(group / (version_2 ? "memory.current" : "memory.usage_in_bytes")).value_or(0);
    const std::vector<Words> statistics = read_table(group / "memory.stat");
    for (const std::string name : {"active_file", "inactive_file", "slab_reclaimable"})
      used -= statistic(statistics, version_2 ? name : "total_" + name).value_or(0);
    least = std::clamp<int64_t>(bytes - std::max<int64_t>(used, 0), 0, least.value_or(kNoLimit));
  }
  return least;
}

}  // namespace dwell::platform
