#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "cli/formats/format.h"
#include "cli/output/temporary.h"

namespace dwell::cli {

// Those that have new names in them.
using Folders = std::set<std::string>;

// Waits until the names are on the disk.
void sync_folders(const Folders& folders);

// A file that appears whole, at take_name(), or not at all. Its folder is made if need be. A stream ("-", a pipe
// or a device) is written as the frames come. Every failure is a FatalError that names the path.
class OutputFile {
 public:
  OutputFile(std::string path, const Format& format, WriteOptions options);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  // An image format takes frames, and a table the text of each frame.
  void write(const Frame& frame);
  void write(std::string_view text);

  // How many were written whole.
  int64_t frames() const { return frames_; }

  // Ends the file and waits until it is on the disk.
  void seal();

  // The same after write() or seal() has failed, for frames of one shape. It drops a frame that is not whole, and as
  // many more as it takes to make room for the file's end.
  void salvage();

  // After either of those. Adds to `folders` its own, and those that were made for it.
  void take_name(Folders& folders);

  // Empty for a stream.
  const std::string& target() const { return target_; }

  // Whether the target is still this file, and not that of another job.
  bool has_name() const;

 private:
  File open_temporary();
  void count_frame();
  void drop_frames(int64_t count);

  template <class Action>
  void naming_the_path(Action action) const;

  std::string path_;
  std::string target_;
  std::string old_folder_;  // the deepest of the target's that was there before
  std::optional<Temporary> temporary_;
  std::optional<File> file_;
  std::unique_ptr<Writer> writer_;
  uint64_t inode_ = 0;

  int64_t frames_ = 0;
  int64_t end_ = 0;          // of the last whole frame
  int64_t frame_bytes_ = 0;  // what that took
  int64_t flushed_ = 0;      // the bytes before it are on their way to the disk
};

}  // namespace dwell::cli
