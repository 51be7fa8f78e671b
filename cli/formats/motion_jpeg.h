#pragma once

#include "cli/formats/file.h"
#include "cli/frame.h"

namespace dwell::cli {

// Whether further frames follow the JPEG picture of that shape which ends at `end`. Cameras append thumbnails, depth
// maps and second views to a photograph: those are smaller, have other channels, or are among the `attachments` that
// its metadata lists.
bool is_motion_jpeg(const File& file, int64_t end, const Shape& shape, int64_t attachments);

}  // namespace dwell::cli
