// Reads an image as one sequence of pixels, a group at a time.
#pragma once

#include "cuda/device/measure_layout.h"
#include "cuda/device/scalar.cuh"

namespace dwell::device {

using measure::Long;
using measure::Unsigned;

struct Place {
  int x;
  unsigned y;  // through all slices
};

DWELL_INLINE Place place_of(const Sequence& input, unsigned pixel) {
  const unsigned y = pixel / static_cast<unsigned>(input.image.width);
  return {static_cast<int>(pixel - y * input.image.width), y};
}

DWELL_INLINE Place next_place(Place place, int width) {
  return place.x + 1 == width ? Place{0, place.y + 1} : Place{place.x + 1, place.y};
}

DWELL_INLINE const unsigned char* row_of(const Sequence& input, unsigned y) {
  const auto height = static_cast<unsigned>(input.image.height);
  if (y < height) return input.image.data + y * input.image.stride;
  return input.image.data + y / height * input.slice_stride + y % height * input.image.stride;
}

// A bit for each sample of `count` pixels of bytes, which is set if that is not 0.
template <int kChannels>
DWELL_INLINE Unsigned flags_of(const Sequence& mask, unsigned first, int count) {
  Unsigned flags = 0;
#pragma unroll 4
  for (int i = 0; i < count; ++i) {
    const Place place = mask.contiguous ? Place{} : place_of(mask, first + i);
    const unsigned char* pixel = row_of(mask, place.y) + (mask.contiguous ? Long{first} + i : place.x) * kChannels;
#pragma unroll
    for (int c = 0; c < kChannels; ++c) flags |= Unsigned{pixel[c] != 0} << (i * kChannels + c);
  }
  return flags;
}

template <class T, int kChannels>
struct Group {
  static constexpr int kSize = sizeof(T);
  static constexpr int kPixelBytes = kSize * kChannels;
  static constexpr int kPixels = group_pixels(kPixelBytes);
  static constexpr int kBatch = batch_groups(kPixelBytes);
  static constexpr int kWords = kPixels * kPixelBytes / 4;

  unsigned words[kWords];

  DWELL_INLINE T sample(int pixel, int channel) const {
    const int byte = pixel * kPixelBytes + channel * kSize;
    const unsigned word = words[byte / 4];
    if constexpr (kSize == 8) {
      return math::from_bits(Unsigned{words[byte / 4 + 1]} << 32 | word);
    } else if constexpr (measure::kFloating<T>) {
      return math::from_bits(word);
    } else if constexpr (kSize == 1) {
      return __byte_perm(word, 0, 0x4440 + byte % 4);
    } else {
      return static_cast<T>(word >> (8 * (byte % 4)));
    }
  }

  DWELL_INLINE static const unsigned char* address(const Sequence& input, Place place) {
    return row_of(input, place.y) + Long{place.x} * kPixelBytes;
  }

  // A whole group of an aligned sequence.
  DWELL_INLINE static Group aligned(const Sequence& input, unsigned first) {
    struct alignas(kVectorBytes) Vector {
      unsigned words[4];
    };
    const unsigned char* start =
        input.contiguous ? input.image.data + Long{first} * kPixelBytes : address(input, place_of(input, first));
    Group group;
#pragma unroll
    for (int i = 0; i < kWords / 4; ++i) {
      const Vector vector = reinterpret_cast<const Vector*>(start)[i];
#pragma unroll
      for (int w = 0; w < 4; ++w) group.words[4 * i + w] = vector.words[w];
    }
    return group;
  }

  // `count` pixels of any sequence.
  DWELL_INLINE static Group anywhere(const Sequence& input, unsigned first, int count) {
    constexpr int kMargin = kSize < 4 ? (3 + kPixelBytes - 1) / kPixelBytes : 0;  // keeps whole words within the row
    const Place place = place_of(input, first);
    const bool inside = place.x >= kMargin && place.x + kPixels + kMargin <= input.image.width;
    return inside ? by_words(address(input, place)) : by_samples(input, place, count);
  }

 private:
  DWELL_INLINE static Group by_words(const unsigned char* start) {
    const unsigned skew = kSize < 4 ? reinterpret_cast<Unsigned>(start) % 4 : 0;
    const auto* from = reinterpret_cast<const unsigned*>(start - skew);
    const unsigned last = skew != 0 ? from[kWords] : 0;
    Group group;
#pragma unroll
    for (int w = 0; w < kWords; ++w)
      group.words[w] = __funnelshift_r(from[w], w + 1 < kWords ? from[w + 1] : last, 8 * skew);
    return group;
  }

  DWELL_INLINE static Group by_samples(const Sequence& input, Place place, int count) {
    using Unit = measure::Either<kSize == 1, u8, measure::Either<kSize == 2, u16, u32>>;
    constexpr int kUnit = sizeof(Unit);
    Group group{};
#pragma unroll
    for (int pixel = 0; pixel < kPixels; ++pixel) {
      if (pixel >= count) continue;
      const auto* from = reinterpret_cast<const Unit*>(address(input, place));
#pragma unroll
      for (int i = 0; i < kPixelBytes / kUnit; ++i) {
        const int byte = pixel * kPixelBytes + i * kUnit;
        group.words[byte / 4] |= unsigned{from[i]} << (8 * (byte % 4));
      }
      place = next_place(place, input.image.width);
    }
    return group;
  }
};

// Calls visit(group, its first pixel, its count of pixels) in order, for the groups of a batch that lie in the image.
template <class G, class Visit>
DWELL_INLINE void visit_batch(const Sequence& input, Unsigned first, unsigned step, const Visit& visit) {
  if (input.aligned && first + (G::kBatch - 1) * step + G::kPixels <= input.pixels) {
    const auto start = static_cast<unsigned>(first);
    G groups[G::kBatch];
#pragma unroll
    for (int k = 0; k < G::kBatch; ++k) groups[k] = G::aligned(input, start + k * step);
#pragma unroll
    for (int k = 0; k < G::kBatch; ++k) visit(groups[k], start + k * step, G::kPixels);
    return;
  }
#pragma unroll 1
  for (int k = 0; k < G::kBatch && first < input.pixels; ++k, first += step) {
    const auto start = static_cast<unsigned>(first);
    const int count = input.pixels - start < G::kPixels ? static_cast<int>(input.pixels - start) : G::kPixels;
    visit(G::anywhere(input, start, count), start, count);
  }
}

// Calls work(first, step) for this thread's batches, of a grid that may have any size.
template <class G, int kThreads, class Work>
DWELL_INLINE void for_each_batch(const Sequence& input, const Work& work) {
  constexpr unsigned kStep = kThreads * G::kPixels;
  constexpr Unsigned kBlockPixels = kStep * G::kBatch;
#pragma unroll 1
  for (Unsigned first = blockIdx.x * kBlockPixels + threadIdx.x * G::kPixels; first < input.pixels;
       first += gridDim.x * kBlockPixels)
    work(first, kStep);
}

}  // namespace dwell::device
