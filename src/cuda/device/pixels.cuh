// A lane's N pixels of one row as they lie in memory, and the ways to and from its values.
#pragma once

#include "cuda/device/packed.cuh"

namespace dwell::device {

// Where in its word each pixel's integer lies, for integers and for floats that are `biased`.
template <int N>
struct Integers {
  unsigned word[N];
  int byte[N];

  DWELL_INLINE Integers(const Lanes<float, N>& biased_values) {
#pragma unroll
    for (int i = 0; i < N; ++i) {
      word[i] = __float_as_uint(biased_values.v[i]);
      byte[i] = 0;
    }
  }

  template <Integer T>
  DWELL_INLINE Integers(const Lanes<T, N>& values) {
#pragma unroll
    for (int i = 0; i < N; ++i) {
      word[i] = static_cast<unsigned>(values.v[i]);
      byte[i] = 0;
    }
  }

  // Only the low byte of a biased half is the integer's.
  template <class Row>
  DWELL_INLINE Integers(const Pairs<Row, N>& biased_values) {
#pragma unroll
    for (int i = 0; i < N; ++i) {
      word[i] = biased_values.v[i % (N / 2)];
      byte[i] = i < N / 2 ? 0 : 2;
    }
  }

  template <int M>
  DWELL_INLINE Integers(const PackedMasks<M>& masks) {
#pragma unroll
    for (int i = 0; i < N; ++i) {
      word[i] = masks.v[i / 4];
      byte[i] = i % 4;
    }
  }
};

// With kMirrored, a lane reads them from the last to the first.
template <class T, int kChannels, int N, bool kMirrored = false>
struct Pixels {
  static constexpr int kPixelStep = (kMirrored ? -kChannels : kChannels) * static_cast<int>(sizeof(T));
  static constexpr int kPixels = N;
  static constexpr int kSize = sizeof(T);
  static constexpr int kSamples = N * kChannels;
  static constexpr int kBytes = kSamples * kSize;
  static constexpr int kWords = (kBytes + 3) / 4;
  static constexpr bool kSigned = static_cast<T>(-1) < static_cast<T>(1);
  static constexpr bool kFloat = static_cast<T>(0.5) != 0;

  unsigned words[kWords];

  // As floats, or as doubles for the types that need them.
  DWELL_INLINE auto channel(int c) const {
    Lanes<decltype(to_real(T{})), N> r;
#pragma unroll
    for (int i = 0; i < N; ++i) r.v[i] = real(place(i, c) * kSize);
    return r;
  }

  // Of an integer type.
  template <Integer As>
  DWELL_INLINE auto channel(int c) const {
    Lanes<As, N> r;
#pragma unroll
    for (int i = 0; i < N; ++i) r.v[i] = static_cast<As>(integer(place(i, c) * kSize));
    return r;
  }

  // Of u8 or u16.
  DWELL_INLINE auto channel_shorts(int c) const {
    PackedShorts<N> r;
#pragma unroll
    for (int i = 0; i < N / 2; ++i) {
      const int low = place(i, c) * kSize;
      const int high = place(i + N / 2, c) * kSize;
      r.v[i] =
          __byte_perm(words[low / 4], words[high / 4], pair_at(low % 4, high % 4)) & (kSize == 1 ? 0x00FF00FF : ~0U);
    }
    return r;
  }

  // Of u8.
  DWELL_INLINE auto channel_halves(int c) const {
    const unsigned rounder = half2_of(kHalfRounder);
    PackedHalves<N> r;
#pragma unroll
    for (int i = 0; i < N / 2; ++i) {
      const int low = place(i, c);
      const int high = place(i + N / 2, c);
      r.v[i] =
          low / 4 == high / 4
              ? __byte_perm(words[low / 4], rounder, 0x5050 | low % 4 | high % 4 << 8)
              : (__byte_perm(words[low / 4], words[high / 4], low % 4 | (4 + high % 4) << 8) & 0x00FF00FF) | rounder;
    }
    return unbiased(r);
  }

  // Of u8.
  DWELL_INLINE auto channel_masks(int c) const {
    if constexpr (kPixelStep == 1) {
      PackedMasks<N> r;
#pragma unroll
      for (int w = 0; w < kWords; ++w) r.v[w] = words[w];
      return r;
    } else {
      return PackedMasks<N>(channel<u32>(c));
    }
  }

  // A lone mask is in order already.
  template <int M>
  DWELL_INLINE static Pixels of(const PackedMasks<M>& masks) {
    Pixels r;
#pragma unroll
    for (int w = 0; w < kWords; ++w) r.words[w] = masks.v[w];
    return r;
  }

  // Each channel's values: as they are, but floats are biased for the 8- and 16-bit integers.
  template <class... Channels>
  DWELL_INLINE static Pixels of(const Channels&... channels) {
    Pixels r;
    if constexpr (kSame<T, f16>) {
      const Lanes<float, N> all[] = {channels...};
      const auto sample = [&](int i) { return i < kSamples ? all[i % kChannels].v[i / kChannels] : 0; };
#pragma unroll
      for (int w = 0; w < kWords; ++w) r.words[w] = half2_pack(sample(2 * w), sample(2 * w + 1));
    } else if constexpr (kSize <= 2) {
      const Integers<N> all[] = {channels...};
#pragma unroll
      for (int w = 0; w < kWords; ++w) {
        r.words[w] = kSize == 2 ? pair(all, 2 * w) : __byte_perm(pair(all, 4 * w), pair(all, 4 * w + 2), 0x5410);
      }
    } else {
      int c = 0;
      (r.set(c++, channels), ...);
    }
    return r;
  }

