#include "cli/video/demuxer.h"

#include <algorithm>
#include <span>

#include "cli/errors.h"
#include "cli/video/promised_size.h"

namespace dwell::cli {
namespace {

bool is_moving_picture(const AVStream* track) {
  return track->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && (track->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0;
}

}  // namespace

void throw_damaged(std::string_view reason) { throw Error("the clip is cut short or damaged ({})", reason); }

Demuxer::Demuxer(const File& file, const char* name, std::string taken) : name_(name), bytes_(file, std::move(taken)) {
  const AVInputFormat* kind = av_find_input_format(name);
  if (kind == nullptr) throw Error("this FFmpeg was built without its '{}' demuxer", name);
  if (const std::optional<int64_t> size = bytes_.size()) {
    const int64_t promised = promised_size(file, name);
    if (promised > *size)
      throw_damaged(fmt::format("it has {} of the {} bytes that its header promises", *size, promised));
  }

  AVFormatContext* format = owned(avformat_alloc_context()).release();  // a failure to open frees it
  format->pb = bytes_.io();
  format->opaque = &complaint_;
  format->io_open = [](auto...) { return AVERROR(EPERM); };  // for a track that is kept in another file
  if (const int status = avformat_open_input(&format, "", kind, nullptr); status < 0) {
    const std::string said = complaint_.take();
    throw_damaged(said.empty() ? error_text(status) : said);
  }
  format_.reset(format);
  if (is("mov") && !bytes_.size() && format->nb_streams > 0) {
    const AVIndexEntry* first = avformat_index_get_entry(format->streams[0], 0);
    if (first != nullptr && first->pos < avio_tell(bytes_.io()) - kIoBufferBytes) {
      throw Error("this MP4 or MOV has its index at the end, so it cannot come through a pipe; give the file's name");
    }
  }
  complaint_.take();  // of metadata that it could do without
  if (const int status = avformat_find_stream_info(format, nullptr); status < 0) throw_damaged(error_text(status));

  const std::span tracks(format->streams, format->nb_streams);
  const auto first = std::ranges::find_if(tracks, is_moving_picture);
  if (first == tracks.end())
    throw Error("the file has no video track{}", tracks.empty() ? "" : ", only sound or other data");
  track_ = *first;
  for (AVStream* track : tracks) track->discard = track == track_ ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
}

AVRational Demuxer::rate() const {
  if (!is("matroska")) return av_guess_frame_rate(format_.get(), track_, nullptr);
  AVRational rate = track_->avg_frame_rate;
  const AVDictionaryEntry* tag = av_dict_get(track_->metadata, kRateTag, nullptr, 0);
  if (rate.num == 0 && tag != nullptr) av_parse_ratio_quiet(&rate, tag->value, INT32_MAX);
  return rate.num > 0 ? rate : av_guess_frame_rate(format_.get(), track_, nullptr);
}

std::vector<std::string> Demuxer::notes() const {
  const std::span tracks(format_->streams, format_->nb_streams);
  std::vector<std::string> notes;
  if (const auto count = std::ranges::count_if(tracks, is_moving_picture); count > 1) {
    notes.push_back(fmt::format("only the first of its {} video tracks is read", count));
  }
  if (std::ranges::any_of(tracks,
                          [](const AVStream* track) { return track->codecpar->codec_type == AVMEDIA_TYPE_AUDIO; })) {
    notes.emplace_back("its sound is not read, so the results have none");
  }
  return notes;
}

const AVPacket* Demuxer::next() {
  while (true) {
    av_packet_unref(packet_.get());
    const int status = av_read_frame(format_.get(), packet_.get());
    if (status < 0) {
      if (!bytes_.interrupted()) require_proper_end(status);
      return nullptr;
    }
    if (packet_->stream_index != track_->index) continue;
    end_ = packet_->pos + packet_->size;

    // NUT does not mark a short packet, but a whole file has an index after the last.
    const bool is_short = is("nut") && bytes_.io()->eof_reached != 0 && end_ >= avio_tell(bytes_.io());
    if (is_short || (packet_->flags & AV_PKT_FLAG_CORRUPT) != 0) {
      if (bytes_.interrupted()) return nullptr;
      throw_damaged("a frame is not whole");
    }
    ++packets_;
    if (packet_->size > 0) return packet_.get();
  }
}

void Demuxer::require_proper_end(int status) {
  if (const std::string said = complaint_.take(); !said.empty()) throw_damaged(said);
  if (status != AVERROR_EOF) throw_damaged(error_text(status));
  check(bytes_.io()->error, "cannot read it");

  const int64_t size = bytes_.size().value_or(avio_tell(bytes_.io()));
  if (is("yuv4mpegpipe") && packets_ > 0 && end_ < size) throw_damaged("a frame is not whole");
  if (is("mpegts") && size % 188 != 0 && size % 192 != 0) throw_damaged("a packet is not whole");
  if (is("mov") && packets_ > 0 && packets_ < avformat_index_get_entries_count(track_))
    throw_damaged("its index lists more frames");
}

}  // namespace dwell::cli
