#include "cli/formats/tiff_stack.h"

#include <algorithm>
#include <bit>
#include <tuple>

#include "cli/errors.h"
#include "cli/formats/format.h"
#include "cli/formats/orientation.h"
#include "cli/formats/tiff_cursor.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

using Kind = StackDescription::Kind;

std::string start_of(const FileText& text) { return text.read(FileText::kPieceBytes); }

// Where the first tag of XML is, after any declarations and comments.
int64_t root_of(const FileText& xml) {
  int64_t at = xml.find("<");
  for (std::string tag = xml.bytes(at, 4); tag.starts_with("<!") || tag.starts_with("<?"); tag = xml.bytes(at, 4))
    at = xml.find("<", tag == "<!--" ? xml.find("-->", at + 4) : at + 1);
  return at;
}

StackDescription describe_stack(const TiffDirectory& directory, std::string_view text) {
  const auto length = [&](int tag) { return std::max<uint64_t>(directory.number(tag), 1); };
  return {text, length(TIFFTAG_IMAGEWIDTH) * length(TIFFTAG_IMAGELENGTH) * length(TIFFTAG_IMAGEDEPTH) *
                    length(TIFFTAG_SAMPLESPERPIXEL)};
}

// The bytes of the page, if they are uncompressed and all in a row; else 0.
int64_t contiguous_bytes(TIFF* tiff) {
  if (TIFFIsTiled(tiff) != 0 || tiff_field<uint16_t>(tiff, TIFFTAG_COMPRESSION) != COMPRESSION_NONE) return 0;
  const bool planar = tiff_field<uint16_t>(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  for (uint32_t strip = 1; strip < TIFFNumberOfStrips(tiff); ++strip) {
    const uint64_t end = TIFFGetStrileOffset(tiff, strip - 1) + TIFFGetStrileByteCount(tiff, strip - 1);
    if (TIFFGetStrileOffset(tiff, strip) != end) return 0;
  }
  const uint64_t bytes = TIFFVStripSize64(tiff, tiff_field<uint32_t>(tiff, TIFFTAG_IMAGELENGTH)) *
                         (planar ? tiff_field<uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL) : 1);
  return std::max<int64_t>(static_cast<int64_t>(bytes), 0);
}

// For a stack whose further images follow the first without directories: MetaMorph's, and ImageJ's past 4 GB.
void find_images_without_directories(const TiffDirectory& directory, int64_t images, TiffEntry& entry) {
  const TiffCursor cursor(directory);
  const int64_t image_bytes = contiguous_bytes(cursor.get());
  if (image_bytes == 0) {
    throw Error(
        "the file promises {} images, but has one directory, and its pixels are compressed or scattered; "
        "export the whole stack with a page for each image",
        images);
  }
  const uint64_t start = TIFFGetStrileOffset(cursor.get(), 0);
  uint64_t end = cursor.file_bytes();
  for (const uint64_t offset : {directory.offset(), directory.next()}) {
    if (offset > start) end = std::min(end, offset);
  }
  const int64_t held = start < end ? (end - start) / image_bytes : 0;
  if (held < images) {
    throw Error("the file is cut short: its description promises {} images of {} bytes, but it holds {}", images,
                image_bytes, held);
  }
  entry.images = images;
  entry.image_bytes = image_bytes;
}

// Some microscopes write on past 4 GiB and let the offsets wrap round, so later pages would get the pixels of
// earlier ones. The last page alone may rightly cross that line.
void require_offsets_reach_end(const File& file, const TiffDirectory& last) {
  constexpr int64_t kReach = int64_t{1} << 32;
  const int64_t size = file.size().value_or(0);
  if (last.is_big() || size <= kReach || size - contiguous_bytes(TiffCursor(last).get()) <= kReach) return;
  throw Error(
      "the file is over 4 GiB but not BigTIFF, so its offsets do not reach all its pixels; export it as BigTIFF");
}

