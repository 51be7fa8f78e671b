// OME-XML: an Image for each stage position, whose TiffData elements say which page of which file each plane is.

#include <cmath>
#include <map>

#include "cli/errors.h"
#include "cli/formats/plane_table.h"
#include "cli/formats/tiff_layout.h"
#include "cli/formats/xml.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

std::optional<int64_t> count_in(const XmlElement& element, const std::string& name) {
  std::string digits = element.attribute(name);
  std::erase(digits, ' ');
  return parse_number<uint32_t>(digits);
}

bool names_preview(std::string_view name) {
  constexpr std::array<std::string_view, 4> kNames{"label", "macro", "overview", "thumbnail"};
  std::string word = lower_case(std::string(name));
  if (word.ends_with(" image")) word.resize(word.rfind(' '));
  return std::ranges::find(kNames, word) != kNames.end();
}

Scale scale_of(const XmlElement& pixels) {
  const auto size = [&](const std::string& name) {
    return Scale{.x = xml_number(pixels.attribute(name)), .unit = unit_named(pixels.attribute(name + "Unit", "um"))};
  };
  const Scale x = size("PhysicalSizeX");
  const std::string unit = x.x > 0 ? x.unit : size("PhysicalSizeZ").unit;
  return {x.x, size("PhysicalSizeY").in(unit).x, size("PhysicalSizeZ").in(unit).x, unit,
          xml_number(pixels.attribute("TimeIncrement")) * seconds_in(pixels.attribute("TimeIncrementUnit", "s"))};
}

// T, Z and C, with the fastest last.
std::string axes_of(const XmlElement& pixels) {
  const std::string order = pixels.attribute("DimensionOrder");
  const bool sound = std::ranges::is_permutation(order, std::string_view("XYZCT")) && order.starts_with("XY");
  return sound ? std::string(order.rbegin(), order.rend() - 2) : "TZC";
}

PlaneTable::Plane lengths_of(const XmlElement& pixels, const std::string& axes, int64_t samples) {
  PlaneTable::Plane lengths{};
  for (size_t i = 0; i < axes.size(); ++i) {
    lengths[i] = count_in(pixels, std::string("Size") + axes[i]).value_or(1);
    if (axes[i] == 'C') lengths[i] = std::max<int64_t>(lengths[i] / samples, 1);
  }
  if (product_of(lengths) == 0) throw Error("its OME-XML gives an image an impossible size");
  return lengths;
}

// A further axis, such as tiles, angles or lifetimes, that is folded into Z, T or C as its faster part.
struct OmeModulo {
  OmeModulo(const XmlElement& along, int64_t labels)
      : within(lower_case(along.name).back()), letter(along.attribute("Type") == "tile" ? 'p' : 'i'), length(labels) {
    const double steps = (xml_number(along.attribute("End")) - xml_number(along.attribute("Start"))) /
                         xml_number(along.attribute("Step", "1"));
    if (labels == 0 && steps >= 0 && steps < UINT32_MAX) length = std::llround(steps) + 1;
  }

  void unfold(Series& series) const {
    auto axis = std::ranges::find(series.axes, within, &Axis::letter);
    if (axis == series.axes.end() || length < 2 || axis->length % length != 0) return;
    Axis outer = *axis;
    outer.length /= length;
    outer.step *= length;
    axis->letter = letter;
    axis->length = length;
    if (outer.length > 1) series.axes.insert(axis, outer);
  }

  char within;
  char letter;
  int64_t length;
};

// An image and its TiffData. Files go by their numbers in an OmeDocument.
struct OmeImage {
  OmeImage(const XmlElement& pixels, int64_t samples)
      : name(pixels.parent->attribute("Name")),
        size(count_in(pixels, "SizeX").value_or(0), count_in(pixels, "SizeY").value_or(0)),
        scale(scale_of(pixels)),
        axes(axes_of(pixels)),
        lengths(lengths_of(pixels, axes, samples)),
        table(std::ranges::max_element(lengths) - lengths.begin()) {}

  void add(const XmlElement& data, size_t file) {
    int64_t number = 0;
    for (size_t i = 0; i < axes.size(); ++i) {
      const int64_t place = count_in(data, std::string("First") + axes[i]).value_or(0);
      if (place >= lengths[i]) return;
      number = number * lengths[i] + place;
    }
    const std::optional<int64_t> page = count_in(data, "IFD");
    const int64_t count =
        count_in(data, "PlaneCount").value_or(count_in(data, "NumPlanes").value_or(page ? 1 : INT64_MAX));
    if (count == 1) table.set(plane(number), file, page.value_or(0));
    if (count > 1) add_span(number, {file, page.value_or(0), std::min(count, planes() - number)});
  }

