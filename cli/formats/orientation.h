#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace dwell::cli {

// A tag's value in the first directory of an EXIF or MPF block, which starts as a TIFF file does. 0 if it has no such
// tag or is damaged.
uint32_t exif_number(std::span<const uint8_t> exif, int tag);

// A tag's value if it is an orientation, else 1, upright.
int valid_orientation(uint64_t value);

int exif_orientation(std::span<const uint8_t> exif);

// An EXIF block that holds nothing else.
std::vector<uint8_t> exif_with_orientation(int orientation);

// Gives the stages that apply an orientation of 2 to 8.
std::string orientation_note(int orientation);

}  // namespace dwell::cli