// tifffile writes pixels first, and their directories and the true description when it closes the file. Until then
// the file looks like a shorter stack with bytes after it. `end` is that of all its directories and their values.
// After any program's file there may be another.
void require_nothing_after(const File& file, const TiffHead& head, const TiffDirectory& last, const TiffEntry& entry,
                           uint64_t end) {
  if (entry.has_children) return;
  const std::vector<uint64_t> starts = last.numbers(entry.tiled ? TIFFTAG_TILEOFFSETS : TIFFTAG_STRIPOFFSETS);
  const std::vector<uint64_t> lengths = last.numbers(entry.tiled ? TIFFTAG_TILEBYTECOUNTS : TIFFTAG_STRIPBYTECOUNTS);
  if (starts.empty() || starts.size() != lengths.size()) return;
  uint64_t page_bytes = 0;
  for (size_t i = 0; i < starts.size(); ++i) {
    page_bytes += lengths[i];
    end = std::max(end, starts[i] + lengths[i] + (entry.images - 1) * entry.image_bytes);
  }
  const auto size = static_cast<uint64_t>(file.size().value_or(0));
  if (end >= size) return;
  require_no_second_picture(file, static_cast<int64_t>(end), 4);
  if (!head.is_from_tifffile() || starts.front() < last.offset()) return;

  constexpr uint64_t kSampled = 4096;
  std::vector<uint8_t> tail(std::min(size - end, kSampled));
  file.read_exactly_at(static_cast<int64_t>(end), tail);
  const bool zeros = std::ranges::all_of(tail, [](uint8_t byte) { return byte == 0; });
  if (zeros && (size - end < page_bytes || entry.image_bytes > 0)) return;  // padding
  throw Error("the file is unfinished: {} follow its last page, so its writer is still at work or did not close it",
              counted(static_cast<int64_t>(size - end), "byte"));
}

}  // namespace

TiffHead::TiffHead(const File& file)
    : directory(file),
      description(start_of(directory.text(TIFFTAG_IMAGEDESCRIPTION))),
      software(directory.text(TIFFTAG_SOFTWARE).read()),
      stack_description(stack_description_of(directory)),
      stack_text(stack_text_of(stack_description)),
      stack(describe_stack(directory, stack_text)) {}

// OME-XML says the most.
FileText stack_description_of(const TiffDirectory& directory) {
  const std::vector<FileText> texts = directory.texts(TIFFTAG_IMAGEDESCRIPTION);
  if (texts.size() < 2) return texts.empty() ? FileText() : texts.front();
  const auto kind = [](const FileText& text) { return StackDescription(stack_text_of(text), 1).kind; };
  return texts[kind(texts[0]) == Kind::kNone || kind(texts[1]) == Kind::kOme ? 1 : 0];
}

std::string stack_text_of(const FileText& description) {
  std::string start = start_of(description);
  if (start.starts_with("ImageJ=") || start.starts_with('{')) return description.read();
  if (std::ssize(start) == FileText::kPieceBytes)
    start += description.bytes(root_of(description), FileText::kPieceBytes);
  return start;
}

bool TiffHead::is_from_tifffile() const {
  return stack.kind == Kind::kTifffile || software.starts_with("tifffile") || description.starts_with("ImageJ=1.11a\n");
}

