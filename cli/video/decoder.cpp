#include "cli/video/decoder.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <map>

#include "cli/errors.h"

namespace dwell::cli {
namespace {

// Not so where a field, a hidden picture or a repeat may have a packet to itself.
bool has_packet_for_each_frame(const Demuxer& demuxer) {
  const AVCodecParameters& codec = *demuxer.track().codecpar;
  const AVCodecDescriptor* kind = avcodec_descriptor_get(codec.codec_id);
  if (kind != nullptr && (kind->props & AV_CODEC_PROP_INTRA_ONLY) != 0) return true;
  if (codec.codec_id == AV_CODEC_ID_FFV1 || codec.codec_id == AV_CODEC_ID_PNG) return true;
  constexpr std::array kWithWholeFrames{AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_VP9, AV_CODEC_ID_AV1};
  return std::ranges::count(kWithWholeFrames, codec.codec_id) > 0 && (demuxer.is("mov") || demuxer.is("matroska")) &&
         codec.field_order <= AV_FIELD_PROGRESSIVE;
}

// Nothing if they may not be as many as the frames.
std::optional<int64_t> count_packets(Demuxer& demuxer) {
  if (!has_packet_for_each_frame(demuxer)) return std::nullopt;
  int64_t count = 0;
  Orphans orphans;
  while (const AVPacket* packet = demuxer.next()) {
    orphans.see(*packet);
    if (orphans.any()) return std::nullopt;
    if ((packet->flags & AV_PKT_FLAG_DISCARD) == 0) ++count;
  }
  return count;
}

int64_t count_afresh(const File& file, const char* name) {
  if (Demuxer demuxer(file, name); const std::optional<int64_t> packets = count_packets(demuxer)) return *packets;
  Demuxer demuxer(file, name);
  int64_t count = 0;
  for (Decoder decoder(demuxer); decoder.next();) ++count;
  return count;
}

}  // namespace

void Orphans::see(const AVPacket& packet) {
  if (!start_ && (packet.flags & AV_PKT_FLAG_KEY) != 0) start_ = packet.pts;
  any_ = any_ || !start_ || packet.pts < *start_;
}

Decoder::Decoder(Demuxer& demuxer) : demuxer_(demuxer) {
  const AVStream& track = demuxer.track();
  const AVCodec* kind = avcodec_find_decoder(track.codecpar->codec_id);
  if (kind == nullptr)
    throw Error("this FFmpeg has no decoder for the clip's codec ({})", avcodec_get_name(track.codecpar->codec_id));
  codec_ = owned(avcodec_alloc_context3(kind));
  check(avcodec_parameters_to_context(codec_.get(), track.codecpar), "cannot set up the decoder");
  codec_->opaque = &complaint_;
  codec_->pkt_timebase = track.time_base;
  codec_->thread_count = codec_threads();
  if (!demuxer.bytes().size()) codec_->thread_type = FF_THREAD_SLICE;  // a thread for each frame holds frames back

  // These go on after an error unless they are told not to. The MPEG codecs log that they conceal it, and if told to
  // stop they refuse cameras' malformed metadata or fail an assertion.
  constexpr std::array kSilent{AV_CODEC_ID_HEVC, AV_CODEC_ID_MJPEG, AV_CODEC_ID_PNG};
  codec_->err_recognition = AV_EF_CRCCHECK | (std::ranges::count(kSilent, kind->id) > 0 ? AV_EF_EXPLODE : 0);
  check(avcodec_open2(codec_.get(), kind, nullptr), fmt::format("cannot decode its {}", kind->name));
}

Owned<AVFrame> Decoder::next() {
  Owned<AVFrame> picture = owned(av_frame_alloc());
  int status = 0;
  while ((status = avcodec_receive_frame(codec_.get(), picture.get())) == AVERROR(EAGAIN)) send_packet();
  started_ = true;
  if (status == AVERROR_EOF && cut_) std::rethrow_exception(cut_);
  std::string fault = complaint_.take();
  if (status < 0 && status != AVERROR_EOF) fault = error_text(status);
  if (fault.empty() && (picture->decode_error_flags != 0 || (picture->flags & AV_FRAME_FLAG_CORRUPT) != 0))
    fault = "a frame has errors";
  if (!fault.empty() && !demuxer_.bytes().interrupted()) throw_damaged(fault);
  return fault.empty() && status >= 0 ? std::move(picture) : nullptr;
}

void Decoder::send_packet() {
  const AVPacket* packet = nullptr;
  cut_ = failure_of([&] { packet = demuxer_.next(); });
  if (packet != nullptr) orphans_.see(*packet);
  const int status = avcodec_send_packet(codec_.get(), packet);
  const bool is_excused = (orphans_.any() && !started_) || demuxer_.bytes().interrupted();
  if (status < 0 && !is_excused) throw_damaged(error_text(status));
}

// A job opens each file twice, to describe it and to read it.
int64_t count_frames(const File& file, const char* demuxer) {
  static std::mutex mutex;
  static std::map<std::array<int64_t, 5>, int64_t> counts;
  struct stat status {};
  if (fstat(file.descriptor(), &status) != 0) throw_system_error();
  const std::array<int64_t, 5> version{static_cast<int64_t>(status.st_dev), static_cast<int64_t>(status.st_ino),
                                       status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
  const std::scoped_lock lock(mutex);
  if (!counts.contains(version)) counts.emplace(version, count_afresh(file, demuxer));
  return counts[version];
}

}  // namespace dwell::cli
