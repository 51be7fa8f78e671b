// OME-XML: an Image for each stage position, whose TiffData elements say which page of which file each plane is.

#include <cmath>
#include <functional>
#include <map>

#include "cli/errors.h"
#include "cli/formats/name_list.h"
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

// TiffData elements that make several planes in a row pages in a row. Each ends where the next one starts, at the
// latest.
class OmeSpans {
 public:
  explicit OmeSpans(size_t long_axis) : starts_(long_axis) {}

  bool empty() const { return !last_; }

  // `number` is that of the first plane.
  void add(int64_t number, const PlaneTable::Plane& plane, const PageRun& run) {
    Span span{number, plane, run};
    if (last_ && number - last_->number == last_->run.count && run.file == last_->run.file &&
        run.page - last_->run.page == last_->run.count) {
      last_->run.count += run.count;
      return;
    }
    if (!last_ || number == last_->number) {
      last_ = span;
      return;
    }
    if (number > last_->number) std::swap(span, *last_);
    const auto [kind, is_new] = numbers_.try_emplace({span.run.file, span.run.count}, kinds_.size());
    if (is_new) kinds_.push_back(kind->first);
    starts_.set(span.plane, kind->second, span.run.page);
  }

  std::optional<PageRun> starting_at(const PlaneTable::Plane& plane) const {
    if (last_ && last_->plane == plane) return last_->run;
    const std::optional<PageRun> start = starts_.find(plane);
    if (!start) return std::nullopt;
    return PageRun{kinds_[start->file].first, start->page, kinds_[start->file].second};
  }

 private:
  struct Span {
    int64_t number;
    PlaneTable::Plane plane;
    PageRun run;
  };
  using Kind = std::pair<size_t, int64_t>;  // a file and a count

  std::optional<Span> last_;  // by its planes; the next may go on from it
  PlaneTable starts_;         // of the others, with the number of a kind in place of a file
  std::vector<Kind> kinds_;
  std::map<Kind, size_t> numbers_;
};

// An image and its TiffData. Files go by their numbers in an OmeDocument.
struct OmeImage {
  OmeImage(const XmlElement& pixels, int64_t samples)
      : name(pixels.parent->attribute("Name")),
        size(count_in(pixels, "SizeX").value_or(0), count_in(pixels, "SizeY").value_or(0)),
        scale(scale_of(pixels)),
        axes(axes_of(pixels)),
        lengths(lengths_of(pixels, axes, samples)),
        table(long_axis()),
        spans(long_axis()) {}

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
    if (count > 1) spans.add(number, plane(number), {file, page.value_or(0), std::min(count, planes() - number)});
  }

  size_t long_axis() const { return std::ranges::max_element(lengths) - lengths.begin(); }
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
  OmeSpans spans;  // they go into the table last
};

struct OmeFile {
  std::string name;
  std::string uuid;

  auto operator<=>(const OmeFile&) const = default;
};

// There may be an image for each page, and what they refer to comes after them. So the text is read twice: once for
// all else, and once for the images, which are not kept.
class OmeDocument {
 public:
  explicit OmeDocument(const FileText& text) : text_(text) {
    read_xml(text, "OME-XML", [this](const XmlElement& element) { take(element); });
  }

  // Those that have TiffData. `usual_samples` are those of a pixel, for an image that does not say.
  void for_each_image(int64_t usual_samples, const std::function<void(OmeImage&)>& visit) {
    std::optional<OmeImage> image;
    int64_t samples = usual_samples;
    std::vector<std::string> channel_names;
    read_xml(text_, "OME-XML", [&](const XmlElement& element) {
      if (const std::optional<size_t> file = file_of(element)) {
        if (count_in(element, "PlaneCount") == 0) return;  // Bio-Formats lists so an image that it has not written
        if (!image) image.emplace(*element.parent, std::max<int64_t>(samples, 1));
        image->add(element, *file);
      } else if (element.is("OME/Image/Pixels/Channel")) {
        if (channel_names.empty()) samples = count_in(element, "SamplesPerPixel").value_or(usual_samples);
        channel_names.push_back(element.attribute("Name"));
      } else if (element.is("OME/Image/AnnotationRef")) {
        if (image) image->annotations.push_back(element.attribute("ID"));
      } else if (element.is("OME/Image")) {
        if (image) {
          image->channel_names = channel_names;
          visit(*image);
        }
        image.reset();
        samples = usual_samples;
        channel_names.clear();
      }
    });
  }

  std::string uuid;
  std::string described_in;  // if it only says where the set is described: in another TIFF, or in XML
  std::vector<OmeFile> files;
  std::multimap<std::string, OmeModulo> modulos;  // by their annotations' IDs

 private:
  static bool is_modulo(const XmlElement* element) {
    return element != nullptr && element->parent != nullptr && element->name.starts_with("ModuloAlong") &&
           element->parent->is("OME/StructuredAnnotations/XMLAnnotation/Value/Modulo");
  }

