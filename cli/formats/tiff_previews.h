#pragma once

#include "cli/formats/tiff.h"
#include "cli/formats/tiff_stack.h"

namespace dwell::cli {

// If not, the two below would change nothing.
bool may_have_previews(const TiffHead& head, const std::vector<TiffEntry>& entries);

// Takes out the masks, thumbnails, labels and pyramid levels that the file names as such, and puts a full image that
// lies under its preview, as a DNG's does, in that one's place. At least one entry is left.
void drop_previews(const TiffHead& head, std::vector<TiffEntry>& entries);

// Takes out the pages that are only found to be previews by their pixels, and returns their count.
int64_t drop_reduced_copies(const TiffHead& head, const TiffMeaning& meaning, std::vector<TiffEntry>& entries);

}  // namespace dwell::cli
