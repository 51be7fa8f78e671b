#include "cli/video/module.h"

#include "cli/video/codecs.h"

using namespace dwell::cli;

// NOLINTNEXTLINE(readability-identifier-naming): a C name
extern "C" [[gnu::visibility("default")]] const VideoModule dwell_video_module{
    read_clip, write_clip,
    [](const char* muxer, const auto& shape, const WriteOptions& options) { choose_encoding(muxer, shape, options); }};
