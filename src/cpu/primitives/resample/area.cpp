#include <array>

#include "cpu/primitives/resample/kinds.h"

namespace dwell::cpu {
namespace {

using sampling::AreaJob;
using sampling::Span;

constexpr int kLineSamples = 2048;

// Of `count` columns of samples from `first` on.
template <class T, class Sum>
void add_down(const AreaJob& job, const Span& rows, int first, int count, Sum* __restrict sums) {
  std::fill_n(sums, count, 0);
  for (int y = rows.first; y <= rows.last; ++y) {
    const T* __restrict samples = job.source.row<T>(y) + first;
    const int weight = rows.weight(y, job.row_weight);
    if (weight == 1) {
      for (int i = 0; i < count; ++i) sums[i] += samples[i];
    } else {
      // A narrow sum's weight fits 16 bits, which multiply faster.
      const std::conditional_t<sampling::kWhole<Sum>, uint16_t, double> factor = weight;
      for (int i = 0; i < count; ++i) sums[i] += factor * samples[i];
    }
  }
}

// Adds the sums of columns `first` to `last` to the totals of `count` results.
template <class Sum, int kChannels>
void add_across(const AreaJob& job, const Span* spans, int count, int first, int last, const Sum* __restrict sums,
                double* __restrict totals) {
  if (job.column_weight == 1 && job.across == 2) {
    for (int i = 0; i < count * kChannels; i += kChannels) {
      for (int c = 0; c < kChannels; ++c)
        totals[i + c] = static_cast<double>(sums[2 * i + c]) + static_cast<double>(sums[2 * i + kChannels + c]);
    }
    return;
  }
  for (int i = 0; i < count; ++i, totals += kChannels) {
    const Span span = spans[i];
    std::array<double, kChannels> total{};
    const auto add = [&](int x, double weight) {
      for (int c = 0; c < kChannels; ++c) total[c] += weight * sums[(x - first) * kChannels + c];
    };
    int x = std::max(span.first, first);
    if (x == span.first) {
      add(x++, span.first_weight);
    } else {
      std::copy_n(totals, kChannels, total.begin());
    }
    for (const int end = std::min(span.last, last + 1); x < end; ++x) add(x, job.column_weight);
    if (x == span.last && x <= last) add(x, span.last_weight);
    std::ranges::copy(total, totals);
  }
}

// The commonest case stays in integers: a job with a shift, whose results are kAcross columns wide.
template <class T, int kChannels, int kAcross>
void average_across(AreaJob job, const int32_t* __restrict sums, int count, T* __restrict out) {
  for (int i = 0; i < count * kChannels; i += kChannels) {
    for (int c = 0; c < kChannels; ++c) {
      int32_t total = 0;
      for (int x = 0; x < kAcross; ++x) total += sums[kAcross * i + x * kChannels + c];
      out[i + c] = static_cast<T>(job.shifted(total));
    }
  }
}

// Null unless that is the case.
template <class T, class Sum>
auto find_average(const AreaJob& job, PixelFormat format) {
  void (*average)(AreaJob, const Sum*, int, T*) = nullptr;
  if constexpr (sampling::kWhole<Sum>) {
    if (job.shift == 0 || (job.across != 2 && job.across != 4)) return average;
    average = with_channels(format, [&](auto channels) {
      return job.across == 2 ? average_across<T, channels.value, 2> : average_across<T, channels.value, 4>;
    });
  }
  return average;
}

// A tile's columns fit one line, unless it is a single result wide.
template <class T, class Sum>
void area(const ir::Area& kind, const Team& team, const backend::Launch& launch) {
  const AreaJob job = backend::job_of(kind, launch);
  const PixelFormat format = launch.outputs[0].shape.format;
  const int channels = format.channels;
  const auto across = with_channels(format, [](auto count) { return add_across<Sum, count.value>; });
  const StoreSamples<double> store = storing<double>(format.type);
  const auto average = find_average<T, Sum>(job, format);
  const int line = kLineSamples / channels;
  const Size size{std::clamp<int64_t>(job.results_within(line), 1, line),
                  divide_up<int64_t>(int64_t{32} * job.result.height, job.source.height)};
  for_each_tile(team, launch, size, [&](const Tile& tile) {
    std::array<Sum, kLineSamples> sums;
    std::array<double, kLineSamples> totals;
    const Span* columns = job.spans + tile.x0;
    const int results = tile.x1 - tile.x0;
    const int count = results * channels;
    const sampling::Divisor divisor = job.divisor;
    for (int y = tile.y0; y < tile.y1; ++y) {
      const Span rows = job.spans[job.result.width + y];
      if (average != nullptr) {
        add_down<T>(job, rows, columns[0].first * channels, count * job.across, sums.data());
        average(job, sums.data(), results, job.result.row<T>(y) + tile.x0 * channels);
        continue;
      }
      for (int first = columns[0].first; first <= columns[results - 1].last; first += line) {
        const int last = std::min(first + line - 1, columns[results - 1].last);
        add_down<T>(job, rows, first * channels, (last - first + 1) * channels, sums.data());
        across(job, columns, results, first, last, sums.data(), totals.data());
      }
      for (int i = 0; i < count; ++i) totals[i] = divisor.divide(totals[i]);
      for (int i = 0; std::is_same_v<T, double> && kind.mean && i < count; ++i)
        totals[i] = sampling::keep_flat(totals[i], job.source, channels, i % channels, columns[i / channels], rows);
      store(totals.data(), count, job.result.row<std::byte>(y) + int64_t{tile.x0} * format.bytes());
    }
  });
}

}  // namespace

Resampler<ir::Area> find_resampler(const InstructionSet& /*set*/, const ir::Area& kind, PixelFormat format) {
  return with_type(format.type, [&]<class T>(T /*zero*/) {
    return kind.narrow ? area<T, std::conditional_t<sizeof(T) <= 2, int32_t, double>> : area<T, double>;
  });
}

}  // namespace dwell::cpu
