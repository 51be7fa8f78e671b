// Highway compiles this file once for each instruction set.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "base/platform/prefetch.h"
#include "cpu/primitives/resample/kinds.h"

// As in routines.cpp, and SSE4 too, which gains little.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_BASELINE_TARGETS | HWY_EMU128 | HWY_SCALAR))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/primitives/resample/resample_routines.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace dwell::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using platform::kCacheLine;
using sampling::Place;
using sampling::Raster;
using sampling::Real;
using sampling::ScaleJob;
using sampling::WarpJob;

// Asks for `bytes` bytes from byte `first` of a row, if the image has that row.
HWY_INLINE void prefetch_row(const Raster& image, int y, int64_t first, int64_t bytes) {
  if (y >= image.height) return;
  const std::byte* start = image.row<std::byte>(y) + first;
  const auto skipped = static_cast<int64_t>(reinterpret_cast<uintptr_t>(start) % kCacheLine);
  for (int64_t i = -skipped; i < bytes; i += kCacheLine) platform::prefetch_ahead(start, i);
}

// Pixels from all over an image, and the ones to their right, lined up so that a loop can blend them in vectors.
template <class T, int kChannels, int kSamples>
class Pairs {
 public:
  // Three samples are copied as four, so this many columns must follow a pixel.
  static constexpr int kColumnsAfter = kChannels == 3 ? 2 : 1;

  // With one channel a pair stays together, and takes one move.
  T& left(int64_t sample) { return samples_[kChannels == 1 ? 2 * sample : sample]; }
  T& right(int64_t sample) { return samples_[kChannels == 1 ? 2 * sample + 1 : kSamples + 1 + sample]; }

  // Pixels must come in order.
  void collect(int64_t pixel, const T* from) {
    constexpr size_t kBytes = std::bit_ceil(size_t{kChannels}) * sizeof(T);
    std::memcpy(&left(pixel * kChannels), from, kChannels == 1 ? 2 * kBytes : kBytes);
    if constexpr (kChannels > 1) std::memcpy(&right(pixel * kChannels), from + kChannels, kBytes);
  }

  Real<T> blend(int64_t sample, Real<T> weight) { return sampling::blend<T>(left(sample), right(sample), weight); }

 private:
  std::array<T, size_t{2} * (kSamples + 1)> samples_;
};

#include "cpu/primitives/resample/orient.inc"
#include "cpu/primitives/resample/scale.inc"
#include "cpu/primitives/resample/warp.inc"

}  // namespace

Resampler<ir::Orient> find_orient(PixelFormat format) {
  return with_pixel_bytes(format, [](auto bytes) { return transpose<bytes.value>; });
}

Resampler<ir::Scale> find_linear(PixelFormat format) {
  return with_type(format.type, [](auto zero) { return linear<decltype(zero)>; });
}

Resampler<ir::Scale> find_nearest(PixelFormat format) {
  return with_pixel_bytes(format, [](auto bytes) { return nearest<bytes.value>; });
}

Resampler<ir::Warp> find_warp(PixelFormat format) {
  return with_type(format.type, [](auto zero) { return warp<decltype(zero)>; });
}

}  // namespace dwell::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dwell::cpu {

#define DWELL_BEST_FOR(set, find)               \
  ((set).name == "avx3" ? HWY_CHOOSE_AVX3(find) \
                        : ((set).name == "avx2" ? HWY_CHOOSE_AVX2(find) : HWY_STATIC_DISPATCH(find)))

Resampler<ir::Orient> find_resampler(const InstructionSet& set, const ir::Orient& /*kind*/, PixelFormat format) {
  return DWELL_BEST_FOR(set, find_orient)(format);
}

Resampler<ir::Scale> find_resampler(const InstructionSet& set, const ir::Scale& kind, PixelFormat format) {
  if (kind.linear) return DWELL_BEST_FOR(set, find_linear)(format);
  return DWELL_BEST_FOR(set, find_nearest)(format);
}

Resampler<ir::Warp> find_resampler(const InstructionSet& set, const ir::Warp& /*kind*/, PixelFormat format) {
  return DWELL_BEST_FOR(set, find_warp)(format);
}

}  // namespace dwell::cpu
#endif
