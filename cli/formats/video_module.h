#pragma once

#include "cli/formats/format.h"

namespace dwell::cli {

// What the video module exports, as `dwell_video_module`. Demuxers and muxers have FFmpeg's names.
struct VideoModule {
  // `taken` has been read from a stream already.
  std::unique_ptr<Reader> (*read)(File file, const char* demuxer, std::string taken, const ReadOptions& options);
  std::unique_ptr<Writer> (*write)(const File& file, const char* muxer);
  void (*require_fit)(const char* muxer, const Shape& shape, const WriteOptions& options);
};

}  // namespace dwell::cli
