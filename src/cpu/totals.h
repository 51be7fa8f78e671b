// The totals of a pass that measures: where its tallies commit to, and the results that they give.
#pragma once

#include "backend/launch.h"
#include "cpu/routines.h"
#include "plan/tallies.h"

namespace dwell::cpu {

// For tallies.all[index] in the slice `at`. The interpreter adds what belongs to a tile.
TallyTarget target_of(const plan::Tallies& tallies, size_t index, const plan::TotalsLayout& layout,
                      const backend::Launch& launch, const backend::Slice& at);

// Writes the results, and clears the totals.
void finish_totals(const plan::Tallies& tallies, const backend::Launch& whole);

}  // namespace dwell::cpu
