#pragma once

#include <functional>

#include "cli/formats/blocks.h"

namespace dwell::cli {

// Gives `take` the pieces of OME-XML with an image for each array.
void ome_description(std::span<const Block> blocks, const std::function<void(std::string_view)>& take);

// Which of the block's planes that puts on a page. The pages have the order of the input's axes.
int64_t ome_plane(const Block& block, int64_t page);

}  // namespace dwell::cli
