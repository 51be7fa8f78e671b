#pragma once

#include <cstddef>
#include <cstdint>

#include "base/image.h"

namespace dwell::backend {

// Rows of pixels in a device's memory, or in the host's. It owns nothing.
struct View {
  uint64_t address = 0;
  int64_t stride = 0;  // bytes
  Shape shape;

  static View of_host(const void* memory, int64_t stride, const Shape& shape) {
    return {reinterpret_cast<uintptr_t>(memory), stride, shape};
  }

  // For host memory alone.
  [[nodiscard]] std::byte* row(int64_t y) const { return reinterpret_cast<std::byte*>(address + y * stride); }

  [[nodiscard]] bool contiguous() const { return shape.size.height == 1 || stride == shape.row_bytes(); }
  [[nodiscard]] uint64_t end() const { return address + (shape.size.height - 1) * stride + shape.row_bytes(); }

  [[nodiscard]] View part(const Rect& rect) const {
    return {address + rect.y0 * stride + rect.x0 * shape.format.bytes(),
            stride,
            {shape.format, {rect.width(), rect.height()}}};
  }

  [[nodiscard]] View rows(Rows rows) const { return part({0, rows.first, shape.size.width, rows.end}); }

  // Exact for parts of one image; otherwise it may say yes for rows that only interleave.
  [[nodiscard]] bool overlaps(const View& other) const {
    if (other.address < address) return other.overlaps(*this);
    if (other.address >= end()) return false;
    const auto column = static_cast<int64_t>(other.address - address) % stride;
    return stride != other.stride || column < shape.row_bytes() || column + other.shape.row_bytes() > stride;
  }

  bool operator==(const View&) const = default;
};

}  // namespace dwell::backend
