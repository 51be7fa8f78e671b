#include "cli/video/promised_size.h"

#include <array>
#include <bit>

namespace dwell::cli {
namespace {

// A long AVI is several RIFF chunks. One that was written to a pipe has no size.
int64_t end_of_riff_chunks(const File& file) {
  constexpr uint32_t kRiff = 0x46464952;
  std::array<uint32_t, 2> head{};
  int64_t end = 0;
  while (file.read_at(end, {reinterpret_cast<uint8_t*>(head.data()), sizeof head}) == sizeof head && head[0] == kRiff &&
         head[1] != UINT32_MAX) {
    end += int64_t{sizeof head} + head[1];
  }
  return end;
}

// Of the EBML element at `start`, which has an identifier of four bytes. 0 if its size is unknown, as in a live
// recording.
int64_t end_of_element(const File& file, int64_t start) {
  std::array<uint8_t, 8> size{};
  file.read_at(start + 4, size);
  if (size[0] == 0) return 0;
  const int bytes = std::countl_zero(size[0]) + 1;
  int64_t value = size[0] & (0xFF >> bytes);
  for (int i = 1; i < bytes; ++i) value = value << 8 | size[i];
  return value == (int64_t{1} << 7 * bytes) - 1 ? 0 : start + 4 + bytes + value;
}

int64_t end_of_segment(const File& file) {
  constexpr std::array<uint8_t, 4> kSegment{0x18, 0x53, 0x80, 0x67};
  const int64_t start = end_of_element(file, 0);
  std::array<uint8_t, 4> identifier{};
  file.read_at(start, identifier);
  return identifier == kSegment ? end_of_element(file, start) : 0;
}

}  // namespace

int64_t promised_size(const File& file, std::string_view demuxer) {
  if (demuxer == "avi") return end_of_riff_chunks(file);
  return demuxer == "matroska" ? end_of_segment(file) : 0;
}

}  // namespace dwell::cli
