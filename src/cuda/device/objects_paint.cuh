// Gives each object's pixels a value: that of a formula over its columns, or its label's rank. The workspace has room
// for any labels, so the highest is found first, and only what that needs is cleared.
#pragma once

#include "base/portable/label_ranks.h"
#include "cuda/device/block_sums.cuh"
#include "cuda/device/objects.cuh"

namespace dwell::device {

// Calls `visit` with each pixel of this lane's column, and its label.
template <class Label, class Visit>
DWELL_INLINE void for_each_label(const ObjectArguments& arguments, const Visit& visit) {
  const ObjectColumn column(arguments);
  for (int y = column.first; y < column.own_end; y += kObjectBatchRows) {
    unsigned labels[kObjectBatchRows];
#pragma unroll
    for (int i = 0; i < kObjectBatchRows; ++i) labels[i] = column.label<Label>(arguments, y + i);
#pragma unroll
    for (int i = 0; i < kObjectBatchRows; ++i) {
      if (y + i < column.own_end) visit(column.x, y + i, labels[i]);
    }
  }
}

// Shares 0 to count - 1 out among the grid's threads.
template <class Visit>
DWELL_INLINE void for_each_below(long long count, const Visit& visit) {
  for (long long i = blockIdx.x * kBlockThreads + threadIdx.x; i < count; i += gridDim.x * kBlockThreads) visit(i);
}

DWELL_INLINE void clear_summary(const ObjectArguments& arguments) {
  if (threadIdx.x == 0) summary_of(arguments) = {};
}

template <class Label>
DWELL_INLINE void find_highest(const ObjectArguments& arguments) {
  unsigned highest = 0;
  for_each_label<Label>(arguments, [&](int, int, unsigned label) { objects::Unshared::raise(highest, label); });
  raise_highest(arguments, highest);
}

DWELL_INLINE void clear_rows(const ObjectArguments& arguments) {
  const auto ledger = ledger_of<objects::IntegerSum>(arguments);
  auto* words = reinterpret_cast<unsigned*>(ledger.memory + ledger.kFirstRecord);
  for_each_below((ledger.bytes() - ledger.kFirstRecord) / sizeof(unsigned), [&](long long i) { words[i] = 0; });
}

template <class Result, class Formula>
DWELL_INLINE void work_out_values(const ObjectArguments& arguments, const Formula& formula) {
  const auto ledger = ledger_of<objects::IntegerSum>(arguments);
  for_each_below(ledger.rows, [&](long long row) {
    const objects::Object object(ledger, row + 1);
    if (object.has_pixels()) *reinterpret_cast<Result*>(ledger.further(row + 1)) = static_cast<Result>(formula(object));
  });
}

template <class Label, class Result>
DWELL_INLINE void paint_values(const ObjectArguments& arguments) {
  const auto ledger = ledger_of<objects::IntegerSum>(arguments);
  for_each_label<Label>(arguments, [&](int x, int y, unsigned label) {
    Channel<Result, 1, 0>{arguments.result}.sample(x, y) =
        label == 0 ? 0 : *reinterpret_cast<const Result*>(ledger.further(ledger.template row_of<Atomics>(label)));
  });
}

DWELL_INLINE objects::Ranks ranks_of(const ObjectArguments& arguments) { return {arguments.workspace, arguments.rows}; }

DWELL_INLINE void clear_ranks(const ObjectArguments& arguments) {
  const objects::Ranks ranks = ranks_of(arguments);
  for_each_below(ranks.used_words(), [&](long long i) { ranks.words()[i] = {}; });
}

template <class Label>
DWELL_INLINE void mark_labels(const ObjectArguments& arguments) {
  for_each_label<Label>(arguments, [&](int, int, unsigned label) { ranks_of(arguments).mark<Atomics>(label); });
}

// One block.
DWELL_INLINE void count_earlier_labels(const ObjectArguments& arguments) {
  const objects::Ranks ranks = ranks_of(arguments);
  if (threadIdx.x == 0) ranks.summary().check_room<Atomics>(ranks.room, arguments.report);
  const int words = ranks.used_words();
  const int share = (words + kBlockThreads - 1) / kBlockThreads;
  const int first = threadIdx.x * share;
  const int end = min(first + share, words);
  int count = 0;
  for (int i = first; i < end; ++i) count += ranks.words()[i].count();
  int before = sum_before(count);
  for (int i = first; i < end; ++i) {
    ranks.words()[i].before = before;
    before += ranks.words()[i].count();
  }
}

template <class Label>
DWELL_INLINE void paint_ranks(const ObjectArguments& arguments) {
  for_each_label<Label>(arguments, [&](int x, int y, unsigned label) {
    Channel<Label, 1, 0>{arguments.result}.sample(x, y) = static_cast<Label>(ranks_of(arguments).rank(label));
  });
}

}  // namespace dwell::device
