#include "cli/formats/tiff_previews.h"

#include <algorithm>
#include <functional>
#include <map>

#include "cli/errors.h"
#include "cli/formats/reduced_copy.h"

namespace dwell::cli {
namespace {

// Gives each directory an entry of its own where they must be looked at one by one. Other runs stay whole.
void split_runs(std::vector<TiffEntry>& entries, const std::function<bool(const TiffEntry&)>& is_wanted) {
  for (const TiffEntry& run : std::exchange(entries, {})) {
    if (!is_wanted(run)) entries.push_back(run);
    for (int64_t i = 0; is_wanted(run) && i < run.directories(); ++i) entries.push_back(run.directory(i));
  }
}

// The entry and its SubIFDs, which take its orientation if they have none.
std::vector<TiffEntry> with_children(const TiffHead& head, const TiffEntry& parent) {
  constexpr uint64_t kMostChildren = 64;
  std::vector<TiffEntry> family{parent};
  if (!parent.has_children) return family;
  for (const uint64_t offset : head.directory.at(parent.offset).numbers(TIFFTAG_SUBIFD, kMostChildren)) {
    TiffEntry& child = family.emplace_back(head.directory.at(offset));
    child.page = parent.page;
    if (child.orientation == 1) child.orientation = parent.orientation;
  }
  return family;
}

std::vector<TiffEntry> raw_images_of_dng(const TiffHead& head, const std::vector<TiffEntry>& entries) {
  std::vector<TiffEntry> images;
  for (const TiffEntry& parent : entries) {
    for (const TiffEntry& entry : with_children(head, parent)) {
      const TiffDirectory directory = head.directory.at(entry.offset);
      if (directory.number(TIFFTAG_SUBFILETYPE) == 0 && is_sensor_data(directory.number(TIFFTAG_PHOTOMETRIC))) {
        images.push_back(entry);
      }
    }
  }
  return images;
}

std::vector<TiffEntry> unmarked_images(const TiffHead& head, const std::vector<TiffEntry>& entries) {
  std::vector<TiffEntry> images;
  for (const TiffEntry& parent : entries) {
    for (const TiffEntry& entry : parent.reduced ? with_children(head, parent) : std::vector{parent}) {
      if (!entry.reduced && !entry.mask) images.push_back(entry);
    }
  }
  return images;
}

void keep_sides(TiffEntry model, std::vector<TiffEntry>& entries) {
  std::erase_if(entries, [&](const TiffEntry& entry) { return !entry.has_sides_of(model); });
}

void keep_largest(std::vector<TiffEntry>& entries) {
  keep_sides(std::ranges::max(entries, {}, [](const TiffEntry& one) { return uint64_t{one.width} * one.height; }),
             entries);
}

// Scanners that put the slide first, with a page for each focal plane or channel.
bool is_slide(const TiffHead& head) {
  return head.description.starts_with("Aperio ") || head.software.starts_with("PerkinElmer-QPI") ||
         head.software.starts_with("Philips DP") || head.directory.count(kHamamatsuSlideTag) > 0;
}

bool is_reduced_copy(const TiffHead& head, const TiffMeaning& meaning, const TiffEntry& small, const TiffEntry& large) {
  constexpr int64_t kLargestCompared = 64 << 20;
  try {
    const auto sides = [](const TiffEntry& entry) { return checked_shape(Type::kU8, entry.width, entry.height, 1); };
    if (small.images > 1 || !has_reduced_sides(sides(small), sides(large))) return false;
    const TiffCursor small_cursor(head.directory.at(small.offset));
    const TiffCursor large_cursor(head.directory.at(large.offset));
    const TiffPage small_page(small_cursor, meaning);
    const TiffPage large_page(large_cursor, meaning);

    // Where the pixels cannot tell, tiles do: pyramids have them, and stacks seldom.
    if (std::max(large_page.shape().bytes(), small_page.shape().bytes()) > kLargestCompared) return large.tiled;
    Frame small_frame(small_page.shape());
    Frame large_frame(large_page.shape());
    small_page.read(small_frame);
    large_page.read(large_frame);
    return shows_same_picture(small_frame, large_frame).value_or(large.tiled);
  } catch (const Error&) {
    return false;  // it stays a frame, and fails when it is read
  }
}

// For each entry, the one with the larger page whose picture it shows, or null.
std::vector<const TiffEntry*> find_originals(const TiffHead& head, const TiffMeaning& meaning,
                                             const std::vector<TiffEntry>& entries) {
  constexpr uint64_t kFewestPixels = 16;  // fewer agree by chance, so they count only after another level
  std::vector<const TiffEntry*> originals;
  using Page = std::pair<const TiffEntry*, int64_t>;  // a directory of an entry
  std::map<int64_t, const TiffEntry*> full;           // by how many directories that are no copies come before
  int64_t full_pages = 0;
  int64_t copies = 0;
  const auto full_page = [&](int64_t index) {
    const auto& [first, run] = *std::prev(full.upper_bound(index));
    return Page(run, index - first);
  };
  for (const TiffEntry& entry : entries) {
    // A page's levels follow it, or each level of a stack follows the whole stack. A thumbnail may also come first.
    const bool after_copy = !originals.empty() && originals.back() != nullptr;
    std::vector<Page> candidates;
    if (originals.empty() && entries.size() > 1) candidates.emplace_back(&entries[1], 0);
    if (full_pages > 0) candidates.push_back(full_page(full_pages - 1));
    if (full_pages > 0 && after_copy) candidates.emplace_back(&entry - 1, 0);
    if (full_pages > 1) candidates.push_back(full_page(copies % full_pages));
    if (!after_copy && uint64_t{entry.width} * entry.height < kFewestPixels) candidates.clear();

    const auto found = std::ranges::find_if(candidates, [&](const Page& large) {
      return is_reduced_copy(head, meaning, entry, large.first->directory(large.second));
    });
    originals.push_back(found == candidates.end() ? nullptr : found->first);
    if (originals.back() != nullptr) {
      ++copies;
    } else {
      full[std::exchange(full_pages, full_pages + entry.directories())] = &entry;
    }
  }
  return originals;
}

}  // namespace

bool may_have_previews(const TiffHead& head, const std::vector<TiffEntry>& entries) {
  const auto stands_out = [&](const TiffEntry& one) {
    return one.reduced || one.mask || !one.has_sides_of(entries.front());
  };
  return std::ranges::any_of(entries, stands_out) || head.directory.count(TIFFTAG_DNGVERSION) > 0;
}

void drop_previews(const TiffHead& head, std::vector<TiffEntry>& entries) {
  const bool dng = head.directory.count(TIFFTAG_DNGVERSION) > 0;
  split_runs(entries, [&](const TiffEntry& run) { return dng || (run.reduced && run.has_children); });
  std::vector<TiffEntry> images = dng ? raw_images_of_dng(head, entries) : std::vector<TiffEntry>{};
  if (images.empty()) images = unmarked_images(head, entries);
  if (images.empty()) {
    if (dng) throw Error("the DNG holds only previews");

    // Some programs mark all that they write as a preview.
    if (!std::ranges::all_of(entries, &TiffEntry::mask)) std::erase_if(entries, std::mem_fn(&TiffEntry::mask));
    keep_largest(entries);
    return;
  }
  entries = std::move(images);
  if (is_slide(head)) keep_sides(entries.front(), entries);
  if (head.description == "Label Image" || head.description == "Label_Image") {  // Ventana's scanners
    if (head.directory.count(TIFFTAG_XMLPACKET) > 0) keep_largest(entries);
  }
}

int64_t drop_reduced_copies(const TiffHead& head, const TiffMeaning& meaning, std::vector<TiffEntry>& entries) {
  // Every page that dwell writes is a frame, whatever it shows.
  if (head.directory.number(TIFFTAG_STRIPOFFSETS) == kTiffPixelsOffset && head.software.empty()) return 0;

  const uint64_t widest = std::ranges::max(entries, {}, &TiffEntry::width).width;
  split_runs(entries, [&](const TiffEntry& run) { return run.width <= (widest + 1) / 2; });
  const std::vector<const TiffEntry*> originals = find_originals(head, meaning, entries);
  std::map<std::pair<uint32_t, uint32_t>, int64_t> counts;
  const auto pages_like = [&](const TiffEntry& entry) -> int64_t& { return counts[{entry.width, entry.height}]; };
  for (const TiffEntry& entry : entries) pages_like(entry) += entry.directories();

  // A level has a page for each of the level above, and a thumbnail is alone. Any other count is a recording of a
  // still scene that goes on at a smaller size.
  std::vector<TiffEntry> kept;
  for (size_t i = 0; i < entries.size(); ++i) {
    const int64_t pages = pages_like(entries[i]);
    if (originals[i] == nullptr || (pages > 1 && pages != pages_like(*originals[i]))) kept.push_back(entries[i]);
  }
  const int64_t dropped = std::ssize(entries) - std::ssize(kept);
  entries = std::move(kept);
  return dropped;
}

}  // namespace dwell::cli
