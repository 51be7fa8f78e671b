// Windows and OS/2 bitmaps: a file header, an image header whose length tells its version, masks or a palette, and
// rows that are padded to four bytes and mostly run from the bottom up.

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "cli/errors.h"
#include "cli/formats/format.h"
#include "cli/formats/palette.h"
#include "cli/formats/samples.h"
#include "cli/formats/scanner.h"

namespace dwell::cli {
namespace {

constexpr int kBmpFileHeaderBytes = 14;
constexpr uint32_t kCoreHeaderBytes = 12;
constexpr uint32_t kInfoHeaderBytes = 40;
constexpr uint32_t kAlphaHeaderBytes = 56;  // the shortest with a mask for alpha
constexpr uint32_t kOs2HeaderBytes = 64;
constexpr std::array<uint32_t, 7> kBmpHeaderLengths{
    kCoreHeaderBytes, kInfoHeaderBytes, 52, kAlphaHeaderBytes, kOs2HeaderBytes, 108, 124};

enum class BmpCoding : uint32_t { kPlain = 0, kRuns8 = 1, kRuns4 = 2, kMasks = 3, kAlphaMasks = 6 };

class BmpReader final : public Reader {
 public:
  BmpReader(File file, const ReadOptions& options) : file_(std::move(file)) {
    Scanner header(file_, 2);
    const int64_t claimed_bytes = header.take_little_endian(4);
    header.take_little_endian(4);  // reserved
    offset_ = header.take_little_endian(4);
    const uint32_t length = header.take_little_endian(4);
    const bool core = length == kCoreHeaderBytes;
    const int64_t width = static_cast<int32_t>(header.take_little_endian(core ? 2 : 4));
    const int64_t height = static_cast<int32_t>(header.take_little_endian(core ? 2 : 4));
    header.take_little_endian(2);  // planes
    bits_ = static_cast<int>(header.take_little_endian(2));
    if (!core) coding_ = BmpCoding{header.take_little_endian(4)};
    if (!is_supported() || (length == kOs2HeaderBytes && coding_ >= BmpCoding::kMasks)) {
      throw Error("a BMP of {} bits a pixel with compression {} is not supported", bits_,
                  static_cast<uint32_t>(coding_));
    }
    if (offset_ < kBmpFileHeaderBytes + int64_t{length}) throw Error("the BMP header is damaged");
    if (!has_indices()) read_masks(length);
    if (has_indices() && !options.palette_indices) read_palette(length);

    top_down_ = height < 0;
    shape_ = checked_shape(Type::kU8, width, std::abs(height),
                           palette_ ? palette_->channels() : std::max<size_t>(masks_.size(), 1));
    constexpr int kMostPixelsAByte = 128;  // a run of 255 takes two
    require_room(file_.size().value_or(0),
                 offset_ + (has_runs() ? width * shape_.height / kMostPixelsAByte
                                       : (shape_.height - 1) * stride() + stored_row_bytes()),
                 shape_);

    // Some programs claim a wrong size.
    if (claimed_bytes >= offset_ + (has_runs() ? 0 : shape_.height * stride())) {
      require_no_second_picture(file_, claimed_bytes, 2);
    }
  }

  Shape shape() const override { return shape_; }
  Metadata metadata() const override { return {.alpha = shape_.channels == 4}; }
  std::optional<int64_t> frames() const override { return 1; }

  bool read(const Place& /*place*/, Frame& frame) override {
    has_runs() ? read_runs(frame) : read_rows(frame);
    if (palette_) palette_->expand(frame);
    return true;
  }

 private:
  bool is_supported() const {
    switch (coding_) {
      case BmpCoding::kPlain: return bits_ == 24 || (bits_ <= 32 && std::has_single_bit<unsigned>(bits_));
      case BmpCoding::kRuns8: return bits_ == 8;
      case BmpCoding::kRuns4: return bits_ == 4;
      case BmpCoding::kMasks:
      case BmpCoding::kAlphaMasks: return bits_ == 16 || bits_ == 32;
    }
    return false;
  }

  bool has_indices() const { return bits_ <= 8; }
  bool has_runs() const { return coding_ == BmpCoding::kRuns8 || coding_ == BmpCoding::kRuns4; }
  int64_t stored_row_bytes() const { return (shape_.width * bits_ + 7) / 8; }
  int64_t stride() const { return (stored_row_bytes() + 3) / 4 * 4; }

  // Where the y-th row of the file goes. With a palette, it takes indices.
  uint8_t* target_row(Frame& frame, int64_t y) const {
    return frame.row(0) + (top_down_ ? y : shape_.height - 1 - y) * (has_indices() ? shape_.width : shape_.row_bytes());
  }

  void read_palette(uint32_t header_bytes) {
    constexpr int kCountOffset = 46;
    const bool core = header_bytes == kCoreHeaderBytes;
    const int entry_bytes = core ? 3 : 4;
    Scanner colors(file_, kBmpFileHeaderBytes + header_bytes);
    int64_t count = std::min<int64_t>(1 << bits_, (offset_ - colors.position()) / entry_bytes);
    if (const int64_t used = core ? 0 : Scanner(file_, kCountOffset).take_little_endian(4); used > 0) {
      count = std::min(count, used);
    }
    if (count == 0) throw Error("the BMP's palette is missing");
    std::vector<Palette::Rgba> entries(count);
    for (Palette::Rgba& entry : entries) {
      const auto stored = std::bit_cast<Palette::Rgba>(colors.take_little_endian(entry_bytes));
      entry = {stored[2], stored[1], stored[0], 255};
    }
    palette_.emplace(std::move(entries));
  }

