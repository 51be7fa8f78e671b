// A function for each operator. Those whose names the C library has taken go by another.
#pragma once

#include <map>
#include <string>

#include "reference/arguments.h"

namespace dwell::reference {

using Operators = std::map<std::string, Image (*)(const Arguments&)>;

// Each is in the file of its name.
Operators color_operators();
Operators denoise_operators();
Operators fourier_operators();
Operators geometry_operators();
Operators inspection_operators();
Operators measure_operators();
Operators regions_operators();
Operators segmenting_operators();
Operators sensor_operators();
Operators sharpen_operators();
Operators time_operators();

// measure.cpp
bool projects(const Stage& stage);  // its result has one slice

// sensor.cpp
Image malvar(const Arguments& arguments);

// map.cpp
Image map_expression(const Arguments& arguments);
Image threshold(const Arguments& arguments);
Image map_as(const std::string& type, const Expression& expression, const Arguments& arguments);

// pointwise.cpp
Image identity(const Arguments& arguments);
Image convert(const Arguments& arguments);
Image gamma_curve(const Arguments& arguments);
Image lut(const Arguments& arguments);

// linear.cpp
Image filter(const Slices& input, int64_t z, const std::vector<Constant>& taps, const Window& window,
             const Border& border, Type precision);  // gives `precision`
std::vector<double> values_of_taps(const std::vector<Constant>& taps);
Image color_matrix(const Arguments& arguments);
Image gray(const Arguments& arguments);
Image demosaic(const Arguments& arguments);
Image correlate(const Arguments& arguments);
Image convolve(const Arguments& arguments);
Image separable(const Arguments& arguments);
Image gaussian(const Arguments& arguments);
Image blurred(const Arguments& arguments);  // gaussian, in the stage's precision
Image box_sum(const Arguments& arguments);
Image box_mean(const Arguments& arguments);
Image sobel(const Arguments& arguments);

// rank.cpp
Image median(const Arguments& arguments);
Image erode(const Arguments& arguments);
Image dilate(const Arguments& arguments);
Image opening(const Arguments& arguments);
Image closing(const Arguments& arguments);
Image opened(const Arguments& arguments);  // these two keep the input's type
Image closed(const Arguments& arguments);

}  // namespace dwell::reference
