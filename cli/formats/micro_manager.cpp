// Micro-Manager's stacks without OME-XML, and NDTiff. Pages are in the order in which they were taken, and each has
// its coordinates as JSON: in NDTiff.index, which also names the sister files, or else in a tag of its own.

#include <cmath>
#include <map>
#include <set>

#include "cli/errors.h"
#include "cli/formats/json.h"
#include "cli/formats/plane_table.h"
#include "cli/formats/scanner.h"
#include "cli/formats/tiff_layout.h"

namespace dwell::cli {
namespace {

constexpr std::string_view kIndexName = "NDTiff.index";

// Sorts pages by their coordinates. A name counts by when it was first seen.
class Acquisition {
 public:
  // The axes of its last page tell whether it is long in time or in z.
  explicit Acquisition(const Json& last) : long_axis_(number_member(last, "z") > number_member(last, "time") ? 1 : 0) {}

  // Any axis but time, z and channel tells positions apart.
  void add(const Json& axes, const PageRun& page, const std::string& channel_name = "") {
    std::string name;
    for (const auto& [key, value] : axes.items()) {
      if (value.is_primitive() && key != "time" && key != "z" && key != "channel") name += key + value.dump();
    }
    const int64_t number = rank("position", name);
    if (number == std::ssize(positions_)) positions_.push_back({PlaneTable(long_axis_), {}});
    Position& position = positions_[number];
    const std::array tzc{place(axes, "time"), place(axes, "z"), place(axes, "channel")};
    position.table.set(tzc, page.file, page.page);
    position.channels.insert(tzc[2]);
    ++position.pages;
    names_.try_emplace(tzc[2], channel_name.empty() ? text_member(axes, "channel") : channel_name);
  }

  // `order` gets the pages.
  std::vector<Series> series(const Scale& scale, PageOrder& order) {
    std::vector<Series> all;
    for (const auto& [table, channels, pages] : positions_) {
      const PlaneTable::Plane lengths = table.lengths();
      if (product_of(lengths) != pages || table.count() != pages) {
        throw Error("the acquisition is unfinished or has gaps: {} times, {} slices and {} channels have {} pages",
                    lengths[0], lengths[1], lengths[2], pages);
      }
      order.append(table.pages());
      all.emplace_back(table.series("tzc")).scale = scale;
      for (const int64_t channel : channels) all.back().channel_names.push_back(names_[channel]);
    }
    return all;
  }

  bool skips(size_t axis) const {
    return std::ranges::any_of(positions_, [&](const Position& one) { return one.table.skips(axis); });
  }

 private:
  struct Position {
    PlaneTable table;
    std::set<int64_t> channels;
    int64_t pages = 0;
  };

  int64_t rank(const std::string& axis, const std::string& name) {
    std::map<std::string, int64_t>& ranks = ranks_[axis];
    return ranks.try_emplace(name, std::ssize(ranks)).first->second;
  }

  int64_t place(const Json& axes, const char* axis) {
    const Json& value = member(axes, axis);
    return value.is_number_integer() ? value.get<int64_t>() : rank(axis, text_member(axes, axis));
  }

  size_t long_axis_;
  std::vector<Position> positions_;
  std::map<std::string, std::map<std::string, int64_t>> ranks_;
  std::map<int64_t, std::string> names_;  // of the channels
};

// An entry is the axes and the file's name, each after its length, and then eight numbers.
std::optional<Acquisition> by_index(TiffPages& pages) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(pages.path().parent_path() / kIndexName, absent)) return std::nullopt;
  const File file = File::open_to_read(pages.path().parent_path() / kIndexName);
  const auto each_entry = [&](auto visit) {
    Scanner scanner(file, 0);
    const auto take_text = [&] {
      std::string text;
      for (uint32_t left = scanner.take_little_endian(4); left > 0; --left) text += static_cast<char>(scanner.take());
      return text;
    };
    while (scanner.peek() != Scanner::kEnd) {
      const std::string axes = take_text();
      if (axes.empty()) return;  // room that was reserved
      visit(axes, take_text());
      for (int i = 0; i < 8; ++i) scanner.take_little_endian(4);
    }
  };
  const std::string own = pages.path().filename();
  bool is_listed = false;
  std::string last;
  try {
    each_entry([&](const std::string& axes, const std::string& name) {
      is_listed = is_listed || name == own;
      last = axes;
    });
  } catch (const Error& error) {
    throw Error("{}: {}", kIndexName, error.what());
  }
  if (!is_listed) return std::nullopt;

