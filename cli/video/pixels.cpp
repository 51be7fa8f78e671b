#include "cli/video/pixels.h"

#include <algorithm>

#include "cli/errors.h"

namespace dwell::cli {
namespace {

AVPixelFormat format_of(const AVFrame& picture) { return static_cast<AVPixelFormat>(picture.format); }
const AVPixFmtDescriptor& layout_of(const AVFrame& picture) { return *av_pix_fmt_desc_get(format_of(picture)); }
bool has_flag(const AVFrame& picture, uint64_t flag) { return (layout_of(picture).flags & flag) != 0; }

bool is_yuv(const AVFrame& picture) {
  return layout_of(picture).nb_components >= 3 && !has_flag(picture, AV_PIX_FMT_FLAG_RGB);
}

// Grey is never stretched, whatever range it names.
bool has_full_range(const AVFrame& picture) {
  return !is_yuv(picture) || picture.color_range == AVCOL_RANGE_JPEG ||
         std::string_view(layout_of(picture).name).starts_with("yuvj");
}

// Each entry is B, G, R and alpha.
std::span<const std::array<uint8_t, 4>> palette_of(const AVFrame& picture) {
  return {reinterpret_cast<const std::array<uint8_t, 4>*>(picture.data[1]), AVPALETTE_COUNT};
}

struct Rows {
  uint8_t* first;
  int64_t stride;
};

// `shape` is that of `from`.
void copy_upright(Rows from, const Shape& shape, int orientation, Rows to) {
  const int64_t pixel = shape.pixel_bytes();
  int64_t across = pixel;
  int64_t down = from.stride;
  if (orientation == 2 || orientation == 3 || orientation >= 7) {
    from.first += (shape.width - 1) * across;
    across = -across;
  }
  if (orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7) {
    from.first += (shape.height - 1) * down;
    down = -down;
  }
  if (orientation >= 5) std::swap(across, down);
  const Shape upright = upright_shape(shape, orientation);
  const int64_t run = across == pixel ? upright.width : 1;
  for (int64_t y = 0; y < upright.height; ++y) {
    for (int64_t x = 0; x < upright.width; x += run) {
      std::memcpy(to.first + y * to.stride + x * pixel, from.first + y * down + x * across, run * pixel);
    }
  }
}

Rows rows_of(const AVFrame& picture) { return {picture.data[0], picture.linesize[0]}; }

// swscale would stretch them to 16 bits.
void copy_unscaled(const AVFrame& from, int channels, AVFrame& to) {
  std::vector<uint16_t> line(from.width);
  for (int y = 0; y < from.height; ++y) {
    auto* row = reinterpret_cast<uint16_t*>(to.data[0] + int64_t{y} * to.linesize[0]);
    for (int c = 0; c < channels; ++c) {
      av_read_image_line(line.data(), const_cast<const uint8_t**>(from.data), from.linesize, &layout_of(from), 0, y, c,
                         from.width, 0);

      // Alpha is stretched after all, so that opaque stays opaque.
      const uint32_t white = c == 3 ? (1U << layout_of(from).comp[c].depth) - 1 : UINT16_MAX;
      for (int x = 0; x < from.width; ++x) row[x * channels + c] = line[x] * uint32_t{UINT16_MAX} / white;
    }
  }
}

void look_up_grey(const AVFrame& from, AVFrame& to) {
  for (int64_t y = 0; y < from.height; ++y) {
    const uint8_t* row = from.data[0] + y * from.linesize[0];
    std::transform(row, row + from.width, to.data[0] + y * to.linesize[0],
                   [palette = palette_of(from)](uint8_t index) { return palette[index][0]; });
  }
}

}  // namespace

AVPixelFormat packed_format(const Shape& shape) {
  constexpr std::array kBytes{AV_PIX_FMT_GRAY8, AV_PIX_FMT_YA8, AV_PIX_FMT_RGB24, AV_PIX_FMT_RGBA};
  constexpr std::array kWords{AV_PIX_FMT_GRAY16LE, AV_PIX_FMT_YA16LE, AV_PIX_FMT_RGB48LE, AV_PIX_FMT_RGBA64LE};
  if (shape.channels > 4 || (shape.type != Type::kU8 && shape.type != Type::kU16)) return AV_PIX_FMT_NONE;
  return (shape.type == Type::kU8 ? kBytes : kWords).at(shape.channels - 1);
}

Shape upright_shape(Shape shape, int orientation) {
  if (orientation >= 5) std::swap(shape.width, shape.height);
  return shape;
}

Shape shape_of_picture(const AVFrame& picture, bool palette_indices) {
  const AVPixFmtDescriptor& layout = layout_of(picture);
  const auto shape = [&](bool deep, int channels) {
    return checked_shape(deep ? Type::kU16 : Type::kU8, picture.width, picture.height, channels);
  };
  if (has_flag(picture, AV_PIX_FMT_FLAG_PAL)) {
    const auto is_grey = [](const auto& entry) { return entry[0] == entry[1] && entry[1] == entry[2]; };
    return shape(false, palette_indices || std::ranges::all_of(palette_of(picture), is_grey) ? 1 : 3);
  }
  const bool is_mosaic = has_flag(picture, AV_PIX_FMT_FLAG_BAYER);
  if (has_flag(picture, AV_PIX_FMT_FLAG_FLOAT) || (is_mosaic && has_flag(picture, AV_PIX_FMT_FLAG_BE)) ||
      sws_isSupportedInput(format_of(picture)) == 0) {
    throw Error("its pixels are {}, which dwell does not read; pipe raw frames in from ffmpeg", layout.name);
  }
  if (is_mosaic) return shape(av_get_bits_per_pixel(&layout) > 8, 1);
  return shape(layout.comp[0].depth > 8, layout.nb_components);
}

int unscaled_bits(const AVFrame& picture) {
  const int bits = layout_of(picture).comp[0].depth;
  return !is_yuv(picture) && bits > 8 && bits < 16 ? bits : 0;
}

Owned<AVFrame> new_picture(AVPixelFormat format, const Shape& shape) {
  Owned<AVFrame> picture = owned(av_frame_alloc());
  picture->format = format;
  picture->width = static_cast<int>(shape.width);
  picture->height = static_cast<int>(shape.height);
  check(av_frame_get_buffer(picture.get(), 0), fmt::format("no room for a frame of {}", text_of(shape)));
  return picture;
}

void Converter::read(const AVFrame& picture, int orientation, bool palette_indices, Frame& frame) {
  const Shape shape = upright_shape(frame.shape(), orientation);
  const bool has_palette = has_flag(picture, AV_PIX_FMT_FLAG_PAL);
  Owned<AVFrame> packed;
  if (format_of(picture) != packed_format(shape) && !has_flag(picture, AV_PIX_FMT_FLAG_BAYER) &&
      !(has_palette && palette_indices)) {
    packed = new_picture(packed_format(shape), shape);
    if (unscaled_bits(picture) != 0) {
      copy_unscaled(picture, shape.channels, *packed);
    } else if (has_palette && shape.channels == 1) {
      look_up_grey(picture, *packed);
    } else {
      convert(picture, *packed, SWS_BICUBIC);  // as the ffmpeg command does, to the bit
    }
  }
  copy_upright(rows_of(packed ? *packed : picture), shape, orientation, {frame.row(0), frame.shape().row_bytes()});
}

void Converter::write(const Frame& frame, AVFrame& picture) {
  const Shape& shape = frame.shape();
  const int orientation = frame.metadata.orientation;
  Owned<AVFrame> packed;
  if (format_of(picture) != packed_format(shape))
    packed = new_picture(packed_format(shape), upright_shape(shape, orientation));
  copy_upright({const_cast<uint8_t*>(frame.row(0)), shape.row_bytes()}, shape, orientation,
               rows_of(packed ? *packed : picture));
  if (packed) convert(*packed, picture, SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT);
}

void Converter::convert(const AVFrame& from, AVFrame& to, int flags) {
  const AVColorSpace matrix = is_yuv(to) ? to.colorspace : from.colorspace;
  const std::array<int, 6> settings{from.width, from.height, from.format, to.format, matrix, from.color_range};
  if (!scaler_ || settings != settings_) {
    constexpr std::array kMatrices{AVCOL_SPC_BT709,     AVCOL_SPC_UNSPECIFIED, AVCOL_SPC_RESERVED,
                                   AVCOL_SPC_FCC,       AVCOL_SPC_BT470BG,     AVCOL_SPC_SMPTE170M,
                                   AVCOL_SPC_SMPTE240M, AVCOL_SPC_BT2020_NCL,  AVCOL_SPC_RGB};
    if (is_yuv(from) && std::ranges::count(kMatrices, matrix) == 0) {
      throw Error("its colours are coded as {}, which FFmpeg's swscale does not convert", av_color_space_name(matrix));
    }
    scaler_.reset();
    Owned<SwsContext> scaler = owned(sws_alloc_context());
    const std::initializer_list<std::pair<const char*, int>> options{
        {"srcw", from.width}, {"srch", from.height}, {"src_format", from.format}, {"src_range", has_full_range(from)},
        {"dstw", to.width},   {"dsth", to.height},   {"dst_format", to.format},   {"dst_range", has_full_range(to)},
        {"sws_flags", flags}};
    for (const auto& [name, value] : options) av_opt_set_int(scaler.get(), name, value, 0);
    check(sws_init_context(scaler.get(), nullptr, nullptr),
          fmt::format("cannot convert {} to {}", layout_of(from).name, layout_of(to).name));
    constexpr int kOne = 1 << 16;
    const int* weights = sws_getCoefficients(matrix);
    sws_setColorspaceDetails(scaler.get(), weights, has_full_range(from) ? 1 : 0, weights, has_full_range(to) ? 1 : 0,
                             0, kOne, kOne);
    scaler_ = std::move(scaler);
    settings_ = settings;
  }
  check(sws_scale(scaler_.get(), from.data, from.linesize, 0, from.height, to.data, to.linesize),
        "cannot convert a frame");
}

}  // namespace dwell::cli
