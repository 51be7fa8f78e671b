#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>

#include "base/platform/durable_files.h"
#include "base/platform/private_files.h"

namespace dwell::platform {
namespace {

using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

// Without O_NONBLOCK, a pipe in the file's place would wait for its other end.
Stream open_stream(const std::filesystem::path& path, int flags, const char* mode,
                   mode_t permissions = S_IRUSR | S_IWUSR) {
  const int descriptor = ::open(path.c_str(), flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, permissions);
  Stream stream(descriptor < 0 ? nullptr : fdopen(descriptor, mode), std::fclose);
  if (!stream && descriptor >= 0) close(descriptor);
  return stream;
}

// EINVAL: the file system has no such call.
bool sync_stream(const Stream& stream) { return fsync(fileno(stream.get())) == 0 || errno == EINVAL; }

std::error_code error_unless(bool succeeded) { return {succeeded ? 0 : errno, std::generic_category()}; }

}  // namespace

std::optional<std::string> read_private_file(const std::filesystem::path& path, uintmax_t most_bytes) {
  const Stream stream = open_stream(path, O_RDONLY, "r");
  struct stat about {};
  if (!stream || fstat(fileno(stream.get()), &about) != 0) return std::nullopt;
  const bool trusted = about.st_uid == geteuid() && (about.st_mode & (S_IWGRP | S_IWOTH)) == 0;
  if (!trusted || !S_ISREG(about.st_mode) || static_cast<uintmax_t>(about.st_size) > most_bytes) return std::nullopt;
  std::string bytes(about.st_size, '\0');
  if (std::fread(bytes.data(), 1, bytes.size(), stream.get()) != bytes.size()) return std::nullopt;
  return bytes;
}

bool write_private_file(const std::filesystem::path& path, std::string_view bytes) {
  Stream stream = open_stream(path, O_WRONLY | O_CREAT | O_EXCL, "w");
  return stream && std::fwrite(bytes.data(), 1, bytes.size(), stream.get()) == bytes.size() &&
         std::fclose(stream.release()) == 0;
}

std::error_code write_durably(const std::filesystem::path& path, std::string_view bytes) {
  Stream stream = open_stream(path, O_WRONLY | O_CREAT | O_EXCL, "w", DEFFILEMODE);
  return error_unless(stream && std::fwrite(bytes.data(), 1, bytes.size(), stream.get()) == bytes.size() &&
                      std::fflush(stream.get()) == 0 && sync_stream(stream) && std::fclose(stream.release()) == 0);
}

// A folder that may be written to but not read cannot be opened, and is left to the system.
std::error_code rename_durably(const std::filesystem::path& from, const std::filesystem::path& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) return error_unless(false);
  const Stream folder = open_stream(to.parent_path() / ".", O_RDONLY | O_DIRECTORY, "r");
  return error_unless(!folder || sync_stream(folder));
}

}  // namespace dwell::platform
