#include "cli/video/muxer.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "cli/errors.h"

namespace dwell::cli {

Muxer::Muxer(const File& file, const char* name) : file_(file) {
  const auto on_write = [](void* self, auto* bytes, int count) -> int {
    return static_cast<Muxer*>(self)->put({bytes, static_cast<size_t>(count)});
  };
  const auto on_seek = [](void* self, int64_t offset, int whence) -> int64_t {
    auto& muxer = *static_cast<Muxer*>(self);
    return whence == AVSEEK_SIZE ? muxer.size_ : muxer.position_ = offset;
  };
  io_ = owned(avio_alloc_context(static_cast<uint8_t*>(av_malloc(kIoBufferBytes)), kIoBufferBytes, 1, this, nullptr,
                                 on_write, on_seek));
  AVFormatContext* format = nullptr;
  check(avformat_alloc_output_context2(&format, nullptr, name, nullptr), name);
  format_.reset(format);
  format->pb = io_.get();
  format->flags |= AVFMT_FLAG_BITEXACT;  // no random identifiers, so the same job gives the same file
}

void Muxer::begin(const AVCodecContext& encoder) {
  constexpr int64_t kHeadAndTailBytes = 32 << 10;
  AVStream* track = avformat_new_stream(format_.get(), nullptr);
  if (track == nullptr) throw std::bad_alloc();
  check(avcodec_parameters_from_context(track->codecpar, &encoder), "cannot describe the video");
  track->time_base = tick_ = encoder.time_base;
  track->avg_frame_rate = encoder.framerate;
  track->sample_aspect_ratio = encoder.sample_aspect_ratio;
  if (const AVRational rate = encoder.framerate; av_q2d(rate) >= 1000) {
    av_dict_set(&track->metadata, kRateTag, fmt::format("{}/{}", rate.num, rate.den).c_str(), 0);
  }

  // Apple's players know HEVC by this tag alone.
  constexpr uint32_t kAppleHevc = MKTAG('h', 'v', 'c', '1');
  if (av_codec_get_id(format_->oformat->codec_tag, kAppleHevc) == encoder.codec_id)
    track->codecpar->codec_tag = kAppleHevc;
  reserve(kHeadAndTailBytes);
  check_written(avformat_write_header(format_.get(), nullptr));
}

void Muxer::write(AVPacket& packet) {
  constexpr int64_t kIndexBytes = 128;  // more than any container spends on a frame
  reserve(packet.size + kIndexBytes);
  av_packet_rescale_ts(&packet, tick_, format_->streams[0]->time_base);
  check_written(av_write_frame(format_.get(), &packet));
  ++packets_;
}

void Muxer::end() {
  check_written(std::exchange(ended_, true) ? 0 : av_write_trailer(format_.get()));
  if (ftruncate(file_.descriptor(), size_) != 0) throw_system_error();
}

int Muxer::put(std::span<const uint8_t> bytes) {
  if (!failure_) {
    failure_ = failure_of([&] {
      file_.seek(position_);
      file_.write(bytes);
    });
  }
  position_ += std::ssize(bytes);
  size_ = std::max(size_, position_);
  return failure_ ? AVERROR(EIO) : static_cast<int>(bytes.size());
}

// A file system that cannot set room aside fails at the write instead.
void Muxer::reserve(int64_t bytes) {
  if (fallocate(file_.descriptor(), 0, reserved_, bytes) != 0 && (errno == ENOSPC || errno == EFBIG || errno == EDQUOT))
    throw_system_error();
  reserved_ += bytes;
}

void Muxer::check_written(int status) const {
  if (failure_) std::rethrow_exception(failure_);
  check(status, "FFmpeg cannot write the video");
}

}  // namespace dwell::cli
