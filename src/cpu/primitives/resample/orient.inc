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
// A vector of pieces of 16 bytes that lie `step` bytes apart.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_pieces(Tag tag, const Byte* from, int64_t step) {
  constexpr int kPieces = hn::MaxLanes(Tag{}) / 16;
  if constexpr (kPieces == 1) {
    return hn::LoadU(tag, from);
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_pieces(half, from + kPieces / 2 * step, step), load_pieces(half, from, step));
  }
}

// As collect, for a vector's worth of pixels from each of kSquare columns, each to a row of its own. Interleaving the
// first half of a square's rows with the second moves one bit of a pixel's row to its column, and one back.
template <int kBytes, class Tag>
HWY_INLINE void collect_squares(Tag bytes, const Byte* from, int64_t step, Byte* to, int64_t row_step) {
  constexpr int kSide = kSquare<kBytes>;
  const hn::Repartition<hwy::UnsignedFromSize<kBytes>, Tag> tag;
  std::array<decltype(hn::Zero(tag)), kSide> rows;
#pragma GCC unroll 16
  for (int i = 0; i < kSide; ++i) rows[i] = hn::BitCast(tag, load_pieces(bytes, from + i * step, kSide * step));
#pragma GCC unroll 4
  for (int bit = 1; bit < kSide; bit *= 2) {
    const auto before = rows;
    for (int i = 0; i < kSide / 2; ++i) {
      rows[2 * i] = hn::InterleaveLower(tag, before[i], before[i + kSide / 2]);
      rows[2 * i + 1] = hn::InterleaveUpper(tag, before[i], before[i + kSide / 2]);
    }
  }
  for (int i = 0; i < kSide; ++i) hn::StoreU(hn::BitCast(bytes, rows[i]), bytes, to + i * row_step);
}
#endif

// A tile goes through a block of its own, since the rows of an image may all compete for one set of the cache.
// Meanwhile the source of the next tile is fetched.
template <int kBytes>
void transpose(const ir::Orient& kind, const Team& team, const backend::Launch& launch) {
  constexpr int kCount = kBytes <= 8 ? 128 : 32;  // rows of the source
  constexpr int kColumns = kBytes <= 2 ? 128 / kBytes : 32;
  constexpr int64_t kPitch = kColumns * kBytes + kCacheLine;
  const Raster source = backend::raster_of(launch.inputs[0]);
  const Raster result = backend::raster_of(launch.outputs[0]);
  const auto source_row = [&](int x) { return kind.mirror_y ? source.height - 1 - x : x; };
  for_each_tile(team, launch, {kCount, kColumns}, [&](const Tile& tile) {
    alignas(kCacheLine) std::array<Byte, kCount * kPitch> block;
    const int columns = tile.y1 - tile.y0;
    const int count = tile.x1 - tile.x0;
    const int64_t first_byte = int64_t{kind.mirror_x ? source.width - tile.y1 : tile.y0} * kBytes;
    for (int i = 0; i < count; ++i) {
      const Byte* from = source.row<Byte>(source_row(tile.x0 + i)) + first_byte;
      if (columns == kColumns) {  // a known size is copied inline
        std::memcpy(&block[i * kPitch], from, size_t{kColumns} * kBytes);
      } else {
        std::memcpy(&block[i * kPitch], from, static_cast<size_t>(columns) * kBytes);
      }
    }
    const bool ends_row = tile.x1 == result.width;
    const int next_y = ends_row ? tile.y1 : tile.y0;
    const int64_t next_byte = int64_t{kind.mirror_x ? std::max(source.width - next_y - kColumns, 0) : next_y} * kBytes;
    int fetched = ends_row ? 0 : tile.x1;
    const auto fetch = [&](int rows) HWY_ATTR {
      for (const int end = fetched + std::min(rows, result.width - fetched); fetched < end; ++fetched)
        prefetch_row(source, source_row(fetched), next_byte, kColumns * kBytes);
    };
    const int64_t row_step = kind.mirror_x ? -result.stride : result.stride;
    Byte* const to = result.row<Byte>(kind.mirror_x ? tile.y1 - 1 : tile.y0) + int64_t{tile.x0} * kBytes;
    int column = 0;
#if HWY_TARGET != HWY_SCALAR
    if constexpr (constexpr int kEach = kSquare<kBytes>; kEach > 1) {
      const auto in_squares = [&]<class Tag>(Tag tag) HWY_ATTR {
        constexpr int kRows = hn::MaxLanes(Tag{}) / kBytes;
        for (; count >= kRows && column + kEach <= columns; column += kEach) {
          for (int done = 0; done < count; done += kRows) {
            const int first = std::min(done, count - kRows);  // the last may overlap
            fetch(divide_up(kEach * kRows, kColumns));
            collect_squares<kBytes>(tag, &block[first * kPitch + column * kBytes], kPitch,
                                    to + column * row_step + first * kBytes, row_step);
          }
        }
      };
      in_squares(hn::ScalableTag<Byte>{});
      in_squares(hn::FixedTag<Byte, 16>{});
    }
#endif
    for (; column < columns; ++column) {
      fetch(kCount / kColumns);
      collect<kBytes>(&block[column * kBytes], kPitch, count, to + column * row_step);
    }
  });
}
