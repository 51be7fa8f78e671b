// Measuring along c, and along z in a shallow stack. Each link of a chain reads some slices or channels at its
// own pixel, and continues the totals of the link before. The way to a slice is a kernel's argument, so links share
// their kernels.
#pragma once

#include <span>

#include "ops/samples.h"

namespace dwell::ops {

// Gives each total after `spots`. `before` is empty in the first link.
using Link = std::function<std::vector<NodeId>(StageBuilder&, std::span<const Spot> spots, std::vector<NodeId> before)>;

// Over the samples' z and c, as far as they are measured, with c turning fastest. A total is kept in the narrowest type
// that is sure to hold it, or else in its one of `types`.
std::vector<ImageId> chain(const Samples& samples, const std::vector<SampleType>& types, const Link& link);

}  // namespace dwell::ops
