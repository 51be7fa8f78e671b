// Fourier transforms of volumes, and correlation by them.
#pragma once

#include <vector>

#include "reference/window.h"

namespace dwell::reference {

// Of one real channel or two. `axes` has some of x, y and z. Each slice of the result has two channels of `precision`.
std::vector<Image> transformed(const Slices& input, const std::string& axes, bool inverse, Type precision);

// Each slice of the window's weighted sums. The taps are in reading order. `inside` keeps only the
// windows that lie in a slice.
std::vector<Image> correlated_by_fft(const Slices& input, const std::vector<double>& taps, const Window& window,
                                     const Border& border, Type precision, bool inside = false);

}  // namespace dwell::reference
