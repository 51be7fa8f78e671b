#include "cli/output/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>

#include "cli/errors.h"
#include "cli/output/paths.h"
#include "cli/output/signals.h"

namespace dwell::cli {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kMode = 0666;  // less the umask

std::string link_to(const File& file) { return fmt::format("/proc/self/fd/{}", file.descriptor()); }

// EINVAL: the file system has no such call.
bool synced(const File& file) { return fsync(file.descriptor()) == 0 || errno == EINVAL; }

}  // namespace

template <class Action>
void OutputFile::naming_the_path(Action action) const {
  try {
    action();
  } catch (const fs::filesystem_error& error) {
    throw_unwritable(path_, error.code().message());
  } catch (const std::exception& error) {
    throw_unwritable(path_, error.what());
  }
}

OutputFile::OutputFile(std::string path, const Format& format, WriteOptions options) : path_(std::move(path)) {
  naming_the_path([&] {
    if (is_stream(path_)) {
      file_.emplace(open_stream(path_));
      return;
    }
    target_ = resolved(path_);
    file_.emplace(open_temporary());
    if (!format.is_table()) writer_ = format.write(*file_);
    options.path = path_;
    if (writer_) writer_->set_options(options);
    end_ = lseek(file_->descriptor(), 0, SEEK_CUR);
  });
}

// Where the file system allows it the file has no name until it is whole, so even kill -9 leaves nothing.
File OutputFile::open_temporary() {
  require_replaceable(target_);
  const fs::path folder = fs::path(target_).parent_path();
  old_folder_ = nearest_existing(folder);
  if (old_folder_ != folder) fs::create_directories(folder);

  if (const int descriptor = open(folder.c_str(), O_TMPFILE | O_RDWR, kMode); descriptor >= 0) {
    File nameless(descriptor);
    if (access(link_to(nameless).c_str(), F_OK) == 0) return nameless;
  }
  return File(open(temporary_.emplace(target_).path(), O_CREAT | O_EXCL | O_RDWR, kMode));
}

void OutputFile::write(const Frame& frame) {
  naming_the_path([&] {
    if (!writer_) return write_stream(*file_, frame.bytes());
    for (int64_t z = 0; z < frame.shape().slices(); ++z) writer_->write(frame.slice(z));
  });
  count_frame();
}

void OutputFile::write(std::string_view text) {
  const std::span bytes(reinterpret_cast<const uint8_t*>(text.data()), text.size());
  naming_the_path([&] { target_.empty() ? write_stream(*file_, bytes) : file_->write(bytes); });
  count_frame();
}

// The disk works while the job does, so that little is left for seal() to wait for.
void OutputFile::count_frame() {
  constexpr int64_t kFlushBytes = 16 << 20;
  ++frames_;
  if (target_.empty()) return;
  const int64_t start = std::exchange(end_, lseek(file_->descriptor(), 0, SEEK_CUR));
  frame_bytes_ = end_ - start;
  if (end_ - flushed_ < kFlushBytes) return;
  sync_file_range(file_->descriptor(), flushed_, end_ - flushed_, SYNC_FILE_RANGE_WRITE);
  flushed_ = end_;
}

void OutputFile::seal() {
  if (target_.empty()) return;
  naming_the_path([&] {
    if (writer_) writer_->finish();
    if (struct stat old{}; stat(target_.c_str(), &old) == 0) fchmod(file_->descriptor(), old.st_mode & 0777);
    if (!synced(*file_)) throw_system_error();
  });
}

void OutputFile::salvage() {
  if (target_.empty()) return;
  std::optional<int64_t> kept;
  naming_the_path([&] { kept = writer_ ? writer_->salvage() : std::nullopt; });
  if (kept) {
    frames_ = *kept;
    if (frames_ > 0) seal();
    return;
  }

  // NFS finds a full disk only after it has taken the writes, and the file is then shorter than they were.
  synced(*file_);
  if (const int64_t lost = end_ - file_->size().value_or(0); lost > 0) {
    if (!writer_) throw_unwritable(path_, "the file system has lost some of it");
    drop_frames((lost - 1) / frame_bytes_ + 1);
  }
  for (int64_t step = 1; frames_ > 0; step = std::min(2 * step, frames_ / 64 + 1)) {
    try {
      naming_the_path([&] {
        if (ftruncate(file_->descriptor(), end_) != 0) throw_system_error();
        file_->seek(end_);
      });
      seal();
      return;
    } catch (const FatalError&) {
      if (!writer_) throw;
      drop_frames(step);
    }
  }
}

void OutputFile::drop_frames(int64_t count) {
  count = std::min(count, frames_);
  writer_->forget(count);
  frames_ -= count;
  end_ -= count * frame_bytes_;
}

void OutputFile::take_name(Folders& folders) {
  if (target_.empty()) return;
  naming_the_path([&] {
    if (!temporary_) {
      const char* name = temporary_.emplace(target_).path();
      if (linkat(AT_FDCWD, link_to(*file_).c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) != 0) throw_system_error();
    }
    if (struct stat own{}; fstat(file_->descriptor(), &own) == 0) inode_ = own.st_ino;
    file_->close();
    fs::rename(temporary_->path(), target_);
  });
  for (fs::path folder = target_; folder != old_folder_;) {
    folder = folder.parent_path();
    folders.insert(folder);
  }
}

bool OutputFile::has_name() const {
  struct stat named {};
  return stat(target_.c_str(), &named) == 0 && named.st_ino == inode_;
}

// One that may be written to but not read cannot be opened, and is left to the system.
void sync_folders(const Folders& folders) {
  for (const std::string& folder : folders) {
    const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY);
    if (descriptor < 0) continue;
    if (const File opened(descriptor); !synced(opened)) throw_unwritable(folder, std::strerror(errno));
  }
}

}  // namespace dwell::cli
