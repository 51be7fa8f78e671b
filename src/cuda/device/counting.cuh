// Histograms, percentiles and levels. The last block to finish counting gives the result, unless the counts are
// so many that a second launch shares them out.
#pragma once

#include "base/portable/levels.h"
#include "cuda/device/block_sums.cuh"
#include "cuda/device/counters.cuh"

namespace dwell::device {

template <class T, int kChannels, int kBins, bool kMasked, class Result>
class Histogram {
 public:
  DWELL_INLINE static void run(const CountArguments& arguments) {
    if (arguments.finishes) return copy_out(arguments, blockIdx.x, gridDim.x);
    count(arguments);
    if (kBins * kChannels <= kSharedCounters && is_last_block(&arguments.progress->finished_blocks))
      copy_out(arguments, 0, 1);
  }

 private:
  DWELL_INLINE static void count(const CountArguments& arguments) {
    const measure::Bins& bins = arguments.bins;
    if constexpr (sizeof(T) == 1) {
      const auto place = [&](int value) {
        const int bin = bins.of(value);
        return bin < kBins ? bin : -1;
      };
      count_samples<T, kChannels, 256, kMasked>(
          arguments, [](int, T sample) { return unsigned{sample}; }, place);
    } else if (const WholeBins whole = arguments.whole_bins; sizeof(T) == 2 && whole.shift >= 0) {
      count_samples<T, kChannels, kBins, kMasked>(arguments, [&](int, T sample) {
        const unsigned above = static_cast<int>(sample) - whole.low;
        const unsigned bin = (above - (above == whole.span ? 1 : 0)) >> whole.shift;  // the last holds its upper edge
        return bin < kBins ? bin : kBins;
      });
    } else {
      count_samples<T, kChannels, kBins, kMasked>(arguments, [&](int, T sample) { return bins.of(sample); });
    }
  }

  DWELL_INLINE static void copy_out(const CountArguments& arguments, int block, int blocks) {
    for (int i = block * kCountThreads + threadIdx.x; i < kBins * kChannels; i += blocks * kCountThreads)
      static_cast<Result*>(arguments.result)[i] = arguments.counts[i];
  }
};

// A launch for each digit.
template <class T, int kChannels, int kBins, bool kMasked, class Result>
class Percentile {
 public:
  DWELL_INLINE static void run(const CountArguments& arguments) {
    auto* selections = reinterpret_cast<Selection*>(arguments.progress->selections);
    Selection chosen[kChannels];
#pragma unroll
    for (int c = 0; c < kChannels; ++c) chosen[c] = selections[c];
    count_samples<T, kChannels, kBins, kMasked>(arguments, [&](int c, T sample) {
      return sizeof(T) == 1 ? static_cast<unsigned>(sample) : chosen[c].digit_of(sample, arguments.shift, kDigitBits);
    });
    if (!is_last_block(&arguments.progress->finished_blocks)) return;
#pragma unroll
    for (int c = 0; c < kChannels; ++c) choose_digit(arguments, c, chosen[c], selections[c]);
  }

 private:
  using Selection = measure::Selection<T>;
  static_assert(kBins == kDigits && kDigits <= kCountThreads);

  // A thread for each digit. It clears its count for the next launch.
  DWELL_INLINE static void choose_digit(const CountArguments& arguments, int channel, Selection selection,
                                        Selection& next) {
    const unsigned digit = threadIdx.x;
    unsigned count = 0;
    if (digit < kDigits) {
      count = arguments.counts[digit * kChannels + channel];
      arguments.counts[digit * kChannels + channel] = 0;
    }
    if (arguments.shift + kDigitBits == Selection::kBits)
      selection.rank = measure::rank_at(arguments.share, block_sum<kCountThreads>(count));
    const unsigned before = sum_before(count);
    if (selection.rank == 0 ? digit != 0 : selection.rank <= before || selection.rank > before + count) return;
    next = {selection.digits << kDigitBits | digit, selection.rank - before};
    if (arguments.shift == 0)
      static_cast<Result*>(arguments.result)[channel] = measure::stored_as<Result>(next.sample());
  }
};

// A bin for each value, or equal ones between the extremes.
template <class T, int kChannels, int kBins, bool kMasked>
struct LevelBins {
  DWELL_INLINE static measure::Bins bins_of(const CountArguments& arguments, int channel) {
    if (sizeof(T) <= 2) return {};
    const T* extremes = static_cast<const T*>(arguments.extremes);
    return measure::Bins::between(extremes[channel], extremes[kChannels + channel], kBins);
  }

