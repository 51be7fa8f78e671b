// FFmpeg's headers, owners for its objects, and its errors as exceptions.
#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
#include <libavutil/parseutils.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include <memory>
#include <mutex>
#include <new>
#include <string>
#include <string_view>

namespace dwell::cli {

struct Free {
  void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(SwsContext* scaler) const { sws_freeContext(scaler); }
  void operator()(AVFormatContext* format) const {
    format->iformat != nullptr ? avformat_close_input(&format) : avformat_free_context(format);
  }
  void operator()(AVIOContext* io) const {
    av_free(io->buffer);
    avio_context_free(&io);
  }
};

template <class Object>
using Owned = std::unique_ptr<Object, Free>;

template <class Object>
Owned<Object> owned(Object* object) {
  if (object == nullptr) throw std::bad_alloc();
  return Owned<Object>(object);
}

inline constexpr int kIoBufferBytes = 1 << 16;

// Matroska counts milliseconds, and FFmpeg gives it no rate of 1000 or more. This tag of the track has those.
inline constexpr const char* kRateTag = "FRAME_RATE";

std::string error_text(int status);

// Throws an Error that starts with `what` if `status` is one.
void check(int status, std::string_view what);

// DWELL_THREADS, or 0 for every core.
int codec_threads();

// FFmpeg tells of some damage only in its log, and goes on. A demuxer or a codec whose `opaque` points to one of these
// has such a message kept here. Nothing is printed.
class Complaint {
 public:
  // The first since the last call, or nothing.
  std::string take();

 private:
  static void on_log(void* object, int level, const char* format, va_list arguments);
  static const bool kListening;  // from when the module is loaded

  std::mutex mutex_;
  std::string text_;
};

}  // namespace dwell::cli
