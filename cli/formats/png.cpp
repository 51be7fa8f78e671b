#include <png.h>
#include <zlib.h>

#include "cli/errors.h"
#include "cli/formats/format.h"
#include "cli/formats/orientation.h"
#include "cli/formats/palette.h"

namespace dwell::cli {
namespace {

// libpng's error handler must not return. Throwing where it would longjmp lets destructors run; libpng keeps
// all that it allocates in its structures, which Codec frees.
[[noreturn]] void on_error(png_structp /*png*/, png_const_charp message) { throw Error("damaged PNG: {}", message); }
void on_warning(png_structp /*png*/, png_const_charp /*message*/) {}

const File& file_of(png_structp png) { return *static_cast<const File*>(png_get_io_ptr(png)); }
void on_read(png_structp png, png_bytep bytes, size_t count) { file_of(png).read_exactly({bytes, count}); }
void on_write(png_structp png, png_bytep bytes, size_t count) { file_of(png).write({bytes, count}); }
void on_flush(png_structp /*png*/) {}

// Owns libpng's state for one image.
class Codec {
 public:
  enum class Direction { kRead, kWrite };

  Codec(Direction direction, const File& file) : reading_(direction == Direction::kRead) {
    png = (reading_ ? png_create_read_struct : png_create_write_struct)(PNG_LIBPNG_VER_STRING, nullptr, on_error,
                                                                        on_warning);
    if (png == nullptr) throw Error("libpng could not start");
    info = png_create_info_struct(png);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    if (reading_) {
      png_set_read_fn(png, const_cast<File*>(&file), on_read);
    } else {
      png_set_write_fn(png, const_cast<File*>(&file), on_write, on_flush);
    }
  }
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  ~Codec() { reading_ ? png_destroy_read_struct(&png, &info, nullptr) : png_destroy_write_struct(&png, &info); }

  png_structp png = nullptr;
  png_infop info = nullptr;

