// What a flood computes, from which inputs. NVRTC compiles this file too.
#pragma once

namespace dwell::flood {

enum class Task {
  kWatershed,  // levels of up to 32 bits, markers and perhaps a mask, to the markers' type; no zero has a sign
  kErode,      // reconstruction of a seed over a mask, both of the result's type
  kDilate,     // the same under it
  kFirsts,     // u8 to u8: 255 at the first pixel of each region of samples above 0 that has none above 1
};

}  // namespace dwell::flood
