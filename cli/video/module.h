#pragma once

#include "cli/formats/video_module.h"

namespace dwell::cli {

std::unique_ptr<Reader> read_clip(File file, const char* demuxer, std::string taken, const ReadOptions& options);
std::unique_ptr<Writer> write_clip(const File& file, const char* muxer);

}  // namespace dwell::cli
