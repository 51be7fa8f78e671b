#include "cpu/margins.h"

#include <algorithm>

#include "base/samples.h"

namespace dwell::cpu {

Margins::Margins(const Plane& plane, int x0, int x1, int width, int x, const void* fill)
    : write_(with_type(plane.lane, [](auto zero) { return write_as<decltype(zero)>; })),
      fill_(fill),
      border_(plane.pad->border),
      x_(x),
      width_(width),
      left_(std::clamp(plane.halo_x - x0, 0, plane.pad_columns)),
      right_(std::clamp(plane.halo_x - (width - x1), 0, plane.pad_columns)) {}

template <class Sample>
void Margins::write_as(const Margins& own, void* line) {
  const int width = own.width_;
  const Border border = own.border_;
  const auto place = [line, first = own.x_](int x) { return static_cast<Sample*>(line) + (x - first); };
  const auto write = [&](int edge, int outwards, int count) {
    if (count == 0) return;
    Sample* const last = place(edge);
    if (border == Border::kConstant || border == Border::kClamp) {
      const Sample value = border == Border::kClamp ? *last : *static_cast<const Sample*>(own.fill_);
      for (int i = 1; i <= count; ++i) last[i * outwards] = value;
    } else if (count < width) {  // one reflection
      const int repeated = border == Border::kSymmetric ? 1 : 0;
      for (int i = 1; i <= count; ++i) last[i * outwards] = last[(repeated - i) * outwards];
    } else {
      for (int i = 1; i <= count; ++i) last[i * outwards] = *place(fold(edge + i * outwards, width, border));
    }
  };
  write(0, -1, own.left_);
  write(width - 1, 1, own.right_);
}

}  // namespace dwell::cpu
