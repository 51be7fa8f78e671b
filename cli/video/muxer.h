#pragma once

#include <exception>

#include "cli/formats/file.h"
#include "cli/video/ffmpeg.h"

namespace dwell::cli {

// Puts one video track into an open file. It keeps room for the file's end, so that a full disk leaves a clip that
// plays.
class Muxer {
 public:
  // `file` must outlive it.
  Muxer(const File& file, const char* name);

  bool needs_global_header() const { return (format_->oformat->flags & AVFMT_GLOBALHEADER) != 0; }

  // `encoder` is open.
  void begin(const AVCodecContext& encoder);

  // Its times are the encoder's.
  void write(AVPacket& packet);
  int64_t packets() const { return packets_; }

  // Does nothing the second time.
  void end();

 private:
  int put(std::span<const uint8_t> bytes);
  void reserve(int64_t bytes);
  void check_written(int status) const;

  const File& file_;
  Owned<AVIOContext> io_;
  Owned<AVFormatContext> format_;
  AVRational tick_{};
  std::exception_ptr failure_;  // of a write, which must not be thrown through FFmpeg
  int64_t position_ = 0;
  int64_t size_ = 0;
  int64_t reserved_ = 0;
  int64_t packets_ = 0;
  bool ended_ = false;
};

}  // namespace dwell::cli