  // The number of the file, if the element is a TiffData. It must be shown every element.
  std::optional<size_t> file_of(const XmlElement& element) {
    if (element.is("OME/Image/Pixels/TiffData/UUID")) file_ = {element.attribute("FileName"), element.text};
    if (!element.is("OME/Image/Pixels/TiffData")) return std::nullopt;
    const auto [known, is_new] = numbers_.try_emplace(std::exchange(file_, {}), files.size());
    if (is_new) files.push_back(known->first);
    return known->second;
  }

  void take(const XmlElement& element) {
    if (file_of(element)) return;
    if (is_modulo(element.parent)) {
      ++labels_;
    } else if (is_modulo(&element)) {
      modulos.emplace(element.parent->parent->parent->attribute("ID"), OmeModulo(element, std::exchange(labels_, 0)));
    } else if (element.is("OME/BinaryOnly")) {
      described_in = element.attribute("MetadataFile");
    } else if (element.is("OME")) {
      uuid = element.attribute("UUID");
    }
  }

  FileText text_;
  std::map<OmeFile, size_t> numbers_;

  // Of the elements that are open.
  OmeFile file_;
  int64_t labels_ = 0;
};

class OmeSet {
 public:
  explicit OmeSet(TiffPages& pages) : pages_(pages), document_(pages.head().stack_description), uuid_(document_.uuid) {
    const std::string master = document_.described_in;
    if (!master.empty()) {
      const File& file = master_.emplace(pages.open_sister(master));
      try {
        const bool is_xml = extension_of(master) == ".ome" || extension_of(master) == ".xml";
        document_ = OmeDocument(is_xml ? FileText(file, 0, file.size().value_or(0)) : TiffHead(file).stack_description);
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
    PageOrder order;
    const auto names = std::make_shared<NameList>();
    std::vector<bool> used(pages_.chain_length(0));
    std::pair<int64_t, int64_t> first_size;
    document_.for_each_image(pages_.shape().channels, [&](OmeImage& image) {
      const std::vector<PageRun> own = pages_of(image);
      for (const PageRun& run : own) {
        for (int64_t i = 0; run.file == 0 && i < run.count; ++i) used[run.at(i)] = true;
      }

      // Names say nothing of what an image is for, so one of the first's size may be a segmentation's labels.
      if (all.empty()) first_size = image.size;
      if (names_preview(image.name) && image.size != first_size) return;
      if (own.front().file == 0 && pages_.is_preview(own.front().page)) return;
      Series series = image.table.series(lower_case(image.axes));
      for (const std::string& id : image.annotations) {
        for (auto [one, end] = document_.modulos.equal_range(id); one != end; ++one) one->second.unfold(series);
      }
      names->push_back(image.name);
      series.names = names;
      series.scale = image.scale;
      series.channel_names = image.channel_names;
      append_array(all, std::move(series));
      order.append(own);
    });
    for (int64_t page = 0; page < std::ssize(used); ++page) {
      if (!used[page] && !pages_.is_preview(page)) return unfit();
    }
    if (!all.empty()) pages_.select(std::move(order));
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
    if (number >= files_.size()) throw Error("the file has changed since the job began");
    size_t& file = files_[number];
    if (file == kUnopened) file = pages_.add_sister(document_.files[number].name, document_.files[number].uuid);
    if (page < pages_.chain_length(file)) return file;
    throw Error("{} is unfinished or cut short: its description promises {} images, but {} holds {}",
                file == 0 ? "the file" : "the set", image.planes(), file == 0 ? "it" : pages_.path_of(file),
                pages_.chain_length(file));
  }

  std::vector<PageRun> pages_of(OmeImage& image) {
    PageRun span{.count = 0};  // what is left of it
    for (int64_t number = 0; !image.spans.empty() && number < image.planes(); ++number, ++span.page, --span.count) {
      const PlaneTable::Plane plane = image.plane(number);
      span = image.spans.starting_at(plane).value_or(span);
      if (image.table.has(plane)) continue;
      if (span.count <= 0) break;
      file_with(span.file, span.page, image);
      image.table.set(plane, span.file, span.page);
    }
    std::vector<PageRun> runs = image.table.pages();
    for (PageRun& run : runs) run.file = file_with(run.file, std::max(run.page, run.at(run.count - 1)), image);
    if (image.table.count() == image.planes()) return runs;
    int64_t lacking = 0;
    while (image.table.has(image.plane(lacking))) ++lacking;
    throw Error("the stack is unfinished: its description promises {} images, but has no page for number {}",
                image.planes(), lacking);
  }

  TiffPages& pages_;
  std::optional<File> master_;  // that has the text, if this file does not
  OmeDocument document_;
  std::string uuid_;           // of the file that was opened
  std::vector<size_t> files_;  // for each of the document's
};

}  // namespace

std::vector<Series> ome_series(TiffPages& pages) {
  return pages.head().stack.kind == StackDescription::Kind::kOme ? OmeSet(pages).read() : std::vector<Series>();
}

}  // namespace dwell::cli