  // For u8, from floats that need not be rounded or in range.
  template <class... Channels>
  DWELL_INLINE static Pixels storing(const Channels&... channels) {
    const Lanes<float, N> all[] = {channels...};
    const auto sample = [&](int i) { return i < kSamples ? all[i % kChannels].v[i / kChannels] : 0; };
    Pixels r;
#pragma unroll
    for (int w = 0; w < kWords; ++w)
      r.words[w] = to_bytes(sample(4 * w), sample(4 * w + 1), to_bytes(sample(4 * w + 2), sample(4 * w + 3), 0));
    return r;
  }

  DWELL_INLINE static Pixels of_samples(const T (&samples)[kSamples]) {
    Pixels r{};
#pragma unroll
    for (int i = 0; i < kSamples; ++i) {
      if constexpr (kFloat) {
        r.put(i, math::to_bits(samples[i]));
      } else {
        r.words[i * kSize / 4] |= (static_cast<unsigned>(samples[i]) & ~0U >> (32 - 8 * kSize)) << 8 * (i * kSize % 4);
      }
    }
    return r;
  }

 private:
  DWELL_INLINE static int place(int pixel, int c) { return (kMirrored ? N - 1 - pixel : pixel) * kChannels + c; }

  // Has __byte_perm take two bytes of its first word, from `low` on, and two of its second.
  DWELL_INLINE static unsigned pair_at(int low, int high) {
    return low | (low + 1) % 4 << 4 | (4 + high) << 8 | (4 + (high + 1) % 4) << 12;
  }

  template <class Bits>
  DWELL_INLINE void put(int sample, Bits bits) {
    words[sample * kSize / 4] = static_cast<unsigned>(bits);
    if constexpr (kSize == 8) words[2 * sample + 1] = static_cast<unsigned>(bits >> 32);
  }

  DWELL_INLINE auto integer(int byte) const {
    const unsigned word = words[byte / 4];
    if constexpr (kSize == 8) {
      return static_cast<i64>(static_cast<unsigned long long>(words[byte / 4 + 1]) << 32 | word);
    } else if constexpr (kSize == 1 && !kSigned) {
      return __byte_perm(word, 0, 0x4440 + byte % 4);
    } else {
      return static_cast<T>(word >> 8 * (byte % 4));
    }
  }

  DWELL_INLINE auto real(int byte) const {
    const unsigned word = words[byte / 4];
    if constexpr (kSame<T, f16>) {
      return byte % 4 == 0 ? half2_low(word) : half2_high(word);
    } else if constexpr (kSize == 1) {
      const unsigned bits = __byte_perm(kSigned ? word ^ 0x80808080 : word, kRounderBits, 0x7650 + byte % 4);
      return __uint_as_float(bits) - (math::kRounder<float> + (kSigned ? 128 : 0));
    } else if constexpr (kSize == 2) {
      const unsigned bits =
          __byte_perm(kSigned ? word ^ 0x80008000 : word, kRounderBits, byte % 4 == 0 ? 0x7610 : 0x7632);
      return __uint_as_float(bits) - (math::kRounder<float> + (kSigned ? 32768 : 0));
    } else if constexpr (kSize == 8) {
      return kFloat ? math::from_bits(static_cast<unsigned long long>(integer(byte))) : to_real(integer(byte));
    } else if constexpr (kFloat) {
      return __uint_as_float(word);
    } else {
      return to_real(static_cast<T>(word));
    }
  }

  // Samples `first` and `first` + 1 in the low bytes of a word. Past the last sample, any will do.
  DWELL_INLINE static unsigned pair(const Integers<N>* all, int first) {
    const int a = min(first, kSamples - 1);
    const int b = min(first + 1, kSamples - 1);
    const int low = all[a % kChannels].byte[a / kChannels];
    const int high = all[b % kChannels].byte[b / kChannels];
    return __byte_perm(all[a % kChannels].word[a / kChannels], all[b % kChannels].word[b / kChannels],
                       kSize == 2 ? pair_at(low, high) : low | (4 + high) << 4);
  }

  template <class Real>
  DWELL_INLINE void set(int c, const Lanes<Real, N>& values) {
#pragma unroll
    for (int i = 0; i < N; ++i) {
      if constexpr (kFloat) {
        put(i * kChannels + c, math::to_bits(as<T>(values.v[i])));
      } else if constexpr (Integer<Real>) {
        put(i * kChannels + c, static_cast<T>(values.v[i]));
      } else if constexpr (kSize == 8) {
        put(i * kChannels + c, math::to_i64(values.v[i]));
      } else {
        words[i * kChannels + c] = static_cast<unsigned>(math::to_bits(biased(static_cast<double>(values.v[i]))));
      }
    }
  }
};

}  // namespace dwell::device