  void read_masks(uint32_t header_bytes) {
    if (coding_ == BmpCoding::kPlain) {
      masks_ = bits_ == 16 ? std::vector<uint32_t>{0x7C00, 0x3E0, 0x1F} : std::vector<uint32_t>{0xFF0000, 0xFF00, 0xFF};
      return;
    }
    Scanner stored(file_, kBmpFileHeaderBytes + kInfoHeaderBytes);
    masks_.resize(coding_ == BmpCoding::kAlphaMasks || header_bytes >= kAlphaHeaderBytes ? 4 : 3);
    for (uint32_t& mask : masks_) mask = stored.take_little_endian(4);
    if (masks_.size() == 4 && masks_.back() == 0) masks_.pop_back();
    for (const uint32_t mask : masks_) {
      if (mask == 0 || mask >> std::countr_zero(mask) > 255) {
        throw Error("the BMP has the colour mask {:#x}; dwell reads 1 to 8 bits a channel", mask);
      }
    }
  }

  void read_rows(Frame& frame) const {
    std::vector<uint8_t> row(stored_row_bytes() + sizeof(uint32_t));  // so that any pixel can be read as a word
    for (int64_t y = 0; y < shape_.height; ++y) {
      file_.read_exactly_at(offset_ + y * stride(), std::span(row).first(stored_row_bytes()));
      uint8_t* out = target_row(frame, y);
      if (!has_indices()) {
        for (size_t channel = 0; channel < masks_.size(); ++channel)
          extract(row.data(), masks_[channel], out + channel);
      } else if (bits_ == 8) {
        std::copy_n(row.data(), shape_.width, out);
      } else {
        for (int64_t x = 0; x < shape_.width; ++x) out[x] = unpack(row.data(), x, bits_);
      }
    }
  }

  // One channel of a row.
  void extract(const uint8_t* row, uint32_t mask, uint8_t* out) const {
    const int shift = std::countr_zero(mask);
    const uint32_t white = mask >> shift;
    const int pixel_bytes = bits_ / 8;
    const Shape shape = shape_;
    for (int64_t x = 0; x < shape.width; ++x) {
      uint32_t pixel = 0;
      std::memcpy(&pixel, row + x * pixel_bytes, sizeof pixel);
      const uint32_t value = (pixel & mask) >> shift;
      out[x * shape.channels] = white == 255 ? value : scale_to_u8(value, white);
    }
  }

  // A count and a byte to repeat, or a zero and a command. Pixels that are jumped over get the palette's first entry.
  void read_runs(Frame& frame) const {
    enum Command { kEndRow, kEndImage, kJump };
    std::fill_n(frame.row(0), shape_.width * shape_.height, 0);
    Scanner runs(file_, offset_);
    int64_t x = 0;
    int64_t y = 0;
    const auto put = [&](uint8_t byte, int index) {
      // Some encoders code a row's padding too.
      if (x >= stride() * 8 / bits_) throw Error("the BMP is damaged: a run leaves its row");
      if (x < shape_.width) target_row(frame, y)[x] = unpack(&byte, index % (8 / bits_), bits_);
      ++x;
    };
    while (y < shape_.height) {
      const int count = runs.take();
      const uint8_t value = runs.take();
      if (count > 0) {
        for (int i = 0; i < count; ++i) put(value, i);
      } else if (value == kEndImage) {
        return;
      } else if (value == kEndRow) {
        x = 0;
        ++y;
      } else if (value == kJump) {
        x += runs.take();
        y += runs.take();
      } else {
        uint8_t byte = 0;
        for (int i = 0; i < value; ++i) {
          if (i * bits_ % 8 == 0) byte = runs.take();
          put(byte, i);
        }
        if ((runs.position() - offset_) % 2 != 0) runs.take();
      }
    }
  }

  File file_;
  int64_t offset_ = 0;  // of the pixels
  int bits_ = 0;
  BmpCoding coding_ = BmpCoding::kPlain;
  bool top_down_ = false;
  std::optional<Palette> palette_;
  std::vector<uint32_t> masks_;  // without a palette: red, green, blue and perhaps alpha
  Shape shape_;
};

std::unique_ptr<Reader> read_bmp(File file, const ReadOptions& options) {
  return std::make_unique<BmpReader>(std::move(file), options);
}

bool confirms_bmp(std::string_view start) {
  uint32_t length = 0;
  if (start.size() < kBmpFileHeaderBytes + sizeof length) return false;
  std::memcpy(&length, &start[kBmpFileHeaderBytes], sizeof length);
  return std::ranges::find(kBmpHeaderLengths, length) != kBmpHeaderLengths.end();
}

}  // namespace

const Format kBmp{
    .name = "BMP", .extensions = {".bmp", ".dib"}, .signatures = {"BM"}, .read = read_bmp, .confirms = confirms_bmp};

}  // namespace dwell::cli
