// Highway compiles this file once for each instruction set.
#include "cpu/primitives/denoise_routines.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "base/interrupt.h"
#include "base/portable/falloff.h"

// As in routines.cpp, and SSE4 too: without a fused multiply-add it gains nothing.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_BASELINE_TARGETS | HWY_EMU128 | HWY_SCALAR))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/primitives/denoise_routines.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace dwell::cpu::HWY_NAMESPACE {
namespace {

using ir::Denoise;

#include "cpu/simd/vectors.inc"

template <class T>
HWY_INLINE Vector<T> all(T value) {
  return hn::Set(Tag<T>{}, value);
}

template <class T>
struct Weight {
  Vector<T> value;  // 0 where it does not count
  hn::Mask<Tag<T>> counts;
};

// math::falloff, for a vector.
template <class T>
HWY_INLINE Weight<T> falloff(Vector<T> square, T rate) {
  const Vector<T> rounded = fused<T>(square, all(-rate), all(math::kRounder<T>));
  const Vector<T> f = fused<T>(square, all(-rate), all(math::kRounder<T>) - rounded);
  Vector<T> near_one = fused<T>(all<T>(math::kFalloff4), f, all<T>(math::kFalloff3));
  near_one = fused<T>(near_one, f, all<T>(math::kFalloff2));
  near_one = fused<T>(near_one, f, all<T>(math::kFalloff1));
  near_one = fused<T>(near_one, f, all<T>(1));
  const Tag<hwy::MakeUnsigned<T>> bits;
  const auto scaled =
      hn::BitCast(bits, near_one) + hn::ShiftLeft<math::Format<T>::kFraction>(hn::BitCast(bits, rounded));
  const auto counts = hn::Gt(rounded, all(math::kRounder<T> - math::kFalloffEnd));
  return {hn::IfThenElseZero(counts, hn::BitCast(Tag<T>{}, scaled)), counts};
}

// From a pixel's own sample, its weighted differences, and 1 over the total weight. NaN stays.
template <class T>
HWY_INLINE Vector<T> mean_of(const DenoiseTile& tile, Vector<T> own, Vector<T> sum, Vector<T> share) {
  const Vector<T> mean = fused<T>(sum, share, own);
  const Vector<T> lowest = all(static_cast<T>(tile.lowest));
  const Vector<T> highest = all(static_cast<T>(tile.highest));
  return hn::IfThenElse(mean < lowest, lowest, hn::IfThenElse(mean > highest, highest, mean));
}

template <class T>
struct Neighbour {
  int offset;  // samples
  T nearness;
};

template <class T, int kChannels>
void bilateral(const DenoiseTile& tile) {
  const int radius = tile.method.radius;
  const int64_t plane = tile.plane;
  const auto rate = static_cast<T>(tile.uniforms[Denoise::kRate]);
  const auto space_rate = static_cast<T>(tile.uniforms[Denoise::kSpaceRate]);
  // The scratch planes are several times as large as this list.
  auto* const first = static_cast<Neighbour<T>*>(tile.scratch);
  Neighbour<T>* end = first;
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      const int square = dx * dx + dy * dy;
      if (square == 0 || square > radius * radius) continue;
      *end++ = {static_cast<int>(dy * tile.pitch + dx), math::falloff(static_cast<T>(square), space_rate).or_zero()};
    }
  }

  const int64_t row_work = (end - first) * tile.width * kChannels;
  for (int y = 0; y < tile.height && !interrupt::requested(row_work); ++y) {
    for (int x = 0; x < tile.width; x += kLanes<T>) {
      const T* samples = static_cast<const T*>(tile.samples) + y * tile.pitch + x;
      Vector<T> own[kChannels];
      Vector<T> sums[kChannels];
      Vector<T> total = all<T>(1);
#pragma GCC unroll 4
      for (int c = 0; c < kChannels; ++c) {
        own[c] = load(samples + c * plane);
        sums[c] = all<T>(0);
      }
      for (const Neighbour<T>* neighbour = first; neighbour != end; ++neighbour) {
        Vector<T> differences[kChannels];
        Vector<T> apart = all<T>(0);
#pragma GCC unroll 4
        for (int c = 0; c < kChannels; ++c) {
          differences[c] = load(samples + c * plane + neighbour->offset) - own[c];
          apart =
              kChannels == 1 ? differences[c] : (c == 0 ? hn::Abs(differences[c]) : apart + hn::Abs(differences[c]));
        }
        const Weight<T> alike = falloff(apart * apart, rate);
        const Vector<T> weight = all(neighbour->nearness) * alike.value;
        total = total + weight;
#pragma GCC unroll 4
        for (int c = 0; c < kChannels; ++c)
          sums[c] = fused<T>(weight, hn::IfThenElseZero(alike.counts, differences[c]), sums[c]);
      }
      T* means = static_cast<T*>(tile.means) + y * tile.pitch + x;
      const Vector<T> share = all<T>(1) / total;
#pragma GCC unroll 4
      for (int c = 0; c < kChannels; ++c) store(mean_of<T>(tile, own[c], sums[c], share), means + c * plane);
    }
  }
}

