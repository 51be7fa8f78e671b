// Measures objects. A lane tallies one label at a time down its column. When one meets another label, the warp merges
// its tallies label by label, into slots in shared memory. Most objects then cost a block one round of atomics.
#pragma once

#include "base/portable/object_terms.h"
#include "base/portable/object_values.h"
#include "cuda/device/atomics.cuh"
#include "cuda/device/objects_layout.h"
#include "cuda/device/scalar.cuh"

namespace dwell::device {

template <class Sum>
DWELL_INLINE objects::Ledger<Sum> ledger_of(const ObjectArguments& arguments) {
  if (arguments.fitted) return objects::Ledger<Sum>::fitted(arguments.workspace, arguments.rows, arguments.row_words);
  return {arguments.workspace, arguments.rows, arguments.row_words, arguments.hashed};
}

DWELL_INLINE objects::Summary& summary_of(const ObjectArguments& arguments) {
  return *reinterpret_cast<objects::Summary*>(arguments.workspace);
}

// The pixels of one lane. Its warp goes from row `first` to `end`.
struct ObjectColumn {
  int x, first, end, own_end;

  DWELL_INLINE explicit ObjectColumn(const ObjectArguments& arguments) {
    const unsigned warp = blockIdx.x * kBlockWarps + threadIdx.x / kWarp;
    x = warp % arguments.strips * kWarp + threadIdx.x % kWarp;
    first = warp / arguments.strips * arguments.band_rows;
    end = min(first + arguments.band_rows, arguments.labels.height);
    own_end = x < arguments.labels.width ? end : 0;
  }

  template <class Label>
  DWELL_INLINE unsigned label(const ObjectArguments& arguments, int y) const {
    return objects::label_of(y < own_end ? Channel<Label, 1, 0>{arguments.labels}.sample(x, y) : 0);
  }
};

// Every lane must call it.
DWELL_INLINE void raise_highest(const ObjectArguments& arguments, unsigned highest) {
#pragma unroll
  for (int step = 1; step < kWarp; step *= 2) objects::Unshared::raise(highest, __shfl_xor_sync(~0U, highest, step));
  if (threadIdx.x % kWarp == 0 && highest != 0) atomicMax(&summary_of(arguments).highest, highest);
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
template <class Tally, class Ledger>
DWELL_INLINE void hand_in(Tally& tally, Tally* slots, const Ledger& ledger) {
  const int lane = threadIdx.x % kWarp;
  const unsigned peers = lanes_with(tally.label);
  const int rank = __popc(peers & ((1U << lane) - 1));
  // A tree over each label's lanes. `later` are those after this one that have yet to be merged into another.
  unsigned later = peers & ~1U << lane;
  for (int span = 2; __any_sync(~0U, rank == 0 && later != 0); span *= 2) {
    const int source = later != 0 ? __ffs(later) - 1 : lane;
    Tally other = tally;
    other.for_each_measure([&](auto& field) { field = __shfl_sync(~0U, field, source); });
    const bool stays = (rank & (span - 1)) == 0;
    if (stays && later != 0) tally.template merge<Atomics>(other, ledger);
    later &= __ballot_sync(~0U, stays);
  }
  if (peers != 0 && rank == 0) {
    Tally& slot = slots[tally.label % kWarp];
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
template <class Tally, class Ledger>
DWELL_INLINE void commit_slots(Tally* slots, const Ledger& ledger) {
  Tally& own = slots[threadIdx.x];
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

// `read` gives what a row of the lane's column holds, and `add` puts that in a tally, which is committed to `totals`.
// It gives the lane's highest label.
template <class Label, class Tally, class Ledger, class Totals, class Read, class Add>
DWELL_INLINE unsigned tally_column(const ObjectArguments& arguments, const ObjectColumn& column, const Ledger& ledger,
                                   const Totals& totals, const Read& read, const Add& add) {
  auto* slots = reinterpret_cast<Tally*>(shared_memory());
  slots[threadIdx.x] = {};
  __syncwarp();

  Tally tally{};
  unsigned highest = 0;
  for (int y = column.first; y < column.end; y += kObjectBatchRows) {
    unsigned labels[kObjectBatchRows];
    decltype(read(y)) samples[kObjectBatchRows];
#pragma unroll
    for (int i = 0; i < kObjectBatchRows; ++i) {
      labels[i] = column.label<Label>(arguments, y + i);
      samples[i] = read(y + i);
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
        add(tally, samples[i], y + i);
      }
      more = __any_sync(~0U, waiting != 0);
      if (more || y + kObjectBatchRows >= column.end) hand_in(tally, slots + threadIdx.x / kWarp * kWarp, totals);
    }
  }
  commit_slots(slots, totals);
  return highest;
}

// Without a mean, any integer type will do for `Intensity`.
template <class Label, class Intensity>
DWELL_INLINE void tally_objects(const ObjectArguments& arguments) {
  using Tally = objects::Tally<objects::SumOf<Intensity>>;
  const auto ledger = ledger_of<objects::SumOf<Intensity>>(arguments);
  const ObjectColumn column(arguments);
  const int intensity_end = arguments.has_mean ? column.own_end : 0;
  const auto read = [&](int y) -> Intensity {
    return y < intensity_end ? Channel<Intensity, 1, 0>{arguments.second}.sample(column.x, y) : 0;
  };
  const auto add = [&](Tally& tally, Intensity sample, int y) {
    tally.add_run(column.x, y, 1);
    tally.sum.template add<Atomics>(sample, ledger[tally.label].total);
  };
  const unsigned highest = tally_column<Label, Tally>(arguments, column, ledger, ledger, read, add);
  if (!arguments.fitted) raise_highest(arguments, highest);
}

// One further total, of a channel of `image`. `Intensity` is that of tally_objects.
template <class Label, class Intensity, objects::Term kTerm, class Sample>
DWELL_INLINE void tally_term(const ObjectArguments& arguments, const Image& image, int channel, int channels,
                             const objects::Place& place) {
  using Tally = objects::TermTally<kTerm, Sample>;
  static_assert(sizeof(Tally) <= kLargestTermTally);
  const auto ledger = ledger_of<objects::SumOf<Intensity>>(arguments);
  const objects::TermTotals totals{ledger.further(1), ledger.row_words, place};
  const objects::Plane<Sample> plane{image.data + channel * sizeof(Sample), image.stride,
                                     static_cast<unsigned>(image.width), static_cast<unsigned>(image.height), channels};
  const ObjectColumn column(arguments);
  const auto read = [&](int y) { return y < column.own_end ? Tally::read(plane, column.x, y) : 0; };
  const auto add = [&](Tally& tally, auto value, int y) { tally.template add<Atomics>(value, column.x, y, totals); };
  tally_column<Label, Tally>(arguments, column, ledger, totals, read, add);
}

// A thread to a row. `write_further` gets the object and its row.
template <class Intensity, class Write>
DWELL_INLINE void write_table(const ObjectArguments& arguments, const Write& write_further) {
  const int y = blockIdx.x * kBlockThreads + threadIdx.x;
  if (y >= arguments.result.height) return;
  const auto ledger = ledger_of<objects::SumOf<Intensity>>(arguments);
  if (y == 0) ledger.summary().template check_room<Atomics>(ledger.rows, arguments.report);
  double* row = &Channel<f64, 1, 0>{arguments.result}.sample(0, y);
  ledger.write_row(y + 1, arguments.has_mean, row);
  write_further(objects::Object(ledger, y + 1), row);
}

}  // namespace dwell::device
