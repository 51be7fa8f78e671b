#pragma once

#include <cstddef>
#include <cstdint>

#include "base/image.h"

namespace dwell::backend {

// An array in a device's memory, or in the host's. It owns nothing, and no two of its samples overlap.
struct View {
  uint64_t address = 0;
  PerAxis strides;  // bytes
  Shape shape;

  View() = default;
  View(uint64_t start, const PerAxis& steps, const Shape& form) : address(start), strides(steps), shape(form) {}

  // Rows of whole pixels, each `stride` after the one before, in all slices too.
  View(uint64_t start, int64_t stride, const Shape& form)
      : View(start,
             {stride * form.size.height * form.depth, stride * form.size.height, stride, form.format.bytes(),
              info(form.format.type).bytes},
             form) {}

  static View of_host(const void* memory, int64_t stride, const Shape& shape) {
    return {reinterpret_cast<uintptr_t>(memory), stride, shape};
  }

  // In the order of the shape's axes.
  static View packed(uint64_t address, const Shape& shape);

  // Packed at another address, with its axes in the order that they have in this one's memory.
  [[nodiscard]] View packed_alike(uint64_t start) const;

  // For host memory alone.
  [[nodiscard]] std::byte* row(int64_t y) const { return reinterpret_cast<std::byte*>(address + y * strides.y); }

  [[nodiscard]] Layout layout() const;

  // One slice of rows of whole pixels, however many channels they have.
  [[nodiscard]] bool is_image() const { return shape.is_slice() && has_whole_pixels(); }

  // Whether it is packed in the order of its axes.
  [[nodiscard]] bool contiguous() const;

  [[nodiscard]] uint64_t end() const;

  // Has a bit set wherever the address, or the stride of an axis with more than one place, has.
  [[nodiscard]] uint64_t address_bits() const;

  [[nodiscard]] View part(const Region& region) const;

  // Of each slice.
  [[nodiscard]] View part(const Rect& rect) const {
    View result = *this;
    result.address += rect.y0 * strides.y + rect.x0 * strides.x;
    result.shape.size = {rect.width(), rect.height()};
    return result;
  }

  [[nodiscard]] View rows(Rows rows) const { return part(Rect{0, rows.first, shape.size.width, rows.end}); }

  // Exact for parts of one array; otherwise it may say yes for samples that only interleave.
  [[nodiscard]] bool overlaps(const View& other) const;

  // Whether each sample of the two has the same address.
  [[nodiscard]] bool operator==(const View& other) const;

 private:
  [[nodiscard]] bool has_whole_pixels() const;
};

}  // namespace dwell::backend