 private:
  bool reading_;
};

// The image's own palette, or the ramp that scales 1-, 2- and 4-bit grey to 8 bits.
std::optional<Palette> palette_of(const Codec& codec, const ReadOptions& options) {
  std::vector<Palette::Rgba> entries;
  if (png_get_color_type(codec.png, codec.info) == PNG_COLOR_TYPE_PALETTE) {
    if (options.palette_indices) return std::nullopt;
    png_colorp colors = nullptr;
    png_bytep alphas = nullptr;
    int color_count = 0;
    int alpha_count = 0;
    png_get_PLTE(codec.png, codec.info, &colors, &color_count);
    png_get_tRNS(codec.png, codec.info, &alphas, &alpha_count, nullptr);
    entries.resize(color_count);
    for (int i = 0; i < color_count; ++i) {
      entries[i] = {colors[i].red, colors[i].green, colors[i].blue, i < alpha_count ? alphas[i] : uint8_t{255}};
    }
  } else if (const int bits = png_get_bit_depth(codec.png, codec.info); bits < 8) {
    for (int level = 0; level <= 255; level += 255 / ((1 << bits) - 1)) {
      const auto grey = static_cast<uint8_t>(level);
      entries.push_back({grey, grey, grey, 255});
    }
  } else {
    return std::nullopt;
  }
  return Palette(std::move(entries));
}

// Goes through the chunks, since libpng gives those that follow the pixels only after decoding them. Refuses a file
// of several pictures, and returns the orientation.
int scan_chunks(const File& file) {
  constexpr uint32_t kLongestExif = 1 << 16;
  const std::string_view signature = kPng.signatures[0];
  int orientation = 1;
  int pictures = 0;
  bool in_pixels = false;
  std::array<uint8_t, 8> head{};  // a length and a name
  const std::string_view text(reinterpret_cast<const char*>(head.data()), head.size());
  auto at = static_cast<int64_t>(signature.size());
  while (!text.ends_with("IEND")) {
    file.read_exactly_at(at, head);
    const uint32_t length = png_get_uint_32(head.data());
    if (text.ends_with("eXIf")) {
      std::vector<uint8_t> exif(std::min(length, kLongestExif));
      file.read_exactly_at(at + head.size(), exif);
      orientation = exif_orientation(exif);
    }
    if (text.ends_with("fcTL") && in_pixels) ++pictures;
    if (text.ends_with("IDAT") && !std::exchange(in_pixels, true)) ++pictures;
    if (pictures > 1) throw Error("the PNG is animated; decode it with ffmpeg, and pipe the raw frames in");
    at += int64_t{length} + 12;  // with the head and the checksum
  }
  require_no_second_picture(file, at, signature.size());
  return orientation;
}

class PngReader final : public Reader {
 public:
  PngReader(File file, const ReadOptions& options) : file_(std::move(file)), codec_(Codec::Direction::kRead, file_) {
    // libpng would allocate and clear whatever length a chunk of text claims.
    png_set_keep_unknown_chunks(codec_.png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(codec_.png, codec_.info);
    palette_ = palette_of(codec_, options);
    shape_ = checked_shape(png_get_bit_depth(codec_.png, codec_.info) == 16 ? Type::kU16 : Type::kU8,
                           png_get_image_width(codec_.png, codec_.info), png_get_image_height(codec_.png, codec_.info),
                           palette_ ? palette_->channels() : png_get_channels(codec_.png, codec_.info));

    // libpng clears rows of the claimed width before it reads any, so refuse what the file cannot hold.
    constexpr int64_t kBestDeflateRatio = 1032;
    const auto stored = static_cast<int64_t>(png_get_rowbytes(codec_.png, codec_.info)) * shape_.height;
    require_room(file_.size().value_or(0), stored / kBestDeflateRatio, shape_);
    orientation_ = scan_chunks(file_);
  }

  Shape shape() const override { return shape_; }
  Metadata metadata() const override { return {orientation_, shape_.channels % 2 == 0}; }
  std::optional<int64_t> frames() const override { return 1; }

  bool read(const Place& /*place*/, Frame& frame) override {
    png_set_packing(codec_.png);
    png_set_swap(codec_.png);
    const int passes = png_set_interlace_handling(codec_.png);
    png_read_update_info(codec_.png, codec_.info);
    const int64_t stride = palette_ ? shape_.width : shape_.row_bytes();
    for (int pass = 0; pass < passes; ++pass) {
      for (int64_t y = 0; y < shape_.height; ++y) png_read_row(codec_.png, frame.row(0) + y * stride, nullptr);
    }
    png_read_end(codec_.png, nullptr);
    if (palette_) palette_->expand(frame);
    return true;
  }

 private:
  File file_;
  Codec codec_;
  std::optional<Palette> palette_;
  Shape shape_;
  int orientation_ = 1;
};

class PngWriter final : public Writer {
 public:
  explicit PngWriter(const File& file) : codec_(Codec::Direction::kWrite, file) {}

  void write(const Frame& frame) override {
    const Metadata& metadata = frame.metadata;
    constexpr std::array kColorTypes{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                     PNG_COLOR_TYPE_RGB_ALPHA};
    const Shape& shape = frame.shape();
    png_set_IHDR(codec_.png, codec_.info, shape.width, shape.height, 8 * sample_of(shape).bytes,
                 kColorTypes.at(shape.channels - 1), PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);

    // Compression sets the pace of a job that writes PNG, and searching for matches gains little on sensor noise.
    png_set_filter(codec_.png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_compression_level(codec_.png, Z_BEST_SPEED);
    png_set_compression_strategy(codec_.png, Z_RLE);
    png_set_compression_buffer_size(codec_.png, size_t{1} << 18);

    png_write_info(codec_.png, codec_.info);
    if (metadata.orientation != 1) {
      const std::vector<uint8_t> exif = exif_with_orientation(metadata.orientation);
      png_write_chunk(codec_.png, reinterpret_cast<png_const_bytep>("eXIf"), exif.data(), exif.size());
    }
    png_set_swap(codec_.png);
    for (int64_t y = 0; y < shape.height; ++y) png_write_row(codec_.png, frame.row(y));
    png_write_end(codec_.png, nullptr);
  }

 private:
  Codec codec_;
};

std::unique_ptr<Reader> read_png(File file, const ReadOptions& options) {
  return std::make_unique<PngReader>(std::move(file), options);
}

std::unique_ptr<Writer> write_png(const File& file) { return std::make_unique<PngWriter>(file); }

}  // namespace

const Format kPng{"PNG", {".png"}, {"\x89PNG\r\n\x1A\n"}, Holds::kOneFrame, true, read_png, write_png};

}  // namespace dwell::cli
