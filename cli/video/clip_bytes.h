#pragma once

#include <sys/eventfd.h>

#include <atomic>
#include <optional>
#include <string>

#include "cli/formats/file.h"
#include "cli/video/ffmpeg.h"

namespace dwell::cli {

// An open file or pipe as FFmpeg reads it. FFmpeg never gets a name, so it opens nothing itself.
class ClipBytes {
 public:
  // `file` must outlive it. `taken` has been read from a pipe already.
  ClipBytes(const File& file, std::string taken);

  AVIOContext* io() const { return io_.get(); }

  // Nothing for a pipe.
  std::optional<int64_t> size() const { return size_; }

  // Ends a pipe after what is waiting in it. For any thread.
  void interrupt();
  bool interrupted() const { return interrupted_; }

 private:
  int read(std::span<uint8_t> bytes);
  ssize_t read_pipe(std::span<uint8_t> bytes);
  int64_t seek(int64_t offset, int whence);

  const File& file_;
  std::string taken_;
  std::optional<int64_t> size_;
  int64_t position_ = 0;
  File alarm_{eventfd(0, 0)};
  std::atomic<bool> interrupted_ = false;
  std::optional<size_t> backlog_;
  Owned<AVIOContext> io_;
};

}  // namespace dwell::cli
