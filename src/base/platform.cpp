// What is the same on every system. The rest is in platform/.
#include "base/platform.h"

#include <atomic>
#include <sstream>

#include "base/error.h"
#include "base/platform/paths.h"
#include "base/text.h"

namespace dwell::platform {

namespace fs = std::filesystem;

std::optional<int> number_setting(const char* name, int lowest, int highest) {
  const std::optional<std::string> text = setting(name);
  if (!text) return std::nullopt;
  const std::optional<int> number = parse_count(*text);
  if (number && *number >= lowest && *number <= highest) return number;
  fail(DWELL_ERROR_ARGUMENT, "{} is '{}', but must be a whole number from {} to {}", name, *text, lowest, highest);
}

std::optional<std::string> folder_setting(const char* name) {
  std::optional<std::string> folder = setting(name);
  return folder && is_absolute(*folder) ? folder : std::nullopt;
}

std::vector<std::string> folders_setting(const char* name) {
  std::vector<std::string> folders;
  std::istringstream list(setting(name).value_or(""));
  for (std::string folder; std::getline(list, folder, list_separator());) {
    std::erase(folder, '"');
    if (is_absolute(folder)) folders.push_back(folder);
  }
  return folders;
}

bool has_room_for(int64_t bytes) {
  constexpr int64_t kStep = 1 << 20;    // asking takes reading files, so small blocks are added up first
  constexpr int64_t kSpare = 16 << 20;  // for stacks and the like
  static std::atomic<int64_t> unchecked{0};
  if ((unchecked += std::min(bytes, kStep)) < kStep) return true;
  if (bytes > memory_left().value_or(INT64_MAX) - kSpare) return false;
  unchecked = 0;
  return true;
}

void commit(std::byte* start, int64_t bytes) {
  constexpr int64_t kPage = 4096;
  constexpr int64_t kLeast = 1 << 20;
  if (bytes < kLeast || bytes < memory_left().value_or(INT64_MAX) / 64) return;
  for (int64_t at = 0; at < bytes; at += kPage) start[at] = {};
}

std::optional<std::string> cache_folder() {
  if (std::optional<std::string> folder = setting("DWELL_CACHE_DIR")) return folder;
  const std::optional<std::string> caches = user_cache_folder();
  return caches ? std::optional(*caches + "/dwell") : std::nullopt;
}

bool make_private_folder(const std::string& path) {
  const fs::path folder = to_path(path);
  std::error_code error;
  if (fs::create_directories(folder, error)) fs::permissions(folder, fs::perms::owner_all, error);
  return !error;
}

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::canonical(path, error);
  return error ? path.lexically_normal() : real;
}

}  // namespace dwell::platform
