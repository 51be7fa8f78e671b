#pragma once

#include "cli/formats/format.h"

namespace dwell::cli {

inline constexpr std::string_view kNpySignature = "\x93NUMPY";

// It follows the header's dictionary, which is Python, where the shape alone would not tell the axes.
inline constexpr std::string_view kNpyAxesComment = " # axes: ";

// The letters that a shape stands for. Empty if they are in doubt.
std::string guess_npy_axes(std::span<const int64_t> lengths);

// As Python's tuple.
std::string npy_shape(std::span<const int64_t> lengths);

std::unique_ptr<Writer> write_npy(const File& file);

}  // namespace dwell::cli
