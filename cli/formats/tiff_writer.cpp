// Writes uncompressed pages, which every program reads and which cost no time.
//
// Fewer programs read BigTIFF, so it is only for files that need it. libtiff wants that choice before the first page,
// when the length of a stream or of a batch of mixed sizes is not known. Here the pixels come first, and the
// directories and the header last.

#include <algorithm>
#include <limits>

#include "cli/formats/tiff.h"

namespace dwell::cli {
namespace {

void append_little_endian(std::vector<uint8_t>& bytes, int64_t value, size_t size) {
  for (size_t i = 0; i < size; ++i) bytes.push_back(static_cast<uint8_t>(value >> (8 * i)));
}

struct TiffTag {
  int code;
  TIFFDataType type;
  std::vector<int64_t> values;
};

// In the order of their codes, for a page whose pixels start at `offset`.
std::vector<TiffTag> tags_of_page(const Shape& shape, const Metadata& metadata, int64_t offset, bool big) {
  constexpr int64_t kStripBytes = 1 << 20;
  const int64_t strip_rows = std::clamp<int64_t>(kStripBytes / shape.row_bytes(), 1, shape.height);
  std::vector<int64_t> offsets;
  std::vector<int64_t> lengths;
  for (int64_t top = 0; top < shape.height; top += strip_rows) {
    offsets.push_back(offset + top * shape.row_bytes());
    lengths.push_back(std::min(strip_rows, shape.height - top) * shape.row_bytes());
  }
  const SampleType& type = sample_of(shape);
  const int integer_format = type.kind == 'i' ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
  const auto each_channel = [&](int64_t value) { return std::vector<int64_t>(shape.channels, value); };
  const TIFFDataType word = big ? TIFF_LONG8 : TIFF_LONG;

  std::vector<TiffTag> tags{
      {TIFFTAG_IMAGEWIDTH, TIFF_LONG, {shape.width}},
      {TIFFTAG_IMAGELENGTH, TIFF_LONG, {shape.height}},
      {TIFFTAG_BITSPERSAMPLE, TIFF_SHORT, each_channel(8 * type.bytes)},
      {TIFFTAG_COMPRESSION, TIFF_SHORT, {COMPRESSION_NONE}},
      {TIFFTAG_PHOTOMETRIC, TIFF_SHORT, {shape.channels >= 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK}},
      {TIFFTAG_STRIPOFFSETS, word, std::move(offsets)},
      {TIFFTAG_SAMPLESPERPIXEL, TIFF_SHORT, {shape.channels}},
      {TIFFTAG_ROWSPERSTRIP, TIFF_LONG, {strip_rows}},
      {TIFFTAG_STRIPBYTECOUNTS, word, std::move(lengths)},
      {TIFFTAG_PLANARCONFIG, TIFF_SHORT, {PLANARCONFIG_CONTIG}}};
  if (metadata.orientation != 1) tags.push_back({TIFFTAG_ORIENTATION, TIFF_SHORT, {metadata.orientation}});
  if (shape.channels % 2 == 0) {
    const int alpha = metadata.premultiplied ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
    tags.push_back({TIFFTAG_EXTRASAMPLES, TIFF_SHORT, {metadata.alpha ? alpha : EXTRASAMPLE_UNSPECIFIED}});
  }
  tags.push_back(
      {TIFFTAG_SAMPLEFORMAT, TIFF_SHORT, each_channel(type.kind == 'f' ? SAMPLEFORMAT_IEEEFP : integer_format)});
  std::ranges::sort(tags, {}, &TiffTag::code);
  return tags;
}

// A directory that will lie at `offset`, then the values that are too long for it. The next one follows directly.
std::vector<uint8_t> encode_directory(const std::vector<TiffTag>& tags, int64_t offset, bool big, bool last) {
  const size_t word = big ? 8 : 4;
  std::vector<uint8_t> bytes;
  append_little_endian(bytes, tags.size(), big ? 8 : 2);
  const int64_t end = offset + bytes.size() + tags.size() * (4 + 2 * word) + word;
  std::vector<uint8_t> long_values;
  for (const TiffTag& tag : tags) {
    append_little_endian(bytes, tag.code, 2);
    append_little_endian(bytes, tag.type, 2);
    append_little_endian(bytes, tag.values.size(), word);
    const size_t size = TIFFDataWidth(tag.type);
    const bool fits = tag.values.size() * size <= word;
    if (!fits) append_little_endian(bytes, end + long_values.size(), word);
    for (const int64_t value : tag.values) append_little_endian(fits ? bytes : long_values, value, size);
    if (fits) append_little_endian(bytes, 0, word - tag.values.size() * size);
  }
  append_little_endian(bytes, last ? 0 : end + long_values.size(), word);
  bytes.insert(bytes.end(), long_values.begin(), long_values.end());
  return bytes;
}

class TiffWriter final : public Writer {
 public:
  explicit TiffWriter(const File& file) : file_(file) { file_.seek(kTiffPixelsOffset); }

  void write(const Frame& frame) override {
    const Metadata& metadata = frame.metadata;
    const Shape& shape = frame.shape();
    file_.write(frame.bytes());
    if (shape.bytes() % 2 != 0) file_.write(std::array<uint8_t, 1>{});
    if (runs_.empty() || runs_.back().shape != shape || runs_.back().metadata != metadata) {
      runs_.push_back(
          {shape, metadata, 0, encode_directory(tags_of_page(shape, metadata, 0, false), 0, false, true).size()});
    }
    ++runs_.back().pages;
    pixels_end_ += padded_bytes(shape);
  }

  void forget(int64_t count) override {
    runs_.back().pages -= count;
    pixels_end_ -= count * padded_bytes(runs_.back().shape);
  }

  void finish() override {
    int64_t classic_bytes = pixels_end_;
    for (const Run& run : runs_) classic_bytes += run.pages * run.classic_directory_bytes;
    const bool big = classic_bytes > std::numeric_limits<uint32_t>::max();
    write_directories(big);

    std::vector<uint8_t> header{'I', 'I'};
    append_little_endian(header, big ? TIFF_VERSION_BIG : TIFF_VERSION_CLASSIC, 2);
    if (big) append_little_endian(header, 8, 4);  // the size of an offset
    append_little_endian(header, pixels_end_, big ? 8 : 4);
    file_.seek(0);
    file_.write(header);
  }

 private:
  // Pages in a row that are alike, so that memory does not grow with a stack's length.
  struct Run {
    Shape shape;
    Metadata metadata;
    int64_t pages;
    size_t classic_directory_bytes;
  };

  // Offsets are even.
  static int64_t padded_bytes(const Shape& shape) { return shape.bytes() + shape.bytes() % 2; }

  void write_directories(bool big) const {
    int64_t pixels = kTiffPixelsOffset;
    int64_t offset = pixels_end_;
    for (const Run& run : runs_) {
      for (int64_t page = 0; page < run.pages; ++page) {
        const std::vector<TiffTag> tags = tags_of_page(run.shape, run.metadata, pixels, big);
        pixels += padded_bytes(run.shape);
        const std::vector<uint8_t> directory = encode_directory(tags, offset, big, pixels == pixels_end_);
        file_.write(directory);
        offset += directory.size();
      }
    }
  }

  const File& file_;
  std::vector<Run> runs_;
  int64_t pixels_end_ = kTiffPixelsOffset;
};

}  // namespace

std::unique_ptr<Writer> write_tiff(const File& file) { return std::make_unique<TiffWriter>(file); }

}  // namespace dwell::cli