// Until its last step, the planes of means hold the weighted differences.
template <class T, int kChannels>
class NonLocalMeans {
 public:
  static void run(const DenoiseTile& tile) {
    const NonLocalMeans self(tile);
    const int radius = tile.method.radius;
    const int64_t row_work = int64_t{2 * radius + 1} * tile.plane * (8 * kChannels + 4 * self.reach_);
    self.start();
    for (int dy = -radius; dy <= radius && !interrupt::requested(row_work); ++dy) {
      for (int dx = -radius; dx <= radius; ++dx) {
        if (dx == 0 && dy == 0) continue;
        self.square_differences(dy * tile.pitch + dx);
        self.sum_rows();
        self.add_neighbours(dy * tile.pitch + dx);
      }
    }
    self.finish();
  }

 private:
  // Sums are long chains, so several vectors go together.
  static constexpr int kGroup = std::clamp(kOverrun / 2 / kLanes<T>, 1, 4);

  explicit NonLocalMeans(const DenoiseTile& tile)
      : tile_(tile),
        reach_(tile.method.patch_radius),
        samples_(static_cast<const T*>(tile.samples)),
        sums_(static_cast<T*>(tile.means)),
        squares_(static_cast<T*>(tile.scratch)),
        totals_(squares_ + tile.plane) {}

  // `count` samples from `from` on, each `step` after the one before.
  HWY_INLINE static void add_up(const T* from, int64_t step, int count, Vector<T> (&sums)[kGroup]) {
#pragma GCC unroll 4
    for (int k = 0; k < kGroup; ++k) sums[k] = load(from + k * kLanes<T>);
    for (int i = 1; i < count; ++i) {
      from += step;
#pragma GCC unroll 4
      for (int k = 0; k < kGroup; ++k) sums[k] = sums[k] + load(from + k * kLanes<T>);
    }
  }

  void start() const {
    const int width = round_up(tile_.width, kGroup * kLanes<T>);
    for (int y = 0; y < tile_.height; ++y) {
      std::fill_n(totals_ + y * tile_.pitch, width, T{1});
      for (int c = 0; c < kChannels; ++c) std::fill_n(sums_ + c * tile_.plane + y * tile_.pitch, width, T{0});
    }
  }

  // Each goes `reach_` samples to the right, so that a patch's row starts at the patch's own column.
  void square_differences(int64_t offset) const {
    const int64_t plane = tile_.plane;
    const int width = round_up(tile_.width, kGroup * kLanes<T>) + 2 * reach_;
    for (int y = -reach_; y < tile_.height + reach_; ++y) {
      const T* own = samples_ + y * tile_.pitch - reach_;
      T* squares = squares_ + y * tile_.pitch;
      for (int x = 0; x < width; x += kLanes<T>) {
        Vector<T> square = all<T>(0);
#pragma GCC unroll 4
        for (int c = 0; c < kChannels; ++c) {
          const Vector<T> difference = load(own + c * plane + x + offset) - load(own + c * plane + x);
          square = c == 0 ? difference * difference : fused<T>(difference, difference, square);
        }
        store(square, squares + x);
      }
    }
  }

