#include "cli/formats/video.h"

#include <dlfcn.h>

#include <algorithm>
#include <filesystem>

#include "cli/errors.h"
#include "cli/formats/video_module.h"

namespace dwell::cli {
namespace {

using namespace std::string_view_literals;

constexpr size_t kContainerStartBytes = 400;

// Only these demuxers ever run, and each reads one file. So no playlist, pattern or address is followed.
const char* demuxer_for(std::string_view start) {
  const auto has = [&](size_t offset, std::string_view bytes) {
    return offset < start.size() && start.substr(offset).starts_with(bytes);
  };
  const auto has_any = [&](size_t offset, std::initializer_list<std::string_view> choices) {
    return std::ranges::any_of(choices, [&](std::string_view bytes) { return has(offset, bytes); });
  };
  const auto has_packets = [&](size_t offset, size_t bytes) {
    return has(offset, "G") && has(offset + bytes, "G") && has(offset + 2 * bytes, "G") &&
           start.find('\0') != std::string_view::npos;
  };
  if (has(4, "ftyp")) return has_any(8, {"hei", "mif1", "avif", "crx "}) ? nullptr : "mov";  // those are still images
  if (has(0, "\0"sv) && has_any(4, {"moov", "mdat", "wide", "free", "skip"})) return "mov";
  if (has(0, "\x1A\x45\xDF\xA3")) return "matroska";
  if (has(0, "RIFF") && has(8, "AVI ")) return "avi";
  if (has(0, "YUV4MPEG2 ")) return "yuv4mpegpipe";
  if (has(0, "nut/multimedia")) return "nut";
  if (has(0, "\x30\x26\xB2\x75\x8E\x66\xCF\x11")) return "asf";
  if (has(0, "FLV\x01")) return "flv";
  if (has(0, "\x06\x0E\x2B\x34\x02\x05\x01\x01")) return "mxf";
  if (has(0, "\0\0\x01\xBA"sv)) return "mpeg";
  if (has_packets(0, 188) || has_packets(4, 192)) return "mpegts";
  if (has(0, "\0\0\0\x01"sv) && has_any(4, {"\x27", "\x67"})) return "h264";
  return nullptr;
}

const char* demuxer_for(const File& file) {
  std::string start(kContainerStartBytes, '\0');
  start.resize(file.read_at(0, {reinterpret_cast<uint8_t*>(start.data()), start.size()}));
  return demuxer_for(start);
}

// It is never unloaded.
const VideoModule& video_module() {
  static const VideoModule* const kModule = [] {
    const std::filesystem::path path =
        std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib/dwell/video.so";
    if (!std::filesystem::exists(path)) {
      throw Error(
          "this dwell was built without FFmpeg, so it has no video ({} is missing); pipe raw frames from and to ffmpeg",
          path.string());
    }
    void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) throw Error("video needs FFmpeg's libraries; install the package ffmpeg ({})", dlerror());
    return static_cast<const VideoModule*>(dlsym(library, "dwell_video_module"));
  }();
  return *kModule;
}

std::unique_ptr<Reader> read_video(File file, const ReadOptions& options) {
  const char* demuxer = demuxer_for(file);
  if (demuxer == nullptr) throw Error("not a video in a container that dwell reads; playlists are never followed");
  return video_module().read(std::move(file), demuxer, "", options);
}

template <const char* const& kMuxer>
constexpr Format written_video(std::string_view name, std::string_view extension) {
  return {.name = name,
          .extensions = {extension},
          .signatures = {},
          .holds = Holds::kEqualFrames,
          .write = [](const File& file) { return video_module().write(file, kMuxer); },
          .require_fit = [](const Shape& shape,
                            const WriteOptions& options) { video_module().require_fit(kMuxer, shape, options); }};
}

constexpr const char* kMatroskaMuxer = "matroska";
constexpr const char* kMp4Muxer = "mp4";
constexpr const char* kQuickTimeMuxer = "mov";
constexpr const char* kAviMuxer = "avi";
constexpr const char* kWebmMuxer = "webm";

}  // namespace

const Format kVideo{.name = "video", .extensions = {}, .signatures = {}, .read = read_video, .kept_as = &kMatroska};
const Format kMatroska = written_video<kMatroskaMuxer>("Matroska", ".mkv");
const Format kMp4 = written_video<kMp4Muxer>("MP4", ".mp4");
const Format kQuickTime = written_video<kQuickTimeMuxer>("QuickTime", ".mov");
const Format kAvi = written_video<kAviMuxer>("AVI", ".avi");
const Format kWebm = written_video<kWebmMuxer>("WebM", ".webm");

bool has_video_extension(const std::string& path) {
  constexpr auto kExtensions = std::to_array<std::string_view>(
      {".mkv", ".mp4", ".mov",  ".avi", ".webm", ".m4v",  ".y4m",  ".nut",  ".wmv", ".flv",
       ".mxf", ".mpg", ".mpeg", ".ts",  ".mts",  ".m2ts", ".h264", ".m3u8", ".mpd", ".ffconcat"});
  return std::ranges::find(kExtensions, extension_of(path)) != kExtensions.end();
}

bool is_video(const File& file) { return demuxer_for(file) != nullptr; }

std::unique_ptr<Reader> read_video_stream(File stream) {
  std::string start = stream.read_text(kContainerStartBytes);
  const char* demuxer = demuxer_for(start);
  return demuxer != nullptr ? video_module().read(std::move(stream), demuxer, std::move(start), {}) : nullptr;
}

}  // namespace dwell::cli
