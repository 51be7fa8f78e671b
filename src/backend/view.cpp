#include "backend/view.h"

#include <algorithm>
#include <optional>

namespace dwell::backend {
namespace {

// Of those with more than one place.
std::optional<Axis> outermost_axis(const View& view) {
  const PerAxis extents = view.shape.extents();
  std::optional<Axis> found;
  for (const Axis axis : kAllAxes) {
    if (extents[axis] > 1 && (!found || view.strides[axis] > view.strides[*found])) found = axis;
  }
  return found;
}

int64_t outermost_stride(const View& view) {
  const std::optional<Axis> axis = outermost_axis(view);
  return axis ? view.strides[*axis] : 0;
}

// What repeats in it every `period` bytes: all of it, unless that is its outermost stride.
View one_period(const View& view, int64_t period) {
  if (outermost_stride(view) != period) return view;
  Region first{{}, view.shape.extents()};
  first.end[*outermost_axis(view)] = 1;
  return view.part(first);
}

}  // namespace

View View::packed(uint64_t address, const Shape& shape) {
  View view(address, shape.row_bytes(), shape);
  if (!shape.axes.named()) return view;
  const PerAxis extents = shape.extents();
  int64_t stride = info(shape.format.type).bytes;
  for (int place = shape.axes.rank(); place-- > 0;) {
    view.strides[shape.axes[place]] = stride;
    stride *= extents[shape.axes[place]];
  }
  return view;
}

View View::packed_alike(uint64_t start) const {
  if (is_image()) return {start, shape.row_bytes(), shape};
  std::string letters = shape.in_order(shape.axes).axes.letters();
  std::ranges::stable_sort(letters, std::greater(), [&](char one) { return strides[Axis{one}]; });
  Shape reordered = shape;
  reordered.axes = Axes(letters);
  return {start, packed(start, reordered).strides, shape};
}

bool View::has_whole_pixels() const {
  return (shape.format.channels == 1 || strides.c == info(shape.format.type).bytes) &&
         (shape.size.width == 1 || strides.x == shape.format.bytes());
}

Layout View::layout() const {
  if (shape.format.channels <= kMaxChannels && has_whole_pixels()) return Layout::kPixels;
  return shape.size.width == 1 || strides.x == info(shape.format.type).bytes ? Layout::kPlanes : Layout::kOther;
}

bool View::contiguous() const { return *this == packed(address, shape); }

uint64_t View::end() const {
  return address + (shape.frames - 1) * strides.t + (shape.depth - 1) * strides.z +
         (shape.size.height - 1) * strides.y + (shape.size.width - 1) * strides.x +
         (shape.format.channels - 1) * strides.c + info(shape.format.type).bytes;
}

uint64_t View::address_bits() const {
  const PerAxis extents = shape.extents();
  uint64_t bits = address;
  for (const Axis axis : kAllAxes) bits |= extents[axis] > 1 ? strides[axis] : 0;
  return bits;
}

View View::part(const Region& region) const {
  uint64_t start = address;
  PerAxis extents;
  for (const Axis axis : kAllAxes) {
    start += region.first[axis] * strides[axis];
    extents[axis] = region.end[axis] - region.first[axis];
  }
  return {start, strides, Shape::of(shape.format.type, extents, shape.axes)};
}

// Two arrays that share a byte still do when every address is taken modulo the longest stride, which removes an axis.
bool View::overlaps(const View& other) const {
  if (other.address < address) return other.overlaps(*this);
  if (other.address >= end()) return false;
  const int64_t period = std::max(outermost_stride(*this), outermost_stride(other));
  if (period == 0) return true;
  View first = one_period(*this, period);
  View second = one_period(other, period);
  const auto is_longer = [&](const View& view) { return view.end() - view.address > static_cast<uint64_t>(period); };
  if (is_longer(first) || is_longer(second)) return true;
  second.address = first.address + (second.address - first.address) % period;
  if (first.overlaps(second)) return true;
  first.address += period;
  return first.overlaps(second);
}

bool View::operator==(const View& other) const {
  const PerAxis extents = shape.extents();
  return address == other.address && shape.matches(other.shape) && std::ranges::all_of(kAllAxes, [&](Axis axis) {
           return extents[axis] == 1 || strides[axis] == other.strides[axis];
         });
}

}  // namespace dwell::backend
