#pragma once

#include <string>
#include <vector>

#include "cli/video/clip_bytes.h"

namespace dwell::cli {

[[noreturn]] void throw_damaged(std::string_view reason);

// The packets of a clip's video track, in order.
class Demuxer {
 public:
  // `file` must outlive it.
  Demuxer(const File& file, const char* name, std::string taken = "");

  const AVStream& track() const { return *track_; }
  bool is(std::string_view name) const { return name_ == name; }
  AVRational rate() const;

  // What else the file holds.
  std::vector<std::string> notes() const;

  ClipBytes& bytes() { return bytes_; }

  // Null at the end. Throws where the clip is cut short or damaged.
  const AVPacket* next();

 private:
  void require_proper_end(int status);

  std::string_view name_;
  ClipBytes bytes_;
  Complaint complaint_;
  Owned<AVFormatContext> format_;
  Owned<AVPacket> packet_ = owned(av_packet_alloc());
  AVStream* track_ = nullptr;
  int64_t packets_ = 0;
  int64_t end_ = 0;  // of the last packet
};

}  // namespace dwell::cli
