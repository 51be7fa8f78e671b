// Weighted rectangles of 8- and 16-bit samples, whose sums are exact in any order. Each warp of a block adds up the
// columns of a strip, for some rows, and leaves their running sum in a line of shared memory. A result is then the
// difference of that sum between its two edges, however far apart they lie.
#pragma once

#include "base/portable/numbers.h"
#include "cuda/device/area.cuh"
#include "cuda/device/pixel_run.cuh"

namespace dwell::device {

// Piece `number` along an axis. It starts `offset` units into the source's pixel `first`.
struct AreaPiece {
  int result, first, offset, length;

  DWELL_INLINE AreaPiece(const AreaAxis& axis, const sampling::Span* spans, unsigned number, int results) {
    const Division piece(number, axis.pieces);
    const int unit = static_cast<int>(axis.unit.divisor);
    const int skipped = static_cast<int>(piece.rest) * axis.piece_pixels;
    result = min(static_cast<int>(piece.quotient) * axis.results, results - 1);
    first = spans[result].first;
    offset = static_cast<int>(static_cast<unsigned>(result) * axis.step - static_cast<unsigned>(first) * unit);
    length = min(axis.step - skipped * unit, axis.piece_pixels * unit);
    first += skipped;
  }
};

// Total holds a result's sum, and may wrap round on the way.
template <class T, class Out, int kChannels, class Total, bool kMean>
class WholeArea {
 public:
  DWELL_INLINE static void run(const Tiled<WholeAreaJob>& job) {
    const Division block(blockIdx.x, job.strips);
    AreaPiece columns(job.x, job.spans, block.rest, job.result.width);
    columns.offset += columns.first % kPixels * job.column_weight;
    columns.first -= columns.first % kPixels;
    const int count = min(job.x.results, job.result.width - columns.result);
    const unsigned first_line = block.quotient * kBlockWarps;
    const int warp = static_cast<int>(threadIdx.x / kWarp);
    fill_line(job, columns, columns.offset + count * columns.length,
              {job.y, job.spans + job.result.width, first_line + warp, job.result.height}, line(warp));
    __syncthreads();
    const int y = static_cast<int>(Division(first_line, job.y.pieces).quotient);
#pragma unroll 1
    for (int x = static_cast<int>(threadIdx.x) * kRun; x < count; x += kBlockThreads * kRun)
      finish_run(job, columns, x, count, y);
  }

 private:
  using Unsigned = unsigned long long;
  static constexpr int kPixels = whole_area_pixels(sizeof(T), kChannels);  // of a lane
  static constexpr int kPlane = whole_area_plane(kPixels);
  static constexpr int kRun = samples_in_word(sizeof(Out));  // a thread's results
  static constexpr int kRows = 4;                            // in flight
  static constexpr int kSamples = kRun * kChannels;
  using Run = PixelRun<Out, kChannels, kRun>;
  static constexpr int kBias = kSame<T, i16> ? 32768 : 0;

  DWELL_INLINE static Total* line(int warp) {
    return reinterpret_cast<Total*>(shared_memory()) + warp * kChannels * kPlane;
  }

  // A lane leaves the sums before each of its pixels, and that after the last.
  DWELL_INLINE static void fill_line(const WholeAreaJob& job, const AreaPiece& columns, int right,
                                     const AreaPiece& rows, Total* line) {
    const int lane = static_cast<int>(threadIdx.x % kWarp);
    unsigned sums[kPixels * kChannels] = {};
    if (lane * kPixels * job.column_weight < right && rows.length > 0)
      add_down(job, (columns.first + lane * kPixels) * kChannels, rows, sums);
#pragma unroll
    for (int c = 0; c < kChannels; ++c) {
      Total sum = 0;
#pragma unroll
      for (int i = 0; i < kPixels; ++i) sum += sums[i * kChannels + c];
#pragma unroll
      for (int distance = 1; distance < kWarp; distance *= 2) {
        const Total before = __shfl_up_sync(kAllLanes, sum, distance);
        if (lane >= distance) sum += before;
      }
#pragma unroll
      for (int i = kPixels; i >= 0; --i) {
        line[c * kPlane + lane * (kPixels + 1) + i] = sum;
        if (i > 0) sum -= sums[(i - 1) * kChannels + c];
      }
    }
  }

