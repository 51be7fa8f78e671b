// What programs say of the axes of their TIFF files. Each gives nothing if the file is not its own, or if what it says
// does not fit the pages. The series take the pages in turn, and need not know their shape.
#pragma once

#include "cli/formats/series.h"
#include "cli/formats/tiff_pages.h"

namespace dwell::cli {

std::vector<Series> ome_series(TiffPages& pages);
std::vector<Series> micro_manager_series(TiffPages& pages);
std::vector<Series> imagej_series(TiffPages& pages);
std::vector<Series> metamorph_series(TiffPages& pages);
std::vector<Series> lsm_series(TiffPages& pages);
std::vector<Series> tifffile_series(TiffPages& pages);

// By the resolution tags. They count pixels to `unit`, or else to the one that they name.
Scale scale_by_resolution(const TiffDirectory& directory, const std::string& unit = "");

}  // namespace dwell::cli
