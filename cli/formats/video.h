// Video is read and written by a module (cli/video), which is loaded at first need. So a job on still images does not
// wait for FFmpeg's libraries to load, and the command runs where they are missing.
#pragma once

#include "cli/formats/format.h"

namespace dwell::cli {

// Any clip that is read. Its extensions are in has_video_extension().
extern const Format kVideo;

// Those that are written.
extern const Format kMatroska;
extern const Format kMp4;
extern const Format kQuickTime;
extern const Format kAvi;
extern const Format kWebm;

bool has_video_extension(const std::string& path);

// Whether a file starts as a container that dwell reads.
bool is_video(const File& file);

// Waits for the first frame. Null if the stream does not start as such a container.
std::unique_ptr<Reader> read_video_stream(File stream);

}  // namespace dwell::cli
