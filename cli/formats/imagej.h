// The metadata by which ImageJ opens a block's planes as a hyperstack.
#pragma once

#include "cli/formats/blocks.h"

namespace dwell::cli {

bool imagej_has(Type type);
bool imagej_opens(const Block& block);

std::string imagej_description(const Block& block);

// For ImageJ's two tags: a header, and then a label for each plane of each frame. One tag has their sizes, and the
// other their bytes. Empty if the channels have no names.
struct ImageJLabels {
  explicit ImageJLabels(const Block& block);

  std::string header;
  std::vector<int64_t> sizes;  // these two are of one frame
  std::string bytes;
};

}  // namespace dwell::cli
