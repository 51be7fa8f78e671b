// The strip body: a warp owns a strip of columns and walks down a band of rows. Each stage keeps its last
// rows in registers, and gets its neighbours by shuffle. It stays clear of the edges, so it knows no border.
#pragma once

#include "cuda/device/pixels.cuh"

namespace dwell::device {

// The first kSharedEntries entries of a table, in shared memory. It needs a barrier before its use.
struct SharedTable {
  float* entries;

  template <class Table>
  DWELL_INLINE SharedTable(const Table& table, int slot)
      : entries(reinterpret_cast<float*>(shared_memory()) + slot * kSharedEntries) {
#pragma unroll
    for (int i = 0; i < kSharedEntries; i += kBlockThreads) {
      const int index = i + static_cast<int>(threadIdx.x);
      entries[index] = table(min(index, table.image.width - 1), 0);
    }
  }

  // The mask is for halo lanes and the first rows, whose values may lie outside their range.
  DWELL_INLINE float look_up(float biased_index) const {
    return entries[__float_as_uint(biased_index) % kSharedEntries];
  }
};

// The same at an index that is still to be rounded and saturated.
struct ByteTable {
  const SharedTable& table;

  DWELL_INLINE float look_up(float index) const { return table.entries[to_byte(index)]; }
};

// A table in global memory, for indices that u16 holds.
template <class Table>
struct WordTable {
  Table table;

  DWELL_INLINE auto look_up(float biased_index) const {
    return table(min(static_cast<int>(__float_as_uint(biased_index) & 0xFFFF), table.image.width - 1), 0);
  }
};

template <class Table>
WordTable(Table) -> WordTable<Table>;

// The widest access that a lane's pixels can be made of.
template <int kBytes>
struct alignas(kBytes % 16 == 0 ? 16 : (kBytes % 8 == 0 ? 8 : 4)) Chunk {
  static constexpr int kWords = kBytes % 16 == 0 ? 4 : (kBytes % 8 == 0 ? 2 : 1);

  unsigned words[kWords];

  DWELL_INLINE static bool suits(const Image& image) {
    return kBytes % 4 == 0 && (reinterpret_cast<unsigned long long>(image.data) | image.stride) % (4 * kWords) == 0;
  }
};

// A lane that takes several accesses comes back to each sector, so the caches have to keep it.
template <bool kStreams, class Row>
DWELL_INLINE void read_aligned(Row& row, const unsigned char* address) {
  using Part = Chunk<Row::kBytes>;
#pragma unroll
  for (int i = 0; i < Row::kWords / Part::kWords; ++i) {
    const Part* from = reinterpret_cast<const Part*>(address) + i;
    const Part part = kStreams && Row::kWords == Part::kWords ? read_once(from) : *from;
#pragma unroll
    for (int w = 0; w < Part::kWords; ++w) row.words[i * Part::kWords + w] = part.words[w];
  }
}

template <bool kStreams, class Row>
DWELL_INLINE void write_aligned(const Row& row, unsigned char* address) {
  using Part = Chunk<Row::kBytes>;
#pragma unroll
  for (int i = 0; i < Row::kWords / Part::kWords; ++i) {
    Part part;
#pragma unroll
    for (int w = 0; w < Part::kWords; ++w) part.words[w] = row.words[i * Part::kWords + w];
    Part* to = reinterpret_cast<Part*>(address) + i;
    if constexpr (kStreams && Row::kWords == Part::kWords) {
      write_once(to, part);
    } else {
      *to = part;
    }
  }
}

// Reads the aligned words that hold the pixels, or only their first `bytes`, and no others.
template <class Row>
DWELL_INLINE void read_unaligned(Row& row, const unsigned char* address, unsigned bytes = Row::kBytes) {
  const unsigned skipped = Row::kSize >= 4 ? 0 : reinterpret_cast<unsigned long long>(address) % 4;
  const auto* words = reinterpret_cast<const unsigned*>(address - skipped);
  unsigned low = words[0];
#pragma unroll
  for (int w = 0; w < Row::kWords; ++w) {
    const unsigned wanted = bytes < Row::kBytes ? bytes : Row::kBytes;
    const unsigned high = wanted > 4U * (w + 1) || skipped + wanted > 4U * (w + 1) ? words[w + 1] : 0;
    row.words[w] = __funnelshift_r(low, high, 8 * skipped);
    low = high;
  }
}

// Single samples up to the first aligned word and after the last.
template <class T, int kChannels, int N, bool kMirrored>
DWELL_INLINE void write_unaligned(const Pixels<T, kChannels, N, kMirrored>& row, unsigned char* address) {
  using Row = Pixels<T, kChannels, N, kMirrored>;
  constexpr int kSize = Row::kSize;
  const int head = kSize >= 4 ? 0 : static_cast<int>((0 - reinterpret_cast<unsigned long long>(address)) % 4);
  if constexpr (kSize < 4) {
    const int tail = head + (Row::kBytes - head + 4) / 4 * 4 - 4;
#pragma unroll
    for (int byte = 0; byte < Row::kBytes; byte += kSize) {
      if ((byte < 3 && byte < head) || (byte >= Row::kBytes - 3 && byte >= tail)) {
        *reinterpret_cast<T*>(address + byte) = static_cast<T>(row.words[byte / 4] >> 8 * (byte % 4));
      }
    }
  }
#pragma unroll
  for (int w = 0; w < Row::kBytes / 4; ++w) {
    if (4 * w + 7 > Row::kBytes && head + 4 * w + 4 > Row::kBytes) continue;
    reinterpret_cast<unsigned*>(address + head)[w] =
        __funnelshift_r(row.words[w], row.words[min(w + 1, Row::kWords - 1)], 8 * head);
  }
}

// A lane's part of a band of rows. Alignment is decided once for each batch of rows.
template <int N, bool kStreams, bool kBorders>
class StripRows {
 public:
  DWELL_INLINE bool idle() const { return y0 >= y1; }

