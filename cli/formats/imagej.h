// The metadata by which ImageJ opens a block's planes as a hyperstack.
#pragma once

#include "cli/formats/blocks.h"

namespace dwell::cli {

bool imagej_has(Type type);
bool imagej_opens(const Block& block);

std::string imagej_description(const Block& block);

// The values of ImageJ's two tags, with each plane's label. Empty if the channels have no names.
struct ImageJLabels {
  explicit ImageJLabels(const Block& block);

  std::vector<int64_t> sizes;
  std::string bytes;
};

}  // namespace dwell::cli
