#include "backend/transfer.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace dwell::backend {
namespace {

using Loop = Transfer::Loop;

template <size_t kBytes>
void copy_in_tiles(uint64_t from, uint64_t to, const Transfer::Loops& loops) {
  constexpr int64_t kTileSamples = 1024;
  const Loop along = loops[0];
  const Loop across = loops[1];
  const auto [tile_along, tile_across] = Transfer::tile_of(loops, kTileSamples);
  for (int64_t j0 = 0; j0 < across.count; j0 += tile_across) {
    for (int64_t i0 = 0; i0 < along.count; i0 += tile_along) {
      const int64_t count = std::min(tile_along, along.count - i0);
      for (int64_t j = j0; j < std::min(j0 + tile_across, across.count); ++j) {
        const auto* source = reinterpret_cast<const std::byte*>(from + i0 * along.from + j * across.from);
        auto* target = reinterpret_cast<std::byte*>(to + i0 * along.to + j * across.to);
        for (int64_t i = 0; i < count; ++i) std::memcpy(target + i * along.to, source + i * along.from, kBytes);
      }
    }
  }
}

}  // namespace

Transfer::Transfer(const View& from, const View& to)
    : from_(from.address),
      to_(to.address),
      sample_(info(from.shape.format.type).bytes),
      images_(from.is_image() && to.is_image()) {
  const PerAxis extents = from.shape.extents();
  std::array axes = kAllAxes;
  std::ranges::sort(axes, {}, [&](Axis axis) { return to.strides[axis]; });
  for (const Axis axis : axes) {
    if (extents[axis] == 1) continue;
    const Loop loop{extents[axis], from.strides[axis], to.strides[axis]};
    Loop& inner = loops_[std::max(rank_ - 1, 0)];
    if (rank_ > 0 && loop.from == inner.count * inner.from && loop.to == inner.count * inner.to) {
      inner.count *= loop.count;
    } else {
      loops_[rank_++] = loop;
    }
  }
}

Transfer::Loops Transfer::loops_for_tiles() const {
  Loops loops = loops_;
  if (rank_ > 2) std::iter_swap(&loops[1], std::ranges::min_element(&loops[1], loops.data() + rank_, {}, &Loop::from));
  return loops;
}

std::array<int64_t, 2> Transfer::tile_of(const Loops& loops, int64_t samples) {
  const auto square = static_cast<int64_t>(std::sqrt(samples));
  const int64_t across = std::min(loops[1].count, std::max(square, samples / loops[0].count));
  return {std::min(loops[0].count, samples / across), across};
}

Transfer::Loops Transfer::loops_round_rows() const {
  Loops loops = loops_;
  if (is_dense()) loops[0] = {};
  std::iter_swap(loops.begin(), std::ranges::max_element(loops, {}, &Loop::count));
  return loops;
}

void Transfer::copy_on_host() const {
  constexpr int64_t kShortRow = 16;
  if (row_bytes() >= kShortRow) {
    return for_each_start(loops_, 1, [bytes = row_bytes()](uint64_t from, uint64_t to) {
      std::memcpy(reinterpret_cast<void*>(to), reinterpret_cast<const void*>(from), bytes);
    });
  }
  const auto copy = sample_ <= 2 ? (sample_ == 1 ? copy_in_tiles<1> : copy_in_tiles<2>)
                                 : (sample_ == 4 ? copy_in_tiles<4> : copy_in_tiles<8>);
  const Loops loops = loops_for_tiles();
  for_each_start(loops, 2, [&](uint64_t from, uint64_t to) { copy(from, to, loops); });
}

// Along the target's outermost axis that has that many places, or else along its longest.
TransferParts::TransferParts(const View& from, const View& to, int64_t count) : from_(from), to_(to) {
  const PerAxis extents = to.shape.extents();
  axis_ = std::ranges::max(kAllAxes, {},
                           [&](Axis axis) { return std::pair(std::min(extents[axis], count), to.strides[axis]); });
  count_ = std::clamp<int64_t>(count, 1, extents[axis_]);
}

Region TransferParts::region(int64_t index) const {
  Region region{{}, to_.shape.extents()};
  const int64_t length = region.end[axis_];
  region.first[axis_] = length * index / count_;
  region.end[axis_] = length * (index + 1) / count_;
  return region;
}

}  // namespace dwell::backend
