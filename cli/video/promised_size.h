#pragma once

#include <string_view>

#include "cli/formats/file.h"

namespace dwell::cli {

// The size that an AVI or a Matroska file says that it has, or 0. FFmpeg takes one that ends between frames for whole.
int64_t promised_size(const File& file, std::string_view demuxer);

}  // namespace dwell::cli
