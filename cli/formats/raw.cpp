#include "cli/formats/raw.h"

#include <sys/eventfd.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <atomic>

#include "cli/errors.h"
#include "cli/formats/samples.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

class PackedReader final : public Reader {
 public:
  PackedReader(File file, const PackedFrames& layout) : file_(std::move(file)), layout_(layout) {}

  Shape shape() const override { return layout_.shape; }
  std::optional<int64_t> frames() const override { return layout_.frames; }

  bool read(const Place& place, Frame& frame) override {
    const int64_t gaps = place.position / layout_.group * layout_.gap_bytes;
    file_.read_exactly_at(layout_.offset + gaps + place.position * layout_.shape.bytes(), frame.bytes());
    layout_.decode(frame);
    return true;
  }

 private:
  File file_;
  PackedFrames layout_;
};

// Reads padded rows a few at a time. `fill` takes bytes, and returns false if it cannot fill them.
template <class Fill>
bool read_rows(const RawLayout& layout, Frame& frame, Fill fill) {
  if (layout.padding == 0) return fill(frame.bytes());
  constexpr int64_t kBatchBytes = 1 << 20;
  const Shape& shape = layout.shape;
  const int64_t batch = std::clamp<int64_t>(kBatchBytes / layout.stride(), 1, shape.height);
  Frame padded(checked_shape(Type::kU8, layout.stride(), batch, 1));
  for (int64_t y = 0; y < shape.height; y += batch) {
    const int64_t rows = std::min(batch, shape.height - y);
    if (!fill(padded.bytes().first(rows * layout.stride()))) return false;
    for (int64_t i = 0; i < rows; ++i) std::memcpy(frame.row(y + i), padded.row(i), shape.row_bytes());
  }
  return true;
}

class RawReader final : public Reader {
 public:
  RawReader(File file, const RawLayout& layout, int64_t frames)
      : file_(std::move(file)), layout_(layout), frames_(frames) {}

  Shape shape() const override { return layout_.shape; }
  std::optional<int64_t> frames() const override { return frames_; }

  bool read(const Place& place, Frame& frame) override {
    int64_t offset = layout_.header + place.position * layout_.frame_bytes();
    return read_rows(layout_, frame, [&](std::span<uint8_t> bytes) {
      file_.read_exactly_at(offset, bytes);
      offset += std::ssize(bytes);
      return true;
    });
  }

 private:
  File file_;
  RawLayout layout_;
  int64_t frames_;
};

class StreamReader final : public Reader {
 public:
  StreamReader(File stream, const RawLayout& layout) : stream_(std::move(stream)), layout_(layout) {
    stream_.widen_pipe();
  }

  Shape shape() const override { return layout_.shape; }
  std::optional<int64_t> frames() const override { return std::nullopt; }

  bool read(const Place& place, Frame& frame) override {
    if (frames_read_ == 0 && !skip(layout_.header)) return false;
    for (; frames_read_ <= place.position; ++frames_read_) {
      taken_ = 0;
      if (read_rows(layout_, frame, [&](std::span<uint8_t> bytes) { return take(bytes); }) && skip(layout_.trailer))
        continue;
      if (interrupted_ || taken_ == 0) return false;
      throw Error("the stream ended after {} and {}, but a frame of {} is {} bytes", counted(frames_read_, "frame"),
                  counted(taken_, "byte"), text_of(layout_), layout_.frame_bytes());
    }
    return true;
  }

  void interrupt() override {
    interrupted_ = true;
    eventfd_write(alarm_.descriptor(), 1);
  }

 private:
  bool take(std::span<uint8_t> bytes) {
    const size_t count = stream_.read_until(alarm_, bytes);
    taken_ += count;
    return interrupted_ ? read_backlog(bytes.subspan(count)) : count == bytes.size();
  }

  bool skip(int64_t count) {
    std::vector<uint8_t> ignored(std::min<int64_t>(count, 1 << 16));
    for (; count > 0; count -= std::ssize(ignored)) {
      if (!take(std::span(ignored).first(std::min(count, std::ssize(ignored))))) return false;
    }
    return true;
  }

  // From what was waiting in the pipe at the first call, since the sender may go on. False if that is too little.
  bool read_backlog(std::span<uint8_t> bytes) {
    if (!backlog_) backlog_ = backlog_of(stream_);
    if (bytes.size() > *backlog_) return false;
    *backlog_ -= bytes.size();
    return stream_.read(bytes) == bytes.size();
  }

  File stream_;
  File alarm_{eventfd(0, 0)};
  RawLayout layout_;
  int64_t frames_read_ = 0;
  int64_t taken_ = 0;  // bytes of the current frame
  std::atomic<bool> interrupted_ = false;
  std::optional<size_t> backlog_;
};

class RawWriter final : public Writer {
 public:
  explicit RawWriter(const File& file) : file_(file) {}
  void write(const Frame& frame) override { file_.write(frame.bytes()); }

 private:
  const File& file_;
};

std::unique_ptr<Writer> write_raw(const File& file) { return std::make_unique<RawWriter>(file); }

}  // namespace

const Format kRaw{"raw", {".raw"}, {}, Holds::kEqualFrames, false, nullptr, write_raw};

size_t backlog_of(const File& stream) {
  constexpr int kMostBytes = 1 << 20;  // what a pipe holds; a redirected file would give all its rest
  int waiting = 0;
  ioctl(stream.descriptor(), FIONREAD, &waiting);
  return std::clamp(waiting, 0, kMostBytes);
}

void PackedFrames::decode(Frame& frame) const {
  if (big_endian) swap_byte_order(frame);
  if (!boolean) return;
  for (uint8_t& sample : frame.bytes()) sample = sample != 0 ? 1 : 0;
}

std::unique_ptr<Reader> read_packed(File file, const PackedFrames& layout) {
  return std::make_unique<PackedReader>(std::move(file), layout);
}

std::unique_ptr<Reader> read_raw(File file, const RawLayout& layout) {
  const int64_t size = file.size().value_or(0);
  if (size <= layout.header) throw Error("the file is {} bytes, so nothing follows its header; check --raw", size);
  const int64_t frames = (size - layout.header) / layout.frame_bytes();
  if (const int64_t rest = (size - layout.header) % layout.frame_bytes(); rest != 0) {
    throw Error("the file is {} bytes, but a frame of {} is {} bytes: that makes {} and {} over; check --raw", size,
                text_of(layout), layout.frame_bytes(), counted(frames, "frame"), counted(rest, "byte"));
  }
  return std::make_unique<RawReader>(std::move(file), layout, frames);
}

std::unique_ptr<Reader> read_raw_stream(File stream, const RawLayout& layout) {
  return std::make_unique<StreamReader>(std::move(stream), layout);
}

}  // namespace dwell::cli
