#include "cli/video/ffmpeg.h"

#include <array>
#include <cstdlib>
#include <utility>

#include "cli/errors.h"
#include "cli/text.h"

namespace dwell::cli {

std::string error_text(int status) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(status, text.data(), text.size());
  return text.data();
}

void check(int status, std::string_view what) {
  if (status < 0) throw Error("{}: {}", what, error_text(status));
}

int codec_threads() {
  constexpr int kMostThreads = 16;  // as FFmpeg has for itself
  const char* setting = std::getenv("DWELL_THREADS");
  return setting != nullptr ? std::clamp(parse_number<int>(setting).value_or(0), 0, kMostThreads) : 0;
}

const bool Complaint::kListening = (av_log_set_callback(on_log), true);

std::string Complaint::take() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(text_, "");
}

// Decoders also log errors that lose nothing, such as a webcam's odd markers. These two mean that pixels were made up.
void Complaint::on_log(void* object, int level, const char* format, va_list arguments) {
  const AVClass* kind = object != nullptr ? *static_cast<const AVClass**>(object) : nullptr;
  const std::string_view words = format;
  void* opaque = nullptr;
  if (kind == avformat_get_class() && level <= AV_LOG_ERROR) opaque = static_cast<AVFormatContext*>(object)->opaque;
  if (kind == avcodec_get_class() &&
      (words.starts_with("concealing") || words.find("CRC mismatch") != std::string_view::npos)) {
    opaque = static_cast<AVCodecContext*>(object)->opaque;
  }
  if (opaque == nullptr) return;
  std::array<char, 200> text{};
  std::vsnprintf(text.data(), text.size(), format, arguments);
  auto& complaint = *static_cast<Complaint*>(opaque);
  const std::scoped_lock lock(complaint.mutex_);
  if (complaint.text_.empty()) complaint.text_ = split(text.data(), '\n').front();
}

}  // namespace dwell::cli
