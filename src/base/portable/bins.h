// The measurements that count samples into bins: histograms, percentiles and Otsu's level. NVRTC compiles this file
// too.
#pragma once

#include "base/portable/numbers.h"

namespace dwell::measure {

// Equal bins from `low` to `high`. Bin i starts at i * step + low.
struct Bins {
  double low = 0;
  double high = 0;
  double step = 0;
  double scale = 0;
  unsigned count = 0;

  DWELL_MATH static Bins between(double from, double to, unsigned bins) {
    return {from, to, (to - from) / bins, bins / (to - from), bins};
  }

  // Whether rounding moves no edge by more than a small part of a bin. If not, of() gives any bin.
  [[nodiscard]] DWELL_MATH bool distinct() const {
    const double magnitude = high > -low ? high : -low;
    return step >= 0x1p-1022 && step >= magnitude * 0x1p-48 && step < math::infinity<double>();
  }

  // `count` for a sample that is in none. Scaling finds the nearest edge, and the sample is on one side of it.
  [[nodiscard]] DWELL_MATH unsigned of(double sample) const {
    const double biased = (sample - low) * scale + math::kRounder<double>;
    const double edge = (biased - math::kRounder<double>)*step + low;
    const unsigned bin = static_cast<unsigned>(math::to_bits(biased)) - (sample < edge ? 1 : 0);
    return sample >= low && sample <= high ? (bin < count ? bin : count - 1) : count;
  }
};

// One step of finding the sample of a given rank, whose key is chosen digit by digit from the top.
template <class T>
struct Selection {
  using Key = Either<sizeof(T) == 8, Unsigned, unsigned>;
  static constexpr int kBits = 8 * sizeof(T);
  static constexpr Key kTopBit = Key{1} << (kBits - 1);

  Key digits = 0;     // those chosen so far
  unsigned rank = 0;  // from 1, among the samples that start with them; 0 if there are none

  // The digit that lies `shift` bits up in a sample's key, or 2^bits if the sample is NaN or starts otherwise.
  [[nodiscard]] DWELL_MATH unsigned digit_of(T sample, int shift, int bits) const {
    const Key rest = (key(sample) >> shift) ^ (digits << bits);
    return rest >> bits == 0 && sample == sample ? static_cast<unsigned>(rest) : 1U << bits;
  }

  // Once all digits are chosen.
  [[nodiscard]] DWELL_MATH double sample() const {
    if (rank == 0) return not_a_number();
    if constexpr (kFloating<T>) {
      return math::from_bits((digits & kTopBit) != 0 ? digits ^ kTopBit : ~digits);
    } else {
      return static_cast<double>(digits) + lowest<T>();
    }
  }

 private:
  DWELL_MATH static Key key(T sample) {
    if constexpr (kFloating<T>) {
      const Key bits = math::to_bits(sample);
      return bits ^ (-(bits >> (kBits - 1)) | kTopBit);
    } else {
      return ordinal(sample);
    }
  }
};

// From 1, or 0 if there are no samples.
DWELL_MATH unsigned rank_at(double share, unsigned samples) {
  return samples != 0 && share == 0 ? 1 : static_cast<unsigned>(::ceil(share * samples));
}

// Some bins' samples: how many, and the sum of their bins' numbers.
using Mass = Pair<unsigned, Unsigned>;

DWELL_MATH Mass mass_of(unsigned bin, unsigned count) { return {count, Unsigned{bin} * count}; }

// A candidate for Otsu's level: the last bin of the darker class.
struct Split {
  double score = -1;
  unsigned bin = 0;

  // For a bin that is not empty. `darker` includes it.
  DWELL_MATH static Split after(unsigned last, const Mass& darker, const Mass& all) {
    if (darker.first == all.first) return {0, last};
    const double below = darker.first;
    const double above = all.first - darker.first;
    const double gap =
        static_cast<double>(darker.second) / below - static_cast<double>(all.second - darker.second) / above;
    return {below * above * (gap * gap), last};
  }
};

// The better, and of two equals the first.
DWELL_MATH Split operator+(const Split& a, const Split& b) {
  return b.score > a.score || (b.score == a.score && b.bin < a.bin) ? b : a;
}

// `bins` span the extremes, and count only for samples that are too wide to have a bin for each value.
template <class T>
DWELL_MATH double level_of(const Split& best, const Bins& bins) {
  if (best.score < 0) return not_a_number();
  if (sizeof(T) <= 2) return static_cast<double>(best.bin) + lowest<T>();
  if (!bins.distinct()) return bins.high;
  if (kFloating<T>) return (best.bin + 0.5) * bins.step + bins.low;
  // The bin's last whole number, so that a threshold parts the very classes that were scored.
  return ::ceil((best.bin + 1) * bins.step + bins.low) - 1;
}

}  // namespace dwell::measure
