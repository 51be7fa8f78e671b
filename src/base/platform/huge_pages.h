#pragma once

#include <cstdint>

namespace dwell::platform {

// Asks that new memory, if it is large, have huge pages. A strip or a tile of an image lies on a small page for each
// row, and looking those up can take longer than the work.
void prefer_huge_pages(void* start, int64_t bytes);

}  // namespace dwell::platform