  void add_span(int64_t number, const PageRun& run) {
    if (!spans.empty()) {
      auto& [first, last] = *spans.rbegin();
      if (number - first == last.count && run.file == last.file && run.page - last.page == last.count) {
        last.count += run.count;
        return;
      }
    }
    spans[number] = run;
  }

  int64_t planes() const { return product_of(lengths); }
  PlaneTable::Plane plane(int64_t number) const {
    return {number / lengths[2] / lengths[1], number / lengths[2] % lengths[1], number % lengths[2]};
  }

  std::string name;
  std::pair<int64_t, int64_t> size;
  Scale scale;
  std::string axes;
  PlaneTable::Plane lengths;
  std::vector<std::string> channel_names;
  std::vector<std::string> annotations;  // their IDs
  PlaneTable table;

  // Several planes in a row that are pages in a row, by the number of the first. Each ends where the next one starts,
  // at the latest, so they go into the table last.
  std::map<int64_t, PageRun> spans;
};

struct OmeFile {
  std::string name;
  std::string uuid;

  auto operator<=>(const OmeFile&) const = default;
};

class OmeDocument {
 public:
  // `samples` are those of a pixel, for an image that does not say.
  OmeDocument(const FileText& text, int64_t samples) : usual_samples_(samples) {
    read_xml(text, "OME-XML", [this](const XmlElement& element) { take(element); });
  }

  std::string uuid;
  std::string described_in;      // if it only says where the set is described: in another TIFF, or in XML
  std::vector<OmeImage> images;  // those that have TiffData
  std::vector<OmeFile> files;
  std::multimap<std::string, OmeModulo> modulos;  // by their annotations' IDs

 private:
  static bool is_modulo(const XmlElement* element) {
    return element != nullptr && element->parent != nullptr && element->name.starts_with("ModuloAlong") &&
           element->parent->is("OME/StructuredAnnotations/XMLAnnotation/Value/Modulo");
  }

  void take(const XmlElement& element) {
    if (element.is("OME/Image/Pixels/TiffData/UUID")) {
      file_ = {element.attribute("FileName"), element.text};
    } else if (element.is("OME/Image/Pixels/TiffData")) {
      const auto [known, is_new] = numbers_.try_emplace(std::exchange(file_, {}), files.size());
      if (is_new) files.push_back(known->first);
      if (count_in(element, "PlaneCount") == 0) return;  // Bio-Formats lists so an image that it has not written
      if (!image_) image_.emplace(*element.parent, std::max<int64_t>(samples_.value_or(usual_samples_), 1));
      image_->add(element, known->second);
    } else if (element.is("OME/Image/Pixels/Channel")) {
      if (channel_names_.empty()) samples_ = count_in(element, "SamplesPerPixel");
      channel_names_.push_back(element.attribute("Name"));
    } else if (element.is("OME/Image/AnnotationRef")) {
      if (image_) image_->annotations.push_back(element.attribute("ID"));
    } else if (element.is("OME/Image")) {
      if (image_) images.emplace_back(std::move(*image_)).channel_names = channel_names_;
      image_.reset();
      samples_.reset();
      channel_names_.clear();
    } else if (is_modulo(element.parent)) {
      ++labels_;
    } else if (is_modulo(&element)) {
      modulos.emplace(element.parent->parent->parent->attribute("ID"), OmeModulo(element, std::exchange(labels_, 0)));
    } else if (element.is("OME/BinaryOnly")) {
      described_in = element.attribute("MetadataFile");
    } else if (element.is("OME")) {
      uuid = element.attribute("UUID");
    }
  }

  int64_t usual_samples_;
  std::map<OmeFile, size_t> numbers_;

  // Of the elements that are open.
  std::optional<OmeImage> image_;
  std::optional<int64_t> samples_;
  std::vector<std::string> channel_names_;
  OmeFile file_;
  int64_t labels_ = 0;
};

