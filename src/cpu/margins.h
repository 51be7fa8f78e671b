// The columns left and right of the image, which a plane's border fills.
#pragma once

#include "cpu/program.h"

namespace dwell::cpu {

// Those of one plane within a tile.
class Margins {
 public:
  Margins() = default;

  // The tile has columns `x0` to `x1`, and `write` is given the sample of column `x`. `fill` is a constant border's.
  Margins(const Plane& plane, int x0, int x1, int width, int x, const void* fill);

  [[nodiscard]] bool empty() const { return left_ == 0 && right_ == 0; }

  void write(void* line) const {
    if (!empty()) write_(*this, line);
  }

 private:
  template <class Sample>
  static void write_as(const Margins& own, void* line);

  void (*write_)(const Margins&, void*) = nullptr;
  const void* fill_ = nullptr;
  Border border_ = Border::kClamp;
  int x_ = 0;
  int width_ = 0;
  int left_ = 0;  // columns
  int right_ = 0;
};

}  // namespace dwell::cpu
