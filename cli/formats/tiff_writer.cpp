// Writes uncompressed pages, which every program reads and which cost no time.
//
// Fewer programs read BigTIFF, so it is only for files that need it. libtiff wants that choice before the first page,
// when the length of a stream or of a batch of mixed sizes is not known. Here the pixels come first, and the
// directories and the header last.

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <functional>
#include <limits>

#include "cli/formats/imagej.h"
#include "cli/formats/ome_writer.h"
#include "cli/formats/tiff.h"
#include "cli/formats/tiff_stack.h"

namespace dwell::cli {
namespace {

void append_little_endian(std::vector<uint8_t>& bytes, int64_t value, size_t size) {
  for (size_t i = 0; i < size; ++i) bytes.push_back(static_cast<uint8_t>(value >> (8 * i)));
}

struct TiffTag {
  using Take = std::function<void(std::string_view)>;

  TiffTag(int tag, TIFFDataType kind, const std::vector<int64_t>& values) : code(tag), type(kind) {
    for (const int64_t value : values)
      append_little_endian(bytes, value, kind == TIFF_RATIONAL ? 4 : TIFFDataWidth(kind));
  }

  TiffTag(int tag, TIFFDataType kind, std::string_view text) : code(tag), type(kind), bytes(text.begin(), text.end()) {
    if (kind == TIFF_ASCII) bytes.push_back(0);
  }

  // For values that grow with the stack: `give` makes their bytes in pieces, each time that it is called.
  void follow_with(std::function<void(const Take&)> give) {
    rest = std::move(give);
    rest([&](std::string_view piece) { rest_bytes += piece.size(); });
  }

  // The values of `more` follow so many times.
  template <class Values>
  void repeat(const Values& more, int64_t times) {
    const std::vector<uint8_t> once = TiffTag(code, type, more).bytes;
    follow_with([cycle = std::string(once.begin(), once.end()), times](const Take& take) {
      for (int64_t i = 0; i < times; ++i) take(cycle);
    });
  }

  size_t size() const { return bytes.size() + rest_bytes; }

