#include <array>
#include <cstring>

#include "cpu/primitives/resample/kinds.h"

namespace dwell::cpu {
namespace {

using sampling::Raster;
using Byte = unsigned char;

// Copies `count` pixels that lie `step` bytes apart into a row.
template <int kBytes>
void collect(const Byte* __restrict from, int64_t step, int64_t count, Byte* __restrict to) {
  for (int64_t i = 0; i < count; ++i) std::memcpy(to + i * kBytes, from + i * step, kBytes);
}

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
    for (int y = tile.y0; y < tile.y1; ++y) {
      const int64_t column = kind.mirror_x ? tile.y1 - 1 - y : y - tile.y0;
      collect<kBytes>(&block[column * kBytes], kPitch, tile.x1 - tile.x0,
                      result.row<Byte>(y) + int64_t{tile.x0} * kBytes);
    }
  });
}

}  // namespace

std::unique_ptr<Procedure> make_procedure(const ir::Orient& kind, const plan::PrimitiveStep& step) {
  const auto function = with_pixel_bytes(step.result_format, [](auto bytes) { return transpose<bytes.value>; });
  return std::make_unique<Resampling<ir::Orient>>(kind, function, "square blocks that fit the cache");
}

}  // namespace dwell::cpu
