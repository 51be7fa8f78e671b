// A TIFF file's pages, with the axes that its writer has given them.

#include <cmath>

#include "cli/errors.h"
#include "cli/formats/name_list.h"
#include "cli/formats/tiff_layout.h"

namespace dwell::cli {
namespace {

using namespace std::string_view_literals;

void check_names(Series& series) {
  std::vector<std::string>& names = series.channel_names;
  if (std::ssize(names) != series.channels() || !std::ranges::all_of(names, is_printable) ||
      std::ranges::all_of(names, &std::string::empty)) {
    names.clear();
  }
}

class TiffReader final : public TiffPages {
 public:
  TiffReader(File file, const ReadOptions& options) : TiffPages(std::move(file), options) {
    std::vector<Series> all = options.takes_pages() ? std::vector<Series>() : described_series();
    if (all.empty()) {
      const std::string& text = head().stack_text;
      const std::string_view unit = text.starts_with("ImageJ=") ? imagej_value(text, "unit") : "";
      all.emplace_back("i", std::vector{count()}).scale = scale_by_resolution(directory(0), unit_named(unit));
    }
    const bool boolean = head().is_from_tifffile() && head().directory.number(TIFFTAG_BITSPERSAMPLE) <= 1;
    int64_t page = 0;
    for (const Series& described : std::exchange(all, {})) {
      for (int64_t array = 0; array < described.arrays; ++array) {  // their pages may differ
        Series series = described;
        series.first_page = page;
        series.set_page(page == 0 ? shape() : find(page).shape);
        series.scale = series.scale.checked();
        series.boolean = boolean;
        check_names(series);
        page += series.pages();
        append_array(all, std::move(series));
      }
    }
    for (Series& series : all) layout_.series.push_back(std::make_shared<Series>(std::move(series)));
    layout_.sisters = sisters();
  }

  Layout layout() const override { return layout_; }

 private:
  std::vector<Series> described_series() {
    try {
      for (const auto describe :
           {ome_series, micro_manager_series, imagej_series, metamorph_series, lsm_series, tifffile_series}) {
        if (std::vector<Series> all = describe(*this); !all.empty()) return all;
      }
    } catch (const Error& error) {
      throw Error("{}; --axes iyx reads this file's own pages, each as a frame", error.what());
    }
    return {};
  }

  Layout layout_;
};

std::unique_ptr<Reader> read_tiff(File file, const ReadOptions& options) {
  if (file.read_text(12).ends_with("CR\2\0"sv)) {
    throw Error("the file is a Canon CR2, whose raw data dwell cannot decode; convert it to uncompressed DNG");
  }
  return std::make_unique<TiffReader>(std::move(file), options);
}

}  // namespace

Scale scale_by_resolution(const TiffDirectory& directory, const std::string& unit) {
  constexpr auto kUnits = std::to_array({"", "", "inch", "cm", "mm", "um"});  // the last two are DNG's and tifffile's
  const double x = directory.reciprocal(TIFFTAG_XRESOLUTION);
  const double y = directory.count(TIFFTAG_YRESOLUTION) > 0 ? directory.reciprocal(TIFFTAG_YRESOLUTION) : x;
  if (!unit.empty()) return {x, y, 0, unit};

  // Programs that know no size write a screen's resolution, or 1.
  const uint64_t code = directory.number(TIFFTAG_RESOLUTIONUNIT);
  const auto is_near = [&](double dots) { return std::abs(x * dots - 1) < 1e-3 && x == y; };
  const double inch = code == RESUNIT_CENTIMETER ? 2.54 : 1;
  const bool made_up = code <= RESUNIT_CENTIMETER && (is_near(1) || is_near(72 / inch) || is_near(96 / inch));
  return made_up || code >= kUnits.size() ? Scale{} : Scale{x, y, 0, kUnits.at(code)};
}

const Format kTiff{"TIFF",    {".tif", ".tiff"}, {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, Holds::kAnyFrames, false,
                   read_tiff, write_tiff};

}  // namespace dwell::cli
