#include "cli/formats/tiff_directory.h"

#include <tiffio.h>

#include <algorithm>

#include "cli/errors.h"

namespace dwell::cli {
namespace {

// 0 for an unknown type.
uint64_t value_bytes(int type) { return type <= TIFF_IFD8 ? TIFFDataWidth(static_cast<TIFFDataType>(type)) : 0; }

}  // namespace

TiffDirectory::TiffDirectory(const File& file) : file_(&file), file_bytes_(file.size().value_or(0)) {
  big_endian_ = bytes_at(0, 1, 1)[0] == 'M';
  if (decode(bytes_at(2, 1, 2)) == TIFF_VERSION_BIG) word_ = 8;
  load(decode(bytes_at(word_, 1, word_)));
}

TiffDirectory TiffDirectory::at(uint64_t offset) const {
  TiffDirectory other = *this;
  other.load(offset);
  return other;
}

void TiffDirectory::load(uint64_t offset) {
  constexpr uint64_t kMostEntries = 4096;  // as in libtiff
  const size_t count_bytes = is_big() ? 8 : 2;
  const size_t entry_bytes = 4 + 2 * word_;
  const uint64_t entries = offset == 0 ? 0 : decode(bytes_at(offset, 1, count_bytes));
  if (entries == 0 || entries > kMostEntries) {
    throw Error("the TIFF is unfinished or damaged: there is no directory at byte {}", offset);
  }
  table_ = bytes_at(offset, 1, count_bytes + entries * entry_bytes + word_);
  offset_ = offset;
  next_ = decode(std::span(table_).last(word_));
  entries_.clear();
  for (size_t at = count_bytes; at + word_ < table_.size(); at += entry_bytes) {
    const auto field = [&](size_t start, size_t size) { return decode(std::span(table_).subspan(at + start, size)); };
    const auto type = static_cast<int>(field(2, 2));
    const uint64_t count = field(4, word_);
    if (value_bytes(type) == 0) continue;
    const bool fits = count <= word_ / value_bytes(type);
    entries_.push_back(
        {static_cast<int>(field(0, 2)), type, count, fits ? offset + at + 4 + word_ : field(4 + word_, word_), at});
  }
}

uint64_t TiffDirectory::end() const {
  uint64_t end = offset_ + table_.size();
  for (const Entry& entry : entries_) end = std::max(end, entry.start + entry.count * value_bytes(entry.type));
  return end;
}

uint64_t TiffDirectory::count(int tag) const {
  const Entry* entry = find(tag);
  return entry != nullptr ? entry->count : 0;
}

std::vector<uint64_t> TiffDirectory::numbers(int tag, uint64_t most, uint64_t first) const {
  const Entry* entry = find(tag);
  if (entry == nullptr || first >= entry->count) return {};
  constexpr std::array kWhole{TIFF_BYTE,  TIFF_SHORT, TIFF_SSHORT, TIFF_LONG,
                              TIFF_SLONG, TIFF_IFD,   TIFF_LONG8,  TIFF_IFD8};
  if (std::ranges::find(kWhole, entry->type) == kWhole.end()) return {};
  const uint64_t size = value_bytes(entry->type);
  return numbers_at(entry->start + first * size, std::min(entry->count - first, most), size);
}

double TiffDirectory::reciprocal(int tag) const {
  const Entry* entry = find(tag);
  if (entry == nullptr || entry->type != TIFF_RATIONAL || entry->count == 0) return 0;
  const std::vector<uint64_t> parts = numbers_at(entry->start, 2, 4);
  return parts[0] == 0 ? 0 : static_cast<double>(parts[1]) / static_cast<double>(parts[0]);
}

uint64_t TiffDirectory::start(int tag) const {
  const Entry* entry = find(tag);
  return entry != nullptr ? entry->start : 0;
}

std::vector<uint64_t> TiffDirectory::numbers_at(uint64_t start, uint64_t count, uint64_t size) const {
  const std::vector<uint8_t> bytes = bytes_at(start, count, size);
  std::vector<uint64_t> values;
  for (size_t at = 0; at < bytes.size(); at += size) values.push_back(decode(std::span(bytes).subspan(at, size)));
  return values;
}

std::string TiffDirectory::text_at(uint64_t start, uint64_t most) const {
  const std::vector<uint8_t> bytes = bytes_at(start, most, 1);
  return {bytes.begin(), std::ranges::find(bytes, 0)};
}

uint64_t TiffDirectory::number(int tag) const {
  const std::vector<uint64_t> values = numbers(tag, 1);
  return values.empty() ? 0 : values.front();
}

FileText TiffDirectory::text(int tag) const {
  const std::vector<FileText> all = texts(tag);
  return all.empty() ? FileText() : all.front();
}

std::vector<FileText> TiffDirectory::texts(int tag) const {
  std::vector<FileText> found;
  for (const Entry& entry : entries_) {
    if (entry.tag != tag || value_bytes(entry.type) != 1 || found.size() == 2) continue;
    require_within_file(entry.start, entry.count, 1);
    found.emplace_back(*file_, entry.start, entry.count);
  }
  return found;
}

std::vector<uint8_t> TiffDirectory::table_without_metadata() const {
  constexpr uint64_t kMostValues = 1024;
  constexpr int kLastLayoutTag = TIFFTAG_TILEDEPTH;  // of the private ones. Those of codecs that follow are short.
  std::vector<uint8_t> table = table_;
  for (const Entry& entry : entries_) {
    if (entry.count <= kMostValues || (entry.tag != TIFFTAG_IMAGEDESCRIPTION && entry.tag <= kLastLayoutTag)) continue;
    const std::span count = std::span(table).subspan(entry.at + 4, word_);
    std::ranges::fill(count, 0);
    (big_endian_ ? count.back() : count.front()) = 1;
  }
  return table;
}

const TiffDirectory::Entry* TiffDirectory::find(int tag) const {
  const auto entry = std::ranges::find(entries_, tag, &Entry::tag);
  return entry != entries_.end() ? &*entry : nullptr;
}

void TiffDirectory::require_within_file(uint64_t start, uint64_t count, uint64_t size) const {
  if (start > file_bytes_ || count > (file_bytes_ - start) / size) throw Error("the file is cut short");
}

std::vector<uint8_t> TiffDirectory::bytes_at(uint64_t start, uint64_t count, uint64_t size) const {
  require_within_file(start, count, size);
  if (start >= offset_ && start + count * size <= offset_ + table_.size()) {
    const auto held = std::span(table_).subspan(start - offset_, count * size);
    return {held.begin(), held.end()};
  }
  std::vector<uint8_t> bytes(count * size);
  file_->read_exactly_at(static_cast<int64_t>(start), bytes);
  return bytes;
}

uint64_t TiffDirectory::decode(std::span<const uint8_t> bytes) const {
  uint64_t value = 0;
  for (size_t i = 0; i < bytes.size(); ++i) value = value << 8 | bytes[big_endian_ ? i : bytes.size() - 1 - i];
  return value;
}

}  // namespace dwell::cli
