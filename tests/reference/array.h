// Images stacked along z and t. How they lie in memory is no concern of the language.
#pragma once

#include <vector>

#include "reference/image.h"

namespace dwell::reference {

// One frame: its slices along z, which all have one shape.
struct Volume {
  std::vector<Image> slices;
  bool is_signal = false;      // it has no y axis
  bool is_projection = false;  // it has one slice because z was measured

  [[nodiscard]] int64_t depth() const { return std::ssize(slices); }

  // A lone slice stands for every z.
  [[nodiscard]] const Image& at(int64_t z) const { return slices.at(slices.size() == 1 ? 0 : z); }
};

// Its frames along t.
using Array = std::vector<Volume>;

}  // namespace dwell::reference
