#pragma once

#include "cli/formats/blocks.h"

namespace dwell::cli {

// OME-XML with an image for each block.
std::string ome_description(std::span<const Block> blocks);

// Which of the block's planes that puts on a page. The pages have the order of the input's axes.
int64_t ome_plane(const Block& block, int64_t page);

}  // namespace dwell::cli
