// Histograms, percentiles and levels. Each thread counts a share of the image into tables of its own.
#include <algorithm>
#include <array>
#include <numeric>
#include <span>

#include "base/portable/levels.h"
#include "cpu/procedure.h"

namespace dwell::cpu {
namespace {

using backend::Launch;
using backend::View;
using measure::Bins;

constexpr int kMostShares = 32;
constexpr int kPiecePixels = 1024;  // stay in the first cache while each channel is counted

// Neighbours count in different copies of a small table, or in a flat image each would wait for the one before it.
constexpr int kCopies = 4;
constexpr int kMostCopiedBins = 4096;

void store_result(const View& result, int channel, double value) {
  with_type(result.shape.format.type,
            [&]<class T>(T) { reinterpret_cast<T*>(result.row(0))[channel] = measure::stored_as<T>(value); });
}

// The tables of one call, in its workspace. Each has a last bin for the samples that are not counted.
class Tables {
 public:
  Tables(int64_t pixels, int channels, bool masked, int bins)
      : pixels_(pixels),
        masked_(masked),
        bins_(bins),
        channels_(channels),
        copies_(bins <= kMostCopiedBins ? kCopies : 1),
        stride_(round_up(bins + 1, kLineWords)),
        most_shares_(std::clamp<int64_t>(pixels / std::max(8 * bins, 1 << 16), 1, kMostShares)) {}

  [[nodiscard]] int64_t bytes() const { return most_shares_ * share_words() * int64_t{sizeof(uint32_t)}; }

  // binner(channel) gives a function from a sample to its bin.
  template <class T, class Binner>
  void count(const Team& team, const Launch& launch, const Binner& binner) {
    const double work = 4.0 * static_cast<double>(pixels_) * channels_;
    const int64_t shares = std::min<int64_t>(most_shares_, team.threads_for(work));
    words_ = reinterpret_cast<uint32_t*>(launch.workspace);
    const auto count_share = [&](int64_t share) {
      std::fill_n(table(share, 0), share_words(), 0);
      const Size size = launch.inputs[0].shape.size;
      for (int64_t first = pixels_ * share / shares, end = pixels_ * (share + 1) / shares; first < end;) {
        const int64_t x = first % size.width;
        const int64_t row = first / size.width;
        const auto length = static_cast<int>(std::min<int64_t>({kPiecePixels, size.width - x, end - first}));
        const auto row_of = [&](size_t input) {
          return launch.inputs[input].row(row % size.height) + row / size.height * launch.steps[input].z;
        };
        for (int c = 0; c < channels_; ++c) {
          const T* samples = reinterpret_cast<const T*>(row_of(0)) + x * channels_ + c;
          if (masked_) {
            const auto* flags = reinterpret_cast<const uint8_t*>(row_of(launch.inputs.size() - 1));
            count_masked(samples, flags + x * channels_ + c, length, binner(c), table(share, c));
          } else {
            count_piece(samples, length, binner(c), table(share, c));
          }
        }
        first += length;
      }
    };
    team.run(shares, work, [&](int64_t share, int) { count_share(share); });
    gather(shares);
  }

  // After count().
  [[nodiscard]] std::span<const uint32_t> counts(int channel) const {
    return {table(0, channel), static_cast<size_t>(bins_)};
  }

 private:
  static constexpr int kLineWords = 16;

  [[nodiscard]] int64_t share_words() const { return stride_ * copies_ * channels_; }
  [[nodiscard]] uint32_t* table(int64_t share, int channel) const {
    return words_ + share * share_words() + channel * stride_ * copies_;
  }

  template <class T, class BinOf>
  void count_piece(const T* samples, int length, const BinOf bin_of, uint32_t* first_copy) const {
    const ptrdiff_t step = channels_;
    const ptrdiff_t apart = copies_ == 1 ? 0 : stride_;
    int i = 0;
    for (; i + kCopies <= length; i += kCopies) {
#pragma GCC unroll 4
      for (int k = 0; k < kCopies; ++k) ++(first_copy + k * apart)[bin_of(samples[(i + k) * step])];
    }
    for (; i < length; ++i) ++first_copy[bin_of(samples[i * step])];
  }

  template <class T, class BinOf>
  void count_masked(const T* samples, const uint8_t* flags, int length, const BinOf bin_of, uint32_t* counts) const {
    for (int i = 0; i < length * channels_; i += channels_) {
      if (flags[i] != 0) ++counts[bin_of(samples[i])];
    }
  }

  void gather(int64_t shares) const {
    for (int c = 0; c < channels_; ++c) {
      for (int64_t i = 1; i < shares * copies_; ++i) {
        const uint32_t* other = table(i / copies_, c) + i % copies_ * stride_;
        for (int64_t bin = 0; bin < stride_; bin += kLineWords) add_line(other + bin, table(0, c) + bin);
      }
    }
  }

  static void add_line(const uint32_t* __restrict from, uint32_t* __restrict to) {
    for (int i = 0; i < kLineWords; ++i) to[i] += from[i];
  }

  int64_t pixels_;
  bool masked_;
  int bins_;
  int channels_;
  int copies_;
  int64_t stride_;
  int64_t most_shares_;
  uint32_t* words_ = nullptr;
};

// A team of one, for base/portable/levels.h.
struct AllBins {
  std::span<const uint32_t> counts;
  unsigned first = 0;
  unsigned end = static_cast<unsigned>(counts.size());

  [[nodiscard]] unsigned count(unsigned bin) const { return counts[bin]; }
  static auto sum(auto own) { return own; }
  static measure::Mass sum_before(measure::Mass /*own*/) { return {}; }
};

template <class T>
class Counting final : public Procedure {
 public:
  Counting(const ir::Reduce& method, PixelFormat input) : method_(method), input_(input) {}