  void sum_rows() const {
    const int width = tile_.width;
    const int side = 2 * reach_ + 1;
    for (int y = -reach_; y < tile_.height + reach_; ++y) {
      T* squares = squares_ + y * tile_.pitch;
      for (int x = 0; x < width; x += kGroup * kLanes<T>) {
        Vector<T> rows[kGroup];
        add_up(squares + x, 1, side, rows);
#pragma GCC unroll 4
        for (int k = 0; k < kGroup; ++k) store(rows[k], squares + x + k * kLanes<T>);
      }
    }
  }

  void add_neighbours(int64_t offset) const {
    // A store of a vector may alias anything, so what the loop reads is copied first.
    const auto [pitch, plane] = std::pair{tile_.pitch, tile_.plane};
    const auto [samples, sums, totals] = std::tuple{samples_, sums_, totals_};
    const auto rate = static_cast<T>(tile_.uniforms[Denoise::kRate]);
    const Vector<T> allowance = all(static_cast<T>(tile_.uniforms[Denoise::kAllowance]));
    for (int y = 0; y < tile_.height; ++y) {
      for (int x = 0; x < tile_.width; x += kGroup * kLanes<T>) {
        Vector<T> distances[kGroup];
        add_up(squares_ + (y - reach_) * pitch + x, pitch, 2 * reach_ + 1, distances);
#pragma GCC unroll 4
        for (int k = 0; k < kGroup; ++k) {
          const int64_t at = y * pitch + x + k * kLanes<T>;
          const Weight<T> alike = falloff(distances[k] - hn::Min(distances[k], allowance), rate);
          store(load(totals + at) + alike.value, totals + at);
#pragma GCC unroll 4
          for (int c = 0; c < kChannels; ++c) {
            const int64_t i = at + c * plane;
            const Vector<T> difference =
                hn::IfThenElseZero(alike.counts, load(samples + i + offset) - load(samples + i));
            store(fused<T>(alike.value, difference, load(sums + i)), sums + i);
          }
        }
      }
    }
  }

  void finish() const {
    for (int y = 0; y < tile_.height; ++y) {
      for (int x = 0; x < tile_.width; x += kLanes<T>) {
        const int64_t at = y * tile_.pitch + x;
        const Vector<T> share = all<T>(1) / load(totals_ + at);
        for (int64_t i = at; i < at + kChannels * tile_.plane; i += tile_.plane)
          store(mean_of<T>(tile_, load(samples_ + i), load(sums_ + i), share), sums_ + i);
      }
    }
  }

  const DenoiseTile& tile_;
  int reach_;  // of a patch
  const T* samples_;
  T* sums_;
  T* squares_;  // and then the sums of their rows
  T* totals_;
};

template <class T>
DenoiseRoutine find_for(Denoise::Kind kind, int channels) {
  constexpr std::array kBilateral{bilateral<T, 1>, bilateral<T, 2>, bilateral<T, 3>, bilateral<T, 4>};
  constexpr std::array kNonLocal{NonLocalMeans<T, 1>::run, NonLocalMeans<T, 2>::run, NonLocalMeans<T, 3>::run,
                                 NonLocalMeans<T, 4>::run};
  return (kind == Denoise::Kind::kBilateral ? kBilateral : kNonLocal)[channels - 1];
}

}  // namespace

DenoiseRoutine find_denoise(Denoise::Kind kind, PixelFormat real) {
  return real.type == SampleType::kF32 ? find_for<float>(kind, real.channels) : find_for<double>(kind, real.channels);
}

}  // namespace dwell::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dwell::cpu {

DenoiseRoutine find_denoise_routine(const InstructionSet& set, ir::Denoise::Kind kind, PixelFormat real) {
  using Find = DenoiseRoutine (*)(ir::Denoise::Kind, PixelFormat);
  Find find = HWY_STATIC_DISPATCH(find_denoise);
  if (set.name == "avx3") find = HWY_CHOOSE_AVX3(find_denoise);
  if (set.name == "avx2") find = HWY_CHOOSE_AVX2(find_denoise);
  return find(kind, real);
}

}  // namespace dwell::cpu
#endif
