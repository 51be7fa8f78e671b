// Micro-Manager's stacks without OME-XML, and NDTiff. Pages are in the order in which they were taken, and each has
// its coordinates as JSON: in NDTiff.index, which also names the sister files, or else in a tag of its own.

#include <cmath>
#include <map>
#include <set>

#include "cli/errors.h"
#include "cli/formats/json.h"
#include "cli/formats/scanner.h"
#include "cli/formats/tiff_layout.h"

namespace dwell::cli {
namespace {

constexpr std::string_view kIndexName = "NDTiff.index";

struct Plane {
  int64_t position;
  std::array<int64_t, 3> tzc;
  PageRun page;
};

// Sorts pages by their coordinates. A name counts by when it was first seen.
class Acquisition {
 public:
  // Any axis but time, z and channel tells positions apart.
  void add(const Json& axes, const PageRun& page, const std::string& channel_name = "") {
    std::string position;
    for (const auto& [key, value] : axes.items()) {
      if (value.is_primitive() && key != "time" && key != "z" && key != "channel") position += key + value.dump();
    }
    const std::array tzc{place(axes, "time"), place(axes, "z"), place(axes, "channel")};
    planes_.push_back({rank("position", position), tzc, page});
    names_.try_emplace(tzc[2], channel_name.empty() ? text_member(axes, "channel") : channel_name);
  }

  // `order` gets the pages.
  std::vector<Series> series(const Scale& scale, std::vector<PageRun>& order) {
    std::ranges::sort(planes_, {}, [](const Plane& one) { return std::tie(one.position, one.tzc); });
    std::vector<Series> all;
    for (auto start = planes_.begin(); start != planes_.end();) {
      const std::span own(start, std::ranges::upper_bound(planes_, start->position, {}, &Plane::position));
      start += std::ssize(own);
      std::array<std::set<int64_t>, 3> places;
      for (const Plane& plane : own) {
        for (size_t axis = 0; axis < places.size(); ++axis) places.at(axis).insert(plane.tzc.at(axis));
        append_run(order, plane.page);
      }
      const std::vector<int64_t> lengths{std::ssize(places[0]), std::ssize(places[1]), std::ssize(places[2])};
      if (product_of(lengths) != std::ssize(own) || std::ranges::adjacent_find(own, {}, &Plane::tzc) != own.end()) {
        throw Error("the acquisition is unfinished or has gaps: {} times, {} slices and {} channels have {} pages",
                    lengths[0], lengths[1], lengths[2], own.size());
      }
      all.emplace_back("tzc", lengths).scale = scale;
      for (const int64_t channel : places[2]) all.back().channel_names.push_back(names_[channel]);
    }
    return all;
  }

 private:
  int64_t rank(const std::string& axis, const std::string& name) {
    std::map<std::string, int64_t>& ranks = ranks_[axis];
    return ranks.try_emplace(name, std::ssize(ranks)).first->second;
  }

  int64_t place(const Json& axes, const char* axis) {
    const Json& value = member(axes, axis);
    return value.is_number_integer() ? value.get<int64_t>() : rank(axis, text_member(axes, axis));
  }

  std::vector<Plane> planes_;
  std::map<std::string, std::map<std::string, int64_t>> ranks_;
  std::map<int64_t, std::string> names_;  // of the channels
};

// An entry is the axes and the file's name, each after its length, and then eight numbers.
bool add_indexed_pages(TiffPages& pages, Acquisition& acquisition) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(pages.path().parent_path() / kIndexName, absent)) return false;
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
  try {
    each_entry([&](const std::string& /*axes*/, const std::string& name) { is_listed = is_listed || name == own; });
  } catch (const Error& error) {
    throw Error("{}: {}", kIndexName, error.what());
  }
  if (!is_listed) return false;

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
  return true;
}

bool add_tagged_pages(const TiffPages& pages, Acquisition& acquisition) {
  if (pages.count() != pages.chain_length(0)) return false;
  for (int64_t page = 0; page < pages.count(); ++page) {
    const Json about = parse_json(pages.directory(page).text(kMicroManagerTag));
    if (member(about, "Axes").is_object()) {
      acquisition.add(member(about, "Axes"), {0, page});
      continue;
    }
    Json axes;
    for (const auto& [axis, key] : {std::pair{"time", "FrameIndex"},
                                    {"z", "SliceIndex"},
                                    {"channel", "ChannelIndex"},
                                    {"position", "PositionIndex"}}) {
      if (member(about, key).is_number_integer()) axes[axis] = member(about, key);
    }
    if (axes.empty()) return false;
    acquisition.add(axes, {0, page}, text_member(about, "Channel"));
  }
  return true;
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
  const Json first = parse_json(pages.head().directory.text(kMicroManagerTag));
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
  Acquisition acquisition;
  if (!add_indexed_pages(pages, acquisition) && !add_tagged_pages(pages, acquisition)) return {};
  std::vector<PageRun> order;
  std::vector<Series> all = acquisition.series(scale_of(pages), order);
  pages.select(order);
  return all;
}

}  // namespace dwell::cli
