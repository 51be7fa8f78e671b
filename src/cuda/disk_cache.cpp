#include "cuda/disk_cache.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <random>
#include <string_view>
#include <vector>

#include "base/digest.h"
#include "base/platform.h"
#include "base/platform/paths.h"
#include "base/platform/private_files.h"

namespace dwell::cuda {
namespace {

constexpr std::string_view kMagic = "dwell kernel\n";
constexpr std::string_view kExtension = ".kernel";
constexpr size_t kDigestLength = 16;
constexpr int kUsualCacheBytes = 256 << 20;

std::string digest(std::string_view bytes) { return fmt::format("{:016x}", Digest::of(bytes).low); }

// An entry, or an unfinished one, whose writer may have been killed. The folder can hold the user's own files too.
bool is_entry_name(std::string_view name) {
  if (name.find_first_not_of("0123456789abcdef") != kDigestLength) return false;
  name.remove_prefix(kDigestLength);
  return name == kExtension || (name.starts_with(kExtension) && name.ends_with(".tmp"));
}

// Many systems do not keep the time of the last read, so a use is recorded as a write.
void mark_used(const std::filesystem::path& path) {
  std::error_code ignored;
  std::filesystem::last_write_time(path, std::filesystem::file_time_type::clock::now(), ignored);
}

}  // namespace

DiskCache::DiskCache()
    : folder_(platform::cache_folder()),
      most_bytes_(platform::number_setting("DWELL_CACHE_BYTES", 0, INT32_MAX).value_or(kUsualCacheBytes)) {}

std::string DiskCache::path_of(const std::string& key) const {
  return fmt::format("{}/{}{}", *folder_, digest(key), kExtension);
}

std::optional<std::string> DiskCache::load(const std::string& key) const {
  if (!folder_) return std::nullopt;
  const std::filesystem::path path = platform::to_path(path_of(key));
  const std::string head = std::string(kMagic) + key;
  const std::optional<std::string> entry = platform::read_private_file(path, most_bytes_);
  if (!entry || entry->size() < head.size() + kDigestLength || !entry->starts_with(head)) return std::nullopt;
  std::string code = entry->substr(head.size() + kDigestLength);
  if (entry->compare(head.size(), kDigestLength, digest(code)) != 0) return std::nullopt;
  mark_used(path);
  return code;
}

void DiskCache::store(const std::string& key, const std::string& code) const {
  const std::string entry = fmt::format("{}{}{}{}", kMagic, key, digest(code), code);
  if (!folder_ || entry.size() > most_bytes_ || !platform::make_private_folder(*folder_)) return;
  const std::string path = path_of(key);
  std::random_device random;
  const std::filesystem::path unfinished =
      platform::to_path(fmt::format("{}.{:08x}{:08x}.tmp", path, random(), random()));
  const bool written = platform::write_private_file(unfinished, entry);
  std::error_code error;
  if (written) {
    mark_used(unfinished);  // by the same clock as a load
    std::filesystem::rename(unfinished, platform::to_path(path), error);
  }
  if (!written || error) std::filesystem::remove(unfinished, error);
  evict();
}

// Other processes may be doing the same, so any file can vanish at any moment.
void DiskCache::evict() const {
  namespace fs = std::filesystem;
  struct File {
    fs::file_time_type used;
    uintmax_t bytes;
    fs::path path;
  };
  std::vector<File> files;
  std::error_code error;
  for (fs::directory_iterator it(platform::to_path(*folder_), error), end; !error && it != end; it.increment(error)) {
    if (!is_entry_name(platform::to_text(it->path().filename()))) continue;
    std::error_code no_time;
    std::error_code no_size;
    File file{it->last_write_time(no_time), it->file_size(no_size), it->path()};
    if (!no_time && !no_size) files.push_back(std::move(file));
  }
  std::ranges::sort(files, std::greater(), &File::used);
  uintmax_t total = 0;
  for (const File& file : files) {
    total += file.bytes;
    if (total > most_bytes_) fs::remove(file.path, error);
  }
}

}  // namespace dwell::cuda
