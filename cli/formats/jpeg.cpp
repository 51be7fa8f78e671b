// jpeglib.h needs FILE and size_t to be declared ahead of it, and jerror.h needs its settings.
#include <cstdio>

// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include <unistd.h>

#include "cli/errors.h"
#include "cli/formats/format.h"
#include "cli/formats/jpeg_writer.h"
#include "cli/formats/motion_jpeg.h"
#include "cli/formats/orientation.h"

namespace dwell::cli {
namespace {

// Owns libjpeg's state for one image. Its handlers throw where others would longjmp: all that it allocates is in
// its own pools.
class JpegDecoder {
 public:
  explicit JpegDecoder(const File& file) {
    File copy(dup(file.descriptor()));
    stream_.reset(fdopen(copy.descriptor(), "rb"));
    if (!stream_) throw_system_error();
    copy.release();
    jpeg.err = jpeg_std_error(&errors_);
    errors_.error_exit = on_fault;
    errors_.emit_message = on_message;
    jpeg_create_decompress(&jpeg);
    progress_.progress_monitor = on_progress;
    jpeg.progress = &progress_;
    jpeg_stdio_src(&jpeg, stream_.get());
  }
  JpegDecoder(const JpegDecoder&) = delete;
  JpegDecoder& operator=(const JpegDecoder&) = delete;
  ~JpegDecoder() { jpeg_destroy_decompress(&jpeg); }

  // Of the next byte that libjpeg would take.
  int64_t position() const { return std::ftell(stream_.get()) - static_cast<int64_t>(jpeg.src->bytes_in_buffer); }

  jpeg_decompress_struct jpeg{};

 private:
  [[noreturn]] static void on_fault(j_common_ptr common) {
    if (common->err->msg_code == JWRN_JPEG_EOF) throw Error("the file is cut short");
    std::array<char, JMSG_LENGTH_MAX> message{};
    common->err->format_message(common, message.data());
    throw Error("cannot decode the JPEG: {}", message.data());
  }

  // After most of its warnings libjpeg makes up the missing pixels. These few are habits of cameras, and lose nothing.
  static void on_message(j_common_ptr common, int level) {
    const int code = common->err->msg_code;
    const bool harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL;
    if (level < 0 && !harmless) on_fault(common);
  }

  // A scan can take a few bytes and a pass over the whole image. Encoders write about ten.
  static void on_progress(j_common_ptr common) {
    constexpr int kMostScans = 256;
    if (reinterpret_cast<j_decompress_ptr>(common)->input_scan_number > kMostScans) {
      throw Error("the JPEG has over {} scans", kMostScans);
    }
  }

  std::unique_ptr<FILE, int (*)(FILE*)> stream_{nullptr, std::fclose};
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{};
};

class JpegReader final : public Reader {
 public:
  explicit JpegReader(File file) : file_(std::move(file)), decoder_(file_) {
    constexpr unsigned kWholeMarker = 0xFFFF;
    jpeg_decompress_struct& jpeg = decoder_.jpeg;
    for (const int metadata : {JPEG_APP0 + 1, JPEG_APP0 + 2}) jpeg_save_markers(&jpeg, metadata, kWholeMarker);
    jpeg_read_header(&jpeg, TRUE);
    if (jpeg.out_color_space != JCS_GRAYSCALE && jpeg.out_color_space != JCS_RGB) {
      throw Error("the JPEG is {}; save it as grey or RGB",
                  jpeg.out_color_space == JCS_CMYK ? "CMYK" : "in an unknown colour space");
    }
    shape_ = checked_shape(Type::kU8, jpeg.image_width, jpeg.image_height, jpeg.num_components);

    // Huffman coding takes at least a bit for each block.
    int64_t blocks = 0;
    for (const jpeg_component_info& component : std::span(jpeg.comp_info, jpeg.num_components)) {
      blocks += int64_t{component.width_in_blocks} * component.height_in_blocks;
    }
    require_room(file_.size().value_or(0), blocks / 8, shape_);
    read_markers();
  }

  Shape shape() const override { return shape_; }
  Metadata metadata() const override { return {.orientation = orientation_.value_or(1)}; }
  std::optional<int64_t> frames() const override { return 1; }

  bool read(const Place& /*place*/, Frame& frame) override {
    jpeg_decompress_struct& jpeg = decoder_.jpeg;
    jpeg_start_decompress(&jpeg);
    while (jpeg.output_scanline < jpeg.output_height) {
      JSAMPROW row = frame.row(jpeg.output_scanline);
      jpeg_read_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_decompress(&jpeg);
    if (is_motion_jpeg(file_, decoder_.position(), shape_, attachments_)) {
      throw Error("the file is Motion JPEG; decode it with ffmpeg, and pipe the raw frames in");
    }
    return true;
  }

 private:
  void read_markers() {
    constexpr std::string_view kExif{"Exif\0\0", 6};
    constexpr std::string_view kMpf{"MPF\0", 4};
    constexpr int kNumberOfImagesTag = 0xB001;
    for (const auto* marker = decoder_.jpeg.marker_list; marker != nullptr; marker = marker->next) {
      const std::span<const uint8_t> bytes(marker->data, marker->data_length);
      const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
      if (text.starts_with(kExif) && !orientation_) orientation_ = exif_orientation(bytes.subspan(kExif.size()));
      int64_t listed = text.starts_with(kMpf) ? exif_number(bytes.subspan(kMpf.size()), kNumberOfImagesTag) : 0;

      // Android lists the photograph and its attachments in XMP.
      for (size_t at = 0; (at = text.find("Item:Mime", at)) != std::string_view::npos; ++at) ++listed;
      attachments_ = std::max(attachments_, listed - 1);
    }
  }

  File file_;
  JpegDecoder decoder_;
  Shape shape_;
  std::optional<int> orientation_;
  int64_t attachments_ = 0;
};

std::unique_ptr<Reader> read_jpeg(File file, const ReadOptions& /*options*/) {
  return std::make_unique<JpegReader>(std::move(file));
}

}  // namespace

const Format kJpeg{.name = "JPEG",
                   .extensions = {".jpg", ".jpeg", ".jpe", ".jfif"},
                   .signatures = {"\xFF\xD8\xFF"},
                   .read = read_jpeg,
                   .write = write_jpeg,
                   .require_fit = require_jpeg_fit,
                   .kept_as = &kPng};

}  // namespace dwell::cli
