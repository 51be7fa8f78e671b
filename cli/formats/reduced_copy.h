#pragma once

#include <optional>

#include "cli/frame.h"

namespace dwell::cli {

// Whether `small` has the sides of `large`, each divided by one factor of about 2 or more.
bool has_reduced_sides(const Shape& small, const Shape& large);

// For frames with such sides: whether `small` shows the picture of `large`, by averaging or by taking every n-th
// pixel. Nothing if both are the same flat grey, which tells nothing.
std::optional<bool> shows_same_picture(const Frame& small, const Frame& large);

}  // namespace dwell::cli
