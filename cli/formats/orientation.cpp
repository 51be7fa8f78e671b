#include "cli/formats/orientation.h"

#include <fmt/core.h>

#include <array>
#include <utility>

namespace dwell::cli {
namespace {

constexpr int kOrientationTag = 274;
constexpr int kExifShort = 3;

}  // namespace

uint32_t exif_number(std::span<const uint8_t> exif, int tag) {
  constexpr size_t kEntryBytes = 12;
  const auto number = [&](size_t at, size_t bytes) {
    size_t value = 0;
    if (at + bytes > exif.size()) return value;
    for (size_t i = 0; i < bytes; ++i) value = value << 8 | exif[at + (exif[0] == 'M' ? i : bytes - 1 - i)];
    return value;
  };
  const size_t directory = number(4, 4);
  for (size_t i = 0; i < number(directory, 2); ++i) {
    const size_t entry = directory + 2 + i * kEntryBytes;
    if (std::cmp_equal(number(entry, 2), tag)) return number(entry + 8, number(entry + 2, 2) == kExifShort ? 2 : 4);
  }
  return 0;
}

int valid_orientation(uint64_t value) { return value >= 1 && value <= 8 ? static_cast<int>(value) : 1; }

int exif_orientation(std::span<const uint8_t> exif) { return valid_orientation(exif_number(exif, kOrientationTag)); }

std::vector<uint8_t> exif_with_orientation(int orientation) {
  std::vector<uint8_t> exif{'I', 'I'};

  // The version and the directory's offset; its count of entries; the tag, its type, count and value; no further link.
  for (const int half : {42, 8, 0, 1, kOrientationTag, kExifShort, 1, 0, orientation, 0, 0, 0}) {
    exif.push_back(half & 0xFF);
    exif.push_back(half >> 8);
  }
  return exif;
}

std::string orientation_note(int orientation) {
  constexpr std::array kStages{"flip(horizontal)",       "flip(both)", "flip(vertical)", "transpose", "rotate90(-1)",
                               "transpose | flip(both)", "rotate90"};
  return fmt::format(
      "the pipeline sees the pixels as they are stored, and PNG and TIFF results keep EXIF orientation {}; '{}' turns "
      "the picture as viewers show it",
      orientation, kStages.at(orientation - 2));
}

}  // namespace dwell::cli
