// Zeiss LSM: one tag holds a C structure with the lengths of the axes and the size of a voxel.

#include <bit>

#include "cli/formats/tiff_layout.h"

namespace dwell::cli {

std::vector<Series> lsm_series(TiffPages& pages) {
  enum Offset { kSlices = 16, kTimes = 24, kVoxel = 40, kInterval = 112, kEnd = 120 };
  const TiffDirectory& directory = pages.head().directory;
  if (directory.count(kZeissLsmTag) < kEnd) return {};
  const auto field = [&](int offset, int bytes) {
    return directory.numbers_at(directory.start(kZeissLsmTag) + offset, 1, bytes)[0];
  };
  const auto real = [&](int offset) { return std::bit_cast<double>(field(offset, 8)); };
  const std::array lengths{static_cast<int64_t>(field(kTimes, 4)), static_cast<int64_t>(field(kSlices, 4))};
  const int64_t each = product_of(lengths);
  if (each == 0 || pages.count() % each != 0) return {};  // as in a line scan, whose rows are times or slices

  Series series("ptz", {pages.count() / each, lengths[0], lengths[1]});
  if (pages.shape().channels > 1) series.axes.push_back({'c', pages.shape().channels, Axis::Along::kSamples});
  series.scale =
      Scale{real(kVoxel), real(kVoxel + 8), series.has('z') ? real(kVoxel + 16) : 0, "m", real(kInterval)}.in("um");
  return {series};
}

}  // namespace dwell::cli
