// OME-XML: an Image for each stage position, whose TiffData elements say which page of which file each plane is.

#include <map>

#include "cli/formats/tiff_layout.h"
#include "cli/formats/xml.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

std::optional<int64_t> count_in(const pugi::xml_node& element, const std::string& name) {
  return parse_number<uint32_t>(element.attribute(name.c_str()).value());
}

bool names_preview(std::string_view name) {
  constexpr std::array<std::string_view, 4> kNames{"label", "macro", "overview", "thumbnail"};
  std::string word = lower_case(std::string(name));
  if (word.ends_with(" image")) word.resize(word.rfind(' '));
  return std::ranges::find(kNames, word) != kNames.end();
}

Scale scale_of(const pugi::xml_node& pixels) {
  const auto size = [&](const std::string& name) {
    return Scale{.x = pixels.attribute(name.c_str()).as_double(),
                 .unit = unit_named(pixels.attribute((name + "Unit").c_str()).as_string("um"))};
  };
  const Scale x = size("PhysicalSizeX");
  const std::string unit = x.x > 0 ? x.unit : size("PhysicalSizeZ").unit;
  return {
      x.x, size("PhysicalSizeY").in(unit).x, size("PhysicalSizeZ").in(unit).x, unit,
      pixels.attribute("TimeIncrement").as_double() * seconds_in(pixels.attribute("TimeIncrementUnit").as_string("s"))};
}

class OmeSet {
 public:
  explicit OmeSet(TiffPages& pages) : pages_(pages), document_(parse_xml(pages.head().stack_text, "OME-XML")) {
    uuid_ = root().attribute("UUID").value();

    // Such a file only says where the set is described: in another TIFF, or in XML.
    const std::string master = child_called(root(), "BinaryOnly").attribute("MetadataFile").value();
    if (!master.empty()) {
      constexpr int64_t kMostBytes = 1 << 30;
      const File file = pages.open_sister(master);
      try {
        const bool is_xml = extension_of(master) == ".ome" || extension_of(master) == ".xml";
        document_ = parse_xml(
            is_xml ? file.read_text(std::min(file.size().value_or(0), kMostBytes)) : TiffHead(file).stack_text,
            "OME-XML");
      } catch (const Error& error) {
        throw Error("the stack is described in {}: {}", pages.sisters().back(), error.what());
      }
    }
    for (const pugi::xml_node& image : children_called(root(), "Image")) {
      for (const pugi::xml_node& data : children_called(child_called(image, "Pixels"), "TiffData"))
        files_[key_of(data)] = std::nullopt;
    }
    if (files_.size() == 1 && master.empty()) files_.begin()->second = 0;  // whatever its name is now
  }

  std::vector<Series> read() {
    if (files_.empty()) return {};
    if (std::ranges::any_of(
            files_, [&](const auto& one) { return !one.second && !is_own(one.first) && one.first.name.empty(); }))
      return unfit();
    std::vector<Series> all;
    std::vector<PageRun> order;
    std::vector<bool> used(pages_.chain_length(0));
    std::pair<int64_t, int64_t> first_size;
    for (const pugi::xml_node& image : children_called(root(), "Image")) {
      const pugi::xml_node pixels = child_called(image, "Pixels");
      if (!child_called(pixels, "TiffData")) continue;
      std::vector<PageRun> own;
      Series series = series_of(pixels, own);
      for (const PageRun& one : own) {
        if (one.file == 0) std::fill_n(used.begin() + one.page, one.count, true);
      }

      // Names say nothing of what an image is for, so one of the first's size may be a segmentation's labels.
      const std::pair size{count_in(pixels, "SizeX").value_or(0), count_in(pixels, "SizeY").value_or(0)};
      if (all.empty()) first_size = size;
      series.name = image.attribute("Name").value();
      if (names_preview(series.name) && size != first_size) continue;
      if (own.front().file == 0 && pages_.is_preview(own.front().page)) continue;
      all.push_back(std::move(series));
      order.insert(order.end(), own.begin(), own.end());
    }
    for (int64_t page = 0; page < std::ssize(used); ++page) {
      if (!used[page] && !pages_.is_preview(page)) return unfit();
    }
    if (!all.empty()) pages_.select(order);
    return all;
  }

 private:
  struct FileKey {
    std::string name;
    std::string uuid;

    auto operator<=>(const FileKey&) const = default;
  };

  // Planes in a row that are pages in a row.
  struct Run {
    int64_t plane;
    PageRun pages;
  };

