#include "cli/resume/stamp.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <algorithm>
#include <vector>

#include "cli/errors.h"
#include "cli/formats/file.h"

namespace dwell::cli {
namespace {

// The others make inode numbers up at each mount, or have no time of change that a program cannot set back.
bool tracks_changes(const File& file) {
  struct statfs system {};
  if (fstatfs(file.descriptor(), &system) != 0) throw_system_error();
  constexpr std::array<uint32_t, 5> kOthers{MSDOS_SUPER_MAGIC, EXFAT_SUPER_MAGIC, FUSE_SUPER_MAGIC, CIFS_SUPER_MAGIC,
                                            SMB2_SUPER_MAGIC};
  return std::ranges::find(kOthers, static_cast<uint32_t>(system.f_type)) == kOthers.end();
}

// All of a file up to 16 MiB, and that much of a larger one, spread evenly.
Digest with_content(Digest stamp, const File& file, int64_t size) {
  constexpr int64_t kBlockBytes = 256 << 10;
  constexpr int64_t kMostBlocks = 64;
  const int64_t step = std::max(kBlockBytes, (size - kBlockBytes) / (kMostBlocks - 1));
  std::vector<uint8_t> block(std::min(size, kBlockBytes));
  for (int64_t offset = 0; offset < size; offset += step) {
    stamp = stamp.with(std::span(block).first(file.read_at(offset, block)));
  }
  return stamp;
}

}  // namespace

// The file is opened, since only that makes an NFS client ask its server.
std::optional<Digest> stamp_of(const std::string& path) {
  try {
    const File file(open(path.c_str(), O_RDONLY | O_NONBLOCK));
    struct stat status {};
    if (fstat(file.descriptor(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    const Digest stamp = Digest().with(status.st_size).with(status.st_mtim.tv_sec);
    if (!tracks_changes(file)) return with_content(stamp, file, status.st_size);
    return stamp.with(status.st_mtim.tv_nsec)
        .with(status.st_ctim.tv_sec)
        .with(status.st_ctim.tv_nsec)
        .with(static_cast<int64_t>(status.st_ino));
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::optional<Digest> stamp_of(const Input& input) {
  std::optional<Digest> stamp = stamp_of(input.path);
  for (const std::string& sister : input.layout.sisters) {
    const std::optional<Digest> other = stamp_of(sister);
    stamp = stamp && other ? std::optional(stamp->with(*other)) : std::nullopt;
  }
  return stamp;
}

}  // namespace dwell::cli
