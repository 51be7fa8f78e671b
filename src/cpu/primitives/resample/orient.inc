// Transposing. Part of resample_routines.cpp, once for each instruction set.

using Byte = unsigned char;

// Copies `count` pixels that lie `step` bytes apart into a row.
template <int kBytes>
void collect(const Byte* __restrict from, int64_t step, int64_t count, Byte* __restrict to) {
  for (int64_t i = 0; i < count; ++i) std::memcpy(to + i * kBytes, from + i * step, kBytes);
}

// The side of the squares of pixels that are transposed in registers.
template <int kBytes>
constexpr int kSquare = HWY_TARGET != HWY_SCALAR&& std::has_single_bit(unsigned{kBytes}) && kBytes <= 8 ? 16 / kBytes
                                                                                                        : 1;

#if HWY_TARGET != HWY_SCALAR
// The same for kSquare columns side by side, each to a row of its own. `count` is a multiple of that. Interleaving the
// first half of a square's rows with the second moves one bit of a pixel's row to its column, and one back.
template <int kBytes>
void collect_squares(const Byte* from, int64_t step, int64_t count, Byte* to, int64_t row_step) {
  constexpr int kSide = kSquare<kBytes>;
  const hn::FixedTag<Byte, 16> bytes;
  const hn::FixedTag<hwy::UnsignedFromSize<kBytes>, kSide> tag;
  for (int64_t first = 0; first < count; first += kSide) {
    std::array<decltype(hn::Zero(tag)), kSide> rows;
    for (int i = 0; i < kSide; ++i) rows[i] = hn::BitCast(tag, hn::LoadU(bytes, from + (first + i) * step));
#pragma GCC unroll 4
    for (int bit = 1; bit < kSide; bit *= 2) {
      const auto before = rows;
      for (int i = 0; i < kSide / 2; ++i) {
        rows[2 * i] = hn::InterleaveLower(tag, before[i], before[i + kSide / 2]);
        rows[2 * i + 1] = hn::InterleaveUpper(tag, before[i], before[i + kSide / 2]);
      }
    }
    for (int i = 0; i < kSide; ++i) hn::StoreU(hn::BitCast(bytes, rows[i]), bytes, to + i * row_step + first * kBytes);
  }
}
#endif

// A tile goes through a block of its own, since the rows of an image may all compete for one set of the cache.
template <int kBytes>
void transpose(const ir::Orient& kind, const Team& team, const backend::Launch& launch) {
  constexpr int kSide = kBytes <= 2 ? 128 : (kBytes <= 8 ? 64 : 32);
  constexpr int64_t kPitch = kSide * kBytes + 16;
  using Block = std::array<Byte, kSide * kPitch>;
  const Raster source = backend::raster_of(launch.inputs[0]);
  const Raster result = backend::raster_of(launch.outputs[0]);
  for_each_tile(team, launch, {kSide, kSide}, [&](const Tile& tile) {
    Block block;
    const int64_t first_column = kind.mirror_x ? source.width - tile.y1 : tile.y0;
    for (int x = tile.x0; x < tile.x1; ++x) {
      std::memcpy(&block[(x - tile.x0) * kPitch],
                  source.row<Byte>(kind.mirror_y ? source.height - 1 - x : x) + first_column * kBytes,
                  static_cast<size_t>(tile.y1 - tile.y0) * kBytes);
    }
    const int columns = tile.y1 - tile.y0;
    const int count = tile.x1 - tile.x0;
    const int64_t row_step = kind.mirror_x ? -result.stride : result.stride;
    Byte* const to = result.row<Byte>(kind.mirror_x ? tile.y1 - 1 : tile.y0) + int64_t{tile.x0} * kBytes;
    constexpr int kEach = kSquare<kBytes>;
    const int squared_columns = kEach > 1 ? columns / kEach * kEach : 0;
    const int squared_count = count / kEach * kEach;
#if HWY_TARGET != HWY_SCALAR
    if constexpr (kEach > 1) {
      for (int column = 0; column < squared_columns; column += kEach)
        collect_squares<kBytes>(&block[column * kBytes], kPitch, squared_count, to + column * row_step, row_step);
    }
#endif
    for (int column = 0; column < columns; ++column) {
      const int done = column < squared_columns ? squared_count : 0;
      collect<kBytes>(block.data() + done * kPitch + column * kBytes, kPitch, count - done,
                      to + column * row_step + done * kBytes);
    }
  });
}
