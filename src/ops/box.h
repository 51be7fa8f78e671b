// Sums and means of rectangles, for the operators that are made of them.
#pragma once

#include "ops/stage_builder.h"

namespace dwell::ops {

struct Box {
  Rectangle rectangle;
  BorderRule rule;
  std::optional<SampleType> type;
  bool mean;
  lang::Position at;
};

ImageId add_box(const Box& box, Lowering& lowering, ImageId input);

}  // namespace dwell::ops
