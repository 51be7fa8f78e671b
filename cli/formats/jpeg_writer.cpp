#include "cli/formats/jpeg_writer.h"

// jpeglib.h needs FILE and size_t to be declared ahead of it.
#include <cstdio>

// clang-format off
#include <jpeglib.h>
// clang-format on

#include "cli/errors.h"
#include "cli/formats/orientation.h"

namespace dwell::cli {
namespace {

// libjpeg's handlers throw where others would longjmp: all that it allocates is in its own pools.
class JpegWriter final : public Writer {
 public:
  explicit JpegWriter(const File& file) : file_(file) {
    jpeg_.err = jpeg_std_error(&errors_);
    errors_.error_exit = [](j_common_ptr common) {
      std::array<char, JMSG_LENGTH_MAX> message{};
      common->err->format_message(common, message.data());
      throw Error("cannot encode the JPEG: {}", message.data());
    };
    jpeg_create_compress(&jpeg_);
    jpeg_.client_data = this;
    jpeg_.dest = &destination_;
    destination_.init_destination = [](j_compress_ptr jpeg) { flush(jpeg, 0); };
    destination_.empty_output_buffer = [](j_compress_ptr jpeg) { return flush(jpeg, kBufferBytes); };
    destination_.term_destination = [](j_compress_ptr jpeg) { flush(jpeg, kBufferBytes - jpeg->dest->free_in_buffer); };
  }
  JpegWriter(const JpegWriter&) = delete;
  JpegWriter& operator=(const JpegWriter&) = delete;
  ~JpegWriter() override { jpeg_destroy_compress(&jpeg_); }

  void set_options(const WriteOptions& options) override { quality_ = options.quality.value_or(quality_); }

  void write(const Frame& frame) override {
    const Shape& shape = frame.shape();
    jpeg_.image_width = shape.width;
    jpeg_.image_height = shape.height;
    jpeg_.input_components = shape.channels;
    jpeg_.in_color_space = shape.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&jpeg_);
    jpeg_set_quality(&jpeg_, quality_, TRUE);
    if (quality_ >= kFullChromaQuality) jpeg_.comp_info[0].h_samp_factor = jpeg_.comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(&jpeg_, TRUE);
    if (frame.metadata.orientation != 1) {
      std::vector<uint8_t> exif = exif_with_orientation(frame.metadata.orientation);
      exif.insert(exif.begin(), {'E', 'x', 'i', 'f', 0, 0});
      jpeg_write_marker(&jpeg_, JPEG_APP0 + 1, exif.data(), exif.size());
    }
    while (jpeg_.next_scanline < jpeg_.image_height) {
      auto* row = const_cast<uint8_t*>(frame.row(jpeg_.next_scanline));
      jpeg_write_scanlines(&jpeg_, &row, 1);
    }
    jpeg_finish_compress(&jpeg_);
  }

 private:
  static constexpr size_t kBufferBytes = 1 << 16;
  static constexpr int kFullChromaQuality = 90;

  static boolean flush(j_compress_ptr jpeg, size_t bytes) {
    auto& writer = *static_cast<JpegWriter*>(jpeg->client_data);
    writer.file_.write({writer.buffer_.data(), bytes});
    jpeg->dest->next_output_byte = writer.buffer_.data();
    jpeg->dest->free_in_buffer = kBufferBytes;
    return TRUE;
  }

  const File& file_;
  int quality_ = 95;
  std::array<uint8_t, kBufferBytes> buffer_{};
  jpeg_compress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  jpeg_destination_mgr destination_{};
};

}  // namespace

std::unique_ptr<Writer> write_jpeg(const File& file) { return std::make_unique<JpegWriter>(file); }

void require_jpeg_fit(const Shape& shape, const WriteOptions& /*options*/) {
  if (shape.type != Type::kU8) {
    throw Error(
        "the result is {}, but JPEG holds only u8: write TIFF, which keeps every value, or add '| normalize(type=u8)'",
        sample_of(shape).name);
  }
  if (shape.channels != 1 && shape.channels != 3) {
    throw Error("the result has {} channels, but JPEG holds 1 or 3: write TIFF, or drop the others with '| {}'",
                shape.channels, shape.channels == 2 ? "reorder(r)" : "reorder(rgb)");
  }
  if (std::max(shape.width, shape.height) > JPEG_MAX_DIMENSION) {
    throw Error("the result is {}, but a side of a JPEG is at most {}: write PNG or TIFF", text_of(shape),
                JPEG_MAX_DIMENSION);
  }
}

}  // namespace dwell::cli
