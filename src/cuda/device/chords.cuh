// The minimum or maximum of a disc. A block takes one channel of a tile, and a thread kRun pixels of one column. The
// rows pass through shared memory in batches. There, level k of a row holds the extreme of each 2^k samples, so any
// chord is two reads.
#pragma once

#include "cuda/device/neighbourhood.cuh"

namespace dwell::device {

template <class T, int kChannels, bool kLeast, int kRadiusX, int kRadiusY, int kLevels, int kRun, int kBatch>
class Chords {
 public:
  // The covers are read at computed places. From a slice's copy of the arguments, that would go through local memory.
  DWELL_INLINE explicit Chords(const ChordsArguments& parameter) : covers_(parameter.covers) {}

  DWELL_INLINE void run(const ChordsArguments& arguments) const {
    const TiledWindow& window = arguments.window;
    const int channel = blockIdx.x % kChannels;
    const int tile = blockIdx.x / kChannels;
    const int left = window.x0 + tile % window.across * kBlockThreads;
    const int top = window.y0 + tile / window.across * kRun;
    T* own_cells = reinterpret_cast<T*>(shared_memory()) + threadIdx.x;
    T* cells = reinterpret_cast<T*>(shared_memory()) + kBlockThreads;
#pragma unroll
    for (int row = 0; row < kBatch; ++row) own_cells[row * kRowCells] = neutral();

    Value best[kRun];
#pragma unroll
    for (Value& value : best) value = neutral();
#pragma unroll 1
    for (int first = -kRadiusY; first < kRun + kRadiusY; first += kBatch) {
      load(window, left - kRadiusX, top + first, channel, cells);
      build_levels(cells);
#pragma unroll 1
      for (int row = 0; row < kBatch; ++row) {
        const auto* own = reinterpret_cast<const unsigned char*>(own_cells + row * kRowCells);
#pragma unroll
        for (int group = 0; group < kRun; group += kChordGroup) {
          const int dy = first + row - group;
          if (dy < -kRadiusY || dy >= kRadiusY + kChordGroup) continue;
#pragma unroll
          for (int n = 0; n < kChordGroup; ++n) {
            const ChordsArguments::Cover& cover = covers_[kMiddleChord + dy - n];
            best[group + n] = pick(best[group + n], pick(*reinterpret_cast<const T*>(own + cover.first),
                                                         *reinterpret_cast<const T*>(own + cover.second)));
          }
        }
      }
      __syncthreads();
    }

    const int x = left + static_cast<int>(threadIdx.x);
#pragma unroll
    for (int n = 0; n < kRun; ++n) {
      if (x < window.x1 && top + n < window.y1)
        pixel_at<T, kChannels>(window.result, x, top + n)[channel] = static_cast<T>(best[n]);
    }
  }

 private:
  using Value = decltype(+T{});
  static constexpr int kSpan = chord_span(kRadiusX);
  static constexpr int kRowCells = chord_row_cells(kRadiusX, kLevels);

  DWELL_INLINE static Value pick(Value a, Value b) { return kLeast ? min(a, b) : max(a, b); }

  DWELL_INLINE static T neutral() {
    if constexpr (kWhole<T>) {
      constexpr int kLowest = static_cast<T>(-1) < 0 ? -(1 << (8 * sizeof(T) - 1)) : 0;
      return static_cast<T>(kLeast ? kLowest - 1 : kLowest);  // wraps round to the highest
    } else {
      return math::not_a_number<T>();
    }
  }

  DWELL_INLINE static void load(const TiledWindow& window, int left, int top, int channel, T* cells) {
    int rows[kBatch];
#pragma unroll
    for (int row = 0; row < kBatch; ++row) rows[row] = fold(top + row, window.input.height, window.border);
#pragma unroll 1
    for (int i = threadIdx.x; i < kSpan; i += kBlockThreads) {
      const int column = fold(left + i, window.input.width, window.border);
#pragma unroll
      for (int row = 0; row < kBatch; ++row) {
        cells[row * kRowCells + i] = (column | rows[row]) < 0
                                         ? static_cast<T>(window.fill)
                                         : pixel_at<T, kChannels>(window.input, column, rows[row])[channel];
      }
    }
    __syncthreads();
  }

  DWELL_INLINE static void build_levels(T* cells) {
#pragma unroll
    for (int level = 1; level < kLevels; ++level) {
#pragma unroll 1
      for (int i = threadIdx.x; i + (1 << level) <= kSpan; i += kBlockThreads) {
#pragma unroll
        for (int row = 0; row < kBatch; ++row) {
          T* below = cells + row * kRowCells + (level - 1) * kSpan + i;
          below[kSpan] = static_cast<T>(pick(below[0], below[1 << (level - 1)]));
        }
      }
      __syncthreads();
    }
  }

  const ChordsArguments::Cover* covers_;
};

}  // namespace dwell::device
