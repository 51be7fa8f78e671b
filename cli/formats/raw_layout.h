#pragma once

#include <string>

#include "cli/frame.h"

namespace dwell::cli {

// Where the samples of a file without a format lie. All counts are bytes.
struct RawLayout {
  Shape shape;
  int64_t header = 0;   // before the first frame
  int64_t padding = 0;  // after each row
  int64_t trailer = 0;  // after each frame

  int64_t stride() const { return shape.row_bytes() + padding; }
  int64_t frame_bytes() const { return stride() * shape.height + trailer; }
};

// WxH[xC]:TYPE[,header=N][,stride=N][,trailer=N]. Throws a UsageError that starts with `argument`.
RawLayout parse_raw_layout(const std::string& argument, const std::string& text);

// As that takes it.
std::string text_of(const RawLayout& layout);

// Throws a UsageError that starts with `argument`.
Type parse_type(const std::string& argument, std::string_view name);

}  // namespace dwell::cli
