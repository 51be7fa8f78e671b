#pragma once

#include "cli/video/demuxer.h"

namespace dwell::cli {

// Watches for packets that may need pictures from before the clip's start, as when it was cut out of a longer one.
class Orphans {
 public:
  void see(const AVPacket& packet);
  bool any() const { return any_; }

 private:
  std::optional<int64_t> start_;  // the time of the first key frame
  bool any_ = false;
};

// The pictures of a clip, in the order in which they are shown.
class Decoder {
 public:
  // `demuxer` must outlive it.
  explicit Decoder(Demuxer& demuxer);

  // Null at the end. Throws where FFmpeg would make up pixels.
  Owned<AVFrame> next();

 private:
  void send_packet();

  Demuxer& demuxer_;
  Complaint complaint_;
  Owned<AVCodecContext> codec_;
  Orphans orphans_;
  bool started_ = false;    // a picture has come
  std::exception_ptr cut_;  // thrown after the pictures that came before it
};

// Goes through a whole file, and throws if it is cut short. It decodes only if packets may not be frames one for one.
int64_t count_frames(const File& file, const char* demuxer);

}  // namespace dwell::cli