  DWELL_INLINE static void count(const CountArguments& arguments) {
    measure::Bins bins[kChannels];
#pragma unroll
    for (int c = 0; c < kChannels; ++c) bins[c] = bins_of(arguments, c);
    count_samples<T, kChannels, kBins, kMasked>(arguments, [&](int c, T sample) {
      if constexpr (sizeof(T) <= 2) {
        return measure::ordinal(sample);
      } else {
        return bins[c].of(sample);
      }
    });
  }
};

template <class T, int kChannels, int kBins, bool kMasked, class Result>
class Otsu {
 public:
  DWELL_INLINE static void run(const CountArguments& arguments) {
    if constexpr (kSections > 1) {
      if (arguments.finishes) return by_sections(arguments);
    }
    Binning::count(arguments);
    if constexpr (kSections == 1) {
      if (!is_last_block(&arguments.progress->finished_blocks)) return;
      for (int c = 0; c < kChannels; ++c) store(arguments, c, best_in(arguments, c, 0));
    }
  }

 private:
  using Binning = LevelBins<T, kChannels, kBins, kMasked>;
  using Mass = measure::Mass;
  using Split = measure::Split;
  static constexpr int kSections = (kBins + kSectionBins - 1) / kSectionBins;
  static constexpr int kEach = kSections > 1 ? kSectionBins / kCountThreads : 1;  // a thread's bins
  static_assert(kSections > 1 || kBins <= kCountThreads);

  // A block for each section of each channel.
  DWELL_INLINE static void by_sections(const CountArguments& arguments) {
    Split* splits = arguments.progress->splits;
    const Split best = best_in(arguments, blockIdx.x / kSections, blockIdx.x % kSections);
    if (threadIdx.x == 0) splits[blockIdx.x] = best;
    if (!is_last_block(&arguments.progress->finished_blocks)) return;
    for (int c = 0; c < kChannels; ++c)
      store(arguments, c, block_sum<kCountThreads>(splits[c * kSections + threadIdx.x % kSections]));
  }

  DWELL_INLINE static Split best_in(const CountArguments& arguments, int channel, int section) {
    const auto mass = [&](int bin) {
      return bin < kBins ? measure::mass_of(bin, arguments.counts[bin * kChannels + channel]) : Mass{};
    };
    const int start = section * kSectionBins;
    measure::Pair<Mass> sums;  // of the earlier sections, and of all
#pragma unroll 16
    for (int first = 0; first < kBins; first += kCountThreads) {
      const Mass one = mass(first + threadIdx.x);
      sums = sums + measure::Pair<Mass>{first < start ? one : Mass{}, one};
    }
    sums = block_sum<kCountThreads>(sums);
    const int first = start + threadIdx.x * kEach;
    Mass darker = sums.first + sum_before(added_in_pairs<kEach>(mass, first));
    Split best;
    for (int bin = first; bin < first + kEach; ++bin) {
      const Mass one = mass(bin);
      darker = darker + one;
      if (one.first != 0) best = best + Split::after(bin, darker, sums.second);
    }
    return block_sum<kCountThreads>(best);
  }

  DWELL_INLINE static void store(const CountArguments& arguments, int channel, const Split& best) {
    if (threadIdx.x != 0) return;
    static_cast<Result*>(arguments.result)[channel] =
        measure::stored_as<Result>(measure::level_of<T>(best, Binning::bins_of(arguments, channel)));
  }
};

// The second launch has a block for each channel, which is a team for base/portable/levels.h.
template <class T, int kChannels, int kBins, bool kMasked, class Result>
class Level {
 public:
  DWELL_INLINE static void run(const CountArguments& arguments) {
    if (!arguments.finishes) return Binning::count(arguments);
    const double level = measure::level_by<T>(arguments.rule, Team{arguments.counts + blockIdx.x},
                                              Binning::bins_of(arguments, blockIdx.x));
    if (threadIdx.x == 0) static_cast<Result*>(arguments.result)[blockIdx.x] = measure::stored_as<Result>(level);
  }

 private:
  using Binning = LevelBins<T, kChannels, kBins, kMasked>;

  struct Team {
    const unsigned* counts;
    unsigned first = threadIdx.x * kBins / kCountThreads;
    unsigned end = (threadIdx.x + 1) * kBins / kCountThreads;

    DWELL_INLINE unsigned count(unsigned bin) const { return counts[bin * kChannels]; }
    DWELL_INLINE measure::Mass sum_before(measure::Mass own) const { return device::sum_before(own); }

    template <class Total>
    DWELL_INLINE Total sum(Total own) const {
      return block_sum<kCountThreads>(own);
    }
  };
};

}  // namespace dwell::device
