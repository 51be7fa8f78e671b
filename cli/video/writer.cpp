#include <cmath>

#include "cli/errors.h"
#include "cli/video/codecs.h"
#include "cli/video/module.h"
#include "cli/video/muxer.h"
#include "cli/video/pixels.h"

namespace dwell::cli {
namespace {

constexpr std::string_view kCannotEncode = "FFmpeg cannot encode the video";

// Says how the samples stand for colours.
void set_colours(AVCodecContext& codec, const Playback& playback) {
  const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(codec.pix_fmt);
  const bool is_rgb = (layout.flags & AV_PIX_FMT_FLAG_RGB) != 0;
  const bool is_jpeg = codec.codec_id == AV_CODEC_ID_MJPEG;
  const bool is_yuv = layout.nb_components > 2 && !is_rgb;
  codec.color_range = is_yuv && !is_jpeg ? AVCOL_RANGE_MPEG : AVCOL_RANGE_JPEG;
  if (is_rgb) codec.colorspace = AVCOL_SPC_RGB;
  if (is_yuv) codec.colorspace = is_jpeg ? AVCOL_SPC_BT470BG : AVCOL_SPC_BT709;
  codec.color_primaries = static_cast<AVColorPrimaries>(playback.primaries);
  codec.color_trc = static_cast<AVColorTransferCharacteristic>(playback.transfer);
}

class ClipWriter final : public Writer {
 public:
  ClipWriter(const File& file, const char* muxer) : muxer_name_(muxer), muxer_(file, muxer) {}

  void set_options(const WriteOptions& options) override { options_ = options; }

  void write(const Frame& frame) override {
    const Metadata& metadata = frame.metadata;
    const Shape shape = upright_shape(frame.shape(), metadata.orientation);
    if (metadata.alpha && metadata.premultiplied) throw Error("a video has no premultiplied alpha; write TIFF");
    if (!codec_) open(shape, metadata.playback);
    if (shape != shape_)
      throw Error("a frame is {} when it is upright, but the video holds frames of {}", text_of(shape),
                  text_of(shape_));
    const Owned<AVFrame> picture = new_picture(codec_->pix_fmt, shape);
    picture->colorspace = codec_->colorspace;
    picture->color_range = codec_->color_range;
    picture->color_primaries = codec_->color_primaries;
    picture->color_trc = codec_->color_trc;
    picture->sample_aspect_ratio = codec_->sample_aspect_ratio;
    picture->pts = next_ticks(metadata.playback);
    converter_.write(frame, *picture);
    encode(picture.get());
  }

  void finish() override {
    if (!closed_) encode(nullptr);
    muxer_.end();
  }

  std::optional<int64_t> salvage() override {
    if (codec_ && !closed_) failure_of([&] { encode(nullptr); });  // what does not fit is lost
    return muxer_.packets();
  }

 private:
  AVRational rate_of(const Playback& playback) const {
    constexpr AVRational kUsualRate{25, 1};
    const Ratio given = options_.rate ? options_.rate : playback.rate;
    if (!given) return kUsualRate;
    AVRational rate{};
    av_reduce(&rate.num, &rate.den, given.over,
              given.under * (options_.rate ? 1 : std::min<int64_t>(options_.step, INT32_MAX)), 1 << 20);
    return rate.num > 0 ? rate : kUsualRate;
  }

  void open(const Shape& shape, const Playback& playback) {
    const Encoding encoding = choose_encoding(muxer_name_, shape, options_);
    Owned<AVCodecContext> codec = owned(avcodec_alloc_context3(encoding.encoder));
    codec->width = static_cast<int>(shape.width);
    codec->height = static_cast<int>(shape.height);
    codec->pix_fmt = encoding.format;
    codec->framerate = rate_of(playback);
    codec->sample_aspect_ratio = {playback.pixel_aspect.over, playback.pixel_aspect.under};
    codec->thread_count = codec_threads();
    if (muxer_.needs_global_header()) codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    set_colours(*codec, playback);

    // A frame is a whole number of ticks, which are fine enough for frames that come off the beat. AVI has only beats.
    constexpr int kLeastTicksPerSecond = 10'000;
    const int ticks_per_over = (kLeastTicksPerSecond - 1) / codec->framerate.num + 1;
    const bool has_ticks = muxer_name_ != std::string_view("avi");
    if (!has_ticks && av_q2d(codec->framerate) > 1000)
      throw Error("an AVI has at most 1000 frames a second; write .mkv, or give --fps");
    codec->time_base = has_ticks ? AVRational{1, codec->framerate.num * ticks_per_over} : av_inv_q(codec->framerate);
    frame_ticks_ = av_rescale_q(1, av_inv_q(codec->framerate), codec->time_base);

    AVDictionary* settings = nullptr;
    av_dict_parse_string(&settings, encoding.settings.c_str(), "=", ",", 0);
    const int status = avcodec_open2(codec.get(), encoding.encoder, &settings);
    av_dict_free(&settings);
    check(status, fmt::format("FFmpeg's {} does not take frames of {}", encoding.encoder->name, text_of(shape)));
    muxer_.begin(*codec);
    codec_ = std::move(codec);
    shape_ = shape;
  }

  int64_t next_ticks(const Playback& playback) {
    if (ticks_ >= 0)
      seconds_ += playback.interval > 0 && !options_.rate ? playback.interval : 1 / av_q2d(rate_of(playback));
    const double tick = av_q2d(codec_->time_base);
    if (seconds_ / tick > 0x1p53)
      throw Error("a frame's time is {:g} s, which a clip cannot hold; give --fps", seconds_);
    ticks_ = std::max<int64_t>(std::llround(seconds_ / tick), ticks_ + 1);
    if (frame_ticks_ == 1 && std::abs(static_cast<double>(ticks_) * tick - seconds_) > 1e-3) {
      throw Error("the frames come at uneven times, which this file cannot hold; write .mkv, or give --fps");
    }
    return ticks_;
  }

  // Null gets what the encoder has held back. No packet may follow one that was lost.
  void encode(const AVFrame* picture) {
    closed_ = true;
    check(avcodec_send_frame(codec_.get(), picture), kCannotEncode);
    const Owned<AVPacket> packet = owned(av_packet_alloc());
    int status = 0;
    while ((status = avcodec_receive_packet(codec_.get(), packet.get())) >= 0) {
      packet->duration = frame_ticks_;
      muxer_.write(*packet);
    }
    if (status == AVERROR_EOF) return;
    if (status != AVERROR(EAGAIN)) check(status, kCannotEncode);
    closed_ = false;
  }

  const char* muxer_name_;
  WriteOptions options_;
  Muxer muxer_;
  Owned<AVCodecContext> codec_;
  Converter converter_;
  Shape shape_;
  int64_t frame_ticks_ = 1;
  double seconds_ = 0;  // of the last frame, as are the ticks
  int64_t ticks_ = -1;
  bool closed_ = false;  // the encoder takes no more
};

}  // namespace

std::unique_ptr<Writer> write_clip(const File& file, const char* muxer) {
  return std::make_unique<ClipWriter>(file, muxer);
}

}  // namespace dwell::cli
