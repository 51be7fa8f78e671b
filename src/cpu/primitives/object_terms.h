// Adds runs of objects' pixels to their further totals, one total at a time.
#pragma once

#include <span>
#include <vector>

#include "base/portable/object_terms.h"
#include "cpu/primitives/label_runs.h"

namespace dwell::cpu {

class TermGatherer {
 public:
  TermGatherer(const ir::Objects& method, std::span<const PixelFormat> inputs);

  [[nodiscard]] bool empty() const { return totals_.empty(); }

  // A run's label is the number of its row, and `words` are the first row's.
  void add(std::span<const LabelRun> runs, std::span<const backend::View> inputs, measure::Unsigned* words) const;

  using Adder = void (*)(std::span<const LabelRun> runs, const backend::View& image, int channel,
                         const objects::TermTotals& totals);

 private:
  std::vector<std::pair<ir::Objects::Total, Adder>> totals_;
  int row_words_;
};

}  // namespace dwell::cpu
