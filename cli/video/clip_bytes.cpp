#include "cli/video/clip_bytes.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "cli/formats/raw.h"

namespace dwell::cli {

// A redirected standard input has been read from, so it counts as a pipe.
ClipBytes::ClipBytes(const File& file, std::string taken)
    : file_(file), taken_(std::move(taken)), size_(taken_.empty() ? file.size() : std::nullopt) {
  const auto on_read = [](void* self, uint8_t* bytes, int count) {
    return static_cast<ClipBytes*>(self)->read({bytes, static_cast<size_t>(count)});
  };
  const auto on_seek = [](void* self, int64_t offset, int whence) {
    return static_cast<ClipBytes*>(self)->seek(offset, whence);
  };
  io_ = owned(avio_alloc_context(static_cast<uint8_t*>(av_malloc(kIoBufferBytes)), kIoBufferBytes, 0, this, on_read,
                                 nullptr, size_ ? +on_seek : nullptr));
  if (!size_) file_.widen_pipe();
}

void ClipBytes::interrupt() {
  if (size_) return;
  interrupted_ = true;
  eventfd_write(alarm_.descriptor(), 1);
}

int ClipBytes::read(std::span<uint8_t> bytes) {
  ssize_t count = 0;
  do {
    count = size_ ? pread(file_.descriptor(), bytes.data(), bytes.size(), position_) : read_pipe(bytes);
  } while (count < 0 && errno == EINTR);
  if (count <= 0) return count == 0 ? AVERROR_EOF : AVERROR(errno);
  position_ += count;
  return static_cast<int>(count);
}

// It gives what there is, and does not wait for more: that would hold a live frame back.
ssize_t ClipBytes::read_pipe(std::span<uint8_t> bytes) {
  if (position_ < std::ssize(taken_))
    return taken_.copy(reinterpret_cast<char*>(bytes.data()), bytes.size(), position_);
  std::array<pollfd, 2> watched{{{alarm_.descriptor(), POLLIN, 0}, {file_.descriptor(), POLLIN, 0}}};
  if (poll(watched.data(), watched.size(), -1) < 0) return -1;
  if (!interrupted_) return ::read(file_.descriptor(), bytes.data(), bytes.size());
  if (!backlog_) backlog_ = backlog_of(file_);
  const ssize_t count = ::read(file_.descriptor(), bytes.data(), std::min(bytes.size(), *backlog_));
  if (count > 0) *backlog_ -= count;
  return count;
}

int64_t ClipBytes::seek(int64_t offset, int whence) {
  if (whence == AVSEEK_SIZE) return size_.value_or(0);
  return whence == SEEK_SET && offset >= 0 ? position_ = offset : AVERROR(EINVAL);
}

}  // namespace dwell::cli