  Acquisition acquisition(parse_json(last));
  std::map<std::string, PageRun> next{{own, {}}};
  each_entry([&](const std::string& axes, const std::string& name) {
    if (!next.contains(name)) next[name].file = pages.add_sister(name);
    PageRun& page = next[name];
    if (page.page == pages.chain_length(page.file)) throw Error("{} has fewer pages than {} lists", name, kIndexName);
    acquisition.add(parse_json(axes), page);
    ++page.page;
  });
  for (const auto& [name, page] : next) {
    if (page.page < pages.chain_length(page.file)) throw Error("{} has more pages than {} lists", name, kIndexName);
  }
  return acquisition;
}

// From a page's tag, in NDTiff's terms. Null if it has none.
Json axes_in_tag(const Json& about) {
  Json axes;
  if (const Json& given = member(about, "Axes"); given.is_object()) {
    axes = Json::object();
    for (const auto& [key, value] : given.items()) {
      if (value.is_primitive()) axes[key] = value;  // copying a nested one would recurse
    }
    return axes;
  }
  for (const auto& [axis, key] : {std::pair{"time", "FrameIndex"},
                                  {"z", "SliceIndex"},
                                  {"channel", "ChannelIndex"},
                                  {"position", "PositionIndex"}}) {
    if (member(about, key).is_number_integer()) axes[axis] = member(about, key);
  }
  return axes;
}

std::optional<Acquisition> by_tags(const TiffPages& pages) {
  if (pages.count() != pages.chain_length(0)) return std::nullopt;
  const auto tag_of = [&](int64_t page) { return parse_json(pages.directory(page).text(kMicroManagerTag).read()); };
  Acquisition acquisition(axes_in_tag(tag_of(pages.count() - 1)));
  for (int64_t page = 0; page < pages.count(); ++page) {
    const Json about = tag_of(page);
    const Json axes = axes_in_tag(about);
    if (axes.is_null()) return std::nullopt;
    acquisition.add(axes, {0, page}, member(about, "Axes").is_object() ? "" : text_member(about, "Channel"));
  }
  return acquisition;
}

// It follows the TIFF header, after a mark and its length.
Json summary_of(const TiffPages& pages) {
  constexpr uint64_t kMark = 2355492;
  const std::vector<uint64_t> words = pages.head().directory.numbers_at(0, 10, 4);
  const size_t mark = std::ranges::find(words, kMark) - words.begin();
  if (mark + 1 >= words.size()) return {};
  return parse_json(pages.head().directory.text_at(4 * (mark + 2), words[mark + 1]));
}

Scale scale_of(const TiffPages& pages) {
  const Json first = parse_json(pages.head().directory.text(kMicroManagerTag).read());
  const Json summary = summary_of(pages);
  double size = number_member(first, "PixelSizeUm");
  if (size == 0) size = number_member(summary, "PixelSize_um");
  if (size == 1) size = 0;  // what a camera that is not calibrated gives, if not 0
  return {size, size, std::abs(number_member(summary, "z-step_um")), "um",
          number_member(summary, "Interval_ms") / 1000};
}

}  // namespace

std::vector<Series> micro_manager_series(TiffPages& pages) {
  if (pages.head().directory.count(kMicroManagerTag) == 0) return {};
  std::optional<Acquisition> acquisition = by_index(pages);
  if (!acquisition) acquisition = by_tags(pages);
  if (!acquisition) return {};
  PageOrder order;
  Scale scale = scale_of(pages);
  if (acquisition->skips(0)) {
    pages.note("the acquisition skips some times; the rest are read in a row, with no time step");
    scale.seconds = 0;
  }
  if (acquisition->skips(1)) {
    pages.note("the acquisition skips some slices; the rest are read in a row, with no spacing");
    scale.z = 0;
  }
  std::vector<Series> all = acquisition->series(scale, order);
  pages.select(std::move(order));
  return all;
}

}  // namespace dwell::cli
