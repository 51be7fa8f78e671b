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

class StreamReader final : public Reader {
 public:
  StreamReader(File stream, const Shape& shape) : stream_(std::move(stream)), shape_(shape) { stream_.widen_pipe(); }

  Shape shape() const override { return shape_; }
  std::optional<int64_t> frames() const override { return std::nullopt; }

  bool read(const Place& place, Frame& frame) override {
    for (; frames_read_ <= place.position; ++frames_read_) {
      const size_t count = stream_.read_until(alarm_, frame.bytes());
      if (interrupted_ && read_backlog(frame.bytes().subspan(count))) continue;
      if (interrupted_ || count == 0) return false;
      if (count < frame.bytes().size()) {
        throw Error("the stream ended after {} and {}, but a frame of {} is {} bytes", counted(frames_read_, "frame"),
                    counted(count, "byte"), text_of(shape_), shape_.bytes());
      }
    }
    return true;
  }

  void interrupt() override {
    interrupted_ = true;
    eventfd_write(alarm_.descriptor(), 1);
  }

 private:
  // From what was waiting in the pipe at the first call, since the sender may go on. False if that is too little.
  bool read_backlog(std::span<uint8_t> bytes) {
    constexpr int kMostBytes = 1 << 20;  // what a pipe holds; a redirected file would give all its rest
    if (!backlog_) {
      int waiting = 0;
      ioctl(stream_.descriptor(), FIONREAD, &waiting);
      backlog_ = std::clamp(waiting, 0, kMostBytes);
    }
    if (bytes.size() > *backlog_) return false;
    *backlog_ -= bytes.size();
    return stream_.read(bytes) == bytes.size();
  }

  File stream_;
  File alarm_{eventfd(0, 0)};
  Shape shape_;
  int64_t frames_read_ = 0;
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

void PackedFrames::decode(Frame& frame) const {
  if (big_endian) swap_byte_order(frame);
  if (!boolean) return;
  for (uint8_t& sample : frame.bytes()) sample = sample != 0 ? 1 : 0;
}

std::unique_ptr<Reader> read_packed(File file, const PackedFrames& layout) {
  return std::make_unique<PackedReader>(std::move(file), layout);
}

std::unique_ptr<Reader> read_raw(File file, const Shape& shape) {
  const int64_t size = file.size().value_or(0);
  const int64_t frames = size / shape.bytes();
  if (const int64_t rest = size % shape.bytes(); rest != 0) {
    throw Error("the file is {} bytes, but a frame of {} is {} bytes: that makes {} and {} over; check --raw", size,
                text_of(shape), shape.bytes(), counted(frames, "frame"), counted(rest, "byte"));
  }
  return read_packed(std::move(file), {shape, frames});
}

std::unique_ptr<Reader> read_raw_stream(File stream, const Shape& shape) {
  return std::make_unique<StreamReader>(std::move(stream), shape);
}

}  // namespace dwell::cli
