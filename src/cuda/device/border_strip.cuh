// Strips that know the clamped border, for a stack of slices. A small slice is mostly edge, and narrower than a warp.
// So here the slices lie side by side, a warp takes what falls to it of several, and no tiles are needed.
#pragma once

#include "cuda/device/stack.cuh"
#include "cuda/device/strip.cuh"

namespace dwell::device {

template <int N, bool kStreams>
class BorderStrip : public StripRows<N, kStreams, true> {
 public:
  DWELL_INLINE BorderStrip(const Layout& layout, const LaneLayout& lanes) {
    const Division warp(warp_in_grid(), lanes.minor);
    const unsigned strip = lanes.bands_first ? warp.quotient : warp.rest;
    const unsigned band = lanes.bands_first ? warp.rest : warp.quotient;
    const int lane = static_cast<int>(threadIdx.x % kWarp) - lanes.left_lanes;
    const int first = static_cast<int>(strip) * lanes.writing_lanes;
    const int last = lanes.all_groups - 1;
    const int wanted = first + lane;
    const Division group(min(max(wanted, 0), last), lanes.groups);
    number_ = group.quotient;
    groups_left_ = static_cast<int>(group.rest);
    groups_right_ = static_cast<int>(lanes.groups.divisor - 1 - group.rest);
    this->last_row_ = layout.height - 1;
    this->address_bits_ = lanes.address_bits;
    this->x = groups_left_ * N;
    this->y0 = static_cast<int>(band) * layout.band_rows;
    this->y1 = first > last ? 0 : min(this->y0 + layout.band_rows, layout.height);
    this->rows_written_ = lane >= 0 && lane < lanes.writing_lanes && wanted <= last ? this->y1 - this->y0 : 0;
  }

  DWELL_INLINE Slice slice(const LaneLayout& lanes) const {
    const Division plane(number_, lanes.planes);
    const Division z(plane.quotient, lanes.depth);
    return {z.quotient, z.rest, plane.rest, static_cast<int>(lanes.depth.divisor)};
  }

  DWELL_INLINE bool is_below(int y) const { return y > static_cast<int>(this->last_row_); }

  // As Neighbours, but past the slice's edge every word is `edge`, as the lane at that edge has it.
  template <class T>
  DWELL_INLINE T left(T word, int lanes, T edge) const {
    const T shuffled = __shfl_up_sync(kAllLanes, word, lanes);
    if (lanes > 1) edge = __shfl_sync(kAllLanes, edge, static_cast<int>((threadIdx.x - groups_left_) % kWarp));
    return groups_left_ < lanes ? edge : shuffled;
  }

  template <class T>
  DWELL_INLINE T right(T word, int lanes, T edge) const {
    const T shuffled = __shfl_down_sync(kAllLanes, word, lanes);
    if (lanes > 1) edge = __shfl_sync(kAllLanes, edge, static_cast<int>((threadIdx.x + groups_right_) % kWarp));
    return groups_right_ < lanes ? edge : shuffled;
  }

 private:
  unsigned number_;  // of the lane's slice
  int groups_left_, groups_right_;
};

}  // namespace dwell::device