TiffEntry::TiffEntry(const TiffDirectory& directory)
    : offset(directory.offset()),
      width(directory.number(TIFFTAG_IMAGEWIDTH)),
      height(directory.number(TIFFTAG_IMAGELENGTH)),
      orientation(valid_orientation(directory.number(TIFFTAG_ORIENTATION))),
      reduced((directory.number(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0 ||
              directory.number(TIFFTAG_OSUBFILETYPE) == OFILETYPE_REDUCEDIMAGE),
      mask((directory.number(TIFFTAG_SUBFILETYPE) & FILETYPE_MASK) != 0),
      tiled(directory.count(TIFFTAG_TILEWIDTH) > 0),
      has_children(directory.number(TIFFTAG_SUBIFD) != 0) {}

TiffEntry TiffEntry::part(int64_t first, int64_t count) const {
  TiffEntry some = *this;
  if (offsets) {
    const int64_t index = page + first - listed_from;
    const int64_t listed = std::min(index, std::ssize(*offsets) - 1);
    some.offset = (*offsets)[listed] + (index - listed) * directory_bytes;
  } else {
    some.offset += first * directory_bytes;
  }
  some.shift += first * image_bytes;
  some.page += first;
  some.images = count;
  return some;
}

bool TiffEntry::absorb(const TiffEntry& next) {
  const auto kind = [](const TiffEntry& one) {
    return std::tuple(one.width, one.height, one.orientation, one.reduced, one.mask, one.tiled, one.has_children,
                      one.image_bytes > 0);
  };
  const auto distance = static_cast<int64_t>(next.offset - part(images - 1, 1).offset);
  if (kind(*this) != kind(next) || image_bytes > 0) return false;
  if (images > 1 && distance != directory_bytes) {
    if (!offsets) offsets = std::make_shared<std::deque<uint64_t>>(1, offset);
    listed_from = page;
    while (std::ssize(*offsets) < images) offsets->push_back(offsets->back() + directory_bytes);
  }
  directory_bytes = distance;
  ++images;
  return true;
}

std::vector<TiffEntry> list_directories(const File& file, const TiffHead& head) {
  // In place of the OME-XML that it writes last, tifffile first puts an empty description.
  if (head.is_from_tifffile() && head.directory.texts(TIFFTAG_IMAGEDESCRIPTION).size() == 1 &&
      head.description.empty()) {
    throw Error("the file is unfinished: its description is empty, as tifffile leaves an OME-TIFF until it closes it");
  }
  std::vector<TiffEntry> entries;
  uint64_t landmark = 0;  // it moves on at each power of two, so a loop comes back to it
  int64_t held = 0;
  int64_t promised = 0;
  uint64_t end = 0;
  TiffDirectory directory = head.directory;
  for (uint64_t number = 1;; ++number, directory = directory.at(directory.next())) {
    if (directory.offset() == landmark) throw Error("the TIFF is damaged: its directories form a loop");
    if (std::has_single_bit(number)) landmark = directory.offset();
    TiffEntry entry(directory);
    entry.page = held;
    end = std::max(end, directory.end());

    // tifffile describes each series on its first page. Others describe the file, and may repeat that on every page.
    if (held == 0 || (head.stack.kind == Kind::kTifffile && held >= promised)) {
      const StackDescription stack =
          held == 0 ? head.stack : describe_stack(directory, stack_text_of(stack_description_of(directory)));
      promised = held + std::min(stack.images, INT64_MAX - held);
      if (stack.kind == Kind::kTifffile && stack.one_directory && stack.images > 1) {
        find_images_without_directories(directory, stack.images, entry);
      }
    }
    if (entry.images > kMostArrayBytes - held) throw Error("the TIFF is damaged: it has too many images");
    held += entry.images;
    if (entries.empty() || !entries.back().absorb(entry)) entries.push_back(entry);
    if (directory.next() == 0) break;
  }

  const int64_t planes = std::min<uint64_t>(head.directory.count(kMetaMorphPlanesTag), INT64_MAX);
  if (planes > 1) promised = planes;
  if (held < promised && std::ranges::find(head.stack.parts, held) == head.stack.parts.end()) {
    const bool alone =
        entries.front().directory_bytes == 0 &&
        std::all_of(entries.begin() + 1, entries.end(), [](const TiffEntry& one) { return one.reduced; });
    if (!alone || (planes <= 1 && head.stack.kind != Kind::kImageJ)) {
      throw Error("the file is unfinished or cut short: its description promises {} images, but it holds {}", promised,
                  held);
    }
    find_images_without_directories(head.directory, promised, entries.front());
  }
  if (entries.size() > 1 || entries.front().image_bytes == 0) require_offsets_reach_end(file, directory);
  require_nothing_after(file, head, directory, entries.back(), end);
  return entries;
}

}  // namespace dwell::cli
