#pragma once

#include "cli/formats/format.h"
#include "cli/video/ffmpeg.h"

namespace dwell::cli {

struct Encoding {
  const AVCodec* encoder;
  AVPixelFormat format;
  std::string settings;  // the encoder's options, as NAME=VALUE,...
};

// The first that the container has, the options allow and that holds frames of this shape. Throws an Error if none
// does.
Encoding choose_encoding(const char* muxer, const Shape& shape, const WriteOptions& options);

}  // namespace dwell::cli