class OmeSet {
 public:
  explicit OmeSet(TiffPages& pages)
      : pages_(pages), document_(pages.head().stack_description, pages.shape().channels), uuid_(document_.uuid) {
    const std::string master = document_.described_in;
    if (!master.empty()) {
      const File file = pages.open_sister(master);
      try {
        const bool is_xml = extension_of(master) == ".ome" || extension_of(master) == ".xml";
        document_ = {is_xml ? FileText(file, 0, file.size().value_or(0)) : TiffHead(file).stack_description,
                     pages.shape().channels};
      } catch (const Error& error) {
        throw Error("the stack is described in {}: {}", pages.sisters().back(), error.what());
      }
    }
    const bool alone = document_.files.size() == 1 && master.empty();  // whatever its name is now
    for (const OmeFile& file : document_.files) files_.push_back(alone || is_own(file) ? 0 : kUnopened);
  }

  std::vector<Series> read() {
    if (files_.empty()) return {};
    for (size_t i = 0; i < files_.size(); ++i) {
      if (files_[i] == kUnopened && document_.files[i].name.empty()) return unfit();
    }
    std::vector<Series> all;
    std::vector<PageRun> order;
    std::vector<bool> used(pages_.chain_length(0));
    std::pair<int64_t, int64_t> first_size;
    for (OmeImage& image : document_.images) {
      const std::vector<PageRun> own = pages_of(image);
      for (const PageRun& run : own) {
        for (int64_t i = 0; run.file == 0 && i < run.count; ++i) used[run.at(i)] = true;
      }

      // Names say nothing of what an image is for, so one of the first's size may be a segmentation's labels.
      if (all.empty()) first_size = image.size;
      if (names_preview(image.name) && image.size != first_size) continue;
      if (own.front().file == 0 && pages_.is_preview(own.front().page)) continue;
      Series& series = all.emplace_back(image.table.series(lower_case(image.axes)));
      for (const std::string& id : image.annotations) {
        for (auto [one, end] = document_.modulos.equal_range(id); one != end; ++one) one->second.unfold(series);
      }
      series.name = image.name;
      series.scale = image.scale;
      series.channel_names = image.channel_names;
      order.insert(order.end(), own.begin(), own.end());
    }
    for (int64_t page = 0; page < std::ssize(used); ++page) {
      if (!used[page] && !pages_.is_preview(page)) return unfit();
    }
    if (!all.empty()) pages_.select(order);
    return all;
  }

 private:
  static constexpr size_t kUnopened = SIZE_MAX;

  std::vector<Series> unfit() const {
    pages_.note_unfit();
    return {};
  }

  bool is_own(const OmeFile& file) const {
    return file == OmeFile{} || (!uuid_.empty() && file.uuid == uuid_) || file.name == pages_.path().filename();
  }

  // From the document's number for a file to that of a PageRun. The file must have that page.
  size_t file_with(size_t number, int64_t page, const OmeImage& image) {
    size_t& file = files_[number];
    if (file == kUnopened) file = pages_.add_sister(document_.files[number].name, document_.files[number].uuid);
    if (page < pages_.chain_length(file)) return file;
    throw Error("{} is unfinished or cut short: its description promises {} images, but {} holds {}",
                file == 0 ? "the file" : "the set", image.planes(), file == 0 ? "it" : pages_.path_of(file),
                pages_.chain_length(file));
  }

  std::vector<PageRun> pages_of(OmeImage& image) {
    for (auto span = image.spans.begin(); span != image.spans.end();) {
      const auto& [first, run] = *span++;
      const int64_t count = span == image.spans.end() ? run.count : std::min(run.count, span->first - first);
      for (int64_t i = 0; i < count; ++i) {
        if (image.table.has(image.plane(first + i))) continue;
        file_with(run.file, run.at(i), image);
        image.table.set(image.plane(first + i), run.file, run.at(i));
      }
    }
    std::vector<PageRun> runs = image.table.pages();
    for (PageRun& run : runs) run.file = file_with(run.file, run.at(run.count - 1), image);
    if (image.table.count() == image.planes()) return runs;
    int64_t lacking = 0;
    while (image.table.has(image.plane(lacking))) ++lacking;
    throw Error("the stack is unfinished: its description promises {} images, but has no page for number {}",
                image.planes(), lacking);
  }

  TiffPages& pages_;
  OmeDocument document_;
  std::string uuid_;           // of the file that was opened
  std::vector<size_t> files_;  // for each of the document's
};

}  // namespace

std::vector<Series> ome_series(TiffPages& pages) {
  return pages.head().stack.kind == StackDescription::Kind::kOme ? OmeSet(pages).read() : std::vector<Series>();
}

}  // namespace dwell::cli
