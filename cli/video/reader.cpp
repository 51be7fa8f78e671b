#include <algorithm>
#include <cmath>

#include "cli/errors.h"
#include "cli/text.h"
#include "cli/video/decoder.h"
#include "cli/video/module.h"
#include "cli/video/pixels.h"

namespace dwell::cli {
namespace {

// The EXIF orientation that does what the track's display matrix asks for.
int orientation_of(const AVStream& track) {
#if LIBAVFORMAT_VERSION_INT < AV_VERSION_INT(60, 15, 100)
  const uint8_t* data = av_stream_get_side_data(&track, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#else
  const AVPacketSideData* side = av_packet_side_data_get(track.codecpar->coded_side_data,
                                                         track.codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
  const uint8_t* data = side != nullptr ? side->data : nullptr;
#endif
  if (data == nullptr) return 1;
  const auto* matrix = reinterpret_cast<const int32_t*>(data);  // x' = [0] x + [3] y, and y' = [1] x + [4] y
  if (matrix[1] == 0 && matrix[3] == 0) return matrix[4] >= 0 ? (matrix[0] >= 0 ? 1 : 2) : (matrix[0] < 0 ? 3 : 4);
  if (matrix[0] == 0 && matrix[4] == 0) return matrix[1] > 0 ? (matrix[3] > 0 ? 5 : 6) : (matrix[3] < 0 ? 7 : 8);
  throw Error("it is to be shown turned by other than a right angle; pipe raw frames in from ffmpeg");
}

Ratio ratio_of(AVRational ratio) { return ratio.num > 0 && ratio.den > 0 ? Ratio{ratio.num, ratio.den} : Ratio{}; }

// Tells the frames that keep to the rate from those that do not, although their times are rounded to ticks.
class FrameClock {
 public:
  FrameClock(Ratio rate, AVRational tick) : period_(rate ? 1 / rate.value() : 0), tick_(av_q2d(tick)) {}

  // See Playback::interval.
  double interval(int64_t index, int64_t ticks) {
    const double expected = seconds_ + static_cast<double>(index - std::exchange(index_, index)) * period_;
    const double actual = ticks == AV_NOPTS_VALUE ? expected : static_cast<double>(ticks) * tick_;
    const bool started = std::exchange(started_, ticks != AV_NOPTS_VALUE);
    if (started && std::abs(actual - expected) < 0.99 * tick_) {
      seconds_ = expected;
      return 0;
    }
    const double since = actual - std::exchange(seconds_, actual);
    return started ? std::max(since, 0.0) : 0;
  }

 private:
  double period_;
  double tick_;
  bool started_ = false;
  int64_t index_ = 0;
  double seconds_ = 0;
};

class ClipReader final : public Reader {
 public:
  ClipReader(File file, const char* demuxer, std::string taken, const ReadOptions& options)
      : file_(std::move(file)),
        frames_(taken.empty() ? std::optional(count_frames(file_, demuxer)) : std::nullopt),
        palette_indices_(options.palette_indices),
        demuxer_(file_, demuxer, std::move(taken)),
        decoder_(demuxer_),
        orientation_(orientation_of(demuxer_.track())),
        rate_(ratio_of(demuxer_.rate())),
        clock_(rate_, demuxer_.track().time_base),
        picture_(decoder_.next()) {
    if (!picture_ || frames_ == 0)
      throw Error("the clip holds no frames; those that are kept in other files are never opened");
    first_ = describe(*picture_);
    bits_ = unscaled_bits(*picture_);
  }

  Shape shape() const override { return first_.shape; }
  Metadata metadata() const override { return first_.metadata; }
  std::optional<int64_t> frames() const override { return frames_; }

  std::vector<std::string> notes() const override {
    std::vector<std::string> notes = demuxer_.notes();
    if (bits_ != 0)
      notes.push_back(fmt::format("its samples have {} bits and keep their values, so they look dark as u16", bits_));
    return notes;
  }

  Place find(int64_t index) override {
    if (!failure_) failure_ = failure_of([&] { advance_to(index); });
    if (failure_) std::rethrow_exception(failure_);
    if (!picture_) return first_;
    Place place = describe(*picture_);
    if (!frames_ && place.shape != first_.shape) {
      throw Error("the frames change from {} to {}, which only a file's may", text_of(first_.shape),
                  text_of(place.shape));
    }
    place.position = index;
    place.metadata.playback.interval = clock_.interval(index, picture_->best_effort_timestamp);
    place.decoded = picture_;
    return place;
  }

  bool read(const Place& place, Frame& frame) override {
    if (!place.decoded) return false;
    Converter converter = take_converter();
    converter.read(*static_cast<const AVFrame*>(place.decoded.get()), orientation_, palette_indices_, frame);
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(converter));
    return true;
  }

  void interrupt() override { demuxer_.bytes().interrupt(); }

 private:
  void advance_to(int64_t index) {
    if (index < index_ && picture_) throw Error("a clip's frames can be read only in order");
    for (; index_ < index && picture_; ++index_) picture_ = decoder_.next();
    if (frames_ && (!picture_ || (index + 1 == *frames_ && decoder_.next()))) {
      throw Error("the clip is damaged: it lists {}, but decodes to {}", counted(*frames_, "frame"),
                  picture_ ? "more" : std::to_string(index_));
    }
  }

  Place describe(const AVFrame& picture) const {
    Place place{upright_shape(shape_of_picture(picture, palette_indices_), orientation_), 0, {}};
    place.metadata.alpha = place.shape.channels % 2 == 0;
    const AVRational stated = demuxer_.track().sample_aspect_ratio;
    const AVRational aspect = stated.num > 0 ? stated : picture.sample_aspect_ratio;
    place.metadata.playback = {rate_, ratio_of(orientation_ >= 5 ? av_inv_q(aspect) : aspect), picture.color_primaries,
                               picture.color_trc};
    return place;
  }

  Converter take_converter() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return {};
    Converter converter = std::move(idle_.back());
    idle_.pop_back();
    return converter;
  }

  File file_;
  std::optional<int64_t> frames_;
  bool palette_indices_;
  Demuxer demuxer_;
  Decoder decoder_;
  int orientation_;
  Ratio rate_;
  FrameClock clock_;
  std::shared_ptr<const AVFrame> picture_;  // frame `index_`, or null past the end
  int64_t index_ = 0;
  std::exception_ptr failure_;
  Place first_;  // without its picture
  int bits_ = 0;

  std::mutex mutex_;
  std::vector<Converter> idle_;
};

}  // namespace

std::unique_ptr<Reader> read_clip(File file, const char* demuxer, std::string taken, const ReadOptions& options) {
  return std::make_unique<ClipReader>(std::move(file), demuxer, std::move(taken), options);
}

}  // namespace dwell::cli
