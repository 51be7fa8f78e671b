#include <array>

#include "suite/cases.h"
#include "suite/depth.h"
#include "suite/jobs.h"

namespace dwell::test {
namespace {

// Adding an operator to the language means adding it here.
constexpr std::array kOperators = {
    "identity",
    "convert(OTHER, scale=0.75, offset=-3.5)",
    "threshold($level)",
    "gamma(2.2WHITE)",
    "lut([9, 0, 255, 7.5, 100, 31, 8.5, 200, 1, 2, 3])",
    "color_matrix(MATRIX, offset=2.5)",
    "gray",
    "demosaic(PATTERN)",
    "map(v(-1, 0) * 0.3 - v(2, 1) + v(0, -2) / 7, BORDER)",
    "correlate([[1, 2, 3], [4, 9, 2], [5, 0, 6]] / 32, BORDER)",
    "convolve([[1, -2, 0.3], [0, 5, -1], [2, 0.7, 4]], BORDER)",
    "separable([0.1, 0.6, 0.3], [1, 4, 6, 3, 2] / 16, BORDER)",
    "gaussian(0.9, BORDER)",
    "box_sum(5, 3, BORDER)",
    "box_mean(3, 4, BORDER)",
    "median(3, BORDER)",
    "erode(3, 5, BORDER)",
    "dilate(5, 3, BORDER)",
    "open(3, BORDER)",
    "close(2, 3, BORDER)",
    "sobel(magnitude, BORDER)",
};

constexpr std::array kPatterns = {"rggb", "grbg", "gbrg", "bggr"};

constexpr std::array kMatrices = {
    "[[0.5], [1.25], [-0.3]]",
    "[[0.7, 0.4], [-1, 1]]",
    "[[1.6, -0.4, -0.2], [-0.3, 1.5, -0.2], [0, -0.5, 1.6]]",
    "[[0.9, 0.2, -0.1, 0], [0, 1, 0, 0], [0.25, 0.25, 0.25, 0.25], [-1, 0.3, 0.6, 1.1]]",
};

// `column` counts from 0 to 3: the channel count less one, or demosaic's pattern.
Case make_case(int row, int type_index, int column) {
  const std::string form = kOperators.at(row);
  const std::string name = form.substr(0, form.find('('));
  const Type type = reference::kTypes.at(type_index);
  const bool mosaic = name == "demosaic";
  std::string text = replaced(form, "OTHER", info(reference::kTypes.at((type_index + 2 * column + 1) % 10)).name);
  text = replaced(text, "WHITE", type == Type::kU8 || is_float(type) ? "" : ", white=4095");
  text = replaced(replaced(text, "MATRIX", kMatrices.at(column)), "PATTERN", kPatterns.at(column));
  const std::string suffix = mosaic ? std::string("_") + kPatterns.at(column) : "x" + std::to_string(column + 1);
  return {name + "_" + info(type).name + suffix,
          text,
          {type, 1, 1, mosaic ? 1 : column + 1},
          MoreBorders::kBoth,
          row + type_index + column};
}

}  // namespace

std::vector<Case> operator_cases() {
  std::vector<Case> cases;
  int dealt = 0;
  for (int row = 0; row < std::ssize(kOperators); ++row) {
    // The sample takes two cases of an operator with a border, and one of any other.
    // 7 and 4 have no common factor, so any 28 cases in a row hold each pair once.
    for (int i = 0; i < (is_sample() ? 2 : 28); ++i, ++dealt) {
      Case item = make_case(row, dealt % 7, dealt % 4);
      const bool chosen = i == row / 2 % 2;
      if (is_sample()) item.more_borders = chosen ? MoreBorders::kConstant : MoreBorders::kWrap;
      if (!is_sample() || chosen || item.text.find("BORDER") != std::string::npos) cases.push_back(item);
    }
    // The three types that are only for storing differ in their loads and stores alone, so fewer cases do.
    for (int i = 0; i < (is_sample() ? static_cast<int>(row % 4 == 0) : 3); ++i)
      cases.push_back(make_case(row, 7 + (row + i) % 3, (row / 4 + i) % 4));
  }
  return cases;
}

}  // namespace dwell::test
