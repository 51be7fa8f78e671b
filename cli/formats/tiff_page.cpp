#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "cli/errors.h"
#include "cli/formats/samples.h"
#include "cli/formats/tiff.h"

namespace dwell::cli {
namespace {

Type type_of(int sample_format, int bits) {
  char kind = 0;
  if (sample_format == SAMPLEFORMAT_UINT || sample_format == SAMPLEFORMAT_VOID) kind = 'u';
  if (sample_format == SAMPLEFORMAT_INT) kind = 'i';
  if (sample_format == SAMPLEFORMAT_IEEEFP) kind = 'f';
  if (kind == 0) throw Error("complex TIFF samples are not supported");

  const bool fits_whole_bytes = bits % 8 == 0 || (kind == 'u' && bits < 16);
  const std::optional<Type> type = fits_whole_bytes ? find_type(kind, (bits + 7) / 8) : std::nullopt;
  if (!type) {
    throw Error(
        "TIFF samples of type {}{} are not supported; dwell reads u1 to u16, u32, i8, i16, i32, i64, f16, f32 and f64",
        kind, bits);
  }
  return *type;
}

Palette palette_of(TIFF* tiff, int bits, int samples) {
  if (bits > 8 || samples != 1) {
    throw Error("a TIFF palette gives colours for one sample of up to 8 bits; --palette indices reads what is stored");
  }
  const uint16_t* red = nullptr;
  const uint16_t* green = nullptr;
  const uint16_t* blue = nullptr;
  if (TIFFGetField(tiff, TIFFTAG_COLORMAP, &red, &green, &blue) == 0) throw Error("the TIFF's palette is missing");
  std::vector<Palette::Rgba> entries(size_t{1} << bits);

  // Levels have 16 bits, but some programs write 8, which would all be black.
  int shift = 0;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (std::max({red[i], green[i], blue[i]}) > UINT8_MAX) shift = 8;
  }
  const auto high = [&](uint16_t level) { return static_cast<uint8_t>(level >> shift); };
  for (size_t i = 0; i < entries.size(); ++i) entries[i] = {high(red[i]), high(green[i]), high(blue[i]), 255};
  return Palette(std::move(entries));
}

// The most bytes that one stored byte can stand for.
int64_t best_ratio(int compression) {
  switch (compression) {
    case COMPRESSION_NONE: return 1;
    case COMPRESSION_PACKBITS: return 64;
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE: return 1032;
    case COMPRESSION_LZW:
    case COMPRESSION_JPEG: return 2560;
    default: return 32768;  // Zstandard's. The fax codes, WebP and LERC have no bound, so for them it is a limit.
  }
}

// Some programs fill the last strip up to RowsPerStrip. libtiff takes that, but libdeflate then stops before the match
// that crosses the end of the page, and the last pixels are never written. zlib writes them.
void expect_padded_strip(TIFF* tiff) {
  const int compression = tiff_field<uint16_t>(tiff, TIFFTAG_COMPRESSION);
  if (compression == COMPRESSION_DEFLATE || compression == COMPRESSION_ADOBE_DEFLATE) {
    TIFFSetField(tiff, TIFFTAG_DEFLATE_SUBCODEC, DEFLATE_SUBCODEC_ZLIB);
  }
}

}  // namespace

