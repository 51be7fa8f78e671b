#include <algorithm>

#include "ops/operator.h"

namespace dwell::ops {

// Each is defined in the file of its name in operators/.
std::vector<Operator> assembling_operators();
std::vector<Operator> box_operators();
std::vector<Operator> clahe_operators();
std::vector<Operator> color_matrix_operators();
std::vector<Operator> color_operators();
std::vector<Operator> color_space_operators();
std::vector<Operator> colormap_operators();
std::vector<Operator> convert_operators();
std::vector<Operator> counting_operators();
std::vector<Operator> cumsum_operators();
std::vector<Operator> demosaic_operators();
std::vector<Operator> denoise_operators();
std::vector<Operator> distance_operators();
std::vector<Operator> edge_operators();
std::vector<Operator> filter_operators();
std::vector<Operator> flood_operators();
std::vector<Operator> fourier_operators();
std::vector<Operator> geometry_operators();
std::vector<Operator> kernel_operators();
std::vector<Operator> map_operators();
std::vector<Operator> match_operators();
std::vector<Operator> measure_operators();
std::vector<Operator> median_operators();
std::vector<Operator> morphology_operators();
std::vector<Operator> places_operators();
std::vector<Operator> rectangle_operators();
std::vector<Operator> regions_operators();
std::vector<Operator> sensor_operators();
std::vector<Operator> time_operators();
std::vector<Operator> tone_operators();
std::vector<Operator> yuv_operators();

std::vector<Operator> operators() {
  std::vector<Operator> all;
  for (const auto family :
       {assembling_operators,  box_operators,      clahe_operators,    color_matrix_operators, color_operators,
        color_space_operators, colormap_operators, convert_operators,  counting_operators,     cumsum_operators,
        demosaic_operators,    denoise_operators,  distance_operators, edge_operators,         filter_operators,
        flood_operators,       fourier_operators,  geometry_operators, kernel_operators,       map_operators,
        match_operators,       measure_operators,  median_operators,   morphology_operators,   places_operators,
        rectangle_operators,   regions_operators,  sensor_operators,   time_operators,         tone_operators,
        yuv_operators}) {
    for (Operator& one : family()) all.push_back(std::move(one));
  }
  std::sort(all.begin(), all.end(), [](const Operator& a, const Operator& b) { return a.name < b.name; });
  return all;
}

}  // namespace dwell::ops
