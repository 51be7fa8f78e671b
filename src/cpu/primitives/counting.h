// How the CPU's counting goes through an image.
#pragma once

#include <algorithm>
#include <memory>

#include "base/portable/numbers.h"
#include "cpu/procedure.h"

namespace dwell::cpu {

inline int64_t pixels_in(Size size) { return size.width * size.height; }

// Calls visit(samples, count, x, y) for pixels `first` to `end` in reading order, in pieces of a row that are no longer
// than `longest`.
template <class T, class Visit>
void for_each_piece(const backend::View& image, int64_t first, int64_t end, int longest, const Visit& visit) {
  const int64_t width = image.shape.size.width;
  int64_t x = first % width;
  int64_t y = first / width;
  while (first < end) {
    const auto count = static_cast<int>(std::min<int64_t>({longest, width - x, end - first}));
    visit(reinterpret_cast<const T*>(image.row(y)) + x * image.shape.format.channels, count, static_cast<int>(x),
          static_cast<int>(y));
    first += count;
    x += count;
    if (x == width) {
      x = 0;
      ++y;
    }
  }
}

// `place` counts the samples of the result's one row.
inline void store_result(const backend::View& result, int place, double value) {
  with_type(result.shape.format.type,
            [&]<class T>(T) { reinterpret_cast<T*>(result.row(0))[place] = measure::stored_as<T>(value); });
}

}  // namespace dwell::cpu
