#include "cli/video/codecs.h"

#include <algorithm>

#include "cli/errors.h"
#include "cli/text.h"
#include "cli/video/pixels.h"

namespace dwell::cli {
namespace {

// Its lists are separated by spaces.
struct Codec {
  std::string_view names;  // for --codec; messages give the first
  const char* encoder;
  std::string_view muxers;
  std::string_view formats;   // in order of preference
  std::string_view settings;  // if it loses detail, {0} stands for a number from `worst` to `best`
  int worst = 0;
  int best = 0;
  int least_side = 1;

  bool is_lossless() const { return worst == best; }
  std::string_view name() const { return split(names, ' ').front(); }
};

constexpr std::string_view kFfv1Formats = "gray gray16le ya8 bgr0 bgra gbrp16le gbrap16le";

constexpr auto kCodecs = std::to_array<Codec>({
    // Version 3 has checksums, and slices for threads, which a thin frame has no room for.
    {"ffv1", "ffv1", "matroska avi", kFfv1Formats, "level=3,slicecrc=1,g=1", 0, 0, 16},
    {"ffv1", "ffv1", "matroska avi", kFfv1Formats, "level=1,g=1"},
    {"h264rgb libx264rgb", "libx264rgb", "matroska mp4 mov", "rgb24", "qp=0,preset=veryfast"},
    {"png", "png", "matroska mp4 mov avi", "gray gray16be ya8 ya16be rgb24 rgba rgb48be rgba64be",
     "pred=up,compression_level=1"},
    {"vp9rgb", "libvpx-vp9", "matroska webm", "gbrp", "lossless=1,cpu-used=4,row-mt=1"},
    {"raw rawvideo", "rawvideo", "avi", "gray bgr24", ""},
    {"h264 libx264", "libx264", "matroska mp4 mov avi", "yuv420p yuv444p yuv420p10le yuv444p10le", "crf={0}", 51, 10},
    {"hevc h265 libx265", "libx265", "matroska mp4 mov", "yuv420p yuv444p yuv420p10le yuv444p10le",
     "crf={0},x265-params=log-level=none", 51, 10, 16},
    {"vp9 libvpx-vp9", "libvpx-vp9", "matroska mp4 webm", "yuv420p yuv444p yuv420p10le yuv444p10le",
     "crf={0},b=0,cpu-used=4,row-mt=1", 63, 10},
    {"mjpeg", "mjpeg", "matroska mp4 mov avi", "yuvj420p yuvj444p", "qmin={0},qmax={0}", 15, 1},
    {"prores prores_ks", "prores_ks", "matroska mov", "yuv422p10le yuv444p10le yuva444p10le", "qscale={0}", 20, 1},
});

bool lists(std::string_view list, std::string_view word) { return std::ranges::count(split(list, ' '), word) > 0; }

// Whether the format keeps the samples, or for a codec that loses detail, their channels and more than 8 bits of
// colour.
bool holds(const Codec& codec, AVPixelFormat format, const Shape& shape) {
  const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(format);
  const int bits = 8 * sample_of(shape).bytes;
  if (std::min(shape.width, shape.height) < codec.least_side) return false;
  const bool widens = shape.channels == 1 && format == AV_PIX_FMT_GBRP;  // WebM has no grey
  if (codec.is_lossless()) return (layout.nb_components == shape.channels || widens) && layout.comp[0].depth == bits;
  const bool is_halved = layout.log2_chroma_w > 0;
  return layout.nb_components % 2 == shape.channels % 2 &&
         (bits == 8 || (layout.comp[0].depth > 8 && shape.channels > 2)) &&
         (!is_halved || (shape.width % 2 == 0 && shape.height % 2 == 0));
}

std::string names_for(std::string_view muxer) {
  std::string names;
  for (const Codec& codec : kCodecs) {
    if (lists(codec.muxers, muxer) && !names.ends_with(codec.name()))
      names += fmt::format("{}{}", names.empty() ? "" : ", ", codec.name());
  }
  return names;
}

}  // namespace

Encoding choose_encoding(const char* muxer, const Shape& shape, const WriteOptions& options) {
  constexpr int kUsualQuality = 80;
  const std::string wanted = lower_case(options.codec);
  const auto is_allowed = [&](const Codec& codec) {
    return lists(codec.muxers, muxer) &&
           (wanted.empty() ? codec.is_lossless() != options.quality.has_value() : lists(codec.names, wanted));
  };
  const auto* first = std::ranges::find_if(kCodecs, is_allowed);
  if (first == kCodecs.end())
    throw UsageError("--codec {}: the codecs for {} are {}", options.codec, muxer, names_for(muxer));
  if (packed_format(shape) == AV_PIX_FMT_NONE) {
    throw Error(
        "the result is {}, but a video holds only u8 and u16, in up to 4 channels: write TIFF or NPY, which keep every "
        "value, or for viewing add '| normalize(type=u8)'",
        text_of(shape));
  }

  const char* missing = nullptr;
  for (const Codec& codec : kCodecs) {
    // If the usual codec that loses detail does not do, a rare one is not taken in its place.
    if (!is_allowed(codec) || (!codec.is_lossless() && &codec != first)) continue;
    for (const std::string_view name : split(codec.formats, ' ')) {
      const AVPixelFormat format = av_get_pix_fmt(std::string(name).c_str());
      if (!holds(codec, format, shape)) continue;
      const int level = codec.worst + (codec.best - codec.worst) * options.quality.value_or(kUsualQuality) / 100;
      if (const AVCodec* encoder = avcodec_find_encoder_by_name(codec.encoder))
        return {encoder, format, fmt::format(fmt::runtime(codec.settings), level)};
      missing = codec.encoder;
    }
  }
  if (missing != nullptr) throw Error("this FFmpeg was built without the encoder {}", missing);
  throw Error(
      "the result is {}, which {} does not hold: write .mkv without --codec and --quality, which keeps every value, or "
      "for viewing add '| normalize(type=u8) | reorder(rgb)'",
      text_of(shape), first->name());
}

}  // namespace dwell::cli