  template <int N>
  DWELL_INLINE static void add_down(const WholeAreaJob& job, int first, const AreaPiece& rows, unsigned (&sums)[N]) {
    const int end = rows.offset + rows.length;
    const int last = static_cast<int>(Division(end - 1, job.y.unit).quotient);
#pragma unroll 1
    for (int top = 0; top <= last; top += kRows) {
      Pixels<T, 1, N> runs[kRows];
      read_runs<T>(runs, job.source, first, job.source.width * kChannels,
                   [&](int k) { return rows.first + min(top + k, last); });
#pragma unroll
      for (int k = 0; k < kRows; ++k) {
        if (top + k > last) break;
        const int start = (top + k) * job.row_weight;
        const unsigned weight = min(start + job.row_weight, end) - max(start, rows.offset);
#pragma unroll
        for (int i = 0; i < N; ++i) sums[i] += weight * (sample_in(runs[k], i) + kBias);
      }
    }
  }

  // The results from `x` on among the strip's `count`. The lines are those of rows y, y + 1, ..., or all of row y.
  DWELL_INLINE static void finish_run(const WholeAreaJob& job, const AreaPiece& columns, int x, int count, int y) {
    unsigned places[kRun + 1];
    unsigned parts[kRun + 1];  // of the pixel in which an edge lies
#pragma unroll
    for (int k = 0; k <= kRun; ++k) {
      const unsigned edge = columns.offset + min(x + k, count) * columns.length;
      const unsigned pixel = min(Division(edge, job.x.unit).quotient, kWarp * kPixels - 1U);
      places[k] = pixel + pixel / kPixels;
      parts[k] = edge - pixel * job.column_weight;
    }
    const auto add_line = [&](int warp, Total(&totals)[kSamples]) {
#pragma unroll
      for (int c = 0; c < kChannels; ++c) {
        const auto up_to = [&](int k) {
          const Total* sums = line(warp) + c * kPlane + places[k];
          return sums[0] * (job.column_weight - parts[k]) + sums[1] * parts[k];
        };
#pragma unroll
        for (int k = 0; k < kRun; ++k) totals[k * kChannels + c] += up_to(k + 1) - up_to(k);
      }
    };
    const int lines = job.y.pieces.divisor > 1 ? kBlockWarps : 1;  // of each row
    const int rows = min(kBlockWarps / lines, job.result.height - y);
    if (lines == 1 && rows == kBlockWarps && job.blocks == 1 && x + kRun <= count && Run::aligned(job.result, 0)) {
      unsigned char* out = Run::address(job.result, columns.result + x, y);
#pragma unroll
      for (int row = 0; row < kBlockWarps; ++row, out += job.result.stride) {
        Total totals[kSamples] = {};
        add_line(row, totals);
        Out samples[kSamples];
#pragma unroll
        for (int i = 0; i < kSamples; ++i) samples[i] = sample_for(job, totals[i]);
        write_aligned<true>(Run::of_samples(samples), out);
      }
      return;
    }
#pragma unroll 1
    for (int row = 0; row < rows; ++row) {
      Total totals[kSamples] = {};
#pragma unroll 1
      for (int warp = row; warp < row + lines; ++warp) add_line(warp, totals);
#pragma unroll
      for (int i = 0; i < kSamples; ++i) {
        if (x + i / kChannels < count) hand_in(job, totals[i], (columns.result + x) * kChannels + i, y + row);
      }
    }
  }

  // Where blocks share a result, they count themselves in its total's top bits, and the last has the whole sum.
  DWELL_INLINE static void hand_in(const WholeAreaJob& job, Total part, int sample, int y) {
    if (job.blocks > 1) {
      Unsigned& total = job.totals[static_cast<long long>(y) * job.result.width * kChannels + sample];
      const Unsigned one_block = Unsigned{1} << job.total_bits;
      const Unsigned sum = atomicAdd(&total, part + one_block) + part + one_block;
      if (sum >> job.total_bits < job.blocks) return;
      total = 0;
      part = static_cast<Total>(sum & (one_block - 1));
    }
    job.result.row<Out>(y)[sample] = sample_for(job, part);
  }

  DWELL_INLINE static Out sample_for(const WholeAreaJob& job, Total total) {
    if constexpr (kMean && kSame<T, Out>) {
      // The estimate is the rounded quotient, or one less.
      using Signed = measure::Either<sizeof(Total) == 4, int, long long>;
      const unsigned low = small_integer(fma(static_cast<float>(total), job.inverse_area, -0.25F));
      const auto rest = static_cast<Signed>(total - low * static_cast<Total>(job.area));
      return static_cast<Out>(low + (2 * rest + static_cast<Signed>(low % 2) > static_cast<Signed>(job.area) ? 1 : 0) -
                              kBias);
    } else {
      return sampling::stored<Out>(
          job.divisor.divide(static_cast<double>(static_cast<long long>(total) - kBias * job.area)));
    }
  }
};

}  // namespace dwell::device