TiffPage::TiffPage(const TiffCursor& cursor, const TiffMeaning& meaning)
    : tiff_(cursor.get()),
      calibration_(meaning.calibration),
      bits_(tiff_field<uint16_t>(tiff_, TIFFTAG_BITSPERSAMPLE)),
      stored_(checked_shape(type_of(tiff_field<uint16_t>(tiff_, TIFFTAG_SAMPLEFORMAT), bits_),
                            tiff_field<uint32_t>(tiff_, TIFFTAG_IMAGEWIDTH),
                            tiff_field<uint32_t>(tiff_, TIFFTAG_IMAGELENGTH),
                            tiff_field<uint16_t>(tiff_, TIFFTAG_SAMPLESPERPIXEL))),
      scales_(bits_ < 8 && !meaning.measured),
      shape_(checked_shape(calibration_.type_for(stored_), stored_.width, stored_.height, stored_.channels)) {
  if (const auto depth = tiff_field<uint32_t>(tiff_, TIFFTAG_IMAGEDEPTH); depth > 1) {
    throw Error("the TIFF has a volume of {} slices in one page; save it with a page for each", depth);
  }

  uint16_t photometric = PHOTOMETRIC_MINISBLACK;
  TIFFGetField(tiff_, TIFFTAG_PHOTOMETRIC, &photometric);
  require_codec(photometric);
  const bool is_bool = meaning.from_numpy && bits_ == 1;
  if (is_bool) scales_ = false;
  if (photometric == PHOTOMETRIC_MINISWHITE) {
    inverts_ = !meaning.measured && !is_bool && sample_of(stored_).kind != 'f';  // floats have no white
  } else if (photometric == PHOTOMETRIC_PALETTE) {
    scales_ = false;
    if (!meaning.measured && !meaning.indices) {
      palette_ = palette_of(tiff_, bits_, stored_.channels);
      shape_.channels = palette_->channels();
    }
  } else if (photometric == PHOTOMETRIC_YCBCR && tiff_field<uint16_t>(tiff_, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG) {
    TIFFSetField(tiff_, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  } else if (photometric != PHOTOMETRIC_MINISBLACK && photometric != PHOTOMETRIC_RGB && !is_sensor_data(photometric)) {
    throw Error("the TIFF is not grey, RGB or a palette (its photometric interpretation is {})", photometric);
  }
  require_room_in(cursor.file_bytes());
}

Metadata TiffPage::metadata(int orientation) const {
  uint16_t count = 0;
  const uint16_t* kinds = nullptr;
  if (stored_.channels == 2 || stored_.channels == 4) TIFFGetField(tiff_, TIFFTAG_EXTRASAMPLES, &count, &kinds);
  const int last = count > 0 ? kinds[count - 1] : EXTRASAMPLE_UNSPECIFIED;
  return {orientation, last != EXTRASAMPLE_UNSPECIFIED, last == EXTRASAMPLE_ASSOCALPHA};
}

void TiffPage::require_codec(int photometric) const {
  const auto compression = tiff_field<uint16_t>(tiff_, TIFFTAG_COMPRESSION);
  const bool known = TIFFIsCODECConfigured(compression) != 0;
  if (is_sensor_data(photometric) && (!known || compression == COMPRESSION_JPEG)) {
    throw Error("the camera's raw data is compressed ({}), which dwell cannot decode; convert it to uncompressed DNG",
                known ? "lossless JPEG" : fmt::format("scheme {}", compression));
  }
  if (!known) throw Error("cannot decode the TIFF: libtiff lacks its compression, scheme {}", compression);
}

// Some codecs clear a block, or tables as long as its rows, before they find that its data is not there.
void TiffPage::require_room_in(int64_t file_bytes) const {
  constexpr int64_t kWidestFax = 1 << 20;
  const int compression = tiff_field<uint16_t>(tiff_, TIFFTAG_COMPRESSION);
  const int64_t ratio = best_ratio(compression);
  require_room(file_bytes, (stored_.width * stored_.channels * bits_ + 7) / 8 * stored_.height / ratio, stored_);

  int64_t block_width = stored_.width;
  if (TIFFIsTiled(tiff_) != 0) {
    block_width = tiff_field<uint32_t>(tiff_, TIFFTAG_TILEWIDTH);
    const Shape tile{stored_.type, block_width, tiff_field<uint32_t>(tiff_, TIFFTAG_TILELENGTH), stored_.channels};
    require_room(file_bytes, TIFFTileSize(tiff_) / ratio, tile);
  }
  const bool fax = compression == COMPRESSION_CCITTRLE || compression == COMPRESSION_CCITTRLEW ||
                   compression == COMPRESSION_CCITTFAX3 || compression == COMPRESSION_CCITTFAX4;
  if (fax && block_width > kWidestFax) {
    throw Error("a fax-coded TIFF is at most {} pixels wide, not {}", kWidestFax, block_width);
  }
}

void TiffPage::read(Frame& frame) const {
  read_blocks(frame);
  if (palette_) {
    palette_->expand(frame);
  } else if (inverts_ || scales_) {
    adjust_levels(frame);
  }
  calibration_.apply(stored_, frame);
}

// Gathers the stored samples, interleaved, at the start of `frame`. A strip is a tile as wide as the page.
void TiffPage::read_blocks(Frame& frame) const {
  const bool tiled = TIFFIsTiled(tiff_) != 0;
  const int64_t block_width = tiled ? tiff_field<uint32_t>(tiff_, TIFFTAG_TILEWIDTH) : stored_.width;
  const int64_t block_height = tiff_field<uint32_t>(tiff_, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
  const tmsize_t block_bytes = tiled ? TIFFTileSize(tiff_) : TIFFStripSize(tiff_);
  if (block_width == 0 || block_height == 0 || block_bytes <= 0) throw_damaged_tiff();

  // A codec may report success on damaged data and leave bytes unwritten. Unlike new[], calloc clears without touching.
  const std::unique_ptr<uint8_t, decltype(&std::free)> block(static_cast<uint8_t*>(std::calloc(block_bytes, 1)),
                                                             std::free);
  if (!block) throw Error("not enough memory for a strip or tile of {} bytes", block_bytes);

  const int planes = tiff_field<uint16_t>(tiff_, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? stored_.channels : 1;
  const int per_pixel = stored_.channels / planes;
  const int64_t block_stride = (block_width * per_pixel * bits_ + 7) / 8;
  const int sample_bytes = sample_of(stored_).bytes;

  uint32_t index = 0;
  for (int plane = 0; plane < planes; ++plane) {
    for (int64_t top = 0; top < stored_.height; top += block_height) {
      const int64_t rows = std::min(block_height, stored_.height - top);
      if (!tiled && rows < block_height && block_height != UINT32_MAX) expect_padded_strip(tiff_);
      for (int64_t left = 0; left < stored_.width; left += block_width) {
        const tmsize_t decoded =
            (tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff_, index++, block.get(), block_bytes);
        if (tiff_data_was_missing() || decoded < rows * block_stride) throw_damaged_tiff();
        const int64_t count = std::min(block_width, stored_.width - left) * per_pixel;
        for (int64_t y = 0; y < rows; ++y) {
          const int64_t first = ((top + y) * stored_.width + left) * stored_.channels + plane;
          place_row(block.get() + y * block_stride, count, planes, frame.row(0) + first * sample_bytes);
        }
      }
    }
  }
}

// Puts `count` stored samples into every step-th sample of `out`.
void TiffPage::place_row(const uint8_t* row, int64_t count, int64_t step, uint8_t* out) const {
  const int size = sample_of(stored_).bytes;
  if (bits_ != 8 * size) {
    for (int64_t i = 0; i < count; ++i) {
      const uint16_t value = unpack(row, i, bits_);
      std::memcpy(out + i * step * size, &value, size);
    }
  } else if (step == 1) {
    std::memcpy(out, row, count * size);
  } else {
    for (int64_t i = 0; i < count; ++i) std::memcpy(out + i * step * size, row + i * size, size);
  }
}

// Makes larger mean brighter, and scales samples of under 8 bits to 8. Alpha is not inverted.
void TiffPage::adjust_levels(Frame& frame) const {
  const int size = sample_of(stored_).bytes;
  const uint64_t white = UINT64_MAX >> (64 - bits_);
  uint8_t* bytes = frame.row(0);
  for (int64_t i = 0; i < stored_.width * stored_.height * stored_.channels; ++i) {
    uint64_t value = 0;
    std::memcpy(&value, bytes + i * size, size);
    if (inverts_ && i % stored_.channels == 0) value ^= white;
    if (scales_) value = scale_to_u8(value, white);
    std::memcpy(bytes + i * size, &value, size);
  }
}

}  // namespace dwell::cli
