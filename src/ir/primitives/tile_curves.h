// The clipped and cumulated histograms of an image's tiles: see base/portable/tile_curves.h.
#pragma once

#include "base/image.h"

namespace dwell::ir {

// The input is u8 or u16, and is mirrored where tiles leave it. The result has its format, and a row for each row of
// tiles, which holds their curves end to end. The uniform is the most that a bin keeps.
struct TileCurves {
  Size tile;  // of fewer than 2^31 pixels
};

}  // namespace dwell::ir
