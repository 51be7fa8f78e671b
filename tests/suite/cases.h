// The pipelines that are compared with the reference. A GPU compiles a kernel or more for each pipeline, type and
// channel count, so each case is one such combination, and is then run at many sizes, borders and alignments.
#pragma once

#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include "reference/reference.h"
#include "support/host.h"

namespace dwell::test {

// Clamp, mirror and symmetric share their kernels. Each of the other two borders takes more.
enum class MoreBorders { kNone, kWrap, kConstant, kBoth };

struct Case {
  std::string name;
  std::string text;  // BORDER stands for each border in turn; $ and @ names are those of jobs.cpp
  Shape shape;       // only large_cases() give a size
  MoreBorders more_borders = MoreBorders::kBoth;
  int turn = 0;  // spreads sizes and alignments over the cases

  // For an operator that does not take every size or any samples, or whose arguments depend on the size. It may put
  // another image in the place of `input`, which is harsh noise of the size to try, and gives the job in make_job's.
  std::function<reference::Job(const std::string& text, Image& input, uint64_t seed)> fit{};
};

inline void PrintTo(const Case& item, std::ostream* out) { *out << item.name; }

// Every core operator, type and channel count. The sample has every pair of type and channel count, and every operator
// with each border.
std::vector<Case> operator_cases();

// The operators beyond the core, each family in the file of its name. A case's text starts with its operator.
std::vector<Case> color_cases();
std::vector<Case> denoise_cases();
std::vector<Case> fourier_cases();
std::vector<Case> geometry_cases();
std::vector<Case> inspection_cases();
std::vector<Case> measure_cases();
std::vector<Case> regions_cases();
std::vector<Case> segmenting_cases();
std::vector<Case> sensor_cases();
std::vector<Case> sharpen_cases();
std::vector<Case> time_cases();

inline std::vector<Case> family_cases() {
  std::vector<Case> all;
  for (const auto family : {color_cases, denoise_cases, fourier_cases, geometry_cases, inspection_cases, measure_cases,
                            regions_cases, segmenting_cases, sensor_cases, sharpen_cases, time_cases}) {
    for (Case& item : family()) all.push_back(std::move(item));
  }
  return all;
}

// The operators' other arguments, and the rest of the language.
std::vector<Case> feature_cases();

// Wide windows, long loops and odd sizes, for which the reference is slow.
std::vector<Case> large_cases();

// The pipelines that speed is measured on.
inline constexpr const char* kCamera =
    "demosaic(rggb) | color_matrix([[1.6,-0.4,-0.2],[-0.3,1.5,-0.2],[-0.1,-0.5,1.6]]) | gamma(2.2) | "
    "gaussian(1, radius=2)";
inline constexpr const char* kIterate = "repeat(100) { correlate([[1],[2],[1]] / 4) }";
inline constexpr const char* kDiffuse = "repeat(64) { map((v(0,-1) + v(-1,0) + v(1,0) + v(0,1)) * 0.25) }";
inline constexpr const char* kCells = "median(3) | gaussian(2) | threshold(32768) | open(3)";

}  // namespace dwell::test
