#include "ops/chain.h"

#include <algorithm>

namespace dwell::ops {
namespace {

// So a GPU's thread has enough loads in flight, and the totals add little to the traffic.
constexpr int kLinkReads = 32;

SampleType narrowest_for(const StageBuilder& stage, std::span<const NodeId> channels, SampleType otherwise) {
  ir::Range range = stage.range(channels.front());
  for (const NodeId channel : channels) range = hull(range, stage.range(channel));
  for (const SampleType type : {SampleType::kU8, SampleType::kU16, SampleType::kI16}) {
    if (range.fits(type)) return type;
  }
  return range.fits(ir::kSingle) ? SampleType::kF32 : otherwise;
}

}  // namespace

std::vector<ImageId> chain(const Samples& samples, const std::vector<SampleType>& types, const Link& link) {
  const bool along_z = samples.along.has(Axis::kZ);
  const bool along_c = samples.along.has(Axis::kC);
  const std::vector<Spot> results = along_c ? std::vector{Spot{}} : samples.spots();
  const int channels = along_c ? samples.channels() : 1;
  const int64_t count = (along_z ? samples.length(Axis::kZ) : 1) * channels;
  int each = kLinkReads / (samples.mask ? 2 : 1) / static_cast<int>(results.size());
  if (each > channels) each -= each % channels;

  std::vector<ImageId> totals;
  for (int64_t first = 0; first < count; first += each) {
    // A stage for each total. They read the same, so they become one pass.
    std::vector<ImageId> next;
    for (const SampleType type : types) {
      StageBuilder stage(samples.lowering, samples.image, std::nullopt);
      if (along_z) stage.mix_slices();
      if (along_c) stage.mix_channels();
      std::vector<NodeId> values;
      for (const Spot& own : results) {
        std::vector<Spot> spots;
        for (int64_t i = first; i < std::min(first + each, count); ++i) {
          spots.push_back({along_z ? static_cast<int>(i / channels) : own.z,
                           along_c ? static_cast<int>(i % channels) : own.channel});
        }
        std::vector<NodeId> before;
        before.reserve(totals.size());
        for (const ImageId total : totals) before.push_back(Samples::read(stage, total, own));
        values.push_back(link(stage, spots, std::move(before))[next.size()]);
      }
      next.push_back(stage.finish(values, narrowest_for(stage, values, type)));
    }
    totals = std::move(next);
  }
  return totals;
}

}  // namespace dwell::ops
