#include "cli/job/volumes.h"

#include <algorithm>

#include "cli/alpha.h"

namespace dwell::cli {

std::vector<Input> find_inputs_for(const Pipeline& pipeline, const Options& options) {
  std::vector<Input> inputs = find_inputs(options);
  for (Input& input : inputs) {
    // Text that names z suits no single slice.
    if (input.layout.has('z')) {
      const bool suits_colours = input.metadata.alpha && pipeline.suits(without_alpha(input.shape));
      if (pipeline.binds_volume() || (!pipeline.suits(input.shape) && !suits_colours)) input.take_volumes();
    } else if (input.frames > 1 && !pipeline.suits(input.shape) && pipeline.suits(volume_of(input.shape, 1))) {
      input.problem =
          "the pipeline works along z, but the file has no z axis; if its frames are slices, name its axes, as in "
          "--axes zyx";
    }
  }
  return inputs;
}

void refuse_slices_over_time(std::vector<Input>& inputs) {
  const auto has_both = [](const auto& series) { return series->count("z") > 1 && series->frames(true) > 1; };
  for (Input& input : inputs) {
    if (input.volumes || std::ranges::none_of(input.layout.series, has_both)) continue;
    input.problem =
        "the file has both slices and times, and a pipeline that remembers frames would mix them. For a projection at "
        "each time, write maximum(axis=z), or mean, sum or minimum. To follow each slice through time, name z "
        "anywhere, "
        "as in 'median(1, z=1) | running_max'";
  }
}

}  // namespace dwell::cli
