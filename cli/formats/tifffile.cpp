// tifffile's own stacks: any NumPy array, whose last axes make the pages, whatever they mean.

#include "cli/formats/tiff_layout.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

using Along = Axis::Along;

char letter_for(char tifffiles) {
  const char letter = lower_case({tifffiles})[0];
  if (std::string_view("tzyxcs").find(letter) != std::string_view::npos) return letter;
  return std::string_view("prm").find(letter) != std::string_view::npos ? 'p' : 'i';  // position, region or mosaic
}

// Nothing if the array's last axes do not make that page.
std::optional<Series> series_of(const TifffileArray& array, const Shape& page, const TiffDirectory& directory) {
  std::string letters;
  for (const char one : array.axes) letters += letter_for(one);
  const bool named = std::ranges::count(letters, 'y') == 1 && std::ranges::count(letters, 'x') == 1;
  if (product_of(array.lengths) == 0) return std::nullopt;

  // A palette's colours are no samples of the array.
  const int64_t samples = directory.number(TIFFTAG_SAMPLESPERPIXEL) > 1 ? page.channels : 1;
  std::vector<Axis> within{{'y', page.height, Along::kRows}, {'x', page.width, Along::kColumns}};
  within.insert(directory.number(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? within.begin() : within.end(),
                {'s', samples, Along::kSamples});
  Series series;
  for (size_t i = array.lengths.size(); i-- > 0;) {
    Axis axis{'i', array.lengths[i]};
    while (!within.empty() && within.back().length == 1 && (axis.length > 1 || within.back().letter == 's'))
      within.pop_back();
    if (!within.empty() && within.back().length == axis.length) {
      axis = within.back();
      within.pop_back();
    } else if (!within.empty() && axis.length > 1) {
      return std::nullopt;
    }
    if (named) axis.letter = letters[i];
    if (named || axis.length > 1 || axis.along != Along::kPages) series.axes.insert(series.axes.begin(), axis);
  }
  if (std::ranges::any_of(within, [](const Axis& axis) { return axis.length > 1; })) return std::nullopt;
  series.number_pages();
  series.scale = scale_by_resolution(directory, unit_named(array.unit));
  series.scale.z = array.unit.empty() ? 0 : array.spacing;
  return series;
}

}  // namespace

std::vector<Series> tifffile_series(TiffPages& pages) {
  std::vector<Series> all;
  for (int64_t page = 0; page < pages.count(); page += all.back().pages()) {
    const TiffDirectory directory = pages.directory(page);
    const std::optional<TifffileArray> array = TifffileArray::parse(stack_text_of(stack_description_of(directory)));
    const std::optional<Series> series = array ? series_of(*array, pages.find(page).shape, directory) : std::nullopt;
    if (!series || series->pages() > pages.count() - page) {
      if (page > 0) pages.note_unfit();
      return {};
    }

    // Arrays that are written one after another are a sequence, unless they have axes to keep apart.
    if (page == 0 && series->pages() < pages.count() && series->count("ptzc") == 1) return {};
    append_array(all, *series);
  }
  return all;
}

}  // namespace dwell::cli