  // Whether the lane's pixels of row y are its own to write.
  DWELL_INLINE bool owns(int y) const { return static_cast<unsigned>(y - y0) < rows_written_; }

  // Rows y, y + 1, ... With kBorders they are clamped. Without, those outside are never used, and any other stands in.
  template <class Row, int kCount>
  DWELL_INLINE void read(Row (&rows)[kCount], const Image& image, int y) const {
    const unsigned char* column = first_byte<Row>(image);
    const auto address = [&](int row) { return column + inside(y + row) * image.stride; };
    if (is_aligned<Row>(image)) {
#pragma unroll
      for (int row = 0; row < kCount; ++row) read_aligned<kStreams>(rows[row], address(row));
    } else {
#pragma unroll
      for (int row = 0; row < kCount; ++row) read_unaligned(rows[row], address(row));
    }
  }

  // Asks for the rows that a later `read` will want, if they are among the `end` that the band needs.
  template <class Row, int kCount>
  DWELL_INLINE void expect(const Row (&/*rows*/)[kCount], const Image& image, int y, int end) const {
    if (y >= end) return;
#pragma unroll
    for (int row = 0; row < kCount; ++row) prefetch(first_byte<Row>(image) + inside(y + row) * image.stride);
  }

  // Those of rows y, y + 1, ... that lie in the band. With a step, y is a multiple of it, and so are the rows.
  template <int kStep = 1, class Row, int kCount>
  DWELL_INLINE void write(const Row (&rows)[kCount], const Image& image, int y) const {
    unsigned char* first = first_byte<Row>(image) + y / kStep * image.stride;
    const auto wanted = [&](int row) { return owns(y + row * kStep); };
    if (is_aligned<Row>(image)) {
#pragma unroll
      for (int row = 0; row < kCount; ++row) {
        if (wanted(row)) write_aligned<kStreams>(rows[row], first + row * image.stride);
      }
    } else {
#pragma unroll
      for (int row = 0; row < kCount; ++row) {
        if (wanted(row)) write_unaligned(rows[row], first + row * image.stride);
      }
    }
  }

  int x;       // the lane's first column
  int y0, y1;  // the band

 protected:
  unsigned last_row_;
  unsigned rows_written_;
  unsigned address_bits_ = 0;  // with kBorders, where lanes have images of their own but must branch alike

 private:
  DWELL_INLINE unsigned inside(int y) const {
    if constexpr (kBorders) y = max(y, 0);
    return static_cast<unsigned>(y) < last_row_ ? y : last_row_;
  }

  template <class Row>
  DWELL_INLINE bool is_aligned(const Image& image) const {
    return Chunk<Row::kBytes>::suits(kBorders ? Image{nullptr, address_bits_, 0, 0}
                                              : Image{image.data - min(Row::kPixelStep, 0), image.stride, 0, 0});
  }

  // Of the lane's pixels in the first row.
  template <class Row>
  DWELL_INLINE unsigned char* first_byte(const Image& image) const {
    const int pixel = x / (N / Row::kPixels) + (Row::kPixelStep < 0 ? Row::kPixels - 1 : 0);
    return image.data + static_cast<long long>(pixel) * Row::kPixelStep;
  }
};

struct Division {
  unsigned quotient, rest;

  DWELL_INLINE Division(unsigned number, const Divider& by)
      : quotient(static_cast<unsigned>(static_cast<unsigned long long>(number) * by.factor >> by.shift)),
        rest(number - quotient * by.divisor) {}
};

// The shuffle shows the compiler that a warp stays together. It would otherwise write the loop twice.
DWELL_INLINE unsigned warp_in_grid() {
  return blockIdx.x * kBlockWarps + __shfl_sync(kAllLanes, threadIdx.x / kWarp, 0);
}

// kLeft and kRight lanes are halo. A block's warps lie side by side, or with kStacked below each other.
template <int N, int kLeft, int kRight, bool kStreams, bool kStacked = false>
class Strip : public StripRows<N, kStreams, false> {
 public:
  DWELL_INLINE explicit Strip(const Layout& layout) {
    const Division warp(kStacked ? blockIdx.x : warp_in_grid(), layout.strips);
    const unsigned band = kStacked ? warp.quotient * kBlockWarps + warp_in_grid() % kBlockWarps : warp.quotient;
    const int lane = static_cast<int>(threadIdx.x % kWarp);
    const int group = layout.first_group + static_cast<int>(warp.rest) * (kWarp - kLeft - kRight) + lane - kLeft;
    this->last_row_ = layout.height - 1;
    this->y0 = layout.y0 + static_cast<int>(band) * layout.band_rows;
    if constexpr (kStacked) this->y0 = min(this->y0, layout.y1);
    this->y1 = min(this->y0 + layout.band_rows, layout.y1);
    this->x = min(group, layout.end_group + kRight - 1) * N;
    this->rows_written_ = lane >= kLeft && lane < kWarp - kRight && group < layout.end_group ? this->y1 - this->y0 : 0;
  }
};

}  // namespace dwell::device
