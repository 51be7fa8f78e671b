#include "cli/formats/tiff_cursor.h"

#include <array>
#include <cstdarg>
#include <cstdio>
#include <mutex>

#include "cli/errors.h"

namespace dwell::cli {
namespace {

// libtiff tells its reasons to one handler for the whole process.
thread_local std::array<char, 256> last_message{};
thread_local bool data_was_missing = false;

[[gnu::format(printf, 2, 0)]] void on_error(const char* /*module*/, const char* format, va_list arguments) {
  std::vsnprintf(last_message.data(), last_message.size(), format, arguments);
}

// Most warnings are about tags. Those of the fax and JPEG decoders are about pixels.
[[gnu::format(printf, 2, 0)]] void on_tiff_warning(const char* module, const char* format, va_list arguments) {
  const std::string_view name = module != nullptr ? module : "";
  const bool fax = name.starts_with("Fax") && name.find("Decode") != std::string_view::npos;
  const bool small_jpeg = std::string_view(format).starts_with("Improper JPEG strip/tile size");
  if (name != "JPEGLib" && !fax && !small_jpeg) return;
  on_error(module, format, arguments);
  if (std::string_view(last_message.data()).find("extraneous bytes") == std::string_view::npos) data_was_missing = true;
}

void set_handlers() {
  static std::once_flag once;
  std::call_once(once, [] {
    TIFFSetErrorHandler(on_error);
    TIFFSetWarningHandler(on_tiff_warning);
  });
}

}  // namespace

TiffCursor::TiffCursor(const TiffDirectory& directory)
    : file_(directory.file()),
      size_(directory.file_bytes()),
      table_offset_(directory.offset()),
      table_(directory.table_without_metadata()) {
  set_handlers();
  const auto on_write = [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; };
  const auto on_close = [](thandle_t) { return 0; };
  const auto on_size = [](thandle_t handle) { return static_cast<TiffCursor*>(handle)->size_; };

  // "m": no mapping. "h": the header alone, without the first directory.
  tiff_.reset(TIFFClientOpen("TIFF", "rmh", this, on_read, on_write, on_seek, on_close, on_size, nullptr, nullptr));
  if (!tiff_ || TIFFSetSubDirectory(get(), table_offset_) == 0) throw_damaged_tiff();
  table_.clear();
}

tmsize_t TiffCursor::on_read(thandle_t handle, void* bytes, tmsize_t most) {
  TiffCursor& self = *static_cast<TiffCursor*>(handle);
  if (const toff_t at = self.position_ - self.table_offset_;
      at < self.table_.size() && std::cmp_less_equal(most, self.table_.size() - at)) {
    std::copy_n(&self.table_[at], most, static_cast<uint8_t*>(bytes));
    self.position_ += most;
    return most;
  }
  try {
    const size_t count =
        self.file_.read_at(self.position_ + self.shift_, {static_cast<uint8_t*>(bytes), static_cast<size_t>(most)});
    self.position_ += count;
    return count;
  } catch (const Error&) {
    return -1;
  }
}

toff_t TiffCursor::on_seek(thandle_t handle, toff_t offset, int whence) {
  TiffCursor& self = *static_cast<TiffCursor*>(handle);
  if (whence == SEEK_SET) self.position_ = 0;
  if (whence == SEEK_END) self.position_ = self.size_;
  return self.position_ += offset;
}

bool tiff_data_was_missing() { return std::exchange(data_was_missing, false); }

void throw_damaged_tiff() {
  const std::string reason = last_message[0] != '\0' ? last_message.data() : "its directories do not fit its data";
  last_message[0] = '\0';
  throw Error("cannot decode the TIFF: {}", reason);
}

}  // namespace dwell::cli
