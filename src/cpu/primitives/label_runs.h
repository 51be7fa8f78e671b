// Walks an image of labels run by run.
#pragma once

#include <array>
#include <span>
#include <utility>

#include "cpu/primitives/regions.h"

namespace dwell::cpu {

struct LabelRun {
  unsigned label;  // 0 for the background
  unsigned x;
  unsigned end;
  unsigned y;
};

class LabelRuns {
 public:
  explicit LabelRuns(SampleType labels);

  template <class Visit>
  void for_each(const backend::View& labels, Rows rows, const Visit& visit) const {
    const int64_t width = labels.shape.size.width;
    std::array<End, kStretch> ends;
    for (int64_t y = rows.first; y < rows.end; ++y) {
      unsigned start = 0;
      for (int64_t x = 0; x < width; x += kStretch) {
        for (const auto [label, end] : std::span(ends.data(), find_ends_(labels.row(y), x, width, ends.data())))
          visit(LabelRun{label, std::exchange(start, end), end, static_cast<unsigned>(y)});
      }
    }
  }

  [[nodiscard]] unsigned highest(const Team& team, const backend::View& labels) const;

  // Gives each pixel of the result `value_of` its label, which the result's type must hold.
  template <class ValueOf>
  void paint(const Team& team, const backend::Launch& launch, const ValueOf& value_of) const {
    const backend::View& result = launch.outputs[0];
    const Filler fill = filler_for(result.shape.format.type);
    RowBands(team, launch.size).run(team, [&](Rows rows) {
      for_each(launch.inputs[0], rows, [&](const LabelRun& run) {
        fill(result.row(run.y), run.x, run.end, run.label == 0 ? 0 : value_of(run.label));
      });
    });
  }

  // A row is searched in stretches of so many pixels.
  static constexpr int64_t kStretch = 1024;

  struct End {
    unsigned label;
    unsigned x;  // after the run's last pixel
  };

 private:
  using Filler = void (*)(std::byte* row, int64_t x, int64_t end, double value);

  static Filler filler_for(SampleType type);

  End* (*find_ends_)(const std::byte* row, int64_t x, int64_t width, End* ends) = nullptr;
  unsigned (*highest_in_)(const std::byte* row, int64_t width, unsigned so_far) = nullptr;
};

}  // namespace dwell::cpu
