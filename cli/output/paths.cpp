#include "cli/output/paths.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <clocale>
#include <cstring>
#include <cwchar>
#include <cwctype>

#include "cli/errors.h"
#include "cli/formats/file.h"
#include "cli/output/temporary.h"

namespace dwell::cli {
namespace {

namespace fs = std::filesystem;

// An empty hidden folder in which names can be tried. It goes with all that it holds.
class Sandbox {
 public:
  explicit Sandbox(const fs::path& parent) : name_(parent / "file") { fs::create_directory(path()); }
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox() {
    std::error_code ignored;
    fs::remove_all(path(), ignored);
  }

  fs::path path() const { return name_.path(); }

 private:
  Temporary name_;
};

bool name_one_entry(const fs::path& folder, const fs::path& first, const fs::path& second) {
  std::error_code error;
  try {
    const Sandbox sandbox(nearest_existing(folder));
    fs::create_directory(sandbox.path() / first);
    return fs::exists(sandbox.path() / second);
  } catch (const fs::filesystem_error&) {
    return fs::equivalent(folder / first, folder / second, error);  // nothing new can be made there
  }
}

void require_open_stream(const std::string& path) {
  if (path == "-") {
    if ((fcntl(STDOUT_FILENO, F_GETFL) & O_ACCMODE) == O_RDONLY) throw Error("it is closed, or only for reading");
  } else if (access(path.c_str(), W_OK) != 0) {
    throw_system_error();
  }
}

}  // namespace

std::string resolved(const std::string& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);
  fs::path real = fs::weakly_canonical(absolute, error);

  // The first pass follows no link after a missing folder, as in missing/../link.
  if (path.find("..") != std::string::npos) real = fs::weakly_canonical(real, error);
  return error || real.empty() ? absolute : real;
}

fs::path nearest_existing(fs::path path) {
  for (struct stat status{}; lstat(path.c_str(), &status) != 0 && path.has_relative_path();) path = path.parent_path();
  return path;
}

std::string folded(const std::string& path) {
  static const locale_t kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = uselocale(kUtf8);
  std::string text;
  for (size_t at = 0; at < path.size();) {
    std::mbstate_t state{};
    wchar_t letter = 0;
    std::array<char, MB_LEN_MAX> upper{};
    const auto length = static_cast<ssize_t>(std::mbrtowc(&letter, &path[at], path.size() - at, &state));
    if (length > 0) {
      text.append(upper.data(), std::wcrtomb(upper.data(), static_cast<wchar_t>(std::towupper(letter)), &state));
    } else {
      text += path[at];
    }
    at += std::max<ssize_t>(length, 1);
  }
  uselocale(before);
  return text;
}

bool name_one_file(const std::string& first, const std::string& second) {
  const fs::path other = second;
  auto other_name = other.begin();
  fs::path folder;
  for (const fs::path& name : fs::path(first)) {
    if (name != *other_name && !name_one_entry(folder, name, *other_name)) return false;
    folder /= name;
    ++other_name;
  }
  return true;
}

void throw_unwritable(const std::string& path, std::string_view reason) {
  throw FatalError("cannot write {}: {}", path == "-" ? "standard output" : path, reason);
}

void require_replaceable(const std::string& target) {
  struct statx file {};
  if (statx(AT_FDCWD, target.c_str(), 0, STATX_TYPE | STATX_UID, &file) != 0) {
    if (errno == ENOENT) return;
    throw_system_error();
  }
  if (S_ISDIR(file.stx_mode)) throw Error("{}", std::strerror(EISDIR));
  if (!S_ISREG(file.stx_mode)) throw Error("it leads to {}, a pipe or a device, where a file is to go", target);

  // A rename would get round the protection of a read-only file.
  if (access(target.c_str(), W_OK) != 0) throw_system_error();
  if ((file.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0) throw Error("it is a mount point; mount its folder instead");

  // In a folder such as /tmp, only an owner may replace a file.
  const uid_t user = geteuid();
  struct stat folder {};
  const bool guarded = user != 0 && user != file.stx_uid &&
                       stat(fs::path(target).parent_path().c_str(), &folder) == 0 && (folder.st_mode & S_ISVTX) != 0 &&
                       user != folder.st_uid;
  if (guarded || (file.stx_attributes & STATX_ATTR_APPEND) != 0) throw Error("{}", std::strerror(EPERM));
}

bool Preflight::Tried::add(const std::string& name) {
  const std::bitset<256> before = bytes;
  for (const char byte : name) bytes.set(static_cast<uint8_t>(byte));
  return std::exchange(longest, std::max(longest, name.size())) < name.size() || bytes != before;
}

void Preflight::require_writable(const std::string& path) {
  try {
    if (is_stream(path)) return require_open_stream(path);
    const fs::path target = resolved(path);
    require_replaceable(target);
    const fs::path folder = target.parent_path();
    if (!folders_[folder].add(target.filename())) return;

    // The missing folders and the file, under their own names.
    const fs::path existing = nearest_existing(folder);
    const Sandbox sandbox(existing);
    const fs::path trial = sandbox.path() / target.lexically_relative(existing);
    fs::create_directories(trial.parent_path());
    File(open(trial.c_str(), O_CREAT | O_WRONLY, S_IRUSR | S_IWUSR)).close();
  } catch (const fs::filesystem_error& error) {
    throw_unwritable(path, error.code().message());
  } catch (const Error& error) {
    throw_unwritable(path, error.what());
  }
}

}  // namespace dwell::cli
