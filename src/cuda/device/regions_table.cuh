// Measures objects. A lane tallies one label at a time down its column. When one meets another label, the warp merges
// its tallies label by label, into slots in shared memory. Most objects then cost a block one round of atomics.
#pragma once

#include "base/portable/objects.h"
#include "cuda/device/atomics.cuh"
#include "cuda/device/regions_layout.h"
#include "cuda/device/scalar.cuh"

namespace dwell::device {

template <class Sum>
DWELL_INLINE objects::Ledger<Sum> ledger_of(const ObjectArguments& arguments) {
  return {arguments.ledger, static_cast<unsigned>(arguments.table.height), arguments.hashed};
}

// The lanes that have this one's label; none, if that is 0.
DWELL_INLINE unsigned lanes_with(unsigned label) {
  unsigned peers = 0;
  for (unsigned waiting = __ballot_sync(~0U, label != 0); waiting != 0;) {
    const bool same = label == __shfl_sync(~0U, label, __ffs(waiting) - 1);
    const unsigned lanes = __ballot_sync(~0U, same);
    if (same) peers = lanes;
    waiting &= ~lanes;
  }
  return peers;
}

// Empties each lane's tally into the warp's slots, or into the ledger where another label has taken the slot.
template <class Sum>
DWELL_INLINE void hand_in(objects::Tally<Sum>& tally, objects::Tally<Sum>* slots, const objects::Ledger<Sum>& ledger) {
  const int lane = threadIdx.x % kWarp;
  const unsigned peers = lanes_with(tally.label);
  const int rank = __popc(peers & ((1U << lane) - 1));
  // A tree over each label's lanes. `later` are those after this one that have yet to be merged into another.
  unsigned later = peers & ~1U << lane;
  for (int span = 2; __any_sync(~0U, rank == 0 && later != 0); span *= 2) {
    const int source = later != 0 ? __ffs(later) - 1 : lane;
    objects::Tally<Sum> other = tally;
    other.for_each_measure([&](auto& field) { field = __shfl_sync(~0U, field, source); });
    const bool stays = (rank & (span - 1)) == 0;
    if (stays && later != 0) tally.template merge<Atomics>(other, ledger);
    later &= __ballot_sync(~0U, stays);
  }
  if (peers != 0 && rank == 0) {
    objects::Tally<Sum>& slot = slots[tally.label % kWarp];
    const unsigned holder = atomicCAS(&slot.label, 0U, tally.label);
    if (holder == 0 || holder == tally.label) {
      slot.template merge<Atomics>(tally, ledger);
    } else {
      tally.template commit<Atomics>(ledger);
    }
  }
  __syncwarp();
  tally = {};
}

// The first warp takes in the slots of the others that have the labels of its own, and then all are committed.
template <class Sum>
DWELL_INLINE void commit_slots(objects::Tally<Sum>* slots, const objects::Ledger<Sum>& ledger) {
  objects::Tally<Sum>& own = slots[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < kWarp && own.label != 0) {
    for (int other = threadIdx.x + kWarp; other < kBlockThreads; other += kWarp) {
      if (slots[other].label != own.label) continue;
      own.template merge<Atomics>(slots[other], ledger);
      slots[other].label = 0;
    }
  }
  __syncthreads();
  own.template commit<Atomics>(ledger);
}

// Without intensities, any integer type will do for `Intensity`.
template <class Label, class Intensity>
DWELL_INLINE void tally_objects(const ObjectArguments& arguments) {
  using Sum = objects::SumOf<Intensity>;
  const auto ledger = ledger_of<Sum>(arguments);
  auto* slots = reinterpret_cast<objects::Tally<Sum>*>(shared_memory());
  slots[threadIdx.x] = {};
  __syncwarp();

  const int lane = threadIdx.x % kWarp;
  const unsigned warp = blockIdx.x * kBlockWarps + threadIdx.x / kWarp;
  const int x = warp % arguments.strips * kWarp + lane;
  const int first = warp / arguments.strips * arguments.band_rows;
  const int end = min(first + arguments.band_rows, arguments.labels.height);
  const int own_end = x < arguments.labels.width ? end : 0;
  const int intensity_end = arguments.intensity.data != nullptr ? own_end : 0;
  objects::Tally<Sum> tally{};
  unsigned highest = 0;
  for (int y = first; y < end; y += kObjectBatchRows) {
    unsigned labels[kObjectBatchRows];
    Intensity samples[kObjectBatchRows];
#pragma unroll
    for (int i = 0; i < kObjectBatchRows; ++i) {
      labels[i] = objects::label_of(y + i < own_end ? Channel<Label, 1, 0>{arguments.labels}.sample(x, y + i) : 0);
      samples[i] = y + i < intensity_end ? Channel<Intensity, 1, 0>{arguments.intensity}.sample(x, y + i) : 0;
    }
#pragma unroll
    for (const unsigned label : labels) objects::Unshared::raise(highest, label);
    if (ledger.hashed) {
#pragma unroll
      for (unsigned& label : labels) label = ledger.template hashed_row<Atomics>(label);
    }
    unsigned waiting = 0;  // a bit for each row
#pragma unroll
    for (int i = 0; i < kObjectBatchRows; ++i) {
      if (labels[i] - 1 < ledger.rows) waiting |= 1U << i;
    }
    for (bool more = true; more;) {
#pragma unroll
      for (int i = 0; i < kObjectBatchRows; ++i) {
        if ((waiting >> i & 1) == 0 || (tally.label != 0 && tally.label != labels[i])) continue;
        waiting &= ~(1U << i);
        tally.label = labels[i];
        tally.add_run(x, y + i, 1);
        tally.sum.template add<Atomics>(samples[i], ledger[tally.label].total);
      }
      more = __any_sync(~0U, waiting != 0);
      if (more || y + kObjectBatchRows >= end) hand_in(tally, slots + (threadIdx.x - lane), ledger);
    }
  }
  commit_slots(slots, ledger);

#pragma unroll
  for (int step = 1; step < kWarp; step *= 2) objects::Unshared::raise(highest, __shfl_xor_sync(~0U, highest, step));
  if (lane == 0 && highest != 0) atomicMax(&ledger.summary().highest, highest);
}

// A thread to a row.
template <class Intensity>
DWELL_INLINE void write_table(const ObjectArguments& arguments) {
  const int y = blockIdx.x * kBlockThreads + threadIdx.x;
  if (y >= arguments.table.height) return;
  const auto ledger = ledger_of<objects::SumOf<Intensity>>(arguments);
  if (y == 0) ledger.template check_room<Atomics>(arguments.report);
  ledger.write_row(y + 1, arguments.intensity.data != nullptr, &Channel<f64, 1, 0>{arguments.table}.sample(0, y));
}

}  // namespace dwell::device