  pugi::xml_node root() const { return child_called(document_, "OME"); }

  std::vector<Series> unfit() const {
    pages_.note_unfit();
    return {};
  }

  static FileKey key_of(const pugi::xml_node& data) {
    const pugi::xml_node uuid = child_called(data, "UUID");
    return {uuid.attribute("FileName").value(), uuid.child_value()};
  }

  bool is_own(const FileKey& key) const {
    return key == FileKey{} || (!uuid_.empty() && key.uuid == uuid_) || key.name == pages_.path().filename();
  }

  size_t file_of(const FileKey& key) {
    std::optional<size_t>& file = files_[key];
    if (!file) file = is_own(key) ? 0 : pages_.add_sister(key.name, key.uuid);
    return *file;
  }

  // Adds its pages to `order`.
  Series series_of(const pugi::xml_node& pixels, std::vector<PageRun>& order) {
    const std::vector<pugi::xml_node> channels = children_called(pixels, "Channel");
    const int64_t samples = std::max<int64_t>(
        count_in(child_called(pixels, "Channel"), "SamplesPerPixel").value_or(pages_.shape().channels), 1);
    std::string axes = pixels.attribute("DimensionOrder").value();
    axes =
        std::ranges::is_permutation(axes, std::string_view("XYZCT")) && axes.starts_with("XY") ? axes.substr(2) : "CZT";
    std::ranges::reverse(axes);
    std::vector<int64_t> lengths;
    for (const char axis : axes) {
      const int64_t length = count_in(pixels, std::string("Size") + axis).value_or(1);
      lengths.push_back(axis == 'C' ? std::max<int64_t>(length / samples, 1) : length);
    }
    const int64_t planes = product_of(lengths);
    if (planes == 0) throw Error("its OME-XML gives an image an impossible size");
    add_pages(runs_of(pixels, axes, lengths), planes, order);

    Series series(lower_case(axes), lengths);
    series.scale = scale_of(pixels);
    for (const pugi::xml_node& channel : channels) series.channel_names.emplace_back(channel.attribute("Name").value());
    return series;
  }

  std::vector<Run> runs_of(const pugi::xml_node& pixels, const std::string& axes, const std::vector<int64_t>& lengths) {
    std::vector<Run> runs;
    for (const pugi::xml_node& data : children_called(pixels, "TiffData")) {
      int64_t plane = 0;
      bool inside = true;
      for (size_t i = 0; inside && i < axes.size(); ++i) {
        const int64_t place = count_in(data, std::string("First") + axes[i]).value_or(0);
        inside = place < lengths[i];
        if (inside) plane = plane * lengths[i] + place;
      }
      const std::optional<int64_t> page = count_in(data, "IFD");
      const int64_t count =
          count_in(data, "PlaneCount").value_or(count_in(data, "NumPlanes").value_or(page ? 1 : INT64_MAX));
      if (inside && count > 0) runs.push_back({plane, {file_of(key_of(data)), page.value_or(0), count}});
    }
    std::ranges::stable_sort(runs, {}, &Run::plane);
    return runs;
  }

  // A run ends where the next one starts, at the latest.
  void add_pages(const std::vector<Run>& runs, int64_t planes, std::vector<PageRun>& order) const {
    int64_t found = 0;
    for (size_t i = 0; i < runs.size() && runs[i].plane == found; ++i) {
      const auto& [file, page, most] = runs[i].pages;
      const int64_t count = std::min(most, (i + 1 < runs.size() ? runs[i + 1].plane : planes) - found);
      if (count > pages_.chain_length(file) - page) {
        throw Error("{} is unfinished or cut short: its description promises {} images, but {} holds {}",
                    file == 0 ? "the file" : "the set", planes, file == 0 ? "it" : pages_.path_of(file),
                    pages_.chain_length(file));
      }
      if (count > 0) append_run(order, {file, page, count});
      found += count;
    }
    if (found < planes) {
      throw Error("the stack is unfinished: its description promises {} images, but has no page for number {}", planes,
                  found);
    }
  }

  TiffPages& pages_;
  pugi::xml_document document_;
  std::string uuid_;  // of the file that was opened
  std::map<FileKey, std::optional<size_t>> files_;
};

}  // namespace

std::vector<Series> ome_series(TiffPages& pages) {
  return pages.head().stack.kind == StackDescription::Kind::kOme ? OmeSet(pages).read() : std::vector<Series>();
}

}  // namespace dwell::cli
