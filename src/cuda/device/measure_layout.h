// What the host tells the kernels that measure. The host and NVRTC both compile this file.
#pragma once

#include "base/portable/levels.h"
#include "cuda/device/layout.h"

namespace dwell::device {

constexpr int kVectorBytes = 16;

// A group is the fewest pixels that fill whole vectors.
constexpr int group_pixels(int pixel_bytes) {
  int pixels = 1;
  while (pixels * pixel_bytes % kVectorBytes != 0) pixels *= 2;
  return pixels;
}

// The groups that a thread loads before it uses any.
constexpr int batch_groups(int pixel_bytes) { return group_pixels(pixel_bytes) * pixel_bytes == kVectorBytes ? 4 : 2; }

// An image or a volume as one sequence of pixels, in reading order.
struct Sequence {
  Image image;
  long long slice_stride;
  unsigned pixels;
  bool contiguous;
  bool aligned;  // every whole group starts on a vector, and has no gap
};

constexpr int kCountThreads = 512;
constexpr int kSharedCounters = 48 * 1024 / 4;
constexpr int kDigitBits = 8;  // of a percentile
constexpr int kDigits = 1 << kDigitBits;

// Otsu's level is sought in sections of this many bins.
constexpr int kSectionBins = 4 * kCountThreads;
constexpr int kMostSections = 65536 / kSectionBins;

// A block counts bytes by their values. Other samples have a last bin for those that are not counted, which saves a
// branch for each.
constexpr int block_counters(int sample_bytes, int channels, int bins) {
  return (sample_bytes == 1 ? 256 : bins + 1) * channels;
}

// A block keeps this many copies of its counters, so that lanes seldom meet in a bank. 0 if even one does not fit.
constexpr int counter_copies(int counters) {
  int copies = kWarp;
  while (copies * counters > kSharedCounters) copies /= 2;
  return copies;
}

// Bins of integers that start on a whole number and are 2^shift wide. Other bins have a negative shift.
struct WholeBins {
  int low;
  unsigned span;
  int shift;
};

// The start of the workspace. It and the counts after it are zero at first.
struct alignas(16) Progress {
  unsigned finished_blocks;
  measure::Selection<double> selections[4];  // room for those of any type
  measure::Split splits[4 * kMostSections];
};

struct CountArguments {
  Sequence input;
  Sequence mask;  // of bytes, if the kernel is for one
  Progress* progress;
  unsigned* counts;  // for each bin, each channel's
  void* result;
  const void* extremes;  // for a level of wide samples
  measure::Bins bins;    // of a histogram
  WholeBins whole_bins;
  double share;  // of a percentile
  int shift;     // the place of this launch's digit
  measure::LevelRule rule;
  bool finishes;  // this is a second launch, for counts that are too many for one block
};

template <class Visit>
constexpr void for_each_pointer(CountArguments& arguments, const Visit& visit) {
  visit(arguments.input.image.data, kFirstInput);
  visit(arguments.extremes, kSecondInput);
  visit(arguments.mask.image.data, kLastInput);
  visit(arguments.progress, kWorkspace);
  visit(arguments.counts, kWorkspace);
  visit(arguments.result, kResult);
}

}  // namespace dwell::device
