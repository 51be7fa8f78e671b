#include "cli/formats/format.h"

#include <unistd.h>

#include <algorithm>

#include "cli/errors.h"
#include "cli/formats/foreign.h"
#include "cli/formats/orientation.h"
#include "cli/formats/raw.h"
#include "cli/formats/stack_reader.h"
#include "cli/formats/video.h"

namespace dwell::cli {
namespace {

constexpr std::array kFormats{&kPng, &kTiff,     &kNpy, &kRaw,       &kJpeg, &kBmp,
                              &kPnm, &kMatroska, &kMp4, &kQuickTime, &kAvi,  &kWebm};

const Format* format_by_content(const File& file) {
  const std::string start = file.read_text(32);
  file.seek(0);
  for (const Format* format : kFormats) {
    if (format->confirms != nullptr && !format->confirms(start)) continue;
    for (const std::string_view signature : format->signatures) {
      if (!signature.empty() && start.starts_with(signature)) return format;
    }
  }
  return nullptr;
}

// Also by the extensions of files that are read, but that dwell does not write.
const Format* input_format_by_extension(const std::string& path) {
  constexpr std::array<std::string_view, 10> kTiffs{".stk", ".lsm", ".svs", ".ndpi", ".qptiff",
                                                    ".bif", ".dng", ".btf", ".tf2",  ".tf8"};
  constexpr std::array<std::string_view, 3> kJpegs{".mpo", ".mjpg", ".mjpeg"};
  const std::string extension = extension_of(path);
  if (std::ranges::find(kTiffs, extension) != kTiffs.end()) return &kTiff;
  if (std::ranges::find(kJpegs, extension) != kJpegs.end()) return &kJpeg;
  if (std::ranges::count(kMatrix.extensions, extension) > 0 && !extension.empty()) return &kMatrix;
  return has_video_extension(path) ? &kVideo : format_by_extension(path);
}

Image open_stream_of_frames(File stream, const std::optional<RawLayout>& raw) {
  if (raw) return {&kRaw, read_raw_stream(std::move(stream), *raw)};
  std::unique_ptr<Reader> clip = isatty(stream.descriptor()) == 0 ? read_video_stream(std::move(stream)) : nullptr;
  if (!clip) throw UsageError("a pipe carries a video, or raw frames: give their shape with --raw WxH[xC]:TYPE");
  return {&kVideo, std::move(clip)};
}

Image open_pages(const ReadOptions& options) {
  const std::string& path = options.path;
  const std::optional<RawLayout>& raw = options.raw;
  File file = File::open_to_read(path);
  if (is_stream(path)) return open_stream_of_frames(std::move(file), raw);
  if (!file.size()) require_not_foreign(path);  // a folder
  if (file.size() == 0) throw Error("the file is empty");

  // Pixels can begin with any bytes, so with --raw it takes another format's extension to say that a file is not raw.
  const Format* named = input_format_by_extension(path);
  if (raw && (named == nullptr || named == &kRaw)) return {&kRaw, read_raw(std::move(file), *raw)};

  const Format* format = format_by_content(file);
  if (format == nullptr && named != &kRaw) {
    require_not_foreign(path);
    if (named == &kMatrix || named == &kVideo) format = named;
    if (is_video(file)) format = &kVideo;
  }
  try {
    if (format != nullptr) return {format, format->read(std::move(file), options)};
  } catch (const Error&) {
    require_not_foreign(path);  // a DICOM file may start as a TIFF does
    throw;
  }
  if (named == &kRaw) throw Error("a raw file has no header: give its shape with --raw WxH[xC]:TYPE");
  throw Error("not a {} file{}", kReadFormats,
              named == nullptr ? "; if it holds raw frames, give their shape with --raw WxH[xC]:TYPE" : "");
}

}  // namespace

const Format kCsv{"CSV", {".csv"}, {}, Holds::kRecords};
const Format kJsonLines{"JSON Lines", {".jsonl"}, {}, Holds::kRecords};

std::vector<std::string> Reader::notes() const {
  if (metadata().orientation == 1) return {};
  return {orientation_note(metadata().orientation)};
}

Frame Reader::read_first() {
  const Place place = find(0);
  Frame frame(place.shape);
  if (!read(place, frame)) throw Error("the stream ended before frame 0");
  return frame;
}

void require_room(int64_t file_bytes, int64_t least_bytes, const Shape& shape) {
  if (least_bytes <= file_bytes) return;
  throw Error("the file is cut short or damaged: {} bytes cannot hold an image of {}", file_bytes, text_of(shape));
}

void require_no_second_picture(const File& file, int64_t end, size_t signature_bytes) {
  std::vector<uint8_t> first(signature_bytes);
  std::vector<uint8_t> second(signature_bytes);
  file.read_exactly_at(0, first);
  file.read_at(end, second);
  if (first == second) {
    throw Error("the file holds several pictures in a row; decode it with ffmpeg, and pipe the raw frames in");
  }
}

const Format* format_by_extension(const std::string& path) {
  const std::string extension = extension_of(path);
  for (const Format* format : kFormats) {
    for (const std::string_view known : format->extensions) {
      if (!known.empty() && extension == known) return format;
    }
  }
  return nullptr;
}

const Format* table_format_by_extension(const std::string& path) {
  for (const Format* format : {&kCsv, &kJsonLines}) {
    if (extension_of(path) == format->extensions[0]) return format;
  }
  return nullptr;
}

bool looks_like_image(const std::string& path, const std::optional<RawLayout>& raw) {
  if (const Format* named = input_format_by_extension(path)) return named != &kVideo && named != &kMatrix;
  if (raw) return extension_of(path) == ".bin";
  try {
    return format_by_content(File::open_to_read(path)) != nullptr;
  } catch (const Error&) {
    return true;  // it may be one, so it is to be named
  }
}

bool looks_like_other_input(const std::string& path) {
  return has_video_extension(path) || failure_of([&] { require_not_foreign(path); });
}

Image open_image(const std::string& path, ReadOptions options) {
  options.path = path;
  Image image = open_pages(options);
  if (image.format == &kNpy) options.axes.clear();  // they have decided what its pages are
  return {image.format, read_stack(std::move(image.reader), options)};
}

}  // namespace dwell::cli
