// MetaMorph's STK, which has binary tags, and its MetaSeries TIFF, which has XML on each page.

#include <cmath>
#include <map>

#include "cli/formats/tiff_layout.h"
#include "cli/formats/xml.h"

namespace dwell::cli {
namespace {

double quotient(uint64_t over, uint64_t under) {
  return under == 0 ? 0 : std::abs(static_cast<double>(static_cast<int32_t>(over))) / static_cast<double>(under);
}

// The first tag has pairs of an id and a value, which for a fraction or a text is where that lies.
Scale stk_scale(const TiffDirectory& directory) {
  enum Id { kIsCalibrated = 3, kWidth, kHeight, kUnit };
  const std::vector<uint64_t> words =
      directory.numbers_at(directory.start(kMetaMorphTag), 2 * directory.count(kMetaMorphTag), 4);
  Scale scale;
  for (size_t i = 0; i < words.size(); i += 2) {
    const uint64_t value = words[i + 1];
    if (words[i] == kIsCalibrated && value == 0) return {};
    if (value == 0 || words[i] < kWidth || words[i] > kUnit) continue;
    const std::vector<uint64_t> pair = directory.numbers_at(value, 2, 4);
    if (words[i] == kUnit) {
      scale.unit = unit_named(directory.text_at(value + 4, pair[0]));
    } else {
      (words[i] == kWidth ? scale.x : scale.y) = quotient(pair[0], pair[1]);
    }
  }
  return scale;
}

// For each plane, the second tag has the distance to the next, and the day and the millisecond of its making.
Series stk_series(const TiffDirectory& directory, int64_t planes) {
  constexpr size_t kWords = 6;
  Scale scale = stk_scale(directory);
  char axis = 'i';
  if (planes > 1 && std::cmp_equal(planes, directory.count(kMetaMorphPlanesTag))) {
    const auto words_of = [&](int64_t plane) {
      return directory.numbers_at(directory.start(kMetaMorphPlanesTag) + 4 * kWords * plane, kWords, 4);
    };
    const std::vector<uint64_t> first = words_of(0);
    const std::vector<uint64_t> last = words_of(planes - 1);
    const auto seconds = [&](const std::vector<uint64_t>& words) {
      return 86400 * static_cast<double>(words[2] - first[2]) + static_cast<double>(words[3]) / 1000;
    };
    scale.z = quotient(first[0], first[1]);
    if (scale.z == 0) scale.seconds = (seconds(last) - seconds(first)) / static_cast<double>(planes - 1);
    if (scale.z > 0 || scale.seconds > 0) axis = scale.z > 0 ? 'z' : 't';
  }
  Series series({&axis, 1}, {planes});
  series.scale = scale;
  return series;
}

class PlaneInfo {
 public:
  explicit PlaneInfo(const TiffDirectory& directory) {
    read_xml(directory.text(TIFFTAG_IMAGEDESCRIPTION), "MetaMorph XML", [&](const XmlElement& element) {
      if (element.parent != nullptr && element.parent->is("MetaData/PlaneInfo"))
        values_.try_emplace(element.attribute("id"), element.attribute("value"));
    });
  }

  std::string operator[](const char* id) const { return values_.contains(id) ? values_.at(id) : ""; }
  double number(const char* id) const { return xml_number((*this)[id]); }

  std::string light() const { return (*this)["_IllumSetting_"]; }
  double z() const { return number("z-position"); }  // in um

 private:
  std::map<std::string, std::string> values_;
};

// Nothing names the axes. Lights that come in turn are channels. The rest are slices if the focus moves evenly, and
// times if it stays.
Series meta_series(const TiffPages& pages) {
  const PlaneInfo first(pages.directory(0));
  const int64_t last = pages.count() - 1;
  const auto is_described = [&](int64_t page) {
    return pages.directory(page).text(TIFFTAG_IMAGEDESCRIPTION).read().starts_with("<MetaData>");
  };
  std::vector<std::string> lights{first.light()};
  bool repeats = true;  // the lights, in turn
  for (int64_t page = 1; repeats && page <= last; ++page) {
    repeats = is_described(page);
    const std::string light = repeats ? PlaneInfo(pages.directory(page)).light() : "";
    if (page == std::ssize(lights) && light != lights.front()) lights.push_back(light);
    repeats = repeats && light == lights[page % lights.size()];
  }
  const int64_t channels = std::ssize(lights);
  const int64_t planes = pages.count() / channels;
  Series series("i", {pages.count()});
  double step = 0;
  if (repeats && pages.count() % channels == 0) {
    const auto rise = [&](int64_t plane) { return PlaneInfo(pages.directory(plane * channels)).z() - first.z(); };
    step = planes > 1 ? rise(planes - 1) / static_cast<double>(planes - 1) : 0;
    const bool even = planes == 1 || std::abs(rise(1) - step) <= std::abs(step) / 4;
    series = Series(even ? (step == 0 ? "tc" : "zc") : "ic", {planes, channels});
    series.channel_names = lights;
  }
  if (first["spatial-calibration-state"] == "on") {
    const std::string unit = unit_named(first["spatial-calibration-units"]);
    series.scale = {first.number("spatial-calibration-x"), first.number("spatial-calibration-y"),
                    series.has('z') ? Scale{.z = std::abs(step), .unit = "um"}.in(unit).z : 0, unit};
  }
  return series;
}

}  // namespace

std::vector<Series> metamorph_series(TiffPages& pages) {
  const TiffHead& head = pages.head();
  if (head.description.starts_with("<MetaData>")) return {meta_series(pages)};
  if (head.directory.count(kMetaMorphTag) == 0) return {};
  return {stk_series(head.directory, pages.count())};
}

}  // namespace dwell::cli