  int code;
  TIFFDataType type;
  std::vector<uint8_t> bytes;
  std::function<void(const Take&)> rest;
  size_t rest_bytes = 0;
};

// The nearest fraction to 1 / `size`, by its continued fraction. Some readers take the two numbers as signed.
std::vector<int64_t> resolution_for(double size) {
  constexpr double kMost = std::numeric_limits<int32_t>::max();
  std::array<double, 2> before{1, 0};
  std::array<double, 2> best{0, 1};
  for (double rest = size; best[0] == 0 || best[1] / best[0] != size;) {
    const double whole = std::floor(rest);
    const std::array next{whole * best[0] + before[0], whole * best[1] + before[1]};
    if (!(next[0] <= kMost && next[1] <= kMost)) break;
    before = std::exchange(best, next);
    rest = 1 / (rest - whole);
  }
  return {static_cast<int64_t>(best[0]), static_cast<int64_t>(best[1])};
}

// What all the pages of a block have. ImageJ's description names the unit; other programs know only the tag's two.
std::vector<TiffTag> tags_of_block(const Block& block, bool imagej) {
  const Shape shape = block.plane();
  const Metadata& metadata = block.metadata;
  const SampleType& type = sample_of(shape);
  const int integer_format = type.kind == 'i' ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
  const bool rgb = shape.channels == 3 || shape.channels == 4;
  std::vector<TiffTag> tags;
  const auto add = [&](int code, TIFFDataType kind, int64_t value, int count = 1) {
    if (count > 0) tags.emplace_back(code, kind, std::vector(count, value));
  };
  add(TIFFTAG_IMAGEWIDTH, TIFF_LONG, shape.width);
  add(TIFFTAG_IMAGELENGTH, TIFF_LONG, shape.height);
  add(TIFFTAG_BITSPERSAMPLE, TIFF_SHORT, 8 * type.bytes, shape.channels);
  add(TIFFTAG_COMPRESSION, TIFF_SHORT, COMPRESSION_NONE);
  add(TIFFTAG_PHOTOMETRIC, TIFF_SHORT, rgb ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
  add(TIFFTAG_SAMPLESPERPIXEL, TIFF_SHORT, shape.channels);
  add(TIFFTAG_PLANARCONFIG, TIFF_SHORT, PLANARCONFIG_CONTIG);
  add(TIFFTAG_SAMPLEFORMAT, TIFF_SHORT, type.kind == 'f' ? SAMPLEFORMAT_IEEEFP : integer_format, shape.channels);
  if (metadata.orientation != 1) add(TIFFTAG_ORIENTATION, TIFF_SHORT, metadata.orientation);
  const int alpha = metadata.premultiplied ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
  add(TIFFTAG_EXTRASAMPLES, TIFF_SHORT, metadata.alpha ? alpha : EXTRASAMPLE_UNSPECIFIED,
      shape.channels - (rgb ? 3 : 1));

  const Scale scale = imagej || metadata.scale.unit == "inch" ? metadata.scale : metadata.scale.in("cm");
  if (scale.x == 0) return tags;
  tags.emplace_back(TIFFTAG_XRESOLUTION, TIFF_RATIONAL, resolution_for(scale.x));
  tags.emplace_back(TIFFTAG_YRESOLUTION, TIFF_RATIONAL, resolution_for(scale.y));
  const int metric = scale.unit == "cm" ? RESUNIT_CENTIMETER : RESUNIT_NONE;
  add(TIFFTAG_RESOLUTIONUNIT, TIFF_SHORT, scale.unit == "inch" ? RESUNIT_INCH : metric);
  return tags;
}

// For a page whose pixels start at `offset`.
void add_strips(std::vector<TiffTag>& tags, const Shape& shape, int64_t offset, bool big) {
  constexpr int64_t kStripBytes = 1 << 20;
  const int64_t strip_rows = std::clamp<int64_t>(kStripBytes / shape.row_bytes(), 1, shape.height);
  std::vector<int64_t> offsets;
  std::vector<int64_t> lengths;
  for (int64_t top = 0; top < shape.height; top += strip_rows) {
    offsets.push_back(offset + top * shape.row_bytes());
    lengths.push_back(std::min(strip_rows, shape.height - top) * shape.row_bytes());
  }
  tags.emplace_back(TIFFTAG_STRIPOFFSETS, big ? TIFF_LONG8 : TIFF_LONG, offsets);
  tags.emplace_back(TIFFTAG_STRIPBYTECOUNTS, big ? TIFF_LONG8 : TIFF_LONG, lengths);
  tags.emplace_back(TIFFTAG_ROWSPERSTRIP, TIFF_LONG, std::vector{strip_rows});
}

// Gives `take` a directory that will lie at `offset`, then the values that are too long for it. The next one follows
// directly.
void encode_directory(std::vector<TiffTag> tags, int64_t offset, bool big, bool last,
                      const std::function<void(const std::vector<uint8_t>&)>& take) {
  constexpr size_t kPieceBytes = 1 << 16;
  std::ranges::sort(tags, {}, &TiffTag::code);
  const size_t word = big ? 8 : 4;
  std::vector<uint8_t> bytes;
  const auto append_values = [&](const TiffTag& tag, size_t padding) {
    bytes.insert(bytes.end(), tag.bytes.begin(), tag.bytes.end());
    if (tag.rest) {
      tag.rest([&](std::string_view piece) {
        bytes.insert(bytes.end(), piece.begin(), piece.end());
        if (bytes.size() > kPieceBytes) take(std::exchange(bytes, {}));
      });
    }
    bytes.resize(bytes.size() + padding);
  };
  append_little_endian(bytes, tags.size(), big ? 8 : 2);
  int64_t end = offset + bytes.size() + tags.size() * (4 + 2 * word) + word;
  for (const TiffTag& tag : tags) {
    append_little_endian(bytes, tag.code, 2);
    append_little_endian(bytes, tag.type, 2);
    append_little_endian(bytes, tag.size() / TIFFDataWidth(tag.type), word);
    if (tag.size() <= word) {
      append_values(tag, word - tag.size());
    } else {
      append_little_endian(bytes, end, word);
      end += tag.size() + tag.size() % 2;  // offsets are even
    }
  }
  append_little_endian(bytes, last ? 0 : end, word);
  for (const TiffTag& tag : tags) {
    if (tag.size() > word) append_values(tag, tag.size() % 2);
  }
  take(bytes);
}

// Channels are pages if they were planes in the input, or if ImageJ would not open them otherwise. But a TIFF's samples
// stay what they were, and so does alpha, which only a sample can be.
int samples_per_page(const Frame& frame) {
  const Shape& shape = frame.shape();
  const Series* series = frame.metadata.series.get();
  if (series != nullptr && series->is_planar() && shape.channels <= series->channels())
    return series->samples_among(shape.channels);
  const bool kept = series != nullptr && series->count("s") == shape.channels && series->page.type == shape.type;
  const bool opens = imagej_opens({shape, frame.metadata, shape.channels});
  return kept || opens || frame.metadata.alpha || (!imagej_has(shape.type) && shape.channels <= 4) ? shape.channels : 1;
}

class TiffWriter final : public Writer {
 public:
  explicit TiffWriter(const File& file) : file_(file), writer_(file) { file_.seek(kTiffPixelsOffset); }

  void set_options(const WriteOptions& options) override {
    wants_ome_ = extension_of(std::filesystem::path(options.path).stem()) == ".ome";
  }

  void write(const Frame& frame) override { writer_.write(frame, samples_per_page(frame)); }
  void forget(int64_t count) override { writer_.forget(count); }

  void finish() override {
    int64_t start = kTiffPixelsOffset;
    for (const Block& block : writer_.blocks()) start += block.arrays * block.planes() * block.plane().bytes();
    if (start % 2 != 0) file_.write(std::array<uint8_t, 1>{});
    start += start % 2;

    const auto discard = [](const std::vector<uint8_t>& /*piece*/) {};
    const bool big = make_directories(start, false, discard) > std::numeric_limits<uint32_t>::max();
    make_directories(start, big, [&](const std::vector<uint8_t>& piece) { file_.write(piece); });

    std::vector<uint8_t> header{'I', 'I'};
    append_little_endian(header, big ? TIFF_VERSION_BIG : TIFF_VERSION_CLASSIC, 2);
    if (big) append_little_endian(header, 8, 4);  // the size of an offset
    append_little_endian(header, start, big ? 8 : 4);
    file_.seek(0);
    file_.write(header);
  }

 private:
  enum class Kind { kImageJ, kOme, kPlain };

  // ImageJ has one array, and no BigTIFF. Pictures that differ, and have nothing else to keep, stay one sequence.
  Kind kind_for(const std::vector<Block>& blocks, bool big) const {
    if (wants_ome_) return Kind::kOme;
    if (blocks.size() == 1) return !big && imagej_opens(blocks.front()) ? Kind::kImageJ : Kind::kOme;
    const auto is_plain = [](const Block& block) {
      return block.planes() == block.times && block.metadata.scale == Scale{} && block.arrays == 1 &&
             block.position(0) == 0;
    };
    return std::ranges::all_of(blocks, is_plain) ? Kind::kPlain : Kind::kOme;
  }

  static void describe(std::vector<TiffTag>& tags, const std::vector<Block>& blocks, Kind kind) {
    if (kind == Kind::kOme) {
      tags.emplace_back(TIFFTAG_IMAGEDESCRIPTION, TIFF_ASCII, std::vector<int64_t>())
          .follow_with([&blocks](const TiffTag::Take& take) {
            ome_description(blocks, take);
            take(std::string(1, '\0'));
          });
    }
    if (kind != Kind::kImageJ) return;
    tags.emplace_back(TIFFTAG_IMAGEDESCRIPTION, TIFF_ASCII, imagej_description(blocks.front()));
    if (const ImageJLabels labels(blocks.front()); !labels.sizes.empty()) {
      const int64_t frames = blocks.front().times * blocks.front().slices;
      tags.emplace_back(kImageJTag, TIFF_LONG, std::vector{std::ssize(labels.header)}).repeat(labels.sizes, frames);
      tags.emplace_back(kImageJValuesTag, TIFF_BYTE, labels.header).repeat(labels.bytes, frames);
    }
  }

  // Gives `take` the directories in pieces, and returns where the last one ends.
  template <class Take>
  int64_t make_directories(int64_t offset, bool big, Take take) {
    const std::vector<Block>& blocks = writer_.blocks();
    const Kind kind = kind_for(blocks, big);
    int64_t pixels = kTiffPixelsOffset;
    for (const Block& block : blocks) {
      const std::vector<TiffTag> shared = tags_of_block(block, kind == Kind::kImageJ);
      const int64_t pages = block.arrays * block.planes();
      for (int64_t page = 0; page < pages; ++page) {
        std::vector<TiffTag> tags = shared;
        const int64_t within = page % block.planes();
        const int64_t plane = page - within + (kind == Kind::kOme ? ome_plane(block, within) : within);
        add_strips(tags, block.plane(), pixels + plane * block.plane().bytes(), big);
        if (page == 0 && &block == &blocks.front()) describe(tags, blocks, kind);
        const bool last = page + 1 == pages && &block == &blocks.back();
        encode_directory(std::move(tags), offset, big, last, [&](const std::vector<uint8_t>& piece) {
          take(piece);
          offset += std::ssize(piece);
        });
      }
      pixels += pages * block.plane().bytes();
    }
    return offset;
  }

  const File& file_;
  BlockWriter writer_;
  bool wants_ome_ = false;
};

}  // namespace

std::unique_ptr<Writer> write_tiff(const File& file) { return std::make_unique<TiffWriter>(file); }

}  // namespace dwell::cli