  [[nodiscard]] int64_t workspace_bytes(Size input, Size /*result*/) const override {
    return tables_for(input).bytes();
  }

  [[nodiscard]] std::string strategy() const override {
    return selects() ? "a read for each digit of the result" : "one read, counted into a table for each thread";
  }

  void run(const Team& team, const Launch& launch) const override {
    Tables tables = tables_for(launch.inputs[0].shape.size);
    if (selects()) return select(team, launch, tables);
    std::array<Bins, kMaxChannels> bins;
    for (int c = 0; c < input_.channels; ++c) bins[c] = bins_for(launch, c);
    if constexpr (kByValue) {
      count_values(team, launch, tables);
    } else {
      tables.count<T>(team, launch, [&](int c) { return [own = bins[c]](T sample) { return own.of(sample); }; });
    }
    for (int c = 0; c < input_.channels; ++c) {
      if (method_.kind == ir::Reduce::Kind::kHistogram) {
        store_histogram(tables.counts(c), bins[c], launch.outputs[0], c);
      } else if (const int rule = method_.level_rule(); rule >= 0) {
        const AllBins all{tables.counts(c)};
        store_result(launch.outputs[0], c, measure::level_by<T>(static_cast<measure::LevelRule>(rule), all, bins[c]));
      } else {
        store_result(launch.outputs[0], c, measure::level_of<T>(best_split(tables.counts(c)), bins[c]));
      }
    }
  }

 private:
  using Selection = measure::Selection<T>;
  static constexpr bool kByValue = sizeof(T) <= 2;  // each value is counted, and then put in its bin

  [[nodiscard]] bool selects() const { return method_.kind == ir::Reduce::Kind::kPercentile; }

  // Long digits take fewer reads, but a small image does not repay their tables.
  [[nodiscard]] int digit_bits(Size size) const { return sizeof(T) > 1 && pixels_in(size) >= 1 << 16 ? 16 : 8; }

  [[nodiscard]] int64_t pixels_in(Size size) const { return size.width * size.height * method_.depth; }

  [[nodiscard]] Tables tables_for(Size size) const {
    const int bins = kByValue ? 1 << std::min(Selection::kBits, 16) : method_.bins;
    return {pixels_in(size), input_.channels, method_.masked, selects() ? 1 << digit_bits(size) : bins};
  }

  static void count_values(const Team& team, const Launch& launch, Tables& tables) {
    if constexpr (kByValue)
      tables.count<T>(team, launch, [](int) { return [](T sample) { return measure::ordinal(sample); }; });
  }

  [[nodiscard]] Bins bins_for(const Launch& launch, int channel) const {
    if (!launch.uniforms.empty()) return Bins::between(launch.uniforms[0], launch.uniforms[1], method_.bins);
    if (kByValue) return {};
    const T* extremes = reinterpret_cast<const T*>(launch.inputs[1].row(0));
    return Bins::between(extremes[channel], extremes[input_.channels + channel], method_.bins);
  }

  void store_histogram(std::span<const uint32_t> counts, const Bins& bins, const View& result, int channel) const {
    uint32_t* out = reinterpret_cast<uint32_t*>(result.row(0)) + channel;
    const size_t step = input_.channels;
    for (size_t bin = 0; bin < bins.count; ++bin) out[bin * step] = 0;
    for (unsigned i = 0; i < counts.size(); ++i) {
      if (counts[i] == 0) continue;
      const unsigned bin = kByValue ? bins.of(static_cast<double>(i) + measure::lowest<T>()) : i;
      if (bin < bins.count) out[bin * step] += counts[i];
    }
  }

  static measure::Split best_split(std::span<const uint32_t> counts) {
    measure::Mass all;
    for (unsigned bin = 0; bin < counts.size(); ++bin) all = all + measure::mass_of(bin, counts[bin]);
    measure::Mass darker;
    measure::Split best;
    for (unsigned bin = 0; bin < counts.size(); ++bin) {
      if (counts[bin] == 0) continue;
      darker = darker + measure::mass_of(bin, counts[bin]);
      best = best + measure::Split::after(bin, darker, all);
    }
    return best;
  }

  void select(const Team& team, const Launch& launch, Tables& tables) const {
    const int bits = digit_bits(launch.inputs[0].shape.size);
    std::array<Selection, kMaxChannels> selections;
    for (int shift = Selection::kBits - bits; shift >= 0; shift -= bits) {
      if (bits == Selection::kBits) {
        count_values(team, launch, tables);
      } else {
        tables.count<T>(team, launch, [&](int channel) {
          return [own = selections[channel], shift, bits](T sample) { return own.digit_of(sample, shift, bits); };
        });
      }
      for (int c = 0; c < input_.channels; ++c) {
        const std::span<const uint32_t> counts = tables.counts(c);
        Selection& own = selections[c];
        if (shift + bits == Selection::kBits)
          own.rank = measure::rank_at(launch.uniforms[0], std::accumulate(counts.begin(), counts.end(), 0U));
        unsigned digit = 0;
        while (own.rank > counts[digit]) own.rank -= counts[digit++];
        own.digits = own.digits << bits | digit;
      }
    }
    for (int c = 0; c < input_.channels; ++c) store_result(launch.outputs[0], c, selections[c].sample());
  }

  ir::Reduce method_;
  PixelFormat input_;
};

}  // namespace

std::unique_ptr<Procedure> make_procedure(const ir::Reduce& method, const plan::PrimitiveStep& step) {
  const PixelFormat input = step.input_formats.front();
  return with_type(input.type, [&]<class T>(T) -> std::unique_ptr<Procedure> {
    return std::make_unique<Counting<T>>(method, input);
  });
}

}  // namespace dwell::cpu
