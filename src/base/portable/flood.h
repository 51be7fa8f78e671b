// Watershed, reconstruction and the first pixels of regions, as one problem. NVRTC compiles this file too.
//
// Each pixel has a cost and a floor. A neighbour of cost c offers it max(c + step, floor), and it takes any offer that
// is less than its cost. Costs only fall, and a lower one never makes a higher offer, so every order of work ends
// alike.
//
//   task             cost                                   floor          step
//   watershed        level above steps; at first, markers'  its level      1
//   reconstruction   the seed                               the mask       0
//   firsts           the pixel's number, or 0 if spoilt     0              0
#pragma once

#include "base/portable/flood_task.h"
#include "base/portable/voxels.h"

namespace dwell::flood {

using voxels::Bits;
using voxels::Position;
using Cost = unsigned long long;

// As a cost, nothing has arrived; as a floor, nothing can. It leaves room for a step.
constexpr Cost kDry = ~0ULL - 1;

struct Cell {
  Cost cost, floor;

  // In a watershed.
  [[nodiscard]] DWELL_MATH bool is_marker() const { return floor == kDry && cost != kDry; }
};

DWELL_MATH Cost offer(Cost from, Cost floor) { return from > floor ? from : floor; }

DWELL_MATH bool are_neighbours(int dx, int dy, int dz, int rank) {
  const int apart = dx * dx + dy * dy + dz * dz;
  return apart > 0 && apart <= rank;
}

// Samples as costs of the same order, in the top bits.
struct Order {
  static constexpr Cost kSign = 1ULL << 63;

  int spare_bits;
  bool is_signed;
  Cost infinity;  // of a float type, in the top bits; otherwise 0
  bool reversed;

  // NaN is as high as infinity.
  [[nodiscard]] DWELL_MATH Cost cost_of(Bits sample) const {
    const Cost bits = sample << spare_bits;
    if (infinity == 0) return bits ^ flipped_bits();
    const Cost size = bits & ~kSign;
    if (size > infinity) return kSign + infinity;
    return (bits >= kSign) != reversed ? kSign - size : kSign + size;
  }

  [[nodiscard]] DWELL_MATH Bits sample_of(Cost cost) const {
    if (infinity == 0) return (cost ^ flipped_bits()) >> spare_bits;
    const Cost size = cost < kSign ? kSign - cost : cost - kSign;
    return (size != 0 && (cost < kSign) != reversed ? kSign | size : size) >> spare_bits;
  }

 private:
  [[nodiscard]] DWELL_MATH Cost flipped_bits() const {
    return (is_signed ? kSign : 0) ^ (reversed ? ~0ULL << spare_bits : 0);
  }
};

struct Job {
  voxels::Array input, second, mask, result;  // `second` is the markers, or a reconstruction's mask
  voxels::Extents extents;
  Order order;
  Task task;
  int rank;
  bool deep;
  bool masked;

  [[nodiscard]] DWELL_MATH Cost step() const { return task == Task::kWatershed ? 1 : 0; }

  [[nodiscard]] DWELL_MATH Cell first_cell(const Position& at) const {
    const Bits sample = input.read(at);
    if (task == Task::kFirsts) return sample == 0 ? Cell{kDry, kDry} : Cell{sample > 1 ? 0 : number_of(at), 0};
    const Cost own = order.cost_of(sample);
    if (task != Task::kWatershed) {
      const Cost floor = order.cost_of(second.read(at));
      return {offer(own, floor), floor};
    }
    if (masked && mask.read(at) == 0) return {kDry, kDry};
    return second.read(at) != 0 ? Cell{own, kDry} : Cell{kDry, own};
  }

  // Not for a watershed, whose result is its markers' samples.
  DWELL_MATH void finish(const Position& at, Cost cost) const {
    result.write(at, task == Task::kFirsts ? (cost == number_of(at) ? 255 : 0) : order.sample_of(cost));
  }

 private:
  [[nodiscard]] DWELL_MATH Cost number_of(const Position& at) const { return extents.index_of(at) + 1ULL; }
};

}  // namespace dwell::flood
